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
operation_of(const Fingerprints *all, const HloInstr *instr, uint64_t label)
{
	uint64_t attrs = 0;
	for (size_t i = 0; i < instr->attrs.n; i++) {
		const HloAttr *attr = instr->attrs.at[i];
		if (!attr->is_default && !hlo_attr_only_annotates(attr->key))
			attrs += combine(0, (uintptr_t)attr->canonical);
	}
	uint64_t hash = label + attrs;
	for (size_t i = 0; i < instr->n_called; i++)
		hash = hlo_hash_mix(hash, all->computations[instr->called[i]->id]);
	return hash;
}

/* Control predecessors are a set, so they share one position. */
static uint64_t
position_of_input(const HloInstr *user, size_t input)
{
	return MIN(input, user->n_operands);
}

static void
sweep_forward(Fingerprints *all, const HloComputation *computation)
{
	HLO_EACH_INSTR (instr, computation) {
		Fingerprint *own = &all->instrs[instr->id];
		own->label = own->near =
		    combine(hlo_instr_operation_hash(instr), (uintptr_t)instr->shape->plain);
		own->operation = operation_of(all, instr, own->label);
		own->exact = combine(own->operation, (uintptr_t)instr->shape->filled);
		uint64_t inputs = 0;
		for (size_t i = 0; i < hlo_instr_n_inputs(instr); i++) {
			Fingerprint *input = &all->instrs[hlo_instr_input(instr, i)->id];
			uint64_t position = position_of_input(instr, i);
			inputs += combine(input->upstream, position);
			own->near += combine(input->label, position);
			input->near += combine(own->label, ~position);
		}
		own->upstream = combine(own->exact, inputs);
	}
}

/* Until an instruction is reached, its `downstream` gathers those of its users. */
static uint64_t
sweep_backward(Fingerprints *all, const HloComputation *computation)
{
	uint64_t sum = 0;
	HLO_EACH_INSTR_REVERSED (instr, computation) {
		Fingerprint *own = &all->instrs[instr->id];
		own->downstream = combine(own->exact, own->downstream + hlo_instr_is_root(instr));
		for (size_t i = 0; i < hlo_instr_n_inputs(instr); i++)
			all->instrs[hlo_instr_input(instr, i)->id].downstream +=
			    combine(own->downstream, position_of_input(instr, i));
		uint64_t whole = combine(own->upstream, own->downstream);
		for (size_t i = 0; i < instr->n_called; i++)
			all->callers[instr->called[i]->id] += combine(whole, i);
		sum += whole;
	}
	return sum;
}

Fingerprints
fingerprints_of(const HloModule *module, HloArena *arena)
{
	Fingerprints all = {
		.instrs = hlo_arena_new(arena, Fingerprint, hlo_module_instr_ids(module)),
		.computations = hlo_arena_new(arena, uint64_t, hlo_module_computation_ids(module)),
		.callers = hlo_arena_new(arena, uint64_t, hlo_module_computation_ids(module)),
	};
	HLO_EACH_COMPUTATION (computation, module) {
		sweep_forward(&all, computation);
		all.computations[computation->id] = sweep_backward(&all, computation);
		all.module += all.computations[computation->id];
	}
	return all;
}

uint64_t
fingerprint_metadata(const HloInstr *instr)
{
	HloMetadata metadata = hlo_instr_metadata(instr);
	if (!metadata.op_name && !metadata.source.line)
		return 0;
	return combine((uintptr_t)metadata.op_name, (uint64_t)metadata.source.line);
}
