/* :memory, :why alive and :assert peak-bytes. */
#include "repl/model/buffers/alive.h"
#include "repl/shell/comparison.h"
#include "repl/shell/files.h"
#include "repl/views/answers/looking.h"
#include "repl/views/explanation.h"
#include "repl/views/picture/drawing.h"

static bool
write_picture(const Call *call, const MemoryAnswer *answer, const char *path, GError **error)
{
	PictureFormat format = FORMAT_SVG;
	if (!format_of_path(path, &format, error))
		return false;
	g_autoptr(GBytes) picture =
	    memory_picture(answer, format, picture_deadline_ms(call->view->workspace), error);
	return picture && write_file(call, path, picture, error);
}

static bool
run_memory(const Call *call, GError **error)
{
	g_auto(MemoryAnswer) answer = { 0 };
	int64_t position = -1;
	if (!call_option_int(call, "--at", 0, INT64_MAX, &position, error) ||
	    !ask_memory(call->view, position, call_groups(call), &answer, error) ||
	    !call_cut_table(call, answer.groups.rows, error) || !call_cut_table(call, answer.buffers, error))
		return false;
	out_end_work(call->out);
	const char *path = call_option(call, "-o");
	if (path && !write_picture(call, &answer, path, error))
		return false;
	out_memory(call->out, &answer);
	if (path) {
		out_text(call->out, "wrote %s\n", path);
		out_field(call->out, "path", json_of_text(path));
	}
	return true;
}

const Command command_memory = {
	.name = "memory",
	.usage = ":memory [--by GROUP] [--open KEY] [--at N] [--top N] [-o FILE]",
	.summary = "Show the peak of memory, and what is alive there",
	.help =
	    "Follows each buffer from where it is made to where it is last read, in the order of the\n"
	    "schedule, or else of the text. Without a schedule the figure is an estimate.\n"
	    "On a dump's last snapshot it shows XLA's own total too. --by adds up what is alive at the peak.",
	.example = ":memory --by source\n:memory --top 3 -o memory.svg",
	.options = OPTIONS(
	    GROUPING_OPTIONS, { "--at", "N", "list what is alive at that position of the curve, from 0" },
	    { "--top", "N", "how many rows to show, instead of 10" },
	    { "-o", "FILE", "also draw the curve, stacked by scope, as .svg, .png, .pdf or .dot" },
	    OPTION_FORCE),
	.traits = NEEDS_MODULE,
	.page = { PAGE_TAB, .title = "Memory" },
	.run = run_memory,
};

static bool
run_why_alive(const Call *call, GError **error)
{
	g_autoptr(Explanation) why = why_alive(call->view, call->leaves, error);
	if (why)
		out_fields(call->out, out_explanation(call->out, call->view, why, false));
	return why != NULL;
}

const Command command_why_alive = {
	.name = "why alive",
	.usage = ":why alive [%x[{INDEX}]]",
	.summary = "Say why a value is still held at the peak of memory",
	.help =
	    "Gives who makes it and who reads it last, and whether it is kept for the backward pass, stacked "
	    "by a\n"
	    "scan, carried by a loop, or an argument. Each remedy comes with the most that it could save.\n"
	    "Without %x, it asks about the largest buffer at the peak.",
	.example = ":why alive\n:why alive %dot.7",
	.args = { ARG_INSTR | ARG_OPTIONAL },
	.traits = NEEDS_MODULE | TAKES_INSTR,
	.page = { PAGE_PANEL, .title = "Why it is alive" },
	.run = run_why_alive,
};

static bool
run_assert_peak_bytes(const Call *call, GError **error)
{
	const Memory *memory = view_memory(call->view, error);
	return memory && comparison_assert_total(call, (double)memory->peak, memory->bounds, "byte",
	                                         "some sizes are unbounded, so give each ? a bound", error);
}

const Command command_assert_peak_bytes = {
	.name = "assert peak-bytes",
	.usage = ":assert peak-bytes OP N",
	.summary = "Fail unless the peak of memory compares as given",
	.help = "OP is one of == != < <= > >=. N may be written 2e9, 2GB or 1.5GiB.",
	.example = ":assert peak-bytes <= 64KiB",
	.args = { ARG_WORD, ARG_WORD },
	.traits = NEEDS_MODULE,
	.run = run_assert_peak_bytes,
};
