/* :path. */
#include "passes/analysis/path.h"
#include "repl/model/words.h"
#include "repl/shell/command.h"

enum { KEPT_AT_EACH_END = 20 };

static bool
reads(const HloInstr *user, const HloInstr *value)
{
	for (size_t i = 0; i < user->n_operands; i++)
		if (user->operands[i] == value)
			return true;
	return false;
}

static void
print_path(Output *out, HloInstr *const *path, size_t length, bool whole)
{
	bool crosses = path[0]->computation != path[length - 1]->computation;
	for (size_t i = 0; i < length; i++) {
		if (!whole && i == KEPT_AT_EACH_END && length > 2 * KEPT_AT_EACH_END + 1) {
			i = length - KEPT_AT_EACH_END;
			out_styled(out, STYLE_FAINT, "  ... %s more; --all lists them\n",
			           words_number((int64_t)i - KEPT_AT_EACH_END).text);
		}
		if (i == 0 ? crosses : path[i]->computation != path[i - 1]->computation)
			out_styled(out, STYLE_HEADING, "in %%%s\n", path[i]->computation->name);
		else if (i > 0 && !reads(path[i], path[i - 1]))
			out_styled(out, STYLE_FAINT, "  (by a control dependency)\n");
		out_instr(out, STYLE_PLAIN, "  ", path[i]);
	}
}

static bool
run_path(G_GNUC_UNUSED Shell *shell, const Call *call, GError **error)
{
	HloInstr *a = resolve_instr(call->module, call->args[0], error);
	HloInstr *b = a ? resolve_instr(call->module, call->args[1], error) : NULL;
	if (!b)
		return false;
	g_autoptr(GPtrArray) path = path_between(a, b);
	if (!path)
		path = path_between(b, a);
	if (!path) {
		out_field(call->out, "path", json_array());
		out_text(call->out, "no path leads from %%%s to %%%s, or back\n", a->name, b->name);
		return true;
	}
	HloInstr **instrs = (HloInstr **)path->pdata;
	out_field(call->out, "path", json_of_instrs(instrs, path->len));
	out_text(call->out, "%%%s reaches %%%s in %s\n", instrs[0]->name, instrs[path->len - 1]->name,
	         words_count(path->len - 1, "step").text);
	print_path(call->out, instrs, path->len, call_option(call, "--all") != NULL);
	return true;
}

const Command command_path = {
	.name = "path",
	.topic = TOPIC_LOOKING,
	.usage = ":path %a %b [--all]",
	.summary = "Show a shortest chain of dependencies between two instructions",
	.help =
	    "Either may come first. It follows operands and control dependencies, and between computations\n"
	    "parameters and roots. It takes a tuple as one value, and does not go round a loop.",
	.example = ":path %weights %loss",
	.min_args = 2,
	.max_args = 2,
	.options =
	    (const CommandOption[]){ { "--all", NULL, "list all of a long path, not only its ends" }, { 0 } },
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR, COMPLETE_INSTR },
	.run = run_path,
};
