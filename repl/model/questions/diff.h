/* What differs between two states: their instructions, cost and memory, or their lines. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_DIFF_H
#define HLOSH_REPL_MODEL_QUESTIONS_DIFF_H

#include "history/diff/diff.h"
#include "passes/analysis/copies.h"
#include "repl/model/filter.h"

typedef struct {
	RevisionView *view; /* borrowed */
	Cost cost;
	CopyTotals copies;
	int64_t n_kernels;    /* -1 without a schedule */
	const Memory *memory; /* NULL if it could not be estimated */
} DiffTotals;

/* False if the cost cannot be counted. */
bool find_diff_totals(RevisionView *view, DiffTotals *totals);

typedef struct {
	const ModulePair *pair;
	Diff *diff;
	GPtrArray *rescheduled;
	gint64 work; /* the microseconds that those two took */
	bool filtered, has_totals;
	DiffTotals before, after;
} DiffAnswer;

/* `filter` may be NULL in both. With one there are no totals, which are those of the whole modules. */
DiffAnswer ask_diff(const ModulePair *pair, RevisionView *before, RevisionView *after, const Filter *filter);
void diff_answer_clear(DiffAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DiffAnswer, diff_answer_clear)

/* A unified diff; with a filter, of the hunks that touch an instruction which it picks. */
GBytes *ask_text_diff(const ModulePair *pair, const Filter *filter);

#endif
