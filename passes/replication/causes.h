/* Why a value has its replication state. */
#ifndef HLOSH_PASSES_REPLICATION_CAUSES_H
#define HLOSH_PASSES_REPLICATION_CAUSES_H

#include "passes/core/explanation.h"
#include "passes/replication/replication.h"

/* Both give an array of Fact. Its rules are "operands", "loop", "condition", "parameter", "device-id" and so
 * on. */

/* What keeps devices apart: from the value back to a source, each link caused by the next. Empty if the value
 * is replicated. */
GArray *replication_causes(Replication *analysis, HloAxis axis, const HloInstr *instr, size_t leaf);

/* What brings devices together: the collectives, annotations, constants and the like that the value is
 * computed from, nearest first. Empty if it is unique. */
GArray *replication_supports(Replication *analysis, HloAxis axis, const HloInstr *instr, size_t leaf);

/* A place where devices begin to differ. */
typedef struct {
	const HloInstr *instr;
	const char *rule;
	int64_t n_values; /* that are not replicated because of it; each counts for one source */
} ReplicationSource;

/* An array of ReplicationSource, those with the most values first. */
GArray *replication_sources(Replication *analysis, HloAxis axis);

#endif
