#include "repl/model/time/time.h"

#include "ir/library/calls.h"
#include "passes/analysis/kernels.h"
#include "passes/timing/limits.h"
#include "repl/model/time/profiles.h"

#include <math.h>

#define PROFILE_ADVICE "record one with jax.profiler.trace(DIR), and give DIR to :profile or :load"

enum { BACKGROUND = TIME_GAIN + 1, LABEL, LIMIT, SOURCE, DETAILS, N_COLUMNS };

KnownDevice
view_device(RevisionView *view)
{
	const Timing *timing = view_timing(view);
	KnownDevice device = { timing ? timing->peaks : (DevicePeaks){ 0 }, timing ? timing->model : NULL };
	const char *setting = workspace_setting(view->workspace, "device");
	DevicePeaks set;
	bool by_figures;
	if (!setting || !device_peaks_parse(setting, &set, &by_figures, NULL))
		return device;
	/* A name may be left over from another run, so the profile's own figures come before it. */
	device.name = by_figures ? NULL : device.peaks.flops > 0 ? device.name : setting;
	if (set.flops > 0 && (by_figures || device.peaks.flops == 0))
		device.peaks.flops = set.flops;
	if (set.bytes > 0 && (by_figures || device.peaks.bytes == 0))
		device.peaks.bytes = set.bytes;
	return device;
}

const Timing *
require_timing(RevisionView *view, GError **error)
{
	if (view_timing(view) || hlo_interrupted(error))
		return view->timing;
	const Revision *timed =
	    view->revision ? timed_revision(view->workspace, view->revision->module) : NULL;
	if (timed)
		return hlo_fail_null(
		    error, "the profile is of revision %" PRId64 ", which is what ran; :goto %" PRId64,
		    timed->number, timed->number);
	return hlo_fail_null(error, "this module has no profile; " PROFILE_ADVICE);
}

/* How often it runs in a step; 0 if that is not known. On a GPU, one run may launch several kernels. */
static double
runs_in_step(RevisionView *view, const Timing *timing, const HloInstr *instr)
{
	RunCount count = view_runs(view)[instr->computation->id];
	double events = timing->by_id[instr->id].runs;
	if (timing->kind != PROFILED_GPU)
		return events;
	return timing->steps_known && bounds_are_exact(count.bounds) ? (double)count.count
	       : instr->op == HLO_FUSION                             ? events
	                                                             : 0;
}

typedef struct {
	double flop_rate, byte_rate, gain;
	KernelLimit limit;
} KernelPace;

static const char *const limit_names[] = { [LIMIT_COMPUTING] = "computing", [LIMIT_MEMORY] = "memory" };

static KernelPace
pace_of(RevisionView *view, const Timing *timing, DevicePeaks peaks, const HloInstr *kernel)
{
	const Costs *costs = view_costs(view, NULL);
	const InstrTime *time = &timing->by_id[kernel->id];
	double runs = runs_in_step(view, timing, kernel);
	KernelPace pace = { 0 };
	if (time->own == 0 || time->own != time->whole || runs == 0 || !has_rates(costs, kernel))
		return pace;
	double least = runs * least_time(costs, kernel, peaks, &pace.limit);
	if (timing->is_estimate)
		return pace;
	Cost cost = costs_of_instr(costs, kernel);
	pace.flop_rate = figure_capped(round(1e12 * runs * cost.of[COST_FLOPS] / time->own));
	pace.byte_rate = figure_capped(round(1e12 * runs * cost.of[COST_BYTES] / time->own));
	pace.gain = pace.limit ? round(fmax(time->own - least, 0)) : 0;
	return pace;
}

static const char *
label_of(const Row *row)
{
	const HloInstr *instr = row->instr,
	               *kernel = call_graph_only_fusion(view_calls(row->view), instr->computation);
	if (kernel)
		return hlo_intern_printf("%s in %s", hlo_instr_label(instr), hlo_instr_label(kernel));
	const HloLibraryCall *call = hlo_library_call(instr);
	return call ? hlo_intern_printf("%s (%s)", hlo_instr_label(instr), kernel_kind(instr))
	            : hlo_instr_label(instr);
}

static Table *
new_rows(RevisionView *view, const Timing *timing)
{
	const Column columns[N_COLUMNS] = {
		[TIME_STEP] = { timing->is_estimate ? "estimated_ps" : "step_ps",
		                timing->is_estimate ? "at least" : "time", .type = COLUMN_TIME },
		[TIME_SHARE] = { NULL, "share", .type = COLUMN_SHARE },
		[TIME_RUNS] = { NULL, "count", COLUMN_COUNT, .absent = "-" },
		[TIME_FLOP_RATE] = { "flops_per_second", NULL, COLUMN_RATE, .absent = "-" },
		[TIME_BYTE_RATE] = { "bytes_per_second", NULL, COLUMN_RATE, .absent = "-" },
		[TIME_GAIN] = { "gain_ps", NULL, COLUMN_TIME, .absent = "-" },
		[LIMIT] = { "bound_by", NULL, .type = COLUMN_TEXT },
		[BACKGROUND] = { "background_ps", NULL, COLUMN_TIME, .absent = "-" },
		[LABEL] = { NULL, "instruction", COLUMN_TEXT, .text_of = label_of },
		[SOURCE] = { "source", hlo_source_kinds(view_provenances(view)).lines ? "source" : NULL,
		             .type = COLUMN_SOURCE },
		[DETAILS] = { .type = COLUMN_JSON },
	};
	return TABLE_IN(view, columns);
}

static void
add_instr(TimeAnswer *answer, Table *rows, const HloInstr *instr)
{
	const Timing *timing = answer->timing;
	const InstrTime *time = &timing->by_id[instr->id];
	KernelPace pace = pace_of(answer->view, timing, answer->device.peaks, instr);
	bool encloses = time->own == 0 || rows == answer->loops;
	Cell *cells = table_add(rows, instr);
	table_row(rows, rows->rows->len - 1)->minor = encloses && rows != answer->loops;
	table_row(rows, rows->rows->len - 1)->key = kernel_kind(instr);
	cells[TIME_STEP] = cell_exactly(ceil(encloses ? time->whole : time->own));
	cells[TIME_RUNS] = cell_exactly(ceil(time->runs - 0.25));
	cells[TIME_FLOP_RATE] = cell_exactly(pace.flop_rate);
	cells[TIME_BYTE_RATE] = cell_exactly(pace.byte_rate);
	cells[TIME_GAIN] = cell_exactly(pace.gain);
	cells[LIMIT] = cell_text(limit_names[pace.limit]);
	cells[BACKGROUND] = cell_exactly(time->background);
	cells[DETAILS].json =
	    timing->is_estimate
	        ? json_object()
	        : json_pack("{s:o, s:o, s:o, s:o, s:b}", "occurrences", json_of_figure(time->occurrences),
	                    "ps", json_of_figure(time->total), "least_ps", json_of_figure(time->least),
	                    "most_ps", json_of_figure(time->most), "encloses", encloses);
	answer->gain += rows == answer->loops ? 0 : pace.gain;
}

/* What could be gained is shared as the time is. */
static void
add_part(TimeAnswer *answer, const HloInstr *instr)
{
	const InstrTime *time = &answer->timing->by_id[instr->id],
	                *kernel = &answer->timing->by_id[time->kernel->id];
	double gain = pace_of(answer->view, answer->timing, answer->device.peaks, time->kernel).gain *
	              time->part / kernel->own;
	Cell *cells = table_add(answer->rows, instr);
	cells[TIME_STEP] = cell_exactly(ceil(time->part));
	cells[TIME_GAIN] = cell_exactly(round(gain));
	cells[DETAILS].json = json_pack("{s:o}", "kernel", json_of_instr(time->kernel));
	answer->gain += gain;
	answer->shares_kernels |= time->kernel != instr && time->part < kernel->own;
}

static void
finish_table(Table *table, const Timing *timing, size_t ranking)
{
	static const char *const headings[] = {
		[TIME_RUNS] = "count",   [TIME_FLOP_RATE] = "flop/s", [TIME_BYTE_RATE] = "bytes/s",
		[TIME_GAIN] = "to gain", [LIMIT] = "bound by",        [BACKGROUND] = "in background"
	};
	for (size_t k = TIME_RUNS; k <= LIMIT; k++) {
		if (k == LABEL)
			continue;
		table->columns[k].heading = NULL;
		for (guint i = 0; i < table->rows->len; i++)
			if (table_row(table, i)->cells[k].figure > 0 || table_row(table, i)->cells[k].text)
				table->columns[k].heading = headings[k];
	}
	for (guint i = 0; i < table->rows->len; i++) {
		Cell *cells = table_row(table, i)->cells;
		cells[TIME_SHARE] = cell_exactly(fmin(cells[TIME_STEP].figure / timing->sum, 1));
	}
	TABLE_SORT(table, ranking, TIME_STEP);
}

static bool
is_not_minor(const Row *row, G_GNUC_UNUSED const void *data)
{
	return !row->minor;
}

static bool
group_rows(TimeAnswer *answer, size_t ranking, GError **error)
{
	Table *rows = answer->rows;
	GroupColumn sums[TIME_GAIN + 1];
	for (int i = 0; i <= TIME_GAIN; i++)
		sums[i] = (GroupColumn){ rows->columns[i], i };
	for (int i = TIME_FLOP_RATE; i <= TIME_BYTE_RATE; i++)
		sums[i] = (GroupColumn){ { .type = COLUMN_RATE }, GROUP_BLANK };
	table_keep(rows, is_not_minor, NULL);
	if (!GROUPS_FILL(&answer->groups, rows, sums, ranking, error))
		return false;
	/* Splitting a row among its callers rounds its figures. */
	Table *shown = answer->groups.rows ? answer->groups.rows : rows;
	for (guint i = 0; i < shown->rows->len; i++) {
		Cell *cells = table_row(shown, i)->cells;
		cells[TIME_SHARE] = cell_exactly(fmin(cells[TIME_STEP].figure / answer->timing->sum, 1));
	}
	TABLE_SORT(shown, ranking);
	return true;
}

static const Timing *
timing_or_estimate(TimeAnswer *answer, GError **error)
{
	RevisionView *view = answer->view;
	DevicePeaks peaks = answer->device.peaks;
	if (view_timing(view) || peaks.flops == 0 || peaks.bytes == 0) {
		g_autoptr(GError) cause = NULL;
		const Timing *timing = require_timing(view, &cause);
		return timing ? timing
		              : hlo_fail_null(error, "%s; or :set device for an estimate", cause->message);
	}
	answer->estimate = timing_estimate(view->module, view_costs(view, NULL), peaks);
	g_autoptr(GPtrArray) kernels = launches_in_order(view->module);
	for (guint i = 0; i < kernels->len; i++)
		answer->n_unknown += !has_rates(view_costs(view, NULL), kernels->pdata[i]);
	return answer->estimate;
}

bool
ask_time(RevisionView *view, Groups groups, bool by_gain, TimeAnswer *answer, GError **error)
{
	*answer = (TimeAnswer){ view, .device = view_device(view), .groups = groups };
	if (!view_costs(view, error) || !(answer->timing = timing_or_estimate(answer, error)))
		return false;
	const Timing *timing = answer->timing;
	answer->rows = new_rows(view, timing);
	answer->loops = new_rows(view, timing);
	bool by_parts = grouping_is_by_provenance(groups.by);
	HLO_EACH_COMPUTATION (computation, view->module) {
		HLO_EACH_INSTR (instr, computation) {
			const InstrTime *time = &timing->by_id[instr->id];
			if (by_parts && time->part > 0)
				add_part(answer, instr);
			else if (!by_parts && (time->own > 0 || time->occurrences > 0))
				add_instr(answer, answer->rows, instr);
			if (time->whole > time->own && IS_ONE_OF(instr->op, HLO_WHILE, HLO_CONDITIONAL))
				add_instr(answer, answer->loops, instr);
		}
	}
	size_t ranking = by_gain ? TIME_GAIN : TIME_STEP;
	finish_table(answer->rows, timing, ranking);
	finish_table(answer->loops, timing, TIME_STEP);
	return groups.asked == BY_INSTRUCTION ? !hlo_interrupted(error) : group_rows(answer, ranking, error);
}

void
time_answer_clear(TimeAnswer *answer)
{
	g_clear_pointer(&answer->rows, table_free);
	g_clear_pointer(&answer->loops, table_free);
	g_clear_pointer(&answer->estimate, timing_free);
	groups_clear(&answer->groups);
}

Bounds
time_share_of(RevisionView *view, const Filter *filter)
{
	const Timing *timing = view_timing(view);
	double picked = 0, others = 0;
	HLO_EACH_COMPUTATION (computation, view->module) {
		HLO_EACH_INSTR (instr, computation) {
			const InstrTime *time = &timing->by_id[instr->id];
			if (time->part == 0)
				continue;
			/* The wait for an operation is that operation's. */
			const HloInstr *start =
			    hlo_op_is(instr->op, HLO_OP_FINISHES) ? instr->operands[0] : time->kernel;
			*(filter_matches(filter, instr) || filter_matches(filter, start) ? &picked
			                                                                 : &others) +=
			    time->part;
		}
	}
	double unmatched = 0;
	for (guint i = 0; i < timing->unmatched->len; i++)
		unmatched += g_array_index(timing->unmatched, UnmatchedTime, i).time;
	double all = fmax(picked + others + unmatched, 1);
	return (Bounds){ picked / all, (picked + unmatched) / all };
}

static void
append_pace(GString *text, RevisionView *view, const HloInstr *instr)
{
	KernelPace pace = pace_of(view, view_timing(view), view_device(view).peaks, instr);
	if (pace.flop_rate > 0)
		g_string_append_printf(text, "; %sflop/s", words_rate(pace.flop_rate).text);
	if (pace.byte_rate > 0)
		g_string_append_printf(text, "%s %sB/s", pace.flop_rate > 0 ? "," : ";",
		                       words_rate(pace.byte_rate).text);
	if (pace.limit)
		g_string_append_printf(text, "; bound by %s, with at most %s to gain",
		                       limit_names[pace.limit], words_time(pace.gain).text);
}

const char *
words_time_of(RevisionView *view, const HloInstr *instr)
{
	const Timing *timing = view_timing(view);
	if (!timing)
		return NULL;
	const InstrTime *time = &timing->by_id[instr->id];
	double figure = timing_of(timing, instr);
	if (time->whole == 0 && time->kernel)
		return hlo_intern_printf("not measured by itself; it is inside %s, which takes %s a step",
		                         hlo_instr_label(time->kernel),
		                         words_time(timing->by_id[time->kernel->id].own).text);
	if (figure == 0)
		return "none: the profile has no event of it";
	g_autoptr(GString) text = g_string_new(NULL);
	g_string_printf(text, "%s a step (%s)%s", words_time(figure).text,
	                words_share(fmin(figure / timing->sum, 1)).text,
	                figure > time->whole      ? ", with the wait for its end"
	                : time->whole > time->own ? ", with all that it runs"
	                                          : "");
	if (time->background > 0)
		g_string_append_printf(text, "; %s in the background", words_time(time->background).text);
	if (time->most > 1.1 * time->least && figure == time->whole)
		g_string_append_printf(text, ", from %s to %s by device", words_time(time->least).text,
		                       words_time(time->most).text);
	append_pace(text, view, instr);
	return hlo_intern_string(hlo_text(text->str));
}
