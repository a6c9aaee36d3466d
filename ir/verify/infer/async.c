/* An asynchronous call carries ((operands), result, context...) from its start to its done. A start may leave
 * later operands, and the result, for an update to bind. */
#include "ir/verify/infer/rules.h"

static bool
is_unbound(const HloShape *shape)
{
	return hlo_shape_is_tuple(shape) && shape->n_elements == 0;
}

const HloShape *
infer_async_start(const HloInstr *instr, GError **error)
{
	const HloComputation *callee = instr->called[0];
	if (!expect_tuple_result(instr, 2, error))
		return NULL;
	if (instr->n_operands > callee->n_parameters &&
	    !expect_parameter_count(callee, instr->n_operands, error))
		return NULL;
	for (size_t i = 0; i < instr->n_operands; i++)
		if (!expect_parameter(callee, i, operand_shape(instr, i), HLO_MATCH_EXACT_TYPES, error))
			return NULL;
	const HloShape *written = instr->shape->elements[1];
	return result_in_flight(instr, result_operand_tuple(instr, instr->n_operands, error),
	                        is_unbound(written) ? written : callee->root->shape, error);
}

const HloShape *
infer_async_update(const HloInstr *instr, GError **error)
{
	const HloShape *state = operand_shape(instr, 0);
	if (!expect_tuple(instr, 0, 2, error) || !expect_tuple_result(instr, 2, error))
		return NULL;
	const HloShape *bound = state->elements[0], *result = state->elements[1];
	size_t n_bound = bound->n_elements, n_more = instr->n_operands - 1;
	g_autofree const HloShape **operands = g_new(const HloShape *, n_bound + n_more + 1);
	for (size_t i = 0; i < n_bound + n_more; i++)
		operands[i] = i < n_bound ? bound->elements[i] : operand_shape(instr, 1 + i - n_bound);
	return result_in_flight(instr, n_more ? result_tuple(operands, n_bound + n_more, error) : bound,
	                        is_unbound(result) ? instr->shape->elements[1] : result, error);
}

/* Of an asynchronous call or collective. */
const HloShape *
infer_done(const HloInstr *instr, GError **error)
{
	if (!expect_tuple(instr, 0, 2, error))
		return NULL;
	const HloShape *result = operand_shape(instr, 0)->elements[1];
	return instr->op == HLO_ASYNC_DONE && is_unbound(result) ? instr->shape : result;
}
