/* What keeps a producer out of its consumer's fusion, as far as one module shows. Either may be a fusion
 * already. */
#ifndef HLOSH_PASSES_ANALYSIS_FUSIBILITY_H
#define HLOSH_PASSES_ANALYSIS_FUSIBILITY_H

#include "ir/graph/module.h"

/* Why no backend's fusion pass takes it, to follow its name: "is a custom call". Interned, or NULL. */
const char *fusion_never(const HloInstr *instr);

typedef struct {
	const HloInstr *producer, *consumer; /* neither is inside a fusion */
	const HloInstr *value;               /* the producer's operation whose result crosses */
	const HloInstr *reader;              /* the consumer's operation that takes it */
	GPtrArray *users;                    /* of the producer, past views and tuple elements */
} FusionPair;

/* The instructions that read it, past views and tuple elements, each once. */
GPtrArray *fusion_users(const HloInstr *producer);

/* The consumer must be among the producer's users. The caller frees `users`. */
FusionPair fusion_pair(const HloInstr *producer, const HloInstr *consumer);

/* The consumer's operation that reads each element of the value many times, or NULL. */
const HloInstr *fusion_reuser(const FusionPair *pair);

/* Something that cannot be fused on another path between the two, or NULL. */
const HloInstr *fusion_cycle_through(const FusionPair *pair);

/* The first rule of XLA's CPU fusion pass that refuses the pair, as a sentence. Interned, or NULL. */
const char *cpu_fusion_refusal(const FusionPair *pair);

#endif
