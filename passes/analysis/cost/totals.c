/* From single instructions up to computations, and back down to each instruction's share. */
#include "ir/graph/call_graph.h"
#include "ir/graph/trip_count.h"
#include "passes/analysis/cost/rules.h"

/* Nested loops multiply; past this a figure is only a lower bound. The square of it is still finite. */
#define LARGEST_FIGURE 1e150

typedef struct {
	Cost own;        /* less the callees that run on whole values */
	const char *gap; /* in that */
	int64_t trips;   /* of a while */
} InstrCost;

struct Costs {
	InstrCost *instrs;
	Cost *computations;
};

static inline double
capped(double figure)
{
	return figure < LARGEST_FIGURE ? figure : LARGEST_FIGURE;
}

void
cost_add(Cost *sum, Cost part, double times)
{
	if (times == 0)
		return;
	sum->partial |= part.partial;
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++) {
		sum->of[m] = capped(sum->of[m] + part.of[m] * capped(times));
		if (sum->of[m] == LARGEST_FIGURE)
			sum->partial |= 1U << m;
	}
}

static Cost
arithmetic_part(Cost cost)
{
	cost.of[COST_BYTES] = cost.of[COST_SENT] = 0;
	cost.partial &= COST_ARITHMETIC;
	return cost;
}

/* What happens inside a fusion does not touch memory. */
static Cost
fused_part(Cost cost)
{
	cost.of[COST_BYTES] = 0;
	cost.partial &= ~(1U << COST_BYTES);
	return cost;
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
costliest_branch(const Costs *costs, const HloInstr *conditional)
{
	size_t best = 0;
	for (size_t i = 1; i < conditional->n_called; i++)
		if (costs_more(costs_of_computation(costs, conditional->called[i]),
		               costs_of_computation(costs, conditional->called[best])))
			best = i;
	return best;
}

/* The callees that an instruction runs on whole values, and how often. */
typedef struct {
	const HloComputation *callees[2];
	double times[2];
	size_t n;
} Calls;

static Calls
calls_of(const Costs *costs, const HloInstr *instr)
{
	if (instr->n_called == 0)
		return (Calls){ 0 };
	switch (instr->op) {
	case HLO_CALL:
	case HLO_FUSION:
	case HLO_ASYNC_START: return (Calls){ { instr->called[0] }, { 1 }, 1 };
	case HLO_CONDITIONAL: return (Calls){ { instr->called[costliest_branch(costs, instr)] }, { 1 }, 1 };
	case HLO_WHILE: {
		double trips = (double)costs->instrs[instr->id].trips;
		return (Calls){ { instr->called[HLO_WHILE_BODY], instr->called[HLO_WHILE_CONDITION] },
			        { trips < 0 ? 1 : trips, trips < 0 ? 1 : trips + 1 },
			        2 };
	}
	default: return (Calls){ 0 };
	}
}

Cost
costs_of_instr(const Costs *costs, const HloInstr *instr)
{
	Cost cost = costs->instrs[instr->id].own;
	Calls calls = calls_of(costs, instr);
	for (size_t i = 0; i < calls.n; i++) {
		Cost callee = costs_of_computation(costs, calls.callees[i]);
		cost_add(&cost, instr->op == HLO_FUSION ? fused_part(callee) : callee, calls.times[i]);
	}
	return cost;
}

static InstrCost
control_flow_cost(const Costs *costs, const HloInstr *instr)
{
	InstrCost cost = { .trips = instr->op == HLO_WHILE ? loop_trip_count(instr) : 0 };
	if (cost.trips == TRIPS_UNKNOWN) {
		cost.gap = "an unknown trip count";
		for (size_t i = 0; i < instr->n_called; i++)
			for (CostMeasure m = 0; m < N_COST_MEASURES; m++)
				cost.own.partial |=
				    (unsigned)(costs_of_computation(costs, instr->called[i]).of[m] > 0) << m;
	}
	for (size_t i = 0; instr->op == HLO_CONDITIONAL && i < instr->n_called; i++) {
		unsigned partial = costs_of_computation(costs, instr->called[i]).partial;
		cost.own.partial |= partial;
		cost.gap = partial ? "a branch of unknown cost" : cost.gap;
	}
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

static InstrCost
operation_cost(const Costs *costs, const HloInstr *instr, const HloDevices *devices, HloSetsCache *sets)
{
	if (touches_unbounded_array(instr))
		return (InstrCost){ .own.partial = COST_EVERYTHING, .gap = "an unbounded size" };
	Arithmetic arithmetic = arithmetic_of(instr);
	const char *sending_gap = NULL;
	Cost cost = { .of = {
		          [COST_FLOPS] = arithmetic.flops,
		          [COST_TRANSCENDENTALS] = arithmetic.transcendentals,
		          [COST_BYTES] = bytes_accessed(instr),
		          [COST_SENT] = bytes_sent(instr, devices, sets, &sending_gap),
		      } };
	cost.partial = (arithmetic.gap ? COST_ARITHMETIC : 0) | (sending_gap ? 1U << COST_SENT : 0);
	InstrCost result = { .gap = arithmetic.gap ? arithmetic.gap : sending_gap };
	cost_add(&result.own, cost, 1);
	for (size_t i = 0; i < MIN(instr->n_called, G_N_ELEMENTS(arithmetic.applications)); i++)
		cost_add(&result.own, arithmetic_part(costs_of_computation(costs, instr->called[i])),
		         arithmetic.applications[i]);
	if (result.own.partial && !result.gap)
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
	double plain, fused;
} Runs;

static void
pass_runs_down(const Costs *costs, const HloInstr *instr, Runs *runs)
{
	Runs here = runs[instr->computation->id];
	if (instr->op == HLO_FUSION)
		here = (Runs){ .fused = here.plain + here.fused };
	Calls calls = calls_of(costs, instr);
	for (size_t i = 0; i < calls.n; i++) {
		Runs *callee = &runs[calls.callees[i]->id];
		callee->plain = capped(callee->plain + here.plain * calls.times[i]);
		callee->fused = capped(callee->fused + here.fused * calls.times[i]);
	}
}

GArray *
costs_shares(const Costs *costs, const HloComputation *top, bool open_fusions)
{
	g_autofree Runs *runs = g_new0(Runs, hlo_module_computation_ids(top->module));
	runs[top->id].plain = 1;
	for (const HloComputation *computation = top; computation; computation = computation->prev)
		HLO_EACH_INSTR (instr, computation)
			if (open_fusions || instr->op != HLO_FUSION)
				pass_runs_down(costs, instr, runs);

	GArray *shares = g_array_new(false, false, sizeof(CostShare));
	HLO_EACH_COMPUTATION (computation, top->module) {
		Runs times = runs[computation->id];
		if (times.plain + times.fused == 0)
			continue;
		HLO_EACH_INSTR (instr, computation) {
			bool whole = instr->op == HLO_FUSION && !open_fusions;
			Cost once = whole ? costs_of_instr(costs, instr) : costs->instrs[instr->id].own;
			CostShare share = { .instr = instr, .runs = times.plain + times.fused };
			cost_add(&share.cost, once, times.plain);
			cost_add(&share.cost, fused_part(once), times.fused);
			g_array_append_val(shares, share);
		}
	}
	return shares;
}
