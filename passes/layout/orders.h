/* The orders in which layout assignment visits things. It is greedy, so they decide its answer. */
#ifndef HLOSH_PASSES_LAYOUT_ORDERS_H
#define HLOSH_PASSES_LAYOUT_ORDERS_H

#include "ir/graph/module.h"

/* From each computation that nobody calls, callees before callers. Fusion bodies are left out. */
GPtrArray *order_of_computations(const HloModule *module);

/* Each array holds all the instructions of one computation. */
typedef struct {
	HloInstr **listed;   /* as written; those from `first_new_id` on come last */
	HloInstr **post;     /* operands first, with the collectives of one channel drawn together */
	HloInstr **defaults; /* operands first, and what the root needs last */
	size_t n;
} InstrOrders;

/* `marks` has room for twice the module's instruction ids. It starts as zeros, and serves all computations.
 */
InstrOrders order_instrs(const HloComputation *computation, uint32_t first_new_id, uint8_t *marks,
                         HloArena *arena);

#endif
