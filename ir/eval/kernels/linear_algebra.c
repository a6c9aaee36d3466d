/* Cholesky and triangular solve, on batches of matrices. */
#include <math.h>

#include "ir/eval/kernels/matrices.h"

/* Keeps an infinity in real data from putting NaN into the imaginary part, and from there into the real. */
static double complex
confined(double complex z, HloType type)
{
	return hlo_type_is_complex(type) ? z : creal(z);
}

bool
cholesky_column(LaneMatrix m, int64_t size, int64_t column)
{
	for (int64_t row = column; row < size; row++) {
		double complex rest = *matrix_at(m, row, column);
		for (int64_t k = 0; k < column; k++)
			rest -= *matrix_at(m, row, k) * conj(*matrix_at(m, column, k));
		*matrix_at(m, row, column) =
		    row == column ? sqrt(creal(rest)) : rest / creal(*matrix_at(m, column, column));
	}
	return creal(*matrix_at(m, column, column)) > 0;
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
			definite = cholesky_column(m, size, column);
			for (int64_t row = 0; row < column; row++)
				*matrix_at(m, row, column) = 0;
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
	double complex value = *matrix_at(system->a, row, column);
	return system->conjugate ? conj(value) : value;
}

static void
substitute(const TriangularSystem *system, int64_t column)
{
	for (int64_t step = 0; step < system->size; step++) {
		int64_t row = system->lower ? step : system->size - 1 - step;
		double complex rest = *matrix_at(system->b, row, column);
		for (int64_t known = 0; known < step; known++) {
			int64_t k = system->lower ? known : system->size - 1 - known;
			rest -= confined(coefficient(system, row, k) * *matrix_at(system->b, k, column),
			                 system->type);
		}
		*matrix_at(system->b, row, column) =
		    system->unit_diagonal ? rest
		                          : confined(rest / coefficient(system, row, row), system->type);
	}
}

HloValue *
value_triangular_solve(const HloValue *matrices, const HloValue *sides, TriangularForm form, GError **error)
{
	const HloShape *a_shape = matrices->shape, *shape = sides->shape;
	g_autofree Lane *a = lanes_of(matrices, HLO_C128_TYPE);
	g_autofree Lane *b = lanes_of(sides, HLO_C128_TYPE);
	int64_t mode = form.transposition;
	/* x a = b is solved as its transpose. */
	bool from_right = !form.from_left;
	bool transposed = (mode != HLO_SOLVE_NO_TRANSPOSE) != from_right;
	for (int64_t batch = 0; batch < matrix_count(shape); batch++) {
		TriangularSystem system = {
			.a = matrix_of(a, a_shape, batch, transposed),
			.b = matrix_of(b, shape, batch, from_right),
			.size = a_shape->dims[a_shape->rank - 1],
			.lower = form.lower != transposed,
			.conjugate = mode == HLO_SOLVE_ADJOINT,
			.unit_diagonal = form.unit_diagonal,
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

HloValue *
kernel_triangular_solve(const KernelCall *op, GError **error)
{
	const HloInstr *instr = op->instr;
	TriangularForm form = { hlo_instr_flag(instr, HLO_ATTR_LEFT_SIDE),
		                hlo_instr_flag(instr, HLO_ATTR_LOWER),
		                hlo_instr_flag(instr, HLO_ATTR_UNIT_DIAGONAL),
		                hlo_instr_int(instr, HLO_ATTR_TRANSPOSE_A, HLO_SOLVE_NO_TRANSPOSE) };
	return value_triangular_solve(op->operands[0], op->operands[1], form, error);
}
