#include "repl/shell/arguments.h"

#include "passes/core/pass.h"
#include "repl/shell/paths.h"

bool
argument_is_script(const char *input)
{
	return g_str_has_suffix(input, ".hlorc") || g_str_has_suffix(input, ".hlorc.gz");
}

bool
arguments_write_module(const Arguments *arguments)
{
	return arguments->passes || arguments->output;
}

bool
arguments_start_shell(const Arguments *arguments)
{
	if (arguments->stay)
		return true;
	for (char **input = arguments->inputs; *input; input++)
		if (argument_is_script(*input))
			return false;
	return !*arguments->commands && !arguments_write_module(arguments);
}

static bool
check_passes(const char *list, GError **error)
{
	g_auto(GStrv) names = g_strsplit(list, ",", -1);
	for (char **name = names; *name; name++)
		if (!pass_find(*name, error))
			return false;
	return true;
}

static bool
check_arguments(const Arguments *arguments, GError **error)
{
	if (arguments->session && arguments->resume)
		return hlo_fail(error, "--session and --resume each pick a history; give one of them");
	if (arguments->session && !*arguments->session)
		return hlo_fail(error, "--session needs a file name");
	if (arguments->force && !arguments->output)
		return hlo_fail(error,
		                "--force is for -o; a command takes its own, as in ':save FILE --force'");
	bool has_module =
	    *arguments->inputs || *arguments->commands || arguments->session || arguments->resume;
	if (arguments_write_module(arguments) && !has_module)
		return hlo_fail(error, "--passes and -o need a module; name a file, or - for standard input");
	return !arguments->passes || check_passes(arguments->passes, error);
}

/* The user's shell leaves the `~` of --session=~/x alone. */
static void
expand_home(char **path)
{
	g_autofree char *typed = *path;
	*path = path_expand_home(typed);
}

bool
arguments_parse(Arguments *arguments, char **argv, GError **error)
{
	/* As file names, values keep their bytes whatever the locale. */
	const GOptionEntry entries[] = {
		{ "command", 'c', 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->commands,
		  "Run COMMAND after the arguments; repeatable", "COMMAND" },
		{ "interactive", 'i', 0, G_OPTION_ARG_NONE, &arguments->stay,
		  "Stay in the shell after -c or a script", NULL },
		{ "session", 0, 0, G_OPTION_ARG_FILENAME, &arguments->session, "Open or create this history",
		  "FILE" },
		{ "resume", 0, 0, G_OPTION_ARG_NONE, &arguments->resume, "Open the latest history", NULL },
		{ "json", 0, 0, G_OPTION_ARG_NONE, &arguments->json,
		  "Answer each command with one line of JSON", NULL },
		{ "passes", 0, 0, G_OPTION_ARG_FILENAME, &arguments->passes,
		  "Run these passes, print the module and exit", "A,B" },
		{ "output", 'o', 0, G_OPTION_ARG_FILENAME, &arguments->output,
		  "Write the module to FILE and exit", "FILE" },
		{ "force", 0, 0, G_OPTION_ARG_NONE, &arguments->force,
		  "Let -o replace a file that hlosh would otherwise protect", NULL },
		{ "list-passes", 0, 0, G_OPTION_ARG_NONE, &arguments->list_passes, "Name the passes and exit",
		  NULL },
		{ "no-rc", 0, 0, G_OPTION_ARG_NONE, &arguments->no_rc, "Skip ~/.hlorc", NULL },
		{ "version", 0, 0, G_OPTION_ARG_NONE, &arguments->version,
		  "Print the versions of hlosh and its libraries", NULL },
		{ G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->inputs, NULL,
		  "[FILE | DUMP_DIR | SCRIPT.hlorc | -]..." },
		G_OPTION_ENTRY_NULL,
	};
	g_set_prgname("hlosh");
	g_autoptr(GOptionContext) context = g_option_context_new(NULL);
	g_option_context_set_summary(
	    context, "A debugger for XLA's HLO. Loads modules and dumps and runs scripts, in order;\n"
	             "- is a module on standard input. Without -c or a script, the shell starts.");
	g_option_context_set_description(context, "hlosh -c :help lists the commands.");
	g_option_context_add_main_entries(context, entries, NULL);

	g_auto(GStrv) words = g_strdupv(argv);
	if (!g_option_context_parse_strv(context, &words, error)) {
		if (error) {
			g_autoptr(GError) cause = g_steal_pointer(error);
			hlo_set_error(error, "%c%s; try hlosh --help", g_ascii_tolower(cause->message[0]),
			              cause->message + 1);
		}
		return false;
	}
	if (!arguments->inputs)
		arguments->inputs = g_new0(char *, 1);
	if (!arguments->commands)
		arguments->commands = g_new0(char *, 1);
	expand_home(&arguments->session);
	expand_home(&arguments->output);
	for (char **input = arguments->inputs; *input; input++)
		expand_home(input);
	return check_arguments(arguments, error);
}

void
arguments_clear(Arguments *arguments)
{
	g_strfreev(arguments->inputs);
	g_strfreev(arguments->commands);
	g_free(arguments->session);
	g_free(arguments->passes);
	g_free(arguments->output);
}
