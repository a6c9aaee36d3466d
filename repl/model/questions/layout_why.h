/* Why a value has its layout, and why a copy is there. The explanations are about the module as layout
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
} LayoutOrigin;

/* An Explanation for each of the first `most` leaves with more than one order. `n_left` counts the others. */
GPtrArray *why_layout(RevisionView *view, LeafChoice leaves, size_t most, LayoutOrigin *origin,
                      size_t *n_left, GError **error);

/* `named` is a copy, or a fusion that holds one. Remedies cost several runs of the pass. */
Explanation *why_copy(RevisionView *view, const HloInstr *named, bool with_remedies, LayoutOrigin *origin,
                      GError **error);

#endif
