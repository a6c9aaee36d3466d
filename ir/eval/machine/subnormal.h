/* XLA's CPU backend runs with subnormal numbers flushed: its arithmetic reads and writes them as zero, while
 * moving data keeps them. It computes bf16 in f32, which flushes those too; the subnormals of narrower types
 * are normal there. Private to ir/eval/. */
#ifndef HLOSH_IR_EVAL_MACHINE_SUBNORMAL_H
#define HLOSH_IR_EVAL_MACHINE_SUBNORMAL_H

#include "ir/eval/kernels/kernel.h"

/* It does arithmetic, and does not just move elements or their bits. */
bool subnormals_matter(const HloInstr *instr);

/* Runs the kernel of such an instruction. Flushes if the options say so, and else tells the machine of the
 * first subnormal number. */
HloValue *kernel_minding_subnormals(Kernel *kernel, const Operation *op, GError **error);

#endif
