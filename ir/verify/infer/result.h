/* Putting a result shape together. */
#ifndef HLOSH_IR_VERIFY_INFER_RESULT_H
#define HLOSH_IR_VERIFY_INFER_RESULT_H

#include "ir/types/element.h"
#include "ir/verify/infer/expect.h"

/* Holds a product of two attribute values, so that arithmetic on sizes cannot overflow. */
__extension__ typedef __int128 WideSize;

/* Dimensions, gathered one by one. All zero is a scalar's. */
typedef struct {
	int64_t at[HLO_MAX_RANK];
	size_t rank;
	DimSet dynamic;
	bool too_large;
} InferredDims;

/* Appends a fixed size, which is not negative. */
void sizes_add(InferredDims *sizes, WideSize size);
/* Appends a size that was worked out from a dimension of `array`, and is dynamic or unbounded if that is. */
void sizes_derive(InferredDims *sizes, WideSize size, const HloShape *array, size_t dimension);
void sizes_copy(InferredDims *sizes, const HloShape *array, size_t dimension);
void sizes_copy_except(InferredDims *sizes, const HloShape *array, DimSet left_out);

/* An array without a layout.  Fails past the limits on rank and elements. */
const HloShape *result_array(HloType type, const InferredDims *sizes, GError **error);
/* `array` with another size in one dimension. */
const HloShape *result_resized(const HloShape *array, size_t dimension, WideSize size, GError **error);

/* These fail past the limits on tuples, and pass on the failure of an element that is NULL. */
const HloShape *result_tuple(const HloShape *const *elements, size_t count, GError **error);
#define RESULT_TUPLE(error, ...)                                                                             \
	result_tuple((const HloShape *[]){ __VA_ARGS__ },                                                    \
	             G_N_ELEMENTS(((const HloShape *[]){ __VA_ARGS__ })), error)
/* The shapes of the first `count` operands. */
const HloShape *result_operand_tuple(const HloInstr *instr, size_t count, GError **error);
const HloShape *result_operands(const HloInstr *instr, size_t count, GError **error);
/* What a start hands to its done: operands, result, and whatever context is written after these two. */
const HloShape *result_in_flight(const HloInstr *instr, const HloShape *operands, const HloShape *result,
                                 GError **error);

/* The type that holds more: complex over real, then by range, precision, width and sign. */
HloType result_wider_type(HloType a, HloType b);

static inline HloType
result_complex_type(HloType real_type)
{
	return real_type == HLO_F32_TYPE ? HLO_C64_TYPE : HLO_C128_TYPE;
}

/* Of a dot or a convolution: the written element type, or else the wider of the operands'. */
HloType result_product_type(const HloInstr *instr);

/* window.c */

/* The instruction's window, if it has `rank` dimensions, each with a positive size, stride and dilations. */
bool expect_window(const HloInstr *instr, size_t rank, HloWindow *window, GError **error);

/* Appends the number of places that one dimension of a window takes along a dimension of `array`. */
void sizes_add_window_places(InferredDims *sizes, const HloWindowDim *window, const HloShape *array,
                             size_t dimension);

#endif
