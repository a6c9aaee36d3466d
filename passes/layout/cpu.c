/* What the CPU backend asks of layouts. */
#include "ir/types/layout_words.h"
#include "passes/layout/solver.h"

enum { LARGEST_INLINE_DIM = 3, LEAST_COLUMN_BYTES = 32 };

static bool
is_large_matrix(const HloShape *matrix)
{
	return matrix->dims[0] > LARGEST_INLINE_DIM && matrix->dims[1] > LARGEST_INLINE_DIM;
}

static bool
is_library_dot(const HloInstr *dot)
{
	const HloShape *lhs = dot->operands[0]->shape, *rhs = dot->operands[1]->shape, *result = dot->shape;
	if (hlo_instr_ints(dot, HLO_ATTR_LHS_BATCH_DIMS).n)
		return true;
	if (lhs->rank != 2 || rhs->rank != 2 || result->rank != 2 || lhs->count == 0 || rhs->count == 0)
		return false;
	if (!IS_ONE_OF(result->type, HLO_F16_TYPE, HLO_F32_TYPE, HLO_F64_TYPE, HLO_S32_TYPE))
		return hlo_type_is_complex(result->type);
	return result->dims[0] != 1 && result->dims[1] != 1 && (is_large_matrix(lhs) || is_large_matrix(rhs));
}

static bool
runs_from(HloInts dims, int64_t first)
{
	for (size_t i = 0; i < dims.n; i++)
		if (dims.at[i] != first + (int64_t)i)
			return false;
	return true;
}

static bool
is_batch_spatial_feature(const HloDimRoles *roles)
{
	return roles->batch == 0 && runs_from(roles->spatial, 1);
}

static bool
is_library_convolution(const HloInstr *convolution)
{
	const HloShape *input = convolution->operands[0]->shape, *kernel = convolution->operands[1]->shape;
	const HloDimLabels *labels = hlo_instr_attr(convolution, HLO_ATTR_DIM_LABELS)->labels;
	const HloAttr *window = hlo_instr_attr(convolution, HLO_ATTR_WINDOW);
	size_t n_spatial = labels->input.spatial.n;
	for (size_t i = 0; window && i < window->window.rank; i++)
		if (window->window.dims[i].rhs_reversal)
			return false;
	return (input->type == HLO_F16_TYPE || input->type == HLO_F32_TYPE) && input->count &&
	       kernel->count && n_spatial >= 1 && n_spatial <= 3 &&
	       is_batch_spatial_feature(&labels->input) && is_batch_spatial_feature(&labels->output) &&
	       runs_from(labels->kernel.spatial, 0) && labels->kernel.feature == (int64_t)n_spatial;
}

void
fix_row_major(LayoutSolver *s, HloInstr *instr, LayoutRule rule)
{
	fix_instr(s, instr, layouts_of_shape(s, instr->shape->plain), (LayoutRequest){ .rule = rule });
	for (size_t i = 0; i < instr->n_operands; i++)
		fix_operand_as(s, instr, i, instr->operands[i]->shape->plain, rule);
}

static bool
is_vector_times_matrix(const HloInstr *dot)
{
	if (dot->op != HLO_DOT || dot->operands[0]->shape->rank != 1 || dot->shape->rank > 1)
		return false;
	HloInts contracting = hlo_instr_ints(dot, HLO_ATTR_RHS_CONTRACTING_DIMS);
	return contracting.n && contracting.at[0] == 0;
}

static int64_t
vector_bytes(const HloInstr *dot)
{
	return dot->operands[0]->shape->count * hlo_types[dot->shape->type].bytes;
}

static bool
reads_columns(const HloInstr *dot)
{
	return is_vector_times_matrix(dot) && vector_bytes(dot) >= LEAST_COLUMN_BYTES;
}

/* The operand that it would rather read column by column, or -1. */
static int64_t
column_operand(const HloInstr *instr)
{
	if (instr->op != HLO_FUSION)
		return reads_columns(instr) ? 1 : -1;
	const HloInstr *sum = instr->called[0]->root;
	if (hlo_instr_int(instr, HLO_ATTR_KIND, 0) != HLO_FUSION_OUTPUT || sum->op != HLO_ADD)
		return -1;
	for (size_t i = 0; i < sum->n_operands; i++) {
		const HloInstr *matrix =
		    reads_columns(sum->operands[i]) ? sum->operands[i]->operands[1] : NULL;
		if (matrix && matrix->op == HLO_PARAMETER && matrix->n_uses == 1)
			return matrix->parameter_number;
	}
	return -1;
}

/* A user that reads the constant otherwise than as its column operand, or NULL. Remembers the last answer,
 * since each of a constant's many users asks. */
typedef struct {
	const HloInstr *constant, *blocker;
} ColumnBlocker;

static const HloInstr *
blocker_of(ColumnBlocker *last, const HloInstr *constant)
{
	if (last->constant == constant)
		return last->blocker;
	*last = (ColumnBlocker){ constant, NULL };
	for (size_t i = 0; i < constant->n_uses && !last->blocker; i++)
		if (column_operand(constant->uses[i].user) != constant->uses[i].index)
			last->blocker = constant->uses[i].user;
	return last->blocker;
}

static bool
constrain_columns(LayoutSolver *s, HloInstr *instr, ColumnBlocker *last)
{
	int64_t position = is_vector_times_matrix(instr) ? 1 : column_operand(instr);
	const HloInstr *matrix = position < 0 ? NULL : instr->operands[position];
	if (!matrix || matrix->op != HLO_CONSTANT)
		return false;
	bool too_short = column_operand(instr) < 0;
	const HloInstr *blocker = blocker_of(last, matrix);
	if (!blocker) {
		Constraint columns = { .layout = hlo_layout_column_major(matrix->shape->rank) };
		fix_operand(s, instr, (size_t)position, &columns, (LayoutRequest){ .rule = RULE_CPU_COLUMN });
	} else if (is_ordered(matrix->shape)) {
		rewrite_begin(s->rw, layout_rules[RULE_CPU_COLUMN].name, instr);
		if (too_short)
			rewrite_done(s->rw,
			             "%%%s is not made column-major: the vector has %" PRId64
			             " bytes, under %d",
			             matrix->name, vector_bytes(instr), LEAST_COLUMN_BYTES);
		else
			rewrite_done(s->rw, "%%%s is not made column-major: %%%s reads it too", matrix->name,
			             blocker->name);
	}
	return !blocker;
}

static const HloLayout *
with_most_major(const HloLayout *layout, int64_t dim)
{
	int64_t order[HLO_MAX_RANK];
	size_t rank = 0;
	for (size_t i = 0; i < layout->rank; i++)
		if (layout->order[i] != dim)
			order[rank++] = layout->order[i];
	if (rank < layout->rank)
		order[rank++] = dim;
	return hlo_layout((HloInts){ order, rank }, NULL);
}

void
constrain_joined_dim(LayoutSolver *s, HloInstr *collective, int64_t dim, LayoutRule rule)
{
	Constraint *leaves = layouts_of_shape(s, collective->shape);
	for (size_t leaf = 0; leaf < collective->shape->n_leaves; leaf++) {
		/* A pin may choose the order of the other dimensions. */
		const Constraint *held = &buffer_behind(s->buffers, collective, leaf)->constraint;
		if (leaves[leaf].layout)
			leaves[leaf].layout =
			    with_most_major(held->locked ? held->layout : leaves[leaf].layout, dim);
	}
	fix_instr(s, collective, leaves,
	          (LayoutRequest){ .rule = rule, .note = solver_note(s, "%" PRId64, dim) });
}

static void
default_operands(LayoutSolver *s, HloInstr *instr)
{
	for (size_t i = 0; i < instr->n_operands; i++) {
		const HloShape *shape = instr->operands[i]->shape;
		if (is_ordered(shape) && !operand_constraint(s, instr, i)->layout &&
		    !buffers_user_aliases(s->buffers, instr, i))
			constrain_operand(s, place_of_operand(instr, i),
			                  (LayoutRequest){ .layout = shape->plain->layout,
			                                   .rule = RULE_CPU_OPERAND,
			                                   .mandatory = true });
	}
}

void
add_cpu_constraints(LayoutSolver *s)
{
	ColumnBlocker last = { 0 };
	for (size_t i = 0; i < s->scope->orders.n; i++) {
		HloInstr *instr = orders_at(&s->scope->orders, s->scope->orders.listed, i);
		if (instr->op == HLO_CONVOLUTION && is_library_convolution(instr))
			fix_row_major(s, instr, RULE_CPU_CONVOLUTION);
		else if (instr->op == HLO_DOT && is_library_dot(instr))
			fix_row_major(s, instr, RULE_CPU_DOT);
		else if (hlo_instr_is_custom_call(instr, "TopK"))
			fix_row_major(s, instr, RULE_CPU_TOPK);
		else if (instr->op == HLO_ALL_GATHER)
			constrain_joined_dim(s, instr, hlo_instr_ints(instr, HLO_ATTR_DIMENSIONS).at[0],
			                     RULE_CPU_GATHER);
		else if (instr->op == HLO_REDUCE_SCATTER)
			constrain_joined_dim(s, instr, hlo_instr_ints(instr, HLO_ATTR_DIMENSIONS).at[0],
			                     RULE_CPU_SCATTER);
		else if (!constrain_columns(s, instr, &last))
			default_operands(s, instr);
	}
}
