/* :dot and :view */
#include "repl/commands/pictures/pictures.h"

#include "repl/shell/files.h"
#include "viz/render.h"

#define ARG_SUBJECT (ARG_INSTR | ARG_REVISION | ARG_FILTER)

static const CommandOption picture_options[] = {
	{ "-o", "FILE", "write it there; the ending picks dot, svg, png or pdf" },
	OPTION_FORCE,
	{ "--radius", "N", "how many edges of context to draw" },
	{ "--limit", "N", "draw at most so many instructions" },
	{ "--expand", NULL, "open fusions, calls, loops and branches" },
	{ "--open", "%x", "open only these, between commas" },
	{ "--color", OVERLAY_NAMES, "colour the nodes by this" },
	{ "--why", "%x", "draw the chain behind its copy, layout or replication state; --color picks which" },
	{ "--path", NULL, "draw a shortest path between two instructions" },
	{ "--diff", NULL, "draw what changed between two revisions, side by side" },
	{ "--merged", NULL, "with --diff, draw one graph" },
	{ 0 },
};

static bool
run_dot(const Call *call, GError **error)
{
	const char *path = call_option(call, "-o");
	PictureFormat format = FORMAT_DOT;
	if (path && !format_of_path(path, &format, error))
		return false;
	g_autoptr(Picture) picture = picture_of_call(call, call_option(call, "--diff"), error);
	if (!picture)
		return false;
	if (out_sheet(call->out)) {
		sheet_add_graph(out_sheet(call->out), picture);
		return true;
	}
	g_autoptr(GBytes) bytes =
	    render_scene(picture->scene, format, picture_deadline_ms(call->workspace), error);
	if (!bytes || (path && !write_file(call, path, bytes, error)))
		return false;

	out_field(call->out, "left_out", json_integer((json_int_t)picture->left_out));
	if (!path) {
		out_document(call->out, "dot", bytes);
		return true;
	}
	out_field(call->out, "path", json_of_text(path));
	out_text(call->out, "wrote %s: %s\n", path, picture->scene->title);
	return true;
}

const Command command_dot = {
	.name = "dot",
	.usage = ":dot [%x... | COMPUTATION | FILTER...] [--diff [REV [REV]]] [OPTION]...",
	.summary = "Draw a neighbourhood, a computation or a change",
	.help =
	    "Draws the entry computation, another one, or what lies around some instructions or matches.\n"
	    "In the middle of a pass it draws the step's subject, and what the pass has decided so far.\n"
	    "Without -o it prints DOT. A large graph is cut, and says what it left out.",
	.example = ":dot -o entry.svg\n:dot --diff -o change.png",
	.args = { ARG_SUBJECT | ARG_COMPUTATION | ARG_OPTIONAL, ARG_SUBJECT | ARG_OPTIONAL | ARG_REPEATED },
	.options = picture_options,
	.traits = NEEDS_MODULE,
	.page = { .place = PAGE_HELPER },
	.run = run_dot,
};

static bool
run_view(const Call *call, GError **error)
{
	if (call_option(call, "-o"))
		return run_dot(call, error);
	g_autoptr(Picture) picture = picture_of_call(call, call_option(call, "--diff"), error);
	if (!picture)
		return false;
	out_field(call->out, "left_out", json_integer((json_int_t)picture->left_out));
	return viewer_show(call, picture->scene, false, error);
}

const Command command_view = {
	.name = "view",
	.usage = ":view [WHAT :dot TAKES]",
	.summary = "Show a picture in the terminal or on the desktop",
	.help = "Draws inline in kitty and iTerm2, or else in the desktop's viewer, or else as text.\n"
	        ":set viewer picks one of these, and :set view can draw after each step.",
	.example = ":view\n:view --diff",
	.args = { ARG_SUBJECT | ARG_COMPUTATION | ARG_OPTIONAL, ARG_SUBJECT | ARG_OPTIONAL | ARG_REPEATED },
	.options = picture_options,
	.traits = NEEDS_MODULE,
	.run = run_view,
};

/* What the last :step did: its change, or if it made none the state around its subject. */
static Picture *
picture_of_last_step(Shell *shell, GError **error)
{
	Workspace *ws = shell->workspace;
	const Trace *trace = workspace_trace(ws, error);
	if (!trace)
		return NULL;
	StepNumber from = workspace_is_stepping(ws) ? (StepNumber)workspace_current(ws)->step_from : 0;
	Call plain = { shell, ws, .args = (char *[]){ NULL }, .view = workspace_view(ws, NULL),
		       .module = trace->module };
	return picture_of_call(&plain, trace_mark(trace, trace->cursor) > trace_mark(trace, from), error);
}

void
view_after_step(const Call *call)
{
	if (out_is_json(call->out) || !g_str_equal(workspace_setting(call->workspace, "view"), "auto"))
		return;
	g_autoptr(GError) error = NULL;
	g_autoptr(Picture) picture = picture_of_last_step(call->shell, &error);
	if (!picture || !viewer_show(call, picture->scene, true, &error))
		out_note(call->out, "no picture: %s", error->message);
}
