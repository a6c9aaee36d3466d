/* What Tab completes, worked out from the command table. */
#include "repl/model/source/files.h"
#include "repl/shell/command.h"
#include "repl/shell/problems.h"

typedef struct {
	Workspace *workspace;
	const char *word;
	GPtrArray *matches;
} Completer;

/* Adds `lead` followed by `name`, if the word begins so. */
static void
add_match(Completer *completer, const char *lead, const char *name)
{
	size_t shared = MIN(strlen(lead), strlen(completer->word));
	if (strncmp(lead, completer->word, shared) == 0 && g_str_has_prefix(name, completer->word + shared))
		g_ptr_array_add(completer->matches, g_strconcat(lead, name, NULL));
}

/* Takes over `names`. */
static void
add_all(Completer *completer, GPtrArray *names)
{
	for (guint i = 0; i < names->len; i++)
		add_match(completer, "", names->pdata[i]);
	g_ptr_array_unref(names);
}

static void
add_choices(Completer *completer, const char *value)
{
	g_auto(GStrv) choices = choices_split(value);
	for (char **choice = choices; choice && *choice; choice++)
		add_match(completer, "", *choice);
}

static void
add_computations(Completer *completer, const char *lead)
{
	const HloModule *module = workspace_module(completer->workspace, NULL);
	if (!module)
		return;
	HLO_EACH_COMPUTATION (computation, module)
		add_match(completer, lead, computation->name);
}

static void
add_files(Completer *completer, const char *lead)
{
	RevisionView *view = workspace_view(completer->workspace, NULL);
	g_autoptr(GPtrArray) names = view ? source_file_names(view) : NULL;
	for (guint i = 0; names && i < names->len; i++)
		add_match(completer, lead, names->pdata[i]);
}

/* The shell would drop their quotes, and takes them without. */
static void
add_unquoted(Completer *completer, const char *lead, const char *name)
{
	g_autofree char *bare = name && !strpbrk(name, " ,\\") ? name_without_quotes(name) : NULL;
	if (bare)
		add_match(completer, lead, bare);
}

static void
add_arguments(Completer *completer, const char *lead)
{
	const HloModule *module = workspace_module(completer->workspace, NULL);
	for (size_t i = 0; module && i < module->entry->n_parameters; i++)
		add_unquoted(completer, lead, hlo_argument_name(module->entry->parameters[i]));
}

/* Each as it is, and as it is folded. */
static void
add_scopes(Completer *completer, const char *lead, bool only_folded)
{
	RevisionView *view = workspace_view(completer->workspace, NULL);
	g_autoptr(GList) scopes = view ? hlo_folding_names(view_scopes(view)) : NULL;
	g_autoptr(GHashTable) arguments = g_hash_table_new(NULL, NULL);
	for (size_t i = 0; view && !only_folded && i < view->module->entry->n_parameters; i++)
		g_hash_table_add(arguments, (void *)hlo_argument_name(view->module->entry->parameters[i]));
	for (const GList *item = scopes; item; item = item->next) {
		if (g_hash_table_contains(arguments, item->data))
			continue;
		add_unquoted(completer, lead, hlo_folded(view_scopes(view), item->data));
		add_unquoted(completer, lead, only_folded ? NULL : item->data);
	}
}

static void
add_instrs(Completer *completer)
{
	const HloModule *module = workspace_module(completer->workspace, NULL);
	if (!module)
		return;
	const char *word = completer->word, *colon = strchr(word, ':');
	g_autofree char *qualifier = g_strndup(word, colon ? (gsize)(colon - word) : 0);
	const HloComputation *within = colon ? resolve_computation(module, qualifier, NULL) : NULL;
	g_autofree char *lead =
	    colon ? g_strconcat(qualifier, ":%", NULL) : g_strdup(*word && *word != '%' ? "" : "%");
	if (*word && !colon)
		add_arguments(completer, "");
	HLO_EACH_COMPUTATION (computation, module) {
		if (colon && computation != within)
			continue;
		HLO_EACH_INSTR (instr, computation)
			add_match(completer, lead, instr->name);
	}
}

static void
add_commands(Completer *completer)
{
	const char *word = completer->word;
	for (const Command *const *command = command_all(); *command; command++) {
		g_autofree char *first = g_strndup((*command)->name, strcspn((*command)->name, " "));
		add_match(completer, *word && *word != ':' ? "" : ":", first);
	}
}

static void
add_second_words(Completer *completer, const char *first)
{
	for (const Command *const *command = command_all(); *command; command++)
		if (command_is_in_group(*command, first))
			add_match(completer, "", strchr((*command)->name, ' ') + 1);
}

static void
add_filters(Completer *completer)
{
	if (g_str_has_prefix(completer->word, "in=")) {
		add_computations(completer, "in=");
	} else if (g_str_has_prefix(completer->word, "source=")) {
		add_files(completer, "source=");
	} else if (g_str_has_prefix(completer->word, "scope=")) {
		add_scopes(completer, "scope=", false);
	} else if (g_str_has_prefix(completer->word, "argument=")) {
		add_arguments(completer, "argument=");
	} else if (g_str_has_prefix(completer->word, "phase=")) {
		for (HloPhase phase = HLO_PHASE_FORWARD; phase <= HLO_PHASE_RECOMPUTED; phase++)
			add_match(completer, "phase=", hlo_phase_name(phase));
	} else if (g_str_has_prefix(completer->word, "op=")) {
#define OP(suffix, spelling, ...) add_match(completer, "op=", spelling);
#include "ir/graph/opcodes.def"
#undef OP
	} else {
		for (size_t i = 0; filter_key(i); i++)
			add_match(completer, filter_key(i), "=");
	}
}

static void
add_kinds(Completer *completer, unsigned kinds)
{
	bool percent = completer->word[0] == '%';
	/* Thousands of instructions would bury the other kinds, so beside those they wait for a `%`. */
	if (kinds == ARG_INSTR || ((kinds & ARG_INSTR) && strchr(completer->word, '%')))
		add_instrs(completer);
	if (kinds & ARG_COMPUTATION)
		add_computations(completer, percent ? "%" : "");
	if (kinds & ARG_PASS)
		for (const Pass *const *pass = pass_all(); *pass; pass++)
			add_match(completer, "", (*pass)->name);
	if (kinds & ARG_REVISION)
		add_all(completer, workspace_revision_names(completer->workspace));
	if (kinds & ARG_MODULE)
		add_all(completer, workspace_module_names(completer->workspace));
	if (kinds & ARG_SETTING)
		for (const Setting *setting = setting_all(); setting->name; setting++)
			add_match(completer, "", setting->name);
	if (kinds & ARG_COMMAND)
		add_commands(completer);
	if (kinds & ARG_SOURCE)
		add_files(completer, "");
	if (kinds & ARG_PROBLEM)
		for (const Problem *problem = problem_all(); problem->name; problem++)
			add_match(completer, "", problem->name);
	if (kinds & ARG_FILTER)
		add_filters(completer);
}

static bool
complete_value(Completer *completer, const char *value)
{
	add_choices(completer, value);
	if (strcmp(value, "%x") == 0)
		add_instrs(completer);
	if (strcmp(value, "REV") == 0)
		add_kinds(completer, ARG_REVISION);
	if (strcmp(value, "KEY") == 0) {
		add_files(completer, "");
		add_scopes(completer, "", true);
	}
	return g_str_has_prefix(value, "FILE");
}

static bool
complete_argument(Completer *completer, const Command *command, const char *first_arg, size_t n_args)
{
	if (n_args == 1 && (command->args[0] & ARG_SETTING)) {
		const Setting *setting = setting_find(first_arg, NULL);
		add_choices(completer, setting ? setting->choices : NULL);
	}
	if (n_args == 1 && (command->args[0] & ARG_COMMAND))
		add_second_words(completer, first_arg);
	unsigned kinds = command_arg(command, n_args) & ~(ARG_OPTIONAL | ARG_REPEATED);
	add_kinds(completer, kinds);
	return kinds & ARG_PATH;
}

/* Completes after the line's words, of which the one at `first` names a command. If that command runs
 * another, gives where the other starts in `*first`, and adds nothing. */
static bool
complete_in_command(Completer *completer, const TypedLine *line, size_t *first)
{
	size_t n_words = line->words->len;
	if (n_words == *first + 1)
		add_second_words(completer, line_word_text(line, *first));
	const Command *command = command_find(line_word_text(line, *first), line_word_text(line, *first + 1),
	                                      line_word_text(line, *first + 2), NULL);
	if (!command)
		return false;
	if (n_words == *first + 2 && command_name_words(command) == 2)
		add_second_words(completer, command->name);

	g_autofree CommandOption *options = command_options(command);
	const char *first_arg = NULL;
	size_t n_args = 0;
	for (size_t at = *first + command_name_words(command); at < n_words; at++) {
		const char *word = line_word_text(line, at);
		const CommandOption *option = option_find(options, word);
		if (option && option->value && ++at == n_words)
			return complete_value(completer, option->value);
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
	for (const CommandOption *option = options; option->name; option++)
		add_match(completer, "", option->name);
	return false;
}

bool
complete_word(Shell *shell, const char *before, const char *word, GPtrArray *matches)
{
	Completer completer = { shell->workspace, word, matches };

	/* A word that goes on after a comma or an opening quote is not yet one of those before it. */
	g_autofree char *whole_words = g_strdup(before);
	for (size_t end = strlen(before); end && !g_ascii_isspace(before[end - 1]) && before[end - 1] != '>';
	     end--)
		whole_words[end - 1] = '\0';
	g_auto(TypedLine) line = line_split(whole_words);
	size_t n_words = line.words->len;
	if (n_words == 0) {
		add_kinds(&completer, strchr(word, '%') ? ARG_INSTR : ARG_COMMAND);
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
