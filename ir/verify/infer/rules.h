/* The rules of inference, by file. Each has the contract of hlo_infer_shape. */
#ifndef HLOSH_IR_VERIFY_INFER_RULES_H
#define HLOSH_IR_VERIFY_INFER_RULES_H

#include "ir/verify/infer/result.h"

typedef const HloShape *InferRule(const HloInstr *instr, GError **error);

/* elementwise.c */
InferRule infer_unary, infer_binary, infer_select, infer_clamp, infer_convert, infer_bitcast_convert,
    infer_stochastic_convert, infer_reduce_precision;

/* generators.c */
InferRule infer_iota, infer_rng, infer_rng_bit_generator;

/* rearranging.c */
InferRule infer_reshape, infer_dynamic_reshape, infer_broadcast, infer_transpose, infer_reverse,
    infer_concatenate, infer_pad, infer_dimension_size;

/* slicing.c */
InferRule infer_slice, infer_dynamic_slice, infer_dynamic_update_slice;

/* gather_scatter.c */
InferRule infer_gather, infer_scatter;

/* reductions.c */
InferRule infer_map, infer_reduce, infer_select_and_scatter, infer_sort, infer_topk, infer_scan;

/* dot.c */
InferRule infer_dot, infer_scaled_dot, infer_ragged_dot;

/* convolution.c */
InferRule infer_convolution;

/* numerics.c */
InferRule infer_fft, infer_triangular, infer_batch_norm;

/* control.c */
InferRule infer_get_tuple_element, infer_call, infer_while, infer_conditional;

/* collectives.c */
InferRule infer_same_shapes, infer_reshard, infer_all_to_all, infer_ragged_all_to_all,
    infer_collective_permute, infer_collective_start;

/* async.c */
InferRule infer_async_start, infer_async_update, infer_done;

/* In reductions.c: the callee folds the elements of `count` arrays, from operand `first_input` on, into as
 * many scalars, which start as the elements of the operands from `first_start` on. */
bool expect_reducer(const HloInstr *instr, const HloComputation *reducer, size_t first_input,
                    size_t first_start, size_t count, GError **error);

#endif
