/* Cholesky and triangular solve, on batches of matrices. Real ones are computed as complex. */
#include <math.h>

#include "ir/eval/kernels/kernel.h"

/* One matrix of a batch, perhaps seen transposed. */
typedef struct {
	Lane *lanes;
	int64_t row_stride, column_stride;
} LaneMatrix;

static LaneMatrix
matrix_of(Lane *lanes, const HloShape *shape, int64_t batch, bool transposed)
{
	int64_t rows = shape->dims[shape->rank - 2], columns = shape->dims[shape->rank - 1];
	return (LaneMatrix){ lanes + batch * rows * columns, transposed ? 1 : columns,
		             transposed ? columns : 1 };
}

static int64_t
matrix_count(const HloShape *shape)
{
	return shape->count / (shape->dims[shape->rank - 2] * shape->dims[shape->rank - 1]);
}

static double complex *
entry(LaneMatrix m, int64_t row, int64_t column)
{
	return &m.lanes[row * m.row_stride + column * m.column_stride].pair;
}

/* Keeps an infinity in real data from putting NaN into the imaginary part, and from there into the real. */
static double complex
confined(double complex z, HloType type)
{
	return hlo_type_is_complex(type) ? z : creal(z);
}

static HloValue *
value_of_pairs(const Lane *lanes, const HloShape *shape)
{
	HloValue *result = hlo_value_new(shape);
	lanes_store(lanes, result, 0, shape->count);
	return result;
}

/* False if the matrix is not positive definite. */
static bool
factor_column(LaneMatrix m, int64_t size, int64_t column)
{
	for (int64_t row = column; row < size; row++) {
		double complex rest = *entry(m, row, column);
		for (int64_t k = 0; k < column; k++)
			rest -= *entry(m, row, k) * conj(*entry(m, column, k));
		*entry(m, row, column) =
		    row == column ? sqrt(creal(rest)) : rest / creal(*entry(m, column, column));
		if (row > column)
			*entry(m, column, row) = 0;
	}
	return creal(*entry(m, column, column)) > 0;
}

HloValue *
kernel_cholesky(const KernelCall *op, GError **error)
{
	g_autofree Lane *lanes = lanes_of(op->operands[0], HLO_C128_TYPE);
	int64_t size = op->shape->dims[op->shape->rank - 1];
	for (int64_t batch = 0; batch < matrix_count(op->shape); batch++) {
		LaneMatrix m = matrix_of(lanes, op->shape, batch, !hlo_instr_flag(op->instr, HLO_ATTR_LOWER));
		bool definite = true;
		for (int64_t column = 0; definite && column < size; column++) {
			if (hlo_interrupted(error))
				return NULL;
			definite = factor_column(m, size, column);
		}
		for (int64_t i = 0; !definite && i < size * size; i++)
			m.lanes[i].pair = CMPLX(NAN, NAN);
	}
	return value_of_pairs(lanes, op->shape);
}

/* a x = b, where x takes the place of b. */
typedef struct {
	LaneMatrix a, b;
	int64_t size;
	bool lower, conjugate, unit_diagonal;
	HloType type;
} TriangularSystem;

static double complex
coefficient(const TriangularSystem *system, int64_t row, int64_t column)
{
	double complex value = *entry(system->a, row, column);
	return system->conjugate ? conj(value) : value;
}

static void
substitute(const TriangularSystem *system, int64_t column)
{
	for (int64_t step = 0; step < system->size; step++) {
		int64_t row = system->lower ? step : system->size - 1 - step;
		double complex rest = *entry(system->b, row, column);
		for (int64_t known = 0; known < step; known++) {
			int64_t k = system->lower ? known : system->size - 1 - known;
			rest -= confined(coefficient(system, row, k) * *entry(system->b, k, column),
			                 system->type);
		}
		*entry(system->b, row, column) =
		    system->unit_diagonal ? rest
		                          : confined(rest / coefficient(system, row, row), system->type);
	}
}

HloValue *
kernel_triangular_solve(const KernelCall *op, GError **error)
{
	const HloShape *a_shape = op->operands[0]->shape, *shape = op->shape;
	g_autofree Lane *a = lanes_of(op->operands[0], HLO_C128_TYPE);
	g_autofree Lane *b = lanes_of(op->operands[1], HLO_C128_TYPE);
	int64_t mode = hlo_instr_int(op->instr, HLO_ATTR_TRANSPOSE_A, HLO_SOLVE_NO_TRANSPOSE);
	/* x a = b is solved as its transpose. */
	bool from_right = !hlo_instr_flag(op->instr, HLO_ATTR_LEFT_SIDE);
	bool transposed = (mode != HLO_SOLVE_NO_TRANSPOSE) != from_right;
	for (int64_t batch = 0; batch < matrix_count(shape); batch++) {
		TriangularSystem system = {
			.a = matrix_of(a, a_shape, batch, transposed),
			.b = matrix_of(b, shape, batch, from_right),
			.size = a_shape->dims[a_shape->rank - 1],
			.lower = hlo_instr_flag(op->instr, HLO_ATTR_LOWER) != transposed,
			.conjugate = mode == HLO_SOLVE_ADJOINT,
			.unit_diagonal = hlo_instr_flag(op->instr, HLO_ATTR_UNIT_DIAGONAL),
			.type = shape->type,
		};
		for (int64_t column = 0; column < shape->dims[shape->rank - (from_right ? 2 : 1)]; column++) {
			if (hlo_interrupted(error))
				return NULL;
			substitute(&system, column);
		}
	}
	return value_of_pairs(b, shape);
}
