/* Why a value has its layout, and why a copy changes it. The explanations are about the module as layout
 * assignment left it, which may be an earlier one than the view's. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_LAYOUT_WHY_H
#define HLOSH_REPL_MODEL_QUESTIONS_LAYOUT_WHY_H

#include "passes/core/explanation.h"
#include "repl/model/resolve.h"
#include "repl/model/view.h"

/* Which run of layout assignment answers for an instruction. */
typedef struct {
	LayoutRun run;                /* all zero if none does */
	const HloInstr *instr, *then; /* of the view, and of the run */
	bool is_elsewhere;            /* the run is a replay, or of another revision */
	bool is_normalized;           /* it is a transpose now, and which copy it was is inferred */
} LayoutOrigin;

/* An Explanation for each of the first `most` leaves with more than one order. `n_left` counts the others. */
GPtrArray *why_layout(RevisionView *view, LeafChoice leaves, size_t most, LayoutOrigin *origin,
                      size_t *n_left, GError **error);

/* Of a copy that layout assignment made. Remedies cost several runs of the pass. */
Explanation *explain_layout_copy(RevisionView *view, const HloInstr *copy, bool with_remedies,
                                 LayoutOrigin *origin, GError **error);

#endif
