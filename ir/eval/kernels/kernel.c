/* The table of kernels, and those that only pass values on. */
#include "ir/eval/kernels/kernel.h"
#include "ir/eval/machine/machine.h"
#include "ir/eval/machine/passed_over.h"
#include "ir/graph/flaw.h"

HloValue *
kernel_decline(const HloInstr *instr, GError **error, const char *why, ...)
{
	va_list args;
	va_start(args, why);
	g_autofree char *reason = g_strdup_vprintf(why, args);
	va_end(args);
	g_set_error(error, HLO_ERROR, HLO_ERROR_UNDECIDED, "cannot evaluate %%%s: %s", instr->name, reason);
	return NULL;
}

static bool
has_fixed_size(const HloShape *shape)
{
	for (size_t i = 0; i < shape->n_elements; i++)
		if (!has_fixed_size(shape->elements[i]))
			return false;
	return shape->count != HLO_UNBOUNDED && shape->type != HLO_BUFFER_TYPE;
}

bool
kernel_accepts(const HloInstr *instr, GError **error)
{
	if (hlo_instr_is_missing(instr))
		return kernel_refuse(instr, error, "it stands for a part that the text leaves out");
	if (hlo_instr_is_opaque(instr))
		return kernel_refuse(instr, error, "%s",
		                     hlo_instr_flaw(instr)
		                         ? hlo_instr_flaw(instr)
		                         : "its opcode or one of its attributes is unknown");
	if (!has_fixed_size(instr->shape))
		return kernel_refuse(instr, error, "it holds a buffer, or a dimension without a bound");
	return true;
}

HloValue *
value_conformed(HloValue *value, const HloShape *shape)
{
	if (!value || value->shape == shape->plain)
		return value;
	g_autoptr(HloValue) given = value;
	if (hlo_shape_is_array(shape) && hlo_shape_is_array(given->shape))
		return value_converted(given, shape->type);
	if (!given->elements || shape->n_elements != given->shape->n_elements)
		return g_steal_pointer(&given);
	return value_packed(shape, given->elements);
}

HloValue *
value_packed(const HloShape *shape, HloValue *const *results)
{
	if (!hlo_shape_is_tuple(shape))
		return value_conformed(hlo_value_ref(results[0]), shape);
	HloValue *tuple = hlo_value_new(shape);
	for (size_t i = 0; i < shape->n_elements; i++)
		tuple->elements[i] = value_conformed(hlo_value_ref(results[i]), shape->elements[i]);
	return tuple;
}

HloValue *
value_of_int(const HloShape *scalar, int64_t number)
{
	HloValue *value = hlo_value_new(scalar);
	hlo_element_set_int(scalar->type, value->data, 0, number);
	return value;
}

static HloValue *
first_operand(const KernelCall *op, G_GNUC_UNUSED GError **error)
{
	return hlo_value_ref(op->operands[0]);
}

static HloValue *
custom_call(const KernelCall *op, GError **error)
{
	/* These only tell the compiler something about their operand. */
	static const char *const annotations[] = {
		"Sharding",
		"xla.sdy.FuncResultSharding",
		"ShardBarrierFrom",
		"xla.sdy.PropagationBarrier",
		"ShardBarrierTo",
		"LayoutConstraint",
		"MoveToHost",
		"MoveToDevice",
		"annotate_device_placement",
		NULL,
	};
	const HloInstr *instr = op->instr;
	const char *target = hlo_instr_attr(instr, HLO_ATTR_CUSTOM_CALL_TARGET)->string;
	if (g_strv_contains(annotations, target) && instr->n_operands == 1 &&
	    hlo_shape_compatible(instr->operands[0]->shape, instr->shape))
		return hlo_value_ref(op->operands[0]);
	if (hlo_instr_is_passed_over(instr))
		return hlo_value_zeros(op->shape);
	if (hlo_library_call(instr))
		return kernel_library_call(op, error);
	return kernel_decline(instr, error, "the custom call \"%s\" is unknown", target);
}

/* The opcodes that have no row below. */
static HloValue *
other_kernel(const KernelCall *op, GError **error)
{
	switch (op->instr->op) {
	case HLO_AFTER_ALL: return hlo_value_new(hlo_shape_scalar(HLO_TOKEN_TYPE));
	case HLO_TUPLE: return value_packed(op->shape, op->operands);
	case HLO_GET_TUPLE_ELEMENT:
		return hlo_value_ref(op->operands[0]->elements[hlo_instr_int(op->instr, HLO_ATTR_INDEX, 0)]);
	case HLO_RESHAPE:
		return hlo_value_view(op->operands[0],
		                      hlo_shape_with_type(op->shape, op->operands[0]->shape->type));
	case HLO_TRANSPOSE:
		return value_transposed(op->operands[0], hlo_instr_ints(op->instr, HLO_ATTR_DIMENSIONS));
	case HLO_CONCATENATE:
		return value_joined(op->operands, op->instr->n_operands, instr_dimension(op->instr));
	case HLO_GET_DIMENSION_SIZE:
		return value_of_int(op->shape, op->operands[0]->shape->dims[instr_dimension(op->instr)]);
	case HLO_COPY_START: {
		g_autoptr(HloValue) context = hlo_value_zeros(op->shape->elements[2]);
		return value_packed(op->shape, (HloValue *[]){ op->operands[0], op->operands[0], context });
	}
	/* The first half has done the work, and holds the result after its operands. */
	case HLO_ALL_GATHER_DONE:
	case HLO_ASYNC_DONE:
	case HLO_COLLECTIVE_PERMUTE_DONE:
	case HLO_COPY_DONE: return hlo_value_ref(op->operands[0]->elements[1]);
	case HLO_RNG:
	case HLO_RNG_BIT_GENERATOR:
	case HLO_RNG_GET_AND_UPDATE_STATE:
		return kernel_decline(op->instr, error, "each backend has its own random numbers");
	case HLO_INFEED: return kernel_decline(op->instr, error, "its data comes from the host");
	default: return kernel_elementwise(op, error);
	}
}

static Kernel *const kernels[HLO_OPCODE_COUNT] = {
	[HLO_ADD_DEPENDENCY] = first_operand,
	[HLO_ALL_REDUCE_DONE] = first_operand,
	[HLO_ASYNC_UPDATE] = first_operand,
	[HLO_BATCH_NORM_GRAD] = kernel_batch_norm,
	[HLO_BATCH_NORM_INFERENCE] = kernel_batch_norm,
	[HLO_BATCH_NORM_TRAINING] = kernel_batch_norm,
	[HLO_BITCAST] = kernel_bitcast,
	[HLO_BITCAST_CONVERT] = kernel_bitcast_convert,
	[HLO_BROADCAST] = kernel_broadcast,
	[HLO_CHOLESKY] = kernel_cholesky,
	[HLO_CONVERT] = first_operand,
	[HLO_CONVOLUTION] = kernel_convolution,
	[HLO_COPY] = first_operand,
	[HLO_CUSTOM_CALL] = custom_call,
	[HLO_DOMAIN] = first_operand,
	[HLO_DOT] = kernel_dot,
	[HLO_DYNAMIC_RESHAPE] = kernel_dynamic_reshape,
	[HLO_DYNAMIC_SLICE] = kernel_dynamic_slice,
	[HLO_DYNAMIC_UPDATE_SLICE] = kernel_dynamic_update_slice,
	[HLO_FFT] = kernel_fft,
	[HLO_GATHER] = kernel_gather,
	[HLO_IOTA] = kernel_iota,
	[HLO_MAP] = kernel_map,
	[HLO_OPT_BARRIER] = first_operand,
	[HLO_PAD] = kernel_pad,
	[HLO_RAGGED_DOT] = kernel_ragged_dot,
	[HLO_REDUCE] = kernel_reduce,
	[HLO_REDUCE_WINDOW] = kernel_reduce_window,
	[HLO_REVERSE] = kernel_reverse,
	[HLO_SCALED_DOT] = kernel_scaled_dot,
	[HLO_SCAN] = kernel_scan,
	[HLO_SCATTER] = kernel_scatter,
	[HLO_SELECT_AND_SCATTER] = kernel_select_and_scatter,
	[HLO_SET_DIMENSION_SIZE] = kernel_set_dimension_size,
	[HLO_SLICE] = kernel_slice,
	[HLO_SORT] = kernel_sort,
	[HLO_TOPK] = kernel_topk,
	[HLO_TRIANGULAR_SOLVE] = kernel_triangular_solve,
};

HloValue *
kernel_run(KernelCall *op, GError **error)
{
	const HloInstr *instr = op->instr;
	Kernel *kernel = kernels[instr->op] ? kernels[instr->op] : other_kernel;
	op->shape = instr->shape;
	bool passes_on = kernel == first_operand || instr->op == HLO_TUPLE;
	if (!passes_on && !kernel_resolve_shape(op, error))
		return NULL;
	/* The other sizes of an empty array may be too large to loop over. */
	if (hlo_shape_is_array(op->shape) && op->shape->count == 0)
		return hlo_value_new(op->shape);
	return subnormals_matter(instr) ? kernel_run_checking_subnormals(kernel, *op, error)
	                                : value_conformed(kernel(op, error), instr->shape);
}
