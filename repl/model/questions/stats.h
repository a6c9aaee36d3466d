/* How much a module holds. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_STATS_H
#define HLOSH_REPL_MODEL_QUESTIONS_STATS_H

#include "repl/model/table.h"

typedef struct {
	const HloModule *module;
	int64_t n_fusion_bodies, n_uncalled, argument_bytes;
	const HloInstr *largest; /* array; may be NULL */
	Table *opcodes;          /* the most frequent first */
} ModuleStats;

enum { OPCODES_COUNT, OPCODES_NAME };

ModuleStats ask_stats(RevisionView *view);
void module_stats_clear(ModuleStats *stats);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ModuleStats, module_stats_clear)

#endif
