/* How much work a module is on one device. A snapshot: make a new one after edits.
 * Takes modules that do not verify. docs/internals/cost.md has the formulas. */
#ifndef HLOSH_PASSES_ANALYSIS_COST_H
#define HLOSH_PASSES_ANALYSIS_COST_H

#include "ir/devices/collective.h"
#include "ir/graph/bounds.h"

typedef enum { COST_FLOPS, COST_TRANSCENDENTALS, COST_BYTES, COST_SENT, N_COST_MEASURES } CostMeasure;

typedef struct {
	double of[N_COST_MEASURES]; /* loops take these past 64 bits; always finite */
	Bounds bounds[N_COST_MEASURES];
} Cost;

/* The measure leaves out something that is not known. */
static inline bool
cost_is_partial(Cost cost, CostMeasure measure)
{
	return bounds_are_open(cost.bounds[measure]);
}

/* Some measure is partial. */
bool cost_has_gap(Cost cost);

/* `times` is exact. */
void cost_add(Cost *sum, Cost part, double times);

typedef struct Costs Costs;

/* `devices` sizes the collectives; NULL takes the module's word. Fails only on Ctrl-C or too many devices. */
Costs *costs_new(const HloModule *module, const HloDevices *devices, GError **error);
void costs_free(Costs *costs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Costs, costs_free)

/* Of one run, with all that it calls: a loop's every trip, and a conditional's costliest branch.
 * The module's cost is its entry's. */
Cost costs_of_instr(const Costs *costs, const HloInstr *instr);
Cost costs_of_computation(const Costs *costs, const HloComputation *computation);

/* Why the instruction's own cost is not wholly known: "a custom call", "an unknown trip count". Or NULL. */
const char *costs_gap(const Costs *costs, const HloInstr *instr);

/* Its kernel says what it costs, and nothing checks that. */
bool costs_are_declared(const Costs *costs, const HloInstr *instr);

/* How often a while runs its body; -1 if that is not known, and the body is counted once. */
int64_t costs_trips(const Costs *costs, const HloInstr *loop);

/* An instruction's part in a run of some computation. */
typedef struct {
	const HloInstr *instr;
	double runs;
	bool runs_known;
	Cost cost; /* of all those runs, less what its callees' instructions have in shares of their own */
} CostShare;

/* How much of a fusion's cost goes to the instructions inside it. */
typedef enum { FUSIONS_KEEP_ALL, FUSIONS_KEEP_BYTES, FUSIONS_KEEP_NOTHING } FusionSharing;

/* Of CostShare, in list order: the cost of `top`, spread over what it runs through calls, loops and branches.
 */
GArray *costs_shares(const Costs *costs, const HloComputation *top, FusionSharing sharing);

#endif
