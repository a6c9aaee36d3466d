/* What `:help`, Tab and the reference take for granted about every record of the command table. */
#include "repl/commands/shell/reference.h"
#include "repl/shell/command_line.h"
#include "tests/support/test.h"

static void
check_example_line(const char *text)
{
	g_auto(TypedLine) line = line_split(text);
	g_autoptr(GError) error = NULL;
	g_auto(Call) call = { 0 };
	call_parse(&call, &line, &error);
	g_assert_no_error(error);
}

TEST(commands, each_has_help_and_an_example_that_parses)
{
	for (const Command *const *each = command_all(); *each; each++) {
		const Command *command = *each;
		g_autofree char *typed = g_strconcat(":", command->name, NULL);
		assert_contains(command->usage, typed);
		g_assert_true(command->summary && command->help && command->example &&
		              !g_str_has_suffix(command->summary, "."));

		g_auto(GStrv) lines = g_strsplit(command->example, "\n", -1);
		for (char **line = lines; *line; line++)
			if (**line == ':')
				check_example_line(*line);
	}
}

TEST(commands, each_is_found_by_its_name)
{
	for (const Command *const *command = command_all(); *command; command++) {
		g_auto(GStrv) words = g_strsplit((*command)->name, " ", 3);
		g_assert_true(command_find(words[0], words[1], words[1] ? words[2] : NULL, NULL) == *command);
	}
}

static void
assert_has_row(const char *page, const char *name)
{
	g_autofree char *start = g_strconcat("| `", name, NULL);
	assert_contains(page, start);
}

TEST(commands, the_reference_has_every_option_rule_and_setting)
{
	g_autoptr(GBytes) bytes = reference_page();
	const char *page = g_bytes_get_data(bytes, NULL);
	for (const GOptionEntry *option = command_line_options; *option->long_name; option++) {
		g_autofree char *typed = g_strconcat("--", option->long_name, NULL);
		assert_contains(strstr(page, "## The command line"), typed);
	}
	for (const Command *const *command = command_all(); *command; command++) {
		g_autofree CommandOption *options = command_options(*command);
		for (const CommandOption *option = options; option->name; option++)
			assert_has_row(page, option->name);
	}
	for (const Pass *const *pass = pass_all(); *pass; pass++)
		for (size_t i = 0; (*pass)->rule_at && (*pass)->rule_at(i); i++)
			assert_has_row(page, (*pass)->rule_at(i)->name);
	for (const Setting *setting = setting_all(); setting->name; setting++)
		assert_has_row(page, setting->name);
}
