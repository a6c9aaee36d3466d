/* Matrix products. Sums are kept wide, and rounded once. */
#include "ir/eval/kernels/kernel.h"

enum { ROWS_AT_ONCE = 32 };

/* An operand as [batch, rows, length], contracted along its rows. */
typedef struct {
	HloValue *array;
	int64_t batch, rows, length;
} DotOperand;

static void
factor_clear(DotOperand *factor)
{
	hlo_value_unref(factor->array);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DotOperand, factor_clear)

static DotOperand
factor_of(HloValue *operand, HloInts batch, HloInts contracting)
{
	const HloShape *shape = operand->shape;
	Dims order = { .n = 0 }, rows = dims_other(shape->rank, batch, contracting);
	dims_extend(&order, batch);
	dims_extend(&order, dims_ints(&rows));
	dims_extend(&order, contracting);
	return (DotOperand){ value_transposed(operand, dims_ints(&order)), dims_product(shape, batch),
		             dims_product(shape, dims_ints(&rows)), dims_product(shape, contracting) };
}

static void
load_rows(Lane *lanes, const DotOperand *factor, int64_t first, int64_t count, HloType type)
{
	lanes_load(lanes, factor->array, first * factor->length, count * factor->length);
	lanes_convert(lanes, count * factor->length, factor->array->shape->type, type);
}

/* Fills `result` from element `at` on. */
static bool
multiply(const HloInstr *instr, HloValue *lhs, HloValue *rhs, HloValue *result, int64_t at, GError **error)
{
	g_auto(DotOperand) left = factor_of(lhs, hlo_instr_ints(instr, HLO_ATTR_LHS_BATCH_DIMS),
	                                    hlo_instr_ints(instr, HLO_ATTR_LHS_CONTRACTING_DIMS));
	g_auto(DotOperand) right = factor_of(rhs, hlo_instr_ints(instr, HLO_ATTR_RHS_BATCH_DIMS),
	                                     hlo_instr_ints(instr, HLO_ATTR_RHS_CONTRACTING_DIMS));
	HloType type = result->shape->type;
	g_autofree Lane *row = g_new(Lane, (size_t)((1 + MIN(right.rows, ROWS_AT_ONCE)) * left.length + 1));
	Lane *block = row + left.length;
	for (int64_t batch = 0; batch < left.batch; batch++) {
		for (int64_t first = 0; first < right.rows; first += ROWS_AT_ONCE) {
			int64_t count = MIN(ROWS_AT_ONCE, right.rows - first);
			load_rows(block, &right, batch * right.rows + first, count, type);
			for (int64_t r = batch * left.rows; r < (batch + 1) * left.rows; r++) {
				if (hlo_interrupted(error))
					return false;
				Lane sums[ROWS_AT_ONCE] = { 0 };
				load_rows(row, &left, r, 1, type);
				for (int64_t i = 0; i < count; i++)
					lanes_dot(&sums[i], row, block + i * left.length, left.length, type);
				lanes_store(sums, result, at + r * right.rows + first, count);
			}
		}
	}
	return true;
}

static HloValue *
product(const KernelCall *op, HloValue *lhs, HloValue *rhs, GError **error)
{
	g_autoptr(HloValue) result = hlo_value_new(op->shape);
	return multiply(op->instr, lhs, rhs, result, 0, error) ? g_steal_pointer(&result) : NULL;
}

HloValue *
kernel_dot(const KernelCall *op, GError **error)
{
	if (op->instr->n_operands > 2)
		return kernel_decline(op->instr, error, "it is sparse");
	return product(op, op->operands[0], op->operands[1], error);
}

/* Each scale covers an equal block of the operand. */
static HloValue *
scaled(const HloValue *operand, const HloValue *scales)
{
	const HloShape *shape = operand->shape;
	HloValue *result = hlo_value_new(hlo_shape_with_type(shape, HLO_F64_TYPE));
	int64_t index[HLO_MAX_RANK] = { 0 };
	for (int64_t i = 0; i < shape->count; i++, index_next(index, hlo_shape_dims(shape))) {
		int64_t block = 0;
		for (size_t d = 0; scales->shape->count > 1 && d < shape->rank; d++)
			block = block * scales->shape->dims[d] +
			        index[d] / (shape->dims[d] / scales->shape->dims[d]);
		((double *)result->data)[i] =
		    hlo_element_double(shape->type, operand->data, (size_t)i) *
		    hlo_element_double(scales->shape->type, scales->data, (size_t)block);
	}
	return result;
}

HloValue *
kernel_scaled_dot(const KernelCall *op, GError **error)
{
	for (size_t i = 0; i < 4; i++)
		if (hlo_type_is_complex(op->operands[i]->shape->type) || op->operands[i]->shape->count == 0)
			return kernel_decline(op->instr, error, "an operand is complex or empty");
	g_autoptr(HloValue) lhs = scaled(op->operands[0], op->operands[2]);
	g_autoptr(HloValue) rhs = scaled(op->operands[1], op->operands[3]);
	return product(op, lhs, rhs, error);
}

/* The positions of the ragged dimension that one group has. */
typedef struct {
	int64_t number, start, size;
} RaggedGroup;

/* Each group has a product of its own, over its part of the contracted dimension. */
static bool
multiply_ragged_sum(const KernelCall *op, size_t ragged, RaggedGroup group, HloValue *result, GError **error)
{
	int64_t place =
	    hlo_ints_find(hlo_instr_ints(op->instr, HLO_ATTR_LHS_CONTRACTING_DIMS), (int64_t)ragged);
	size_t partner = (size_t)hlo_instr_ints(op->instr, HLO_ATTR_RHS_CONTRACTING_DIMS).at[place];
	g_autoptr(HloValue) lhs = value_part(op->operands[0], ragged, group.start, group.size);
	g_autoptr(HloValue) rhs = value_part(op->operands[1], partner, group.start, group.size);
	return multiply(op->instr, lhs, rhs, result, group.number * (op->shape->count / op->shape->dims[0]),
	                error);
}

/* Each group of rows meets its own slice of the right operand. */
static bool
multiply_ragged_rows(const KernelCall *op, size_t ragged, RaggedGroup group, HloValue *result, GError **error)
{
	HloInts batch = hlo_instr_ints(op->instr, HLO_ATTR_LHS_BATCH_DIMS);
	Dims rows = dims_other(op->operands[0]->shape->rank, batch,
	                       hlo_instr_ints(op->instr, HLO_ATTR_LHS_CONTRACTING_DIMS));
	size_t in_result = batch.n + (size_t)hlo_ints_find(dims_ints(&rows), (int64_t)ragged);
	size_t slices = (size_t)hlo_instr_ints(op->instr, HLO_ATTR_RHS_GROUP_DIMS).at[0];
	g_autoptr(HloValue) lhs = value_part(op->operands[0], ragged, group.start, group.size);
	g_autoptr(HloValue) rhs = value_part(op->operands[1], slices, group.number, 1);
	g_autoptr(HloValue) part = value_part(result, in_result, group.start, group.size);
	if (!multiply(op->instr, lhs, rhs, part, 0, error))
		return false;
	int64_t starts[HLO_MAX_RANK] = { 0 };
	starts[in_result] = group.start;
	value_place(result, part, starts);
	return true;
}

HloValue *
kernel_ragged_dot(const KernelCall *op, GError **error)
{
	int64_t ragged = hlo_instr_ints(op->instr, HLO_ATTR_LHS_RAGGED_DIMS).at[0];
	if (hlo_ints_find(hlo_instr_ints(op->instr, HLO_ATTR_LHS_BATCH_DIMS), ragged) >= 0)
		return product(op, op->operands[0], op->operands[1], error);
	const HloValue *sizes = op->operands[2];
	if (sizes->shape->rank > 1)
		return kernel_decline(op->instr, error, "hlosh takes only one list of group sizes");

	bool contracts = hlo_ints_find(hlo_instr_ints(op->instr, HLO_ATTR_LHS_CONTRACTING_DIMS), ragged) >= 0;
	g_autoptr(HloValue) result = hlo_value_zeros(op->shape);
	for (RaggedGroup group = { 0 }; group.number < sizes->shape->count; group.number++) {
		group.start += group.size;
		group.size = CLAMP(value_index(sizes, group.number), 0,
		                   op->operands[0]->shape->dims[ragged] - group.start);
		if (!(contracts ? multiply_ragged_sum : multiply_ragged_rows)(op, (size_t)ragged, group,
		                                                              result, error))
			return NULL;
	}
	return g_steal_pointer(&result);
}
