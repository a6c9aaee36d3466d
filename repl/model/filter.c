#include "repl/model/filter.h"

#include "ir/base/suggest.h"
#include "repl/model/filter_keys.h"

typedef struct {
	const KeyRow *key;
	char **patterns;
	bool negated;
} Term;

struct Filter {
	Replication *replication; /* borrowed; only if a term asks it */
	size_t n_terms;
	Term terms[];
};

const char *
filter_key(size_t i)
{
	return filter_keys[i].name;
}

static size_t
key_length(const char *word)
{
	return strspn(word, G_CSET_a_2_z "_");
}

bool
filter_is_term(const char *word)
{
	const char *after = word + key_length(word);
	return after > word && *after && (strchr("=<>", *after) || g_str_has_prefix(after, "!="));
}

static const KeyRow *
find_key(const char *name, GError **error)
{
	Suggestion suggestion = { .typed = name };
	g_autoptr(GString) known = g_string_new("the filters are");
	for (size_t i = 0; filter_keys[i].name; i++) {
		if (strcmp(filter_keys[i].name, name) == 0)
			return &filter_keys[i];
		suggestion_consider(&suggestion, filter_keys[i].name);
		g_string_append_printf(known, " %s=", filter_keys[i].name);
	}
	g_autofree char *hint = suggestion_text(&suggestion, "", known->str);
	return hlo_fail_null(error, "no filter named '%s'; %s", name, hint);
}

static bool
parse_term(const char *word, Term *term, GError **error)
{
	bool keyed = filter_is_term(word);
	g_autofree char *name = keyed ? g_strndup(word, key_length(word)) : g_strdup("name");
	term->key = find_key(name, error);
	if (!term->key)
		return false;
	const char *comparison = keyed ? word + key_length(word) : "=";
	term->negated = *comparison == '!';
	comparison += term->negated;
	const char *value = keyed ? comparison + 1 : word;

	KeyKind kind = term->key->kind;
	if (kind == KEY_AMOUNT)
		value = comparison;
	else if (*comparison != '=' || !*value || strchr("=<>", *value))
		return hlo_fail(error, "'%s' is no filter; write %s=%s", word, name, term->key->value);
	term->patterns = g_strsplit(value, ",", kind == KEY_LIST || kind == KEY_REPLICATION ? 0 : 1);
	for (char **pattern = term->patterns; term->key->check && *pattern; pattern++)
		if (!term->key->check(*pattern, error))
			return false;
	return true;
}

static bool
analyse_replication(Filter *filter, RevisionView *view, GError **error)
{
	if (!view)
		return hlo_fail(error, "this command cannot filter by replication; :find can");
	filter->replication = view_replication(view, NULL, error);
	return filter->replication != NULL;
}

Filter *
filter_parse_here(RevisionView *view, char *const *words, size_t count, GError **error)
{
	g_autoptr(Filter) filter = g_malloc0(sizeof(Filter) + count * sizeof(Term));
	filter->n_terms = count;
	for (size_t i = 0; i < count; i++) {
		if (!parse_term(words[i], &filter->terms[i], error))
			return NULL;
		if (filter->terms[i].key->kind == KEY_REPLICATION &&
		    !analyse_replication(filter, view, error))
			return NULL;
	}
	return g_steal_pointer(&filter);
}

Filter *
filter_parse(char *const *words, size_t count, GError **error)
{
	return filter_parse_here(NULL, words, count, error);
}

void
filter_free(Filter *filter)
{
	for (size_t i = 0; filter && i < filter->n_terms; i++)
		g_strfreev(filter->terms[i].patterns);
	g_free(filter);
}

/* What the analysis does not cover has no state, so it satisfies neither `=` nor `!=`. */
static bool
replication_holds(Replication *analysis, const Term *term, const HloInstr *instr)
{
	if (!replication_covers(analysis, instr->computation))
		return false;
	const Agreement *state = replication_instr_state(analysis, replication_default_axis(analysis), instr);
	return g_strv_contains((const char *const *)term->patterns, replication_kind_name(state->kind)) !=
	       term->negated;
}

static bool
term_holds(const Filter *filter, const Term *term, const HloInstr *instr)
{
	if (term->key->kind == KEY_REPLICATION)
		return replication_holds(filter->replication, term, instr);
	for (char **pattern = term->patterns; *pattern; pattern++)
		if (term->key->matches(*pattern, instr))
			return !term->negated;
	return term->negated;
}

bool
filter_matches(const Filter *filter, const HloInstr *instr)
{
	for (size_t i = 0; i < filter->n_terms; i++)
		if (!term_holds(filter, &filter->terms[i], instr))
			return false;
	return true;
}

GPtrArray *
filter_select(const Filter *filter, const HloModule *module)
{
	GPtrArray *matches = g_ptr_array_new();
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			if (filter_matches(filter, instr))
				g_ptr_array_add(matches, instr);
	return matches;
}
