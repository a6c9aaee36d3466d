/* Shape inference. */
#ifndef HLOSH_IR_VERIFY_INFER_H
#define HLOSH_IR_VERIFY_INFER_H

#include "ir/graph/module.h"

/* The shape that an instruction's opcode, operands, attributes and callees give it, with the layouts that
 * XLA's parser would. What they leave open (a reshape's sizes, a dot's element type) comes from
 * `instr->shape`, which is NULL only when the reader asks about an opcode without HLO_OP_NEEDS_SHAPE,
 * other than a broadcast.
 * NULL with an error that says what was expected and found, without naming the instruction itself. */
const HloShape *hlo_infer_shape(const HloInstr *instr, GError **error);

#endif
