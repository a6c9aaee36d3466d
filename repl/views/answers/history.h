/* The answers of the topic "history", as text and as JSON. */
#ifndef HLOSH_REPL_VIEWS_ANSWERS_HISTORY_H
#define HLOSH_REPL_VIEWS_ANSWERS_HISTORY_H

#include "repl/model/questions/bisect.h"
#include "repl/model/questions/blame.h"
#include "repl/model/questions/diff.h"
#include "repl/model/questions/log.h"
#include "repl/model/questions/where.h"
#include "repl/views/table.h"

void out_log(Output *out, const LogAnswer *answer);
void out_blame(Output *out, const BlameAnswer *answer);
void out_creators(Output *out, const CreatorsAnswer *answer);

/* How much of a diff its text gives. */
typedef struct {
	bool all;             /* otherwise only the start of each list */
	bool follows_outcome; /* which has named the two sides and given their totals */
	bool only_if_few;     /* otherwise it just counts the instructions */
} DiffDetail;

void out_diff(Output *out, const DiffAnswer *answer, DiffDetail detail);

/* Without `all`, text gives only the first events. `typed` is the instruction as the user named it. */
void out_where(Output *out, const WhereAnswer *answer, const char *typed, bool all);

/* Fails if the command failed at the first revision, or could be checked at none. */
bool out_bisect(Output *out, const Workspace *ws, const BisectAnswer *answer, GError **error);

#endif
