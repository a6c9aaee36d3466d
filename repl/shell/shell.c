#include "repl/shell/shell.h"

Shell *
shell_new(Workspace *workspace, bool json, bool interactive)
{
	Shell *shell = g_new(Shell, 1);
	*shell = (Shell){
		.workspace = workspace,
		.scripts = g_ptr_array_new_with_free_func(g_free),
		.route.json = json,
		.interactive = interactive,
	};
	for (const Setting *setting = setting_all(); setting->name; setting++)
		shell_set(shell, setting, NULL, NULL);
	return shell;
}

Shell *
shell_new_within(const Shell *outer, Workspace *workspace)
{
	Shell *shell = shell_new(workspace, false, false);
	shell->outer = outer;
	shell->depth = outer->depth;
	shell->input_is_commands = outer->input_is_commands;
	for (const Setting *setting = setting_all(); setting->name; setting++)
		shell_set(shell, setting, workspace_setting(outer->workspace, setting->name), NULL);
	return shell;
}

void
shell_free(Shell *shell)
{
	if (shell->service)
		shell->service->close(shell->service);
	g_clear_pointer(&shell->draft, draft_free);
	g_clear_pointer(&shell->queue.pipeline, pipeline_free);
	g_ptr_array_unref(shell->scripts);
	workspace_close(shell->workspace);
	g_free(shell);
}
