/* :passes, which lists and describes the passes. */
#include "repl/shell/command.h"

static json_t *
json_of_pass(const Pass *pass)
{
	json_t *options = json_array(), *settings = json_array();
	for (const PassOption *option = pass->options; option && option->name; option++)
		json_array_append_new(options, json_pack("{s:s, s:s?, s:s}", "name", option->name, "value",
		                                         option->value, "help", option->help));
	for (const char *const *key = pass->settings; key && *key; key++)
		json_array_append_new(settings, json_string(*key));
	json_t *rules = json_array();
	const PassRule *rule;
	for (size_t i = 0; pass->rule_at && (rule = pass->rule_at(i)); i++)
		json_array_append_new(rules, json_pack("{s:s, s:s, s:b}", "name", rule->name, "summary",
		                                       rule->summary, "inexact", rule->inexact));
	return json_pack("{s:s, s:s, s:o, s:o, s:o}", "name", pass->name, "summary", pass->summary, "options",
	                 options, "settings", settings, "rules", rules);
}

static void
print_details(Output *out, const Pass *pass)
{
	for (const PassOption *option = pass->options; option && option->name; option++) {
		g_autofree char *usage = g_strjoin(" ", option->name, option->value, NULL);
		out_text(out, "  --%-18s  %s\n", usage, option->help);
	}
	for (const char *const *key = pass->settings; key && *key; key++)
		out_text(out, "  reads :set %s\n", *key);
	const PassRule *rule;
	for (size_t i = 0; pass->rule_at && (rule = pass->rule_at(i)); i++) {
		out_styled(out, STYLE_HEADING, "%s", i ? "" : "rules\n");
		out_text(out, "  %-22s %s", rule->name, rule->summary);
		out_styled(out, STYLE_WARNING, "%s\n",
		           rule->inexact ? " (inexact: off unless asked for)" : "");
	}
}

static bool
run_passes(const Call *call, GError **error)
{
	const Pass *named = call->n_args ? pass_find(call->args[0], error) : NULL;
	if (call->n_args && !named)
		return false;
	const Pass *const *passes = named ? (const Pass *[]){ named, NULL } : pass_all();
	int width = 0;
	for (const Pass *const *pass = passes; *pass; pass++)
		width = MAX(width, (int)strlen((*pass)->name));
	json_t *list = json_array();
	for (const Pass *const *pass = passes; *pass; pass++) {
		out_styled(call->out, STYLE_NAME, "%-*s", width, (*pass)->name);
		out_text(call->out, "  %s\n", (*pass)->summary);
		json_array_append_new(list, json_of_pass(*pass));
	}
	if (named)
		print_details(call->out, named);
	out_field(call->out, "passes", list);
	return true;
}

const Command command_passes = {
	.name = "passes",
	.usage = ":passes [PASS]",
	.summary = "List the passes, or describe one",
	.help = "Passes have XLA's names; - and _ are alike. With PASS, also lists its options and rules.",
	.example = ":passes\n:passes dce",
	.args = { ARG_PASS | ARG_OPTIONAL },
	.run = run_passes,
};
