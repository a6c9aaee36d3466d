/* The user's own programs that take over the terminal. */
#include <unistd.h>

#include "ir/base/child.h"
#include "repl/terminal/terminal.h"

bool
terminal_run_pager(const GString *text)
{
	const char *pager = g_getenv("PAGER") ? g_getenv("PAGER") : "less 2>/dev/null";
	if (!*pager)
		return false;
	/* Without -R, less shows the escapes of colours. The user's own options come later, and so win. */
	g_autofree char *command = g_strconcat("export LESS=\"-R ${LESS--FX}\"; ", pager, NULL);
	g_autoptr(GBytes) input = g_bytes_new_static(text->str, text->len);
	g_autoptr(Child) child = child_start((const char *[]){ command, NULL }, CHILD_FOREGROUND_FED, NULL);
	return child && child_wait(child, input, CHILD_NO_DEADLINE, NULL) &&
	       (child->status == 0 || child->got_ctrl_c);
}

bool
terminal_run_editor(const char *path, GError **error)
{
	const char *visual = g_getenv("VISUAL"), *variable = visual && *visual ? "VISUAL" : "EDITOR";
	const char *editor = g_getenv(variable);
	/* Any other standard input may hold the commands that follow. */
	bool at_terminal = isatty(STDIN_FILENO);
	if (!editor || !*editor)
		editor = at_terminal ? "vi" : NULL;
	if (!editor)
		return hlo_fail(error,
		                "there is no terminal to edit on; set EDITOR, or type :edit %%x = ...");
	/* The editor's screen is no part of what the commands print. */
	g_autofree char *command = g_strconcat(isatty(STDOUT_FILENO) ? "" : "exec >&2; ", editor, NULL);
	g_autoptr(Child) child = child_start((const char *[]){ command, path, NULL },
	                                     at_terminal ? CHILD_FOREGROUND : CHILD_FOREGROUND_FED, error);
	if (!child || !child_wait(child, NULL, CHILD_NO_DEADLINE, error))
		return false;
	g_autofree char *end = child_describe_end(child);
	return child->status == 0 ||
	       hlo_fail(error, "the editor failed (%s), so nothing was changed; check %s", end, variable);
}
