/* Kernels compute one instruction on one device. Private to ir/eval/. */
#ifndef HLOSH_IR_EVAL_KERNELS_KERNEL_H
#define HLOSH_IR_EVAL_KERNELS_KERNEL_H

#include "ir/eval/values/lane.h"
#include "ir/eval/values/strided.h"
#include "ir/graph/query.h"
#include "ir/library/calls.h"

typedef struct EvalMachine EvalMachine;

typedef struct {
	EvalMachine *machine;
	const HloInstr *instr;
	const HloShape *shape; /* the instruction's, with the sizes that dynamic dimensions have now */
	HloValue *const *operands;
	bool may_overwrite; /* an operand that nothing else holds */
} KernelCall;

/* A kernel may leave its result in an operand's float type: the machine converts it. */
typedef HloValue *Kernel(const KernelCall *op, GError **error);

/* Fails for what is unknown, or has no size. */
bool kernel_accepts(const HloInstr *instr, GError **error);

/* Picks the kernel, and gives the result in the instruction's types. */
HloValue *kernel_run(KernelCall *op, GError **error);

/* Sets a HLO_ERROR_UNDECIDED that names the instruction, and gives NULL. */
HloValue *kernel_decline(const HloInstr *instr, GError **error, const char *why, ...) G_GNUC_PRINTF(3, 4);

/* The same, as an expression that is false. */
#define kernel_refuse(...) (kernel_decline(__VA_ARGS__), false)

/* Sets `op->shape` from the operands' present sizes. */
bool kernel_resolve_shape(KernelCall *op, GError **error);

/* Takes over `value`, and gives it with the element types of `shape`, which mixed precision lets differ. */
HloValue *value_conformed(HloValue *value, const HloShape *shape);

/* Many instructions give one array or a tuple of them. */
static inline const HloShape *
shape_result(const HloShape *shape, size_t i)
{
	return hlo_shape_is_tuple(shape) ? shape->elements[i] : shape;
}

static inline HloValue *
value_result(HloValue *value, size_t i)
{
	return value->elements ? value->elements[i] : value;
}

/* A new reference to `results` as a value of `shape`. */
HloValue *value_packed(const HloShape *shape, HloValue *const *results);
HloValue *value_of_int(const HloShape *scalar, int64_t number);

/* A copy of the instruction and its operands, whose shapes may be changed. */
HloInstr *instr_scratch_copy(HloArena *arena, const HloInstr *instr);

static inline size_t
instr_dimension(const HloInstr *instr)
{
	return (size_t)hlo_instr_ints(instr, HLO_ATTR_DIMENSIONS).at[0];
}

/* An element of an integer array as an index; one too large to be any comes out as one that is out of bounds.
 */
static inline int64_t
value_index(const HloValue *array, int64_t i)
{
	int64_t index = hlo_element_int(array->shape->type, array->data, (size_t)i);
	if (index < 0 && array->shape->type == HLO_U64_TYPE)
		return HLO_MAX_ELEMENTS;
	return CLAMP(index, -HLO_MAX_ELEMENTS, HLO_MAX_ELEMENTS);
}

/* Unless 0, the seed of a run that rounds in another way than usual. */
uint64_t machine_jitter(const EvalMachine *machine);

/* Runs a computation to its end from inside a kernel. */
HloValue *machine_call(EvalMachine *machine, const HloComputation *callee, HloValue *const *arguments,
                       GError **error);

Kernel kernel_elementwise, kernel_iota, kernel_bitcast, kernel_bitcast_convert;
Kernel kernel_broadcast, kernel_reverse, kernel_slice, kernel_pad;
Kernel kernel_dynamic_slice, kernel_dynamic_update_slice, kernel_gather, kernel_scatter;
Kernel kernel_set_dimension_size, kernel_dynamic_reshape;
Kernel kernel_map, kernel_reduce, kernel_scan, kernel_sort, kernel_topk;
Kernel kernel_reduce_window, kernel_select_and_scatter, kernel_convolution;
Kernel kernel_dot, kernel_scaled_dot, kernel_ragged_dot;
Kernel kernel_cholesky, kernel_triangular_solve, kernel_fft, kernel_batch_norm;

/* For a custom call that hlo_library_call knows. */
Kernel kernel_library_call, kernel_lapack;

/* A dot with those dimensions. */
HloValue *value_product(HloValue *lhs, HloValue *rhs, const HloMatmulCall *call, const HloShape *shape,
                        GError **error);

/* The part of a convolution that the call computes from the other two, as doubles. */
HloValue *value_convolution_part(const KernelCall *op, const HloConvolutionCall *call, GError **error);

/* scalar.c */

typedef struct {
	Lane *arguments, *results; /* one for each parameter, and for each leaf of the root */

	EvalMachine *machine;
	const HloComputation *computation;
	GArray *steps; /* NULL unless all that it does is elementwise: the machine then runs it */
	const Lane **result_lanes;
	size_t n_results;
} ScalarFunction;

ScalarFunction *scalar_function_new(EvalMachine *machine, const HloComputation *computation);
void scalar_function_free(ScalarFunction *function);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScalarFunction, scalar_function_free)

/* From `arguments` to `results`. Also fails on Ctrl-C. */
bool scalar_function_call(ScalarFunction *function, GError **error);

/* A reducer's first arguments are its totals. This folds one element of each array into them. */
bool scalar_function_fold(ScalarFunction *reducer, HloValue *const *arrays, int64_t at, GError **error);

/* Stores the totals in an array, or in a tuple of arrays. */
void scalar_function_store(const ScalarFunction *reducer, HloValue *result, int64_t at);

#endif
