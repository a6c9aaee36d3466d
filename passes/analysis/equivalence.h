/* Whether two computations of a module compute their roots in the same way, names aside. */
#ifndef HLOSH_PASSES_ANALYSIS_EQUIVALENCE_H
#define HLOSH_PASSES_ANALYSIS_EQUIVALENCE_H

#include "ir/graph/module.h"

/* Remembers the pairs found alike, so it serves only while those are not edited. */
typedef struct Equivalence Equivalence;

Equivalence *equivalence_new(void);
void equivalence_free(Equivalence *known);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Equivalence, equivalence_free)

/* Their callees are alike, one by one. */
bool equivalence_of_callees(Equivalence *known, const HloInstr *a, const HloInstr *b);

/* Equal for instructions of one operation and shape whose callees are alike. Blind to operands.
 * Add nothing to the module between calls. */
uint64_t equivalence_hash(Equivalence *known, const HloInstr *instr);

/* Call before editing a computation that may have been hashed. */
void equivalence_forget(Equivalence *known, const HloComputation *computation);

/* The same shape with its layout, the same sharding and the same frontend attributes. */
bool same_placement(const HloInstr *a, const HloInstr *b);

#endif
