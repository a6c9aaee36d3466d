/* Why a collective is there. */
#ifndef HLOSH_REPL_MODEL_SHARDING_COLLECTIVE_WHY_H
#define HLOSH_REPL_MODEL_SHARDING_COLLECTIVE_WHY_H

#include "passes/core/explanation.h"
#include "repl/model/sharding/sides.h"

typedef struct {
	const HloInstr *collective;
	RevisionView *as_of;     /* whose instructions the facts name */
	GPtrArray *explanations; /* one for each operand; the same one again where operands share a cause */
	char *headline;
	const char *caveat; /* what is inferred, or which snapshots would tell more; or NULL */
} CollectiveAnswer;

/* `named` is a collective, the other half of its pair, or what wraps it. Clear the answer in any case. */
bool why_collective(RevisionView *view, const HloInstr *named, CollectiveAnswer *answer, GError **error);
void collective_answer_clear(CollectiveAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CollectiveAnswer, collective_answer_clear)

/* "over 'data'", or without names "within groups of 4". Interned. */
const char *words_collective_axes(RevisionView *view, const HloInstr *collective);

#endif
