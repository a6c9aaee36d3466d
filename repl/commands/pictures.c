#include "repl/sketch.h"
#include "repl/words.h"
#include "viz/render.h"

const Setting setting_picture_ms = {
	.name = "picture-ms",
	.initial = "20000",
	.help = "how long Graphviz may take over one picture, in milliseconds",
	.least = 1,
	.most = 3600000,
};

static bool
run_dot(Shell *shell, const Call *call, GError **error)
{
	const char *path = call_option(call, "-o");
	Format format = FORMAT_DOT;
	if (path && !format_of_path(path, &format, error))
		return false;
	g_autoptr(Sketch) sketch = sketch_of_call(shell, call, error);
	if (!sketch)
		return false;
	g_autoptr(GBytes) bytes =
	    render_scene(sketch->scene, format, shell_setting_int(shell, "picture-ms", 1), error);
	if (!bytes || (path && !write_file(path, bytes, error)))
		return false;

	out_field(call->out, "left_out", json_integer((json_int_t)sketch->left_out));
	if (!path) {
		out_document(call->out, "dot", bytes);
		return true;
	}
	out_field(call->out, "path", json_of_text(path));
	out_text(call->out, "wrote %s: %s\n", path, sketch->title);
	return true;
}

const Command command_dot = {
	.name = "dot",
	.topic = TOPIC_PICTURES,
	.usage = ":dot [%x... | COMPUTATION] [-o FILE] [--diff [REV [REV]]]",
	.summary = "Draw a neighbourhood, a computation or a change",
	.help = "Draws the entry computation, another one, or what lies around some instructions.\n"
	        "Without -o it prints DOT. A large graph is cut, and says what it left out.",
	.example = ":dot -o entry.svg\n:dot --diff -o change.png",
	.max_args = ANY_ARGS,
	.options = sketch_options,
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR | COMPLETE_COMPUTATION | COMPLETE_REVISION,
	              COMPLETE_INSTR | COMPLETE_REVISION },
	.run = run_dot,
};
