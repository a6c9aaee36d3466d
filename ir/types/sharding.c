#include "ir/types/sharding.h"

#include <stdlib.h>

#include "ir/base/intern.h"

const HloSharding *
hlo_sharding_intern(HloSharding sharding)
{
	static HloTable known;
	HloArena *arena = hlo_interned_arena();
	HloSlot *slot = hlo_table_claim(&known, arena, hlo_text(sharding.text));
	if (!slot->value) {
		sharding.text = hlo_intern_string(hlo_text(sharding.text));
		slot->value = hlo_arena_copy(arena, &sharding, sizeof sharding);
	}
	return slot->value;
}

const HloSharding *
hlo_sharding_of_entries(const HloSharding *const *entries, size_t count)
{
	g_autoptr(GString) text = g_string_new("{");
	for (size_t i = 0; i < count; i++) {
		hlo_list_separator_append(text, i, true);
		g_string_append(text, entries[i]->text);
	}
	g_string_append_c(text, '}');
	const HloSharding *const *leaves = hlo_intern_bytes(entries, count * sizeof(HloSharding *));
	return hlo_sharding_intern((HloSharding){
	    .kind = HLO_SHARDING_TUPLE, .n_leaves = count, .leaves = leaves, .text = text->str });
}

/* What one device of a tiled sharding holds. Replicas of a shard differ only in `device`. */
typedef struct {
	int64_t tile, manual, unreduced, device;
} DeviceShard;

/* Any order will do. */
static int
compare_shards(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(DeviceShard));
}

static HloInts
data_tiles(const HloSharding *tiled)
{
	return (HloInts){ tiled->tiles.at, tiled->tiles.n - tiled->subgroups.n };
}

/* The order in which the subgroups were written makes no difference here. */
static DeviceShard
shard_at(const HloSharding *tiled, size_t position)
{
	DeviceShard shard = { .tile = (int64_t)position,
		              .device = hlo_device_list_at(&tiled->devices, position) };
	int64_t n_manual = 1, n_unreduced = 1;
	for (size_t i = tiled->subgroups.n; i-- > 0;) {
		int64_t size = tiled->tiles.at[data_tiles(tiled).n + i];
		if (tiled->subgroups.at[i] == HLO_SHARDING_MANUAL) {
			shard.manual += shard.tile % size * n_manual;
			n_manual *= size;
		} else if (tiled->subgroups.at[i] == HLO_SHARDING_UNREDUCED) {
			shard.unreduced += shard.tile % size * n_unreduced;
			n_unreduced *= size;
		}
		shard.tile /= size;
	}
	return shard;
}

static DeviceShard *
sorted_shards(const HloSharding *tiled)
{
	DeviceShard *shards = g_new(DeviceShard, tiled->devices.count);
	for (size_t i = 0; i < tiled->devices.count; i++)
		shards[i] = shard_at(tiled, i);
	qsort(shards, tiled->devices.count, sizeof *shards, compare_shards);
	return shards;
}

static bool
tiled_equal(const HloSharding *a, const HloSharding *b)
{
	if (a->devices.count != b->devices.count || !hlo_ints_equal(data_tiles(a), data_tiles(b)))
		return false;
	g_autofree DeviceShard *left = sorted_shards(a);
	g_autofree DeviceShard *right = sorted_shards(b);
	return memcmp(left, right, a->devices.count * sizeof *left) == 0;
}

static bool
tuple_equal(const HloSharding *tuple, const HloSharding *other)
{
	bool single = other->kind != HLO_SHARDING_TUPLE;
	if (single ? tuple->n_leaves == 0 : tuple->n_leaves != other->n_leaves)
		return false;
	for (size_t i = 0; i < tuple->n_leaves; i++)
		if (!hlo_sharding_equal(tuple->leaves[i], single ? other : other->leaves[i]))
			return false;
	return true;
}

bool
hlo_sharding_equal(const HloSharding *a, const HloSharding *b)
{
	if (a == b || !a || !b)
		return a == b;
	if (a->kind == HLO_SHARDING_TUPLE)
		return tuple_equal(a, b);
	if (b->kind == HLO_SHARDING_TUPLE)
		return tuple_equal(b, a);
	if (a->kind != b->kind || a->device != b->device || a->qualifier != b->qualifier)
		return false;
	return a->kind != HLO_SHARDING_TILED || tiled_equal(a, b);
}

static size_t
count_entries(const HloShape *shape)
{
	if (!hlo_shape_is_tuple(shape) || shape->n_elements == 0)
		return 1;
	if (shape->depth == 1)
		return shape->n_elements;
	size_t count = 0;
	for (size_t i = 0; i < shape->n_elements; i++)
		count += count_entries(shape->elements[i]);
	return count;
}

static size_t
entries_before(const HloShape *tuple, size_t element)
{
	size_t count = 0;
	for (size_t i = 0; i < element; i++)
		count += count_entries(tuple->elements[i]);
	return count;
}

/* Entries and leaves differ only by empty tuples. */
static bool
has_one_entry_per_leaf(const HloSharding *sharding, const HloShape *shape)
{
	return sharding->n_leaves == shape->n_leaves;
}

const HloSharding *
hlo_sharding_leaf(const HloSharding *sharding, const HloShape *shape, size_t leaf)
{
	if (!sharding || sharding->kind != HLO_SHARDING_TUPLE)
		return sharding;
	size_t entry = leaf;
	if (!has_one_entry_per_leaf(sharding, shape) && leaf < shape->n_leaves) {
		int64_t index[HLO_MAX_NESTING];
		size_t depth = hlo_shape_leaf_index(shape, leaf, index);
		entry = 0;
		for (size_t level = 0; level < depth; level++) {
			entry += entries_before(shape, (size_t)index[level]);
			shape = shape->elements[index[level]];
		}
	}
	return entry < sharding->n_leaves ? sharding->leaves[entry] : NULL;
}

const HloSharding *
hlo_sharding_element(const HloSharding *sharding, const HloShape *tuple, size_t element)
{
	if (!sharding || sharding->kind != HLO_SHARDING_TUPLE)
		return sharding;
	if (!hlo_shape_is_tuple(tuple) || element >= tuple->n_elements)
		return NULL;
	const HloShape *part = tuple->elements[element];
	size_t first = has_one_entry_per_leaf(sharding, tuple) ? tuple->first_leaf[element]
	                                                       : entries_before(tuple, element);
	size_t count = count_entries(part);
	if (first + count > sharding->n_leaves)
		return NULL;
	return hlo_shape_is_tuple(part) ? hlo_sharding_of_entries(sharding->leaves + first, count)
	                                : sharding->leaves[first];
}

const HloSharding *
hlo_sharding_tuple(const HloShape *tuple, const HloSharding *const *elements)
{
	g_autoptr(GPtrArray) entries = g_ptr_array_new();
	for (size_t i = 0; i < tuple->n_elements; i++) {
		const HloSharding *element = elements[i];
		size_t count = count_entries(tuple->elements[i]);
		if (!element || (element->kind == HLO_SHARDING_TUPLE && element->n_leaves != count))
			return NULL;
		for (size_t k = 0; k < count; k++)
			g_ptr_array_add(entries, (void *)(element->n_leaves ? element->leaves[k] : element));
	}
	return hlo_sharding_of_entries((const HloSharding *const *)entries->pdata, entries->len);
}
