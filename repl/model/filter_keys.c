#include "repl/model/filter_keys.h"

#include "ir/base/suggest.h"
#include "ir/graph/metadata.h"
#include "ir/graph/query.h"
#include "repl/model/words.h"

static bool
glob_matches(const char *pattern, const char *text)
{
	return text &&
	       (strpbrk(pattern, "*?") ? g_pattern_match_simple(pattern, text) : strcmp(pattern, text) == 0);
}

static bool
matches_but_for_blanks(const char *pattern, const char *text)
{
	g_autoptr(GString) wanted = g_string_new(pattern);
	g_autoptr(GString) found = g_string_new(text);
	g_string_replace(wanted, " ", "", 0);
	g_string_replace(found, " ", "", 0);
	return glob_matches(wanted->str, found->str);
}

static const char *
without_percent(const char *name)
{
	return name + (*name == '%');
}

static bool
match_op(const char *pattern, const HloInstr *instr)
{
	return glob_matches(pattern, hlo_instr_opcode_name(instr)) ||
	       glob_matches(pattern, hlo_instr_short_async_name(instr));
}

static bool
match_name(const char *pattern, const HloInstr *instr)
{
	/* A leaf stands for its instruction. */
	g_autofree char *name = strchr(pattern, '{') ? g_strndup(pattern, strcspn(pattern, "{")) : NULL;
	return glob_matches(without_percent(name ? name : pattern), instr->name);
}

static bool
match_shape(const char *pattern, const HloInstr *instr)
{
	const HloShape *shape = instr->shape;
	if (strcmp(pattern, hlo_types[shape->type].name) == 0)
		return true;
	g_autoptr(GString) found = g_string_new(NULL);
	hlo_shape_append(found, strchr(pattern, '{') ? shape->filled : shape->plain, false);
	return matches_but_for_blanks(pattern, found->str);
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
		const char *slash = strchr(tail, '/');
		if (!slash)
			return false;
		tail = slash + 1;
	}
	return true;
}

static bool
match_source(HloProvenance provenance, const void *pattern)
{
	for (const HloFrame *frame = provenance.stack; frame; frame = frame->caller)
		if (match_source_line(pattern, frame->at))
			return true;
	return false;
}

/* The whole text, or all before one of the separators. */
static bool
matches_a_start(const char *pattern, const char *text, const char *separators)
{
	g_autofree char *start = g_strdup(text);
	for (size_t length = text ? strlen(text) : 0; length > 0; length--) {
		if (!strchr(separators, start[length]))
			continue;
		start[length] = '\0';
		if (glob_matches(pattern, start))
			return true;
	}
	return false;
}

static bool
match_scope(HloProvenance provenance, const void *pattern)
{
	return matches_a_start(pattern, provenance.scope, "/");
}

static bool
match_phase(HloProvenance provenance, const void *pattern)
{
	return g_str_equal(pattern, provenance.phase ? hlo_phase_name(provenance.phase) : "none");
}

static bool
check_phase(const char *pattern, GError **error)
{
	return g_strv_contains((const char *[]){ "forward", "backward", "recomputed", "none", NULL },
	                       pattern) ||
	       hlo_fail(error, "'%s' is no phase; write forward, backward, recomputed or none", pattern);
}

bool
argument_matches(const char *pattern, const char *label)
{
	g_autofree char *wanted = name_without_quotes(pattern), *name = name_without_quotes(label);
	return matches_a_start(wanted, name, "[.{");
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

/* A mistyped opcode would match nothing, and so let `:assert count ... == 0` pass. */
static bool
check_opcode(const char *pattern, GError **error)
{
	const char *dash = strrchr(pattern, '-');
	bool is_async = dash &&
	                g_strv_contains((const char *const[]){ "-start", "-update", "-done", NULL }, dash) &&
	                hlo_opcode_from_name((HloText){ pattern, (size_t)(dash - pattern) }) != HLO_UNKNOWN;
	if (is_async || strpbrk(pattern, "*?") || hlo_opcode_from_name(hlo_text(pattern)) != HLO_UNKNOWN)
		return true;
	Suggestion suggestion = { .typed = pattern };
	for (size_t op = HLO_UNKNOWN + 1; op < HLO_OPCODE_COUNT; op++)
		suggestion_consider(&suggestion, hlo_ops[op].name);
	g_autofree char *hint =
	    suggestion_text(&suggestion, "", "end it with * to find an opcode that hlosh does not know");
	return hlo_fail(error, "no opcode named '%s'; %s", pattern, hint);
}

static bool
match_array_layout(const char *pattern, const HloLayout *layout)
{
	if (strcmp(pattern, "row-major") == 0)
		return layout->bare == hlo_layout_row_major(layout->rank);
	return matches_but_for_blanks(pattern, layout->text) ||
	       matches_but_for_blanks(pattern, layout->bare->text);
}

/* Of every array in it. */
static bool
match_layout(const char *pattern, const HloInstr *instr)
{
	bool has_array = false;
	for (size_t i = 0; i < instr->shape->n_leaves; i++) {
		const HloLayout *layout = hlo_shape_leaf(instr->shape, i)->layout;
		if (layout && !match_array_layout(pattern, layout))
			return false;
		has_array |= layout != NULL;
	}
	return has_array || strcmp(pattern, "row-major") == 0;
}

static bool
check_layout(const char *pattern, GError **error)
{
	return strchr("{*?", *pattern) || strcmp(pattern, "row-major") == 0 ||
	       hlo_fail(error, "'%s' is no layout; write one like {1,0} or *T(8,128)*, or row-major",
	                pattern);
}

static const char *const sharding_words[] = {
	[HLO_SHARDING_REPLICATED] = "replicated", [HLO_SHARDING_MAXIMAL] = "maximal",
	[HLO_SHARDING_MANUAL] = "manual",         [HLO_SHARDING_UNKNOWN] = "unknown",
	[HLO_SHARDING_UNREDUCED] = "unreduced",   [HLO_SHARDING_TILED] = "tiled",
	[HLO_SHARDING_TUPLE] = "tuple",           NULL,
};

static bool
match_sharding(const char *pattern, const HloInstr *instr)
{
	const HloSharding *sharding = hlo_instr_sharding(instr);
	if (!sharding)
		return strcmp(pattern, "none") == 0;
	return strcmp(pattern, sharding_words[sharding->kind]) == 0 ||
	       matches_but_for_blanks(pattern, sharding->text);
}

static bool
check_sharding(const char *pattern, GError **error)
{
	return strchr("{*?", *pattern) || strcmp(pattern, "none") == 0 ||
	       g_strv_contains(sharding_words, pattern) ||
	       hlo_fail(error,
	                "'%s' is no sharding; write none, replicated, tiled, manual, maximal, or text like "
	                "*devices=[2,4]*",
	                pattern);
}

static bool
check_replication(const char *pattern, GError **error)
{
	return g_strv_contains((const char *[]){ "replicated", "partial", "unique", NULL }, pattern) ||
	       hlo_fail(error, "'%s' is no replication state; write replicated, partial or unique", pattern);
}

static const char *
past_comparison(const char *pattern)
{
	return pattern + (*pattern != '=' && pattern[1] == '=' ? 2 : 1);
}

static bool
match_bytes(const char *pattern, const HloInstr *instr)
{
	double bound, bytes = (double)hlo_shape_padded_bytes(instr->shape);
	parse_amount(past_comparison(pattern), &bound, NULL);
	if (bytes == bound)
		return strchr(pattern, '=') != NULL;
	return *pattern == (bytes < bound ? '<' : '>');
}

static bool
check_amount(const char *pattern, GError **error)
{
	double bound;
	return parse_amount(past_comparison(pattern), &bound, error);
}

const KeyRow filter_keys[] = {
	{ "op", "OPCODE", KEY_LIST, match_op, check_opcode, NULL },
	{ "name", "NAME", KEY_LIST, match_name, NULL, NULL },
	{ "shape", "SHAPE", KEY_WORD, match_shape, NULL, NULL },
	{ "source", "FILE[:LINE]", KEY_PROVENANCE, .comes_from = match_source },
	{ "scope", "SCOPE", KEY_PROVENANCE, .comes_from = match_scope },
	{ "phase", "PHASE", KEY_PROVENANCE, NULL, check_phase, match_phase },
	{ "argument", "NAME", .kind = KEY_ARGUMENT },
	{ "in", "COMPUTATION", KEY_LIST, match_computation, NULL, NULL },
	{ "op_name", "NAME", KEY_WORD, match_op_name, NULL, NULL },
	{ "target", "NAME", KEY_LIST, match_target, NULL, NULL },
	{ "layout", "LAYOUT", KEY_WORD, match_layout, check_layout, NULL },
	{ "sharding", "SHARDING", KEY_WORD, match_sharding, check_sharding, NULL },
	{ "replication", "STATE", KEY_REPLICATION, NULL, check_replication, NULL },
	{ "bytes", "SIZE", KEY_AMOUNT, match_bytes, check_amount, NULL },
	{ 0 },
};
