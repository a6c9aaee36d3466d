/* Turning the words of a line into a command's arguments and options. */
#include "ir/base/suggest.h"
#include "repl/shell/command.h"

char **
choices_split(const char *value)
{
	/* Capitals and `%` stand for what the user fills in. */
	if (!value || !strchr(value, '|') || strpbrk(value, G_CSET_A_2_Z "%"))
		return NULL;
	return g_strsplit(value, "|", -1);
}

bool
choices_check(const char *value, const char *text, const char *what, GError **error)
{
	g_auto(GStrv) choices = choices_split(value);
	if (!choices || g_strv_contains((const char *const *)choices, text))
		return true;
	g_autoptr(GString) list = g_string_new(choices[0]);
	for (char **choice = choices + 1; *choice; choice++)
		g_string_append_printf(list, "%s%s", choice[1] ? ", " : " or ", *choice);
	return hlo_fail(error, "%s must be %s, not '%s'", what, list->str, text);
}

bool
parse_int(const char *text, const char *what, int64_t least, int64_t most, int64_t *value, GError **error)
{
	if (!text || g_ascii_string_to_signed(text, 10, least, most, value, NULL))
		return true;
	if (most == INT64_MAX)
		return hlo_fail(error, "%s must be a whole number from %" PRId64 " up, not '%s'", what, least,
		                text);
	return hlo_fail(error, "%s must be a whole number from %" PRId64 " to %" PRId64 ", not '%s'", what,
	                least, most, text);
}

const char *
call_option(const Call *call, const char *name)
{
	return call->options ? g_hash_table_lookup(call->options, name) : NULL;
}

bool
call_option_int(const Call *call, const char *name, int64_t least, int64_t most, int64_t *value,
                GError **error)
{
	return parse_int(call_option(call, name), name, least, most, value, error);
}

static bool
fail_no_option(const Command *command, const CommandOption *options, const char *name, GError **error)
{
	Suggestion suggestion = { .typed = name };
	for (; options->name; options++)
		suggestion_consider(&suggestion, options->name);
	g_autofree char *usage = g_strconcat("usage: ", command->usage, NULL);
	g_autofree char *advice = suggestion_text(&suggestion, "", usage);
	return hlo_fail(error, ":%s has no option '%s'; %s", command->name, name, advice);
}

/* Reads the option at `*at`, and leaves `*at` on its last word. */
static bool
take_option(Call *call, const TypedLine *line, size_t *at, GError **error)
{
	const char *word = line_word_text(line, *at);
	size_t length = strcspn(word, "=");
	g_autofree char *name = g_strndup(word, length);
	g_autofree CommandOption *options = command_options(call->command);
	const CommandOption *option = option_find(options, name);
	if (!option)
		return fail_no_option(call->command, options, name, error);

	const char *value = word[length] ? word + length + 1 : NULL;
	if (value && !option->value)
		return hlo_fail(error, "%s takes no value; write it alone", name);
	if (!value)
		value = option->value ? line_word_text(line, ++*at) : "true";
	if (!value)
		return hlo_fail(error, "%s needs a value; write %s %s", name, name, option->value);
	if (!choices_check(option->value, value, name, error))
		return false;
	g_hash_table_insert(call->options, g_steal_pointer(&name), g_strdup(value));
	return true;
}

/* A lone `-`, a negative number and anything quoted are arguments. */
static bool
is_option(const TypedLine *line, size_t at)
{
	const char *word = line_word_text(line, at);
	return line_word_initial(line, at) == '-' && (word[1] == '-' || g_ascii_isalpha(word[1]));
}

/* The line as typed, from one of its words on. */
static char *
rest_from(const TypedLine *line, size_t first)
{
	if (first >= line->words->len)
		return g_strdup("");
	size_t start = line_word(line, first)->start, end = line_word(line, line->words->len - 1)->end;
	return g_strndup(line->text + start, end - start);
}

static bool
take_words(Call *call, const TypedLine *line, GError **error)
{
	unsigned traits = call->command->traits;
	size_t first = command_name_words(call->command);
	bool options_ended = traits & TAKES_PROSE;
	for (size_t at = first; at < line->words->len; at++) {
		if (options_ended || !is_option(line, at)) {
			if ((traits & TAKES_COMMAND) && call->n_args == 0) {
				first = at;
				options_ended = true;
			}
			call->args[call->n_args++] = g_strdup(line_word_text(line, at));
		} else if (strcmp(line_word_text(line, at), "--") == 0) {
			options_ended = true;
		} else if (!take_option(call, line, &at, error)) {
			return false;
		}
	}
	call->rest = rest_from(line, (traits & TAKES_COMMAND) && !call->n_args ? line->words->len : first);
	return true;
}

bool
call_parse(Call *call, TypedLine *line, GError **error)
{
	const Command *command =
	    command_find(line_word_text(line, 0), line_word_text(line, 1), line_word_text(line, 2), error);
	if (!command)
		return false;
	call->command = command;
	call->redirect =
	    line_take_redirect(line, command_name_words(command), command->traits & TAKES_RAW_TEXT);
	call->args = g_new0(char *, line->words->len + 1);
	call->options = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	if (command->traits & TAKES_RAW_TEXT) {
		size_t start = line_word(line, command_name_words(command) - 1)->end;
		call->rest = g_strstrip(g_strndup(line->text + start, line->end - start));
		return true;
	}
	for (size_t i = 0; i < line->words->len && !(command->traits & TAKES_PROSE); i++)
		if (line_word(line, i)->unclosed)
			return hlo_fail(error,
			                "the quote in %.60s is never closed; close it, or put \\ before it",
			                line_word_text(line, i));
	if (!take_words(call, line, error))
		return false;
	for (size_t i = call->n_args; i < G_N_ELEMENTS(command->args); i++)
		if (command->args[i] && !(command->args[i] & ARG_OPTIONAL))
			return hlo_fail(error, ":%s lacks an argument; usage: %s", command->name,
			                command->usage);
	for (size_t i = 0; i < call->n_args; i++)
		if (!command_arg(command, i))
			return hlo_fail(error, ":%s did not expect '%.60s'; usage: %s", command->name,
			                call->args[i], command->usage);
	return true;
}

void
call_clear(Call *call)
{
	g_strfreev(call->args);
	g_free((char *)call->rest);
	g_free(call->redirect);
	g_clear_pointer(&call->options, g_hash_table_unref);
}

int
call_option_choice(const Call *call, const char *name, int unset)
{
	g_auto(GStrv) choices = choices_split(option_find(call->command->options, name)->value);
	for (int i = 0; choices[i]; i++)
		if (g_strcmp0(choices[i], call_option(call, name)) == 0)
			return i;
	return unset;
}

Groups
call_groups(const Call *call)
{
	const char *open = call_option(call, "--open");
	Grouping usual = !open ? BY_INSTRUCTION : strchr(open, ':') ? BY_SOURCE : BY_SCOPE;
	const char *by = call_option(call, "--by");
	Groups groups = groups_choose(call->view, by ? grouping_named(by) : usual, open);
	/* Text has a row for each instruction anyway. */
	if (groups.by == BY_INSTRUCTION && !open && !out_is_json(call->out))
		groups.asked = BY_INSTRUCTION;
	return groups;
}

bool
call_cut_table(const Call *call, Table *table, GError **error)
{
	int64_t most = call_option(call, "--all") ? INT64_MAX : -1;
	if (!call_option_int(call, "--top", 0, INT64_MAX, &most, error))
		return false;
	if (table)
		table_cut(table, most);
	return true;
}
