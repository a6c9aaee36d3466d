/* The report: a timeline, and for each revision what viz/page/data.js calls Details. */
#ifndef HLOSH_REPL_VIEWS_REPORT_REVISION_H
#define HLOSH_REPL_VIEWS_REPORT_REVISION_H

#include "repl/model/view.h"
#include "viz/scene.h"

typedef struct {
	RevisionView *views[SIDE_COUNT]; /* for the first revision, both are its own */
	GPtrArray *instrs;               /* those that can be clicked, of either side */
	GHashTable *numbers;             /* their places there, counted from 1 */
} RevisionReport;

/* Its place in `instrs`, which it joins if it is new. `data` is the RevisionReport. */
size_t report_number(const HloInstr *instr, void *data);

/* The sheets on copies, collectives, cost and memory. */
json_t *report_sheets(RevisionReport *report);

/* The text, state, reasons and blame of each numbered instruction. */
json_t *report_instructions(RevisionReport *report);

/* `lineage` holds for the revision and its parent. A part that cannot be worked out says why; only a revision
 * that cannot be read, and Ctrl-C, fail. */
json_t *report_of_revision(Workspace *ws, Revision *revision, const Lineage *lineage, GError **error);

/* The page about the current module, of at most `most_bytes`. `*n_detailed` revisions have their details on
 * it.
 * `*note`, which the caller frees, says what was left out, or is NULL. */
GBytes *report_of_history(Workspace *ws, int64_t most_bytes, int64_t *n_detailed, char **note,
                          GError **error);

#endif
