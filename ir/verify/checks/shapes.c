/* An instruction's written shape against the inferred one. */
#include "ir/verify/checks/checks.h"
#include "ir/verify/infer.h"

bool
check_shape(const HloInstr *instr, GError **error)
{
	HloOpcode op = instr->op;
	if (instr->shape->count == HLO_UNBOUNDED)
		return reject_result(instr, error, "a size or a bound for each dimension");
	const HloShape *expected = hlo_infer_shape(instr, error);
	bool takes_token = op == HLO_INFEED || op == HLO_OUTFEED || op == HLO_ADD_DEPENDENCY;
	if (!expected || (takes_token && !expect_scalar(instr, instr->n_operands - 1, HLO_TOKEN_TYPE, error)))
		return false;
	/* Arithmetic may round its result to another precision. */
	HloMatch match = hlo_op_is(op, HLO_OP_KEEPS_TYPE) ? HLO_MATCH_EXACT_TYPES : HLO_MATCH_MIXED_PRECISION;
	if (hlo_shapes_match(expected, instr->shape, match))
		return true;
	g_autofree char *mismatch = hlo_describe_mismatch(expected, instr->shape, match);
	return hlo_fail(error, "result: %s", mismatch);
}
