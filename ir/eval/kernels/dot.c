/* Matrix products. Sums are kept wide, and rounded once. */
#include "ir/eval/kernels/kernel.h"

enum { ROWS_AT_ONCE = 32 };

/* An operand as [batch, rows, length], contracted along its rows. */
static HloValue *
as_rows(HloValue *operand, HloInts batch, HloInts contracting, int64_t *n_rows)
{
	Dims order = { .n = 0 }, rows = dims_other(operand->shape->rank, batch, contracting);
	dims_extend(&order, batch);
	dims_extend(&order, dims_ints(&rows));
	dims_extend(&order, contracting);
	*n_rows = dims_product(operand->shape, dims_ints(&rows));
	return value_transposed(operand, dims_ints(&order));
}

/* `dims` are the batch and the contracting dimensions of each side. */
static HloValue *
multiply(HloValue *lhs, HloValue *rhs, const HloInts dims[4], const HloShape *shape, GError **error)
{
	int64_t n_batches = dims_product(lhs->shape, dims[0]), length = dims_product(lhs->shape, dims[1]),
	        n_left, n_right;
	g_autoptr(HloValue) left = as_rows(lhs, dims[0], dims[1], &n_left),
	                    right = as_rows(rhs, dims[2], dims[3], &n_right);
	g_autoptr(HloValue) result = hlo_value_new(shape);
	g_autofree Lane *row = g_new(Lane, (size_t)((1 + MIN(n_right, ROWS_AT_ONCE)) * length + 1));
	Lane *block = row + length;
	for (int64_t batch = 0; batch < n_batches; batch++) {
		for (int64_t first = 0; first < n_right; first += ROWS_AT_ONCE) {
			int64_t count = MIN(ROWS_AT_ONCE, n_right - first);
			lanes_load_as(block, right, (batch * n_right + first) * length, count * length,
			              shape->type);
			for (int64_t r = batch * n_left; r < (batch + 1) * n_left; r++) {
				if (hlo_interrupted(error))
					return NULL;
				Lane sums[ROWS_AT_ONCE] = { 0 };
				lanes_load_as(row, left, r * length, length, shape->type);
				for (int64_t i = 0; i < count; i++)
					lanes_dot(&sums[i], row, block + i * length, length, shape->type);
				lanes_store(sums, result, r * n_right + first, count);
			}
		}
	}
	return g_steal_pointer(&result);
}

static HloValue *
product(const HloInstr *dot, HloValue *lhs, HloValue *rhs, const HloShape *shape, GError **error)
{
	const HloInts dims[] = { hlo_instr_ints(dot, HLO_ATTR_LHS_BATCH_DIMS),
		                 hlo_instr_ints(dot, HLO_ATTR_LHS_CONTRACTING_DIMS),
		                 hlo_instr_ints(dot, HLO_ATTR_RHS_BATCH_DIMS),
		                 hlo_instr_ints(dot, HLO_ATTR_RHS_CONTRACTING_DIMS) };
	return multiply(lhs, rhs, dims, shape, error);
}

HloValue *
value_product(HloValue *lhs, HloValue *rhs, const HloMatmulCall *call, const HloShape *shape, GError **error)
{
	HloInts dims[4];
	for (size_t side = 0; side < 2; side++) {
		dims[2 * side] = (HloInts){ call->sides[side].batch, call->sides[side].n_batch };
		dims[2 * side + 1] =
		    (HloInts){ call->sides[side].contracting, call->sides[side].n_contracting };
	}
	return multiply(lhs, rhs, dims, shape, error);
}

HloValue *
kernel_dot(const KernelCall *op, GError **error)
{
	if (op->instr->n_operands > 2)
		return kernel_decline(op->instr, error, "it is sparse");
	return product(op->instr, op->operands[0], op->operands[1], op->shape, error);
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
	return product(op->instr, lhs, rhs, op->shape, error);
}

/* A group of rows meets its own slice of the right operand. If the ragged dimension is contracted instead, a
 * group meets the same part of the right operand, and gives a slice of the result. */
HloValue *
kernel_ragged_dot(const KernelCall *op, GError **error)
{
	const HloInstr *dot = op->instr;
	HloValue *lhs = op->operands[0], *rhs = op->operands[1], *sizes = op->operands[2];
	HloInts batch = hlo_instr_ints(dot, HLO_ATTR_LHS_BATCH_DIMS);
	HloInts contracting = hlo_instr_ints(dot, HLO_ATTR_LHS_CONTRACTING_DIMS);
	int64_t ragged = hlo_instr_ints(dot, HLO_ATTR_LHS_RAGGED_DIMS).at[0];
	if (hlo_ints_find(batch, ragged) >= 0)
		return product(dot, lhs, rhs, op->shape, error);
	if (sizes->shape->rank > 1)
		return kernel_decline(dot, error, "hlosh takes only one list of group sizes");

	Dims rows = dims_other(lhs->shape->rank, batch, contracting), part_sizes = dims_of_shape(op->shape);
	int64_t contracted = hlo_ints_find(contracting, ragged), starts[HLO_MAX_RANK] = { 0 };
	bool of_rows = contracted < 0;
	size_t in_rhs = (size_t)(of_rows ? hlo_instr_ints(dot, HLO_ATTR_RHS_GROUP_DIMS).at[0]
	                                 : hlo_instr_ints(dot, HLO_ATTR_RHS_CONTRACTING_DIMS).at[contracted]);
	size_t in_result = of_rows ? batch.n + (size_t)hlo_ints_find(dims_ints(&rows), ragged) : 0;
	g_autoptr(HloValue) result = hlo_value_zeros(op->shape);
	for (int64_t group = 0, start = 0, size; group < sizes->shape->count; group++, start += size) {
		size = CLAMP(value_index(sizes, group), 0, lhs->shape->dims[ragged] - start);
		starts[in_result] = of_rows ? start : group;
		part_sizes.at[in_result] = of_rows ? size : 1;
		g_autoptr(HloValue) left = value_part(lhs, (size_t)ragged, start, size);
		g_autoptr(HloValue) right =
		    value_part(rhs, in_rhs, of_rows ? group : start, of_rows ? 1 : size);
		g_autoptr(HloValue) part = product(
		    dot, left, right, hlo_shape_array(op->shape->type, dims_ints(&part_sizes)), error);
		if (!part)
			return NULL;
		value_place(result, part, starts);
	}
	return g_steal_pointer(&result);
}
