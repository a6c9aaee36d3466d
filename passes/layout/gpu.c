/* What the GPU backend asks of layouts. Orders are built here with the most major dimension first. */
#include "ir/library/calls.h"
#include "passes/layout/solver.h"

enum { LEAST_REDUCED_ELEMENTS = 32, HOPPER = 9, VOLTA = 7, BLACKWELL = 10 };

typedef struct {
	int64_t at[HLO_MAX_RANK];
	size_t n;
} DimOrder;

static void
add_dims(DimOrder *order, HloInts dims)
{
	for (size_t i = 0; i < dims.n; i++)
		if (order->n < HLO_MAX_RANK &&
		    hlo_ints_find((HloInts){ order->at, order->n }, dims.at[i]) < 0)
			order->at[order->n++] = dims.at[i];
}

static void
add_dim(DimOrder *order, int64_t dim)
{
	add_dims(order, (HloInts){ &dim, 1 });
}

/* Any dimensions that are not listed come last. */
static const HloLayout *
layout_of(DimOrder order, size_t rank)
{
	int64_t minor_to_major[HLO_MAX_RANK];
	for (size_t d = 0; d < rank; d++)
		add_dim(&order, (int64_t)d);
	for (size_t i = 0; i < rank; i++)
		minor_to_major[i] = order.at[rank - 1 - i];
	return hlo_layout((HloInts){ minor_to_major, rank }, NULL);
}

static void
fix_operand_to(LayoutSolver *s, HloInstr *user, size_t position, const HloLayout *layout, LayoutRequest why)
{
	if (position < user->n_operands && hlo_shape_is_array(user->operands[position]->shape))
		fix_operand(s, user, position, &(Constraint){ .layout = layout }, why);
}

static void
fix_first_leaf(LayoutSolver *s, HloInstr *instr, const HloLayout *layout, LayoutRequest why)
{
	Constraint *leaves = hlo_arena_new(&s->arena, Constraint, instr->shape->n_leaves);
	leaves[0].layout = layout;
	fix_instr(s, instr, leaves, why);
}

static bool
wants_features_last(const LayoutSolver *s, const HloShape *first, size_t n_spatial)
{
	if (hlo_type_is_integer(first->type) || hlo_types[first->type].bits == 8)
		return !(first->type == HLO_S8_TYPE && first->rank == 5 && n_spatial == 2);
	if (s->convolution_format)
		return g_str_equal(s->convolution_format, "nhwc");
	if (s->capability >= HOPPER)
		return first->type != HLO_F64_TYPE && n_spatial <= 2;
	return s->capability >= VOLTA && first->rank == 4 &&
	       IS_ONE_OF(first->type, HLO_F16_TYPE, HLO_BF16_TYPE);
}

static const HloLayout *
convolution_layout(const HloDimRoles *roles, bool features_last)
{
	DimOrder order = { 0 };
	add_dim(&order, roles->batch);
	if (!features_last)
		add_dim(&order, roles->feature);
	add_dims(&order, roles->spatial);
	add_dim(&order, roles->feature);
	return layout_of(order, roles->rank);
}

static void
constrain_convolution(LayoutSolver *s, HloInstr *call, const HloConvolutionCall *parts)
{
	enum { SIDE_INPUT = 3 };
	const HloDimRoles *roles[] = { &parts->labels->input, &parts->labels->kernel,
		                       &parts->labels->output };
	bool features_last = wants_features_last(s, call->operands[0]->shape, roles[0]->spatial.n);
	LayoutRequest why = { .rule = RULE_GPU_CONVOLUTION,
		              .note = features_last ? "the features last (NHWC)"
		                                    : "the features before space (NCHW)" };
	for (size_t part = 0; part < G_N_ELEMENTS(roles); part++) {
		const HloLayout *layout = convolution_layout(roles[part], features_last);
		if (parts->operands[part] == HLO_IS_RESULT)
			fix_first_leaf(s, call, layout, why);
		else
			fix_operand_to(s, call, (size_t)parts->operands[part], layout, why);
	}
	fix_operand_to(s, call, SIDE_INPUT, convolution_layout(roles[2], features_last), why);
}

/* For a result, the second and third groups are its left and right dimensions. */
typedef struct {
	DimOrder batch, contracting, free;
	size_t rank;
} MatrixGroups;

static bool
is_contiguous(const HloLayout *layout, const DimOrder *group)
{
	HloInts order = { layout->order, layout->rank };
	for (size_t i = 1; i < group->n; i++)
		if (hlo_ints_find(order, group->at[i]) + 1 != hlo_ints_find(order, group->at[i - 1]))
			return false;
	return true;
}

static bool
is_most_minor(const HloLayout *layout, const DimOrder *group)
{
	return group->n && layout->order[0] == group->at[group->n - 1];
}

static bool
is_matrix_layout(const HloLayout *layout, const MatrixGroups *groups)
{
	return layout && layout->rank == groups->rank && is_contiguous(layout, &groups->batch) &&
	       is_contiguous(layout, &groups->contracting) && is_contiguous(layout, &groups->free) &&
	       !is_most_minor(layout, &groups->batch);
}

static MatrixGroups
operand_groups(const HloInstr *dot, size_t operand)
{
	MatrixGroups groups = { .rank = dot->operands[operand]->shape->rank };
	add_dims(&groups.batch,
	         hlo_instr_ints(dot, operand ? HLO_ATTR_RHS_BATCH_DIMS : HLO_ATTR_LHS_BATCH_DIMS));
	add_dims(&groups.contracting, hlo_instr_ints(dot, operand ? HLO_ATTR_RHS_CONTRACTING_DIMS
	                                                          : HLO_ATTR_LHS_CONTRACTING_DIMS));
	for (int64_t d = 0; d < (int64_t)groups.rank; d++)
		if (hlo_ints_find((HloInts){ groups.batch.at, groups.batch.n }, d) < 0 &&
		    hlo_ints_find((HloInts){ groups.contracting.at, groups.contracting.n }, d) < 0)
			add_dim(&groups.free, d);
	return groups;
}

static MatrixGroups
result_groups(const HloInstr *dot)
{
	MatrixGroups left = operand_groups(dot, 0), groups = { .rank = dot->shape->rank };
	for (size_t d = 0; d < groups.rank; d++)
		add_dim(d < left.batch.n                 ? &groups.batch
		        : d < left.batch.n + left.free.n ? &groups.contracting
		                                         : &groups.free,
		        (int64_t)d);
	return groups;
}

static bool
is_plain_matrix(const MatrixGroups *groups)
{
	return groups->batch.n == 0 && groups->contracting.n <= 1 && groups->free.n <= 1;
}

static const HloLayout *
layout_of_groups(const MatrixGroups *groups, const DimOrder *middle, const DimOrder *last)
{
	DimOrder order = groups->batch;
	add_dims(&order, (HloInts){ middle->at, middle->n });
	add_dims(&order, (HloInts){ last->at, last->n });
	return layout_of(order, groups->rank);
}

static bool
is_narrow_dot(const LayoutSolver *s, const HloInstr *dot)
{
	HloType left = dot->operands[0]->shape->type, right = dot->operands[1]->shape->type;
	if (left == HLO_S8_TYPE)
		return right == HLO_S8_TYPE && dot->shape->type == HLO_S32_TYPE;
	return s->capability < BLACKWELL && IS_ONE_OF(left, HLO_F8E4M3FN_TYPE, HLO_F8E5M2FNUZ_TYPE) &&
	       IS_ONE_OF(right, HLO_F8E4M3FN_TYPE, HLO_F8E5M2FNUZ_TYPE);
}

static void
constrain_dot(LayoutSolver *s, HloInstr *dot)
{
	for (size_t i = 0; i < 2; i++) {
		MatrixGroups groups = operand_groups(dot, i);
		const HloShape *shape = dot->operands[i]->shape;
		const HloLayout *written = shape->layout->bare, *row_major = shape->plain->layout;
		if (is_narrow_dot(s, dot))
			fix_operand_to(s, dot, i,
			               is_matrix_layout(written, &groups) &&
			                       is_most_minor(written, &groups.contracting)
			                   ? written
			                   : layout_of_groups(&groups, &groups.free, &groups.contracting),
			               (LayoutRequest){ .rule = RULE_GPU_NARROW_DOT });
		else if (!is_plain_matrix(&groups))
			fix_operand_to(s, dot, i,
			               is_matrix_layout(written, &groups) ? written
			               : is_matrix_layout(row_major, &groups)
			                   ? row_major
			                   : layout_of_groups(&groups, &groups.contracting, &groups.free),
			               (LayoutRequest){ .rule = RULE_GPU_MATRIX });
	}
	MatrixGroups groups = result_groups(dot);
	const HloLayout *chosen = NULL;
	for (size_t i = 0; i < dot->n_uses && !chosen; i++) {
		const Constraint *demand = operand_constraint(s, dot->uses[i].user, dot->uses[i].index);
		chosen = demand && is_matrix_layout(demand->layout, &groups) ? demand->layout : NULL;
	}
	if (!is_plain_matrix(&groups))
		fix_first_leaf(s, dot, chosen ? chosen : dot->shape->plain->layout,
		               (LayoutRequest){ .rule = RULE_GPU_DOT_RESULT });
}

static void
fold_transpose(LayoutSolver *s, HloInstr *transpose)
{
	const HloInstr *dot = transpose->operands[0];
	if (dot->op != HLO_DOT || dot->n_uses != 1)
		return;
	DimOrder order = { 0 };
	add_dims(&order, hlo_instr_ints(transpose, HLO_ATTR_DIMENSIONS));
	MatrixGroups groups = result_groups(dot);
	if (is_matrix_layout(layout_of(order, groups.rank), &groups))
		fix_operand_to(s, transpose, 0, layout_of(order, groups.rank),
		               (LayoutRequest){ .rule = RULE_GPU_DOT_FOLDED });
}

static void
constrain_solve(LayoutSolver *s, HloInstr *solve)
{
	DimOrder order = { 0 };
	size_t rank = solve->shape->rank;
	for (size_t d = 0; d < rank; d++)
		add_dim(&order, (int64_t)(d + 2 == rank ? d + 1 : d));
	LayoutRequest why = { .rule = RULE_GPU_SOLVE };
	fix_operand_to(s, solve, 0, layout_of(order, rank), why);
	fix_operand_to(s, solve, 1, layout_of(order, rank), why);
	fix_first_leaf(s, solve, layout_of(order, rank), why);
}

static void
constrain_width_change(LayoutSolver *s, HloInstr *instr)
{
	const HloShape *from = instr->operands[0]->shape,
	               *wide = from->rank < instr->shape->rank ? from : instr->shape;
	DimOrder order = { 0 };
	for (size_t i = wide->rank; i-- > 0;)
		add_dim(&order, wide->layout->order[i]);
	fix_operand_to(s, instr, 0, layout_of(order, from->rank), (LayoutRequest){ .rule = RULE_GPU_WIDTH });
	fix_first_leaf(s, instr, layout_of(order, instr->shape->rank),
	               (LayoutRequest){ .rule = RULE_GPU_WIDTH });
}

static bool
is_row_major(const HloInstr *instr)
{
	const HloLibraryCall *call = hlo_library_call(instr);
	return IS_ONE_OF(instr->op, HLO_FFT, HLO_RAGGED_DOT) ||
	       (instr->op == HLO_SORT && instr->operands[0]->shape->rank > 1) ||
	       (call && call->kind == HLO_CALL_SORT) || (call && call->kind == HLO_CALL_TOPK) ||
	       hlo_instr_is_custom_call(instr, "MoveToHost") ||
	       hlo_instr_is_custom_call(instr, "MoveToDevice");
}

static void
constrain_instr(LayoutSolver *s, HloInstr *instr)
{
	HloConvolutionCall convolution;
	HloInts dims = hlo_instr_ints(instr, HLO_ATTR_DIMENSIONS);
	if (hlo_convolution_call(instr, &convolution))
		constrain_convolution(s, instr, &convolution);
	else if (instr->op == HLO_DOT)
		constrain_dot(s, instr);
	else if (instr->op == HLO_TRANSPOSE)
		fold_transpose(s, instr);
	else if (is_row_major(instr))
		fix_row_major(s, instr, RULE_GPU_ROW_MAJOR);
	else if (instr->op == HLO_TRIANGULAR_SOLVE)
		constrain_solve(s, instr);
	else if (IS_ONE_OF(instr->op, HLO_ALL_GATHER, HLO_REDUCE_SCATTER, HLO_ALL_TO_ALL) && dims.n)
		constrain_joined_dim(s, instr, dims.at[0], RULE_GPU_JOINED);
	else if (instr->op == HLO_RAGGED_ALL_TO_ALL)
		constrain_joined_dim(s, instr, 0, RULE_GPU_JOINED);
	else if (instr->op == HLO_BITCAST_CONVERT && instr->shape->rank != instr->operands[0]->shape->rank)
		constrain_width_change(s, instr);
	else if (instr->op == HLO_SEND)
		fix_operand_as(s, instr, 0, instr->operands[0]->shape->plain, RULE_GPU_ROW_MAJOR);
	else if (instr->op == HLO_RECV && instr->shape->n_leaves &&
	         hlo_shape_is_array(hlo_shape_leaf(instr->shape, 0)))
		fix_first_leaf(s, instr, hlo_shape_leaf(instr->shape, 0)->plain->layout,
		               (LayoutRequest){ .rule = RULE_GPU_ROW_MAJOR });
}

/* Users come first, so that a dot sees what they demand. */
void
add_gpu_constraints(LayoutSolver *s)
{
	for (size_t i = s->scope->orders.n; i-- > 0;)
		constrain_instr(s, s->scope->orders.post[i]);
}

const HloLayout *
gpu_layout_before_reduce(const HloInstr *reduce, const HloLayout *result)
{
	const HloShape *operand = reduce->operands[0]->shape;
	if (hlo_shape_is_tuple(reduce->shape) || reduce->shape->count <= 0 ||
	    operand->count / reduce->shape->count < LEAST_REDUCED_ELEMENTS)
		return NULL;
	HloInts reduced = hlo_instr_ints(reduce, HLO_ATTR_DIMENSIONS);
	DimOrder kept = { 0 }, order = { 0 };
	for (int64_t d = 0; d < (int64_t)operand->rank; d++)
		if (hlo_ints_find(reduced, d) < 0)
			add_dim(&kept, d);
	for (size_t i = result->rank; i-- > 0;)
		add_dim(&order, kept.at[result->order[i]]);
	add_dims(&order, reduced);
	return layout_of(order, operand->rank);
}

const HloLayout *
gpu_with_unit_dims_kept(const HloShape *shape, const HloLayout *aligned)
{
	const int64_t *written = shape->layout->order;
	int64_t order[HLO_MAX_RANK];
	size_t count = 0;
	for (; count < shape->rank && shape->dims[written[count]] == 1; count++)
		order[count] = written[count];
	for (size_t i = 0; i < shape->rank; i++) {
		if (shape->dims[aligned->order[i]] == 1)
			continue;
		size_t place = (size_t)hlo_ints_find((HloInts){ written, shape->rank }, aligned->order[i]);
		do
			order[count++] = written[place++];
		while (place < shape->rank && shape->dims[written[place]] == 1);
	}
	return hlo_layout((HloInts){ order, count }, NULL);
}
