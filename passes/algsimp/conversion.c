/* Copies, converts and bitcasts. */
#include "passes/algsimp/rule.h"

/* XLA schedules after copy insertion, whose copies change no value but keep buffers apart. */
static void
spare_scheduled_copy(Simplifier *s, const HloInstr *instr)
{
	if (instr->op == HLO_COPY && hlo_module_is_scheduled(instr->computation->module) && !s->held_back)
		s->held_back =
		    "the module is scheduled, so the copy may protect a buffer that is overwritten";
}

static bool
same_shape(Simplifier *s, HloInstr *instr)
{
	HloInstr *input = instr->operands[0];
	spare_scheduled_copy(s, instr);
	return hlo_shape_compatible(instr->shape, input->shape) &&
	       become(s, instr, input, "%%%s already has this shape and layout", input->name);
}

static bool
copy_chain(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner = operand_of_kind(s, instr, 0, instr->op);
	spare_scheduled_copy(s, instr);
	return inner && !hlo_instr_attr(inner, HLO_ATTR_BACKEND_CONFIG) &&
	       !hlo_instr_attr(instr, HLO_ATTR_BACKEND_CONFIG) &&
	       skip_inner(s, instr, inner, "is an intermediate value that it can skip");
}

/* Between widths, a bitcast-convert adds or drops a dimension, and two such do not compose. */
static bool
bitcast_convert_chain(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner = operand_of_kind(s, instr, 0, HLO_BITCAST_CONVERT);
	return inner &&
	       (hlo_instr_is_elementwise(inner) || hlo_instr_is_elementwise(instr) ||
	        hlo_shape_compatible(instr->shape, inner->operands[0]->shape)) &&
	       skip_inner(s, instr, inner, "keeps every bit");
}

static int
value_bits(HloType type)
{
	return type == HLO_PRED_TYPE ? 1 : hlo_types[type].bits - (hlo_types[type].kind == HLO_CLASS_SIGNED);
}

/* Floats under 16 bits differ in their infinities and zeros, so none counts as holding another. */
static bool
holds_every_value(HloType wide, HloType narrow)
{
	const HloTypeInfo *to = &hlo_types[wide], *from = &hlo_types[narrow];
	if (to->kind == HLO_CLASS_FLOAT && to->bits >= 16) {
		if (from->kind == HLO_CLASS_FLOAT)
			return (to->exponent_bits > from->exponent_bits ||
			        (from->bits >= 16 && to->exponent_bits == from->exponent_bits)) &&
			       to->mantissa_bits >= from->mantissa_bits;
		return from->kind != HLO_CLASS_COMPLEX && value_bits(narrow) <= to->mantissa_bits + 1;
	}
	bool sign_fits = to->kind == HLO_CLASS_SIGNED || from->kind != HLO_CLASS_SIGNED;
	return hlo_type_is_integer(wide) && from->kind <= HLO_CLASS_UNSIGNED && sign_fits &&
	       value_bits(wide) >= value_bits(narrow);
}

/* An integer that goes through a float saturates where a direct convert would wrap. */
static bool
convert_chain(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner = operand_of_kind(s, instr, 0, HLO_CONVERT);
	if (!inner)
		return false;
	HloType first = inner->operands[0]->shape->type, middle = inner->shape->type,
	        last = instr->shape->type;
	bool saturates = !hlo_type_is_float(first) && hlo_type_is_float(middle) &&
	                 hlo_type_is_integer(last) && last != first;
	return holds_every_value(middle, first) && !saturates && skip_inner(s, instr, inner, "loses nothing");
}

static bool
excess_precision(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner = operand_of_kind(s, instr, 0, HLO_CONVERT);
	return inner && hlo_type_is_float(instr->shape->type) && hlo_type_is_float(inner->shape->type) &&
	       inner->operands[0]->shape->type == instr->shape->type &&
	       become(s, instr, inner->operands[0], "it converts back what %%%s rounded", inner->name);
}

const AlgsimpRule conversion_rules[] = {
	EXACT_RULE("same-shape",
	           "a copy, convert, bitcast or reshape to the same shape and layout is its operand",
	           same_shape, HLO_COPY, HLO_CONVERT, HLO_BITCAST, HLO_BITCAST_CONVERT, HLO_RESHAPE),
	EXACT_RULE("copy-chain", "two copies, or two bitcasts, are one", copy_chain, HLO_COPY, HLO_BITCAST),
	EXACT_RULE("bitcast-convert-chain", "two bitcast-converts are one", bitcast_convert_chain,
	           HLO_BITCAST_CONVERT),
	EXACT_RULE("convert-chain", "a convert that loses nothing merges into the next", convert_chain,
	           HLO_CONVERT),
	INEXACT_RULE("excess-precision", "a convert to a narrower float and back is x", excess_precision,
	             HLO_CONVERT),
	{ .apply = NULL },
};
