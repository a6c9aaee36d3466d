/* Transfers to and from the host, between two devices, and between memories. */
#include "ir/verify/infer/rules.h"

static const HloShape *
with_token(const HloShape *data, GError **error)
{
	const HloShape *pair[] = { data, hlo_shape_scalar(HLO_TOKEN_TYPE) };
	return result_tuple(pair, 2, error);
}

/* What a send or a recv hands to its second half. */
static const HloShape *
in_flight(const HloShape *data, GError **error)
{
	const HloShape *triple[] = { data, hlo_shape_scalar(HLO_U32_TYPE), hlo_shape_scalar(HLO_TOKEN_TYPE) };
	return result_tuple(triple, 3, error);
}

const HloShape *
infer_infeed(const HloInstr *instr, GError **error)
{
	return expect_tuple_result(instr, 1, error) ? with_token(instr->shape->elements[0], error) : NULL;
}

const HloShape *
infer_outfeed(const HloInstr *instr, GError **error)
{
	const HloAttr *declared = hlo_instr_attr(instr, HLO_ATTR_OUTFEED_SHAPE);
	if (declared && !expect_operand(instr, 0, declared->shape, HLO_MATCH_EXACT_TYPES, error))
		return NULL;
	return hlo_shape_scalar(HLO_TOKEN_TYPE);
}

const HloShape *
infer_send(const HloInstr *instr, GError **error)
{
	return in_flight(operand_shape(instr, 0), error);
}

const HloShape *
infer_recv(const HloInstr *instr, GError **error)
{
	return expect_tuple_result(instr, 1, error) ? in_flight(instr->shape->elements[0], error) : NULL;
}

const HloShape *
infer_recv_done(const HloInstr *instr, GError **error)
{
	return expect_tuple(instr, 0, 1, error) ? with_token(operand_shape(instr, 0)->elements[0], error)
	                                        : NULL;
}

/* The destination, the source and a context. */
const HloShape *
infer_copy_start(const HloInstr *instr, GError **error)
{
	const HloShape *data = operand_shape(instr, 0);
	const HloShape *triple[] = { data, data, hlo_shape_scalar(HLO_U32_TYPE) };
	return result_tuple(triple, 3, error);
}

const HloShape *
infer_copy_done(const HloInstr *instr, GError **error)
{
	return expect_tuple(instr, 0, 2, error) ? operand_shape(instr, 0)->elements[0] : NULL;
}
