/* The rule for collectives: two devices agree if they receive the same piece from senders that agree. */
#ifndef HLOSH_PASSES_REPLICATION_EXCHANGE_H
#define HLOSH_PASSES_REPLICATION_EXCHANGE_H

#include "passes/replication/agreement.h"

/* Each result of a tuple all-to-all reads every operand. */
enum { MOST_EXCHANGED_OPERANDS = 512 };

/* One leaf of a collective's result. */
typedef struct {
	const HloInstr *instr;
	size_t leaf;
	const HloDeviceSets *sets;
	size_t n_operands; /* that of the leaf; for a tuple all-to-all, all of them */
	const Agreement *operands[MOST_EXCHANGED_OPERANDS];
} Exchange;

const Agreement *exchange_state(Lattice *lattice, const Exchange *exchange);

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
