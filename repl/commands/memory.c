/* :memory and :assert peak-bytes */
#include "passes/analysis/memory.h"

#include "ir/query.h"
#include "repl/bounds.h"
#include "repl/comparison.h"
#include "repl/files.h"
#include "repl/leaves.h"
#include "repl/table.h"
#include "repl/viewer.h"
#include "repl/words.h"
#include "viz/curve.h"

enum { USUAL_BUFFERS = 10, SPARKLINE_COLUMNS = 64 };

static const char *
order_name(const HloModule *module)
{
	return hlo_module_is_scheduled(module) ? "its schedule"
	                                       : "the order of its text, since it has no schedule";
}

static char *
instr_with_source(const HloInstr *instr)
{
	g_autofree char *name = words_instr_name(instr);
	g_autofree char *source = words_source_line(instr);
	return source ? g_strdup_printf("%s (%s)", name, source) : g_steal_pointer(&name);
}

/* "%dot (train.py:13), inside %loop (train.py:19)" */
static char *
peak_place(const Memory *memory)
{
	GString *place = g_string_new(NULL);
	for (guint i = memory->path->len; i-- > 0;) {
		g_autofree char *step = instr_with_source(memory->path->pdata[i]);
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
report_kinds(Output *out, const Memory *memory)
{
	int64_t bytes[N_BUFFER_KINDS] = { 0 }, counts[N_BUFFER_KINDS] = { 0 }, padding = 0;
	for (guint i = 0; i < memory->buffers->len; i++) {
		const MemoryBuffer *buffer = &g_array_index(memory->buffers, MemoryBuffer, i);
		bytes[buffer->kind] += buffer->bytes;
		counts[buffer->kind]++;
		padding += MAX(buffer->bytes - hlo_shape_leaf(buffer->instr->shape, buffer->leaf)->bytes, 0);
	}
	json_t *kinds = json_object();
	const char *lead = "alive there: ";
	for (BufferKind kind = 0; kind < N_BUFFER_KINDS; kind++) {
		json_object_set_new(kinds, buffer_kind_name(kind), json_integer(bytes[kind]));
		if (!counts[kind])
			continue;
		out_text(out, "%s%s in %s", lead, words_bytes(bytes[kind]).text,
		         words_count(counts[kind], buffer_kind_name(kind)).text);
		lead = ", ";
	}
	if (padding)
		out_text(out, "; %s of that is padding", words_bytes(padding).text);
	out_text(out, "%s", memory->buffers->len ? "\n" : "");
	out_field(out, "kinds", kinds);
	out_field(out, "padding_bytes", json_integer(padding));
}

static char *
buffer_name(const MemoryBuffer *buffer)
{
	g_autofree char *name = words_instr_name(buffer->instr);
	g_autofree char *index = words_leaf_index(buffer->instr->shape, buffer->leaf);
	return g_strconcat(name, index, NULL);
}

static const char *
buffer_shape(const MemoryBuffer *buffer)
{
	return hlo_shape_text(hlo_shape_leaf(buffer->instr->shape, buffer->leaf));
}

/* What keeps it alive. */
static char *
buffer_fate(const MemoryBuffer *buffer)
{
	if (buffer->kind == BUFFER_PARAMETER || buffer->kind == BUFFER_OUTPUT)
		return g_strdup(buffer->kind == BUFFER_OUTPUT ? "as an output" : "as a parameter");
	if (!buffer->last_user)
		return g_strdup("as a result");
	if (buffer->last_user == buffer->instr)
		return g_strdup("though never read");
	return g_strconcat("until %", buffer->last_user->name, NULL);
}

static void
print_buffers(Output *out, const Memory *memory, size_t count)
{
	g_autoptr(Table) table = table_new("rllll");
	table_add(table, "size", "buffer", "shape", "source", "held", NULL);
	for (size_t i = 0; i < count; i++) {
		const MemoryBuffer *buffer = &g_array_index(memory->buffers, MemoryBuffer, i);
		g_autofree char *name = buffer_name(buffer);
		g_autofree char *source = words_source_line(buffer->instr);
		g_autofree char *fate = buffer_fate(buffer);
		table_add(table, words_bytes(buffer->bytes).text, name, buffer_shape(buffer),
		          source ? source : "-", fate, NULL);
	}
	if (count)
		table_print(table, out);
	if (count < memory->buffers->len)
		out_styled(out, STYLE_FAINT, "and %s more; --top N lists them\n",
		           words_number((int64_t)(memory->buffers->len - count)).text);
}

static json_t *
json_of_buffer(const MemoryBuffer *buffer)
{
	int64_t index[HLO_MAX_NESTING];
	size_t depth = hlo_shape_leaf_index(buffer->instr->shape, buffer->leaf, index);
	g_autofree char *source = words_source_line(buffer->instr);
	json_t *fields = json_of_instr(buffer->instr);
	json_object_update_new(
	    fields,
	    json_pack("{s:o, s:s, s:I, s:s, s:o, s:o}", "index", json_of_ints((HloInts){ index, depth }),
	              "shape", buffer_shape(buffer), "bytes", (json_int_t)buffer->bytes, "kind",
	              buffer_kind_name(buffer->kind), "source", json_of_text(source), "last_user",
	              json_of_text(buffer->last_user ? buffer->last_user->name : NULL)));
	return fields;
}

static void
add_fields(Output *out, const Memory *memory, size_t n_buffers)
{
	json_t *buffers = json_array();
	for (size_t i = 0; i < n_buffers; i++)
		json_array_append_new(buffers,
		                      json_of_buffer(&g_array_index(memory->buffers, MemoryBuffer, i)));
	out_field(out, "peak_at", json_of_instrs((HloInstr **)memory->path->pdata, memory->path->len));
	out_field(out, "buffers", buffers);
	out_field(out, "curve", json_of_ints((HloInts){ memory->curve, memory->n_positions }));
	out_field(out, "peak_position", json_integer((json_int_t)memory->peak_position));
}

/* The partitioner leaves some shardings behind, but none of these annotations. */
static bool
awaits_partitioning(const HloModule *module)
{
	HLO_EACH_COMPUTATION (computation, module) {
		HLO_EACH_INSTR (instr, computation) {
			const HloSharding *sharding = hlo_instr_sharding(instr);
			if (sharding && sharding->kind == HLO_SHARDING_TILED &&
			    hlo_instr_is_custom_call(instr, "Sharding"))
				return true;
		}
	}
	return false;
}

static void
report_caveats(Output *out, const HloModule *module, const Memory *memory)
{
	if (awaits_partitioning(module))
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

static void
report_peak(Shell *shell, const Call *call, const Memory *memory)
{
	Output *out = call->out;
	g_autofree char *place = peak_place(memory);
	out_styled(out, STYLE_NAME, "%s", call->module->name);
	out_text(out, ": an estimated peak of %s, over %s\n",
	         words_bounded_bytes(memory->peak, memory->bounds).text, order_name(call->module));
	int64_t xla_bytes = workspace_here(shell_workspace(shell), NULL)->buffer_bytes;
	if (xla_bytes)
		out_text(out, "XLA's own buffer assignment takes %s\n", words_bytes(xla_bytes).text);
	print_sparkline(out, memory);
	out_text(out, "the peak is at %s\n", place);
	out_field(out, "peak_bytes", json_integer(memory->peak));
	out_bounds(out, "peak_bytes", memory->bounds);
	out_field(out, "xla_bytes", xla_bytes ? json_integer(xla_bytes) : json_null());
	out_field(out, "scheduled", json_boolean(hlo_module_is_scheduled(call->module)));
}

static bool
write_picture(const Shell *shell, const Call *call, const Memory *memory, const char *path, GError **error)
{
	Format format = FORMAT_SVG;
	if (!format_of_path(path, &format, error))
		return false;
	g_autofree char *title = g_strconcat("Memory of ", call->module->name, NULL);
	g_autofree char *note = g_strconcat("an estimate, over ", order_name(call->module), NULL);
	g_autofree char *place = instr_with_source(memory->path->pdata[memory->path->len - 1]);
	g_autofree char *peak = g_strconcat(words_bytes(memory->peak).text, " at ", place, NULL);
	Curve curve = curve_of(memory);
	curve.title = title;
	curve.note = note;
	curve.x_label = "instructions, in order";
	curve.peak_label = peak;
	g_autoptr(GBytes) picture = render_curve(&curve, format, viewer_deadline_ms(shell), error);
	return picture && write_file(call, path, picture, error);
}

static bool
run_memory(Shell *shell, const Call *call, GError **error)
{
	Output *out = call->out;
	int64_t top = out_is_json(out) ? INT64_MAX : USUAL_BUFFERS;
	if (!call_option_int(call, "--top", 0, INT64_MAX, &top, error))
		return false;
	gint64 start = g_get_monotonic_time();
	g_autoptr(Memory) memory = memory_estimate(call->module, error);
	out_add_work(out, g_get_monotonic_time() - start);
	const char *path = call_option(call, "-o");
	if (!memory || (path && !write_picture(shell, call, memory, path, error)))
		return false;

	report_peak(shell, call, memory);
	report_kinds(out, memory);
	size_t n_buffers = (size_t)MIN(top, memory->buffers->len);
	if (out_is_json(out))
		add_fields(out, memory, n_buffers);
	else
		print_buffers(out, memory, n_buffers);
	report_caveats(out, call->module, memory);
	if (path) {
		out_text(out, "wrote %s\n", path);
		out_field(out, "path", json_of_text(path));
	}
	return true;
}

static const CommandOption memory_options[] = {
	{ "--top", "N", "how many buffers to show, instead of 10" },
	{ "-o", "FILE", "also draw the curve, as .svg, .png, .pdf or .dot" },
	OPTION_FORCE,
	{ 0 },
};

const Command command_memory = {
	.name = "memory",
	.topic = TOPIC_LOOKING,
	.usage = ":memory [--top N] [-o FILE]",
	.summary = "Estimate the peak of memory, and what is alive there",
	.help = "Follows each buffer from where it is made to where it is last read, in the order of the\n"
	        "schedule, or else of the text. Before fusion and scheduling the estimate runs high.\n"
	        "On a dump's last snapshot it shows XLA's own total too.",
	.example = ":memory\n:memory --top 3 -o memory.svg",
	.options = memory_options,
	.traits = NEEDS_MODULE,
	.run = run_memory,
};

static bool
run_assert_peak_bytes(G_GNUC_UNUSED Shell *shell, const Call *call, GError **error)
{
	g_autoptr(Memory) memory = memory_estimate(call->module, error);
	return memory && comparison_assert_total(call, (double)memory->peak, memory->bounds, "byte",
	                                         "some sizes are unbounded, so give each ? a bound", error);
}

const Command command_assert_peak_bytes = {
	.name = "assert peak-bytes",
	.topic = TOPIC_SHELL,
	.usage = ":assert peak-bytes OP N",
	.summary = "Fail unless the estimated peak of memory compares as given",
	.help = "OP is one of == != < <= > >=. N may be written 2e9, 2GB or 1.5GiB.",
	.example = ":assert peak-bytes <= 64KiB",
	.min_args = 2,
	.max_args = 2,
	.traits = NEEDS_MODULE,
	.run = run_assert_peak_bytes,
};
