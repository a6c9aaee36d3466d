#include "repl/server/actions.h"

#include "repl/shell/dispatch.h"
#include "repl/terminal/line_editor.h"

static bool
run_as_typed(Shell *shell, const char *line, GError **error)
{
	g_autofree char *place = workspace_position(shell->workspace),
	                *echo = g_strconcat("inspector> ", line, NULL);
	if (shell->interactive)
		line_editor_interject("hlosh", place, line);
	else
		terminal_note(echo);
	GError *failure = NULL;
	shell->route.unpaged = true;
	dispatch_line(shell, line, &failure);
	shell->route.unpaged = false;
	if (!failure)
		return true;
	terminal_error(failure->message);
	g_propagate_error(error, failure);
	return false;
}

/* A remedy's words come partly from the module, so they are checked although hlosh wrote them. */
static bool
is_safe_remedy(const char *text)
{
	static const char *const commands[] = { ":goto",  ":undo",   ":abort", ":pin",
		                                ":unpin", ":assume", ":run",   NULL };
	g_auto(TypedLine) line = line_split(text);
	return line.words->len && g_strv_contains(commands, line_word_text(&line, 0)) &&
	       !strpbrk(text, ">\n");
}

static bool
try_remedy(Shell *shell, const char *argument, const GPtrArray *remedies, GError **error)
{
	int64_t number = 0;
	if (!argument || !g_ascii_string_to_signed(argument, 10, 0, INT64_MAX, &number, NULL) ||
	    number >= remedies->len)
		return hlo_fail(error, "that remedy was for an earlier state; ask again");
	g_auto(GStrv) commands = g_strdupv(remedies->pdata[number]);
	for (char **command = commands; *command; command++)
		if (!is_safe_remedy(*command))
			return hlo_fail(error, "a page may not run %s; type it in the shell", *command);
	for (char **command = commands; *command; command++)
		if (!run_as_typed(shell, *command, error))
			return false;
	return true;
}

static bool
names_pass(G_GNUC_UNUSED Workspace *ws, const char *word)
{
	return pass_find(word, NULL) != NULL;
}

static bool
names_revision(Workspace *ws, const char *word)
{
	return workspace_resolve(ws, word, NULL) != NULL;
}

static const struct {
	const char *name;
	bool (*accepts)(Workspace *ws, const char *argument); /* NULL if it takes none */
} actions[] = {
	{ "step", names_pass }, { "back", NULL },           { "continue", NULL },      { "undo", NULL },
	{ "redo", NULL },       { "goto", names_revision }, { "use", names_revision },
};

bool
page_act(Shell *shell, const char *action, const char *argument, const GPtrArray *remedies, GError **error)
{
	if (g_strcmp0(action, "remedy") == 0)
		return try_remedy(shell, argument, remedies, error);
	bool is_plain =
	    !argument || (*argument != '-' && !argument[strspn(argument, HISTORY_NAME_CHARACTERS)]);
	for (size_t i = 0; is_plain && i < G_N_ELEMENTS(actions); i++) {
		if (g_strcmp0(action, actions[i].name) != 0 ||
		    (argument && !(actions[i].accepts && actions[i].accepts(shell->workspace, argument))))
			continue;
		g_autofree char *line = g_strconcat(":", action, argument ? " " : NULL, argument, NULL);
		return run_as_typed(shell, line, error);
	}
	return hlo_fail(error, "a page may not do that");
}
