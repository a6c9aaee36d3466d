#include "repl/commands/shell/reference.h"

#include "repl/shell/command_line.h"

/* A command, an option, an instruction's name or a variable within a sentence, with any PLACEHOLDER after it.
 */
#define TYPED_WORD "(?<![^\\s(])((?::set |:why |:assert |:|--?|%|\\$)[A-Za-z][\\w-]*+(?: [A-Z]+\\b(?![:~]))?)"

bool
starts_topic(const Command *const *command)
{
	return command == command_all() ||
	       !g_str_equal(command_topic(command[0]), command_topic(command[-1]));
}

const char *
setting_value_hint(const Setting *setting)
{
	if (setting->choices)
		return setting->choices;
	return setting->most > 0 ? "N" : "VALUE";
}

static void
append_escaped(GString *page, const char *text)
{
	for (const char *at = text; *at; at++) {
		bool inside_word = at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
		bool starts_line = page->str[page->len - 1] == '\n';
		if (strchr("\\`*|<[~", *at) || (*at == '_' && !inside_word) ||
		    (starts_line && strchr("#>+-", *at)))
			g_string_append_c(page, '\\');
		g_string_append_c(page, *at);
	}
}

/* Help is plain text, some of which Markdown would take for markup. What the user types becomes code. */
static void
append_prose(GString *page, const char *text)
{
	g_auto(GStrv) pieces = g_regex_split_simple(TYPED_WORD, text, G_REGEX_RAW, 0);
	for (size_t i = 0; pieces[i]; i++) {
		if (i % 2)
			g_string_append_printf(page, "`%s`", pieces[i]);
		else
			append_escaped(page, pieces[i]);
	}
}

/* A table's row: what to type, whose value may be NULL, and then a sentence. */
static void
append_row(GString *page, const char *dashes, const char *name, const char *value, const char *help)
{
	g_autoptr(GString) typed = g_string_new(dashes);
	g_string_append_printf(typed, "%s%s%s", name, value ? " " : "", value ? value : "");
	g_string_replace(typed, "|", "\\|", 0);
	g_string_append_printf(page, "| `%s` | ", typed->str);
	size_t start = page->len;
	append_prose(page, help);
	page->str[start] = g_ascii_toupper(page->str[start]);
	g_string_append(page, " |\n");
}

static void
append_command_line(GString *page)
{
	g_string_append(page, "\n## The command line\n\n`hlosh [OPTION]... " COMMAND_LINE_INPUTS "`\n\n");
	append_prose(page, COMMAND_LINE_SUMMARY "\n\n");
	g_string_append(page, "| Option | Meaning |\n|---|---|\n");
	for (const GOptionEntry *option = command_line_options; option->description; option++) {
		g_autofree char *dashes =
		    option->short_name ? g_strdup_printf("-%c, --", option->short_name) : g_strdup("--");
		append_row(page, dashes, option->long_name, option->arg_description, option->description);
	}
}

static void
append_command(GString *page, const Command *command)
{
	g_string_append_printf(page, "\n### :%s\n\n`%s`\n\n", command->name, command->usage);
	append_prose(page, command->summary);
	g_string_append(page, ".\n\n");
	g_auto(GStrv) lines = g_strsplit(command->help, "\n", -1);
	for (char **line = lines; *line; line++) {
		/* Indented lines are laid out by their spaces. */
		bool follows_block = line > lines && *line[-1] == ' ';
		g_string_append(page, follows_block != (**line == ' ') ? "\n" : "");
		if (**line == ' ')
			g_string_append_printf(page, "  %s", *line);
		else
			append_prose(page, *line);
		g_string_append_c(page, '\n');
	}
	if (command->traits & TAKES_PASS_OPTIONS)
		g_string_append(page,
		                "The options of [each pass](#what-run-and-step-take) are listed with it.\n");
	g_string_append(page, command->options ? "\n| Option | Meaning |\n|---|---|\n" : "");
	for (const CommandOption *option = command->options; option && option->name; option++)
		append_row(page, "", option->name, option->value, option->help);
	g_string_append_printf(page, "\n```text\n%s\n```\n", command->example);
}

static void
append_contents(GString *page)
{
	g_string_append(page, "| Topic | Commands |\n|---|---|\n");
	for (const Command *const *command = command_all(); *command; command++) {
		if (starts_topic(command))
			g_string_append_printf(page, "| %s |", command_topic(*command));
		g_autofree char *anchor = g_strdelimit(g_strdup((*command)->name), " ", '-');
		g_string_append_printf(page, " [`:%s`](#%s)", (*command)->name, anchor);
		if (!command[1] || starts_topic(command + 1))
			g_string_append(page, " |\n");
	}
}

static void
append_pass(GString *page, const Pass *pass)
{
	g_string_append_printf(page, "\n### %s\n\n", pass->name);
	append_prose(page, pass->summary);
	for (const char *const *key = pass->settings; key && *key; key++)
		g_string_append_printf(page, "%s`:set %s`",
		                       key == pass->settings ? ". It reads "
		                       : key[1]              ? ", "
		                                             : " and ",
		                       *key);
	g_string_append(page, pass->options ? ".\n\n| Option | Meaning |\n|---|---|\n" : ".\n");
	for (const PassOption *option = pass->options; option && option->name; option++)
		append_row(page, "--", option->name, option->value, option->help);
	g_string_append(page, pass->rule_at ? "\n| Rule | Rewrite |\n|---|---|\n" : "");
	const PassRule *rule;
	for (size_t i = 0; pass->rule_at && (rule = pass->rule_at(i)); i++) {
		g_string_append_printf(page, "| `%s`%s | ", rule->name, rule->inexact ? " (inexact)" : "");
		append_escaped(page, rule->summary);
		g_string_append(page, " |\n");
	}
}

static void
append_setting(GString *page, const Setting *setting)
{
	g_autoptr(GString) help = g_string_new(setting->help);
	if (setting->most > 0)
		g_string_append_printf(help, "; from %s %s%s", words_number(setting->least).text,
		                       setting->most < INT64_MAX ? "to " : "up",
		                       setting->most < INT64_MAX ? words_number(setting->most).text : "");
	append_row(page, "", setting->name, setting_value_hint(setting), help->str);
	g_string_append_printf(g_string_truncate(page, page->len - 1), " %s |\n",
	                       setting->initial ? setting->initial : "unset");
}

GBytes *
reference_page(void)
{
	GString *page =
	    g_string_new("# Command reference\n\n"
	                 "This page lists [hlosh's own options](#the-command-line), every command, [the "
	                 "passes](#what-run-and-step-take)\n"
	                 "and [the settings](#what-set-takes). `hlosh -c ':help --markdown'` makes it.\n"
	                 "[The shell](shell.md) has the rules that all commands share.\n\n");
	append_prose(page, HELP_CONVENTIONS "\n");
	append_contents(page);
	append_command_line(page);
	for (const Command *const *command = command_all(); *command; command++) {
		if (starts_topic(command))
			g_string_append_printf(page, "\n## Topic: %s\n", command_topic(*command));
		append_command(page, *command);
	}
	g_string_append(page, "\n## What :run and :step take\n");
	for (const Pass *const *pass = pass_all(); *pass; pass++)
		append_pass(page, *pass);
	g_string_append(page, "\n## What :set takes\n\n| Setting | Meaning | Default |\n|---|---|---|\n");
	for (const Setting *setting = setting_all(); setting->name; setting++)
		append_setting(page, setting);
	return g_string_free_to_bytes(page);
}
