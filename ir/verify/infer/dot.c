/* Contractions. The result has the batch dimensions, then what is left of each operand. */
#include "ir/verify/infer/rules.h"

/* The dimensions of an operand that the result does not take from it one by one. */
typedef struct {
	DimSet lhs, rhs;
} DotDims;

static bool
expect_paired(const HloInstr *instr, HloAttrKey lhs_key, HloAttrKey rhs_key, DotDims *consumed,
              GError **error)
{
	const HloShape *lhs = operand_shape(instr, 0), *rhs = operand_shape(instr, 1);
	HloInts left = hlo_instr_ints(instr, lhs_key), right = hlo_instr_ints(instr, rhs_key);
	if (!expect_dimensions(instr, lhs_key, lhs->rank, &consumed->lhs, error) ||
	    !expect_dimensions(instr, rhs_key, rhs->rank, &consumed->rhs, error) ||
	    !expect_length(instr, rhs_key, left.n, error))
		return false;
	for (size_t i = 0; i < left.n; i++)
		if (!hlo_sizes_match(lhs->dims[left.at[i]], rhs->dims[right.at[i]]))
			return reject_operand(instr, 1, error,
			                      "size %" PRId64 " in dimension %" PRId64
			                      ", which is paired with dimension %" PRId64 " of %s",
			                      lhs->dims[left.at[i]], right.at[i], left.at[i],
			                      hlo_shape_brief(lhs));
	return true;
}

static bool
expect_contraction(const HloInstr *instr, DotDims *consumed, GError **error)
{
	return expect_arrays(instr, TYPES_ANY, error) &&
	       expect_paired(instr, HLO_ATTR_LHS_BATCH_DIMS, HLO_ATTR_RHS_BATCH_DIMS, consumed, error) &&
	       expect_paired(instr, HLO_ATTR_LHS_CONTRACTING_DIMS, HLO_ATTR_RHS_CONTRACTING_DIMS, consumed,
	                     error);
}

/* `sizes` holds what comes before the batch dimensions. */
static const HloShape *
contracted(const HloInstr *instr, InferredDims *sizes, DotDims consumed, GError **error)
{
	const HloShape *lhs = operand_shape(instr, 0), *rhs = operand_shape(instr, 1);
	HloInts batch = hlo_instr_ints(instr, HLO_ATTR_LHS_BATCH_DIMS);
	for (size_t i = 0; i < batch.n; i++)
		sizes_copy(sizes, lhs, (size_t)batch.at[i]);
	sizes_copy_except(sizes, lhs, consumed.lhs);
	sizes_copy_except(sizes, rhs, consumed.rhs);
	return result_array(result_product_type(instr), sizes, error);
}

static const HloShape *
plain_dot(const HloInstr *instr, GError **error)
{
	DotDims consumed = { 0 };
	InferredDims sizes = { 0 };
	return expect_contraction(instr, &consumed, error) ? contracted(instr, &sizes, consumed, error)
	                                                   : NULL;
}

const HloShape *
infer_dot(const HloInstr *instr, GError **error)
{
	/* A sparse dot has more operands, and an attribute that is only kept as text. */
	if (instr->n_operands > 2 && instr->shape && hlo_instr_is_opaque(instr))
		return instr->shape;
	return expect_operand_count(instr, 2, error) ? plain_dot(instr, error) : NULL;
}

/* One scale for the whole operand, or one for each of its equal blocks. */
static bool
expect_scales(const HloInstr *instr, size_t operand, GError **error)
{
	const HloShape *scaled = operand_shape(instr, operand), *scales = operand_shape(instr, operand + 2);
	if (scales->count == 1)
		return true;
	if (!expect_rank(instr, operand + 2, scaled->rank, error))
		return false;
	for (size_t d = 0; d < scaled->rank; d++)
		if (scales->dims[d] > 0 && scaled->dims[d] > 0 && scaled->dims[d] % scales->dims[d] != 0)
			return reject_operand(instr, operand + 2, error, "sizes that divide those of %s",
			                      hlo_shape_brief(scaled));
	return true;
}

const HloShape *
infer_scaled_dot(const HloInstr *instr, GError **error)
{
	const HloShape *result = plain_dot(instr, error);
	return result && expect_scales(instr, 0, error) && expect_scales(instr, 1, error) ? result : NULL;
}

/* Groups of rows each meet their own slice of the right operand, along its group dimension. */
static bool
expect_slice_for_each_group(const HloInstr *instr, int64_t n_groups, DotDims *consumed, GError **error)
{
	const HloShape *rhs = operand_shape(instr, 1);
	size_t dimension;
	return expect_dimension(instr, HLO_ATTR_RHS_GROUP_DIMS, rhs->rank, &dimension, error) &&
	       expect_dimensions(instr, HLO_ATTR_RHS_GROUP_DIMS, rhs->rank, &consumed->rhs, error) &&
	       (hlo_sizes_match(rhs->dims[dimension], n_groups) ||
	        reject_operand(instr, 1, error, "%" PRId64 " groups in dimension %zu", n_groups, dimension));
}

const HloShape *
infer_ragged_dot(const HloInstr *instr, GError **error)
{
	const HloShape *groups = operand_shape(instr, 2);
	DotDims consumed = { 0 };
	size_t ragged;
	if (!expect_contraction(instr, &consumed, error) || !expect_array(instr, 2, TYPES_INTEGER, error))
		return NULL;
	if (groups->rank == 0)
		return reject_operand(instr, 2, error, "an array of group sizes");
	if (!expect_dimension(instr, HLO_ATTR_LHS_RAGGED_DIMS, operand_shape(instr, 0)->rank, &ragged, error))
		return NULL;
	bool valid =
	    dim_set_has(consumed.lhs, ragged)
	        ? expect_length(instr, HLO_ATTR_RHS_GROUP_DIMS, 0, error)
	        : expect_slice_for_each_group(instr, groups->dims[groups->rank - 1], &consumed, error);
	InferredDims sizes = { 0 };
	if (hlo_ints_find(hlo_instr_ints(instr, HLO_ATTR_LHS_CONTRACTING_DIMS), (int64_t)ragged) >= 0)
		sizes_copy(&sizes, groups, groups->rank - 1);
	return valid ? contracted(instr, &sizes, consumed, error) : NULL;
}
