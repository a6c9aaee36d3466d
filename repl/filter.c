#include "repl/filter.h"

#include "ir/metadata.h"
#include "ir/query.h"
#include "ir/suggest.h"

typedef struct {
	const char *name, *value;
	bool (*matches)(const char *pattern, const HloInstr *instr);
	bool takes_list; /* commas separate alternatives */
} KeyRow;

typedef struct {
	const KeyRow *key;
	char **patterns;
	bool negated;
} Term;

struct Filter {
	size_t n_terms;
	Term terms[];
};

static bool
glob_matches(const char *pattern, const char *text)
{
	return text &&
	       (strpbrk(pattern, "*?") ? g_pattern_match_simple(pattern, text) : strcmp(pattern, text) == 0);
}

static const char *
without_percent(const char *name)
{
	return name + (*name == '%');
}

static bool
match_op(const char *pattern, const HloInstr *instr)
{
	return glob_matches(pattern, hlo_instr_opcode_name(instr));
}

static bool
match_name(const char *pattern, const HloInstr *instr)
{
	return glob_matches(without_percent(pattern), instr->name);
}

static bool
match_shape(const char *pattern, const HloInstr *instr)
{
	const HloShape *shape = instr->shape;
	if (strcmp(pattern, hlo_types[shape->type].name) == 0)
		return true;
	/* Blanks mean nothing in a shape. */
	g_autoptr(GString) wanted = g_string_new(pattern);
	g_autoptr(GString) found = g_string_new(NULL);
	hlo_shape_append(found, strchr(pattern, '{') ? shape->filled : shape->plain, false);
	g_string_replace(wanted, " ", "", 0);
	g_string_replace(found, " ", "", 0);
	return glob_matches(wanted->str, found->str);
}

/* The pattern may leave out the line, and any folders at the start. */
static bool
match_source_line(const char *pattern, HloSourceLine source)
{
	if (!source.file)
		return false;
	g_autofree char *with_line = g_strdup_printf("%s:%" PRId64, source.file, source.line);
	const char *tail = strchr(pattern, ':') ? with_line : source.file;
	while (!glob_matches(pattern, tail)) {
		tail = strchr(tail, '/');
		if (!tail++)
			return false;
	}
	return true;
}

static bool
match_source(const char *pattern, const HloInstr *instr)
{
	HloMetadata metadata = hlo_instr_metadata(instr);
	if (match_source_line(pattern, metadata.source))
		return true;
	for (int64_t frame = metadata.frame; frame;) {
		HloSourceLine source = { 0 };
		frame = hlo_module_frame(instr->computation->module, frame, &source);
		if (match_source_line(pattern, source))
			return true;
	}
	return false;
}

static bool
match_computation(const char *pattern, const HloInstr *instr)
{
	const HloComputation *computation = instr->computation;
	if (strcmp(pattern, "ENTRY") == 0)
		return computation == computation->module->entry;
	return glob_matches(without_percent(pattern), computation->name);
}

static bool
match_op_name(const char *pattern, const HloInstr *instr)
{
	return glob_matches(pattern, hlo_instr_metadata(instr).op_name);
}

static bool
match_target(const char *pattern, const HloInstr *instr)
{
	const HloAttr *target = hlo_instr_attr(instr, HLO_ATTR_CUSTOM_CALL_TARGET);
	return target && glob_matches(pattern, target->string);
}

static const KeyRow keys[] = {
	{ "op", "OPCODE", match_op, true },
	{ "name", "NAME", match_name, true },
	{ "shape", "SHAPE", match_shape, false },
	{ "source", "FILE[:LINE]", match_source, true },
	{ "in", "COMPUTATION", match_computation, true },
	{ "op_name", "NAME", match_op_name, false },
	{ "target", "NAME", match_target, true },
};

const char *
filter_key(size_t i)
{
	return i < G_N_ELEMENTS(keys) ? keys[i].name : NULL;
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
	return after > word && (after[0] == '=' || g_str_has_prefix(after, "!="));
}

static const KeyRow *
find_key(const char *name, GError **error)
{
	Suggestion suggestion = { .typed = name };
	g_autoptr(GString) known = g_string_new("the filters are");
	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
		if (strcmp(keys[i].name, name) == 0)
			return &keys[i];
		suggestion_offer(&suggestion, keys[i].name);
		g_string_append_printf(known, " %s=", keys[i].name);
	}
	g_autofree char *hint = suggestion_text(&suggestion, "", known->str);
	hlo_set_error(error, "no filter named '%s'; %s", name, hint);
	return NULL;
}

/* A mistyped opcode would match nothing, and so let `:assert count ... == 0` pass. */
static bool
check_opcode(const char *pattern, GError **error)
{
	if (strpbrk(pattern, "*?") || hlo_opcode_from_name(hlo_text(pattern)) != HLO_UNKNOWN)
		return true;
	Suggestion suggestion = { .typed = pattern };
	for (size_t op = HLO_UNKNOWN + 1; op < HLO_OPCODE_COUNT; op++)
		suggestion_offer(&suggestion, hlo_ops[op].name);
	g_autofree char *hint =
	    suggestion_text(&suggestion, "", "end it with * to find an opcode that hlosh does not know");
	return hlo_fail(error, "no opcode named '%s'; %s", pattern, hint);
}

static bool
parse_term(const char *word, Term *term, GError **error)
{
	bool keyed = filter_is_term(word);
	g_autofree char *name = keyed ? g_strndup(word, key_length(word)) : g_strdup("name");
	const char *value = keyed ? strchr(word, '=') + 1 : word;
	term->key = find_key(name, error);
	if (!term->key)
		return false;
	if (!*value || strchr("=<>", *value))
		return hlo_fail(error, "'%s' is no filter; write %s=%s", word, name, term->key->value);
	term->negated = keyed && word[key_length(word)] == '!';
	term->patterns = g_strsplit(value, ",", term->key->takes_list ? 0 : 1);
	for (char **pattern = term->patterns; term->key->matches == match_op && *pattern; pattern++)
		if (!check_opcode(*pattern, error))
			return false;
	return true;
}

Filter *
filter_parse(char *const *words, size_t count, GError **error)
{
	g_autoptr(Filter) filter = g_malloc0(sizeof(Filter) + count * sizeof(Term));
	filter->n_terms = count;
	for (size_t i = 0; i < count; i++)
		if (!parse_term(words[i], &filter->terms[i], error))
			return NULL;
	return g_steal_pointer(&filter);
}

void
filter_free(Filter *filter)
{
	for (size_t i = 0; filter && i < filter->n_terms; i++)
		g_strfreev(filter->terms[i].patterns);
	g_free(filter);
}

static bool
term_holds(const Term *term, const HloInstr *instr)
{
	for (char **pattern = term->patterns; *pattern; pattern++)
		if (term->key->matches(*pattern, instr))
			return !term->negated;
	return term->negated;
}

bool
filter_matches(const Filter *filter, const HloInstr *instr)
{
	for (size_t i = 0; i < filter->n_terms; i++)
		if (!term_holds(&filter->terms[i], instr))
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
