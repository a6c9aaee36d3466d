/* Running a module on all of its devices. The module must verify.
 * What cannot be run (an unknown custom call, an elided constant, a run past the budget) fails with
 * HLO_ERROR_UNDECIDED and the reason. A deadlock is a HLO_ERROR_FAILED. */
#ifndef HLOSH_IR_EVAL_MACHINE_EVAL_H
#define HLOSH_IR_EVAL_MACHINE_EVAL_H

#include "ir/devices/collective.h"
#include "ir/devices/mesh.h"
#include "ir/eval/values/value.h"

/* A zero takes the default. */
typedef struct {
	int64_t bytes;      /* alive at once, on all devices together */
	int64_t work;       /* in operations on one element, on all devices together */
	int64_t iterations; /* of one run of one loop */
} HloEvalBudget;

#define HLO_DEFAULT_EVAL_BYTES ((int64_t)4 << 30)
#define HLO_DEFAULT_EVAL_WORK ((int64_t)100 * 1000 * 1000 * 1000)
#define HLO_DEFAULT_EVAL_ITERATIONS ((int64_t)1000 * 1000)

/* An instruction that has just run, in the entry or in what it reaches by control flow and fusions. */
typedef struct {
	const HloInstr *instr;
	size_t device;
	HloValue *value;
	HloValue *const *operands;
	uint64_t context_hash; /* stands for the calls and iterations that led here: equal on devices that are
	                          in step */
	const struct EvalFrame
	    *frame; /* see machine.h; its callers tell the calls and iterations themselves */
} HloEvalEvent;

typedef HloValue *HloArgumentMaker(size_t number, const HloDevices *devices, size_t device, const void *data);

/* All zero is a fine default. */
typedef struct {
	int64_t replicas, partitions; /* for a header that is silent; 0 if unset */
	uint64_t seed;
	HloValue *const *arguments; /* one for each parameter, the same on every device; any NULL: random */
	HloArgumentMaker *make_argument; /* in place of the usual random ones */
	const void *argument_data;
	uint64_t jitter; /* unless 0, a seed for ir/eval/machine/jitter.c */
	const HloInstr
	    *target; /* run only as far as its first value on each device, and give that; NULL: the root */
	bool everything;       /* also run what the result does not need */
	bool flush_subnormals; /* arithmetic takes them for zero, as on XLA's CPU backend */
	HloEvalBudget budget;
	bool arguments_are_whole; /* so all partitions get the same random ones */
	const HloMesh *mesh;      /* by which axes are named; NULL for the module's own */
	const HloSharding
	    *result_sharding; /* that propagation chose, for a check across the partitioner; or NULL */

	/* Giving false stops the run. Take a reference to keep a value. */
	bool (*observe)(const HloEvalEvent *event, void *data);
	void *data;
	bool ignores_operands; /* the observer does, so they may be overwritten as in a run without one */
} HloEvalOptions;

/* Where partitions leave a manual region with different values, though its out_specs say that they agree. */
typedef struct {
	const HloInstr *border; /* NULL if they never do */
	size_t operand;
	const char *axes; /* along which they differ; interned */
} HloDisagreement;

typedef struct {
	HloDevices devices;
	HloDisagreement disagreement;
	GPtrArray *results; /* a HloValue for each device, or NULL where it did not get so far */
	GPtrArray *outputs; /* for each device, a list of what it gave to the host by outfeed and send */
	int64_t work;
	const HloInstr *subnormal; /* the first with a subnormal number that a device may flush, or NULL */
} HloEvaluation;

HloEvaluation *hlo_evaluate(const HloModule *module, const HloEvalOptions *options, GError **error);
void hlo_evaluation_free(HloEvaluation *evaluation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HloEvaluation, hlo_evaluation_free)

/* What the options give a parameter of the entry on one device. The caller drops the reference. */
HloValue *hlo_eval_argument(const HloInstr *parameter, const HloEvalOptions *options,
                            const HloDevices *devices, size_t device);

/* The mesh of the options if it fits, else the module's own, else one without names. */
HloMesh hlo_eval_mesh(const HloModule *module, const HloEvalOptions *options, int64_t n_partitions);

/* "replica 1", "partition 3", or both where both vary. */
void hlo_device_append(GString *out, const HloDevices *devices, size_t device);

/* One instruction, with what it calls, on a literal for each operand. The result lives in `arena`.
 * Undecided for anything whose value depends on the device. */
HloLiteral *hlo_evaluate_instr(const HloInstr *instr, const HloLiteral *const *operands, HloEvalBudget budget,
                               HloArena *arena, GError **error);

#endif
