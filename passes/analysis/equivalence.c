#include "passes/analysis/equivalence.h"

#include "ir/graph/query.h"

struct Equivalence {
	GHashTable *models;                          /* a computation to an earlier one like it */
	uint64_t *instr_hashes, *computation_hashes; /* by id; 0 for a computation not yet hashed */
};

Equivalence *
equivalence_new(void)
{
	Equivalence *known = g_new0(Equivalence, 1);
	known->models = g_hash_table_new(NULL, NULL);
	return known;
}

void
equivalence_free(Equivalence *known)
{
	g_hash_table_unref(known->models);
	g_free(known->instr_hashes);
	g_free(known->computation_hashes);
	g_free(known);
}

bool
same_placement(const HloInstr *a, const HloInstr *b)
{
	return hlo_shape_equal_with_layout(a->shape, b->shape) &&
	       hlo_sharding_equal(hlo_instr_sharding(a), hlo_instr_sharding(b)) &&
	       hlo_attr_equal(hlo_instr_attr(a, HLO_ATTR_FRONTEND_ATTRIBUTES),
	                      hlo_instr_attr(b, HLO_ATTR_FRONTEND_ATTRIBUTES));
}

static bool
same_roots(Equivalence *known, const HloComputation *a, const HloComputation *b)
{
	g_autoptr(GHashTable) partners = g_hash_table_new(NULL, NULL);
	g_hash_table_insert(partners, a->root, b->root);
	HLO_EACH_INSTR_REVERSED (instr, a) {
		const HloInstr *partner = g_hash_table_lookup(partners, instr);
		if (!partner)
			continue;
		if (instr->n_operands != partner->n_operands || !hlo_instr_same_operation(instr, partner) ||
		    !same_placement(instr, partner) || !equivalence_of_callees(known, instr, partner))
			return false;
		for (size_t i = 0; i < instr->n_operands; i++) {
			const HloInstr *earlier = g_hash_table_lookup(partners, instr->operands[i]);
			if (earlier && earlier != partner->operands[i])
				return false;
			g_hash_table_insert(partners, instr->operands[i], partner->operands[i]);
		}
	}
	return true;
}

static HloComputation *
model_of(const Equivalence *known, HloComputation *computation)
{
	for (HloComputation *model; (model = g_hash_table_lookup(known->models, computation));)
		computation = model;
	return computation;
}

static bool
same_computation(Equivalence *known, HloComputation *a, HloComputation *b)
{
	a = model_of(known, a);
	b = model_of(known, b);
	if (a == b)
		return true;
	if (g_strcmp0(a->thread, b->thread) != 0 || !same_roots(known, a, b))
		return false;
	g_hash_table_insert(known->models, a->position < b->position ? b : a,
	                    a->position < b->position ? a : b);
	return true;
}

bool
equivalence_of_callees(Equivalence *known, const HloInstr *a, const HloInstr *b)
{
	if (a->n_called != b->n_called)
		return false;
	for (size_t i = 0; i < a->n_called; i++)
		if (!same_computation(known, a->called[i], b->called[i]))
			return false;
	return true;
}

void
equivalence_forget(Equivalence *known, const HloComputation *computation)
{
	if (known->computation_hashes)
		known->computation_hashes[computation->id] = 0;
}

static uint64_t
computation_hash(Equivalence *known, const HloComputation *computation)
{
	if (!known->computation_hashes) {
		known->instr_hashes = g_new(uint64_t, hlo_module_instr_ids(computation->module));
		known->computation_hashes = g_new0(uint64_t, hlo_module_computation_ids(computation->module));
	}
	uint64_t *hashes = known->instr_hashes, *whole = &known->computation_hashes[computation->id];
	if (*whole)
		return *whole;
	HLO_EACH_INSTR (instr, computation) {
		uint64_t hash = equivalence_hash(known, instr);
		for (size_t i = 0; i < instr->n_operands; i++)
			hash = hlo_hash_mix(hash, hashes[instr->operands[i]->id]);
		/* An elided constant is like no other. */
		bool elided = instr->op == HLO_CONSTANT && instr->literal->elided;
		hashes[instr->id] = elided ? hlo_hash_mix(hash, (uintptr_t)instr->literal) : hash;
	}
	return *whole = hashes[computation->root->id] | 1;
}

uint64_t
equivalence_hash(Equivalence *known, const HloInstr *instr)
{
	uint64_t hash = hlo_hash_mix(hlo_instr_operation_hash(instr), (uintptr_t)instr->shape->plain);
	for (size_t i = 0; i < instr->n_called; i++)
		hash = hlo_hash_mix(hash, computation_hash(known, instr->called[i]));
	return hash;
}
