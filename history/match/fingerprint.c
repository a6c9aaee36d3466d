#include "history/match/fingerprint.h"

#include "ir/graph/metadata.h"
#include "ir/graph/query.h"

/* Mixes both well first, so that sums of the results do not cancel. */
static uint64_t
combine(uint64_t a, uint64_t b)
{
	return hlo_hash_mix(hlo_hash_mix(hlo_hash_mix(1, a), b), 0);
}

static uint64_t
label_of(const HloInstr *instr)
{
	return combine(hlo_instr_operation_hash(instr), (uintptr_t)instr->shape->plain);
}

static uint64_t
operation_of(const Fingerprints *prints, const HloInstr *instr, uint64_t label)
{
	uint64_t attrs = 0;
	for (size_t i = 0; i < instr->attrs.n; i++) {
		const HloAttr *attr = instr->attrs.at[i];
		if (!attr->is_default && !hlo_attr_only_annotates(attr->key))
			attrs += combine(0, (uintptr_t)attr->canonical);
	}
	uint64_t hash = label + attrs;
	for (size_t i = 0; i < instr->n_called; i++)
		hash = hlo_hash_mix(hash, prints->computations[instr->called[i]->id]);
	return hash;
}

/* Control predecessors are a set, so they share one position. */
static uint64_t
position_of_input(const HloInstr *user, size_t input)
{
	return MIN(input, user->n_operands);
}

static void
sweep_forward(Fingerprints *prints, const HloComputation *computation)
{
	HLO_EACH_INSTR (instr, computation) {
		Fingerprint *print = &prints->instrs[instr->id];
		print->label = print->near = label_of(instr);
		print->operation = operation_of(prints, instr, print->label);
		print->exact = combine(print->operation, (uintptr_t)instr->shape->filled);
		uint64_t inputs = 0;
		for (size_t i = 0; i < hlo_instr_n_inputs(instr); i++) {
			Fingerprint *input = &prints->instrs[hlo_instr_input(instr, i)->id];
			uint64_t position = position_of_input(instr, i);
			inputs += combine(input->upstream, position);
			print->near += combine(input->label, position);
			input->near += combine(print->label, ~position);
		}
		print->upstream = combine(print->exact, inputs);
	}
}

/* Until an instruction is reached, its `downstream` gathers those of its users. */
static uint64_t
sweep_backward(Fingerprints *prints, const HloComputation *computation)
{
	uint64_t sum = 0;
	HLO_EACH_INSTR_REVERSED (instr, computation) {
		Fingerprint *print = &prints->instrs[instr->id];
		print->downstream = combine(print->exact, print->downstream + hlo_instr_is_root(instr));
		for (size_t i = 0; i < hlo_instr_n_inputs(instr); i++)
			prints->instrs[hlo_instr_input(instr, i)->id].downstream +=
			    combine(print->downstream, position_of_input(instr, i));
		uint64_t whole = combine(print->upstream, print->downstream);
		for (size_t i = 0; i < instr->n_called; i++)
			prints->callers[instr->called[i]->id] += combine(whole, i);
		sum += whole;
	}
	return sum;
}

Fingerprints
fingerprints_of(const HloModule *module)
{
	Fingerprints prints = {
		.instrs = g_new0(Fingerprint, hlo_module_instr_ids(module)),
		.computations = g_new0(uint64_t, hlo_module_computation_ids(module)),
		.callers = g_new0(uint64_t, hlo_module_computation_ids(module)),
	};
	HLO_EACH_COMPUTATION (computation, module) {
		sweep_forward(&prints, computation);
		prints.computations[computation->id] = sweep_backward(&prints, computation);
		prints.module += prints.computations[computation->id];
	}
	return prints;
}

void
fingerprints_clear(Fingerprints *prints)
{
	g_free(prints->instrs);
	g_free(prints->computations);
	g_free(prints->callers);
}

uint64_t
fingerprint_metadata(const HloInstr *instr)
{
	HloMetadata metadata = hlo_instr_metadata(instr);
	if (!metadata.op_name && !metadata.source.line)
		return 0;
	return combine((uintptr_t)metadata.op_name, (uint64_t)metadata.source.line);
}
