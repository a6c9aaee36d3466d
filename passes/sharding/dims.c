#include "passes/sharding/dims.h"

#include "ir/devices/partitioning.h"
#include "ir/graph/query.h"

/* Among the dimensions that are in neither list. */
static int64_t
place_among_others(int64_t dim, HloInts some, HloInts more)
{
	int64_t place = 0;
	for (int64_t d = 0; d < dim; d++)
		place += hlo_ints_find(some, d) < 0 && hlo_ints_find(more, d) < 0;
	return place;
}

static int64_t
other_at(int64_t place, HloInts some, HloInts more)
{
	int64_t dim = 0;
	while (hlo_ints_find(some, dim) >= 0 || hlo_ints_find(more, dim) >= 0 || place-- > 0)
		dim++;
	return dim;
}

static int64_t
dot_role(const HloInstr *dot, size_t operand, int64_t dim)
{
	HloInts batch = hlo_instr_ints(dot, operand ? HLO_ATTR_RHS_BATCH_DIMS : HLO_ATTR_LHS_BATCH_DIMS),
	        summed = hlo_instr_ints(dot, operand ? HLO_ATTR_RHS_CONTRACTING_DIMS
	                                             : HLO_ATTR_LHS_CONTRACTING_DIMS);
	if (hlo_ints_find(batch, dim) >= 0)
		return hlo_ints_find(batch, dim);
	if (hlo_ints_find(summed, dim) >= 0)
		return DIM_SUMMED - hlo_ints_find(summed, dim);
	return (int64_t)(operand ? dot->operands[0]->shape->rank - summed.n : batch.n) +
	       place_among_others(dim, batch, summed);
}

/* A kernel's gradient is a convolution whose window is as large as its input, and sums over space. */
static int64_t
convolution_role(const HloInstr *instr, size_t operand, int64_t dim)
{
	const HloDimLabels *labels = hlo_instr_attr(instr, HLO_ATTR_DIM_LABELS)->labels;
	const HloDimRoles *roles = operand ? &labels->kernel : &labels->input;
	if (dim == roles->batch)
		return operand ? labels->output.feature : labels->output.batch;
	if (dim == roles->feature)
		return !operand && hlo_instr_int(instr, HLO_ATTR_FEATURE_GROUP_COUNT, 1) > 1
		           ? labels->output.feature
		           : DIM_SUMMED;
	int64_t place = hlo_ints_find(roles->spatial, dim), output = labels->output.spatial.at[place];
	bool sums_space =
	    instr->operands[1]->shape->dims[labels->kernel.spatial.at[place]] > instr->shape->dims[output];
	return operand || sums_space ? DIM_SUMMED - 1 - place : output;
}

/* It stays the slowest part of some dimension. */
static int64_t
reshape_role(const HloShape *from, const HloShape *to, size_t dim)
{
	double before = 1, reached = 1;
	for (size_t d = 0; d < dim; d++)
		before *= (double)from->dims[d];
	for (size_t d = 0; d < to->rank && from->dims[dim] != 1; d++) {
		if (reached == before && to->dims[d] > 1)
			return (int64_t)d;
		reached *= (double)to->dims[d];
	}
	return DIM_WHOLE;
}

typedef struct {
	HloInts window, collapsed, index_map, array_batching, index_batching, index_vector;
	int64_t vector_dim;
} Indexing;

static void
read_indexing(const HloInstr *instr, Indexing *indexing)
{
	const HloIndexingKeys *keys = hlo_indexing_keys(instr);
	*indexing = (Indexing){ hlo_instr_ints(instr, keys->window),
		                hlo_instr_ints(instr, keys->collapsed),
		                hlo_instr_ints(instr, keys->index_map),
		                hlo_instr_ints(instr, keys->array_batching),
		                hlo_instr_ints(instr, keys->index_batching),
		                { &indexing->vector_dim, 1 },
		                hlo_instr_int(instr, HLO_ATTR_INDEX_VECTOR_DIM, 0) };
}

static int64_t
gather_role(const HloInstr *gather, size_t operand, int64_t dim)
{
	Indexing is;
	read_indexing(gather, &is);
	const HloInts none = { 0 };
	if (operand)
		return dim == is.vector_dim
		           ? DIM_WHOLE
		           : other_at(place_among_others(dim, is.index_vector, none), is.window, none);
	if (hlo_ints_find(is.array_batching, dim) >= 0)
		return gather_role(gather, 1, is.index_batching.at[hlo_ints_find(is.array_batching, dim)]);
	if (hlo_ints_find(is.collapsed, dim) >= 0 || hlo_ints_find(is.index_map, dim) >= 0)
		return DIM_SUMMED - dim;
	return is.window.at[place_among_others(dim, is.collapsed, is.array_batching)];
}

static int64_t
scatter_role(const HloInstr *scatter, size_t operand, int64_t dim)
{
	Indexing is;
	read_indexing(scatter, &is);
	const HloInts none = { 0 };
	size_t n_arrays = scatter->n_operands / 2;
	if (operand < n_arrays)
		return dim;
	if (operand > n_arrays && hlo_ints_find(is.window, dim) >= 0)
		return other_at(hlo_ints_find(is.window, dim), is.collapsed, is.array_batching);
	if (operand > n_arrays)
		dim = other_at(place_among_others(dim, is.window, none), is.index_vector, none);
	if (hlo_ints_find(is.index_batching, dim) >= 0)
		return is.array_batching.at[hlo_ints_find(is.index_batching, dim)];
	return dim == is.vector_dim ? DIM_WHOLE : DIM_SUMMED - dim;
}

int64_t
dim_role(const HloInstr *instr, size_t operand, size_t dim)
{
	const HloShape *from = instr->operands[operand]->shape,
	               *to = instr->shape->n_leaves ? hlo_shape_leaf(instr->shape, 0) : NULL;
	HloInts listed = hlo_instr_ints(instr, HLO_ATTR_DIMENSIONS);
	int64_t d = (int64_t)dim;
	if (!to || dim >= from->rank)
		return DIM_WHOLE;
	switch (instr->op) {
	case HLO_DOT: return operand < 2 ? dot_role(instr, operand, d) : DIM_WHOLE;
	case HLO_CONVOLUTION: return convolution_role(instr, operand, d);
	case HLO_BROADCAST: return listed.at[dim];
	case HLO_TRANSPOSE: return hlo_ints_find(listed, d);
	case HLO_RESHAPE: return reshape_role(from, to, dim);
	case HLO_REDUCE:
		return hlo_ints_find(listed, d) >= 0 ? DIM_SUMMED - d
		                                     : place_among_others(d, listed, (HloInts){ 0 });
	case HLO_GATHER: return gather_role(instr, operand, d);
	case HLO_SCATTER: return scatter_role(instr, operand, d);
	case HLO_SORT: return hlo_ints_find(listed, d) >= 0 ? DIM_WHOLE : d;
	case HLO_SLICE:
	case HLO_DYNAMIC_SLICE:
		return to->dims[dim] == 1 && from->dims[dim] > 1                    ? DIM_SUMMED - d
		       : instr->op == HLO_SLICE || to->dims[dim] == from->dims[dim] ? d
		                                                                    : DIM_WHOLE;
	case HLO_TOPK:
	case HLO_FFT:
	case HLO_CHOLESKY:
	case HLO_TRIANGULAR_SOLVE: return dim + 1 < from->rank ? d : DIM_WHOLE;
	case HLO_CUSTOM_CALL:
		return hlo_instr_annotates_sharding(instr) ||
		               (dim < to->rank && to->dims[dim] == from->dims[dim])
		           ? d
		           : DIM_WHOLE;
	default: return from->rank == to->rank ? d : DIM_WHOLE;
	}
}

bool
dim_is_shifted(const HloInstr *instr, size_t operand, size_t dim)
{
	const HloAttr *window = hlo_instr_attr(instr, HLO_ATTR_WINDOW);
	if (instr->op == HLO_CONVOLUTION) {
		const HloDimLabels *labels = hlo_instr_attr(instr, HLO_ATTR_DIM_LABELS)->labels;
		return hlo_ints_find((operand ? labels->kernel : labels->input).spatial, (int64_t)dim) >= 0;
	}
	if (window)
		return dim < window->window.rank &&
		       (window->window.dims[dim].size > 1 || window->window.dims[dim].stride > 1);
	if (IS_ONE_OF(instr->op, HLO_REVERSE, HLO_CONCATENATE))
		return hlo_ints_find(hlo_instr_ints(instr, HLO_ATTR_DIMENSIONS), (int64_t)dim) >= 0;
	return IS_ONE_OF(instr->op, HLO_SLICE, HLO_PAD) && dim < instr->shape->rank &&
	       instr->shape->dims[dim] != instr->operands[operand]->shape->dims[dim];
}
