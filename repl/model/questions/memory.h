/* The peak of memory, and what is alive there. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_MEMORY_H
#define HLOSH_REPL_MODEL_QUESTIONS_MEMORY_H

#include "repl/model/table.h"

typedef struct {
	const HloModule *module;
	const Memory *memory; /* the view's */
	int64_t xla_bytes;    /* what XLA's buffer assignment takes; 0 if that is not known */
	int64_t bytes[N_BUFFER_KINDS], counts[N_BUFFER_KINDS], padding_bytes;
	bool awaits_partitioning;
	Table *buffers; /* the largest first */
} MemoryAnswer;

bool ask_memory(RevisionView *view, MemoryAnswer *answer, GError **error);
void memory_answer_clear(MemoryAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MemoryAnswer, memory_answer_clear)

#endif
