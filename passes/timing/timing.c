#include "passes/timing/timing.h"

#include "ir/graph/call_graph.h"
#include "ir/graph/trip_count.h"
#include "passes/analysis/kernels.h"
#include "passes/timing/limits.h"

#include <math.h>

/* When a kernel's time is shared, a transcendental counts as so many flops, and a byte as one. */
#define TRANSCENDENTAL_FLOPS 10
#define STRAGGLING 1.1

static Timing *
timing_new(const HloModule *module)
{
	Timing timing = { .by_id = g_new0(InstrTime, hlo_module_instr_ids(module)),
		          .devices = g_array_new(FALSE, FALSE, sizeof(DeviceTime)),
		          .unmatched = g_array_new(FALSE, FALSE, sizeof(UnmatchedTime)) };
	return g_memdup2(&timing, sizeof timing);
}

void
timing_free(Timing *timing)
{
	g_free(timing->by_id);
	g_array_unref(timing->devices);
	g_array_unref(timing->unmatched);
	g_free(timing);
}

/* A computation with several callers gives each an equal part. `sums` holds each one's time plus 1. */
static double
add_up(Timing *timing, const CallGraph *calls, const HloComputation *computation, double *sums)
{
	if (sums[computation->id])
		return sums[computation->id] - 1;
	double sum = 0;
	sums[computation->id] = 1;
	HLO_EACH_INSTR (instr, computation) {
		InstrTime *time = &timing->by_id[instr->id];
		double within = time->own;
		for (size_t i = 0; i < instr->n_called; i++)
			within += add_up(timing, calls, instr->called[i], sums) /
			          (double)call_graph_callers(calls, instr->called[i]).n;
		if (time->own > 0 || time->whole == 0)
			time->whole = within;
		sum += within;
	}
	sums[computation->id] += sum;
	return sum;
}

/* The timed instruction that it is, or is inside; or NULL. */
static const HloInstr *
kernel_around(const Timing *timing, const CallGraph *calls, const HloInstr *instr)
{
	const HloInstr *kernel = instr;
	while (kernel && timing->by_id[kernel->id].own == 0)
		kernel = call_graph_only_caller(calls, kernel->computation);
	/* A loop on a GPU has events of its own, which are not those of what is inside. */
	return kernel && timing->by_id[kernel->id].whole == timing->by_id[kernel->id].own ? kernel : NULL;
}

static double
weight_of(const CostShare *share)
{
	return share->cost.of[COST_FLOPS] + TRANSCENDENTAL_FLOPS * share->cost.of[COST_TRANSCENDENTALS] +
	       share->cost.of[COST_BYTES];
}

static void
share_kernels(Timing *timing, const HloModule *module, const CallGraph *calls, const Costs *costs)
{
	g_autoptr(GArray) shares = costs_shares(costs, module->entry, FUSIONS_KEEP_NOTHING);
	g_autofree double *weights = g_new0(double, hlo_module_instr_ids(module));
	for (guint i = 0; i < shares->len; i++) {
		const CostShare *share = &g_array_index(shares, CostShare, i);
		const HloInstr *kernel = kernel_around(timing, calls, share->instr);
		timing->by_id[share->instr->id].kernel = kernel;
		if (kernel)
			weights[kernel->id] = figure_capped(weights[kernel->id] + weight_of(share));
	}
	for (guint i = 0; i < shares->len; i++) {
		const CostShare *share = &g_array_index(shares, CostShare, i);
		InstrTime *time = &timing->by_id[share->instr->id];
		if (time->kernel && weights[time->kernel->id] > 0)
			time->part += timing->by_id[time->kernel->id].own *
			              fmin(weight_of(share) / weights[time->kernel->id], 1);
	}
	HLO_EACH_COMPUTATION (computation, module) {
		HLO_EACH_INSTR (instr, computation) {
			InstrTime *time = &timing->by_id[instr->id];
			timing->sum += time->own;
			if (time->own > 0 && weights[instr->id] == 0) {
				time->part = time->own;
				time->kernel = instr;
			}
		}
	}
}

static Timing *
finish(Timing *timing, const HloModule *module, const Costs *costs)
{
	g_autoptr(CallGraph) calls = call_graph_new(module);
	g_autofree double *sums = g_new0(double, hlo_module_computation_ids(module));
	add_up(timing, calls, module->entry, sums);
	share_kernels(timing, module, calls, costs);
	return timing;
}

static double
figure_of(const json_t *number)
{
	return CLAMP(json_number_value(number), 0, 1e30);
}

static double
figure_at(const json_t *object, const char *key)
{
	return figure_of(json_object_get(object, key));
}

static const char *
name_of(const json_t *string)
{
	return json_is_string(string) ? hlo_intern_string(hlo_text(json_string_value(string))) : NULL;
}

static int
longest_first(const void *left, const void *right)
{
	const UnmatchedTime *a = left, *b = right;
	return (a->time < b->time) - (a->time > b->time);
}

static void
read_instrs(Timing *timing, const json_t *list, const HloModule *module)
{
	enum { NAME, COUNT, RECORDED, RUNS, TOTAL, LEAST, MOST, BACKGROUND, ENCLOSES };
	g_autoptr(GHashTable) by_name = timing_index_names(module);
	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *row = json_array_get(list, i);
		const char *name = name_of(json_array_get(row, NAME));
		double figures[ENCLOSES];
		for (size_t k = COUNT; k < ENCLOSES; k++)
			figures[k] = figure_of(json_array_get(row, k));
		if (!name || figures[COUNT] == 0)
			continue;
		const HloInstr *instr = g_hash_table_lookup(by_name, name);
		/* Zero stands for no events at all. */
		double time = fmax(figures[TOTAL] / timing->steps, 1);
		if (instr) {
			timing->by_id[instr->id] =
			    (InstrTime){ figures[COUNT],
				         figures[RECORDED],
				         figures[RUNS] / timing->steps,
				         json_is_true(json_array_get(row, ENCLOSES)) ? 0 : time,
				         time,
				         figures[LEAST],
				         figures[MOST],
				         .background = figures[BACKGROUND] };
		} else {
			g_array_append_vals(timing->unmatched, &(UnmatchedTime){ name, time }, 1);
			timing->sum += time;
		}
	}
	g_array_sort(timing->unmatched, longest_first);
}

Timing *
timing_read(const json_t *summary, const HloModule *module, const Costs *costs)
{
	Timing *timing = timing_new(module);
	timing->kind = (ProfiledKind)fmin(figure_at(summary, "kind"), PROFILED_TPU);
	timing->model = name_of(json_object_get(summary, "model"));
	timing->peaks = (DevicePeaks){ figure_at(summary, "peak_flops"), figure_at(summary, "peak_bytes") };
	timing->steps = fmax(figure_at(summary, "steps"), 1);
	timing->steps_known = json_is_true(json_object_get(summary, "steps_known"));
	timing->step = fmax(figure_at(summary, "step"), 1);
	timing->between = figure_at(summary, "between");
	timing->stray = figure_at(summary, "stray");
	for (StepPart part = 0; part < N_STEP_PARTS; part++)
		timing->parts[part] = figure_at(json_object_get(summary, "parts"), step_part_names[part]);
	const json_t *devices = json_object_get(summary, "devices");
	for (size_t i = 0; i < json_array_size(devices); i++) {
		const json_t *each = json_array_get(devices, i);
		DeviceTime device = { name_of(json_object_get(each, "name")), figure_at(each, "steps"),
			              figure_at(each, "step"), figure_at(each, "working") };
		if (device.name)
			g_array_append_val(timing->devices, device);
	}
	read_instrs(timing, json_object_get(summary, "instructions"), module);
	return finish(timing, module, costs);
}

Timing *
timing_estimate(const HloModule *module, const Costs *costs, DevicePeaks peaks)
{
	Timing *timing = timing_new(module);
	timing->is_estimate = timing->steps_known = true;
	timing->peaks = peaks;
	timing->steps = 1;
	g_autoptr(GPtrArray) kernels = launches_in_order(module);
	g_autofree RunCount *counts = run_counts_new(module);
	for (guint i = 0; i < kernels->len; i++) {
		const HloInstr *kernel = kernels->pdata[i];
		KernelLimit limit;
		RunCount count = counts[kernel->computation->id];
		double time = figure_capped((double)count.count * least_time(costs, kernel, peaks, &limit));
		timing->by_id[kernel->id] = (InstrTime){ .runs = (double)count.count, .own = time };
		timing->parts[step_part_of(kernel)] += time;
		timing->step += time;
		timing->steps_known &= bounds_are_exact(count.bounds);
	}
	return finish(timing, module, costs);
}

double
timing_of(const Timing *timing, const HloInstr *instr)
{
	if (!timing)
		return 0;
	const InstrTime *time = &timing->by_id[instr->id];
	double sum = time->whole > 0 ? time->whole : time->part;
	const HloInstr *done = hlo_op_is(instr->op, HLO_OP_STARTS) ? async_done_of(instr) : NULL;
	return sum + (done ? timing->by_id[done->id].own : 0);
}

static int
least_working_first(const void *left, const void *right)
{
	const DeviceTime *a = *(DeviceTime *const *)left, *b = *(DeviceTime *const *)right;
	return (a->working > b->working) - (a->working < b->working);
}

const DeviceTime *
timing_straggler(const Timing *timing, double *usual)
{
	guint count = timing->devices->len;
	if (count < 2)
		return NULL;
	g_autoptr(GPtrArray) sorted = g_ptr_array_new();
	for (guint i = 0; i < count; i++)
		g_ptr_array_add(sorted, &g_array_index(timing->devices, DeviceTime, i));
	g_ptr_array_sort(sorted, least_working_first);
	const DeviceTime *slowest = sorted->pdata[count - 1];
	*usual = ((DeviceTime *)sorted->pdata[(count - 1) / 2])->working;
	/* A device that works a little longer in a step that is mostly waiting holds nobody up. */
	return slowest->working > STRAGGLING * *usual &&
	               slowest->working - *usual > (STRAGGLING - 1) / 2 * timing->step
	           ? slowest
	           : NULL;
}
