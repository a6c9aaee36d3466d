/* The table of commands, and finding one by name. */
#include "repl/shell/command.h"

#include "ir/base/suggest.h"

#define COMMAND(topic, name) extern const Command command_##name;
#include "repl/shell/commands.def"
#undef COMMAND

static const Command *const commands[] = {
#define COMMAND(topic, name) &command_##name,
#include "repl/shell/commands.def"
#undef COMMAND
	NULL,
};

static const char *const topics[] = {
#define COMMAND(topic, name) #topic,
#include "repl/shell/commands.def"
#undef COMMAND
};

static const struct {
	const char *alias, *name;
} aliases[] = { { "q", "quit" }, { "exit", "quit" }, { "h", "help" }, { "?", "help" } };

const Command *const *
command_all(void)
{
	return commands;
}

const char *
command_topic(const Command *command)
{
	size_t i = 0;
	while (commands[i] != command)
		i++;
	return topics[i];
}

unsigned
command_arg(const Command *command, size_t position)
{
	for (size_t i = 0; i < G_N_ELEMENTS(command->args); i++)
		if (i == position || (command->args[i] & ARG_REPEATED))
			return command->args[i];
	return 0;
}

size_t
command_name_words(const Command *command)
{
	size_t count = 1;
	for (const char *at = command->name; *at; at++)
		count += *at == ' ';
	return count;
}

/* Without the colon, and with an alias spelled out. */
static const char *
plain_word(const char *word)
{
	word += *word == ':';
	for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
		if (strcmp(word, aliases[i].alias) == 0)
			return aliases[i].name;
	return word;
}

bool
command_is_in_group(const Command *command, const char *word)
{
	word = plain_word(word);
	return g_str_has_prefix(command->name, word) && command->name[strlen(word)] == ' ';
}

bool
command_word_is_known(const char *word)
{
	for (const Command *const *command = commands; *command; command++)
		if (strcmp((*command)->name, plain_word(word)) == 0 || command_is_in_group(*command, word))
			return true;
	return false;
}

static void
fail_unknown(const char *word, GError **error)
{
	Suggestion suggestion = { .typed = word };
	for (const Command *const *command = commands; *command; command++) {
		const char *name = (*command)->name;
		suggestion_consider(&suggestion, hlo_intern_string((HloText){ name, strcspn(name, " ") }));
	}
	g_autofree char *advice = suggestion_text(&suggestion, ":", ":help lists them");
	hlo_set_error(error, "no command named ':%.60s'; %s", word, advice);
}

static void
fail_in_group(const char *first, const char *second, GError **error)
{
	Suggestion suggestion = { .typed = second ? second : "" };
	g_autoptr(GString) choices = g_string_new("try one of these:");
	for (const Command *const *command = commands; *command; command++) {
		if (!command_is_in_group(*command, first))
			continue;
		suggestion_consider(&suggestion, (*command)->name + strlen(first) + 1);
		g_string_append_printf(choices, "\n  %s", (*command)->usage);
	}
	g_autofree char *prefix = g_strdup_printf(":%s ", first);
	g_autofree char *advice = suggestion_text(&suggestion, prefix, choices->str);
	if (second)
		hlo_set_error(error, "no command named ':%s %.60s'; %s", first, second, advice);
	else
		hlo_set_error(error, ":%s needs a second word; %s", first, choices->str);
}

const Command *
command_find(const char *first, const char *second, const char *third, GError **error)
{
	first = plain_word(first);
	g_autofree char *whole = g_strjoin(" ", first, second, third, NULL);
	for (const Command *const *command = commands; *command; command++)
		if (strcmp((*command)->name, whole) == 0)
			return *command;
	const Command *found = NULL;
	for (const Command *const *command = commands; *command; command++) {
		const char *name = (*command)->name;
		if (command_is_in_group(*command, first) && g_strcmp0(name + strlen(first) + 1, second) == 0)
			return *command;
		if (strcmp(name, first) == 0)
			found = *command;
	}
	if (found)
		return found;
	if (command_word_is_known(first))
		fail_in_group(first, second, error);
	else
		fail_unknown(first, error);
	return NULL;
}

const CommandOption *
option_find(const CommandOption *options, const char *name)
{
	for (; options && options->name; options++)
		if (strcmp(options->name, name) == 0)
			return options;
	return NULL;
}

CommandOption *
command_options(const Command *command)
{
	GArray *options = g_array_sized_new(true, true, sizeof(CommandOption), 1);
	for (const CommandOption *option = command->options; option && option->name; option++)
		g_array_append_vals(options, option, 1);
	for (const Pass *const *pass = pass_all(); *pass && (command->traits & TAKES_PASS_OPTIONS); pass++) {
		for (const PassOption *option = (*pass)->options; option && option->name; option++) {
			g_autofree char *name = g_strconcat("--", option->name, NULL);
			CommandOption typed = { g_intern_string(name), option->value, option->help };
			if (!option_find((CommandOption *)options->data, name))
				g_array_append_val(options, typed);
		}
	}
	return (CommandOption *)g_array_free(options, false);
}
