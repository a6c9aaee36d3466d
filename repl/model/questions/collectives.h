/* A module's collectives, their totals, and those that are redundant or may hang. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_COLLECTIVES_H
#define HLOSH_REPL_MODEL_QUESTIONS_COLLECTIVES_H

#include "repl/model/questions/replication.h"
#include "repl/model/source/groups.h"

typedef struct {
	const HloInstr *instr;
	bool may_hang; /* otherwise it is redundant */
	char *text;    /* which names it */
} CollectiveFlag;

typedef struct {
	ReplicationQuestion question;
	Table *rows; /* in the order in which they first run */
	Table *by_kind, *by_group_shape;
	Groups groups;
	GArray *flags; /* of CollectiveFlag */
	bool assumed;  /* something rests on an assumption */
} CollectivesAnswer;

/* Clear the answer in any case. */
bool ask_collectives(RevisionView *view, const ReplicationQuestion *question, Groups groups,
                     CollectivesAnswer *answer, GError **error);
void collectives_answer_clear(CollectivesAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CollectivesAnswer, collectives_answer_clear)

#endif
