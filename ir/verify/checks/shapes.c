/* An instruction's written shape against the inferred one. */
#include "ir/verify/checks/checks.h"
#include "ir/verify/infer.h"

/* Arithmetic may round its result to another precision. What only hands a buffer on may not. */
static HloMatch
result_match(HloOpcode op)
{
	switch (op) {
	case HLO_CALL:
	case HLO_CONDITIONAL:
	case HLO_WHILE:
	case HLO_FUSION:
	case HLO_TUPLE:
	case HLO_GET_TUPLE_ELEMENT:
	case HLO_OPT_BARRIER:
	case HLO_DYNAMIC_UPDATE_SLICE:
	case HLO_COPY_START:
	case HLO_COPY_DONE:
	case HLO_ALL_REDUCE_DONE:
	case HLO_ASYNC_START:
	case HLO_ASYNC_UPDATE:
	case HLO_ASYNC_DONE: return HLO_MATCH_EXACT_TYPES;
	default: return HLO_MATCH_MIXED_PRECISION;
	}
}

static bool
expect_token_operand(const HloInstr *instr, GError **error)
{
	switch (instr->op) {
	case HLO_INFEED:
	case HLO_OUTFEED:
	case HLO_ADD_DEPENDENCY: return expect_scalar(instr, instr->n_operands - 1, HLO_TOKEN_TYPE, error);
	default: return true;
	}
}

bool
check_shape(G_GNUC_UNUSED Verifier *verifier, const HloInstr *instr, GError **error)
{
	if (instr->shape->count == HLO_UNBOUNDED)
		return reject_result(instr, error, "a size or a bound for each dimension");
	const HloShape *expected = hlo_infer_shape(instr, error);
	if (!expected || !expect_token_operand(instr, error))
		return false;
	if (hlo_shape_compatible(expected, instr->shape) ||
	    hlo_shapes_match(expected, instr->shape, result_match(instr->op)))
		return true;
	g_autofree char *mismatch = hlo_describe_mismatch(expected, instr->shape, result_match(instr->op));
	return hlo_fail(error, "result: %s", mismatch);
}
