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

/* A mistyped opcode would match nothing, and so let `:assert count ... == 0` pass. */
static bool
check_opcode(const char *pattern, GError **error)
{
	if (strpbrk(pattern, "*?") || hlo_opcode_from_name(hlo_text(pattern)) != HLO_UNKNOWN)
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
	double bound, bytes = (double)instr->shape->bytes;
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
	{ "op", "OPCODE", KEY_LIST, match_op, check_opcode },
	{ "name", "NAME", KEY_LIST, match_name, NULL },
	{ "shape", "SHAPE", KEY_WORD, match_shape, NULL },
	{ "source", "FILE[:LINE]", KEY_LIST, match_source, NULL },
	{ "in", "COMPUTATION", KEY_LIST, match_computation, NULL },
	{ "op_name", "NAME", KEY_WORD, match_op_name, NULL },
	{ "target", "NAME", KEY_LIST, match_target, NULL },
	{ "layout", "LAYOUT", KEY_WORD, match_layout, check_layout },
	{ "sharding", "SHARDING", KEY_WORD, match_sharding, check_sharding },
	{ "replication", "STATE", KEY_REPLICATION, NULL, check_replication },
	{ "bytes", "SIZE", KEY_AMOUNT, match_bytes, check_amount },
	{ 0 },
};
