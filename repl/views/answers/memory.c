#include "ir/graph/query.h"
#include "repl/model/buffers/held.h"
#include "repl/views/answers/looking.h"
#include "repl/views/source/groups.h"
#include "viz/curve.h"

enum { SPARKLINE_COLUMNS = 64, PAGE_COLUMNS = 400 };

static const char *
order_name(const HloModule *module)
{
	return hlo_module_is_scheduled(module) ? "its schedule"
	                                       : "the order of its text, since it has no schedule";
}

static bool
is_estimate(const MemoryAnswer *answer)
{
	return !hlo_module_is_scheduled(answer->view->module) || answer->memory->is_unpartitioned;
}

static bool
is_of_many_devices(const MemoryAnswer *answer)
{
	HloDevices devices;
	return answer->memory->is_unpartitioned || (view_devices(answer->view, &devices, NULL) &&
	                                            (devices.replicas.n > 1 || devices.partitions.n > 1));
}

static const char *
instr_with_source(RevisionView *view, const HloInstr *instr)
{
	const char *source = words_source_aside(view_provenance(view, instr));
	return source ? hlo_intern_printf("%s (%s)", hlo_instr_label(instr), source) : hlo_instr_label(instr);
}

/* "%dot (train.py:13), inside %loop (train.py:19)" */
static char *
words_path(RevisionView *view, const GPtrArray *path)
{
	GString *place = g_string_new(NULL);
	for (guint i = path->len; i-- > 0;) {
		const char *step = instr_with_source(view, path->pdata[i]);
		g_string_append_printf(place, "%s%s", place->len ? ", inside " : "", step);
	}
	return g_string_free(place, false);
}

static Curve
curve_of(const Memory *memory)
{
	return (Curve){ .bytes = memory->curve, .count = memory->n_positions };
}

/* The caller frees `bands`, which point into `parts`. */
static Curve
stacked_curve(const Memory *memory, const GArray *parts)
{
	Curve curve = curve_of(memory);
	curve.n_bands = parts->len;
	curve.bands = g_new(CurveBand, parts->len);
	for (guint i = 0; i < parts->len; i++) {
		const MemoryBand *part = &g_array_index(parts, MemoryBand, i);
		curve.bands[i] =
		    (CurveBand){ hlo_intern_printf("%s: %s", part->label,
			                           words_bytes(part->curve[memory->peak_position]).text),
			         part->largest, part->curve };
	}
	return curve;
}

static void
print_sparkline(Output *out, const Memory *memory)
{
	static const char *const bars[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
	const size_t highest = G_N_ELEMENTS(bars) - 1;
	Curve curve = curve_of(memory);
	size_t n_columns = MIN(curve.count, SPARKLINE_COLUMNS);
	out_text(out, "  ");
	for (size_t column = 0; column < n_columns; column++) {
		/* Only the peak itself is a full bar. */
		int64_t bytes = curve.bytes[curve_column(&curve, column, n_columns)];
		size_t level = (size_t)((double)highest * ((double)bytes / (double)MAX(memory->peak, 1)));
		out_styled(out, bytes == memory->peak ? STYLE_CHANGED : STYLE_PLAIN, "%s", bars[level]);
	}
	out_styled(out, STYLE_FAINT, "  %s\n", words_count((int64_t)curve.count, "instruction").text);
}

static json_t *
curve_block(const MemoryAnswer *answer)
{
	g_autoptr(GArray) parts = memory_bands(answer->view, answer->memory);
	Curve curve = stacked_curve(answer->memory, parts);
	json_t *columns = json_array(), *bands = json_array();
	for (size_t k = 0; k < curve.n_bands; k++) {
		const TintColours *colours = &tint_colours[curve_band_tint(k)];
		json_array_append_new(
		    bands,
		    json_pack("{s:o, s:o, s:{s:s, s:s}}", "text", sheet_string(curve.bands[k].label),
		              "detail", sheet_string(curve.bands[k].detail ? curve.bands[k].detail : ""),
		              "look", "fill", colours->fill, "stroke", colours->stroke));
	}
	for (size_t i = 0, count = MIN(curve.count, PAGE_COLUMNS); i < count; i++) {
		size_t at = curve_column(&curve, i, count);
		json_t *heights = json_array();
		for (size_t k = 0; k < curve.n_bands; k++)
			json_array_append_new(heights, json_integer(curve.bands[k].bytes[at]));
		json_array_append_new(columns,
		                      json_pack("{s:I, s:I, s:s, s:o}", "position", (json_int_t)at, "bytes",
		                                (json_int_t)curve.bytes[at], "text",
		                                words_bytes(curve.bytes[at]).text, "bands", heights));
	}
	g_free(curve.bands);
	return json_pack("{s:o, s:o, s:I}", "columns", columns, "bands", bands, "position",
	                 (json_int_t)answer->position);
}

static void
out_curve(Output *out, const MemoryAnswer *answer)
{
	const Memory *memory = answer->memory;
	if (out_is_json(out)) {
		out_field(out, "curve", json_of_ints((HloInts){ memory->curve, memory->n_positions }));
		out_field(out, "peak_position", json_integer((json_int_t)memory->peak_position));
	} else if (out_sheet(out)) {
		sheet_add(out_sheet(out), "curve", curve_block(answer));
	} else {
		print_sparkline(out, memory);
	}
}

static void
out_allocated(Output *out, const MemoryAnswer *answer)
{
	int64_t total = answer->allocated[ALLOCATED_TOTAL],
	        elsewhere = answer->allocated[ALLOCATED_ELSEWHERE];
	out_field(out, "xla_bytes", total < 0 ? json_null() : json_integer(total));
	if (total < 0)
		return;
	int64_t in_main = total - MAX(elsewhere, 0), gaps = in_main - answer->memory->peak;
	out_text(out, "XLA's own buffer assignment takes %s", words_bytes(in_main).text);
	if (gaps > in_main / 100 && (elsewhere >= 0 || !answer->memory->other_spaces->len))
		out_text(out, ", so %s is lost to gaps between buffers", words_bytes(gaps).text);
	if (elsewhere > 0)
		out_text(out, ", and %s in other memory spaces", words_bytes(elsewhere).text);
	out_text(out, "\n");
}

static void
out_parts(Output *out, const MemoryAnswer *answer)
{
	static const struct {
		const char *name;
		BufferKind kind;
		AllocatedPart allocated;
	} parts[] = { { "arguments", BUFFER_PARAMETER, ALLOCATED_ARGUMENTS },
		      { "outputs", BUFFER_OUTPUT, ALLOCATED_OUTPUTS },
		      { "constants", BUFFER_CONSTANT, ALLOCATED_CONSTANTS },
		      { "temporaries", BUFFER_TEMPORARY, ALLOCATED_TEMPORARIES } };
	const Memory *memory = answer->memory;
	json_t *own = json_pack("{s:I}", "donated", (json_int_t)memory->donated_bytes),
	       *theirs = json_object();
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
		int64_t bytes = memory->totals[parts[i].kind],
		        allocated = answer->allocated[parts[i].allocated];
		out_text(out, "%s%s %s", i ? ", " : "in all: ", parts[i].name, words_bytes(bytes).text);
		if (parts[i].kind == BUFFER_OUTPUT && memory->donated_bytes)
			out_text(out, " (%s in donated arguments)", words_bytes(memory->donated_bytes).text);
		if (parts[i].kind == BUFFER_TEMPORARY && allocated >= 0)
			out_text(out, " (XLA sets aside %s)", words_bytes(allocated).text);
		json_object_set_new(own, parts[i].name, json_integer(bytes));
		json_object_set_new(theirs, parts[i].name,
		                    allocated < 0 ? json_null() : json_integer(allocated));
	}
	out_text(out, "\n");
	out_fields(out, json_pack("{s:o, s:o}", "totals", own, "xla_totals", theirs));
}

static void
out_other_spaces(Output *out, const Memory *memory)
{
	json_t *spaces = json_array();
	for (guint i = 0; i < memory->other_spaces->len; i++) {
		MemorySpace other = g_array_index(memory->other_spaces, MemorySpace, i);
		out_text(out, "besides, a peak of %s in memory space S(%" PRId64 ")%s\n",
		         words_bytes(other.peak).text, other.space,
		         other.space == HOST_MEMORY_SPACE ? ", the host's" : "");
		json_array_append_new(spaces, json_pack("{s:I, s:I}", "space", (json_int_t)other.space,
		                                        "peak_bytes", (json_int_t)other.peak));
	}
	out_field(out, "other_spaces", spaces);
}

static void
out_kinds(Output *out, const MemoryAnswer *answer)
{
	json_t *kinds = json_object();
	const char *lead = "alive there: ";
	for (BufferKind kind = 0; kind < N_BUFFER_KINDS; kind++) {
		json_object_set_new(kinds, buffer_kind_name(kind), json_integer(answer->bytes[kind]));
		if (!answer->counts[kind])
			continue;
		out_text(out, "%s%s in %s", lead, words_bytes(answer->bytes[kind]).text,
		         words_count(answer->counts[kind], buffer_kind_name(kind)).text);
		lead = ", ";
	}
	if (answer->padding_bytes)
		out_text(out, "; %s of that is padding", words_bytes(answer->padding_bytes).text);
	out_text(out, "%s", answer->buffers->rows->len ? "\n" : "");
	out_field(out, "kinds", kinds);
	out_field(out, "padding_bytes", json_integer(answer->padding_bytes));
}

static void
out_caveats(Output *out, const MemoryAnswer *answer)
{
	const Memory *memory = answer->memory;
	if (memory->is_unpartitioned)
		out_styled(out, STYLE_WARNING,
		           "the module is not yet partitioned, so each device's share is inferred from the "
		           "shardings\n");
	if (answer->assumed)
		out_styled(out, STYLE_WARNING, "this assumes the donation of %s\n", answer->assumed);
	out_fields(out, json_pack("{s:b, s:b}", "partitioned", !memory->is_unpartitioned, "assumed",
	                          answer->assumed != NULL));
	if (memory->n_unbounded)
		out_styled(out, STYLE_WARNING, "not counted: %s of unbounded size\n",
		           words_count((int64_t)memory->n_unbounded, "buffer").text);
	out_field(out, "unbounded_buffers", json_integer((json_int_t)memory->n_unbounded));
	out_field(out, "host_buffers", json_integer((json_int_t)memory->n_on_host));
}

void
out_memory(Output *out, const MemoryAnswer *answer)
{
	const Memory *memory = answer->memory;
	out_styled(out, STYLE_NAME, "%s", answer->view->module->name);
	out_text(out, ": %s peak of %s%s, over %s\n", is_estimate(answer) ? "an estimated" : "a",
	         words_bounded_bytes(memory->peak, memory->bounds).text,
	         is_of_many_devices(answer) ? " on each device" : "", order_name(answer->view->module));
	out_field(out, "peak_bytes", json_integer(memory->peak));
	json_add_bounds(out_object(out), "peak_bytes", memory->bounds);
	out_field(out, "scheduled", json_boolean(hlo_module_is_scheduled(answer->view->module)));
	out_other_spaces(out, memory);
	out_allocated(out, answer);
	out_parts(out, answer);
	out_curve(out, answer);
	g_autofree char *place = words_path(answer->view, answer->path);
	if (answer->is_of_peak)
		out_text(out, "the peak is at %s\n", place);
	else
		out_text(out, "%s are in use at position %zu, %s\n",
		         words_bytes(memory->curve[answer->position]).text, answer->position, place);
	out_field(out, answer->is_of_peak ? "peak_at" : "at",
	          json_of_instrs((HloInstr **)answer->path->pdata, answer->path->len));
	out_kinds(out, answer);
	UsualLength usual = { 10, "--top N" };
	if (!out_groups(out, &answer->groups, usual))
		out_table(out, "buffers", answer->buffers, usual);
	out_field(out, "kept_bytes", json_integer(answer->kept_bytes));
	if (answer->kept_bytes > memory->peak / 2)
		out_styled(out, STYLE_FAINT,
		           "%s is kept for the backward pass; :why alive says what would save it\n",
		           words_bytes(answer->kept_bytes).text);
	out_caveats(out, answer);
}

GBytes *
memory_picture(const MemoryAnswer *answer, PictureFormat format, int64_t deadline_ms, GError **error)
{
	const Memory *memory = answer->memory;
	g_autofree char *title = g_strconcat("Memory of ", answer->view->module->name, NULL);
	g_autofree char *note = g_strconcat(is_estimate(answer) ? "an estimate, over " : "over ",
	                                    order_name(answer->view->module), NULL);
	const char *place =
	    instr_with_source(answer->view, memory->analysis->points[memory->peak_position].instr);
	g_autofree char *peak = g_strconcat(words_bytes(memory->peak).text, " at ", place, NULL);
	g_autoptr(GArray) parts = memory_bands(answer->view, memory);
	Curve curve = stacked_curve(memory, parts);
	G_GNUC_UNUSED g_autofree CurveBand *bands = curve.bands;
	curve.title = title;
	curve.note = note;
	curve.x_label = "instructions, in order";
	curve.peak_label = peak;
	return render_curve(&curve, format, deadline_ms, error);
}
