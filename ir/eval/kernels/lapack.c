/* The LAPACK routines that JAX calls on the CPU for Cholesky, triangular solves, LU and QR. Each works in
 * place, so what a routine does not touch keeps its operand's value. */
#include "ir/eval/kernels/matrices.h"

#include <math.h>

/* One matrix of a call, and its other results. */
typedef struct {
	LaneMatrix m;
	int64_t rows, columns;
	Lane *vector; /* the pivots, or the reflectors' factors */
	int64_t length;
	int64_t info; /* 0, or the column at fault, counted from 1 */
} Factoring;

static bool
factor_cholesky(Factoring *f, GError **error)
{
	for (int64_t column = 0; !f->info && column < f->columns; column++) {
		if (hlo_interrupted(error))
			return false;
		f->info = cholesky_column(f->m, f->columns, column) ? 0 : column + 1;
	}
	return true;
}

static double
pivot_size(double complex z)
{
	return fabs(creal(z)) + fabs(cimag(z));
}

static bool
factor_lu(Factoring *f, GError **error)
{
	for (int64_t k = 0; k < f->length; k++) {
		if (hlo_interrupted(error))
			return false;
		int64_t best = k;
		for (int64_t row = k + 1; row < f->rows; row++)
			best = pivot_size(*matrix_at(f->m, row, k)) > pivot_size(*matrix_at(f->m, best, k))
			           ? row
			           : best;
		f->vector[k].pair = (double)(best + 1);
		double complex pivot = *matrix_at(f->m, best, k);
		f->info = !f->info && pivot == 0 ? k + 1 : f->info;
		for (int64_t column = 0; column < f->columns; column++) {
			double complex held = *matrix_at(f->m, k, column);
			*matrix_at(f->m, k, column) = *matrix_at(f->m, best, column);
			*matrix_at(f->m, best, column) = held;
		}
		for (int64_t row = k + 1; row < f->rows && pivot != 0; row++) {
			double complex factor = *matrix_at(f->m, row, k) /= pivot;
			for (int64_t column = k + 1; column < f->columns; column++)
				*matrix_at(f->m, row, column) -= factor * *matrix_at(f->m, k, column);
		}
	}
	return true;
}

/* Applies 1 - factor v v* to the columns after k. The vector v is 1 in row k, and stands below that. */
static void
reflect(const Factoring *f, int64_t k, double complex factor)
{
	for (int64_t column = k + 1; column < f->columns; column++) {
		double complex product = *matrix_at(f->m, k, column);
		for (int64_t row = k + 1; row < f->rows; row++)
			product += conj(*matrix_at(f->m, row, k)) * *matrix_at(f->m, row, column);
		*matrix_at(f->m, k, column) -= factor * product;
		for (int64_t row = k + 1; row < f->rows; row++)
			*matrix_at(f->m, row, column) -= factor * product * *matrix_at(f->m, row, k);
	}
}

/* The diagonal comes out real, and of the other sign than the element that it replaces. */
static bool
factor_qr(Factoring *f, GError **error)
{
	for (int64_t k = 0; k < f->length; k++) {
		if (hlo_interrupted(error))
			return false;
		double complex head = *matrix_at(f->m, k, k);
		double below = 0;
		for (int64_t row = k + 1; row < f->rows; row++)
			below = hypot(below, cabs(*matrix_at(f->m, row, k)));
		if (below == 0 && cimag(head) == 0)
			continue;
		double diagonal = -copysign(hypot(cabs(head), below), creal(head));
		f->vector[k].pair = (diagonal - head) / diagonal;
		for (int64_t row = k + 1; row < f->rows; row++)
			*matrix_at(f->m, row, k) /= head - diagonal;
		*matrix_at(f->m, k, k) = diagonal;
		reflect(f, k, conj(f->vector[k].pair));
	}
	return true;
}

/* Multiplies the reflectors out, the last first, so that each column is free once its own is used. */
static bool
form_q(Factoring *f, GError **error)
{
	for (int64_t k = f->columns; k-- > 0;) {
		if (hlo_interrupted(error))
			return false;
		double complex factor = k < f->length ? f->vector[k].pair : 0;
		if (k < f->length)
			reflect(f, k, factor);
		for (int64_t row = 0; row < f->rows; row++)
			*matrix_at(f->m, row, k) = row == k ? 1 - factor
			                           : row < k || factor == 0
			                               ? 0
			                               : -factor * *matrix_at(f->m, row, k);
	}
	return true;
}

/* `vector` and `info` are places among the results, or 0. */
typedef struct {
	const char *name;
	bool (*factor)(Factoring *f, GError **error);
	size_t n_operands, vector, info;
} LapackRoutine;

static const LapackRoutine routines[] = {
	{ "potrf_ffi", factor_cholesky, 1, 0, 1 }, { "getrf_ffi", factor_lu, 1, 1, 2 },
	{ "geqrf_ffi", factor_qr, 1, 1, 0 },       { "orgqr_ffi", form_q, 2, 0, 0 },
	{ "ungqr_ffi", form_q, 2, 0, 0 },          { "trsm_ffi", NULL, 2, 0, 0 },
};

/* An option is a letter, written as its code: `uplo = 76 : ui8`. */
static long
letter_of(const HloInstr *instr, const char *key)
{
	const HloAttr *config = hlo_instr_attr(instr, HLO_ATTR_BACKEND_CONFIG);
	g_autofree char *text = config ? g_strndup(config->text.at, config->text.n) : NULL;
	const char *found = text ? strstr(text, key) : NULL;
	return found ? strtol(found + strlen(key), NULL, 10) : 0;
}

static bool
is_matrix(const HloShape *shape)
{
	return hlo_shape_is_array(shape) && shape->rank >= 2 && shape->count > 0 &&
	       IS_ONE_OF(shape->type, HLO_F32_TYPE, HLO_F64_TYPE, HLO_C64_TYPE, HLO_C128_TYPE);
}

static HloValue *
solve(const KernelCall *op, GError **error)
{
	const HloShape *a = op->operands[0]->shape, *b = op->operands[1]->shape;
	long side = letter_of(op->instr, "side = "), transposition = letter_of(op->instr, "trans_x = ");
	TriangularForm form = { side == 'L', letter_of(op->instr, "uplo = ") == 'L',
		                letter_of(op->instr, "diag = ") == 'U',
		                transposition == 'C'   ? HLO_SOLVE_ADJOINT
		                : transposition == 'T' ? HLO_SOLVE_TRANSPOSE
		                                       : HLO_SOLVE_NO_TRANSPOSE };
	if (!side || !is_matrix(b) || op->shape->plain != b || matrix_count(a) != matrix_count(b) ||
	    a->dims[a->rank - 1] != a->dims[a->rank - 2] ||
	    a->dims[a->rank - 1] != b->dims[b->rank - (form.from_left ? 2 : 1)])
		return kernel_decline(op->instr, error,
		                      "its shapes or options do not fit a triangular solve");
	return value_triangular_solve(op->operands[0], op->operands[1], form, error);
}

/* The shape of the pivots or factors, if all shapes fit the routine; a scalar's if it has none. */
static const HloShape *
fitting_vector(const KernelCall *op, const LapackRoutine *routine)
{
	const HloShape *a = op->operands[0]->shape;
	int64_t rows = a->dims[a->rank - 2], columns = a->dims[a->rank - 1], count = matrix_count(a);
	if (op->shape->n_leaves != 1 + MAX(routine->vector, routine->info) ||
	    hlo_shape_leaf(op->shape, 0)->plain != a ||
	    (routine->info && hlo_shape_leaf(op->shape, routine->info)->count != count))
		return NULL;
	for (size_t i = 0; i < op->shape->n_leaves; i++)
		if (!hlo_shape_is_array(shape_result(op->shape, i)))
			return NULL;
	if (routine->factor == factor_cholesky)
		return rows == columns && letter_of(op->instr, "uplo = ") ? hlo_shape_scalar(a->type) : NULL;
	const HloShape *vector =
	    routine->vector ? hlo_shape_leaf(op->shape, routine->vector)->plain : op->operands[1]->shape;
	int64_t length = hlo_shape_is_array(vector) && vector->rank ? vector->dims[vector->rank - 1] : -1;
	bool fits = routine->vector ? length == MIN(rows, columns)
	                            : length >= 0 && length <= columns && columns <= rows;
	return fits && vector->count == count * length ? vector : NULL;
}

static HloValue *
value_as(const Lane *pairs, const HloShape *shape)
{
	return value_conformed(value_of_pairs(pairs, hlo_shape_with_type(shape->plain, HLO_C128_TYPE)),
	                       shape->plain);
}

static HloValue *
factor_all(const KernelCall *op, const LapackRoutine *routine, const HloShape *vector, GError **error)
{
	const HloShape *a = op->operands[0]->shape;
	int64_t count = matrix_count(a), length = vector->rank ? vector->dims[vector->rank - 1] : 0;
	g_autofree Lane *matrices = lanes_of(op->operands[0], HLO_C128_TYPE),
	                *infos = g_new0(Lane, (size_t)count),
	                *vectors = routine->n_operands > 1 ? lanes_of(op->operands[1], HLO_C128_TYPE)
	                                                   : g_new0(Lane, (size_t)vector->count);
	bool is_upper = routine->factor == factor_cholesky && letter_of(op->instr, "uplo = ") == 'U';
	for (int64_t batch = 0; batch < count; batch++) {
		Factoring f = { matrix_of(matrices, a, batch, is_upper),
			        a->dims[a->rank - 2],
			        a->dims[a->rank - 1],
			        length ? vectors + batch * length : NULL,
			        length,
			        0 };
		if (!routine->factor(&f, error))
			return NULL;
		infos[batch].pair = (double)f.info;
	}
	g_autoptr(GPtrArray) results = hlo_value_list_new();
	for (size_t i = 0; i < op->shape->n_leaves; i++)
		g_ptr_array_add(results, value_as(i == 0                 ? matrices
		                                  : i == routine->vector ? vectors
		                                                         : infos,
		                                  shape_result(op->shape, i)));
	return value_packed(op->shape, (HloValue **)results->pdata);
}

HloValue *
kernel_lapack(const KernelCall *op, GError **error)
{
	/* The name follows "lapack_" and a letter for the type. */
	const char *target = hlo_instr_attr(op->instr, HLO_ATTR_CUSTOM_CALL_TARGET)->string,
	           *name = target + MIN(strlen(target), strlen("lapack_s"));
	const LapackRoutine *routine = NULL;
	for (size_t i = 0; i < G_N_ELEMENTS(routines); i++)
		routine = g_str_equal(routines[i].name, name) ? &routines[i] : routine;
	if (!routine || op->instr->n_operands != routine->n_operands || !is_matrix(op->operands[0]->shape))
		return kernel_decline(op->instr, error, "it is a LAPACK routine, %s, which hlosh cannot run",
		                      target);
	if (!routine->factor)
		return solve(op, error);
	const HloShape *vector = fitting_vector(op, routine);
	return vector ? factor_all(op, routine, vector, error)
	              : kernel_decline(op->instr, error, "its shapes or options do not fit %s", target);
}
