/* Which passes made and changed an instruction, and which line of source it is there for. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_BLAME_H
#define HLOSH_REPL_MODEL_QUESTIONS_BLAME_H

#include "repl/model/table.h"

/* How an instruction comes by a line of source. */
typedef enum { SOURCE_NONE, SOURCE_OWN, SOURCE_REPLACES, SOURCE_FEEDS, SOURCE_READS } SourceRelation;

/* Its strings are interned. */
typedef struct {
	SourceRelation relation;
	const char *line;        /* "FILE:LINE" */
	const char *instruction; /* the one that has that line, as it was called when this one was made */
} BlamedSource;

typedef struct {
	const HloInstr *instr;
	GArray *events; /* of LineageEvent, the oldest first */
	BlamedSource source;
} Blame;

typedef struct {
	Blame asked;
	Blame fused_root; /* for a fusion without a line of its own; otherwise all zero */
} BlameAnswer;

bool ask_blame(RevisionView *view, const HloInstr *instr, BlameAnswer *answer, GError **error);
void blame_answer_clear(BlameAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BlameAnswer, blame_answer_clear)

/* Finds a line even for an instruction that has no metadata. `lineage` is the view's. */
BlamedSource blamed_source(RevisionView *view, const Lineage *lineage, const HloInstr *instr);

/* The pass that created each of many instructions. */
typedef struct {
	Table *instrs, *passes; /* the pass that created most comes first */
} CreatorsAnswer;

/* Clear the answer in any case. */
bool ask_creators(RevisionView *view, const Filter *filter, CreatorsAnswer *answer, GError **error);
void creators_answer_clear(CreatorsAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CreatorsAnswer, creators_answer_clear)

#endif
