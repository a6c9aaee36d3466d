#include "repl/commands/modules/load.h"

#include "ir/base/suggest.h"
#include "ir/text/read.h"
#include "repl/model/words.h"
#include "repl/shell/dispatch.h"

/* Leaves only the first module of that name. */
static bool
keep_named(GPtrArray *modules, const char *name, GError **error)
{
	Suggestion suggestion = { .typed = name };
	for (guint i = 0; i < modules->len; i++) {
		const HloModule *module = modules->pdata[i];
		if (strcmp(module->name, name) == 0) {
			g_ptr_array_set_size(modules, (int)i + 1);
			g_ptr_array_remove_range(modules, 0, i);
			return true;
		}
		suggestion_consider(&suggestion, module->name);
	}
	const HloModule *first = modules->pdata[0];
	g_autofree char *otherwise = g_strdup_printf("its first is '%s'", first->name);
	g_autofree char *advice = suggestion_text(&suggestion, "", otherwise);
	return hlo_fail(error, "%s has no module named '%s'; %s", first->path, name, advice);
}

/* Of several modules, the fields describe the last. */
void
add_loaded_fields(Output *out, const Workspace *ws)
{
	const Revision *loaded = workspace_current(ws);
	out_field(out, "module", json_string(loaded->module->name));
	out_field(out, "computations", json_integer(loaded->counts.computations));
	out_field(out, "instructions", json_integer(loaded->counts.instructions));
	out_field(out, "backend", json_string(backend_name(workspace_backend(ws, loaded))));
}

void
report_loaded(Output *out, const Workspace *ws)
{
	const Revision *loaded = workspace_current(ws);
	out_styled(out, STYLE_NAME, "%s", loaded->module->name);
	out_text(out, ": %s, %s%s\n", words_count(loaded->counts.computations, "computation").text,
	         words_count(loaded->counts.instructions, "instruction").text,
	         backend_words(workspace_backend(ws, loaded)));
	add_loaded_fields(out, ws);
}

/* `label` is what messages call the text, and `path` its file or NULL. */
static bool
load_text(const Call *call, GBytes *text, const char *label, const char *path, GError **error)
{
	gint64 start = g_get_monotonic_time();
	g_autoptr(GPtrArray) modules = hlo_read_modules(text, label, error);
	out_add_work(call->out, g_get_monotonic_time() - start);
	const char *wanted = call_option(call, "--module"), *name = call_option(call, "--as");
	if (!modules || (wanted && !keep_named(modules, wanted, error)))
		return false;
	if (name && modules->len > 1)
		return hlo_fail(error, "%s holds %u modules, and --as names one; pick it with --module NAME",
		                label, modules->len);

	Workspace *workspace = call->workspace;
	json_t *loaded = json_array();
	out_field(call->out, "modules", loaded);
	for (guint i = 0; i < modules->len; i++) {
		if (hlo_interrupted(error) ||
		    !workspace_add(workspace, modules->pdata[i], backend_of_file(path), name, path, error))
			return false;
		json_array_append_new(loaded, json_string(workspace_current(workspace)->module->name));
		const HloModule *module = modules->pdata[i];
		if (hlo_module_seems_cut_off(module))
			out_note(call->out,
			         "warning: %s ends before the ENTRY of %s, so it may be cut off; its last "
			         "computation, %%%s, stands in",
			         label, module->name, module->entry->name);
		report_loaded(call->out, workspace);
	}
	return true;
}

static bool
run_load(const Call *call, GError **error)
{
	const char *path = call->args[0];
	bool from_input = strcmp(path, "-") == 0;
	if (from_input && call->shell->input_is_commands)
		return hlo_fail(error, "standard input holds the commands; put the HLO itself among them");
	if (!from_input && g_file_test(path, G_FILE_TEST_IS_DIR))
		return load_dump(call, path, error);
	g_autoptr(GBytes) text = hlo_read_bytes(path, error);
	return text && load_text(call, text, from_input ? "<stdin>" : path, from_input ? NULL : path, error);
}

const Command command_load = {
	.name = "load",
	.usage = ":load PATH [--as NAME] [--module NAME]",
	.summary = "Load a module or a dump, and make it current",
	.help =
	    "Reads HLO text, plain or gzipped, with or without log prefixes; - is standard input.\n"
	    "A file of several modules loads them all, and the last becomes current.\n"
	    "A folder written by --xla_dump_to becomes a revision for each pass, of the largest module of\n"
	    "its latest run; --module NAME~1 picks from the run before.\n"
	    "HLO that is pasted, or written in a script, is loaded without this command.",
	.example = ":load train_step.hlo\n:load after.hlo.gz --as after",
	.args = { ARG_PATH },
	.options = OPTIONS({ "--as", "NAME", "the name that :use and revisions know it by" },
	                   { "--module", "NAME", "which one to load, of a file or dump with several" }),
	.run = run_load,
};

static bool
run_paste(const Call *call, GError **error)
{
	g_autoptr(GBytes) text = hlo_bytes_of(hlo_text(call->rest));
	return load_text(call, text, "<pasted>", NULL, error);
}

const Command pasted_text_loader = { .name = "load", .traits = TAKES_RAW_TEXT, .run = run_paste };
