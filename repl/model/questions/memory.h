/* The peak of memory, and what is alive there. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_MEMORY_H
#define HLOSH_REPL_MODEL_QUESTIONS_MEMORY_H

#include "repl/model/source/groups.h"

typedef struct {
	RevisionView *view;
	const Memory *memory; /* the view's, or `elsewhere` */
	Memory *elsewhere;    /* for another position than the peak's */
	int64_t xla_bytes;    /* what XLA's buffer assignment takes; 0 if that is not known */
	int64_t bytes[N_BUFFER_KINDS], counts[N_BUFFER_KINDS], padding_bytes;
	int64_t kept_bytes; /* made in the forward pass, and held until the backward pass */
	bool awaits_partitioning;
	Table *buffers; /* the largest first; their first column is the size */
	Groups groups;
} MemoryAnswer;

/* Of the peak if `position` is negative. Clear the answer in any case. */
bool ask_memory(RevisionView *view, int64_t position, Groups groups, MemoryAnswer *answer, GError **error);
void memory_answer_clear(MemoryAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MemoryAnswer, memory_answer_clear)

#endif
