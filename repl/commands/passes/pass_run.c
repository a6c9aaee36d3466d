#include "repl/commands/passes/pass_run.h"

#include "repl/commands/passes/pass_hook.h"
#include "repl/model/words.h"

#define HOOK(name) extern const PassHook hook_##name;
#include "repl/commands/passes/pass_hooks.def"
#undef HOOK

static const PassHook *const hooks[] = {
#define HOOK(name) &hook_##name,
#include "repl/commands/passes/pass_hooks.def"
#undef HOOK
	NULL,
};

static bool
any_takes_option(const GPtrArray *passes, const char *name)
{
	for (guint i = 0; i < passes->len; i++) {
		const Pass *pass = g_ptr_array_index(passes, i);
		for (const PassOption *option = pass->options; option && option->name; option++)
			if (strcmp(option->name, name) == 0)
				return true;
	}
	return false;
}

json_t *
pass_options_of_call(const Call *call, const GPtrArray *passes, GError **error)
{
	json_t *options = json_object();
	for (const Pass *const *owner = pass_all(); *owner; owner++) {
		for (const PassOption *option = (*owner)->options; option && option->name; option++) {
			g_autofree char *typed = g_strconcat("--", option->name, NULL);
			const char *value = call_option(call, typed);
			if (!value)
				continue;
			if (!any_takes_option(passes, option->name)) {
				hlo_set_error(error, "%s is an option of %s; name that pass, or leave it out",
				              typed, (*owner)->name);
				json_decref(options);
				return NULL;
			}
			json_object_set_new(options, option->name, json_of_text(value));
		}
	}
	return options;
}

json_t *
pass_inputs(Shell *shell, const Pass *pass, json_t *options, GError **error)
{
	json_auto_t *inputs = json_object();
	for (const char *const *key = pass->settings; key && *key; key++)
		if (workspace_setting(shell->workspace, *key))
			json_object_set_new(inputs, *key,
			                    json_of_text(workspace_setting(shell->workspace, *key)));
	for (const PassOption *option = pass->options; option && option->name; option++)
		if (json_object_get(options, option->name))
			json_object_set(inputs, option->name, json_object_get(options, option->name));
	for (const PassHook *const *hook = hooks; *hook; hook++)
		if ((*hook)->prepare && !(*hook)->prepare(shell, pass, inputs, error))
			return NULL;
	return json_incref(inputs);
}

static char *
command_line(const Pass *pass, json_t *options)
{
	GString *line = g_string_new(":run ");
	g_string_append(line, pass->name);
	for (const PassOption *option = pass->options; option && option->name; option++) {
		const char *value = json_string_value(json_object_get(options, option->name));
		if (value)
			g_string_append_printf(line, " --%s", option->name);
		if (value && option->value)
			g_string_append_printf(line, " %s", value);
	}
	return g_string_free(line, FALSE);
}

Trace *
pass_start(Shell *shell, const Pass *pass, json_t *options, Output *out, GError **error)
{
	g_autofree char *line = command_line(pass, options);
	json_auto_t *inputs = pass_inputs(shell, pass, options, error);
	if (!inputs)
		return NULL;
	gint64 work = 0;
	Trace *trace = workspace_run(shell->workspace, pass, inputs, line, &work, error);
	out_add_work(out, work);
	return trace;
}

typedef struct {
	int64_t added, removed, left;
	bool changed;
} Tally;

static Tally
tally_of(Trace *trace)
{
	const HloModule *module = trace->module;
	trace_seek(trace, 0);
	uint32_t before = module->n_instrs;
	trace_seek(trace, trace->n_steps);

	Tally tally = { .left = module->n_instrs, .changed = trace_mark(trace, trace->n_steps) > 0 };
	for (uint32_t id = before; id < hlo_module_instr_ids(module); id++)
		tally.added += hlo_instr_is_live(hlo_module_instr(module, id));
	tally.removed = before + tally.added - tally.left;
	return tally;
}

static char *
summary_of(const Trace *trace, Tally tally)
{
	if (trace->summary->len)
		return g_strdup(trace->summary->str);
	if (!tally.changed)
		return g_strdup("nothing changed");
	if (tally.added)
		return g_strdup_printf("%s added, %s removed", words_count(tally.added, "instruction").text,
		                       words_number(tally.removed).text);
	if (tally.removed)
		return g_strdup_printf("%s removed, %s left", words_count(tally.removed, "instruction").text,
		                       words_number(tally.left).text);
	return g_strdup(words_count(trace->n_steps, "rewrite").text);
}

bool
pass_report(Shell *shell, Trace *trace, Output *out, json_t *runs, GError **error)
{
	Tally tally = tally_of(trace);
	g_autofree char *summary = summary_of(trace, tally);
	int64_t revision = workspace_current(shell->workspace).number;
	out_text(out, "%s: %s (revision %" PRId64 ")\n", trace->pass->name, summary, revision);

	json_t *fields =
	    json_pack("{s:s, s:I, s:o, s:b, s:I, s:I, s:I, s:I}", "pass", trace->pass->name, "revision",
	              (json_int_t)revision, "summary", json_of_text(summary), "changed", tally.changed,
	              "steps", (json_int_t)trace->n_steps, "added", (json_int_t)tally.added, "removed",
	              (json_int_t)tally.removed, "instructions", (json_int_t)tally.left);
	json_array_append_new(runs, fields);
	for (const PassHook *const *hook = hooks; *hook; hook++) {
		if (!(*hook)->report)
			continue;
		/* An earlier hook may have made the workspace drop the trace. */
		trace = workspace_trace(shell->workspace, error);
		if (!trace || !(*hook)->report(shell, trace, out, fields, error))
			return false;
	}
	return true;
}
