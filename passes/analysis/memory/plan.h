/* The buffers of one computation and their live ranges. Each computation is planned once, whatever calls it.
 */
#ifndef HLOSH_PASSES_ANALYSIS_MEMORY_PLAN_H
#define HLOSH_PASSES_ANALYSIS_MEMORY_PLAN_H

#include "passes/analysis/memory.h"

/* Who owns a computation's parameters. */
typedef enum {
	ROLE_ENTRY,     /* the computation, until its end unless they are donated */
	ROLE_LOOP_BODY, /* the computation, for the part of the state that it changes */
	ROLE_CALLEE,    /* its caller */
	N_ROLES,
} PlanRole;

enum { FRESH_RESULT = -1 };

typedef struct LiveRange LiveRange;
struct LiveRange {
	LiveRange *next; /* in the order in which they are made */
	MemoryBuffer shown;
	uint32_t first, last;   /* positions, both included */
	int64_t parameter_leaf; /* counted through all parameters; FRESH_RESULT if it is none */
	bool writable;          /* a result may take its place */
	bool handed_over;       /* its last reader would do so */
};

typedef struct MemoryPlan MemoryPlan;

typedef struct {
	const HloInstr *instr;
	int64_t bytes;            /* alive while it runs, less those of `callee` */
	const MemoryPlan *callee; /* the one with the highest peak, or NULL */
	bool callee_holds_results;
} SchedulePoint;

struct MemoryPlan {
	SchedulePoint *points; /* one for each instruction */
	uint32_t n_points, peak_point;
	int64_t peak;
	LiveRange *buffers;

	LiveRange **results; /* for each leaf of the root */

	size_t n_positions; /* on the curve */
	bool folded;        /* its callees would make the curve too long, so each is one position */
};

typedef struct {
	MemoryPlan **plans; /* by computation id and role */
	LiveRange **
	    *leaves;     /* by instruction id: the buffer of each leaf, while its computation is planned */
	size_t n_leaves; /* tracked so far */
	size_t n_unbounded, n_on_host;
	HloArena *arena;
} Planner;

/* It lives in the planner's arena. */
const MemoryPlan *plan_of(Planner *planner, const HloComputation *computation, PlanRole role, GError **error);

/* Works out the bytes alive at each instruction, and the peak, from the live ranges. */
bool plan_measure(MemoryPlan *plan, GError **error);

#endif
