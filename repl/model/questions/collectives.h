/* A module's collectives, their totals, and those that are redundant or may hang. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_COLLECTIVES_H
#define HLOSH_REPL_MODEL_QUESTIONS_COLLECTIVES_H

#include "repl/model/questions/replication.h"

typedef struct {
	const HloInstr *instr;
	bool may_hang; /* otherwise it is redundant */
	char *text;    /* which names it */
} CollectiveFlag;

typedef struct {
	ReplicationQuestion question;
	Table *rows; /* in the order in which they first run */
	Table *by_kind, *by_group_shape;
	GArray *flags; /* of CollectiveFlag */
	bool assumed;  /* something rests on an assumption */
} CollectivesAnswer;

CollectivesAnswer ask_collectives(const ReplicationQuestion *question);
void collectives_answer_clear(CollectivesAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CollectivesAnswer, collectives_answer_clear)

#endif
