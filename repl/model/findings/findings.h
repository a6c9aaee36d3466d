/* What is worth a look in a program. docs/reference/findings.md gives the rule and the threshold of each
 * kind. */
#ifndef HLOSH_REPL_MODEL_FINDINGS_FINDINGS_H
#define HLOSH_REPL_MODEL_FINDINGS_FINDINGS_H

#include "repl/model/view.h"

#define FINDING_KIND_NAMES                                                                                   \
	"donation|loop-copy|peak|checkpoint|involuntary|redundant|invariant|replicated|padding|slow|dtype|"  \
	"constant|unrolled|recompiled|verifier"

/* In the order of those names. */
typedef enum {
	FINDING_DONATION,
	FINDING_LOOP_COPY,
	FINDING_PEAK,
	FINDING_CHECKPOINT,
	FINDING_INVOLUNTARY,
	FINDING_REDUNDANT,
	FINDING_INVARIANT,
	FINDING_REPLICATED,
	FINDING_PADDING,
	FINDING_SLOW,
	FINDING_DTYPE,
	FINDING_CONSTANT,
	FINDING_UNROLLED,
	FINDING_RECOMPILED,
	FINDING_VERIFIER,
	N_FINDING_KINDS
} FindingKind;

const char *finding_kind_name(FindingKind kind);

typedef enum { IN_BYTES, IN_FLOPS, IN_PICOSECONDS, IN_INSTRUCTIONS, IN_COMPILATIONS, IN_FAULTS } FindingUnit;

/* Its strings are interned. */
typedef struct {
	FindingKind kind;
	const char *text, *command; /* about the largest of its repeats */
	const char *source;         /* the user's line or argument; or NULL */
	FindingUnit unit;
	double size;
	double share; /* of the whole that the size is a part of, which ranks findings of different units */
	double time;  /* that its instructions take in a step, if that was measured */
	bool is_small;
	int64_t n_repeats;
	GPtrArray *instrs; /* of the view's module; may be empty */
} Finding;

typedef struct {
	RevisionView *view;
	GPtrArray *list; /* of Finding, the largest first */
	int64_t n_left_out;
	const char
	    *unsought[N_FINDING_KINDS]; /* why this revision cannot show that kind, or NULL; interned */

	/* Private. */
	bool wants_small;
	GHashTable *by_key;
} Findings;

/* Fails only on Ctrl-C. Clear the answer in any case. */
bool ask_findings(RevisionView *view, bool wants_small, Findings *answer, GError **error);
void findings_clear(Findings *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Findings, findings_clear)

#endif
