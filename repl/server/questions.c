#include "repl/server/questions.h"

#include "repl/shell/dispatch.h"

enum { MOST_WORDS = 64 };

static const Command *
find_question(const char *name)
{
	for (const Command *const *command = command_all(); *command; command++)
		if ((*command)->page.place != PAGE_NOWHERE && g_strcmp0((*command)->name, name) == 0)
			return *command;
	return NULL;
}

/* An option is refused unless its kind of value is known to be harmless. */
static bool
may_set(const CommandOption *option)
{
	if (!option->value)
		return !g_str_equal(option->name, "--force");
	g_auto(GStrv) choices = choices_split(option->value);
	return choices || g_strv_contains((const char *[]){ "N", "KEY", "%x", NULL }, option->value);
}

static bool
take_option(Call *call, char *const **word, GError **error)
{
	const CommandOption *option =
	    call->command->options ? option_find(call->command->options, **word) : NULL;
	if (!option || !may_set(option))
		return hlo_fail(error, "a page may not give :%s the option '%.40s'", call->command->name,
		                **word);
	const char *value = !option->value ? "true" : (*word)[1] ? *++*word : "";
	if (!choices_check(option->value, value, option->name, error))
		return false;
	g_hash_table_insert(call->options, g_strdup(option->name), g_strdup(value));
	return true;
}

static bool
take_argument(Call *call, const char *word, GError **error)
{
	unsigned kind = command_arg(call->command, call->n_args);
	bool may_be_file = (kind & (ARG_PATH | ARG_SOURCE)) &&
	                   !((kind & ARG_REVISION) && workspace_resolve(call->workspace, word, NULL));
	if (!kind || may_be_file || call->n_args == MOST_WORDS)
		return hlo_fail(error, "a page may not give :%s the argument '%.40s'", call->command->name,
		                word);
	call->args[call->n_args++] = g_strdup(word);
	return true;
}

/* The search box holds several filters, quoted as at the prompt. */
static bool
take_filters(Call *call, const char *text, GError **error)
{
	g_auto(TypedLine) line = line_split(text);
	for (size_t i = 0; i < line.words->len; i++)
		if (!take_argument(call, line_word_text(&line, i), error))
			return false;
	return true;
}

static bool
read_question(Call *call, Sheet *sheet, char *const *words, GError **error)
{
	if (!(call->command = find_question(words[0])))
		return hlo_fail(error, "a page may not ask that");
	call->args = g_new0(char *, MOST_WORDS + 1);
	call->options = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	bool takes_only_filters = (call->command->args[0] & ~(ARG_OPTIONAL | ARG_REPEATED)) == ARG_FILTER;
	for (char *const *word = words + 1; *word; word++) {
		bool is_option = **word == '-' && !takes_only_filters;
		if (g_str_equal(*word, WITHOUT_DRAWING))
			sheet->skips_drawing = true;
		else if (!(is_option
		               ? take_option(call, &word, error)
		               : (takes_only_filters ? take_filters : take_argument)(call, *word, error)))
			return false;
	}
	unsigned next =
	    call->n_args < G_N_ELEMENTS(call->command->args) ? call->command->args[call->n_args] : 0;
	return !next || (next & ARG_OPTIONAL) ||
	       hlo_fail(error, ":%s lacks an argument", call->command->name);
}

json_t *
page_ask(Shell *shell, Sheet *sheet, char *const *words)
{
	g_autoptr(GString) unused = g_string_new(NULL);
	g_autoptr(Output) out = out_new(unused, (OutputMode){ .sheet = sheet });
	g_auto(Call) call = { shell, shell->workspace, .out = out, .view = sheet->view };
	g_autoptr(GError) error = NULL;
	if (read_question(&call, sheet, words, &error)) {
		sheet->links_names = !call.command->page.names_past;
		dispatch_call(&call, &error);
	}
	return json_pack("{s:o, s:o*}", "blocks", sheet_finish(sheet), "error",
	                 error ? sheet_string(error->message) : NULL);
}
