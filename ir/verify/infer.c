#include "ir/verify/infer.h"

#include "ir/verify/infer/rules.h"

/* The rest are short enough to stand in hlo_infer_shape. */
static InferRule *const rules[HLO_OPCODE_COUNT] = {
	[HLO_SELECT] = infer_select,
	[HLO_CLAMP] = infer_clamp,
	[HLO_CONVERT] = infer_convert,
	[HLO_BITCAST_CONVERT] = infer_bitcast_convert,
	[HLO_STOCHASTIC_CONVERT] = infer_stochastic_convert,
	[HLO_REDUCE_PRECISION] = infer_reduce_precision,

	[HLO_IOTA] = infer_iota,
	[HLO_RNG] = infer_rng,
	[HLO_RNG_BIT_GENERATOR] = infer_rng_bit_generator,

	[HLO_RESHAPE] = infer_reshape,
	[HLO_DYNAMIC_RESHAPE] = infer_dynamic_reshape,
	[HLO_BROADCAST] = infer_broadcast,
	[HLO_TRANSPOSE] = infer_transpose,
	[HLO_REVERSE] = infer_reverse,
	[HLO_CONCATENATE] = infer_concatenate,
	[HLO_PAD] = infer_pad,
	[HLO_GET_DIMENSION_SIZE] = infer_dimension_size,
	[HLO_SET_DIMENSION_SIZE] = infer_dimension_size,
	[HLO_SLICE] = infer_slice,
	[HLO_DYNAMIC_SLICE] = infer_dynamic_slice,
	[HLO_DYNAMIC_UPDATE_SLICE] = infer_dynamic_update_slice,
	[HLO_GATHER] = infer_gather,
	[HLO_SCATTER] = infer_scatter,

	[HLO_MAP] = infer_map,
	[HLO_REDUCE] = infer_reduce,
	[HLO_REDUCE_WINDOW] = infer_reduce,
	[HLO_SELECT_AND_SCATTER] = infer_select_and_scatter,
	[HLO_SORT] = infer_sort,
	[HLO_TOPK] = infer_topk,
	[HLO_SCAN] = infer_scan,

	[HLO_DOT] = infer_dot,
	[HLO_SCALED_DOT] = infer_scaled_dot,
	[HLO_RAGGED_DOT] = infer_ragged_dot,
	[HLO_CONVOLUTION] = infer_convolution,
	[HLO_FFT] = infer_fft,
	[HLO_CHOLESKY] = infer_triangular,
	[HLO_TRIANGULAR_SOLVE] = infer_triangular,
	[HLO_BATCH_NORM_TRAINING] = infer_batch_norm,
	[HLO_BATCH_NORM_INFERENCE] = infer_batch_norm,
	[HLO_BATCH_NORM_GRAD] = infer_batch_norm,

	[HLO_GET_TUPLE_ELEMENT] = infer_get_tuple_element,
	[HLO_CALL] = infer_call,
	[HLO_FUSION] = infer_call,
	[HLO_WHILE] = infer_while,
	[HLO_CONDITIONAL] = infer_conditional,

	[HLO_ALL_REDUCE] = infer_same_shapes,
	[HLO_ALL_REDUCE_START] = infer_same_shapes,
	[HLO_ALL_GATHER] = infer_reshard,
	[HLO_ALL_GATHER_START] = infer_collective_start,
	[HLO_ALL_GATHER_DONE] = infer_done,
	[HLO_REDUCE_SCATTER] = infer_reshard,
	[HLO_ALL_TO_ALL] = infer_all_to_all,
	[HLO_RAGGED_ALL_TO_ALL] = infer_ragged_all_to_all,
	[HLO_COLLECTIVE_BROADCAST] = infer_same_shapes,
	[HLO_COLLECTIVE_PERMUTE] = infer_collective_permute,
	[HLO_COLLECTIVE_PERMUTE_START] = infer_collective_start,
	[HLO_COLLECTIVE_PERMUTE_DONE] = infer_done,

	[HLO_ASYNC_START] = infer_async_start,
	[HLO_ASYNC_UPDATE] = infer_async_update,
	[HLO_ASYNC_DONE] = infer_done,
};

static const HloShape *
received_data(const HloInstr *instr, GError **error)
{
	return expect_tuple_result(instr, 1, error) ? instr->shape->elements[0] : NULL;
}

const HloShape *
hlo_infer_shape(const HloInstr *instr, GError **error)
{
	if (rules[instr->op])
		return rules[instr->op](instr, error);
	if (hlo_op_is(instr->op, HLO_OP_ELEMENTWISE) && instr->op != HLO_COPY)
		return instr->n_operands == 1 ? infer_unary(instr, error) : infer_binary(instr, error);

	const HloShape *token = hlo_shape_scalar(HLO_TOKEN_TYPE), *u32 = hlo_shape_scalar(HLO_U32_TYPE);
	switch (instr->op) {
	case HLO_UNKNOWN:
	case HLO_PARAMETER:
	case HLO_CONSTANT:
	case HLO_CUSTOM_CALL:
	case HLO_BITCAST: return instr->shape;
	case HLO_COPY:
	case HLO_OPT_BARRIER:
	case HLO_DOMAIN:
	case HLO_ADD_DEPENDENCY:
	case HLO_ALL_REDUCE_DONE: return operand_shape(instr, 0);
	case HLO_AFTER_ALL:
	case HLO_SEND_DONE: return token;
	case HLO_REPLICA_ID:
	case HLO_PARTITION_ID: return u32;
	case HLO_RNG_GET_AND_UPDATE_STATE:
		return hlo_shape_array(HLO_U64_TYPE, (HloInts){ (const int64_t[]){ 2 }, 1 });
	case HLO_TUPLE: return result_operand_tuple(instr, instr->n_operands, error);
	/* The u32 is a context for the second half. */
	case HLO_SEND: return RESULT_TUPLE(error, operand_shape(instr, 0), u32, token);
	case HLO_RECV: return RESULT_TUPLE(error, received_data(instr, error), u32, token);
	case HLO_RECV_DONE:
		return expect_tuple(instr, 0, 1, error)
		           ? RESULT_TUPLE(error, operand_shape(instr, 0)->elements[0], token)
		           : NULL;
	case HLO_COPY_START:
		return RESULT_TUPLE(error, operand_shape(instr, 0), operand_shape(instr, 0), u32);
	case HLO_COPY_DONE:
		return expect_tuple(instr, 0, 2, error) ? operand_shape(instr, 0)->elements[0] : NULL;
	case HLO_INFEED: return RESULT_TUPLE(error, received_data(instr, error), token);
	case HLO_OUTFEED: {
		const HloAttr *fed = hlo_instr_attr(instr, HLO_ATTR_OUTFEED_SHAPE);
		return !fed || expect_operand(instr, 0, fed->shape, HLO_MATCH_EXACT_TYPES, error) ? token
		                                                                                  : NULL;
	}
	default: g_assert_not_reached();
	}
}
