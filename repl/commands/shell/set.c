#include "repl/shell/command.h"

#define RESET_WORD "default"

static const char *
shown_value(const Shell *shell, const Setting *setting)
{
	const char *value = workspace_setting(shell->workspace, setting->name);
	return value ? value : "(unset)";
}

static void
list_settings(const Shell *shell, Output *out, const Setting *settings)
{
	int name_width = 0, value_width = 0;
	for (const Setting *setting = settings; setting->name; setting++) {
		name_width = MAX(name_width, (int)strlen(setting->name));
		value_width = MAX(value_width, (int)strlen(shown_value(shell, setting)));
	}
	json_t *values = json_object();
	for (const Setting *setting = settings; setting->name; setting++) {
		const char *name = setting->name;
		out_text(out, "%-*s  %-*s  ", name_width, name, value_width, shown_value(shell, setting));
		out_styled(out, STYLE_FAINT, "%s\n", setting->help);
		json_object_set_new(values, name, json_of_text(workspace_setting(shell->workspace, name)));
	}
	out_field(out, "settings", values);
}

static bool
run_set(const Call *call, GError **error)
{
	const Setting *setting = NULL;
	if (call->n_args > 0 && !(setting = setting_find(call->args[0], error)))
		return false;
	if (call->n_args == 2) {
		const char *value = call->args[1];
		if (!shell_set(call->shell, setting, strcmp(value, RESET_WORD) == 0 ? NULL : value, error))
			return false;
		terminal_allow_color(strcmp(workspace_setting(call->workspace, "color"), "on") == 0);
	}
	if (call->n_args < 2 || out_is_json(call->out))
		list_settings(call->shell, call->out,
		              setting ? (const Setting[]){ *setting, { 0 } } : setting_all());
	return true;
}

const Command command_set = {
	.name = "set",
	.usage = ":set [KEY [VALUE]]",
	.summary = "Show or change settings",
	.help = "Alone, lists every setting. The value '" RESET_WORD "' puts back the initial one.\n"
	        "Settings last until the shell ends; ~/.hlorc is the place for lasting ones.",
	.example = ":set\n:set pager off",
	.args = { ARG_SETTING | ARG_OPTIONAL, ARG_WORD | ARG_OPTIONAL },
	.run = run_set,
};
