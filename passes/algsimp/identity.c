/* Arithmetic that changes nothing, or whose result is known. */
#include <math.h>

#include "passes/algsimp/rule.h"

static bool
is_float(const HloInstr *instr)
{
	return hlo_type_is_float(instr->shape->type);
}

static const HloInstr *
negation_at(Simplifier *s, const HloInstr *instr, size_t index)
{
	const HloInstr *negation = operand_of_kind(s, instr, index, HLO_NEGATE);
	if (negation && !has_sign_and_zero(negation->shape->type) && !s->held_back)
		s->held_back = "f8e8m0fnu has no sign, so a negation is NaN";
	return negation;
}

/* Replaces it by one operand if the other, the right one unless the opcode commutes, is all `neutral`. */
static bool
drop_neutral(Simplifier *s, HloInstr *instr, double neutral)
{
	for (size_t side = 0; side <= hlo_op_is(instr->op, HLO_OP_COMMUTATIVE); side++) {
		HloInstr *kept = instr->operands[side], *other = instr->operands[1 - side];
		if (!is_filled_with(other, neutral))
			continue;
		if (other->shape->type != kept->shape->type)
			return rewrite_decline(
			    s->rw,
			    "its operands differ in precision, and the backend decides in which it computes");
		return become(s, instr, kept, "%%%s is all %g, so the result is %%%s", other->name, neutral,
		              kept->name);
	}
	return false;
}

static bool
add_zero(Simplifier *s, HloInstr *instr)
{
	return drop_neutral(s, instr, instr->op == HLO_ADD && is_float(instr) ? -0.0 : 0.0);
}

static bool
add_positive_zero(Simplifier *s, HloInstr *instr)
{
	return is_float(instr) && drop_neutral(s, instr, 0.0);
}

static bool
times_one(Simplifier *s, HloInstr *instr)
{
	return drop_neutral(s, instr, 1);
}

static bool
times_zero(Simplifier *s, HloInstr *instr)
{
	for (size_t side = 0; side < 2 && hlo_type_is_integer(instr->shape->type); side++)
		if (is_filled_with(instr->operands[side], 0))
			return become(s, instr, instr->operands[side], "%%%s is all 0, and so is the product",
			              instr->operands[side]->name);
	return false;
}

static bool
cancel_self(Simplifier *s, HloInstr *instr)
{
	return instr->operands[0] == instr->operands[1] && hlo_type_is_integer(instr->shape->type) &&
	       become_new(s, instr, filled_with(instr, 0),
	                  "both operands are one integer, which cancels itself");
}

static bool
same_operand(Simplifier *s, HloInstr *instr)
{
	return instr->operands[0] == instr->operands[1] &&
	       become(s, instr, instr->operands[0], "both operands are %%%s", instr->operands[0]->name);
}

/* A double holds the limits of integers up to 32 bits exactly. */
static bool
no_bound(Simplifier *s, HloInstr *instr)
{
	const HloTypeInfo *type = &hlo_types[instr->shape->type];
	bool wants_least = instr->op == HLO_MAXIMUM;
	if (type->kind == HLO_CLASS_FLOAT)
		return drop_neutral(s, instr, wants_least ? -INFINITY : INFINITY);
	if (type->kind == HLO_CLASS_UNSIGNED && (wants_least || type->bits <= 32))
		return drop_neutral(s, instr, wants_least ? 0 : ldexp(1, type->bits) - 1);
	if (type->kind == HLO_CLASS_SIGNED && type->bits <= 32)
		return drop_neutral(s, instr,
		                    wants_least ? -ldexp(1, type->bits - 1) : ldexp(1, type->bits - 1) - 1);
	return false;
}

static bool
undo_twice(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner =
	    instr->op == HLO_NEGATE ? negation_at(s, instr, 0) : operand_of_kind(s, instr, 0, instr->op);
	return inner && become(s, instr, inner->operands[0], "it undoes %%%s, which leaves %%%s", inner->name,
	                       inner->operands[0]->name);
}

static bool
repeat(Simplifier *s, HloInstr *instr)
{
	HloInstr *inner = instr->operands[0];
	return inner->op == instr->op &&
	       become(s, instr, inner, "%%%s has done the same already", inner->name);
}

/* Not for complex numbers, whose order is undefined where a part is NaN. */
static bool
repeat_bound(Simplifier *s, HloInstr *instr)
{
	for (size_t side = 0; side < 2 && !hlo_type_is_complex(instr->shape->type); side++) {
		HloInstr *inner = instr->operands[side], *bound = instr->operands[1 - side];
		if (inner->op == instr->op && (inner->operands[0] == bound || inner->operands[1] == bound))
			return become(s, instr, inner, "%%%s has taken in %%%s already", inner->name,
			              bound->name);
	}
	return false;
}

static bool
abs_of_negation(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner = negation_at(s, instr, 0);
	return inner && become_new(s, instr, (HloNewInstr){ .op = HLO_ABS, HLO_OPERANDS(inner->operands[0]) },
	                           "the sign that %%%s gives is dropped", inner->name);
}

static bool
add_negation(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner = negation_at(s, instr, 1);
	HloOpcode opposite = instr->op == HLO_ADD ? HLO_SUBTRACT : HLO_ADD;
	return inner && inner->n_uses == 1 &&
	       become_new(
	           s, instr,
	           (HloNewInstr){ .op = opposite, HLO_OPERANDS(instr->operands[0], inner->operands[0]) },
	           "%s takes over the sign change of %%%s", hlo_ops[opposite].name, inner->name);
}

static bool
log_of_exp(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner = is_float(instr) ? operand_of_kind(s, instr, 0, HLO_EXPONENTIAL) : NULL;
	return inner && become(s, instr, inner->operands[0], "it undoes %%%s, which leaves %%%s", inner->name,
	                       inner->operands[0]->name);
}

static bool
power_of_two(Simplifier *s, HloInstr *instr)
{
	return is_float(instr) && is_filled_with(instr->operands[1], 2) &&
	       become_new(
	           s, instr,
	           (HloNewInstr){ .op = HLO_MULTIPLY, HLO_OPERANDS(instr->operands[0], instr->operands[0]) },
	           "the exponent is 2");
}

static bool
part_of_complex(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner = operand_of_kind(s, instr, 0, HLO_COMPLEX);
	HloInstr *part = inner ? inner->operands[instr->op == HLO_IMAG] : NULL;
	return part && become(s, instr, part, "that part of %%%s is %%%s", inner->name, part->name);
}

const AlgsimpRule identity_rules[] = {
	EXACT_RULE("add-zero", "x + 0 and x - 0 are x; for floats x + -0", add_zero, HLO_ADD, HLO_SUBTRACT),
	INEXACT_RULE("add-positive-zero", "x + 0 is x, although -0 + 0 is 0", add_positive_zero, HLO_ADD),
	EXACT_RULE("times-one", "x * 1, x / 1 and x to the power 1 are x", times_one, HLO_MULTIPLY,
	           HLO_DIVIDE, HLO_POWER),
	EXACT_RULE("times-zero", "an integer times 0 is 0", times_zero, HLO_MULTIPLY),
	EXACT_RULE("cancel-self", "x - x and x xor x are 0 for integers", cancel_self, HLO_SUBTRACT, HLO_XOR),
	EXACT_RULE("same-operand", "max, min, and, or of x and x are x", same_operand, HLO_MAXIMUM,
	           HLO_MINIMUM, HLO_AND, HLO_OR),
	EXACT_RULE("no-bound", "max with the least value, or min with the greatest, is x", no_bound,
	           HLO_MAXIMUM, HLO_MINIMUM),
	EXACT_RULE("repeat-bound", "max(max(x, y), y) is max(x, y); also min, and, or", repeat_bound,
	           HLO_MAXIMUM, HLO_MINIMUM, HLO_AND, HLO_OR),
	EXACT_RULE("undo-twice", "negate or not, twice, is x", undo_twice, HLO_NEGATE, HLO_NOT),
	EXACT_RULE("repeat", "abs or a rounding, twice, is the first", repeat, HLO_ABS, HLO_FLOOR, HLO_CEIL,
	           HLO_ROUND_NEAREST_AFZ, HLO_ROUND_NEAREST_EVEN),
	EXACT_RULE("abs-of-negation", "abs(-x) is abs(x)", abs_of_negation, HLO_ABS),
	EXACT_RULE("add-negation", "x + -y is x - y, and x - -y is x + y", add_negation, HLO_ADD,
	           HLO_SUBTRACT),
	INEXACT_RULE("log-of-exp", "log(exp(x)) is x", log_of_exp, HLO_LOG),
	INEXACT_RULE("square", "x to the power 2 is x * x", power_of_two, HLO_POWER),
	EXACT_RULE("part-of-complex", "real or imag of complex(x, y) is x or y", part_of_complex, HLO_REAL,
	           HLO_IMAG),
	{ .apply = NULL },
};
