/* The shell at a terminal. */
#include "repl/shell/command.h"
#include "repl/shell/files/paths.h"
#include "repl/shell/script.h"
#include "repl/terminal/line_editor.h"

static bool
complete(void *shell, const char *before, const char *word, GPtrArray *matches)
{
	return complete_word(shell, before, word, matches);
}

/* `line` is NULL for Ctrl-D, which ends pasted HLO. */
static bool
run_typed(Script *script, const char *line, GError **error)
{
	if (line && !script->paste.text && paste_is_only_hlo(line)) {
		paste_add(&script->paste, line);
		return script_flush(script, error);
	}
	if (line && !script_feed(script, line, error))
		return false;
	return (line && !paste_is_complete(&script->paste, strchr(line, '\n'))) ||
	       script_flush(script, error);
}

void
prompt_run(Shell *shell)
{
	g_autofree char *lines_path = state_path("typed-lines", NULL);
	line_editor_start(lines_path, complete, shell);
	terminal_note(":help lists the commands, Tab completes, and Ctrl-D leaves.");

	g_auto(Script) script = { .shell = shell };
	while (!shell->quitting && !signals_want_exit()) {
		Service *service = shell->service;
		Wakening wakening = { service ? service->fd : -1, service ? service->serve(service) : -1 };
		g_autofree char *place = script.paste.text ? NULL : workspace_position(shell->workspace);
		g_autofree char *line = NULL;
		Typed typed = line_editor_read(script.paste.text ? "..." : "hlosh", place, wakening, &line);
		if (typed == TYPED_NOTHING_YET)
			continue;
		if (typed == TYPED_END && (!script.paste.text || signals_want_exit()))
			break;
		g_autoptr(GError) error = NULL;
		if (typed == TYPED_CTRL_C || !run_typed(&script, line, &error))
			script_clear(&script);
		if (error)
			terminal_error(error->message);
	}
}
