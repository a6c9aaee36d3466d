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

/* The analysis step by step: every state starts out replicated, and falls. */
typedef struct {
	const HloInstr *instr;
	const char *rule;
	size_t cause; /* the number of an earlier fall, or 0 */
} ReplicationFall;

/* They are numbered from 1 to this. */
size_t replication_n_falls(const Replication *analysis);

/* False for one that changes no value along this axis. */
bool replication_fall(Replication *analysis, HloAxis axis, size_t number, ReplicationFall *fall);

/* "falls to unique: it reads %y" */
void replication_append_fall(GString *out, Replication *analysis, HloAxis axis, size_t number);

#endif
