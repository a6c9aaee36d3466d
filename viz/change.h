/* The part of two modules that a before and after picture shows. */
#ifndef HLOSH_VIZ_CHANGE_H
#define HLOSH_VIZ_CHANGE_H

#include "history/diff/diff.h"
#include "viz/selection.h"

typedef enum { CHANGE_NONE, CHANGE_ADDED, CHANGE_REMOVED, CHANGE_EDITED } Change;

/* For an instruction of either module. */
Change change_of(const Diff *diff, const HloInstr *instr);

/* Chooses connected changes, each with `radius` edges of context, while there is room; of a larger change, a
 * few small samples. What the selections already hold comes first. What both modules have is chosen in both.
 * The bodies of calls that came or went stay closed unless `expand`. */
void change_select(const Diff *diff, Selection *before, Selection *after, size_t radius, bool expand);

/* How many of the added, removed and changed instructions have a node. */
size_t change_count_shown(const Diff *diff, const Selection *before, const Selection *after);

#endif
