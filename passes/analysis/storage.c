#include "passes/analysis/storage.h"

#include "ir/graph/query.h"

/* Keeps the work linear on a long chain of views with many users. */
enum { MOST_VIEWS_FOLLOWED = 16 };

/* The layouts undo the transposition, so no element moves. */
static bool
moves_nothing(const HloInstr *transpose)
{
	const HloShape *from = transpose->operands[0]->shape, *to = transpose->shape;
	HloInts sources = hlo_instr_ints(transpose, HLO_ATTR_DIMENSIONS);
	if (!from->has_layout || !to->has_layout || from->rank != to->rank || sources.n != to->rank ||
	    from->layout != from->layout->bare || to->layout != to->layout->bare)
		return false;
	for (size_t i = 0; i < to->rank; i++)
		if (sources.at[to->layout->order[i]] != from->layout->order[i])
			return false;
	return true;
}

bool
storage_is_view(const HloInstr *instr)
{
	if (instr->op == HLO_CUSTOM_CALL && instr->n_operands == 1)
		return hlo_instr_is_custom_call(instr, "Sharding") ||
		       hlo_instr_is_custom_call(instr, "xla.sdy.FuncResultSharding");
	return IS_ONE_OF(instr->op, HLO_BITCAST, HLO_OPT_BARRIER, HLO_DOMAIN, HLO_ADD_DEPENDENCY) ||
	       (instr->op == HLO_TRANSPOSE && moves_nothing(instr));
}

const HloInstr *
storage_origin(const HloInstr *instr)
{
	for (int i = 0; i < MOST_VIEWS_FOLLOWED && storage_is_view(instr); i++)
		instr = instr->operands[0];
	return instr;
}

size_t
storage_n_results(const HloComputation *body)
{
	return body->root->op == HLO_TUPLE ? body->root->n_operands : 1;
}

const HloInstr *
storage_result(const HloComputation *body, size_t result)
{
	return storage_origin(body->root->op == HLO_TUPLE ? body->root->operands[result] : body->root);
}

bool
storage_updates_in_place(const HloInstr *instr)
{
	return instr->op == HLO_DYNAMIC_UPDATE_SLICE || instr->op == HLO_SCATTER;
}
