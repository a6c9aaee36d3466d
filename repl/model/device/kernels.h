/* What the device will launch, with the cost and the lines of each kernel. */
#ifndef HLOSH_REPL_MODEL_DEVICE_KERNELS_H
#define HLOSH_REPL_MODEL_DEVICE_KERNELS_H

#include "repl/model/source/groups.h"

#define KERNEL_GROUPING_NAMES GROUPING_NAMES "|kind"
#define KERNEL_RANKING_NAMES "order|flops|bytes|runs|cycles|time"

/* In the order of those names. */
typedef enum {
	KERNELS_IN_ORDER,
	KERNELS_BY_FLOPS,
	KERNELS_BY_BYTES,
	KERNELS_BY_RUNS,
	KERNELS_BY_CYCLES,
	KERNELS_BY_TIME,
} KernelRanking;

/* A loop whose trips each launch many kernels that do almost nothing. */
typedef struct {
	const HloInstr *loop;
	int64_t n_tiny, n_kernels;
	RunCount trips;
} TinyKernels;

enum { TINY_KERNEL_BYTES = 64 * 1024 };

typedef struct {
	RevisionView *view;
	Table *kernels, *transfers;
	Groups groups;
	int64_t count;
	Cell launches;
	bool is_final; /* the module is scheduled, so fusion is over */
	GArray *tiny;  /* of TinyKernels */
} KernelsAnswer;

/* Clear the answer in any case. */
bool ask_kernels(RevisionView *view, Groups groups, KernelRanking ranking, KernelsAnswer *answer,
                 GError **error);
void kernels_answer_clear(KernelsAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KernelsAnswer, kernels_answer_clear)

/* -1 for a module that is not scheduled. */
int64_t count_kernels(const HloModule *module);

#endif
