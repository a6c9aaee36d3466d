/* The layouts of a view's values. In the middle of layout assignment, they are what it has decided so far. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_LAYOUT_H
#define HLOSH_REPL_MODEL_QUESTIONS_LAYOUT_H

#include "repl/model/table.h"

typedef struct {
	const HloShape *shape; /* without a layout while that is undecided */
	bool undecided;
	StepNumber step; /* that decided it, in a half-played run */
} LeafLayout;

LeafLayout ask_leaf_layout(const RevisionView *view, const HloInstr *instr, size_t leaf);

/* The caller frees these two. The second has one short phrase for all leaves, which is empty if none has more
 * than one dimension. */
char *leaf_layout_words(LeafLayout leaf);
char *ask_layout_in_brief(const RevisionView *view, const HloInstr *instr);

typedef struct {
	int64_t n_arrays, n_unusual, n_unwritten, n_flat, n_undecided;
	bool under_way;
	Table *layouts; /* the commonest first, each with its largest array as the row's instruction */
} LayoutSummary;

LayoutSummary ask_layout_summary(const RevisionView *view);
void layout_summary_clear(LayoutSummary *summary);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LayoutSummary, layout_summary_clear)

#endif
