#include "repl/shell/command_line.h"

#include "passes/core/pass.h"
#include "repl/shell/files/paths.h"

static CommandLine given;

/* As file names, values keep their bytes whatever the locale. */
const GOptionEntry command_line_options[] = {
	{ "command", 'c', 0, G_OPTION_ARG_FILENAME_ARRAY, &given.commands,
	  "Run COMMAND after the arguments; repeatable", "COMMAND" },
	{ "interactive", 'i', 0, G_OPTION_ARG_NONE, &given.stay, "Stay in the shell after -c or a script",
	  NULL },
	{ "inspect", 0, 0, G_OPTION_ARG_NONE, &given.inspect,
	  "Open the inspector in a browser, and stay in the shell", NULL },
	{ "module", 0, 0, G_OPTION_ARG_FILENAME, &given.module,
	  "Load this one, of a file or dump with several", "NAME" },
	{ "session", 0, 0, G_OPTION_ARG_FILENAME, &given.session, "Open or create this history", "FILE" },
	{ "resume", 0, 0, G_OPTION_ARG_NONE, &given.resume, "Open the latest history", NULL },
	{ "json", 0, 0, G_OPTION_ARG_NONE, &given.json, "Answer each command with one line of JSON", NULL },
	{ "passes", 0, 0, G_OPTION_ARG_FILENAME, &given.passes, "Run these passes, print the module and exit",
	  "A,B" },
	{ "output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output, "Write the module to FILE and exit",
	  "FILE" },
	{ "force", 0, 0, G_OPTION_ARG_NONE, &given.force,
	  "Let -o replace a file that hlosh would otherwise protect", NULL },
	{ "list-passes", 0, 0, G_OPTION_ARG_NONE, &given.list_passes, "Name the passes and exit", NULL },
	{ "no-rc", 0, 0, G_OPTION_ARG_NONE, &given.no_rc, "Skip ~/.hlorc", NULL },
	{ "version", 0, 0, G_OPTION_ARG_NONE, &given.version, "Print the versions of hlosh and its libraries",
	  NULL },
	{ G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.inputs, NULL, COMMAND_LINE_INPUTS },
	G_OPTION_ENTRY_NULL,
};

bool
argument_is_script(const char *input)
{
	return g_str_has_suffix(input, ".hlorc") || g_str_has_suffix(input, ".hlorc.gz");
}

static bool
check_options(GError **error)
{
	if (given.session && given.resume)
		return hlo_fail(error, "--session and --resume each pick a history; give one of them");
	if (given.session && !*given.session)
		return hlo_fail(error, "--session needs a file name");
	if (given.force && !given.output)
		return hlo_fail(error,
		                "--force is for -o; a command takes its own, as in ':save FILE --force'");
	bool has_module = *given.inputs || *given.commands || given.session || given.resume;
	if (given.writes_module && !has_module)
		return hlo_fail(error, "--passes and -o need a module; name a file, or - for standard input");
	g_auto(GStrv) names = g_strsplit(given.passes ? given.passes : "", ",", -1);
	for (char **name = names; *name; name++)
		if (!pass_find(*name, error))
			return false;
	return true;
}

/* The user's shell leaves the `~` of --session=~/x alone. */
static void
expand_home(char **path)
{
	size_t length = 0;
	g_autofree char *home = *path ? path_home(*path, &length) : NULL;
	g_autofree char *typed = home ? *path : NULL;
	if (home)
		*path = g_strconcat(home, typed + length, NULL);
}

const CommandLine *
command_line_parse(char **argv, GError **error)
{
	g_set_prgname("hlosh");
	g_autoptr(GOptionContext) context = g_option_context_new(NULL);
	g_option_context_set_summary(context, COMMAND_LINE_SUMMARY);
	g_option_context_set_description(context, "hlosh -c :help lists the commands.");
	g_option_context_add_main_entries(context, command_line_options, NULL);

	g_auto(GStrv) words = g_strdupv(argv);
	g_autoptr(GError) cause = NULL;
	if (!g_option_context_parse_strv(context, &words, &cause))
		return hlo_fail_null(error, "%c%s; try hlosh --help", g_ascii_tolower(cause->message[0]),
		                     cause->message + 1);
	static char *none[] = { NULL };
	given.inputs = given.inputs ? given.inputs : none;
	given.commands = given.commands ? given.commands : none;
	expand_home(&given.session);
	expand_home(&given.output);
	bool has_script = false;
	for (char **input = given.inputs; *input; input++) {
		expand_home(input);
		has_script |= argument_is_script(*input);
	}
	given.writes_module = given.passes || given.output;
	given.starts_shell =
	    given.inspect || given.stay || !(has_script || *given.commands || given.writes_module);
	return check_options(error) ? &given : NULL;
}
