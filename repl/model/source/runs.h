/* What a change to the program did: the outcome of two runs, their flags, and the lines that account for it.
 */
#ifndef HLOSH_REPL_MODEL_SOURCE_RUNS_H
#define HLOSH_REPL_MODEL_SOURCE_RUNS_H

#include "repl/model/questions/diff.h"
#include "repl/model/source/figures.h"

typedef struct {
	const DiffAnswer *diff; /* with totals */
	Table *flags;           /* those that differ; NULL unless both dumps record theirs */
	Table *collectives;     /* that one has more of */
	Groups groups;          /* whose rows are the changes, the largest first */
} RunDiff;

enum { FLAG_NAME, FLAG_BEFORE, FLAG_AFTER };

/* Of two texts of `.debug_options`; NULL if either is. Flags that only steer the dump are no difference. */
Table *compare_flags(GBytes *before, GBytes *after);

/* Those that were kept with the revision's module, or NULL. */
GBytes *revision_flags(Workspace *ws, const Revision *revision);

/* Fills in the groups, by source or by scope. */
bool ask_changes(RunDiff *answer, Grouping by, GError **error);
void run_diff_clear(RunDiff *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunDiff, run_diff_clear)

/* "peak 4 MiB -> 8 MiB, flops 1.07 G -> 2.15 G (+100%); bytes sent and copies the same". NULL if
 * `only_changes` and there are none. Interned. */
const char *words_outcome(const DiffTotals *before, const DiffTotals *after, bool only_changes);

/* Two dump folders, with their programs paired by name. */
typedef struct {
	ModulePair
	    pair; /* the last snapshots of the largest program that both have, or of the one that was named */
	GBytes *flags[2];
	HloMesh meshes[2]; /* that their first snapshots name; all zero if none */
	bool unoptimised;  /* one was not compiled to the end, so those are the first snapshots */
	Table *programs;   /* the others; those whose totals are the same are minor */
} FolderPair;

/* `wanted` is a program's name, or NULL. Clear the pair in any case. */
bool read_folder_pair(Workspace *ws, char *const folders[2], const char *wanted, FolderPair *pair,
                      GError **error);
void folder_pair_clear(FolderPair *pair);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FolderPair, folder_pair_clear)

#endif
