/* The cost of a module. Each instruction has a cost of its own, from the formulas in arithmetic.c and
 * traffic.c. Callees come first in a module, so one sweep adds these up: a loop counts its body once for
 * each trip, and a conditional its costliest branch. Every figure carries bounds, which are open where a
 * trip count or a formula is unknown. A sweep the other way finds how often each instruction runs, and so
 * its share of the total. */
#include "ir/graph/call_graph.h"
#include "ir/graph/query.h"
#include "ir/graph/trip_count.h"
#include "passes/analysis/cost/rules.h"

typedef struct {
	Cost own;        /* less the callees that run on whole values */
	const char *gap; /* in that */
	int64_t trips;   /* of a while */
	bool is_declared;
} InstrCost;

struct Costs {
	InstrCost *instrs;
	Cost *computations;
};

/* How often something runs: as it is counted, and as far as that is certain. */
typedef struct {
	double counted;
	Bounds bounds;
} Times;

static const Times ONCE = { 1, { 1, 1 } };

static void
add_times(Cost *sum, const Cost *part, Times times)
{
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++) {
		sum->of[m] = figure_capped(sum->of[m] + part->of[m] * times.counted);
		bounds_add(&sum->bounds[m], part->bounds[m], times.bounds);
	}
}

void
cost_add(Cost *sum, Cost part, double times)
{
	add_times(sum, &part, (Times){ figure_capped(times), bounds_exactly(times) });
}

static Cost
without(Cost cost, CostMeasure measure)
{
	cost.of[measure] = 0;
	cost.bounds[measure] = bounds_exactly(0);
	return cost;
}

/* What happens inside a fusion does not touch memory. */
static Cost
fused_part(Cost cost)
{
	return without(cost, COST_BYTES);
}

bool
cost_has_gap(Cost cost)
{
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++)
		if (cost_is_partial(cost, m))
			return true;
	return false;
}

/* By flops, with the later measures breaking ties. */
static bool
costs_more(Cost a, Cost b)
{
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++)
		if (a.of[m] != b.of[m])
			return a.of[m] > b.of[m];
	return false;
}

static size_t
counted_branch(const Costs *costs, const HloInstr *conditional)
{
	int64_t certain = conditional_certain_branch(conditional);
	if (certain >= 0)
		return (size_t)certain;
	size_t best = 0;
	for (size_t i = 1; i < conditional->n_called; i++)
		if (costs_more(costs_of_computation(costs, conditional->called[i]),
		               costs_of_computation(costs, conditional->called[best])))
			best = i;
	return best;
}

/* Reducers and the like are in the instruction's own cost. */
static size_t
n_whole_callees(const HloInstr *instr)
{
	return is_control_flow(instr) || instr->op == HLO_FUSION ? instr->n_called : 0;
}

static Times
times_called(const HloInstr *instr, size_t position)
{
	RunCount runs = callee_run_count(instr, position);
	return (Times){ (double)runs.count, runs.bounds };
}

/* Just one branch runs, so the bounds are not the sums of the branches'. */
static Cost
conditional_cost(const Costs *costs, const HloInstr *conditional)
{
	Cost cost = costs_of_computation(costs, conditional->called[counted_branch(costs, conditional)]);
	for (size_t i = 0; i < conditional->n_called && conditional_certain_branch(conditional) < 0; i++) {
		Cost branch = costs_of_computation(costs, conditional->called[i]);
		for (CostMeasure m = 0; m < N_COST_MEASURES; m++)
			cost.bounds[m] = bounds_either(cost.bounds[m], branch.bounds[m]);
	}
	return cost;
}

Cost
costs_of_instr(const Costs *costs, const HloInstr *instr)
{
	if (instr->op == HLO_CONDITIONAL && instr->n_called)
		return conditional_cost(costs, instr);
	Cost cost = costs->instrs[instr->id].own;
	for (size_t i = 0; i < n_whole_callees(instr); i++) {
		Cost callee = costs_of_computation(costs, instr->called[i]);
		callee = instr->op == HLO_FUSION ? fused_part(callee) : callee;
		add_times(&cost, &callee, times_called(instr, i));
	}
	return cost;
}

static InstrCost
control_flow_cost(const Costs *costs, const HloInstr *instr)
{
	InstrCost cost = { .trips = instr->op == HLO_WHILE ? loop_trip_count(instr) : 0 };
	if (cost.trips == TRIPS_UNKNOWN)
		cost.gap = "an unknown trip count";
	if (instr->op == HLO_CONDITIONAL && cost_has_gap(costs_of_instr(costs, instr)))
		cost.gap = "a branch of unknown cost";
	return cost;
}

static bool
touches_unbounded_array(const HloInstr *instr)
{
	for (size_t i = 0; i < instr->n_operands; i++)
		if (instr->operands[i]->shape->count == HLO_UNBOUNDED)
			return true;
	return instr->shape->count == HLO_UNBOUNDED && instr->op != HLO_PARAMETER;
}

static bool
reads_missing_shape(const HloInstr *instr)
{
	for (size_t i = 0; i < instr->n_operands; i++)
		if (instr->operands[i]->shape->type == HLO_OPAQUE_TYPE &&
		    hlo_instr_is_missing(instr->operands[i]))
			return true;
	return false;
}

static InstrCost
operation_cost(const Costs *costs, const HloInstr *instr, const HloDevices *devices, HloSetsCache *sets)
{
	const char *gap = hlo_instr_is_missing(instr)      ? "a part that the text leaves out"
	                  : reads_missing_shape(instr)     ? "whose operand is left out with its shape"
	                  : touches_unbounded_array(instr) ? "an unbounded size"
	                                                   : NULL;
	if (gap) {
		InstrCost unknown = { .gap = gap };
		for (CostMeasure m = 0; m < N_COST_MEASURES; m++)
			unknown.own.bounds[m] = bounds_at_least(0);
		return unknown;
	}
	Arithmetic arithmetic = arithmetic_of(instr);
	const char *sending_gap = NULL;
	double figures[N_COST_MEASURES] = { [COST_FLOPS] = arithmetic.flops,
		                            [COST_TRANSCENDENTALS] = arithmetic.transcendentals,
		                            [COST_BYTES] = arithmetic.declared_bytes
		                                               ? arithmetic.declared_bytes
		                                               : bytes_accessed(instr),
		                            [COST_SENT] = bytes_sent(instr, devices, sets, &sending_gap) };
	const char *gaps[N_COST_MEASURES] = { [COST_FLOPS] = arithmetic.gap,
		                              [COST_TRANSCENDENTALS] = arithmetic.gap,
		                              [COST_SENT] = sending_gap };
	InstrCost result = { .gap = arithmetic.gap ? arithmetic.gap : sending_gap,
		             .is_declared = arithmetic.is_declared };
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++) {
		result.own.of[m] = figure_capped(figures[m]);
		result.own.bounds[m] = gaps[m] ? bounds_at_least(figures[m]) : bounds_exactly(figures[m]);
	}
	for (size_t i = 0; i < MIN(instr->n_called, G_N_ELEMENTS(arithmetic.applications)); i++)
		cost_add(
		    &result.own,
		    without(without(costs_of_computation(costs, instr->called[i]), COST_BYTES), COST_SENT),
		    arithmetic.applications[i]);
	if (!result.gap && cost_has_gap(result.own))
		result.gap = "a callee of unknown cost";
	return result;
}

Costs *
costs_new(const HloModule *module, const HloDevices *devices, GError **error)
{
	HloDevices stated;
	if (!devices && !hlo_module_devices(module, 0, 0, &stated, error))
		return NULL;
	devices = devices ? devices : &stated;
	g_autoptr(HloSetsCache) sets = hlo_sets_cache_new(devices);
	g_autoptr(Costs) costs = g_new(Costs, 1);
	costs->instrs = g_new0(InstrCost, hlo_module_instr_ids(module));
	costs->computations = g_new0(Cost, hlo_module_computation_ids(module));
	HLO_EACH_COMPUTATION (computation, module) {
		HLO_EACH_INSTR (instr, computation) {
			if (hlo_interrupted(error))
				return NULL;
			costs->instrs[instr->id] = is_control_flow(instr)
			                               ? control_flow_cost(costs, instr)
			                               : operation_cost(costs, instr, devices, sets);
			cost_add(&costs->computations[computation->id], costs_of_instr(costs, instr), 1);
		}
	}
	return g_steal_pointer(&costs);
}

void
costs_free(Costs *costs)
{
	g_free(costs->instrs);
	g_free(costs->computations);
	g_free(costs);
}

Cost
costs_of_computation(const Costs *costs, const HloComputation *computation)
{
	return costs->computations[computation->id];
}

bool
costs_are_declared(const Costs *costs, const HloInstr *instr)
{
	return costs->instrs[instr->id].is_declared;
}

const char *
costs_gap(const Costs *costs, const HloInstr *instr)
{
	return costs->instrs[instr->id].gap;
}

int64_t
costs_trips(const Costs *costs, const HloInstr *loop)
{
	return costs->instrs[loop->id].trips;
}

/* How often a computation runs, outside fusions and inside them. */
typedef struct {
	Times plain, fused;
	Times outermost; /* as the body of a fusion that is in no other, and leaves its bytes to it */
} Runs;

static void
add_runs(Times *sum, Times outer, Times times)
{
	sum->counted = figure_capped(sum->counted + outer.counted * times.counted);
	bounds_add(&sum->bounds, outer.bounds, times.bounds);
}

static Times
all_runs(Runs runs)
{
	add_runs(&runs.plain, runs.fused, ONCE);
	return runs.plain;
}

static bool
shares_bytes(const Costs *costs, const HloInstr *instr, FusionSharing sharing)
{
	return sharing == FUSIONS_KEEP_NOTHING && instr->op == HLO_FUSION && !costs_gap(costs, instr);
}

static void
pass_runs_down(const Costs *costs, const HloInstr *instr, FusionSharing sharing, Runs *runs)
{
	Runs here = runs[instr->computation->id];
	if (shares_bytes(costs, instr, sharing))
		add_runs(&runs[instr->called[0]->id].outermost, here.plain, ONCE);
	if (instr->op == HLO_FUSION)
		here = (Runs){ .fused = all_runs(here) };
	size_t branch = instr->op == HLO_CONDITIONAL ? counted_branch(costs, instr) : 0;
	for (size_t i = 0; i < n_whole_callees(instr); i++) {
		Times times = times_called(instr, i);
		if (instr->op == HLO_CONDITIONAL)
			times.counted = i == branch;
		Runs *callee = &runs[instr->called[i]->id];
		add_runs(&callee->plain, here.plain, times);
		add_runs(&callee->fused, here.fused, times);
	}
}

GArray *
costs_shares(const Costs *costs, const HloComputation *top, FusionSharing sharing)
{
	g_autofree Runs *runs = g_new0(Runs, hlo_module_computation_ids(top->module));
	runs[top->id].plain = ONCE;
	for (const HloComputation *computation = top; computation; computation = computation->prev)
		HLO_EACH_INSTR (instr, computation)
			if (instr->n_called && (sharing != FUSIONS_KEEP_ALL || instr->op != HLO_FUSION))
				pass_runs_down(costs, instr, sharing, runs);

	GArray *shares = g_array_new(false, false, sizeof(CostShare));
	g_autofree double *traffic = g_new0(double, hlo_module_instr_ids(top->module));
	HLO_EACH_COMPUTATION (computation, top->module) {
		Runs times = runs[computation->id];
		Times all = all_runs(times);
		if (all.counted == 0)
			continue;
		if (times.outermost.bounds.most > 0)
			fusion_bytes(computation, traffic);
		HLO_EACH_INSTR (instr, computation) {
			bool whole = instr->op == HLO_FUSION && sharing == FUSIONS_KEEP_ALL;
			Cost once = whole ? costs_of_instr(costs, instr) : costs->instrs[instr->id].own;
			CostShare share = { .instr = instr,
				            .runs = all.counted,
				            .runs_known = bounds_are_exact(all.bounds) };
			Cost fused = fused_part(once);
			Cost accessed = { .of[COST_BYTES] = traffic[instr->id],
				          .bounds[COST_BYTES] = bounds_exactly(traffic[instr->id]) };
			add_times(&share.cost, shares_bytes(costs, instr, sharing) ? &fused : &once,
			          times.plain);
			add_times(&share.cost, &accessed, times.outermost);
			add_times(&share.cost, &fused, times.fused);
			g_array_append_val(shares, share);
		}
	}
	return shares;
}
