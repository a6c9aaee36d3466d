/* Each use that shows a role is traced back to the arguments, through the operations that keep the role. */
#include "ir/eval/check/checker.h"

#include <math.h>

#include "ir/eval/values/strided.h"
#include "ir/graph/leaf.h"
#include "ir/graph/query.h"
#include "ir/library/calls.h"
#include "ir/types/element.h"

/* How many instructions before a comparison are searched. */
enum { NEAR_A_COMPARISON = 48 };

/* Larger constants stand for "no limit". */
static const double LARGEST_THRESHOLD = 1e12;

typedef enum { ROLE_INDEX, ROLE_WEIGHT, ROLE_POSITIVE, ROLE_FACTORED, N_ROLES } RoleKind;

typedef struct {
	GPtrArray *roles;
	const CallGraph *calls;
	HloLeafWalk *walks[N_ROLES]; /* one for all uses, so the first use decides */
} RoleFinder;

static ArgumentRole *
role_of(const RoleFinder *finder, HloLeaf argument)
{
	return (ArgumentRole *)finder->roles->pdata[argument.instr->parameter_number] + argument.leaf;
}

static bool
only_moves(const HloInstr *instr)
{
	return hlo_op_is(instr->op, HLO_OP_REARRANGES) || instr->op == HLO_ALL_GATHER ||
	       instr->op == HLO_CONVERT || hlo_instr_is_custom_call(instr, "Sharding");
}

static bool
keeps_role(const HloInstr *instr, RoleKind kind)
{
	if (only_moves(instr))
		return true;
	if (kind == ROLE_INDEX)
		return hlo_instr_is_elementwise(instr) && hlo_type_is_integer(instr->shape->type);
	/* A square is positive whatever its operand is. */
	bool scales = instr->op == HLO_DIVIDE ||
	              (instr->op == HLO_MULTIPLY && instr->operands[0] != instr->operands[1]);
	return kind != ROLE_WEIGHT &&
	       (scales || instr->op == HLO_ADD || instr->op == HLO_SELECT || instr->op == HLO_REDUCE);
}

/* Says whether it reached an argument. */
static bool
give_role(RoleFinder *finder, const HloInstr *use, RoleKind kind, int64_t size)
{
	HloLeafWalk *walk = finder->walks[kind];
	bool reached = false;
	hlo_leaf_walk_add(walk, use);
	for (HloLeaf at; hlo_leaf_walk_next(walk, &at);) {
		if (at.instr->op == HLO_DYNAMIC_SLICE)
			hlo_leaf_walk_add(walk, at.instr->operands[0]);
		else if (keeps_role(at.instr, kind))
			hlo_leaf_walk_add_operands(walk, at.instr);
		if (at.instr->op != HLO_PARAMETER)
			continue;
		ArgumentRole *role = role_of(finder, at);
		role->n_indices = kind == ROLE_INDEX && !role->n_indices ? size : role->n_indices;
		role->n_terms = kind == ROLE_WEIGHT && !role->n_terms ? size : role->n_terms;
		role->positive |= kind == ROLE_POSITIVE;
		role->factored |= kind == ROLE_FACTORED;
		reached = true;
	}
	return reached;
}

static void
add_threshold(ArgumentRole *role, double threshold)
{
	for (size_t i = 0; i < role->n_thresholds; i++)
		if (role->thresholds[i] == threshold)
			return;
	if (role->n_thresholds < MOST_THRESHOLDS)
		role->thresholds[role->n_thresholds++] = threshold;
}

static void
find_thresholds(const RoleFinder *finder, const HloInstr *instr)
{
	g_autoptr(HloLeafWalk) walk = hlo_leaf_walk_new(finder->calls, false);
	g_autoptr(GPtrArray) arguments = g_ptr_array_new();
	ArgumentRole near = { 0 };
	if (instr->op == HLO_CONDITIONAL) {
		for (size_t branch = instr->n_called; instr->n_called > 2 && branch-- > 0;)
			add_threshold(&near, (double)branch);
		hlo_leaf_walk_add(walk, instr->operands[0]);
	} else {
		hlo_leaf_walk_add_operands(walk, instr);
	}
	HloLeaf at;
	for (int n = 0; n < NEAR_A_COMPARISON && hlo_leaf_walk_next(walk, &at); n++) {
		const HloInstr *source = at.instr;
		if (source->op == HLO_PARAMETER)
			g_ptr_array_add(arguments, role_of(finder, at));
		else if (only_moves(source) || hlo_instr_is_elementwise(source) || source->op == HLO_REDUCE)
			hlo_leaf_walk_add_operands(walk, source);
		if (source->op != HLO_CONSTANT || source->shape->count <= 0 || source->literal->elided ||
		    !source->literal->data || hlo_type_is_complex(source->shape->type))
			continue;
		double value = hlo_element_double(source->shape->type, source->literal->data, 0);
		if (fabs(value) <= LARGEST_THRESHOLD)
			add_threshold(&near, value);
	}
	/* Only a NaN differs from itself. Without such a test, a module promises nothing for these values. */
	if (instr->op == HLO_IS_FINITE ||
	    (instr->op == HLO_COMPARE && instr->operands[0] == instr->operands[1]))
		add_threshold(&near, INFINITY);
	for (guint i = 0; i < arguments->len; i++)
		for (size_t k = 0; k < near.n_thresholds; k++)
			add_threshold(arguments->pdata[i], near.thresholds[k]);
}

static int64_t
smallest_size(const HloShape *shape, HloInts dimensions)
{
	int64_t size = dimensions.n ? INT64_MAX : 0;
	for (size_t i = 0; i < dimensions.n; i++)
		size = MIN(size, shape->dims[dimensions.at[i]]);
	return size;
}

static void
find_roles(RoleFinder *finder, const HloInstr *instr)
{
	HloInstr *const *operands = instr->operands;
	const HloShape *first = instr->n_operands ? operands[0]->shape : NULL;
	switch (hlo_instr_is_opaque(instr) || !first ? HLO_UNKNOWN : instr->op) {
	case HLO_GATHER:
	case HLO_SCATTER:
		give_role(finder, operands[instr->n_operands / 2], ROLE_INDEX,
		          smallest_size(first, hlo_instr_ints(instr, hlo_indexing_keys(instr)->index_map)));
		break;
	case HLO_DYNAMIC_SLICE:
	case HLO_DYNAMIC_UPDATE_SLICE: {
		size_t start = instr->op == HLO_DYNAMIC_SLICE ? 1 : 2;
		const HloShape *part = start == 1 ? instr->shape : operands[1]->shape;
		for (size_t d = 0; d < first->rank && start + d < instr->n_operands; d++)
			if (part->dims[d] < first->dims[d])
				give_role(finder, operands[start + d], ROLE_INDEX,
				          first->dims[d] - part->dims[d] + 1);
		break;
	}
	case HLO_DOT: {
		int64_t n_terms = dims_product(first, hlo_instr_ints(instr, HLO_ATTR_LHS_CONTRACTING_DIMS));
		if (!give_role(finder, operands[1], ROLE_WEIGHT, n_terms))
			give_role(finder, operands[0], ROLE_WEIGHT, n_terms);
		break;
	}
	case HLO_CONVOLUTION: {
		const HloShape *kernel = operands[1]->shape;
		int64_t n_outputs =
		    kernel->dims[hlo_instr_attr(instr, HLO_ATTR_DIM_LABELS)->labels->kernel.batch];
		give_role(finder, operands[1], ROLE_WEIGHT, kernel->count / MAX(n_outputs, 1));
		break;
	}
	case HLO_LOG:
	case HLO_LOG_PLUS_ONE:
	case HLO_POWER:
	case HLO_RSQRT:
	case HLO_SQRT: give_role(finder, operands[0], ROLE_POSITIVE, 0); break;
	case HLO_DIVIDE: give_role(finder, operands[1], ROLE_POSITIVE, 0); break;
	case HLO_BATCH_NORM_GRAD: give_role(finder, operands[3], ROLE_POSITIVE, 0); break;
	case HLO_BATCH_NORM_INFERENCE: give_role(finder, operands[4], ROLE_POSITIVE, 0); break;
	case HLO_CUSTOM_CALL:
		if (instr->n_operands && hlo_library_call(instr) &&
		    IS_ONE_OF(hlo_library_call(instr)->kind, HLO_CALL_CHOLESKY, HLO_CALL_SOLVE))
			give_role(finder, operands[0], ROLE_FACTORED, 0);
		break;
	case HLO_CHOLESKY:
	case HLO_TRIANGULAR_SOLVE: give_role(finder, operands[0], ROLE_FACTORED, 0); break;
	case HLO_CLAMP:
	case HLO_COMPARE:
	case HLO_CONDITIONAL:
	case HLO_IS_FINITE:
	case HLO_MAXIMUM:
	case HLO_MINIMUM: find_thresholds(finder, instr); break;
	default: break;
	}
}

static void
search_module(GPtrArray *roles, const HloModule *module)
{
	g_autoptr(CallGraph) calls = call_graph_new(module);
	RoleFinder finder = { .roles = roles, .calls = calls };
	for (RoleKind kind = 0; kind < N_ROLES; kind++)
		finder.walks[kind] = hlo_leaf_walk_new(calls, false);
	HLO_EACH_COMPUTATION (computation, module)
		if (call_graph_context(calls, computation))
			HLO_EACH_INSTR (instr, computation)
				find_roles(&finder, instr);
	for (RoleKind kind = 0; kind < N_ROLES; kind++)
		hlo_leaf_walk_free(finder.walks[kind]);
}

GPtrArray *
argument_roles_new(const HloModule *first, const HloModule *second)
{
	GPtrArray *roles = g_ptr_array_new_with_free_func(g_free);
	for (size_t i = 0; i < first->entry->n_parameters; i++)
		g_ptr_array_add(roles, g_new0(ArgumentRole, first->entry->parameters[i]->shape->n_leaves));
	search_module(roles, first);
	search_module(roles, second);
	return roles;
}
