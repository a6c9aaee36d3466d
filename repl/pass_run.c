#include "repl/pass_run.h"

#include "repl/pass_hook.h"
#include "repl/words.h"

#define HOOK(name) extern const PassHook hook_##name;
#include "repl/pass_hooks.def"
#undef HOOK

static const PassHook *const hooks[] = {
#define HOOK(name) &hook_##name,
#include "repl/pass_hooks.def"
#undef HOOK
	NULL,
};

void
script_append_word(GString *script, const char *word)
{
	bool plain = *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_")];
	g_autofree char *quoted = g_shell_quote(word);
	g_string_append_printf(script, " %s", plain ? word : quoted);
}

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

static void
add_settings(const Shell *shell, const Pass *pass, json_t *inputs, GString *script)
{
	for (const char *const *key = pass->settings; key && *key; key++) {
		const char *value = shell_setting(shell, *key);
		if (!value)
			continue;
		json_object_set_new(inputs, *key, json_of_text(value));
		g_string_append_printf(script, ":set %s", *key);
		script_append_word(script, value);
		g_string_append_c(script, '\n');
	}
}

static void
add_options(const Pass *pass, json_t *options, json_t *inputs, GString *line)
{
	for (const PassOption *option = pass->options; option && option->name; option++) {
		json_t *value = json_object_get(options, option->name);
		if (!value)
			continue;
		json_object_set(inputs, option->name, value);
		g_string_append_printf(line, " --%s", option->name);
		if (option->value)
			script_append_word(line, json_string_value(value));
	}
}

json_t *
pass_inputs(Shell *shell, const Pass *pass, json_t *options, GString *script, GError **error)
{
	json_auto_t *inputs = json_object();
	g_autoptr(GString) line = g_string_new(NULL);
	add_settings(shell, pass, inputs, script);
	add_options(pass, options, inputs, line);
	for (const PassHook *const *hook = hooks; *hook; hook++)
		if ((*hook)->prepare && !(*hook)->prepare(shell, pass, inputs, script, error))
			return NULL;
	g_string_append_printf(script, ":run %s%s", pass->name, line->str);
	return json_incref(inputs);
}

Trace *
pass_start(Shell *shell, const Pass *pass, json_t *options, Output *out, GError **error)
{
	g_autoptr(GString) script = g_string_new(NULL);
	json_auto_t *inputs = pass_inputs(shell, pass, options, script, error);
	if (!inputs)
		return NULL;
	gint64 work = 0;
	Trace *trace = workspace_run(shell_workspace(shell), pass, inputs, script->str, &work, error);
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
	int64_t revision = workspace_current(shell_workspace(shell)).number;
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
		trace = workspace_trace(shell_workspace(shell), error);
		if (!trace || !(*hook)->report(shell, trace, out, fields, error))
			return false;
	}
	return true;
}
