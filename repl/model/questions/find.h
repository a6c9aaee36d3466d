/* The instructions that satisfy a filter. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_FIND_H
#define HLOSH_REPL_MODEL_QUESTIONS_FIND_H

#include "repl/model/source/groups.h"

enum { MATCH_BYTES, MATCH_USES, MATCH_NAME, MATCH_OPCODE };

/* In list order, with a column for each of the ways in which they can be sorted. */
Table *ask_matches(RevisionView *view, const Filter *filter);

/* Likewise, those with that line anywhere in their stack. `path` is interned. */
Table *ask_made_from(RevisionView *view, const char *path, int64_t line);

/* The groups with the largest results come first. */
bool group_matches(Table *matches, Groups *groups, GError **error);

#endif
