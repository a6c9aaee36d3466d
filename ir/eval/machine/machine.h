/* The state of a run. Each device has a stack of frames, and runs until it must wait for another.
 * Private to ir/eval/. */
#ifndef HLOSH_IR_EVAL_MACHINE_MACHINE_H
#define HLOSH_IR_EVAL_MACHINE_MACHINE_H

#include "ir/eval/kernels/kernel.h"
#include "ir/eval/machine/plan.h"

typedef struct EvalFrame EvalFrame;
struct EvalFrame {
	EvalFrame *caller;
	const ComputationPlan *plan;
	GPtrArray *arguments; /* NULL for the entry */
	uint64_t context_hash;

	/* The current step. */
	uint32_t at;
	bool begun;
	GPtrArray *operands;
	HloValue *answer;   /* from its callee, or from other devices */
	int64_t iterations; /* of a loop */
	bool testing;       /* the callee is a loop's condition */
	bool from_whole;    /* for ir/eval/machine/jitter.c */
	bool posted;        /* a permute has sent its data */

	HloValue *values[]; /* by step */
};

typedef struct {
	size_t number;
	EvalFrame *top; /* NULL once it has finished */
	HloValue *result;
	GPtrArray *outputs;
	bool embedded; /* it runs a callee for a kernel, and so cannot wait */
} EvalDevice;

struct EvalMachine {
	const HloEvalOptions *options;
	HloEvalBudget budget;
	EvalPlan plan;
	HloDevices counts;
	HloMesh mesh;
	HloDisagreement disagreement;
	EvalDevice *devices; /* NULL when one instruction runs on no device in particular */
	size_t n_devices;
	size_t running;       /* the number of the device whose turn it is */
	GPtrArray *constants; /* holds those of the steps */
	HloSetsCache *sets;
	GHashTable *queues; /* see transfer.c */
	double work, expected_work;
	const HloInstr *subnormal;
	unsigned embedded_depth;
	uint64_t
	    advances; /* steps begun or finished; if a round of all devices adds none, they are deadlocked */
};

typedef enum { STEP_DONE, STEP_PENDING, STEP_STOPPED, STEP_FAILED } EvalOutcome;
#define step_decline(...) (kernel_decline(__VA_ARGS__), STEP_FAILED)

static inline const HloInstr *
frame_instr(const EvalFrame *frame)
{
	return frame->plan->steps[frame->at].instr;
}

static inline HloValue **
frame_operands(const EvalFrame *frame)
{
	return (HloValue **)frame->operands->pdata;
}

/* Takes over `arguments`. */
void device_enter(EvalDevice *device, const ComputationPlan *plan, GPtrArray *arguments);
void device_clear(EvalDevice *device);

/* Until it has finished (STEP_DONE), must wait (STEP_PENDING), is stopped by the observer, or fails. */
EvalOutcome device_run(EvalMachine *machine, EvalDevice *device, GError **error);

/* Runs an embedded device to its end, clears it, and gives its result. */
HloValue *device_finish(EvalMachine *machine, EvalDevice *device, GError **error);

/* Each is tried on the current step until it is no longer pending, and leaves the value in `answer`. */
EvalOutcome step_collective(EvalMachine *machine, EvalDevice *device, GError **error);
EvalOutcome step_permute(EvalMachine *machine, EvalDevice *device, GError **error);
EvalOutcome step_border(EvalMachine *machine, EvalDevice *device, GError **error);
EvalOutcome step_transfer(EvalMachine *machine, EvalDevice *device, GError **error);

/* The lone operand, or a tuple of the operands, as `shape` has it. */
HloValue *frame_packed_operands(const EvalFrame *frame, const HloShape *shape);

/* Takes over `result`. The value of the first half of an asynchronous pair: (operands, result, zeros...). */
HloValue *frame_in_flight(const EvalFrame *frame, HloValue *result);

GHashTable *transfers_new(void);
/* Fails if something was sent that no device took. */
bool transfers_check_delivered(const EvalMachine *machine, GError **error);

/* jitter.c */

/* Replaces the terms of a sum, which may be added in any order. Says whether they were all whole numbers. */
bool jitter_operands(const HloInstr *instr, HloValue **operands, uint64_t seed);

/* Takes over `value`. `from_whole` is what jitter_operands said. */
HloValue *jitter_result(const HloInstr *instr, HloValue *value, bool from_whole, uint64_t seed);

/* subnormal.c */

/* It does arithmetic, and does not just move elements or their bits. */
bool subnormals_matter(const HloInstr *instr);

/* Runs the kernel of such an instruction. Flushes if the options say so, and else tells the machine of the
 * first subnormal number. */
HloValue *kernel_run_checking_subnormals(Kernel *kernel, KernelCall op, GError **error);

#endif
