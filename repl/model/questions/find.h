/* The instructions that satisfy a filter. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_FIND_H
#define HLOSH_REPL_MODEL_QUESTIONS_FIND_H

#include "repl/model/table.h"

enum { MATCH_BYTES, MATCH_USES, MATCH_NAME, MATCH_OPCODE };

/* In list order, with a column for each of the ways in which they can be sorted. */
Table *ask_matches(const RevisionView *view, const Filter *filter);

#endif
