#include "passes/replication/exchange.h"

#include "passes/replication/integers.h"

/* These combine. */
typedef enum {
	FROM_ONE_SENDER = 1 << 0, /* else from all of the device's set */
	GETS_OWN_PIECE = 1 << 1,  /* what arrives depends on the device's place in its set */
	IGNORES_REPEATS = 1 << 2, /* the reduction is idempotent */
	IGNORES_ORDER = 1 << 3,   /* the reduction commutes, and does not round */
} ExchangeTrait;

static unsigned
traits_of(const HloInstr *instr)
{
	if (hlo_collective_is_permute(instr) || instr->op == HLO_COLLECTIVE_BROADCAST)
		return FROM_ONE_SENDER;
	if (hlo_all_to_all_is_tuple_form(instr))
		return FROM_ONE_SENDER | GETS_OWN_PIECE;
	bool scatters = instr->op == HLO_REDUCE_SCATTER || instr->op == HLO_ALL_TO_ALL;
	HloOpcode op = hlo_collective_reduction(instr);
	bool is_exact = op != HLO_UNKNOWN && is_integer_or_pred(instr->called[0]->root->shape->type);
	return (scatters ? GETS_OWN_PIECE : 0) | (hlo_reduction_is_idempotent(op) ? IGNORES_REPEATS : 0) |
	       (is_exact ? IGNORES_ORDER : 0);
}

static size_t
piece_of(const Exchange *exchange, unsigned traits, uint32_t device)
{
	return traits & GETS_OWN_PIECE ? (size_t)exchange->sets->position[device] : 0;
}

/* Under FROM_ONE_SENDER. HLO_NO_DEVICE if the device gets zeros. */
static int32_t
sender_of(const Exchange *exchange, unsigned traits, uint32_t device)
{
	const HloDeviceSets *sets = exchange->sets;
	if (sets->source)
		return sets->source[device];
	if (sets->set_of[device] == HLO_NO_DEVICE)
		return HLO_NO_DEVICE;
	size_t position = traits & GETS_OWN_PIECE ? exchange->leaf : 0;
	return hlo_device_set_members(sets, (size_t)sets->set_of[device])[position];
}

static bool
fits_its_groups(const Exchange *exchange)
{
	return !hlo_all_to_all_is_tuple_form(exchange->instr) ||
	       (exchange->sets->set_size == exchange->n_operands && exchange->leaf < exchange->n_operands);
}

static void
key_by_sender(Lattice *lattice, const Exchange *exchange, unsigned traits)
{
	for (uint32_t device = 0; device < lattice->n_devices; device++) {
		int32_t sender = sender_of(exchange, traits, device);
		size_t piece = piece_of(exchange, traits, device);
		lattice->keys[device] =
		    sender == HLO_NO_DEVICE
		        ? UINT64_MAX
		        : key_pair((uint32_t)piece, exchange->operands[piece]->leader[sender]);
	}
}

static int
compare_leaders(const void *a, const void *b)
{
	uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
	return (left > right) - (left < right);
}

/* Writes what a set sends as a list of the members' groups, less what the reduction ignores. */
static size_t
list_contributions(const Exchange *exchange, unsigned traits, size_t set, uint32_t *list)
{
	size_t size = hlo_device_set_size(exchange->sets, set);
	const int32_t *members = hlo_device_set_members(exchange->sets, set);
	for (size_t i = 0; i < size; i++)
		list[i] = exchange->operands[0]->leader[members[i]];
	if (traits & IGNORES_ORDER)
		qsort(list, size, sizeof *list, compare_leaders);
	if (!(traits & IGNORES_REPEATS))
		return size;
	size_t n_kept = 1;
	for (size_t i = 1; i < size; i++)
		if (list[i] != list[n_kept - 1])
			list[n_kept++] = list[i];
	return n_kept;
}

static void
key_by_set(Lattice *lattice, const Exchange *exchange, unsigned traits)
{
	const HloDeviceSets *sets = exchange->sets;
	g_auto(HloArena) arena = { 0 };
	g_auto(HloTable) first_set_with = { 0 };
	g_autofree uint32_t *list = g_new(uint32_t, sets->n_devices);
	for (size_t set = 0; set < sets->n_sets; set++) {
		HloText contributions = { (char *)list,
			                  list_contributions(exchange, traits, set, list) * sizeof *list };
		HloSlot *slot = hlo_table_claim(&first_set_with, &arena, contributions);
		if (!slot->value)
			slot->value = GSIZE_TO_POINTER(set + 1);
		const int32_t *members = hlo_device_set_members(sets, set);
		for (size_t i = 0; i < hlo_device_set_size(sets, set); i++)
			lattice->keys[members[i]] = key_pair(traits & GETS_OWN_PIECE ? (uint32_t)i : 0,
			                                     GPOINTER_TO_UINT(slot->value));
	}
}

const Agreement *
exchange_state(Lattice *lattice, const Exchange *exchange)
{
	if (!fits_its_groups(exchange))
		return lattice->unique;
	unsigned traits = traits_of(exchange->instr);
	uintptr_t key[4 + MOST_EXCHANGED_OPERANDS] = { MEMO_EXCHANGE, (uintptr_t)exchange->sets, traits,
		                                       exchange->n_operands > 1 ? exchange->leaf : 0 };
	for (size_t i = 0; i < exchange->n_operands; i++)
		key[4 + i] = exchange->operands[i]->id;
	const void **state = lattice_memo(lattice, key, 4 + exchange->n_operands);
	if (*state)
		return *state;
	if (traits & FROM_ONE_SENDER)
		key_by_sender(lattice, exchange, traits);
	else
		key_by_set(lattice, exchange, traits);
	return *state = lattice_group_by_keys(lattice);
}

static bool
senders_differ(const Exchange *exchange, size_t operand, int32_t a, int32_t b, Difference *difference)
{
	if (a == HLO_NO_DEVICE || b == HLO_NO_DEVICE) {
		difference->kind = DIFFER_IN_HAVING_A_SENDER;
		return a != b;
	}
	*difference = (Difference){ DIFFER_IN_SENDERS, operand, { (uint32_t)a, (uint32_t)b } };
	return agreement_splits(exchange->operands[operand], (uint32_t)a, (uint32_t)b);
}

static bool
sets_differ(const Exchange *exchange, unsigned traits, size_t a, size_t b, Difference *difference)
{
	size_t size_a = hlo_device_set_size(exchange->sets, a),
	       size_b = hlo_device_set_size(exchange->sets, b);
	if (size_a != size_b && !(traits & IGNORES_REPEATS)) {
		difference->kind = DIFFER_IN_GROUP_SIZE;
		return true;
	}
	const int32_t *members_a = hlo_device_set_members(exchange->sets, a);
	const int32_t *members_b = hlo_device_set_members(exchange->sets, b);
	for (size_t i = 0; i < MAX(size_a, size_b); i++)
		if (senders_differ(exchange, 0, members_a[MIN(i, size_a - 1)], members_b[MIN(i, size_b - 1)],
		                   difference))
			return true;
	return false;
}

bool
exchange_difference(const Exchange *exchange, uint32_t a, uint32_t b, Difference *difference)
{
	unsigned traits = traits_of(exchange->instr);
	size_t piece = piece_of(exchange, traits, a);
	if (!fits_its_groups(exchange) || piece != piece_of(exchange, traits, b)) {
		difference->kind = DIFFER_IN_PIECE;
		return true;
	}
	if (traits & FROM_ONE_SENDER)
		return senders_differ(exchange, piece, sender_of(exchange, traits, a),
		                      sender_of(exchange, traits, b), difference);
	return sets_differ(exchange, traits, (size_t)exchange->sets->set_of[a],
	                   (size_t)exchange->sets->set_of[b], difference);
}
