/* Why a copy is there, as far as one module tells: the removal test, and its explanation. */
#ifndef HLOSH_REPL_MODEL_BUFFERS_COPY_CAUSE_H
#define HLOSH_REPL_MODEL_BUFFERS_COPY_CAUSE_H

#include "passes/core/explanation.h"
#include "repl/model/view.h"

typedef enum {
	COPY_AVOIDS_CLASH,
	COPY_MOVES, /* between memory spaces */
	COPY_CHANGES_LAYOUT,
	COPY_NOT_NEEDED,
	COPY_FREED,   /* by a donation that is assumed */
	COPY_UNKNOWN, /* its computation is not followed */
} CopyKind;

typedef struct {
	CopyKind kind;
	const HloInstr *copy;
	BufferValue *value; /* that it makes; NULL if it has no buffer of its own */
	GArray *clashes;    /* of Clash, the cause first; only for COPY_AVOIDS_CLASH */
	ClashRules rules;
} CopyCause;

/* `copy` is a copy, a copy-start or a transpose that copies, and may be inside a fusion. An explanation needs
 * all the clashes. */
bool find_copy_cause(RevisionView *view, const HloInstr *copy, bool all_clashes, CopyCause *cause,
                     GError **error);
void copy_cause_clear(CopyCause *cause);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CopyCause, copy_cause_clear)

/* "not-donated", "move", "layout" and so on. */
const char *copy_cause_name(const CopyCause *cause);

/* Where the value goes out that the copy, or the clash's write, takes to another place of a loop's state or
 * of the donated arguments than where it came in; otherwise NULL. */
const BufferRead *find_new_place(const AliasAnalysis *analysis, BufferValue *copy, const Clash *clash);

Explanation *explain_copy_cause(RevisionView *view, const CopyCause *cause, bool with_remedies,
                                GError **error);

/* For that alone. `clashes` are those without the copy and its partner. */
bool add_copy_remedies(RevisionView *view, const CopyCause *cause, const GArray *clashes, Explanation *why,
                       GError **error);

#endif
