/* Dynamic dimensions. A value has only its present size, so most kernels need not know of them. */
#include "ir/eval/kernels/kernel.h"
#include "ir/verify/infer.h"

HloInstr *
instr_scratch_copy(HloArena *arena, const HloInstr *instr)
{
	HloInstr *copy = hlo_arena_copy(arena, instr, sizeof *instr);
	copy->operands = hlo_arena_new(arena, HloInstr *, instr->n_operands);
	for (size_t i = 0; i < instr->n_operands; i++)
		copy->operands[i] = hlo_arena_copy(arena, instr->operands[i], sizeof *instr);
	return copy;
}

/* What the verifier would infer, were the operands' present sizes written. */
static const HloShape *
infer_from_values(const KernelCall *op)
{
	g_auto(HloArena) arena = { 0 };
	HloInstr *instr = instr_scratch_copy(&arena, op->instr);
	for (size_t i = 0; i < instr->n_operands; i++)
		instr->operands[i]->shape = op->operands[i]->shape;
	return hlo_infer_shape(instr, NULL);
}

static const HloShape *
resized(const KernelCall *op)
{
	const HloShape *declared = op->instr->shape, *operand = op->operands[0]->shape;
	Dims sizes = dims_of_shape(declared);
	if (op->instr->op == HLO_BROADCAST) {
		HloInts dimensions = hlo_instr_ints(op->instr, HLO_ATTR_DIMENSIONS);
		for (size_t d = 0; d < dimensions.n; d++)
			sizes.at[dimensions.at[d]] = operand->dims[d];
	} else if (op->instr->op == HLO_SLICE) {
		const int64_t *ranges = hlo_instr_ints(op->instr, HLO_ATTR_SLICE).at;
		for (size_t d = 0; d < sizes.n; d++) {
			int64_t length = MIN(ranges[3 * d + 1], operand->dims[d]) - ranges[3 * d];
			sizes.at[d] = length > 0 ? (length - 1) / ranges[3 * d + 2] + 1 : 0;
		}
	} else {
		if (__builtin_popcountll(declared->dynamic) != 1 || declared->count == 0)
			return NULL;
		int64_t *size = &sizes.at[__builtin_ctzll(declared->dynamic)];
		int64_t others = declared->count / *size;
		if (operand->count % others != 0)
			return NULL;
		*size = operand->count / others;
	}
	return hlo_shape_array(declared->type, dims_ints(&sizes));
}

static const HloShape *
present_shape(const KernelCall *op)
{
	switch (op->instr->op) {
	case HLO_GET_DIMENSION_SIZE:
	case HLO_SET_DIMENSION_SIZE:
	case HLO_DYNAMIC_RESHAPE:
	case HLO_COPY_START: return op->instr->shape;
	case HLO_BROADCAST:
	case HLO_SLICE:
	case HLO_RESHAPE: return resized(op);
	case HLO_BITCAST:
	case HLO_CUSTOM_CALL: return NULL;
	default: return infer_from_values(op);
	}
}

bool
kernel_resolve_shape(KernelCall *op, GError **error)
{
	bool shrunk = false;
	for (size_t i = 0; i < op->instr->n_operands; i++)
		shrunk |= hlo_shape_is_array(op->instr->operands[i]->shape) &&
		          op->operands[i]->shape->dims != op->instr->operands[i]->shape->dims;
	if (shrunk)
		op->shape = present_shape(op);
	return op->shape ||
	       kernel_refuse(op->instr, error, "the dynamic sizes of its operands do not settle its own");
}

/* Elements that it uncovers are undefined, and zero here. */
HloValue *
kernel_set_dimension_size(const KernelCall *op, GError **error)
{
	HloValue *operand = op->operands[0];
	size_t dimension = instr_dimension(op->instr);
	int64_t size = value_index(op->operands[1], 0);
	if (size < 0 || size > op->shape->dims[dimension])
		return kernel_decline(op->instr, error, "the size %" PRId64 " is outside its bound", size);
	if (size <= operand->shape->dims[dimension])
		return value_part(operand, dimension, 0, size);
	Dims sizes = dims_of_shape(operand->shape);
	sizes.at[dimension] = size;
	HloValue *result = hlo_value_zeros(hlo_shape_array(operand->shape->type, dims_ints(&sizes)));
	value_place(result, operand, (const int64_t[HLO_MAX_RANK]){ 0 });
	return result;
}

HloValue *
kernel_dynamic_reshape(const KernelCall *op, GError **error)
{
	Dims sizes = { .n = op->shape->rank };
	for (size_t d = 0; d < sizes.n; d++)
		sizes.at[d] = MIN(value_index(op->operands[d + 1], 0), op->shape->dims[d]);
	const HloShape *shape = hlo_shape_array(op->operands[0]->shape->type, dims_ints(&sizes));
	if (!shape || shape->count != op->operands[0]->shape->count)
		return kernel_decline(op->instr, error, "its sizes do not hold its operand's elements");
	return hlo_value_view(op->operands[0], shape);
}
