#include "passes/replication/agreement.h"

void
lattice_init(Lattice *lattice, size_t n_devices)
{
	*lattice = (Lattice){ .n_devices = (uint32_t)n_devices };
	lattice->keys = g_new0(uint64_t, n_devices);
	lattice->leaders = g_new(uint32_t, n_devices);
	lattice->replicated = lattice_group_by_keys(lattice);
	for (size_t device = 0; device < n_devices; device++)
		lattice->keys[device] = device;
	lattice->unique = lattice_group_by_keys(lattice);
}

void
lattice_clear(Lattice *lattice)
{
	g_free(lattice->keys);
	g_free(lattice->leaders);
	hlo_table_clear(&lattice->states);
	hlo_table_clear(&lattice->memos);
	hlo_arena_clear(&lattice->arena);
}

static const Agreement *
intern_leaders(Lattice *lattice, uint32_t n_groups)
{
	HloText bytes = { (const char *)lattice->leaders, lattice->n_devices * sizeof *lattice->leaders };
	HloSlot *slot = hlo_table_claim(&lattice->states, &lattice->arena, bytes);
	if (slot->value)
		return slot->value;
	Agreement *state = slot->value = hlo_arena_new(&lattice->arena, Agreement, 1);
	*state = (Agreement){ PARTIAL, lattice->n_states++, lattice->n_devices, n_groups,
		              (const void *)slot->key };
	if (n_groups == 1)
		state->kind = REPLICATED;
	else if (n_groups == lattice->n_devices)
		state->kind = UNIQUE;
	return state;
}

static guint
hash_key(const void *key)
{
	return (guint)hlo_hash_bytes(key, sizeof(uint64_t));
}

const Agreement *
lattice_group_by_keys(Lattice *lattice)
{
	g_autoptr(GHashTable) first_keys = g_hash_table_new(hash_key, g_int64_equal);
	uint32_t n_groups = 0;
	for (uint32_t device = 0; device < lattice->n_devices; device++) {
		uint64_t *key = &lattice->keys[device], *first = g_hash_table_lookup(first_keys, key);
		if (!first)
			g_hash_table_add(first_keys, key);
		lattice->leaders[device] = first ? (uint32_t)(first - lattice->keys) : device;
		n_groups += lattice->leaders[device] == device;
	}
	lattice->work += lattice->n_devices;
	return intern_leaders(lattice, n_groups);
}

const Agreement *
lattice_of_groups(Lattice *lattice, const HloGroups *groups)
{
	if (groups->n_groups == 0)
		return lattice->replicated;
	for (uint32_t id = 0; id < lattice->n_devices; id++)
		lattice->keys[id] = key_pair(1, id);
	for (size_t group = 0; group < groups->n_groups; group++)
		for (size_t i = 0; i < hlo_groups_size(groups, group); i++)
			lattice->keys[hlo_groups_member(groups, group, i)] = group;
	return lattice_group_by_keys(lattice);
}

const Agreement *
lattice_meet_partials(Lattice *lattice, const Agreement *a, const Agreement *b)
{
	uintptr_t key[] = { MEMO_MEET, MIN(a->id, b->id), MAX(a->id, b->id) };
	const void **meet = lattice_memo(lattice, key, G_N_ELEMENTS(key));
	if (!*meet) {
		for (uint32_t device = 0; device < lattice->n_devices; device++)
			lattice->keys[device] = key_pair(a->leader[device], b->leader[device]);
		*meet = lattice_group_by_keys(lattice);
	}
	return *meet;
}
