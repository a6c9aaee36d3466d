/* Common subexpression elimination, after XLA's HloCSE. An instruction gives way to an earlier twin, so a
 * schedule stays valid, and one sweep is enough. Keeps assigned layouts, and shardings. */
#include "ir/verify/verify.h"
#include "passes/analysis/equivalence.h"
#include "passes/core/pass.h"
#include "passes/core/replace.h"
#include "passes/scalar/cse_explain.h"
#include "passes/scalar/fusion_trim.h"

typedef struct {
	uint32_t hash; /* never 0, but in a free slot */
	uint32_t id;
} Slot;

/* Twins read the same operands. So the first reader of a value waits outside the table until a second comes,
 * and most instructions are never hashed. */
enum { UNREAD = 0, READERS_ENTERED = 1, FIRST_READER = 2 /* plus its id */ };

typedef struct {
	Rewrite *rw;
	Effects *effects;
	Equivalence *equivalence;
	bool is_laid_out; /* before layout assignment, written layouts bind nothing */
	bool module_has_domains;
	uint32_t *readers; /* by id; of those that have it as their key operand */

	/* For the computation in hand. */
	Slot *slots;
	size_t mask, n_entered;
	bool has_domains;
} Cse;

static bool
is_elided(const HloInstr *instr)
{
	return instr->op == HLO_CONSTANT && instr->literal->elided;
}

static HloText
fill_of(const HloInstr *instr)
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
	return (uint32_t)hash | 1U << 31;
}

static void
place(Cse *cse, Slot slot)
{
	size_t at = slot.hash & cse->mask;
	while (cse->slots[at].hash)
		at = (at + 1) & cse->mask;
	cse->slots[at] = slot;
}

static void
grow_table(Cse *cse)
{
	g_autofree Slot *old = cse->slots;
	size_t old_mask = cse->mask, start = 0;
	cse->mask = 4 * old_mask + 3;
	cse->slots = g_new0(Slot, cse->mask + 1);
	/* From a free slot on, so that twins keep their order. */
	while (old[start].hash)
		start++;
	for (size_t i = start; i <= start + old_mask; i++)
		if (old[i & old_mask].hash)
			place(cse, old[i & old_mask]);
}

static void
enter(Cse *cse, const HloInstr *instr, uint32_t hash)
{
	place(cse, (Slot){ hash, instr->id });
	if (++cse->n_entered > cse->mask / 2)
		grow_table(cse);
}

/* False if nothing before it can be its twin. Otherwise, all that can are in the table. */
static bool
gather_rivals(Cse *cse, const HloInstr *instr)
{
	if (instr->n_operands == 0)
		return instr->op != HLO_PARAMETER && (!is_elided(instr) || fill_of(instr).n);
	uint32_t key = 0;
	for (size_t i = 0; i < instr->n_operands; i++)
		key = MAX(key, instr->operands[i]->id);
	uint32_t readers = cse->readers[key];
	cse->readers[key] = readers == UNREAD ? FIRST_READER + instr->id : READERS_ENTERED;
	if (readers >= FIRST_READER) {
		const HloInstr *first = hlo_module_instr(rewrite_module(cse->rw), readers - FIRST_READER);
		enter(cse, first, value_hash(cse, first));
	}
	return readers != UNREAD;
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
	if (fill_of(a).n)
		return hlo_text_equal(fill_of(a), fill_of(b));
	return hlo_instr_same_operation(a, b) && equivalence_of_callees(cse->equivalence, a, b);
}

static bool
is_pure_source(const HloInstr *instr)
{
	return instr->op == HLO_CONSTANT || instr->op == HLO_IOTA || instr->op == HLO_REPLICA_ID ||
	       instr->op == HLO_PARTITION_ID;
}

/* The done that is all that reads a start, if that is free to go; or NULL. */
static HloInstr *
done_of(const HloInstr *start)
{
	if (!hlo_op_is(start->op, HLO_OP_STARTS) || start->n_uses != 1)
		return NULL;
	HloInstr *done = start->uses[0].user;
	return hlo_op_is(done->op, HLO_OP_FINISHES) && !why_anchored(done) ? done : NULL;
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
	const char *anchor = why_anchored(instr);
	if (anchor)
		return anchor;
	if (effects_of_instr(cse->effects, instr))
		return "it has a side effect";
	if (is_async_part(instr) && !done_of(instr))
		return "it is part of an asynchronous operation that cannot go as a whole";
	if (instr->n_operands == 0 && !is_pure_source(instr))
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
	if (own)
		rewrite_decline(cse->rw, "it is like %%%s, but %s", twin->name, own);
	else if (theirs)
		rewrite_decline(cse->rw, "it is like %%%s, which stays apart: %s", twin->name, theirs);
	else
		rewrite_decline(cse->rw, "it is like %%%s, but %s", twin->name, conflict(cse, instr, twin));
}

static void
merge_or_enter(Cse *cse, HloInstr *instr)
{
	uint32_t hash = value_hash(cse, instr);
	const HloInstr *near = NULL;
	for (size_t at = hash & cse->mask; cse->slots[at].hash; at = (at + 1) & cse->mask) {
		if (cse->slots[at].hash != hash)
			continue;
		HloInstr *twin = hlo_module_instr(instr->computation->module, cse->slots[at].id);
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
	enter(cse, instr, hash);
	if (near)
		keep_apart(cse, instr, near);
}

/* Where a fusion gives one value twice, reading the first lets dce drop the second. */
static void
read_first_output(Rewrite *rw, HloInstr *access)
{
	const HloInstr *fusion = access->operands[0], *root = fusion->called[0]->root;
	if (root->op != HLO_TUPLE || why_anchored(access) || hlo_instr_is_opaque(fusion) ||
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
has_domains(const HloComputation *computation)
{
	HLO_EACH_INSTR (instr, computation)
		if (instr->op == HLO_DOMAIN)
			return true;
	return false;
}

static bool sweep(Cse cse, HloComputation *computation, GError **error);

static bool
visit(Cse *cse, HloInstr *instr, GError **error)
{
	cse->readers[instr->id] = UNREAD;
	if (instr->op == HLO_GET_TUPLE_ELEMENT && instr->operands[0]->op == HLO_FUSION)
		read_first_output(cse->rw, instr);
	if (is_narrowable_fusion(instr) && fusion_share_operands(cse->rw, instr) &&
	    !sweep(*cse, instr->called[0], error))
		return false;
	if (gather_rivals(cse, instr))
		merge_or_enter(cse, instr);
	return !hlo_interrupted(error);
}

static bool
sweep(Cse cse, HloComputation *computation, GError **error)
{
	equivalence_forget(cse.equivalence, computation);
	cse.mask = ((size_t)1 << g_bit_storage(computation->n_instrs / 2 + 4)) - 1;
	/* Pages from calloc would fault twice: when a slot is read, and again when it is filled. */
	cse.slots = memset(g_new(Slot, cse.mask + 1), 0, (cse.mask + 1) * sizeof(Slot));
	cse.n_entered = 0;
	cse.has_domains = cse.module_has_domains && has_domains(computation);
	bool going = true;
	for (HloInstr *instr = computation->first; instr && going; instr = instr->next)
		going = instr->removed || visit(&cse, instr, error);
	g_free(cse.slots);
	return going;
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
	g_autoptr(Effects) effects = effects_new();
	g_autoptr(Equivalence) equivalence = equivalence_new();
	g_autofree uint32_t *readers = g_new(uint32_t, hlo_module_instr_ids(module));
	Cse cse = { .rw = rw, .effects = effects, .equivalence = equivalence, .readers = readers };
	cse.is_laid_out = may_be_laid_out(module);
	cse.module_has_domains = hlo_module_next_of(module, HLO_DOMAIN, NULL) != NULL;
	HLO_EACH_COMPUTATION (computation, module)
		if (!sweep(cse, computation, error))
			return false;
	return true;
}

const Pass pass_cse = {
	.name = "cse",
	.summary = "Merge instructions that compute the same value",
	.run = eliminate_common_subexpressions,
	.describe = describe_merge,
	.explain = cse_explain,
};
