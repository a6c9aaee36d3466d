/* XLA's CPU backend runs with subnormal numbers flushed: its arithmetic reads and writes them as zero, while
 * moving data keeps them. It computes bf16 in f32, which flushes those too; the subnormals of narrower types
 * are normal there. */

#include <float.h>
#include <math.h>

#include "ir/eval/machine/machine.h"
#include "ir/eval/values/summary.h"

/* Loops of a fixed length become vector code. */
enum { RUN = 64 };

bool
subnormals_matter(const HloInstr *instr)
{
	switch (instr->op) {
	case HLO_ABS: return hlo_type_is_complex(instr->operands[0]->shape->type);
	case HLO_COMPARE:
		return hlo_instr_int(instr, HLO_ATTR_COMPARISON_TYPE, HLO_COMPARE_FLOAT) !=
		       HLO_COMPARE_TOTALORDER;
	case HLO_CONVERT: /* between f32 and bf16 it only cuts or adds bits */
		return hlo_types[instr->shape->type].exponent_bits !=
		       hlo_types[instr->operands[0]->shape->type].exponent_bits;
	case HLO_EXPONENTIAL_MINUS_ONE: /* these four give a small operand back as it is */
	case HLO_SINE:
	case HLO_TAN:
	case HLO_TANH:
	case HLO_BITCAST_CONVERT:
	case HLO_COMPLEX:
	case HLO_COPY:
	case HLO_IMAG:
	case HLO_NEGATE:
	case HLO_REAL:
	case HLO_REDUCE_PRECISION:
	case HLO_SELECT: return false;
	case HLO_REDUCE:
	case HLO_REDUCE_WINDOW: return true;
	default: return hlo_op_is(instr->op, HLO_OP_SUMS) || hlo_instr_is_elementwise(instr);
	}
}

static bool
is_subnormal(HloType type, const void *data, size_t i)
{
	double size = fabs(hlo_element_double(type, data, i));
	return size != 0 && size < (type == HLO_F64_TYPE ? DBL_MIN : FLT_MIN);
}

/* How many numbers at the start of an f32 or bf16 array are surely not subnormal. */
static size_t
count_normal_singles(HloType type, const void *data, size_t count)
{
	size_t done = 0;
	for (int found = 0; done + RUN <= count; done += RUN) {
		if (type == HLO_F32_TYPE)
			for (int i = 0; i < RUN; i++)
				found |= (fabsf(((const float *)data + done)[i]) < FLT_MIN) &
				         (((const float *)data + done)[i] != 0);
		else
			for (int i = 0; i < RUN; i++)
				found |= (uint16_t)((((const uint16_t *)data + done)[i] & 0x7fff) - 1) < 0x7f;
		if (found)
			break;
	}
	return done;
}

static bool
holds_subnormal(const HloValue *value)
{
	for (size_t i = 0; i < value->shape->n_elements; i++)
		if (holds_subnormal(value->elements[i]))
			return true;
	HloType type = hlo_component_type(value->shape->type);
	if (type != HLO_F64_TYPE && type != HLO_F32_TYPE && type != HLO_BF16_TYPE)
		return false;
	size_t count = hlo_value_n_numbers(value);
	for (size_t i = type == HLO_F64_TYPE ? 0 : count_normal_singles(type, value->data, count); i < count;
	     i++)
		if (is_subnormal(type, value->data, i))
			return true;
	return false;
}

/* A new reference to the value, or a copy with zeros for its subnormal numbers. */
static HloValue *
flushed(HloValue *value)
{
	if (!holds_subnormal(value))
		return hlo_value_ref(value);
	HloValue *copy = value->data ? hlo_value_clone(value) : hlo_value_new(value->shape);
	for (size_t i = 0; i < value->shape->n_elements; i++)
		copy->elements[i] = flushed(value->elements[i]);
	HloType type = hlo_component_type(value->shape->type);
	for (size_t i = 0; value->data && i < hlo_value_n_numbers(value); i++)
		if (is_subnormal(type, value->data, i))
			hlo_element_set_double(type, copy->data, i,
			                       copysign(0, hlo_element_double(type, value->data, i)));
	return copy;
}

/* A run that does not flush notes its first subnormal number instead. */
static bool
must_flush(EvalMachine *machine, const HloInstr *instr, const HloValue *value)
{
	if (machine->options->flush_subnormals)
		return holds_subnormal(value);
	if (!machine->subnormal && holds_subnormal(value))
		machine->subnormal = instr;
	return false;
}

HloValue *
kernel_run_checking_subnormals(Kernel *kernel, KernelCall op, GError **error)
{
	bool flush = false;
	/* The result of arithmetic has been looked at already. */
	for (size_t i = 0; i < op.instr->n_operands; i++)
		if (!subnormals_matter(op.instr->operands[i]))
			flush |= must_flush(op.machine, op.instr->operands[i], op.operands[i]);
	g_autoptr(GPtrArray) operands = flush ? hlo_value_list_new() : NULL;
	for (size_t i = 0; flush && i < op.instr->n_operands; i++)
		g_ptr_array_add(operands, subnormals_matter(op.instr->operands[i])
		                              ? hlo_value_ref(op.operands[i])
		                              : flushed(op.operands[i]));
	op.operands = flush ? (HloValue **)operands->pdata : op.operands;
	g_autoptr(HloValue) result = value_conformed(kernel(&op, error), op.instr->shape);
	return result && must_flush(op.machine, op.instr, result) ? flushed(result)
	                                                          : g_steal_pointer(&result);
}
