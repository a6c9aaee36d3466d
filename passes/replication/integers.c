#include "passes/replication/integers.h"

#include "ir/eval/values/lane.h"
#include "ir/graph/query.h"

enum {
	MOST_PER_DEVICE = 8, /* elements of a value that differs between devices */
	LEAST_TABLE_LIMIT = 1024,
	MOST_WORK = 1 << 24,
};

void
integer_cache_clear(IntegerCache *cache)
{
	hlo_table_clear(&cache->values);
	hlo_table_clear(&cache->results);
	hlo_arena_clear(&cache->arena);
}

static int64_t
element_of(const Integers *value, size_t device, size_t i)
{
	return value->data[(value->per_device ? device * value->count : 0) + (value->count == 1 ? 0 : i)];
}

static const Agreement *
state_of(Lattice *lattice, const Integers *value)
{
	const Agreement *state = lattice->replicated;
	for (size_t i = 0; value->per_device && i < value->count; i++) {
		for (size_t device = 0; device < lattice->n_devices; device++)
			lattice->keys[device] = (uint64_t)element_of(value, device, i);
		state = lattice_meet(lattice, state, lattice_group_by_keys(lattice));
	}
	return state;
}

/* One instruction being worked out. */
typedef struct {
	const HloInstr *instr;
	const Integers *const *operands;
	const Grid *grid;
	LaneOp op; /* if it is elementwise */
} IntegerTask;

static bool
is_lookup(const HloInstr *instr)
{
	return instr->op == HLO_DYNAMIC_SLICE || instr->op == HLO_SLICE;
}

/* Element `i` of a slice, static or dynamic, on one device. */
static bool
look_up(const IntegerTask *work, size_t device, size_t i, int64_t *result)
{
	const HloShape *table = work->instr->operands[0]->shape, *window = work->instr->shape;
	HloInts slice = hlo_instr_ints(work->instr, HLO_ATTR_SLICE);
	bool is_static = work->instr->op == HLO_SLICE;
	if (window->rank != table->rank ||
	    table->rank != (is_static ? slice.n / 3 : work->instr->n_operands - 1))
		return false;
	int64_t offset = 0, stride = 1, rest = (int64_t)i;
	for (size_t d = table->rank; d-- > 0;) {
		int64_t index = rest % window->dims[d], last_start = table->dims[d] - window->dims[d];
		if (is_static) {
			if (__builtin_mul_overflow(index, slice.at[3 * d + 2], &index) ||
			    __builtin_add_overflow(index, slice.at[3 * d], &index))
				return false;
		} else {
			int64_t start = element_of(work->operands[d + 1], device, 0);
			if (start < 0 && work->instr->operands[d + 1]->shape->type == HLO_U64_TYPE)
				return false;
			index += CLAMP(start, 0, last_start);
		}
		if (index < 0 || index >= table->dims[d])
			return false;
		offset += index * stride;
		stride *= table->dims[d];
		rest /= window->dims[d];
	}
	*result = element_of(work->operands[0], device, (size_t)offset);
	return true;
}

/* The operations that are worked out, less the cases in which backends may differ, as a division by zero. */
static bool
is_portable(const HloInstr *instr, int64_t a, int64_t b, int64_t c)
{
	HloType type = instr->shape->type;
	switch (instr->op) {
	case HLO_CLAMP: return type == HLO_U64_TYPE ? (uint64_t)a <= (uint64_t)c : a <= c;
	case HLO_DIVIDE:
	case HLO_REMAINDER: return b > 0 && (a >= 0 || type != HLO_U64_TYPE);
	case HLO_SHIFT_LEFT:
	case HLO_SHIFT_RIGHT_LOGICAL:
	case HLO_SHIFT_RIGHT_ARITHMETIC: return b >= 0 && b < hlo_types[type].bits;
	case HLO_ADD:
	case HLO_MULTIPLY:
	case HLO_BITCAST_CONVERT: return type != HLO_PRED_TYPE;
	default:
		return IS_ONE_OF(instr->op, HLO_CONVERT, HLO_COMPARE, HLO_SELECT, HLO_AND, HLO_OR, HLO_XOR,
		                 HLO_NOT, HLO_MINIMUM, HLO_MAXIMUM, HLO_SUBTRACT, HLO_NEGATE, HLO_ABS,
		                 HLO_SIGN);
	}
}

static bool
apply_elementwise(const IntegerTask *work, size_t device, size_t i, int64_t *result)
{
	const HloInstr *instr = work->instr;
	Lane in[3] = { 0 }, out;
	for (size_t k = 0; k < MIN(instr->n_operands, G_N_ELEMENTS(in)); k++)
		in[k].integer = element_of(work->operands[k], device, i);
	if (!is_portable(instr, in[0].integer, in[1].integer, in[2].integer))
		return false;
	lane_op_apply(&work->op, &out, (const Lane *[]){ &in[0], &in[1], &in[2] }, 1);
	*result = hlo_int_wrap(instr->shape->type, out.integer);
	return true;
}

static bool
compute_element(const IntegerTask *work, size_t device, size_t i, int64_t *result)
{
	const HloInstr *instr = work->instr;
	switch (instr->op) {
	case HLO_CONSTANT:
		*result = hlo_element_int(instr->shape->type, instr->literal->data, i);
		return true;
	case HLO_IOTA: *result = hlo_int_wrap(instr->shape->type, (int64_t)i); return true;
	case HLO_REPLICA_ID: *result = grid_id(work->grid, HLO_REPLICAS, (uint32_t)device); return true;
	case HLO_PARTITION_ID: *result = grid_id(work->grid, HLO_PARTITIONS, (uint32_t)device); return true;
	case HLO_SLICE:
	case HLO_DYNAMIC_SLICE: return look_up(work, device, i, result);
	default: return apply_elementwise(work, device, i, result);
	}
}

/* Sets `count` and `per_device`; false if the result is too large, or the shapes do not fit. */
static bool
plan_result(const IntegerTask *work, Integers *result)
{
	const HloInstr *instr = work->instr;
	size_t n_elements = (size_t)instr->shape->count;
	bool all_alike = instr->op != HLO_CONSTANT && instr->op != HLO_IOTA;
	result->per_device = instr->op == HLO_REPLICA_ID || instr->op == HLO_PARTITION_ID;
	for (size_t i = 0; i < instr->n_operands; i++) {
		const Integers *operand = work->operands[i];
		if (operand->count != 1 && operand->count != n_elements && !is_lookup(instr))
			return false;
		all_alike &= operand->count == 1;
		result->per_device |= operand->per_device;
	}
	result->count = all_alike ? 1 : n_elements;
	size_t largest_table = MAX(LEAST_TABLE_LIMIT, (size_t)MOST_PER_DEVICE * work->grid->all.n_devices);
	return result->count <= (result->per_device ? MOST_PER_DEVICE : largest_table);
}

static const Integers *
compute(IntegerCache *cache, const IntegerTask *work)
{
	Integers result;
	if (!plan_result(work, &result) || cache->work > MOST_WORK)
		return NULL;
	size_t n_rows = result.per_device ? cache->grid->all.n_devices : 1, size = n_rows * result.count;
	cache->work += size;

	/* The count goes last, so that the key tells a table from one value a device. */
	g_autofree int64_t *data = g_new(int64_t, size + 1);
	for (size_t device = 0; device < n_rows; device++)
		for (size_t i = 0; i < result.count; i++)
			if (!compute_element(work, device, i, &data[device * result.count + i]))
				return NULL;
	data[size] = (int64_t)result.count;
	HloSlot *slot = hlo_table_claim(&cache->values, &cache->arena,
	                                (HloText){ (char *)data, (size + 1) * sizeof *data });
	if (!slot->value) {
		result.data = (const void *)slot->key;
		result.state = state_of(&cache->grid->all, &result);
		slot->value = hlo_arena_copy(&cache->arena, &result, sizeof result);
	}
	return slot->value;
}

/* Its elements are those of its first operand, in an order that makes no difference here. */
static bool
only_moves_elements(const HloInstr *instr, const Integers *const *operands)
{
	if (instr->op == HLO_RESHAPE)
		return instr->shape->count == instr->operands[0]->shape->count;
	return IS_ONE_OF(instr->op, HLO_BITCAST, HLO_BROADCAST, HLO_DYNAMIC_SLICE, HLO_REVERSE, HLO_SLICE,
	                 HLO_TRANSPOSE) &&
	       operands[0]->count == 1 && instr->shape->type == instr->operands[0]->shape->type;
}

static bool
prepare(IntegerTask *work)
{
	const HloInstr *instr = work->instr;
	switch (instr->op) {
	case HLO_CONSTANT:
		return !instr->literal->elided && hlo_shape_compatible(instr->literal->shape, instr->shape);
	case HLO_IOTA: return instr->shape->rank == 1;
	case HLO_REPLICA_ID: return work->grid->devices.replicas.origin != HLO_COUNT_UNKNOWN;
	case HLO_PARTITION_ID: return work->grid->devices.partitions.origin != HLO_COUNT_UNKNOWN;
	default:
		return is_lookup(instr) ||
		       (lane_op_prepare(instr, &work->op) && is_integer_or_pred(work->op.operand_type));
	}
}

static const Integers *
compute_once(IntegerCache *cache, const IntegerTask *work)
{
	const HloInstr *instr = work->instr;
	const HloAttr *attr =
	    hlo_instr_attr(instr, instr->op == HLO_SLICE ? HLO_ATTR_SLICE : HLO_ATTR_DIRECTION);
	uintptr_t key[3 + 2 * MOST_INTEGER_OPERANDS] = { instr->op, (uintptr_t)instr->shape->plain,
		                                         (uintptr_t)attr };
	size_t n_words = 3;
	for (size_t i = 0; i < instr->n_operands; i++) {
		key[n_words++] = (uintptr_t)work->operands[i];
		key[n_words++] = (uintptr_t)instr->operands[i]->shape->plain;
	}
	HloSlot *slot =
	    hlo_table_claim(&cache->results, &cache->arena, (HloText){ (char *)key, n_words * sizeof *key });
	if (!slot->value)
		slot->value = (void *)compute(cache, work);
	return slot->value;
}

const Integers *
integers_of(IntegerCache *cache, const HloInstr *instr, const Integers *const *operands)
{
	if (!is_integer_or_pred(instr->shape->type) || instr->shape->dynamic || instr->shape->count <= 0)
		return NULL;
	for (size_t i = 0; i < instr->n_operands; i++)
		if (operands[i]->count != 1 &&
		    (int64_t)operands[i]->count != instr->operands[i]->shape->count)
			return NULL;
	if (only_moves_elements(instr, operands))
		return operands[0];
	IntegerTask work = { .instr = instr, .operands = operands, .grid = cache->grid };
	if (!prepare(&work))
		return NULL;
	return instr->op == HLO_CONSTANT ? compute(cache, &work) : compute_once(cache, &work);
}
