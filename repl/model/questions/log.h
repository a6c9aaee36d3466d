/* The revisions of the current module. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_LOG_H
#define HLOSH_REPL_MODEL_QUESTIONS_LOG_H

#include "repl/model/table.h"

typedef struct {
	Table *revisions; /* the oldest first; the caller frees it */
	int64_t n_left_out;
} LogAnswer;

/* Those that lead to `current`, or with `all` those of every branch. */
LogAnswer ask_log(Revision *current, bool all);

#endif
