/* Arrays seen through strides: most instructions that only move data are one copy between two such views. */
#ifndef HLOSH_IR_EVAL_VALUES_STRIDED_H
#define HLOSH_IR_EVAL_VALUES_STRIDED_H

#include "ir/eval/values/value.h"

/* All in elements. A stride may be 0 or negative. */
typedef struct {
	const HloValue *array;
	int64_t offset;
	int64_t strides[HLO_MAX_RANK];
} Strided;

/* The array as it lies, in row-major order. */
Strided strided_of(const HloValue *array);

static inline int64_t
strided_offset(const Strided *view, const int64_t *index, size_t rank)
{
	int64_t offset = view->offset;
	for (size_t d = 0; d < rank; d++)
		offset += index[d] * view->strides[d];
	return offset;
}

/* The lines along one dimension are numbered in row-major order. This is where one starts, given the size and
 * the stride of that dimension. */
static inline int64_t
line_start(int64_t line, int64_t size, int64_t stride)
{
	return line / stride * size * stride + line % stride;
}

/* Copies a box of `sizes`. The arrays have one element type. */
void strided_copy(const Strided *to, const Strided *from, HloInts sizes);

/* A new array with those sizes. */
HloValue *strided_gather(const Strided *from, HloInts sizes);

/* A list of dimensions, or of their sizes. */
typedef struct {
	int64_t at[HLO_MAX_RANK];
	size_t n;
} Dims;

static inline HloInts
dims_ints(const Dims *dims)
{
	return (HloInts){ dims->at, dims->n };
}

void dims_extend(Dims *dims, HloInts more);
Dims dims_of_shape(const HloShape *array);
/* Those below `rank` that are in neither list. */
Dims dims_other(size_t rank, HloInts some, HloInts more);
/* The product of the sizes of those dimensions. */
int64_t dims_product(const HloShape *shape, HloInts dimensions);

/* Steps a row-major index; false when it wraps to all zero. */
bool index_next(int64_t *index, HloInts sizes);

/* Dimension k of the result is dimension order[k] of the array. */
const HloShape *shape_transposed(const HloShape *array, HloInts order);

/* These give a new reference. */
HloValue *value_transposed(HloValue *array, HloInts order);
/* The inverse of value_transposed. */
HloValue *value_untransposed(HloValue *array, HloInts order);
/* `size` positions from `start` on, in one dimension. */
HloValue *value_part(const HloValue *array, size_t dimension, int64_t start, int64_t size);
/* Of one or more parts. Floats of mixed precision give f64. */
HloValue *value_joined(HloValue *const *parts, size_t count, size_t dimension);

/* Writes `part` into the array, with its first element at `starts`. */
void value_place(HloValue *array, HloValue *part, const int64_t *starts);

#endif
