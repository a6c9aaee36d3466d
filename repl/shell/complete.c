#include "repl/shell/complete.h"

#include "repl/model/filter.h"
#include "repl/shell/command.h"
#include "repl/shell/line.h"

typedef struct {
	Shell *shell;
	const char *word;
	GPtrArray *matches;
} Completer;

/* Offers `lead` followed by `name`. */
static void
offer(Completer *completer, const char *lead, const char *name)
{
	size_t shared = MIN(strlen(lead), strlen(completer->word));
	if (strncmp(lead, completer->word, shared) == 0 && g_str_has_prefix(name, completer->word + shared))
		g_ptr_array_add(completer->matches, g_strconcat(lead, name, NULL));
}

/* Takes over `names`. */
static void
offer_all(Completer *completer, GPtrArray *names)
{
	for (guint i = 0; i < names->len; i++)
		offer(completer, "", names->pdata[i]);
	g_ptr_array_unref(names);
}

static void
offer_choices(Completer *completer, const char *value)
{
	g_auto(GStrv) choices = choices_split(value);
	for (char **choice = choices; choice && *choice; choice++)
		offer(completer, "", *choice);
}

static HloModule *
current_module(const Completer *completer)
{
	return workspace_module(completer->shell->workspace, NULL);
}

static void
offer_computations(Completer *completer, const char *lead)
{
	const HloModule *module = current_module(completer);
	if (!module)
		return;
	HLO_EACH_COMPUTATION (computation, module)
		offer(completer, lead, computation->name);
}

static void
offer_instrs(Completer *completer)
{
	const HloModule *module = current_module(completer);
	if (!module)
		return;
	const char *word = completer->word, *colon = strchr(word, ':');
	g_autofree char *qualifier = g_strndup(word, colon ? (gsize)(colon - word) : 0);
	const HloComputation *within = colon ? resolve_computation(module, qualifier, NULL) : NULL;
	g_autofree char *lead =
	    colon ? g_strconcat(qualifier, ":%", NULL) : g_strdup(*word && *word != '%' ? "" : "%");
	HLO_EACH_COMPUTATION (computation, module) {
		if (colon && computation != within)
			continue;
		HLO_EACH_INSTR (instr, computation)
			offer(completer, lead, instr->name);
	}
}

static void
offer_commands(Completer *completer)
{
	const char *word = completer->word;
	for (const Command *const *command = command_all(); *command; command++) {
		g_autofree char *first = g_strndup((*command)->name, strcspn((*command)->name, " "));
		offer(completer, *word && *word != ':' ? "" : ":", first);
	}
}

static void
offer_second_words(Completer *completer, const char *first)
{
	for (const Command *const *command = command_all(); *command; command++)
		if (command_is_in_group(*command, first))
			offer(completer, "", strchr((*command)->name, ' ') + 1);
}

static void
offer_filters(Completer *completer)
{
	if (g_str_has_prefix(completer->word, "in=")) {
		offer_computations(completer, "in=");
	} else if (g_str_has_prefix(completer->word, "op=")) {
#define OP(suffix, spelling, ...) offer(completer, "op=", spelling);
#include "ir/graph/opcodes.def"
#undef OP
	} else {
		for (size_t i = 0; filter_key(i); i++)
			offer(completer, filter_key(i), "=");
	}
}

static void
offer_kinds(Completer *completer, unsigned kinds)
{
	Workspace *workspace = completer->shell->workspace;
	bool percent = completer->word[0] == '%';
	/* Thousands of instructions would bury the other kinds, so beside those they wait for a `%`. */
	if (kinds == COMPLETE_INSTR || ((kinds & COMPLETE_INSTR) && strchr(completer->word, '%')))
		offer_instrs(completer);
	if (kinds & COMPLETE_COMPUTATION)
		offer_computations(completer, percent ? "%" : "");
	if (kinds & COMPLETE_PASS)
		for (const Pass *const *pass = pass_all(); *pass; pass++)
			offer(completer, "", (*pass)->name);
	if (kinds & COMPLETE_REVISION)
		offer_all(completer, workspace_revision_names(workspace));
	if (kinds & COMPLETE_MODULE)
		offer_all(completer, workspace_module_names(workspace));
	if (kinds & COMPLETE_SETTING)
		for (const Setting *const *setting = setting_all(); *setting; setting++)
			offer(completer, "", (*setting)->name);
	if (kinds & COMPLETE_COMMAND)
		offer_commands(completer);
	if (kinds & COMPLETE_FILTER)
		offer_filters(completer);
}

/* What stands for the value of the option `name`; NULL for a flag or an unknown option. */
static const char *
option_value(const GArray *options, const char *name)
{
	for (guint i = 0; i < options->len; i++)
		if (strcmp(g_array_index(options, CommandOption, i).name, name) == 0)
			return g_array_index(options, CommandOption, i).value;
	return NULL;
}

static bool
complete_value(Completer *completer, const char *value)
{
	offer_choices(completer, value);
	if (strcmp(value, "%x") == 0)
		offer_instrs(completer);
	if (strcmp(value, "REV") == 0)
		offer_kinds(completer, COMPLETE_REVISION);
	return g_str_has_prefix(value, "FILE");
}

static bool
complete_argument(Completer *completer, const Command *command, const char *first_arg, size_t n_args)
{
	if (n_args >= command->max_args)
		return false;
	if (n_args == 1 && (command->complete[0] & COMPLETE_SETTING)) {
		const Setting *setting = setting_find(first_arg, NULL);
		offer_choices(completer, setting ? setting->choices : NULL);
	}
	if (n_args == 1 && (command->complete[0] & COMPLETE_COMMAND))
		offer_second_words(completer, first_arg);
	unsigned kinds = command->complete[n_args > 0];
	offer_kinds(completer, kinds);
	return kinds & COMPLETE_PATH;
}

/* Completes after the line's words, of which the one at `first` names a command. If that command runs
 * another, gives where the other starts in `*first`, and offers nothing. */
static bool
complete_in_command(Completer *completer, const TypedLine *line, size_t *first)
{
	size_t n_words = line->words->len;
	if (n_words == *first + 1)
		offer_second_words(completer, line_word_text(line, *first));
	const Command *command =
	    command_find(line_word_text(line, *first), line_word_text(line, *first + 1), NULL);
	if (!command || (command->traits & TAKES_RAW_TEXT))
		return false;

	g_autoptr(GArray) options = command_options(command);
	const char *first_arg = NULL;
	size_t n_args = 0;
	for (size_t at = *first + command_name_words(command); at < n_words; at++) {
		const char *word = line_word_text(line, at), *value = option_value(options, word);
		if (value && ++at == n_words)
			return complete_value(completer, value);
		if (word[0] == '-' && word[1])
			continue;
		if (command->traits & TAKES_COMMAND) {
			*first = at;
			return false;
		}
		if (n_args++ == 0)
			first_arg = word;
	}
	if (completer->word[0] != '-')
		return complete_argument(completer, command, first_arg, n_args);
	for (guint i = 0; i < options->len; i++)
		offer(completer, "", g_array_index(options, CommandOption, i).name);
	return false;
}

bool
complete_word(Shell *shell, const char *before, const char *word, GPtrArray *matches)
{
	Completer completer = { shell, word, matches };

	/* A word that goes on after a comma or an opening quote is not yet one of those before it. */
	g_autofree char *whole_words = g_strdup(before);
	for (size_t end = strlen(before); end && !g_ascii_isspace(before[end - 1]) && before[end - 1] != '>';
	     end--)
		whole_words[end - 1] = '\0';
	g_auto(TypedLine) line = line_split(whole_words);
	size_t n_words = line.words->len;
	if (n_words == 0) {
		offer_kinds(&completer, strchr(word, '%') ? COMPLETE_INSTR : COMPLETE_COMMAND);
		return false;
	}
	if (strcmp(line_word_text(&line, n_words - 1), ">") == 0)
		return true;
	for (size_t first = 0;;) {
		size_t outer = first;
		bool paths = complete_in_command(&completer, &line, &first);
		if (first == outer)
			return paths;
	}
}
