/* Passes give no metadata to what they add, or only to the last of the instructions that replace another. So
 * an instruction without any most likely works for its user, and failing that on its largest operand. */
#include "ir/source/inference.h"

/* Any further, and one line would spread over a module that has lost most of its metadata. */
enum { FARTHEST_NEIGHBOUR = 6 };

typedef struct {
	LocalSource *all;
	bool has_lines;
} Inference;

static bool
is_known(Inference inference, const HloInstr *instr)
{
	const LocalSource *local = &inference.all[instr->id];
	return inference.has_lines ? local->known.stack || local->is_operation
	                           : local->known.basis != HLO_FROM_NOWHERE;
}

/* A name of its own stays. XLA names some instructions after themselves, which says nothing. */
static bool
take_from(Inference inference, const HloInstr *instr, const HloInstr *donor, HloBasis basis)
{
	if (!donor || !is_known(inference, donor) || inference.all[donor->id].distance >= FARTHEST_NEIGHBOUR)
		return false;
	LocalSource *own = &inference.all[instr->id], given = inference.all[donor->id];
	if (!own->head || own->head == own->known.primitive) {
		own->known = given.known;
		own->head = given.head;
		own->is_helper = given.is_helper;
		own->is_operation = given.is_operation;
	}
	own->known.stack = given.known.stack;
	own->known.basis = basis;
	own->known.donor = given.distance ? given.known.donor : hlo_intern_string(hlo_text(donor->name));
	own->distance = basis == HLO_FROM_CONTENTS ? given.distance : given.distance + 1;
	return true;
}

/* Constants are merged across the whole program, so their lines say nothing about a user. */
static bool
is_made_from_nothing(const HloInstr *instr)
{
	const HloInstr *seed = instr->op == HLO_BROADCAST ? instr->operands[0] : instr;
	return seed->op == HLO_CONSTANT || seed->op == HLO_IOTA;
}

static void
take_from_contents(Inference inference, const HloInstr *instr)
{
	if (instr->op != HLO_FUSION && instr->op != HLO_CALL && instr->op != HLO_ASYNC_START)
		return;
	for (const HloInstr *inner = instr->n_called ? instr->called[0]->root : NULL; inner;
	     inner = inner->prev)
		if ((!is_made_from_nothing(inner) || inner == inner->computation->root) &&
		    take_from(inference, instr, inner, HLO_FROM_CONTENTS))
			return;
}

static void
take_from_user(Inference inference, const HloInstr *instr, bool through_tuples)
{
	for (size_t i = 0; i < instr->n_uses; i++) {
		const HloInstr *user = instr->uses[i].user;
		if ((through_tuples || user->op != HLO_TUPLE) &&
		    take_from(inference, instr, user, HLO_FROM_USER))
			return;
	}
}

/* The operand that most of its value comes from. A tuple has none, since its elements are unrelated. */
static const HloInstr *
main_operand(const HloInstr *instr)
{
	const HloInstr *largest = NULL;
	for (size_t i = 0; instr->op != HLO_TUPLE && i < instr->n_operands; i++) {
		const HloInstr *operand = instr->operands[i];
		if (!is_made_from_nothing(operand) && operand->op != HLO_TUPLE &&
		    operand->op != HLO_PARAMETER &&
		    (!largest || operand->shape->bytes > largest->shape->bytes))
			largest = operand;
	}
	return largest;
}

void
infer_within(const HloComputation *computation, LocalSource *all, bool has_lines)
{
	Inference inference = { all, has_lines };
	HLO_EACH_INSTR (instr, computation)
		if (!is_known(inference, instr))
			take_from_contents(inference, instr);
	HLO_EACH_INSTR_REVERSED (instr, computation)
		if (!is_known(inference, instr) && instr->op != HLO_PARAMETER && instr->op != HLO_TUPLE)
			take_from_user(inference, instr, false);
	HLO_EACH_INSTR (instr, computation)
		if (!is_known(inference, instr))
			take_from(inference, instr, main_operand(instr), HLO_FROM_OPERAND);
	/* What is left may prepare the state of a loop. */
	HLO_EACH_INSTR_REVERSED (instr, computation) {
		bool feeds_control_flow = instr->n_uses && is_control_flow(instr->uses[0].user);
		if (!is_known(inference, instr) &&
		    (instr->op == HLO_TUPLE ? feeds_control_flow : instr->op != HLO_PARAMETER))
			take_from_user(inference, instr, true);
	}
}
