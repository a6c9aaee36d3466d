#include "repl/model/filter.h"

#include "ir/base/suggest.h"
#include "ir/graph/query.h"
#include "repl/model/filter_keys.h"

typedef struct {
	const KeyRow *key;
	char **patterns;
	bool negated;
} Term;

struct Filter {
	RevisionView *view;       /* borrowed; may be NULL */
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
	term->patterns =
	    g_strsplit(value, ",", kind == KEY_WORD || kind == KEY_AMOUNT || strchr(value, '{') ? 1 : 0);
	for (char **pattern = term->patterns; term->key->check && *pattern; pattern++)
		if (!term->key->check(*pattern, error))
			return false;
	return true;
}

/* Without a view, `source=` still has the instruction's own metadata. */
static bool
prepare(Filter *filter, const KeyRow *key, bool one_module, GError **error)
{
	bool needs_module = key->kind == KEY_REPLICATION || key->kind == KEY_ARGUMENT;
	bool needs_view = key->kind == KEY_PROVENANCE && !g_str_equal(key->name, "source");
	if ((needs_module && !one_module) || (needs_view && !filter->view))
		return hlo_fail(error, "this command cannot filter by %s; :find can", key->name);
	return key->kind != KEY_REPLICATION ||
	       (filter->replication = view_replication(filter->view, NULL, error));
}

static Filter *
parse_terms(RevisionView *view, bool one_module, char *const *words, size_t count, GError **error)
{
	g_autoptr(Filter) filter = g_malloc0(sizeof(Filter) + count * sizeof(Term));
	filter->view = view;
	filter->n_terms = count;
	for (size_t i = 0; i < count; i++)
		if (!parse_term(words[i], &filter->terms[i], error) ||
		    !prepare(filter, filter->terms[i].key, one_module, error))
			return NULL;
	return g_steal_pointer(&filter);
}

Filter *
filter_parse_here(RevisionView *view, char *const *words, size_t count, GError **error)
{
	return parse_terms(view, true, words, count, error);
}

Filter *
filter_parse(RevisionView *view, char *const *words, size_t count, GError **error)
{
	return parse_terms(view, false, words, count, error);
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

/* Asks each frame of its own metadata. */
static bool
names_place(const KeyRow *key, const char *pattern, const HloInstr *instr)
{
	HloMetadata own = hlo_instr_metadata(instr);
	HloFrame frame = { .at = own.source };
	bool found = key->comes_from((HloProvenance){ .stack = &frame }, pattern);
	for (int64_t row = own.frame; row && !found;) {
		row = hlo_module_frame(instr->computation->module, row, &frame.at);
		found = key->comes_from((HloProvenance){ .stack = &frame }, pattern);
	}
	return found;
}

static bool
pattern_holds(const Filter *filter, const KeyRow *key, const char *pattern, const HloInstr *instr)
{
	if (key->kind == KEY_PROVENANCE)
		return filter->view ? view_comes_from(filter->view, instr, key->comes_from, pattern)
		                    : names_place(key, pattern, instr);
	if (key->kind != KEY_ARGUMENT)
		return key->matches(pattern, instr);
	bool is_whole =
	    instr->shape->n_leaves == 1 || (hlo_instr_is_argument(instr) && instr->shape->n_leaves);
	HloLeaf parameter = is_whole
	                        ? hlo_leaf_argument(view_calls(filter->view), (HloLeaf){ instr, 0 }).parameter
	                        : (HloLeaf){ 0 };
	return parameter.instr && argument_matches(pattern, hlo_argument_label(parameter));
}

static bool
term_holds(const Filter *filter, const Term *term, const HloInstr *instr)
{
	if (term->key->kind == KEY_REPLICATION)
		return replication_holds(filter->replication, term, instr);
	for (char **pattern = term->patterns; *pattern; pattern++)
		if (pattern_holds(filter, term->key, *pattern, instr))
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
