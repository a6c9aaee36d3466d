/* Replaces collectives that need no communication with local arithmetic; after XLA's AllReduceSimplifier.
 * All are judged before any is edited, since the analysis knows nothing of new instructions. The edits keep
 * every value, so the judgements stay true. */
#include "ir/graph/call_graph.h"
#include "ir/types/element.h"
#include "passes/core/replace.h"
#include "passes/replication/analysis.h"
#include "passes/replication/collectives.h"

typedef struct {
	Rewrite *rw;
	Replication *analysis;
	const CallGraph *calls;
	HloInstr *collective;
	HloInstr *result; /* itself, or the -done of a -start */
	const char *rule;
	size_t set_size;
	int64_t factor;  /* a redundant operand times this is its result */
	bool *redundant; /* by operand */
	size_t n_redundant;
} CollectivePlan;

static bool
is_all_reduce(const HloInstr *instr)
{
	return instr->op == HLO_ALL_REDUCE || instr->op == HLO_ALL_REDUCE_START;
}

static const HloShape *
result_shape(const CollectivePlan *plan, size_t operand)
{
	const HloShape *shape = plan->result->shape;
	return hlo_shape_is_tuple(shape) ? shape->elements[operand] : shape;
}

static bool
require_movable(CollectivePlan *plan)
{
	Rewrite *rw = plan->rw;
	HloInstr *collective = plan->collective;
	if (collective->op == HLO_ALL_REDUCE_START) {
		if (collective->n_uses != 1 || collective->uses[0].user->op != HLO_ALL_REDUCE_DONE ||
		    hlo_instr_is_root(collective))
			return rewrite_decline(rw, "its all-reduce-done is not its only user");
		plan->result = collective->uses[0].user;
	}
	const char *must_stay =
	    why_must_stay(collective) ? why_must_stay(collective) : why_must_stay(plan->result);
	if (must_stay)
		return rewrite_decline(rw, "%s", must_stay);
	if (hlo_instr_flag(collective, HLO_ATTR_CONSTRAIN_LAYOUT))
		return rewrite_decline(rw, "it has constrain_layout=true, so other modules rely on it");
	CallSites callers = call_graph_callers(plan->calls, collective->computation);
	for (size_t i = 0; i < callers.n; i++)
		if (callers.at[i].instr->op == HLO_ASYNC_START)
			return rewrite_decline(rw, "it is the operation that %%%s starts",
			                       callers.at[i].instr->name);

	const HloShape *shape = plan->result->shape;
	if ((hlo_shape_is_tuple(shape) ? shape->n_elements : 1) != collective->n_operands)
		return rewrite_decline(rw, "its results do not match its operands one for one");
	for (size_t i = 0; i < collective->n_operands; i++)
		if (!hlo_shape_is_array(result_shape(plan, i)) ||
		    !hlo_shape_compatible(collective->operands[i]->shape, result_shape(plan, i)))
			return rewrite_decline(rw, "%%%s and its result are not arrays of one shape",
			                       collective->operands[i]->name);
	return true;
}

static bool
decline_needed(Rewrite *rw, Replication *analysis, const HloInstr *collective)
{
	if (collective->n_operands != 1)
		return rewrite_decline(rw, "each of its operands may differ within a group");
	const HloInstr *operand = collective->operands[0];
	HloAxis axis = hlo_collective_mode(collective) == HLO_CROSS_REPLICA ? HLO_REPLICAS : HLO_PARTITIONS;
	if (replication_instr_state(analysis, axis, operand)->kind == REPLICATED)
		axis = other_axis(axis);
	return rewrite_decline(
	    rw, "%%%s is %s across %ss, so it may differ within %s", operand->name,
	    replication_state_text(analysis, replication_instr_state(analysis, axis, operand)),
	    hlo_axis_noun(axis), collective_groups_text(analysis, collective));
}

static bool
can_scale(const HloShape *shape, int64_t factor)
{
	if (shape->dynamic || shape->type == HLO_PRED_TYPE)
		return false;
	HloType type = hlo_component_type(shape->type);
	return !hlo_type_is_float(type) ||
	       hlo_float_from_bits(type, hlo_float_to_bits(type, (double)factor)) == (double)factor;
}

static bool
require_no_rounding(const CollectivePlan *plan)
{
	const HloComputation *reducer = plan->collective->called[0];
	const HloTypeInfo *used = &hlo_types[reducer->root->shape->type];
	for (size_t i = 0; i < plan->collective->n_operands; i++) {
		const HloTypeInfo *given = &hlo_types[result_shape(plan, i)->type];
		if (plan->redundant[i] && (used->mantissa_bits < given->mantissa_bits ||
		                           used->exponent_bits < given->exponent_bits))
			return rewrite_decline(plan->rw, "it is redundant, but %%%s rounds %s to %s",
			                       reducer->name, given->name, used->name);
	}
	return true;
}

static bool
require_factor(CollectivePlan *plan)
{
	Rewrite *rw = plan->rw;
	const HloInstr *collective = plan->collective;
	size_t size = plan->set_size;
	HloOpcode reduction = hlo_collective_reduction(collective);
	if (size == 1)
		return true;
	if (hlo_reduction_is_idempotent(reduction))
		return require_no_rounding(plan);
	if (reduction != HLO_ADD)
		return rewrite_decline(
		    rw, "it is redundant, but %%%s is not a plain add, minimum, maximum, and or or",
		    collective->called[0]->name);
	if (!collective_has_known_size(plan->analysis, collective))
		return rewrite_decline(
		    rw, "it is redundant, but nothing gives the size of its group; use :set replicas N");
	if (size == 0)
		return rewrite_decline(
		    rw, "it is redundant, but its groups differ in size, so no one factor fits");
	plan->factor = (int64_t)size;
	for (size_t i = 0; i < collective->n_operands; i++) {
		HloType type = result_shape(plan, i)->type;
		/* With few bits of mantissa, a sum that rounds at each step ends far from the product. */
		if (plan->redundant[i] && hlo_type_is_float(type) && hlo_types[type].bits < 16 && size > 2)
			return rewrite_decline(
			    rw, "it is redundant, but in %s a sum of %zu rounds too coarsely to be a product",
			    hlo_types[type].name, size);
		if (plan->redundant[i] && !can_scale(result_shape(plan, i), plan->factor))
			return rewrite_decline(rw,
			                       "it is redundant, but %s cannot be multiplied by exactly %zu",
			                       hlo_shape_text(result_shape(plan, i)), size);
	}
	return require_no_rounding(plan);
}

static bool
judge(CollectivePlan *plan)
{
	HloInstr *collective = plan->collective;
	Rewrite *rw = plan->rw;
	Replication *analysis = plan->analysis;
	if (!replication_covers(analysis, collective->computation)) {
		rewrite_begin(rw, "replicated-operand", collective);
		return rewrite_decline(rw, "the analysis does not reach %%%s", collective->computation->name);
	}
	plan->set_size = collective_sets(analysis, collective)->set_size;
	if (!is_all_reduce(collective) && plan->set_size != 1)
		return false;
	plan->rule = plan->set_size == 1 ? "lone-device" : "replicated-operand";
	rewrite_begin(rw, plan->rule, collective);
	const char *obstacle = collective_why_unjudged(analysis, collective);
	if (obstacle)
		return rewrite_decline(rw, "%s", obstacle);

	plan->redundant = hlo_arena_new(&rewrite_trace(rw)->arena, bool, collective->n_operands);
	for (size_t i = 0; i < collective->n_operands; i++) {
		plan->redundant[i] = collective_is_redundant(analysis, collective, i);
		plan->n_redundant += plan->redundant[i];
	}
	if (plan->n_redundant == 0)
		return decline_needed(rw, analysis, collective);
	if (collective->op == HLO_ALL_REDUCE_START && plan->n_redundant < collective->n_operands)
		return rewrite_decline(rw, "it is asynchronous, and only some of its operands are redundant");
	return require_movable(plan) && require_factor(plan);
}

static HloInstr *
add_before(const CollectivePlan *plan, HloNewInstr what)
{
	const HloAttr *metadata = hlo_instr_attr(plan->collective, HLO_ATTR_METADATA);
	what.origin = plan->collective;
	HloInstr *added = hlo_add(plan->result->computation, plan->result, &what);
	hlo_set_attr(added, HLO_ATTR_METADATA, metadata);
	return added;
}

/* `b` is NULL for a unary operation. */
static HloInstr *
add_operation(const CollectivePlan *plan, HloOpcode op, const HloShape *shape, HloInstr *a, HloInstr *b)
{
	return add_before(plan, (HloNewInstr){ .op = op,
	                                       .shape = shape,
	                                       .operands = (HloInstr *[]){ a, b },
	                                       .n_operands = b ? 2 : 1 });
}

static HloInstr *
add_element(const CollectivePlan *plan, HloInstr *tuple, size_t index)
{
	return add_before(plan,
	                  (HloNewInstr){ .op = HLO_GET_TUPLE_ELEMENT,
	                                 .shape = tuple->shape->elements[index],
	                                 HLO_OPERANDS(tuple),
	                                 HLO_WITH_ATTRS(hlo_attr_of_int(HLO_ATTR_INDEX, (int64_t)index)) });
}

static HloInstr *
add_product(const CollectivePlan *plan, HloInstr *value, const HloShape *shape)
{
	const HloShape *scalar = hlo_shape_scalar(shape->type);
	const HloLiteral *size =
	    hlo_literal_filled(&value->computation->module->arena, scalar, (double)plan->factor);
	HloInstr *factor =
	    add_before(plan, (HloNewInstr){ .op = HLO_CONSTANT, .shape = scalar, .literal = size });
	if (shape->rank > 0)
		factor = add_before(plan, (HloNewInstr){ .op = HLO_BROADCAST,
		                                         .shape = shape,
		                                         HLO_OPERANDS(factor),
		                                         HLO_WITH_ATTRS(hlo_attr_of_ints(HLO_ATTR_DIMENSIONS,
		                                                                         (HloInts){ 0 })) });
	return add_operation(plan, HLO_MULTIPLY, shape, value, factor);
}

static HloInstr *
add_local_result(const CollectivePlan *plan, size_t operand)
{
	HloInstr *value = plan->collective->operands[operand];
	const HloShape *shape = result_shape(plan, operand);
	if (!hlo_shape_equal_with_layout(value->shape, shape))
		value = add_operation(plan, HLO_COPY, shape, value, NULL);
	if (plan->factor == 1)
		return value;
	if (!hlo_type_is_complex(shape->type))
		return add_product(plan, value, shape);

	/* A complex product would multiply an infinite part by the factor's imaginary 0, and give NaN. */
	const HloShape *part = hlo_shape_with_type(shape, hlo_component_type(shape->type));
	HloInstr *real = add_operation(plan, HLO_REAL, part, value, NULL);
	HloInstr *imag = add_operation(plan, HLO_IMAG, part, value, NULL);
	real = add_product(plan, real, part);
	imag = add_product(plan, imag, part);
	return add_operation(plan, HLO_COMPLEX, shape, real, imag);
}

/* The same all-reduce on the operands that still need it, or NULL if none does. */
static HloInstr *
add_remainder(const CollectivePlan *plan)
{
	g_autoptr(GPtrArray) operands = g_ptr_array_new(), shapes = g_ptr_array_new();
	for (size_t i = 0; i < plan->collective->n_operands; i++) {
		if (!plan->redundant[i]) {
			g_ptr_array_add(operands, plan->collective->operands[i]);
			g_ptr_array_add(shapes, (void *)result_shape(plan, i));
		}
	}
	if (operands->len == 0)
		return NULL;
	HloNewInstr what = hlo_instr_like(plan->collective);
	what.operands = (HloInstr **)operands->pdata;
	what.n_operands = operands->len;
	what.shape = shapes->len == 1 ? shapes->pdata[0]
	                              : hlo_shape_tuple((const HloShape **)shapes->pdata, shapes->len);
	HloInstr *remainder = add_before(plan, what);
	hlo_set_attr(remainder, HLO_ATTR_SHARDING, NULL);
	return remainder;
}

/* Those who read one element get it directly; a tuple is built only if something else remains. */
static void
replace_tuple(const CollectivePlan *plan, HloInstr **results)
{
	HloInstr *old = plan->result;
	g_autoptr(GPtrArray) users = hlo_instr_users(old);
	for (size_t i = 0; i < users->len; i++) {
		HloInstr *user = users->pdata[i];
		if (user->op != HLO_GET_TUPLE_ELEMENT || why_must_stay(user) || hlo_instr_sharding(user))
			continue;
		HloInstr *element = results[hlo_instr_int(user, HLO_ATTR_INDEX, 0)];
		if (hlo_shape_equal_with_layout(user->shape, element->shape))
			rewrite_replace(plan->rw, user, element);
	}
	if (old->n_uses == 0 && !hlo_instr_is_root(old)) {
		hlo_remove(old);
		return;
	}
	HloNewInstr tuple = { .op = HLO_TUPLE,
		              .shape = old->shape,
		              .operands = results,
		              .n_operands = old->shape->n_elements,
		              HLO_WITH_ATTRS(hlo_instr_attr(old, HLO_ATTR_SHARDING)) };
	rewrite_replace(plan->rw, old, add_before(plan, tuple));
}

/* The operand keeps its own sharding, so a copy carries the one that the result had. */
static void
replace_array(const CollectivePlan *plan, HloInstr *result)
{
	HloInstr *old = plan->result;
	const HloAttr *sharding = hlo_instr_attr(old, HLO_ATTR_SHARDING);
	if (sharding && !hlo_sharding_equal(sharding->sharding, hlo_instr_sharding(result))) {
		if (result == plan->collective->operands[0])
			result = add_operation(plan, HLO_COPY, old->shape, result, NULL);
		hlo_set_attr(result, HLO_ATTR_SHARDING, sharding);
	}
	rewrite_replace(plan->rw, old, result);
}

static char *
reason_for(const CollectivePlan *plan)
{
	const HloInstr *collective = plan->collective;
	if (plan->set_size == 1)
		return g_strdup("each of its groups is a single device");
	GString *reason = g_string_new(NULL);
	size_t first = 0;
	while (!plan->redundant[first])
		first++;
	g_string_printf(reason, "%%%s", collective->operands[first]->name);
	if (plan->n_redundant > 1)
		g_string_append_printf(reason, " and %zu more of its operands are", plan->n_redundant - 1);
	else
		g_string_append(reason, " is");
	g_string_append_printf(reason, " replicated within %s, so ",
	                       collective_groups_text(plan->analysis, collective));
	if (plan->factor == 1)
		g_string_append_printf(reason, "the %s changes nothing",
		                       hlo_ops[hlo_collective_reduction(collective)].name);
	else
		g_string_append_printf(reason, "the sum is a product with %" PRId64, plan->factor);
	return g_string_free(reason, FALSE);
}

static void
carry_out(const CollectivePlan *plan)
{
	Rewrite *rw = plan->rw;
	HloInstr *collective = plan->collective;
	rewrite_begin(rw, plan->rule, collective);
	g_autofree char *reason = reason_for(plan);
	HloInstr *remainder = add_remainder(plan);
	g_autofree HloInstr **results = g_new(HloInstr *, collective->n_operands);
	for (size_t i = 0, n_kept = 0; i < collective->n_operands; i++) {
		if (plan->redundant[i])
			results[i] = add_local_result(plan, i);
		else
			results[i] = hlo_shape_is_tuple(remainder->shape)
			                 ? add_element(plan, remainder, n_kept++)
			                 : remainder;
	}
	if (hlo_shape_is_tuple(plan->result->shape))
		replace_tuple(plan, results);
	else
		replace_array(plan, results[0]);
	if (!collective->removed)
		hlo_remove(collective);
	rewrite_done(rw, "%s", reason);
	if (remainder) {
		rewrite_begin(rw, "replicated-operand", remainder);
		rewrite_decline(rw, "it has the operands of %%%s that may differ within a group",
		                collective->name);
	}
}

static bool
simplify_all_reduces(Rewrite *rw, GError **error)
{
	g_autoptr(GPtrArray) candidates = g_ptr_array_new();
	HLO_EACH_COMPUTATION (computation, rewrite_module(rw))
		HLO_EACH_INSTR (instr, computation)
			if (is_all_reduce(instr) || instr->op == HLO_ALL_GATHER ||
			    instr->op == HLO_REDUCE_SCATTER)
				g_ptr_array_add(candidates, instr);
	if (candidates->len == 0)
		return true;
	g_autoptr(Replication) analysis = replication_for_pass(rw, error);
	if (!analysis)
		return false;

	g_autoptr(CallGraph) calls = call_graph_new(rewrite_module(rw));
	g_autofree CollectivePlan *plans = g_new(CollectivePlan, candidates->len);
	size_t n_plans = 0;
	for (size_t i = 0; i < candidates->len; i++) {
		HloInstr *collective = candidates->pdata[i];
		plans[n_plans] = (CollectivePlan){ rw, analysis, calls, collective, collective, .factor = 1 };
		n_plans += judge(&plans[n_plans]);
	}
	for (size_t i = 0; i < n_plans; i++) {
		if (hlo_interrupted(error))
			return false;
		carry_out(&plans[i]);
	}
	return true;
}

const Pass pass_all_reduce_simplifier = {
	.name = "all-reduce-simplifier",
	.summary = "Replace all-reduces of values that their groups already share",
	.settings = replication_settings,
	.run = simplify_all_reduces,
};
