#include "repl/commands/shell/reference.h"

const char *
setting_value_hint(const Setting *setting)
{
	if (setting->choices)
		return setting->choices;
	return setting->most > 0 ? "N" : "VALUE";
}

/* Help is plain text, some of which Markdown would take for markup. */
static void
append_plain(GString *page, const char *text)
{
	for (const char *at = text; *at; at++) {
		bool inside_word = at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
		bool starts_line = at == text || at[-1] == '\n';
		if (strchr("\\`*|<[", *at) || (*at == '_' && !inside_word) ||
		    (starts_line && strchr("#>+-", *at)))
			g_string_append_c(page, '\\');
		g_string_append_c(page, *at);
	}
}

/* A table's row: `code` and then `text`. */
static void
append_row(GString *page, const char *code, const char *text)
{
	g_autoptr(GString) cell = g_string_new(code);
	g_string_replace(cell, "|", "\\|", 0);
	g_string_append_printf(page, "| `%s` | ", cell->str);
	append_plain(page, text);
	g_string_append(page, " |\n");
}

static void
append_command(GString *page, const Command *command)
{
	g_string_append_printf(page, "\n### :%s\n\n`%s`\n\n", command->name, command->usage);
	append_plain(page, command->summary);
	g_string_append(page, ".\n");
	append_plain(page, command->help);
	g_string_append(page, command->options ? "\n\n| Option | Does |\n|---|---|\n" : "\n");
	for (const CommandOption *option = command->options; option && option->name; option++) {
		g_autofree char *typed = g_strjoin(" ", option->name, option->value, NULL);
		append_row(page, typed, option->help);
	}
	g_string_append_printf(page, "\n```text\n%s\n```\n", command->example);
}

static void
append_contents(GString *page)
{
	g_string_append(page, "| Topic | Commands |\n|---|---|\n");
	for (Topic topic = 0; topic <= TOPIC_SHELL; topic++) {
		g_string_append_printf(page, "| %s |", topic_name(topic));
		for (const Command *const *command = command_all(); *command; command++) {
			g_autofree char *anchor = g_strdelimit(g_strdup((*command)->name), " ", '-');
			if ((*command)->topic == topic)
				g_string_append_printf(page, " [`:%s`](#%s)", (*command)->name, anchor);
		}
		g_string_append(page, " |\n");
	}
}

static void
append_passes(GString *page)
{
	g_string_append(page, "\n## What :run and :step take\n\n| Pass or option | Does |\n|---|---|\n");
	for (const Pass *const *pass = pass_all(); *pass; pass++) {
		append_row(page, (*pass)->name, (*pass)->summary);
		for (const PassOption *option = (*pass)->options; option && option->name; option++) {
			g_autofree char *flag = g_strconcat("--", option->name, NULL);
			g_autofree char *typed = g_strjoin(" ", (*pass)->name, flag, option->value, NULL);
			append_row(page, typed, option->help);
		}
	}
}

static void
append_settings(GString *page)
{
	g_string_append(page, "\n## What :set takes\n\n| Setting | Is |\n|---|---|\n");
	for (const Setting *const *each = setting_all(); *each; each++) {
		const Setting *setting = *each;
		g_autofree char *typed = g_strjoin(" ", setting->name, setting_value_hint(setting), NULL);
		g_autofree char *text = g_strdup_printf("%s; starts %s", setting->help,
		                                        setting->initial ? setting->initial : "unset");
		append_row(page, typed, text);
	}
}

GBytes *
reference_page(void)
{
	GString *page =
	    g_string_new("# Command reference\n\n"
	                 "`hlosh -c ':help --markdown'` makes this page. [The shell](shell.md) has what all "
	                 "commands share.\n\n");
	append_contents(page);
	for (Topic topic = 0; topic <= TOPIC_SHELL; topic++) {
		g_string_append_printf(page, "\n## Topic: %s\n", topic_name(topic));
		for (const Command *const *command = command_all(); *command; command++)
			if ((*command)->topic == topic)
				append_command(page, *command);
	}
	append_passes(page);
	append_settings(page);
	return g_string_free_to_bytes(page);
}
