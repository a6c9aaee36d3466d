/* Random arguments. Each element is a hash of its place, so none depends on what else is run. */
#include "ir/eval/values/random.h"
#include "ir/eval/values/lane.h"
#include "ir/graph/query.h"

/* Steele, Lea and Flood's SplitMix64. */
static uint64_t
scrambled(uint64_t state)
{
	state = (state ^ state >> 30) * 0xbf58476d1ce4e5b9U;
	state = (state ^ state >> 27) * 0x94d049bb133111ebU;
	return state ^ state >> 31;
}

uint64_t
hlo_random_branch(uint64_t stream, uint64_t branch)
{
	return scrambled(stream + (branch + 1) * 0x9e3779b97f4a7c15U);
}

/* From -2 to 2 in odd 64ths: exact in bf16, and never zero. */
static double
small_real(uint64_t bits)
{
	return ((double)(bits % 128) - 63.5) / 32;
}

static Lane
random_lane(const HloShape *shape, uint64_t bits)
{
	switch (hlo_types[shape->type].kind) {
	case HLO_CLASS_PRED: return (Lane){ .integer = (int64_t)(bits % 2) };
	case HLO_CLASS_FLOAT:
		return (Lane){ .real = shape->type == HLO_F8E8M0FNU_TYPE ? ABS(small_real(bits))
			                                                 : small_real(bits) };
	case HLO_CLASS_COMPLEX: return (Lane){ .pair = CMPLX(small_real(bits), small_real(bits >> 32)) };
	/* A lone integer is often a branch or a count of iterations. */
	default:
		if (shape->count == 1)
			return (Lane){ .integer = (int64_t)(bits % 5) };
		return (Lane){ .integer = (int64_t)(bits % 16) -
			                  (hlo_types[shape->type].kind == HLO_CLASS_SIGNED ? 2 : 0) };
	}
}

/* The first partition in the sharding's list that holds what this one does. */
static int64_t
first_holder(const HloSharding *sharding, int64_t partition)
{
	if (sharding && sharding->kind == HLO_SHARDING_REPLICATED)
		return 0;
	if (!sharding || sharding->kind != HLO_SHARDING_TILED)
		return partition;
	int64_t position = hlo_device_list_find(&sharding->devices, partition);
	if (position < 0)
		return partition;
	int64_t stride = 1;
	for (size_t k = 1; k <= sharding->subgroups.n; k++) {
		int64_t size = sharding->tiles.at[sharding->tiles.n - k];
		if (sharding->subgroups.at[sharding->subgroups.n - k] == HLO_SHARDING_REPLICATED)
			position -= position / stride % size * stride;
		stride *= size;
	}
	return hlo_device_list_at(&sharding->devices, (size_t)position);
}

uint64_t
hlo_random_stream(const HloInstr *parameter, size_t leaf, const HloDevices *devices, size_t device,
                  uint64_t seed)
{
	HloInts replicated = hlo_instr_ints(parameter, HLO_ATTR_PARAMETER_REPLICATION);
	int64_t replica = (int64_t)device / devices->partitions.n,
	        partition = (int64_t)device % devices->partitions.n;
	bool stated = leaf < replicated.n;
	if (stated && replicated.at[leaf])
		replica = 0;
	if (!stated || replicated.at[leaf])
		partition = first_holder(
		    hlo_sharding_leaf(hlo_instr_sharding(parameter), parameter->shape, leaf), partition);
	uint64_t stream = hlo_random_branch(scrambled(seed), (uint64_t)parameter->parameter_number);
	stream = hlo_random_branch(hlo_random_branch(stream, leaf), (uint64_t)replica);
	return hlo_random_branch(stream, (uint64_t)partition);
}

HloValue *
hlo_random_argument(const HloInstr *parameter, const HloDevices *devices, size_t device, uint64_t seed)
{
	HloValue *value = hlo_value_zeros(parameter->shape);
	for (size_t leaf = 0; leaf < parameter->shape->n_leaves; leaf++) {
		HloValue *array = hlo_value_leaf(value, leaf);
		uint64_t stream = hlo_random_stream(parameter, leaf, devices, device, seed);
		for (int64_t i = 0; i < array->shape->count; i++) {
			Lane lane = random_lane(array->shape, hlo_random_branch(stream, (uint64_t)i));
			lanes_store(&lane, array, i, 1);
		}
	}
	return value;
}
