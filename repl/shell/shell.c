#include "repl/shell/shell.h"

#include "ir/base/suggest.h"
#include "repl/shell/dispatch.h"

#define SETTING(name) extern const Setting setting_##name;
#include "repl/shell/settings.def"
#undef SETTING

static const Setting *const settings[] = {
#define SETTING(name) &setting_##name,
#include "repl/shell/settings.def"
#undef SETTING
	NULL,
};

Shell *
shell_new(Workspace *workspace, bool json, bool interactive)
{
	Shell *shell = g_new(Shell, 1);
	*shell = (Shell){
		.workspace = workspace,
		.scripts = g_ptr_array_new_with_free_func(g_free),
		.json = json,
		.interactive = interactive,
	};
	for (const Setting *const *setting = settings; *setting; setting++)
		shell_set(shell, *setting, NULL, NULL);
	return shell;
}

Shell *
shell_new_within(const Shell *outer, Workspace *workspace)
{
	Shell *shell = shell_new(workspace, false, false);
	shell->outer = outer;
	shell->depth = outer->depth;
	shell->input_is_commands = outer->input_is_commands;
	for (const Setting *const *setting = settings; *setting; setting++)
		shell_set(shell, *setting, workspace_setting(outer->workspace, (*setting)->name), NULL);
	return shell;
}

void
shell_free(Shell *shell)
{
	g_clear_pointer(&shell->draft, draft_free);
	g_clear_pointer(&shell->queue.pipeline, pipeline_free);
	g_ptr_array_unref(shell->scripts);
	workspace_close(shell->workspace);
	g_free(shell);
}

const Setting *const *
setting_all(void)
{
	return settings;
}

const Setting *
setting_find(const char *name, GError **error)
{
	Suggestion suggestion = { .typed = name };
	for (const Setting *const *setting = settings; *setting; setting++) {
		if (strcmp((*setting)->name, name) == 0)
			return *setting;
		suggestion_consider(&suggestion, (*setting)->name);
	}
	g_autofree char *advice = suggestion_text(&suggestion, "", ":set lists them");
	hlo_set_error(error, "no setting named '%s'; %s", name, advice);
	return NULL;
}

static bool
setting_accepts(const Setting *setting, const char *value, GError **error)
{
	if (setting->choices)
		return choices_check(setting->choices, value, setting->name, error);
	int64_t number = 0;
	return setting->most <= 0 ||
	       parse_int(value, setting->name, setting->least, setting->most, &number, error);
}

bool
shell_set(Shell *shell, const Setting *setting, const char *value, GError **error)
{
	if (value && !setting_accepts(setting, value, error))
		return false;
	workspace_set(shell->workspace, setting->name, value ? value : setting->initial);
	return true;
}
