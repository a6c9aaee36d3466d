/* The groups of a partial state, as text. */
#ifndef HLOSH_PASSES_REPLICATION_GROUPS_TEXT_H
#define HLOSH_PASSES_REPLICATION_GROUPS_TEXT_H

#include "passes/replication/replication.h"

/* The ids of each group, in rising order, as a new list of lists. */
json_t *agreement_groups(const Agreement *state);

/* "{{0,1},{2,3}}", with "..." for what does not fit in about `width` bytes. */
void agreement_append_list(GString *out, const Agreement *state, size_t width);

/* Its groups are exactly those along some axes of a mesh with names. `mesh` may be NULL. */
bool agreement_axes(const Agreement *state, const HloMesh *mesh, HloAxes *axes);

/* As an iota, else as a list that fits a line. */
void agreement_append_compact(GString *out, const Agreement *state);

#endif
