/* :dot and :view */
#include "repl/commands/pictures/pictures.h"
#include "repl/shell/files.h"

#include "repl/commands/pictures/request.h"
#include "repl/shell/viewer.h"

static bool
run_dot(Shell *shell, const Call *call, GError **error)
{
	const char *path = call_option(call, "-o");
	PictureFormat format = FORMAT_DOT;
	if (path && !format_of_path(path, &format, error))
		return false;
	g_autoptr(Drawing) drawing = drawing_of_call(shell, call, error);
	if (!drawing)
		return false;
	g_autoptr(GBytes) bytes = viewer_render(shell, drawing->scene, format, error);
	if (!bytes || (path && !write_file(call, path, bytes, error)))
		return false;

	out_field(call->out, "left_out", json_integer((json_int_t)drawing->left_out));
	if (!path) {
		out_document(call->out, "dot", bytes);
		return true;
	}
	out_field(call->out, "path", json_of_text(path));
	out_text(call->out, "wrote %s: %s\n", path, drawing->title);
	return true;
}

const Command command_dot = {
	.name = "dot",
	.topic = TOPIC_PICTURES,
	.usage = ":dot [%x... | COMPUTATION | FILTER...] [--diff [REV [REV]]] [OPTION]...",
	.summary = "Draw a neighbourhood, a computation or a change",
	.help =
	    "Draws the entry computation, another one, or what lies around some instructions or matches.\n"
	    "In the middle of a pass it draws the step's subject, and what the pass has decided so far.\n"
	    "Without -o it prints DOT. A large graph is cut, and says what it left out.",
	.example = ":dot -o entry.svg\n:dot --diff -o change.png",
	.max_args = ANY_ARGS,
	.options = picture_options,
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR | COMPLETE_COMPUTATION | COMPLETE_REVISION | COMPLETE_FILTER,
	              COMPLETE_INSTR | COMPLETE_REVISION | COMPLETE_FILTER },
	.run = run_dot,
};

static bool
run_view(Shell *shell, const Call *call, GError **error)
{
	if (call_option(call, "-o"))
		return run_dot(shell, call, error);
	g_autoptr(Drawing) drawing = drawing_of_call(shell, call, error);
	if (!drawing)
		return false;
	out_field(call->out, "left_out", json_integer((json_int_t)drawing->left_out));
	return viewer_show(shell, call->out, drawing->scene, false, error);
}

const Command command_view = {
	.name = "view",
	.topic = TOPIC_PICTURES,
	.usage = ":view [WHAT :dot TAKES]",
	.summary = "Show a picture in the terminal or on the desktop",
	.help = "Draws inline in kitty and iTerm2, in the desktop's viewer if there is one, and otherwise as "
	        "text.\n"
	        ":set viewer picks one of these, and :set view auto draws after each step.",
	.example = ":view\n:view --diff",
	.max_args = ANY_ARGS,
	.options = picture_options,
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR | COMPLETE_COMPUTATION | COMPLETE_REVISION | COMPLETE_FILTER,
	              COMPLETE_INSTR | COMPLETE_REVISION | COMPLETE_FILTER },
	.run = run_view,
};

const Setting setting_view = {
	.name = "view",
	.initial = "off",
	.help = "auto: show a picture after each :step and :back",
	.choices = "off|auto",
};

void
view_after_step(Shell *shell, Output *out)
{
	if (out_is_json(out) || !g_str_equal(workspace_setting(shell->workspace, setting_view.name), "auto"))
		return;
	g_autoptr(GError) error = NULL;
	g_autoptr(Drawing) drawing = drawing_of_last_step(shell, &error);
	if (!drawing || !viewer_show(shell, out, drawing->scene, true, &error))
		out_note(out, "no picture: %s", error->message);
}
