#include "repl/views/device/time.h"

#include "repl/views/source/answers.h"
#include "repl/views/source/groups.h"
#include "repl/views/table.h"

#include <math.h>

enum { MOST_LOOPS_SHOWN = 3 };

/* Less than this of a step goes unmentioned. */
#define LEAST_SHARE 0.0005

static json_t *
json_of_time(double picoseconds)
{
	return json_of_figure(round(picoseconds));
}

static void
out_step(Output *out, const Timing *timing)
{
	guint n_devices = MAX(timing->devices->len, 1);
	if (timing->steps_known)
		out_text(out, "a step takes %s, over %s", words_time(timing->step).text,
		         words_amount(round(timing->steps / n_devices), "step").text);
	else
		out_text(out, "its steps cannot be told apart, so times are of all together: %s",
		         words_time(timing->step).text);
	out_text(out, " on %s%s%s", words_count(n_devices, "device").text, timing->model ? ", " : "",
	         timing->model ? timing->model : "");
	out_field(out, "step_ps", json_of_time(timing->step));
	out_field(out, "steps",
	          timing->steps_known ? json_of_figure(round(timing->steps / n_devices)) : json_null());
}

void
out_timing_in_brief(Output *out, const Timing *timing)
{
	out_step(out, timing);
	out_text(out, "; :time says where it goes\n");
}

static void
out_parts(Output *out, const Timing *timing)
{
	static const char *const words[N_STEP_PARTS] = { "computing", "unmatched", "copies",
		                                         "waiting for collectives", "idle" };
	json_t *parts = json_object();
	for (StepPart part = 0; part < N_STEP_PARTS; part++) {
		json_object_set_new(parts, step_part_names[part], json_of_time(timing->parts[part]));
		if (timing->parts[part] == 0)
			continue;
		out_label(out, words[part], (int)strlen(words[STEP_WAITING]));
		out_text(out, " %8s  %6s\n", words_time(timing->parts[part]).text,
		         words_share(timing->parts[part] / timing->step).text);
	}
	out_field(out, "parts", parts);
	out_field(out, "between_steps_ps", json_of_time(timing->between));
	if (timing->between > 0.1 * timing->step)
		out_styled(out, STYLE_WARNING,
		           "between two steps, %s pass in the host's code or in other programs\n",
		           words_time(timing->between).text);
}

static void
out_devices(Output *out, const Timing *timing)
{
	double least = INFINITY, most = 0, usual;
	json_t *list = json_array();
	for (guint i = 0; i < timing->devices->len; i++) {
		const DeviceTime *device = &g_array_index(timing->devices, DeviceTime, i);
		least = fmin(least, device->working);
		most = fmax(most, device->working);
		json_array_append_new(
		    list, json_pack("{s:o, s:o, s:o, s:o}", "device", json_of_text(device->name), "steps",
		                    json_of_figure(device->steps), "step_ps", json_of_time(device->step),
		                    "working_ps", json_of_time(device->working)));
	}
	const DeviceTime *straggler = timing_straggler(timing, &usual);
	out_field(out, "devices", list);
	out_field(out, "straggler", json_of_text(straggler ? straggler->name : NULL));
	if (timing->devices->len > 1 && g_str_equal(words_time(least).text, words_time(most).text))
		out_text(out, "leaving out collectives, each device works for %s of a step\n",
		         words_time(most).text);
	else if (timing->devices->len > 1)
		out_text(out, "leaving out collectives, the devices work for %s to %s of a step\n",
		         words_time(least).text, words_time(most).text);
	if (straggler)
		out_styled(out, STYLE_WARNING, "%s is a straggler: it works for %s, where %s is usual\n",
		           straggler->name, words_time(straggler->working).text, words_time(usual).text);
}

static void
out_unmatched(Output *out, const Timing *timing)
{
	json_t *list = json_array();
	double sum = 0;
	for (guint i = 0; i < timing->unmatched->len; i++) {
		const UnmatchedTime *each = &g_array_index(timing->unmatched, UnmatchedTime, i);
		sum += each->time;
		json_array_append_new(list, json_pack("{s:o, s:o}", "name", json_of_text(each->name),
		                                      "step_ps", json_of_time(each->time)));
	}
	out_field(out, "unmatched", list);
	out_field(out, "stray_ps", json_of_time(timing->stray));
	if (timing->unmatched->len)
		out_styled(out, STYLE_WARNING, "%s a step matches no instruction, most of it named %s%s\n",
		           words_time(sum).text, g_array_index(timing->unmatched, UnmatchedTime, 0).name,
		           timing->kind == PROFILED_GPU
		               ? "; profile again with XLA_FLAGS=--xla_gpu_enable_command_buffer="
		               : "");
	if (timing->stray > 0.01 * timing->step * timing->steps)
		out_styled(
		    out, STYLE_FAINT,
		    "the devices also spent %s in all on events that name no program, such as transfers\n",
		    words_time(timing->stray).text);
}

static const char *
words_device(KnownDevice device)
{
	return hlo_intern_printf("%s (%sflop/s, %sB/s)", device.name ? device.name : "the device",
	                         words_rate(device.peaks.flops).text, words_rate(device.peaks.bytes).text);
}

static void
out_estimate(Output *out, const TimeAnswer *answer)
{
	out_styled(out, STYLE_WARNING, "an estimate, with nothing measured: a step takes at least %s on %s\n",
	           words_time(answer->timing->step).text, words_device(answer->device));
	if (answer->n_unknown)
		out_styled(out, STYLE_WARNING,
		           "it leaves out %s: collectives, transfers and those of unknown cost\n",
		           words_count(answer->n_unknown, "kernel").text);
	if (!answer->timing->steps_known)
		out_styled(out, STYLE_WARNING,
		           "a loop of unknown length counts once, and every branch counts\n");
	if (!hlo_module_is_scheduled(answer->view->module))
		out_styled(out, STYLE_WARNING,
		           "XLA may still fuse this module, which would then take less\n");
	out_field(out, "estimated_ps", json_of_time(answer->timing->step));
	out_field(out, "left_out", json_integer(answer->n_unknown));
}

static void
out_limits(Output *out, const TimeAnswer *answer)
{
	DevicePeaks peaks = answer->device.peaks;
	bool has_peaks = peaks.flops > 0 && peaks.bytes > 0;
	out_field(out, "peak_flops_per_second", peaks.flops > 0 ? json_of_figure(peaks.flops) : json_null());
	out_field(out, "peak_bytes_per_second", peaks.bytes > 0 ? json_of_figure(peaks.bytes) : json_null());
	if (answer->timing->is_estimate)
		return;
	out_field(out, "gain_ps", has_peaks ? json_of_time(answer->gain) : json_null());
	if (has_peaks)
		out_styled(out, STYLE_FAINT, "at the limits of %s, these kernels would gain at most %s\n",
		           words_device(answer->device), words_time(answer->gain).text);
	else
		out_styled(out, STYLE_FAINT, "with :set device, this also says what bounds each kernel\n");
}

static void
out_loops(Output *out, const Table *loops)
{
	if (out_is_json(out))
		out_table(out, "loops", loops, ALL_ROWS);
	for (guint i = 0; i < MIN(loops->rows->len, MOST_LOOPS_SHOWN); i++) {
		const Row *row = table_row(loops, i);
		const char *source = words_source_aside(row_provenance(row));
		if (row->cells[TIME_SHARE].figure >= LEAST_SHARE)
			out_styled(out, STYLE_FAINT, "%s%s takes %s in all; the rows count what it runs\n",
			           row_label(row), source ? hlo_intern_printf(" (%s)", source) : "",
			           words_time(row->cells[TIME_STEP].figure).text);
	}
}

void
out_time(Output *out, const TimeAnswer *answer)
{
	const Timing *timing = answer->timing;
	const UsualLength usual = { 10, "--all" };
	out_field(out, "estimated", json_boolean(timing->is_estimate));
	if (timing->is_estimate) {
		out_estimate(out, answer);
	} else {
		out_step(out, timing);
		out_text(out, "\n");
		out_parts(out, timing);
		out_devices(out, timing);
		out_unmatched(out, timing);
		out_field(out, "sum_ps", json_of_time(timing->sum));
	}
	out_text(out, "\n");
	if (out_sheet(out) && !timing->is_estimate && answer->groups.asked == BY_INSTRUCTION)
		sheet_add_flames(out_sheet(out));
	if (!out_groups(out, &answer->groups, usual) && !answer->groups.rows)
		out_table(out, "rows", answer->rows, usual);
	out_loops(out, answer->loops);
	if (timing->sum > 1.05 * timing->step)
		out_styled(out, STYLE_FAINT,
		           "some run at once, so the rows add up to %s, and shares are of that\n",
		           words_time(timing->sum).text);
	if (answer->shares_kernels)
		out_styled(
		    out, STYLE_FAINT,
		    "a fusion is timed whole; how it is shared among its lines is a guess from their work\n");
	out_limits(out, answer);
}

void
out_time_of(Output *out, RevisionView *view, const HloInstr *instr)
{
	if (!view_timing(view))
		return;
	if (!out_sheet(out))
		out_styled(out, STYLE_FAINT, "time of %s: %s\n", hlo_instr_label(instr),
		           words_time_of(view, instr));
	json_add_cell(out_object(out), (Column[]){ column_of_time(view) }, cell_of_time(view, instr));
}

void
out_profiled_programs(Output *out, const json_t *summary)
{
	enum { TIME, NAME, ID, MARK };
	static const Column columns[] = {
		[TIME] = { "ps", "in all", .type = COLUMN_TIME },
		[NAME] = { "module", "program in the profile", .type = COLUMN_TEXT },
		[ID] = { "program_id", "--module", .type = COLUMN_TEXT },
		[MARK] = { NULL, "", .type = COLUMN_TEXT },
	};
	g_autoptr(Table) table = TABLE_OF(columns);
	const json_t *programs = json_object_get(summary, "programs");
	for (size_t i = 0; i < json_array_size(programs); i++) {
		const json_t *program = json_array_get(programs, i);
		Cell *cells = table_add(table, NULL);
		cells[TIME] = cell_exactly(CLAMP(json_number_value(json_object_get(program, "ps")), 0, 1e30));
		cells[NAME] = cell_text(json_string_value(json_object_get(program, "module")));
		cells[ID] = cell_text(json_string_value(json_object_get(program, "program_id")));
		cells[MARK] =
		    cell_text(json_is_true(json_object_get(program, "current")) ? "this one" : NULL);
	}
	out_text(out, "\n");
	out_table(out, "programs", table, (UsualLength){ 20, "--json" });
}
