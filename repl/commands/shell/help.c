#include "ir/base/suggest.h"
#include "repl/commands/shell/reference.h"
#include "repl/shell/problems.h"

enum { NAME_COLUMN = 20, OPTION_COLUMN = 24, STEP_COLUMN = 35 };

static void
print_row(Output *out, int width, const char *name, const char *text)
{
	out_styled(out, STYLE_NAME, "  %-*s", width, name);
	out_text(out, " %s\n", text);
}

static json_t *
print_option(Output *out, const char *dashes, const char *name, const char *value, const char *help)
{
	g_autofree char *spelled = g_strconcat(dashes, name, NULL);
	g_autofree char *typed = g_strjoin(" ", spelled, value, NULL);
	print_row(out, OPTION_COLUMN, typed, help);
	return json_pack("{s:s, s:s?, s:s?}", "name", spelled, "value", value, "help", help);
}

static json_t *
json_of_command(const Command *command)
{
	return json_pack("{s:s, s:s, s:s?, s:s?, s:s?, s:s?}", "name", command->name, "topic",
	                 command_topic(command), "usage", command->usage, "summary", command->summary, "help",
	                 command->help, "example", command->example);
}

static void
list_command(Output *out, const Command *command, json_t *listed)
{
	g_autofree char *name = g_strconcat(":", command->name, NULL);
	print_row(out, NAME_COLUMN, name, command->summary);
	json_array_append_new(listed, json_of_command(command));
}

static void
explain_command(Output *out, const Command *command, json_t *listed)
{
	out_styled(out, STYLE_HEADING, "%s\n", command->usage);
	out_text(out, "%s.\n\n%s\n", command->summary, command->help);

	g_autofree CommandOption *options = command_options(command);
	json_t *described = json_array();
	out_text(out, "%s", options->name ? "\n" : "");
	for (const CommandOption *option = options; option->name; option++)
		json_array_append_new(described,
		                      print_option(out, "", option->name, option->value, option->help));

	out_text(out, "\nExample:\n");
	g_auto(GStrv) lines = g_strsplit(command->example, "\n", -1);
	for (char **line = lines; *line; line++)
		out_text(out, "  %s\n", *line);

	json_t *fields = json_of_command(command);
	json_object_set_new(fields, "options", described);
	json_array_append_new(listed, fields);
}

static void
explain_pass(Output *out, const Pass *pass)
{
	out_styled(out, STYLE_HEADING, "%s\n", pass->name);
	out_text(out, "%s.\n", pass->summary);
	json_t *options = json_array();
	for (const PassOption *option = pass->options; option && option->name; option++)
		json_array_append_new(options,
		                      print_option(out, "--", option->name, option->value, option->help));
	out_text(out, "\nExample:\n  :run %s\n  :step %s\n", pass->name, pass->name);
	out_field(
	    out, "pass",
	    json_pack("{s:s, s:s, s:o}", "name", pass->name, "summary", pass->summary, "options", options));
}

static void
explain_setting(Output *out, const Setting *setting)
{
	out_styled(out, STYLE_HEADING, ":set %s %s\n", setting->name, setting_value_hint(setting));
	out_text(out, "A setting: %s. It starts %s.\n", setting->help,
	         setting->initial ? setting->initial : "unset");
	out_field(out, "setting",
	          json_pack("{s:s, s:s, s:s?}", "name", setting->name, "help", setting->help, "initial",
	                    setting->initial));
}

/* False if the word names none. */
static bool
explain_problem(Output *out, const char *word)
{
	const Problem *problem = problem_all();
	while (problem->name && !g_str_equal(problem->name, word))
		problem++;
	if (!problem->name)
		return false;
	out_styled(out, STYLE_HEADING, "%s\n", problem->question);
	json_t *steps = json_array();
	for (size_t i = 0; i < G_N_ELEMENTS(problem->steps) && problem->steps[i].command; i++) {
		print_row(out, STEP_COLUMN, problem->steps[i].command, problem->steps[i].purpose);
		json_array_append_new(steps, json_pack("{s:s, s:s}", "command", problem->steps[i].command,
		                                       "purpose", problem->steps[i].purpose));
	}
	out_field(out, "problem",
	          json_pack("{s:s, s:s, s:o}", "name", word, "question", problem->question, "steps", steps));
	return true;
}

/* The other commands that start with `word`, or that belong to the topic of that name. */
static void
list_related(Output *out, const char *word, const Command *explained, json_t *listed)
{
	bool headed = !explained;
	for (const Command *const *command = command_all(); *command; command++) {
		bool related =
		    command_is_in_group(*command, word) || strcmp(command_topic(*command), word) == 0;
		if (!related || *command == explained)
			continue;
		if (!headed)
			out_text(out, "\nSee also:\n");
		headed = true;
		list_command(out, *command, listed);
	}
}

static bool
fail_no_help(const char *word, GError **error)
{
	Suggestion suggestion = { .typed = word + (*word == ':') };
	for (const Command *const *command = command_all(); *command; command++) {
		suggestion_consider(&suggestion, (*command)->name);
		suggestion_consider(&suggestion, command_topic(*command));
	}
	for (const Pass *const *pass = pass_all(); *pass; pass++)
		suggestion_consider(&suggestion, (*pass)->name);
	for (const Setting *setting = setting_all(); setting->name; setting++)
		suggestion_consider(&suggestion, setting->name);
	for (const Problem *problem = problem_all(); problem->name; problem++)
		suggestion_consider(&suggestion, problem->name);
	g_autofree char *advice = suggestion_text(&suggestion, "", ":help lists the commands");
	return hlo_fail(error, "no command, topic, pass or setting is named '%s'; %s", word, advice);
}

static bool
explain_word(Output *out, const char *word, json_t *listed, GError **error)
{
	const Command *command = command_find(word, NULL, NULL, NULL);
	if (command)
		explain_command(out, command, listed);
	list_related(out, word, command, listed);
	if (json_array_size(listed) > 0 || explain_problem(out, word))
		return true;
	const Pass *pass = pass_find(word, NULL);
	const Setting *setting = setting_find(word, NULL);
	if (pass)
		explain_pass(out, pass);
	if (setting)
		explain_setting(out, setting);
	return pass || setting || fail_no_help(word, error);
}

static bool
run_help(const Call *call, GError **error)
{
	if (call_option(call, "--markdown")) {
		g_autoptr(GBytes) page = reference_page();
		out_document(call->out, "text", page);
		return true;
	}
	json_t *listed = json_array();
	out_field(call->out, "commands", listed);
	if (call->n_args == 1)
		return explain_word(call->out, call->args[0], listed, error);
	if (call->n_args > 1) {
		const Command *command = command_find(call->args[0], call->args[1], call->args[2], error);
		if (command)
			explain_command(call->out, command, listed);
		return command != NULL;
	}
	for (const Command *const *command = command_all(); *command; command++) {
		if (starts_topic(command))
			out_styled(call->out, STYLE_HEADING, "%s\n", command_topic(*command));
		list_command(call->out, *command, listed);
	}
	out_text(call->out, "\n%s", HELP_CONVENTIONS);
	return true;
}

const Command command_help = {
	.name = "help",
	.usage = ":help [TOPIC] [--markdown]",
	.summary = "List the commands, or explain one",
	.help = "TOPIC is a command, a heading of the list, a pass or a setting. It may also be a problem:\n"
	        "oom, nan, slow, dtype or compile.",
	.example = ":help\n:help oom\n:help step\n:help assert count",
	.args = { ARG_COMMAND | ARG_PASS | ARG_PROBLEM | ARG_OPTIONAL, ARG_WORD | ARG_OPTIONAL,
	          ARG_WORD | ARG_OPTIONAL },
	.options = OPTIONS({ "--markdown", NULL, "print the whole reference, as a Markdown page" }),
	.run = run_help,
};
