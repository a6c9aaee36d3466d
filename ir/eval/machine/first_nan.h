/* Where the NaN in a result starts. Each element is followed on its own, so a NaN that a select discards and
 * an infinity that does no harm are not blamed. */
#ifndef HLOSH_IR_EVAL_MACHINE_FIRST_NAN_H
#define HLOSH_IR_EVAL_MACHINE_FIRST_NAN_H

#include "ir/eval/machine/eval.h"

/* A call, fusion, conditional or loop that was running. */
typedef struct {
	const HloInstr *instr;
	int64_t iteration; /* of a loop, from 1; its condition counts with the iteration that it tests for */
} HloCaller;

/* One run of an instruction that made a NaN or an infinity, or the constant or argument that held it. */
typedef struct {
	const HloInstr *instr; /* NULL: there is none */
	bool is_nan, is_given;
	size_t device;
	GArray *callers; /* of HloCaller, the outermost first */
	HloValue *value;
	GPtrArray *operands;
} HloNanOrigin;

typedef struct {
	HloNanOrigin nan, infinity; /* with both, the NaN was made from the infinity */
	bool reaches_result;       /* otherwise they are those of the first NaN, or else the first infinity */
	GError *stopped;           /* why the run did not come to its result, or NULL */
	const HloInstr *subnormal; /* as in HloEvaluation */
} HloNanTrail;

/* Traces a NaN, or else an infinity, in the result or in what goes to the host. Of several it takes the one
 * that was made first. The options' observer is not called. */
HloNanTrail *hlo_trace_nan(const HloModule *module, const HloEvalOptions *options, GError **error);
void hlo_nan_trail_free(HloNanTrail *trail);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HloNanTrail, hlo_nan_trail_free)

/* The one to blame, or NULL: the infinity, unless that was given and only its use made the NaN. */
const HloNanOrigin *hlo_nan_trail_start(const HloNanTrail *trail);

#endif
