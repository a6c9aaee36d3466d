/* Which passes made and changed an instruction, and which line of source it is there for. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_BLAME_H
#define HLOSH_REPL_MODEL_QUESTIONS_BLAME_H

#include "repl/model/table.h"

typedef struct {
	const HloInstr *instr;
	GArray *events; /* of LineageEvent, the oldest first */
	HloProvenance source;
} Blame;

typedef struct {
	Blame asked;
	Blame fused_root; /* for a fusion without a line of its own; otherwise all zero */
} BlameAnswer;

bool ask_blame(RevisionView *view, const HloInstr *instr, BlameAnswer *answer, GError **error);
void blame_answer_clear(BlameAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BlameAnswer, blame_answer_clear)

/* The pass that created each of many instructions. */
typedef struct {
	Table *instrs, *passes; /* the pass that created most comes first */
} CreatorsAnswer;

/* Clear the answer in any case. */
bool ask_creators(RevisionView *view, const Filter *filter, CreatorsAnswer *answer, GError **error);
void creators_answer_clear(CreatorsAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CreatorsAnswer, creators_answer_clear)

#endif
