/* The answer to any "why": a cause, the chains of facts that lead to it, and what would remove it.
 * Analyses make the facts, repl/model/ puts them together, and text, JSON, pictures and the page render them.
 */
#ifndef HLOSH_PASSES_CORE_EXPLANATION_H
#define HLOSH_PASSES_CORE_EXPLANATION_H

#include <jansson.h>

#include "ir/graph/module.h"

typedef enum {
	FACT_KEY,
	FACT_ROUTINE, /* it only passes something on, so a long chain drops it first */
	FACT_DETAIL,  /* only a full view shows it */
} FactWeight;

typedef struct {
	const HloInstr *instr;
	const char *rule;
	char *text;    /* a sentence that names the instruction */
	char *summary; /* if not NULL, what a short view says of it and of the details around it */
	FactWeight weight;
	json_t *fields; /* what the topic adds for scripts */
} Fact;

/* An empty array that owns its Facts. */
GArray *facts_new(void);

/* Adds a key fact, which is valid until the next is added. */
Fact *facts_add(GArray *facts, const HloInstr *instr, const char *rule, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

static inline Fact *
fact_at(const GArray *facts, size_t i)
{
	return &g_array_index(facts, Fact, i);
}

typedef struct {
	const char *key;  /* of its list in JSON; NULL if it has none */
	const char *lead; /* a line before it, or NULL */
	bool linked;      /* each fact is caused by the next; otherwise each bears on the subject directly */
	GArray *facts;
} Chain;

typedef struct {
	char *advice;
	GPtrArray *commands; /* that carry it out; empty if it was not tried */
	char *outcome;       /* of the trial */
	json_t *fields;      /* the same for scripts, or NULL */
} Remedy;

typedef struct {
	const HloInstr *subject;
	char *headline;      /* the cause in a sentence, or NULL if the first fact says it all */
	GArray *chains;      /* of Chain */
	GPtrArray *remedies; /* of Remedy; NULL if none was sought */
	const char *goal;    /* of the remedies, if not "to remove it" */
	char *advice;        /* what to ask next, or NULL */
	json_t *fields;      /* for scripts */
} Explanation;

Explanation *explanation_new(const HloInstr *subject);
void explanation_free(Explanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)

/* Takes over the chain's facts. */
void explanation_add(Explanation *explanation, Chain chain);

Remedy *remedy_new(void);
void remedy_free(Remedy *remedy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Remedy, remedy_free)

#endif
