/* The peak of memory, and what is alive there. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_MEMORY_H
#define HLOSH_REPL_MODEL_QUESTIONS_MEMORY_H

#include "repl/model/source/groups.h"

typedef struct {
	RevisionView *view;
	const Memory *memory; /* the view's */
	size_t position;      /* that the rest is about */
	bool is_of_peak;
	GPtrArray *path;                /* to that position */
	const char *assumed;            /* the arguments that are taken to be donated, in words; or NULL */
	int64_t allocated[N_ALLOCATED]; /* by XLA's buffer assignment; -1 where that is not known */
	int64_t bytes[N_BUFFER_KINDS], counts[N_BUFFER_KINDS], padding_bytes;
	int64_t kept_bytes; /* made in the forward pass, and held until the backward pass */
	Table *buffers;     /* the largest first; their first column is the size */
	Groups groups;
} MemoryAnswer;

/* Of the peak if `position` is negative. Clear the answer in any case. */
bool ask_memory(RevisionView *view, int64_t position, Groups groups, MemoryAnswer *answer, GError **error);
void memory_answer_clear(MemoryAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MemoryAnswer, memory_answer_clear)

#endif
