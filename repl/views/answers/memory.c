#include "ir/graph/query.h"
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

static const char *
instr_with_source(RevisionView *view, const HloInstr *instr)
{
	const char *source = words_source_aside(view_provenance(view, instr));
	return source ? hlo_intern_printf("%s (%s)", hlo_instr_label(instr), source) : hlo_instr_label(instr);
}

/* "%dot (train.py:13), inside %loop (train.py:19)" */
static char *
peak_place(RevisionView *view, const Memory *memory)
{
	GString *place = g_string_new(NULL);
	for (guint i = memory->path->len; i-- > 0;) {
		const char *step = instr_with_source(view, memory->path->pdata[i]);
		g_string_append_printf(place, "%s%s", place->len ? ", inside " : "", step);
	}
	return g_string_free(place, false);
}

static Curve
curve_of(const Memory *memory)
{
	return (Curve){ .bytes = memory->curve, .count = memory->n_positions };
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
		int64_t bytes = curve_column(&curve, column, n_columns);
		size_t level = (size_t)((double)highest * ((double)bytes / (double)MAX(memory->peak, 1)));
		out_styled(out, bytes == memory->peak ? STYLE_CHANGED : STYLE_PLAIN, "%s", bars[level]);
	}
	out_styled(out, STYLE_FAINT, "  %s\n", words_count((int64_t)curve.count, "instruction").text);
}

static void
out_curve(Output *out, const Memory *memory)
{
	Sheet *sheet = out_sheet(out);
	if (out_is_json(out)) {
		out_field(out, "curve", json_of_ints((HloInts){ memory->curve, memory->n_positions }));
		out_field(out, "peak_position", json_integer((json_int_t)memory->peak_position));
	} else if (sheet) {
		Curve curve = curve_of(memory);
		json_t *columns = json_array();
		size_t count = MIN(curve.count, PAGE_COLUMNS);
		for (size_t i = 0; i < count; i++) {
			size_t highest = i * curve.count / count;
			for (size_t at = highest; at < (i + 1) * curve.count / count; at++)
				highest = curve.bytes[at] > curve.bytes[highest] ? at : highest;
			json_array_append_new(columns,
			                      json_pack("{s:I, s:I, s:s}", "position", (json_int_t)highest,
			                                "bytes", (json_int_t)curve.bytes[highest], "text",
			                                words_bytes(curve.bytes[highest]).text));
		}
		sheet_add(
		    sheet, "curve",
		    json_pack("{s:o, s:I}", "columns", columns, "position", (json_int_t)memory->position));
	} else {
		print_sparkline(out, memory);
	}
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
	if (answer->awaits_partitioning)
		out_styled(out, STYLE_WARNING,
		           "the module is not yet partitioned, so these are the sizes of whole arrays\n");
	if (memory->n_unbounded)
		out_styled(out, STYLE_WARNING, "not counted: %s of unbounded size\n",
		           words_count((int64_t)memory->n_unbounded, "buffer").text);
	if (memory->n_on_host)
		out_styled(out, STYLE_FAINT, "not counted: %s in host memory\n",
		           words_count((int64_t)memory->n_on_host, "buffer").text);
	out_field(out, "unbounded_buffers", json_integer((json_int_t)memory->n_unbounded));
	out_field(out, "host_buffers", json_integer((json_int_t)memory->n_on_host));
}

void
out_memory(Output *out, const MemoryAnswer *answer)
{
	const Memory *memory = answer->memory;
	out_styled(out, STYLE_NAME, "%s", answer->view->module->name);
	out_text(out, ": an estimated peak of %s, over %s\n",
	         words_bounded_bytes(memory->peak, memory->bounds).text, order_name(answer->view->module));
	out_field(out, "peak_bytes", json_integer(memory->peak));
	json_add_bounds(out_object(out), "peak_bytes", memory->bounds);
	out_field(out, "scheduled", json_boolean(hlo_module_is_scheduled(answer->view->module)));
	if (answer->xla_bytes)
		out_text(out, "XLA's own buffer assignment takes %s\n", words_bytes(answer->xla_bytes).text);
	out_field(out, "xla_bytes", answer->xla_bytes ? json_integer(answer->xla_bytes) : json_null());
	out_curve(out, memory);
	g_autofree char *place = peak_place(answer->view, memory);
	if (answer->elsewhere)
		out_text(out, "%s are in use at position %zu, %s\n",
		         words_bytes(memory->curve[memory->position]).text, memory->position, place);
	else
		out_text(out, "the peak is at %s\n", place);
	out_field(out, answer->elsewhere ? "at" : "peak_at",
	          json_of_instrs((HloInstr **)memory->path->pdata, memory->path->len));
	out_kinds(out, answer);
	UsualLength usual = { 10, "--top N" };
	if (!out_groups(out, &answer->groups, usual))
		out_table(out, "buffers", answer->buffers, usual);
	out_field(out, "kept_bytes", json_integer(answer->kept_bytes));
	if (answer->kept_bytes > memory->peak / 2)
		out_styled(
		    out, STYLE_FAINT,
		    "%s is kept for the backward pass; jax.checkpoint would recompute it instead [untried]\n",
		    words_bytes(answer->kept_bytes).text);
	out_caveats(out, answer);
}

GBytes *
memory_picture(const MemoryAnswer *answer, PictureFormat format, int64_t deadline_ms, GError **error)
{
	const Memory *memory = answer->memory;
	g_autofree char *title = g_strconcat("Memory of ", answer->view->module->name, NULL);
	g_autofree char *note = g_strconcat("an estimate, over ", order_name(answer->view->module), NULL);
	const char *place = instr_with_source(answer->view, memory->path->pdata[memory->path->len - 1]);
	g_autofree char *peak = g_strconcat(words_bytes(memory->peak).text, " at ", place, NULL);
	Curve curve = curve_of(memory);
	curve.title = title;
	curve.note = note;
	curve.x_label = "instructions, in order";
	curve.peak_label = peak;
	return render_curve(&curve, format, deadline_ms, error);
}
