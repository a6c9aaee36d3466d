/* What a filter can ask of an instruction. Private to repl/model/filter.c. */
#ifndef HLOSH_REPL_MODEL_FILTER_KEYS_H
#define HLOSH_REPL_MODEL_FILTER_KEYS_H

#include "ir/source/values.h"

typedef enum {
	KEY_WORD,
	KEY_LIST,        /* commas separate alternatives */
	KEY_AMOUNT,      /* also takes < <= > >=, and its pattern starts with the comparison */
	KEY_PROVENANCE,  /* a list that `comes_from` answers */
	KEY_ARGUMENT,    /* likewise, argument_matches */
	KEY_REPLICATION, /* a list that the analysis answers, not `matches` */
} KeyKind;

typedef struct {
	const char *name, *value;
	KeyKind kind;
	bool (*matches)(const char *pattern, const HloInstr *instr);
	bool (*check)(const char *pattern, GError **error); /* may be NULL */
	bool (*comes_from)(HloProvenance provenance, const void *pattern);
} KeyRow;

/* The name of an argument, or its start up to a bracket or a dot. */
bool argument_matches(const char *pattern, const char *label);

/* Ends at a NULL name. */
extern const KeyRow filter_keys[];

#endif
