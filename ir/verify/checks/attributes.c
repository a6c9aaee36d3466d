/* Attributes that have no part in an instruction's shape. */
#include "ir/verify/checks/checks.h"

static bool
check_comparison_type(const HloInstr *instr, int64_t type, GError **error)
{
	const HloShape *compared = operand_shape(instr, 0);
	HloTypeClass kind = hlo_types[compared->type].kind;
	const char *expected = NULL;
	if (kind == HLO_CLASS_SIGNED)
		expected = type == HLO_COMPARE_SIGNED ? NULL : "SIGNED";
	else if (kind == HLO_CLASS_UNSIGNED || kind == HLO_CLASS_PRED)
		expected = type == HLO_COMPARE_UNSIGNED ? NULL : "UNSIGNED";
	else if (type != HLO_COMPARE_FLOAT && type != HLO_COMPARE_TOTALORDER)
		expected = "FLOAT or TOTALORDER";
	return !expected || reject_attr(instr, HLO_ATTR_COMPARISON_TYPE, error, "%s for %s", expected,
	                                hlo_shape_brief(compared));
}

static bool
check_composite(const HloInstr *instr, GError **error)
{
	const char *name = hlo_instr_frontend_attribute(instr, "composite.name");
	const char *version = hlo_instr_frontend_attribute(instr, "composite.version");
	const char *attributes = hlo_instr_frontend_attribute(instr, "composite.attributes");
	const char *expected = NULL;
	if (!name || !*name)
		expected = "a composite.name";
	else if (version && !g_ascii_string_to_unsigned(version, 10, 0, G_MAXINT64, NULL, NULL))
		expected = "a composite.version of 0 or more";
	else if (attributes && !*attributes)
		expected = "composite.attributes that are not empty";
	return !expected || reject_attr(instr, HLO_ATTR_FRONTEND_ATTRIBUTES, error, "%s", expected);
}

static bool
check_layout_constraints(const HloInstr *instr, const HloShape *constraints, GError **error)
{
	if (constraints->n_elements != instr->n_operands)
		return reject_attr(instr, HLO_ATTR_OPERAND_LAYOUT_CONSTRAINTS, error,
		                   "a shape for each of %u operands", instr->n_operands);
	for (size_t i = 0; i < instr->n_operands; i++)
		if (!expect_operand(instr, i, constraints->elements[i], HLO_MATCH_EXACT_TYPES, error))
			return false;
	return true;
}

/* A buffer and the array that it holds are one piece of memory. */
static const HloShape *
unboxed(const HloShape *shape)
{
	return shape->type == HLO_BUFFER_TYPE ? shape->elements[0] : shape;
}

static bool
check_operand_alias(const HloInstr *instr, const HloAlias *alias, GError **error)
{
	const HloAttrKey key = HLO_ATTR_OUTPUT_TO_OPERAND_ALIASING;
	if ((uint64_t)alias->operand >= instr->n_operands)
		return reject_attr(instr, key, error, "operand numbers below %u", instr->n_operands);
	const HloShape *output = aliased_part(instr->shape, alias->output, key, error);
	const HloShape *operand = operand_shape(instr, (size_t)alias->operand);
	const HloShape *input = output ? aliased_part(operand, alias->index, key, error) : NULL;
	if (!input)
		return false;
	bool bound_later = instr->op == HLO_ASYNC_START && output->n_leaves == 0;
	return bound_later || hlo_shapes_match(unboxed(input), unboxed(output), HLO_MATCH_EXACT_TYPES) ||
	       hlo_fail(error, "%s: expected a result like the operand that it overwrites, %s, found %s",
	                hlo_attr_info[key].name, hlo_shape_brief(input), hlo_shape_brief(output));
}

static bool
check_attribute(Verifier *verifier, const HloInstr *instr, const HloAttr *attr, GError **error)
{
	switch (attr->key) {
	case HLO_ATTR_COMPARISON_TYPE: return check_comparison_type(instr, attr->integer, error);
	case HLO_ATTR_IS_COMPOSITE: return !attr->integer || check_composite(instr, error);
	case HLO_ATTR_OPERAND_LAYOUT_CONSTRAINTS: return check_layout_constraints(instr, attr->shape, error);
	case HLO_ATTR_OUTPUT_TO_OPERAND_ALIASING:
		/* An update numbers the operands of its whole chain. */
		for (size_t i = 0; instr->op != HLO_ASYNC_UPDATE && i < attr->aliases.n; i++)
			if (!check_operand_alias(instr, &attr->aliases.at[i], error))
				return false;
		return true;
	case HLO_ATTR_PARAMETER_REPLICATION:
		return instr->op != HLO_PARAMETER ||
		       expect_length(instr, attr->key, instr->shape->n_leaves, error);
	case HLO_ATTR_RESULT_ACCURACY:
		return hlo_op_is(instr->op, HLO_OP_TRANSCENDENTAL) || instr->op == HLO_UNKNOWN ||
		       reject_attr(instr, attr->key, error, "none on a %s", hlo_instr_opcode_name(instr));
	case HLO_ATTR_UNKNOWN:
		if (instr->op != HLO_UNKNOWN)
			verifier_warn(verifier, instr,
			              "unknown attribute '%s', so passes leave the instruction alone",
			              hlo_attr_name(attr));
		return true;
	default: return true;
	}
}

bool
check_attributes(Verifier *verifier, const HloInstr *instr, GError **error)
{
	if (hlo_instr_is_missing(instr))
		verifier_warn(verifier, instr, "a placeholder for a part that the text leaves out");
	else if (instr->op == HLO_UNKNOWN)
		verifier_warn(verifier, instr,
		              "unknown opcode '%s', so it is not checked and passes leave it alone",
		              hlo_instr_opcode_name(instr));
	for (size_t i = 0; i < instr->attrs.n; i++)
		if (!check_attribute(verifier, instr, instr->attrs.at[i], error))
			return false;
	return true;
}
