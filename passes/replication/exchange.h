/* The rule for collectives: two devices agree if they receive the same piece from senders that agree. */
#ifndef HLOSH_PASSES_REPLICATION_EXCHANGE_H
#define HLOSH_PASSES_REPLICATION_EXCHANGE_H

#include "passes/replication/agreement.h"

/* One leaf of a collective's result. */
typedef struct {
	const HloInstr *instr;
	size_t leaf;
	const HloDeviceSets *sets;
	const Agreement *const *operands; /* that of the leaf; for a tuple all-to-all, all of them */
	size_t n_operands;
} Exchange;

/* `memo` remembers results, in the lattice's arena. */
const Agreement *exchange_state(Lattice *lattice, HloTable *memo, const Exchange *exchange);

typedef enum {
	DIFFER_IN_SENDERS,
	DIFFER_IN_PIECE,
	DIFFER_IN_GROUP_SIZE,
	DIFFER_IN_HAVING_A_SENDER,
} DifferenceKind;

typedef struct {
	DifferenceKind kind;
	size_t operand; /* DIFFER_IN_SENDERS: on which the senders disagree */
	uint32_t senders[2];
} Difference;

/* Why exchange_state does not put two devices together. False if nothing sets them apart. */
bool exchange_difference(const Exchange *exchange, uint32_t a, uint32_t b, Difference *difference);

#endif
