#include <locale.h>
#include <microhttpd.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include "repl/shell/command_line.h"
#include "repl/shell/dispatch.h"
#include "repl/shell/files/paths.h"
#include "repl/shell/script.h"
#include "repl/terminal/line_editor.h"
#include "viz/render.h"

enum { EXIT_USAGE = 2 };

static bool
print_passes(GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	for (const Pass *const *pass = pass_all(); *pass; pass++)
		g_string_append_printf(text, "%s\n", (*pass)->name);
	return terminal_write(text, error);
}

static bool
print_version(GError **error)
{
	g_autoptr(GError) cause = NULL;
	g_autofree char *graphviz = render_graphviz_version(&cause);
	g_autoptr(GString) text = g_string_new("hlosh " PACKAGE_VERSION "\n");
	g_string_append_printf(text, "GLib %u.%u.%u\nGraphviz %s%s\n", glib_major_version, glib_minor_version,
	                       glib_micro_version,
	                       graphviz ? "" : "unavailable: ", graphviz ? graphviz : cause->message);
	g_string_append_printf(text,
	                       "Jansson %s\nlibmicrohttpd %s\nreadline %s\nSQLite %s\nzlib %s\nzstd %s\n",
	                       jansson_version_str(), MHD_get_version(), line_editor_version(),
	                       sqlite3_libversion(), zlibVersion(), ZSTD_versionString());
	return terminal_write(text, error);
}

static Workspace *
open_workspace(const CommandLine *arguments, bool interactive, GError **error)
{
	if (arguments->session)
		return workspace_open(arguments->session, error);
	g_autofree char *path = NULL;
	if (arguments->resume) {
		path = state_history_to_resume(error);
		return path ? workspace_open(path, error) : NULL;
	}
	g_autoptr(GError) trouble = NULL;
	if (interactive && !(path = state_new_history_path(&trouble))) {
		g_autofree char *note =
		    g_strconcat(trouble->message, "; this history ends with the shell", NULL);
		terminal_note(note);
	}
	return workspace_open(path, error);
}

static bool
run_on(Shell *shell, const char *command, const char *argument, bool shown, GError **error)
{
	g_autofree char *quoted = g_shell_quote(argument);
	g_autofree char *line = g_strjoin(" ", command, quoted, NULL);
	return shown ? dispatch_line(shell, line, error) : dispatch_quietly(shell, line, false, error);
}

static bool
run_input(Shell *shell, const char *input, const char *module, GError **error)
{
	g_autofree char *quoted = module ? g_shell_quote(module) : NULL,
	                *load = g_strjoin(" ", ":load", module ? "--module" : NULL, quoted, NULL);
	return argument_is_script(input) ? script_run_file(shell, input, error)
	                                 : run_on(shell, load, input, shell->interactive, error);
}

static bool
write_module(Shell *shell, const CommandLine *arguments, GError **error)
{
	if (arguments->passes && *arguments->passes) {
		if (!arguments->session && !arguments->resume && !arguments->stay)
			workspace_skip_rows(shell->workspace);
		if (!run_on(shell, ":run", arguments->passes, false, error))
			return false;
	}
	const char *path = arguments->output ? arguments->output : "-";
	return run_on(shell, arguments->force ? ":save --force" : ":save", path, g_str_equal(path, "-"),
	              error);
}

static bool
run_arguments(Shell *shell, const CommandLine *arguments, GError **error)
{
	for (char **input = arguments->inputs; *input && !shell->quitting; input++)
		if (hlo_interrupted(error) || !run_input(shell, *input, arguments->module, error))
			return false;
	g_auto(Script) script = { .shell = shell };
	for (char **command = arguments->commands; *command && !shell->quitting; command++)
		if (hlo_interrupted(error) || !script_feed(&script, *command, error) ||
		    !script_flush(&script, error))
			return false;
	if (arguments->inspect && !shell->quitting && !dispatch_line(shell, ":inspect", error))
		return false;
	return shell->quitting || !arguments->writes_module || write_module(shell, arguments, error);
}

static void
run_user_script(Shell *shell)
{
	g_autofree char *path = g_build_filename(g_get_home_dir(), ".hlorc", NULL);
	g_autoptr(GError) error = NULL;
	if (g_file_test(path, G_FILE_TEST_EXISTS) && !script_run_file(shell, path, &error))
		terminal_error(error->message);
}

/* After `cat m.hlo | hlosh -`, the user is still at the terminal that shows the output. */
static bool
user_is_at_terminal(const CommandLine *arguments)
{
	bool module_on_input = g_strv_contains((const char *const *)arguments->inputs, "-");
	return arguments->starts_shell && isatty(module_on_input ? STDOUT_FILENO : STDIN_FILENO);
}

/* Failures are printed, not returned. */
static bool
run_shell(Shell *shell, const CommandLine *arguments)
{
	if (shell->interactive && !arguments->no_rc)
		run_user_script(shell);

	g_autoptr(GError) error = NULL;
	bool ok = run_arguments(shell, arguments, &error);
	if (!ok)
		terminal_error(error->message);
	if (shell->quitting || !arguments->starts_shell || (!ok && !arguments->stay))
		return ok;

	shell->input_is_commands = true;
	if (shell->interactive) {
		if (isatty(STDIN_FILENO) || freopen("/dev/tty", "r", stdin))
			prompt_run(shell);
		return true;
	}
	g_clear_error(&error);
	g_auto(Script) script = { .shell = shell, .carries_on = true };
	if (!script_run_input(&script, &error))
		terminal_error(error->message);
	return ok && !error && script.n_failures == 0;
}

static bool
run(const CommandLine *arguments, GError **error)
{
	if (arguments->version)
		return print_version(error);
	if (arguments->list_passes)
		return print_passes(error);
	bool interactive = user_is_at_terminal(arguments);
	Workspace *workspace = open_workspace(arguments, interactive, error);
	if (!workspace)
		return false;
	g_autoptr(Shell) shell = shell_new(workspace, arguments->json, interactive);
	bool ok = run_shell(shell, arguments);
	if (shell->service && !interactive && !shell->quitting && !hlo_interrupted(NULL))
		terminal_note(
		    "the inspector ends with hlosh; to use it, give --inspect and keep standard input open");
	return ok;
}

int
main(G_GNUC_UNUSED int argc, char **argv)
{
	/* Only for editing lines: numbers and messages are the same everywhere. */
	setlocale(LC_CTYPE, "");
	signals_install();

	g_autoptr(GError) error = NULL;
	const CommandLine *arguments = command_line_parse(argv, &error);
	int status = EXIT_USAGE;
	if (arguments)
		status = run(arguments, &error) ? EXIT_SUCCESS : EXIT_FAILURE;
	if (error)
		terminal_error(error->message);
	return status;
}
