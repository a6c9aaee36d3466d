#include "repl/commands/modules/load.h"

#include "ir/base/suggest.h"
#include "ir/paste/paste.h"
#include "ir/paste/stablehlo.h"
#include "ir/profile/profile.h"
#include "ir/proto/proto.h"
#include "ir/text/read.h"
#include "repl/commands/looking/findings.h"
#include "repl/model/words.h"
#include "repl/model/xla/python.h"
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

static void
report_paste(Output *out, const char *label, const PasteReport *report)
{
	g_autofree char *words = paste_report_words(report);
	if (words)
		out_note(out, "%s: %s", label, words);
	json_t *assumed = json_array();
	for (guint i = 0; report->assumed && i < report->assumed->len; i++)
		json_array_append_new(assumed, json_of_text(report->assumed->pdata[i]));
	out_field(out, "skipped_lines", json_integer((json_int_t)report->n_skipped));
	out_field(out, "assumed", assumed);
}

bool
load_modules(const Call *call, GPtrArray *modules, ModuleExtras extras, LoadSource source, GError **error)
{
	const char *wanted = call_option(call, "--module"), *name = call_option(call, "--as");
	if (wanted && !keep_named(modules, wanted, error))
		return false;
	if (name && modules->len > 1)
		return hlo_fail(error, "%s holds %u modules, and --as names one; pick it with --module NAME",
		                source.label, modules->len);

	Workspace *workspace = call->workspace;
	if (!json_object_get(out_object(call->out), "modules"))
		out_field(call->out, "modules", json_array());
	for (guint i = 0; i < modules->len; i++) {
		HloModule *module = modules->pdata[i];
		if (hlo_interrupted(error) ||
		    !workspace_add_with(workspace, module, extras, backend_of_file(source.path), name,
		                        source.path, error))
			return false;
		json_array_append_new(json_object_get(out_object(call->out), "modules"),
		                      json_string(workspace_current(workspace)->module->name));
		bool is_fragment = hlo_module_missing_part(module);
		if (!is_fragment && hlo_module_seems_cut_off(module))
			out_note(call->out,
			         "warning: %s ends before the ENTRY of %s, so it may be cut off; its last "
			         "computation, %%%s, stands in",
			         source.label, module->name, module->entry->name);
		report_loaded(call->out, workspace);
		out_field(call->out, "fragment", json_boolean(is_fragment));
		if (is_fragment)
			out_styled(call->out, STYLE_WARNING,
			           "it is a fragment, so totals are lower bounds; :find op=missing lists the "
			           "gaps\n");
	}
	return true;
}

static bool
load_stablehlo(const Call *call, GBytes *code, LoadSource source, GError **error)
{
	g_autoptr(GBytes) text = python_convert(call->workspace, code, source.label, error);
	g_autofree char *label = g_strconcat(source.label, " (as HLO)", NULL);
	g_autoptr(GPtrArray) modules = text ? hlo_read_modules(text, label, error) : NULL;
	return modules && load_modules(call, modules, (ModuleExtras){ 0 }, source, error);
}

static bool
load_text(const Call *call, GBytes *text, LoadSource source, GError **error)
{
	gint64 start = g_get_monotonic_time();
	g_auto(PasteReport) report = { 0 };
	g_autoptr(GBytes) stablehlo = find_stablehlo(text);
	if (stablehlo)
		return load_stablehlo(call, stablehlo, source, error);
	g_autoptr(GPtrArray) modules = hlo_find_modules(text, source.label, &report, error);
	out_add_work(call->out, g_get_monotonic_time() - start);
	if (!modules || !load_modules(call, modules, (ModuleExtras){ 0 }, source, error))
		return false;
	report_paste(call->out, source.label, &report);
	return true;
}

static bool
load_proto(const Call *call, GBytes *bytes, LoadSource source, GError **error)
{
	gint64 start = g_get_monotonic_time();
	g_auto(HloProtoModule) proto = { 0 };
	g_auto(HloSnapshot) snapshot = { 0 };
	g_autoptr(GError) unusable = NULL;
	g_autofree char *label = g_strconcat(source.label, " (as text)", NULL);
	g_autoptr(GPtrArray) modules = hlo_read_proto(hlo_text_of(bytes), source.label, &proto, error)
	                                   ? hlo_read_modules(proto.text, label, error)
	                                   : NULL;
	out_add_work(call->out, g_get_monotonic_time() - start);
	bool has_values = modules && proto.has_values &&
	                  hlo_read_snapshot(hlo_text_of(bytes), source.label, &snapshot, &unusable);
	if (!modules ||
	    !load_modules(call, modules,
	                  (ModuleExtras){ proto.allocations, .snapshot = has_values ? bytes : NULL }, source,
	                  error))
		return false;
	if (proto.warning)
		out_note(call->out, "warning: %s", proto.warning);
	if (unusable)
		out_note(call->out, "warning: its arguments are left out: %s", unusable->message);
	if (has_values)
		out_text(call->out, "it has the arguments%s of a run, which :eval and :check use\n",
		         snapshot.result ? " and the result" : "");
	out_field(call->out, "has_arguments", json_boolean(has_values));
	return true;
}

bool
load_content(const Call *call, GBytes *bytes, LoadSource source, GError **error)
{
	if (profile_is_xspace(hlo_text_of(bytes)) || profile_is_trace(hlo_text_of(bytes)))
		return load_profile(call, bytes, source, error);
	if (hlo_is_proto(hlo_text_of(bytes)))
		return load_proto(call, bytes, source, error);
	return load_text(call, bytes, source, error);
}

static bool
load_path(const Call *call, GError **error)
{
	const char *path = call->args[0];
	bool from_input = strcmp(path, "-") == 0;
	if (from_input && call->shell->input_is_commands)
		return hlo_fail(error, "standard input holds the commands; put the HLO itself among them");
	g_autofree char *profile = from_input ? NULL : locate_profile(call->out, path);
	path = profile ? profile : path;
	if (!from_input && g_file_test(path, G_FILE_TEST_IS_DIR))
		return load_folder(call, path, error);
	LoadSource source = { from_input ? "<stdin>" : path, from_input ? NULL : path };
	g_autoptr(GBytes) raw = hlo_read_raw(path, error);
	if (raw && archive_is_one(hlo_text_of(raw)))
		return load_archive(call, raw, source, error);
	g_autoptr(GBytes) bytes = raw ? hlo_gunzip(raw, from_input ? "standard input" : path, error) : NULL;
	return bytes && load_content(call, bytes, source, error);
}

static bool
run_load(const Call *call, GError **error)
{
	if (!load_path(call, error))
		return false;
	report_first_findings(call);
	return true;
}

const Command command_load = {
	.name = "load",
	.usage = ":load PATH [--as NAME] [--module NAME]",
	.summary = "Load a module, a dump or a profile, and make it current",
	.help =
	    "Reads HLO text, also inside a log or a message and with parts left out; XLA's protos; "
	    "archives;\n"
	    "and through Python, StableHLO. "
	    "It tells them apart by content; - is standard input.\n"
	    "A file of several modules loads them all, and the last becomes current.\n"
	    "A folder written by --xla_dump_to becomes a revision for each pass, of the largest module of\n"
	    "its latest run; --module NAME~1 picks from the run before.\n"
	    "Of a profile, or the folder that jax.profiler.trace wrote, it opens the program that took "
	    "longest.\n"
	    "HLO that is pasted, or written in a script, is loaded without this command.",
	.example = ":load train_step.hlo\n:load after.hlo.gz --as after",
	.args = { ARG_PATH },
	.options =
	    OPTIONS({ "--as", "NAME", "the name that :use and revisions know it by" },
	            { "--module", "NAME", "which one to load, of a file, dump or profile with several" }),
	.run = run_load,
};

static bool
run_paste(const Call *call, GError **error)
{
	g_autoptr(GBytes) text = hlo_bytes_of(hlo_text(call->rest));
	return load_text(call, text, (LoadSource){ "<pasted>", NULL }, error);
}

const Command pasted_text_loader = { .name = "load", .traits = TAKES_RAW_TEXT, .run = run_paste };
