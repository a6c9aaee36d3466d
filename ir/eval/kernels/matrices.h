/* Batches of matrices. Real ones are computed as complex. Private to ir/eval/. */
#ifndef HLOSH_IR_EVAL_KERNELS_MATRICES_H
#define HLOSH_IR_EVAL_KERNELS_MATRICES_H

#include "ir/eval/kernels/kernel.h"

#include <complex.h>

/* One matrix of a batch, perhaps seen transposed. */
typedef struct {
	Lane *lanes;
	int64_t row_stride, column_stride;
} LaneMatrix;

static inline LaneMatrix
matrix_of(Lane *lanes, const HloShape *shape, int64_t batch, bool transposed)
{
	int64_t rows = shape->dims[shape->rank - 2], columns = shape->dims[shape->rank - 1];
	return (LaneMatrix){ lanes + batch * rows * columns, transposed ? 1 : columns,
		             transposed ? columns : 1 };
}

static inline int64_t
matrix_count(const HloShape *shape)
{
	return shape->count / (shape->dims[shape->rank - 2] * shape->dims[shape->rank - 1]);
}

static inline double complex *
matrix_at(LaneMatrix m, int64_t row, int64_t column)
{
	return &m.lanes[row * m.row_stride + column * m.column_stride].pair;
}

static inline HloValue *
value_of_pairs(const Lane *lanes, const HloShape *shape)
{
	HloValue *result = hlo_value_new(shape);
	lanes_store(lanes, result, 0, shape->count);
	return result;
}

/* One column of a Cholesky factor, in the lower triangle. False if the matrix is not positive definite. */
bool cholesky_column(LaneMatrix m, int64_t size, int64_t column);

typedef struct {
	bool from_left, lower, unit_diagonal;
	int64_t transposition; /* as the attribute transpose_a has it */
} TriangularForm;

HloValue *value_triangular_solve(const HloValue *matrices, const HloValue *sides, TriangularForm form,
                                 GError **error);

#endif
