/* Kernels that make each element on its own. */
#include "ir/eval/kernels/kernel.h"

enum { MOST_OPERANDS = 3 };

HloValue *
kernel_elementwise(const KernelCall *op, GError **error)
{
	const HloInstr *instr = op->instr;
	/* Taking the operand whole keeps its bits, and serves for tuples. */
	if (instr->op == HLO_SELECT && op->operands[0]->shape->rank == 0)
		return hlo_value_ref(op->operands[value_index(op->operands[0], 0) ? 1 : 2]);
	LaneOp lane_op;
	if (!lane_op_prepare(instr, &lane_op))
		return kernel_decline(instr, error, "hlosh has no %s of %s", hlo_instr_opcode_name(instr),
		                      hlo_types[instr->shape->type].name);

	g_autoptr(HloValue) result = hlo_value_new(op->shape);
	int64_t total = op->shape->count;
	Lane in[MOST_OPERANDS][LANES_AT_ONCE], out[LANES_AT_ONCE];
	for (int64_t first = 0; first < total; first += LANES_AT_ONCE) {
		if (hlo_interrupted(error))
			return NULL;
		int64_t count = MIN(LANES_AT_ONCE, total - first);
		for (size_t k = 0; k < instr->n_operands; k++) {
			if (op->operands[k]->shape->count == total)
				lanes_load(in[k], op->operands[k], first, count);
			else /* a scalar bound of a clamp */
				for (int64_t i = 0; first == 0 && i < count; i++)
					lanes_load(&in[k][i], op->operands[k], 0, 1);
		}
		lane_op_apply(&lane_op, out, (const Lane *[]){ in[0], in[1], in[2] }, count);
		lanes_store(out, result, first, count);
	}
	return g_steal_pointer(&result);
}

HloValue *
kernel_iota(const KernelCall *op, G_GNUC_UNUSED GError **error)
{
	int64_t dimension = hlo_instr_int(op->instr, HLO_ATTR_IOTA_DIMENSION, 0);
	int64_t size = op->shape->rank ? op->shape->dims[dimension] : 1;
	g_autoptr(HloValue) line = hlo_value_new(hlo_shape_array(op->shape->type, (HloInts){ &size, 1 }));
	for (int64_t i = 0; i < size; i++) {
		Lane lane = { .integer = i };
		lanes_convert(&lane, 1, HLO_S64_TYPE, op->shape->type);
		lanes_store(&lane, line, i, 1);
	}
	Strided from = { .array = line };
	from.strides[op->shape->rank ? dimension : 0] = 1;
	return strided_gather(&from, hlo_shape_dims(op->shape));
}

/* One bit of an array whose elements are packed from the low end. */
static unsigned
packed_bit(const HloValue *array, int64_t position)
{
	const HloTypeInfo *type = &hlo_types[array->shape->type];
	int64_t within = position % type->bits;
	return ((const uint8_t *)array->data)[position / type->bits * type->bytes + within / 8] >>
	           within % 8 &
	       1;
}

HloValue *
kernel_bitcast_convert(const KernelCall *op, G_GNUC_UNUSED GError **error)
{
	HloValue *operand = op->operands[0];
	HloType type = op->shape->type;
	int bits = hlo_types[type].bits;
	if (bits >= 8 && hlo_types[operand->shape->type].bits >= 8)
		return hlo_value_view(operand, op->shape);

	/* A narrow element has a byte to itself here, but not in the bits that are reinterpreted. */
	HloValue *result = hlo_value_zeros(op->shape);
	uint8_t *bytes = result->data;
	for (int64_t i = 0; i < op->shape->count; i++) {
		for (int bit = 0; bit < bits; bit++)
			bytes[i * hlo_types[type].bytes + bit / 8] |= packed_bit(operand, i * bits + bit)
			                                              << bit % 8;
		if (bits < 8 && hlo_type_is_integer(type))
			hlo_element_set_int(type, bytes, (size_t)i, bytes[i]);
	}
	return result;
}
