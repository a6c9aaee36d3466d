/* Bit operations, comparisons and selects whose outcome is known, and tuples. */
#include "passes/algsimp/rule.h"

static bool
with_zero(Simplifier *s, HloInstr *instr)
{
	for (size_t side = 0; side <= hlo_op_is(instr->op, HLO_OP_COMMUTATIVE); side++) {
		HloInstr *zero = instr->operands[1 - side],
		         *result = instr->op == HLO_AND ? zero : instr->operands[side];
		if (is_filled_with(zero, 0))
			return become(s, instr, result, "%%%s has no bit set, so the result is %%%s",
			              zero->name, result->name);
	}
	return false;
}

static bool
with_true(Simplifier *s, HloInstr *instr)
{
	for (size_t side = 0; side < 2 && instr->shape->type == HLO_PRED_TYPE; side++) {
		HloInstr *truth = instr->operands[1 - side],
		         *result = instr->op == HLO_OR ? truth : instr->operands[side];
		if (is_filled_with(truth, 1))
			return become(s, instr, result, "%%%s is all true, so the result is %%%s",
			              truth->name, result->name);
	}
	return false;
}

static bool
compare_self(Simplifier *s, HloInstr *instr)
{
	if (instr->operands[0] != instr->operands[1] || !hlo_type_is_integer(instr->operands[0]->shape->type))
		return false;
	int64_t direction = hlo_instr_int(instr, HLO_ATTR_DIRECTION, HLO_EQ);
	return become_new(s, instr, filled_with(instr, IS_ONE_OF(direction, HLO_EQ, HLO_LE, HLO_GE)),
	                  "it compares the integer %%%s with itself", instr->operands[0]->name);
}

static bool
select_known(Simplifier *s, HloInstr *instr)
{
	const HloInstr *choice = instr->operands[0];
	if (instr->operands[1] == instr->operands[2])
		return become(s, instr, instr->operands[1], "either way it gives %%%s",
		              instr->operands[1]->name);
	if (!splat_of(choice))
		return false;
	bool truth = is_filled_with(choice, 1);
	HloInstr *chosen = instr->operands[truth ? 1 : 2];
	return become(s, instr, chosen, "%%%s is all %s, so it gives %%%s", choice->name,
	              truth ? "true" : "false", chosen->name);
}

static bool
select_truth(Simplifier *s, HloInstr *instr)
{
	return instr->shape->type == HLO_PRED_TYPE && is_filled_with(instr->operands[1], 1) &&
	       is_filled_with(instr->operands[2], 0) &&
	       become(s, instr, instr->operands[0], "it gives true just where %%%s is true",
	              instr->operands[0]->name);
}

static bool
select_not(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner = operand_of_kind(s, instr, 0, HLO_NOT);
	return inner && become_new(s, instr,
	                           (HloNewInstr){ .op = HLO_SELECT,
	                                          HLO_OPERANDS(inner->operands[0], instr->operands[2],
	                                                       instr->operands[1]) },
	                           "swapping the branches does the work of %%%s", inner->name);
}

static bool
element_of_tuple(Simplifier *s, HloInstr *instr)
{
	const HloInstr *tuple = operand_of_kind(s, instr, 0, HLO_TUPLE);
	HloInstr *element = tuple ? tuple->operands[hlo_instr_int(instr, HLO_ATTR_INDEX, 0)] : NULL;
	return element &&
	       become(s, instr, element, "that element of %%%s is %%%s", tuple->name, element->name);
}

const AlgsimpRule logic_rules[] = {
	EXACT_RULE("with-zero", "x or 0, x xor 0 and a shift by 0 are x; x and 0 is 0", with_zero, HLO_AND,
	           HLO_OR, HLO_XOR, HLO_SHIFT_LEFT, HLO_SHIFT_RIGHT_ARITHMETIC, HLO_SHIFT_RIGHT_LOGICAL),
	EXACT_RULE("with-true", "x and true is x; x or true is true", with_true, HLO_AND, HLO_OR),
	EXACT_RULE("compare-self", "an integer compared with itself gives a constant", compare_self,
	           HLO_COMPARE),
	EXACT_RULE("select-known", "a select with a constant choice, or equal branches, is that branch",
	           select_known, HLO_SELECT),
	EXACT_RULE("select-truth", "select(p, true, false) is p", select_truth, HLO_SELECT),
	EXACT_RULE("select-not", "select(not p, x, y) is select(p, y, x)", select_not, HLO_SELECT),
	EXACT_RULE("element-of-tuple", "an element of a tuple just built is its operand", element_of_tuple,
	           HLO_GET_TUPLE_ELEMENT),
	{ .apply = NULL },
};
