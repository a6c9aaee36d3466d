#include "passes/analysis/fingerprint.h"

#include "ir/graph/query.h"

static uint64_t
attrs_hash(HloAttrs attrs)
{
	uint64_t sum = 0;
	for (size_t i = 0; i < attrs.n; i++)
		sum +=
		    hlo_hash_mix(hlo_hash_bytes(attrs.at[i]->text.at, attrs.at[i]->text.n), attrs.at[i]->key);
	return sum;
}

uint64_t
module_fingerprint(const HloModule *module)
{
	g_autofree uint64_t *instrs = g_new(uint64_t, hlo_module_instr_ids(module));
	g_autofree uint64_t *computations = g_new(uint64_t, hlo_module_computation_ids(module));
	uint64_t total = attrs_hash(module->attrs);
	HLO_EACH_COMPUTATION (computation, module) {
		uint64_t sum = 0;
		HLO_EACH_INSTR (instr, computation) {
			uint64_t hash =
			    hlo_hash_mix(hlo_instr_operation_hash(instr), attrs_hash(instr->attrs));
			hash = hlo_hash_mix(hash, (uintptr_t)instr->shape);
			for (size_t i = 0; i < hlo_instr_n_inputs(instr); i++)
				hash = hlo_hash_mix(hash, instrs[hlo_instr_input(instr, i)->id]);
			for (size_t i = 0; i < instr->n_called; i++)
				hash = hlo_hash_mix(hash, computations[instr->called[i]->id]);
			instrs[instr->id] = hash;
			sum += hlo_hash_mix(hash, instr->n_uses);
		}
		computations[computation->id] =
		    hlo_hash_mix(hlo_hash_mix(0, sum), instrs[computation->root->id]);
		total += hlo_hash_mix(computations[computation->id], computation->n_callers);
	}
	return total;
}
