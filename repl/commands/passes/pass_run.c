/* One run of a pass in the shell: its inputs, its revision and its report. */
#include "passes/layout/describe.h"
#include "repl/commands/passes/pass_hook.h"
#include "repl/commands/passes/player.h"
#include "repl/views/answers/passes.h"

static bool
any_takes_option(const Pass *const *passes, size_t count, const char *name)
{
	for (size_t i = 0; i < count; i++)
		for (const PassOption *option = passes[i]->options; option && option->name; option++)
			if (strcmp(option->name, name) == 0)
				return true;
	return false;
}

json_t *
pass_options_of_call(const Call *call, const Pass *const *passes, size_t count, GError **error)
{
	json_auto_t *options = json_object();
	for (const Pass *const *owner = pass_all(); *owner; owner++) {
		for (const PassOption *option = (*owner)->options; option && option->name; option++) {
			g_autofree char *typed = g_strconcat("--", option->name, NULL);
			const char *value = call_option(call, typed);
			if (!value)
				continue;
			if (!any_takes_option(passes, count, option->name))
				return hlo_fail_null(error,
				                     "%s is an option of %s; name that pass, or leave it out",
				                     typed, (*owner)->name);
			json_object_set_new(options, option->name, json_of_text(value));
		}
	}
	return json_incref(options);
}

json_t *
pass_inputs(Workspace *ws, const Pass *pass, json_t *options, GError **error)
{
	json_auto_t *inputs = json_object();
	for (const char *const *key = pass->settings; key && *key; key++)
		if (workspace_setting(ws, *key))
			json_object_set_new(inputs, *key, json_of_text(workspace_setting(ws, *key)));
	for (const PassOption *option = pass->options; option && option->name; option++)
		if (json_object_get(options, option->name))
			json_object_set(inputs, option->name, json_object_get(options, option->name));
	if (pass->describe == layout_describe && !add_layout_inputs(ws, inputs, error))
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
pass_start(const Call *call, const Pass *pass, json_t *options, GError **error)
{
	g_autofree char *line = command_line(pass, options);
	json_auto_t *inputs = pass_inputs(call->workspace, pass, options, error);
	if (!inputs)
		return NULL;
	gint64 work = 0;
	Trace *trace = workspace_run(call->workspace, pass, inputs, line, &work, error);
	out_add_work(call->out, work);
	return trace;
}

bool
pass_report(const Call *call, Trace *trace, GError **error)
{
	bool changed = trace_mark(trace, trace->n_steps) > 0;
	PassRunAnswer run = ask_pass_run(call->workspace, trace);
	json_t *fields = out_pass_run(call->out, &run);
	/* The check may make the workspace drop the trace. */
	if ((changed && !check_after_pass(call, fields, error)) ||
	    !(trace = workspace_trace(call->workspace, error)))
		return false;
	if (changed && !out_is_dropped(call->out))
		report_pass_cost(call, trace, fields);
	report_layout_run(call, trace, fields);
	return true;
}
