#include "passes/algsimp/rule.h"

#include <math.h>

#include "ir/types/element.h"

enum { LONGEST_SPLAT_CHAIN = 4 };

HloInstr *
operand_of_kind(Simplifier *s, const HloInstr *instr, size_t index, HloOpcode op)
{
	HloInstr *operand = instr->operands[index];
	if (operand->op != op || operand->shape->dynamic)
		return NULL;
	/* Under mixed precision any instruction may round, and so must stay. */
	const HloShape *input = operand->n_operands ? operand->operands[0]->shape : operand->shape;
	bool changes_type =
	    IS_ONE_OF(op, HLO_CONVERT, HLO_BITCAST_CONVERT, HLO_BITCAST, HLO_COMPLEX, HLO_TUPLE);
	if (input->dynamic || (input->type != operand->shape->type && !changes_type))
		return NULL;
	const char *must_stay = why_must_stay(operand);
	if (!must_stay && op != HLO_TUPLE && hlo_instr_sharding(operand) &&
	    !hlo_sharding_equal(hlo_instr_sharding(operand), hlo_instr_sharding(instr)))
		must_stay = "it has a sharding of its own";
	if (must_stay && !s->held_back)
		s->held_back = hlo_arena_printf(&rewrite_trace(s->rw)->arena, "%%%s cannot be bypassed: %s",
		                                operand->name, must_stay);
	return operand;
}

const HloLiteral *
splat_of(const HloInstr *value)
{
	HloType type = value->shape->type;
	for (int hops = 0;
	     hops < LONGEST_SPLAT_CHAIN && (value->op == HLO_BROADCAST || value->op == HLO_RESHAPE); hops++)
		value = value->operands[0];
	if (value->op != HLO_CONSTANT || value->literal->elided || value->shape->type != type ||
	    value->shape->count < 1)
		return NULL;
	const char *data = value->literal->data;
	size_t width = (size_t)hlo_types[type].bytes;
	return memcmp(data, data + width, (size_t)value->shape->bytes - width) == 0 ? value->literal : NULL;
}

bool
is_filled_with(const HloInstr *value, double number)
{
	const HloLiteral *splat = hlo_type_is_complex(value->shape->type) ? NULL : splat_of(value);
	if (!splat)
		return false;
	double element = hlo_element_double(value->shape->type, splat->data, 0);
	return element == number &&
	       (!hlo_type_is_float(value->shape->type) || !signbit(element) == !signbit(number));
}

G_GNUC_PRINTF(4, 0)
static bool
finish(Simplifier *s, HloInstr *instr, HloInstr *with, const char *why, va_list args)
{
	g_autofree char *reason = g_strdup_vprintf(why, args);
	if (s->held_back)
		return rewrite_decline(s->rw, "%s; but %s", reason, s->held_back);
	if (!require_replaceable(s->rw, instr, with))
		return false;
	replace_and_clean(s->rw, instr, with);
	return rewrite_done(s->rw, "%s", reason);
}

bool
become(Simplifier *s, HloInstr *instr, HloInstr *with, const char *why, ...)
{
	va_list args;
	va_start(args, why);
	bool done = finish(s, instr, with, why, args);
	va_end(args);
	return done;
}

bool
become_new(Simplifier *s, HloInstr *instr, HloNewInstr what, const char *why, ...)
{
	what.shape = instr->shape;
	HloInstr *with = add_part(instr, what);
	hlo_set_attr(with, HLO_ATTR_FRONTEND_ATTRIBUTES, hlo_instr_attr(instr, HLO_ATTR_FRONTEND_ATTRIBUTES));
	hlo_set_attr(with, HLO_ATTR_ORIGIN, hlo_instr_attr(instr, HLO_ATTR_ORIGIN));
	va_list args;
	va_start(args, why);
	bool done = finish(s, instr, with, why, args);
	va_end(args);
	return done;
}

bool
skip_inner(Simplifier *s, HloInstr *instr, const HloInstr *inner, const char *why)
{
	return become_new(s, instr, (HloNewInstr){ .op = instr->op, HLO_OPERANDS(inner->operands[0]) },
	                  "%%%s %s", inner->name, why);
}

HloInstr *
add_part(HloInstr *instr, HloNewInstr what)
{
	what.origin = instr;
	HloInstr *part = hlo_add(instr->computation, instr, &what);
	hlo_set_attr(part, HLO_ATTR_METADATA, hlo_instr_attr(instr, HLO_ATTR_METADATA));
	return part;
}

HloNewInstr
filled_with(HloInstr *instr, double number)
{
	HloArena *arena = &instr->computation->module->arena;
	const HloShape *scalar = hlo_shape_scalar(instr->shape->type);
	const HloLiteral *literal = hlo_literal_filled(arena, scalar, number);
	HloInstr *constant =
	    add_part(instr, (HloNewInstr){ .op = HLO_CONSTANT, .shape = scalar, .literal = literal });
	return broadcast_of(hlo_arena_copy(arena, &constant, sizeof(HloInstr *)), (HloInts){ 0 });
}

/* An interned attribute's `canonical` points at itself, and so serves as a list of one. */
HloNewInstr
with_ints(HloOpcode op, HloInstr *const *operand, HloAttrKey key, HloInts values)
{
	return (HloNewInstr){ .op = op,
		              .operands = operand,
		              .n_operands = 1,
		              .attrs = { &hlo_attr_of_ints(key, values)->canonical, 1 } };
}

HloNewInstr
broadcast_of(HloInstr *const *operand, HloInts dimensions)
{
	return with_ints(HLO_BROADCAST, operand, HLO_ATTR_DIMENSIONS, dimensions);
}
