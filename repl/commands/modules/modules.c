/* Listing the loaded modules, and switching between them. */
#include "repl/model/time/profiles.h"
#include "repl/model/words.h"
#include "repl/shell/command.h"
#include "repl/views/device/time.h"

static json_t *
json_of_module(const Workspace *ws, const LoadedModule *module, bool current)
{
	const Revision *revision = history_revision(module, module->current);
	return json_pack("{s:o, s:b, s:I, s:I, s:I, s:o, s:s}", "module", json_of_text(module->name),
	                 "current", current, "revision", (json_int_t)module->current, "revisions",
	                 (json_int_t)module->revisions->len, "instructions",
	                 (json_int_t)revision->counts.instructions, "path",
	                 json_of_text(history_revision(module, 1)->path), "backend",
	                 backend_name(workspace_backend(ws, revision)));
}

static bool
run_modules(const Call *call, G_GNUC_UNUSED GError **error)
{
	Workspace *workspace = call->workspace;
	const GPtrArray *modules = history_modules(workspace_history(workspace));
	int width = 0;
	for (guint i = 0; i < modules->len; i++)
		width = MAX(width, (int)strlen(((const LoadedModule *)modules->pdata[i])->name));

	json_t *list = json_array();
	for (guint i = 0; i < modules->len; i++) {
		const LoadedModule *module = modules->pdata[i];
		const Revision *revision = history_revision(module, module->current);
		bool current = module == workspace_current(workspace)->module;
		out_styled(call->out, current ? STYLE_NAME : STYLE_PLAIN, "%c %-*s", current ? '*' : ' ',
		           width, module->name);
		out_text(call->out, "  revision %" PRId64 " of %u, %s%s\n", module->current,
		         module->revisions->len,
		         words_count(revision->counts.instructions, "instruction").text,
		         backend_words(workspace_backend(workspace, revision)));
		json_array_append_new(list, json_of_module(workspace, module, current));
	}
	if (modules->len == 0)
		out_text(call->out, "nothing is loaded; try :load FILE\n");
	out_field(call->out, "modules", list);
	const Revision *timed =
	    modules->len ? timed_revision(workspace, workspace_current(workspace)->module) : NULL;
	json_auto_t *summary = timed ? timing_kept(workspace, timed) : NULL;
	if (summary)
		out_profiled_programs(call->out, summary);
	return true;
}

const Command command_modules = {
	.name = "modules",
	.usage = ":modules",
	.summary = "List the loaded modules",
	.help = "Shows each module at its current revision. A star marks the current module.\n"
	        "If that has a profile, it also lists the programs which ran in it, with their times.",
	.example = ":modules",
	.run = run_modules,
};

static bool
run_use(const Call *call, GError **error)
{
	Workspace *workspace = call->workspace;
	const LoadedModule *module = workspace_find_module(workspace, call->args[0], error);
	if (!module || !workspace_goto(workspace, history_revision(module, module->current), error))
		return false;
	g_autofree char *position = workspace_position(workspace);
	out_text(call->out, "now at %s\n", position);
	out_field(call->out, "module", json_of_text(call->args[0]));
	out_field(call->out, "revision", json_integer(module->current));
	return true;
}

const Command command_use = {
	.name = "use",
	.usage = ":use NAME",
	.summary = "Make another loaded module current",
	.help = "Goes to the revision at which that module was left.",
	.example = ":use train_step",
	.args = { ARG_MODULE },
	.run = run_use,
};
