/* Values that pass through unchanged: into and out of computations and tuples. */
#include "ir/graph/flaw.h"
#include "ir/verify/infer/rules.h"

const HloShape *
infer_get_tuple_element(const HloInstr *instr, GError **error)
{
	const HloShape *tuple = operand_shape(instr, 0);
	if (!expect_tuple(instr, 0, 1, error))
		return NULL;
	size_t index = (size_t)hlo_instr_int(instr, HLO_ATTR_INDEX, 0);
	if (index >= tuple->n_elements)
		return reject_attr(instr, HLO_ATTR_INDEX, error, "0 to %zu, for %s", tuple->n_elements - 1,
		                   hlo_shape_brief(tuple));
	return tuple->elements[index];
}

/* The callee takes `count` operands, from `first` on. */
static bool
expect_arguments(const HloInstr *instr, const HloComputation *callee, size_t first, size_t count,
                 GError **error)
{
	if (!expect_parameter_count(callee, count, error))
		return false;
	for (size_t i = 0; i < count; i++)
		if (!expect_parameter(callee, i, operand_shape(instr, first + i), HLO_MATCH_EXACT_TYPES,
		                      error))
			return false;
	return true;
}

const HloShape *
infer_call(const HloInstr *instr, GError **error)
{
	const HloComputation *callee = instr->called[0];
	/* A fusion may have spare operands at the end. */
	size_t count =
	    instr->op == HLO_FUSION ? MIN(instr->n_operands, callee->n_parameters) : instr->n_operands;
	return expect_arguments(instr, callee, 0, count, error) ? callee->root->shape : NULL;
}

const HloShape *
infer_while(const HloInstr *instr, GError **error)
{
	const HloComputation *body = instr->called[HLO_WHILE_BODY];
	const HloComputation *condition = instr->called[HLO_WHILE_CONDITION];
	const HloShape *state = operand_shape(instr, 0);
	bool valid = expect_arguments(instr, condition, 0, 1, error) &&
	             expect_root(condition, hlo_shape_scalar(HLO_PRED_TYPE), error) &&
	             expect_arguments(instr, body, 0, 1, error);
	if (valid && hlo_instr_flaw(instr))
		return instr->shape;
	return valid && expect_root(body, state, error) ? state : NULL;
}

static bool
expect_selector(const HloInstr *instr, GError **error)
{
	const HloShape *selector = operand_shape(instr, 0)->plain;
	if (instr->n_called == 0)
		return hlo_fail(error, "branches: expected at least 1, found 0");
	if (selector == hlo_shape_scalar(HLO_PRED_TYPE))
		return instr->n_called == 2 ||
		       hlo_fail(error, "branches: expected 2 for a pred[] selector, found %u",
		                instr->n_called);
	return selector == hlo_shape_scalar(HLO_S32_TYPE) ||
	       reject_operand(instr, 0, error, "pred[] or s32[]");
}

const HloShape *
infer_conditional(const HloInstr *instr, GError **error)
{
	if (!expect_selector(instr, error) || !expect_operand_count(instr, 1 + instr->n_called, error))
		return NULL;
	const HloShape *result = instr->called[0]->root->shape;
	for (size_t i = 0; i < instr->n_called; i++)
		if (!expect_arguments(instr, instr->called[i], 1 + i, 1, error) ||
		    !expect_root(instr->called[i], result, error))
			return NULL;
	return result;
}
