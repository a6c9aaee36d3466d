/* Common subexpression elimination, after XLA's HloCSE. Two instructions are twins if they apply the same
 * operation to the same operands. One sweep in list order looks each up among the earlier ones by a hash,
 * and replaces it by the first twin whose layout, sharding and effects allow that. Operands are merged
 * before their users are looked at, so one sweep is enough; the earlier twin stays, so a schedule stays
 * valid. */
#include "ir/verify/verify.h"
#include "passes/analysis/equivalence.h"
#include "passes/core/pass.h"
#include "passes/core/replace.h"
#include "passes/scalar/fusion_trim.h"

typedef struct {
	Rewrite *rw;
	Equivalence *equivalence;
	bool is_laid_out;        /* before layout assignment, written layouts bind nothing */
	HloInstr **next_of_hash; /* by id: the next instruction with the same hash that stayed */
	HloArena *keys;

	/* For the current computation. */
	HloTable *first_of_hash;
	bool has_domains;
} Cse;

/* The single number that a constant is written as, or nothing. */
static HloText
splat_text(const HloInstr *instr)
{
	return instr->op == HLO_CONSTANT ? hlo_literal_bare_number(instr->literal) : (HloText){ 0 };
}

static uint32_t
value_hash(const Cse *cse, const HloInstr *instr)
{
	uint64_t hash = equivalence_hash(cse->equivalence, instr);
	if (hlo_op_is(instr->op, HLO_OP_COMMUTATIVE)) {
		uint64_t left = instr->operands[0]->id, right = instr->operands[1]->id;
		hash = hlo_hash_mix(hash, MIN(left, right) << 32 | MAX(left, right));
	} else {
		for (size_t i = 0; i < instr->n_operands; i++)
			hash = hlo_hash_mix(hash, instr->operands[i]->id);
	}
	return (uint32_t)hash;
}

static bool
same_operands(const HloInstr *a, const HloInstr *b)
{
	if (a->n_operands != b->n_operands)
		return false;
	for (size_t i = 0; i < a->n_operands; i++)
		if (a->operands[i] != b->operands[i])
			return hlo_op_is(a->op, HLO_OP_COMMUTATIVE) && a->operands[0] == b->operands[1] &&
			       a->operands[1] == b->operands[0];
	return true;
}

static bool
are_twins(const Cse *cse, const HloInstr *a, const HloInstr *b)
{
	if (!hlo_shape_compatible(a->shape, b->shape) || !same_operands(a, b))
		return false;
	if (splat_text(a).n)
		return hlo_text_equal(splat_text(a), splat_text(b));
	return hlo_instr_same_operation(a, b) && equivalence_of_callees(cse->equivalence, a, b);
}

/* The done of a start, if it is the only user and may be removed; or NULL. */
static HloInstr *
done_of(const HloInstr *start)
{
	if (!hlo_op_is(start->op, HLO_OP_STARTS) || start->n_uses != 1)
		return NULL;
	HloInstr *done = start->uses[0].user;
	return hlo_op_is(done->op, HLO_OP_FINISHES) && !why_must_stay(done) ? done : NULL;
}

/* An annotation that only one of them has can pass to the one that stays. */
static const HloAttrKey annotations[] = { HLO_ATTR_SHARDING, HLO_ATTR_FRONTEND_ATTRIBUTES };

/* What keeps two twins from being one, or NULL. */
static const char *
conflict(const Cse *cse, const HloInstr *instr, const HloInstr *twin)
{
	const HloAttr *ours = hlo_instr_attr(instr, HLO_ATTR_FRONTEND_ATTRIBUTES);
	const HloAttr *theirs = hlo_instr_attr(twin, HLO_ATTR_FRONTEND_ATTRIBUTES);
	if (!hlo_shape_equal_with_layout(instr->shape, twin->shape) &&
	    (cse->is_laid_out || layout_is_observed(instr)))
		return "has another layout";
	if (shardings_conflict(instr, twin))
		return "has another sharding";
	if (ours && theirs && !hlo_attr_equal(ours, theirs))
		return "has other frontend attributes";
	if (!done_of(instr))
		return NULL;
	if (done_of(instr)->position < done_of(twin)->position)
		return "is done first";
	return !same_placement(instr, twin) || !same_placement(done_of(instr), done_of(twin))
	           ? "is annotated differently"
	           : NULL;
}

/* Why it may merge with no other, or NULL. */
static const char *
why_unique(const Cse *cse, const HloInstr *instr)
{
	const char *must_stay = why_must_stay(instr);
	if (must_stay)
		return must_stay;
	if (effects_of_instr(rewrite_effects(cse->rw), instr))
		return "it has a side effect";
	if (is_async_part(instr) && !done_of(instr))
		return "it is part of an asynchronous operation that cannot go as a whole";
	if (instr->n_operands == 0 &&
	    !IS_ONE_OF(instr->op, HLO_CONSTANT, HLO_IOTA, HLO_REPLICA_ID, HLO_PARTITION_ID))
		return "an operation without operands may make something new each time";
	if (instr->n_operands == 0 && cse->has_domains)
		return "they may lie in different domains";
	return NULL;
}

static void
merge(Rewrite *rw, HloInstr *instr, HloInstr *twin)
{
	for (size_t i = 0; i < G_N_ELEMENTS(annotations); i++)
		if (!hlo_instr_attr(twin, annotations[i]))
			hlo_set_attr(twin, annotations[i], hlo_instr_attr(instr, annotations[i]));
	if (done_of(instr))
		rewrite_replace(rw, done_of(instr), done_of(twin));
	rewrite_replace(rw, instr, twin);
	bool swapped = instr->n_operands && instr->operands[0] != twin->operands[0];
	rewrite_event(rw, instr->op == HLO_CONSTANT ? "same-constant" : "same-value", instr, 0,
	              (uint64_t)twin->id << 1 | swapped);
}

/* Wording every merge at once would take a quarter of the pass's time. */
static void
describe_merge(const Trace *trace, const TraceStep *step, GString *out)
{
	const HloInstr *twin = hlo_module_instr(trace->module, (uint32_t)(step->detail >> 1));
	g_string_append_printf(out, "%%%s %s", twin->name,
	                       twin->op == HLO_CONSTANT ? "holds the same value"
	                       : step->detail & 1       ? "computes the same, with the operands swapped"
	                                                : "already computes the same");
}

static void
keep_apart(const Cse *cse, HloInstr *instr, const HloInstr *twin)
{
	const char *own = why_unique(cse, instr), *theirs = why_unique(cse, twin);
	rewrite_begin(cse->rw, "same-value", instr);
	if (theirs && !own)
		rewrite_decline(cse->rw, "it is like %%%s, which stays apart: %s", twin->name, theirs);
	else
		rewrite_decline(cse->rw, "it is like %%%s, but %s", twin->name,
		                own ? own : conflict(cse, instr, twin));
}

/* Merges it into the first twin that can stand for it, or else lists it for later ones. */
static void
merge_or_list(Cse *cse, HloInstr *instr)
{
	uint32_t hash = value_hash(cse, instr);
	HloSlot *first =
	    hlo_table_claim(cse->first_of_hash, cse->keys, (HloText){ (char *)&hash, sizeof hash });
	const HloInstr *near = NULL, *last = NULL;
	for (HloInstr *twin = first->value; twin; twin = cse->next_of_hash[twin->id]) {
		last = twin;
		if (!are_twins(cse, instr, twin))
			continue;
		if (why_unique(cse, instr)) {
			keep_apart(cse, instr, twin);
			return;
		}
		if (!why_unique(cse, twin) && !conflict(cse, instr, twin)) {
			merge(cse->rw, instr, twin);
			return;
		}
		near = near ? near : twin;
	}
	cse->next_of_hash[instr->id] = NULL;
	if (last)
		cse->next_of_hash[last->id] = instr;
	else
		first->value = instr;
	if (near)
		keep_apart(cse, instr, near);
}

/* Where a fusion gives one value twice, reading the first lets dce drop the second. */
static void
read_first_output(Rewrite *rw, HloInstr *access)
{
	const HloInstr *fusion = access->operands[0], *root = fusion->called[0]->root;
	if (root->op != HLO_TUPLE || why_must_stay(access) || hlo_instr_is_opaque(fusion) ||
	    hlo_instr_sharding(fusion) || hlo_instr_attr(fusion, HLO_ATTR_OUTPUT_TO_OPERAND_ALIASING))
		return;
	int64_t index = hlo_instr_int(access, HLO_ATTR_INDEX, 0), first = index;
	const HloInstr *value = root->operands[index];
	const HloShape *const *outputs = fusion->shape->elements;
	for (size_t i = 0; i < value->n_uses; i++) {
		HloUse use = value->uses[i];
		if (use.user == root && use.index < first &&
		    hlo_shape_equal_with_layout(outputs[use.index], outputs[index]))
			first = use.index;
	}
	if (first == index)
		return;
	rewrite_begin(rw, "same-output", access);
	hlo_set_attr(access, HLO_ATTR_INDEX, hlo_attr_of_int(HLO_ATTR_INDEX, first));
	rewrite_done(rw, "outputs %" PRId64 " and %" PRId64 " of %%%s are both %%%s", first, index,
	             fusion->name, value->name);
}

static bool
sweep(Cse cse, HloComputation *computation, GError **error)
{
	equivalence_forget(cse.equivalence, computation);
	g_auto(HloTable) first_of_hash = { 0 };
	hlo_table_reserve(&first_of_hash, computation->n_instrs);
	cse.first_of_hash = &first_of_hash;
	cse.has_domains = false;
	HLO_EACH_INSTR (instr, computation)
		cse.has_domains |= instr->op == HLO_DOMAIN;
	for (HloInstr *instr = computation->first; instr; instr = instr->next) {
		if (instr->removed)
			continue;
		if (instr->op == HLO_GET_TUPLE_ELEMENT && instr->operands[0]->op == HLO_FUSION)
			read_first_output(cse.rw, instr);
		if (is_narrowable_fusion(instr) && fusion_share_operands(cse.rw, instr) &&
		    !sweep(cse, instr->called[0], error))
			return false;
		bool is_unknown = instr->op == HLO_CONSTANT && instr->literal->elided && !splat_text(instr).n;
		if (instr->op != HLO_PARAMETER && !is_unknown)
			merge_or_list(&cse, instr);
		if (hlo_interrupted(error))
			return false;
	}
	return true;
}

static bool
may_be_laid_out(const HloModule *module)
{
	if (hlo_module_is_scheduled(module) ||
	    hlo_attrs_find(module->attrs, HLO_ATTR_ENTRY_COMPUTATION_LAYOUT))
		return true;
	g_autoptr(GArray) faults = hlo_verify(module, HLO_VERIFY_LAYOUTS, NULL);
	return !faults || hlo_count_errors(faults) == 0;
}

static bool
eliminate_common_subexpressions(Rewrite *rw, GError **error)
{
	HloModule *module = rewrite_module(rw);
	g_autoptr(Equivalence) equivalence = equivalence_new();
	g_autofree HloInstr **next_of_hash = g_new(HloInstr *, hlo_module_instr_ids(module));
	g_auto(HloArena) keys = { 0 };
	Cse cse = { .rw = rw, .equivalence = equivalence, .next_of_hash = next_of_hash, .keys = &keys };
	cse.is_laid_out = may_be_laid_out(module);
	HLO_EACH_COMPUTATION (computation, module)
		if (!sweep(cse, computation, error))
			return false;
	return true;
}

/* Among the instructions of its opcode, the one that shares most of its operands. */
static const HloInstr *
nearest_relative(const HloInstr *instr)
{
	const HloInstr *nearest = NULL;
	size_t most_shared = 0;
	HLO_EACH_INSTR (other, instr->computation) {
		if (other == instr || other->op != instr->op || other->n_operands != instr->n_operands)
			continue;
		size_t shared = 0;
		for (size_t i = 0; i < instr->n_operands; i++)
			shared += other->operands[i] == instr->operands[i];
		if (shared > most_shared) {
			most_shared = shared;
			nearest = other;
		}
	}
	return nearest;
}

static const char *
differing_attribute(const HloInstr *a, const HloInstr *b)
{
	for (size_t i = 0; i < a->attrs.n; i++) {
		const HloAttr *attr = a->attrs.at[i];
		if (!hlo_attr_only_annotates(attr->key) &&
		    !hlo_attr_equal(attr, hlo_instr_attr(b, attr->key)))
			return hlo_attr_name(attr);
	}
	return NULL;
}

/* How it differs from the instruction of its computation that is most like it. */
static char *
explain(const HloInstr *instr)
{
	const HloInstr *other = nearest_relative(instr);
	if (!other)
		return g_strdup_printf("no other %s in %%%s has the same %s", hlo_instr_opcode_name(instr),
		                       instr->computation->name, instr->n_operands ? "operands" : "value");
	for (size_t i = 0; i < instr->n_operands; i++)
		if (instr->operands[i] != other->operands[i])
			return g_strdup_printf("the nearest is %%%s, whose operand %zu is %%%s, not %%%s",
			                       other->name, i, other->operands[i]->name,
			                       instr->operands[i]->name);
	const char *difference = differing_attribute(instr, other);
	if (!difference)
		difference = differing_attribute(other, instr);
	if (!difference && !hlo_shape_equal_with_layout(instr->shape, other->shape))
		difference = hlo_shape_compatible(instr->shape, other->shape) ? "layout" : "shape";
	if (difference)
		return g_strdup_printf("the nearest is %%%s, which differs in its %s", other->name,
		                       difference);
	return g_strdup_printf("the nearest is %%%s, which %s", other->name,
	                       instr->n_called ? "calls something else, or must stay" : "must stay");
}

const Pass pass_cse = {
	.name = "cse",
	.summary = "Merge instructions that compute the same value",
	.run = eliminate_common_subexpressions,
	.describe = describe_merge,
	.explain = explain,
};
