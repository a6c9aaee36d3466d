#include "repl/model/resolve.h"

#include "ir/base/suggest.h"
#include "ir/graph/layout_rules.h"
#include "ir/graph/query.h"
#include "ir/text/read.h"
#include "ir/types/layout_words.h"

enum { CANDIDATES_SHOWN = 3 };

static const char *
without_percent(const char *word)
{
	return word + (*word == '%');
}

HloComputation *
resolve_computation(const HloModule *module, const char *word, GError **error)
{
	const char *name = without_percent(word);
	HloComputation *found = hlo_module_find_computation(module, name);
	if (found)
		return found;
	if (hlo_module_first_named(module, name))
		return hlo_fail_null(error, "%%%s is an instruction, not a computation; try :show %%%s", name,
		                     name);
	Suggestion suggestion = { .typed = name };
	HLO_EACH_COMPUTATION (computation, module)
		suggestion_consider(&suggestion, computation->name);
	g_autofree char *otherwise = g_strdup_printf("the entry is '%s'", module->entry->name);
	g_autofree char *advice = suggestion_text(&suggestion, "", otherwise);
	return hlo_fail_null(error, "no computation named '%s'; %s", name, advice);
}

/* `within` is NULL for the whole module. */
static void
fail_missing(const HloModule *module, const HloComputation *within, const char *name, GError **error)
{
	if (!within && hlo_module_find_computation(module, name)) {
		hlo_set_error(error, "%%%s is a computation, not an instruction; try :list %s", name, name);
		return;
	}
	Suggestion suggestion = { .typed = name };
	HLO_EACH_COMPUTATION (computation, module) {
		if (within && computation != within)
			continue;
		HLO_EACH_INSTR (instr, computation)
			suggestion_consider(&suggestion, instr->name);
	}
	g_autofree char *advice = suggestion_text(&suggestion, "%", ":find name=GLOB searches the names");
	hlo_set_error(error, "no instruction named '%%%s'%s%s; %s", name, within ? " in " : "",
	              within ? within->name : "", advice);
}

static void
fail_ambiguous(HloInstr *first, GError **error)
{
	g_autoptr(GPtrArray) candidates = g_ptr_array_new();
	for (HloInstr *instr = first; instr; instr = hlo_instr_next_named(instr))
		g_ptr_array_add(candidates, instr);
	g_ptr_array_sort(candidates, hlo_instr_compare_order);

	g_autoptr(GString) list = g_string_new(NULL);
	for (guint i = 0; i < MIN(candidates->len, CANDIDATES_SHOWN); i++) {
		const HloInstr *instr = candidates->pdata[i];
		g_string_append_printf(list, "%s%s:%%%s", i ? ", " : "", instr->computation->name,
		                       instr->name);
	}
	hlo_set_error(error, "%u computations have a %%%s; say which: %s%s", candidates->len, first->name,
	              list->str, candidates->len > CANDIDATES_SHOWN ? ", ..." : "");
}

static HloInstr *
resolve_qualified(const HloModule *module, const char *word, const char *colon, GError **error)
{
	g_autofree char *qualifier = g_strndup(word, (gsize)(colon - word));
	const HloComputation *computation = resolve_computation(module, qualifier, error);
	if (!computation)
		return NULL;
	const char *name = without_percent(colon + 1);
	HloInstr *instr = hlo_computation_find(computation, name);
	if (!instr)
		fail_missing(module, computation, name, error);
	return instr;
}

HloInstr *
resolve_instr(const HloModule *module, const char *word, GError **error)
{
	const char *colon = strchr(word, ':');
	if (colon)
		return resolve_qualified(module, word, colon, error);

	const char *name = without_percent(word);
	HloInstr *instr = hlo_computation_find(module->entry, name);
	if (instr)
		return instr;
	instr = hlo_module_first_named(module, name);
	if (instr && !hlo_instr_next_named(instr))
		return instr;
	if (instr)
		fail_ambiguous(instr, error);
	else
		fail_missing(module, NULL, name, error);
	return NULL;
}

bool
resolve_instr_or_computation(const HloModule *module, const char *word, HloInstr **instr,
                             HloComputation **computation, GError **error)
{
	bool means_instr = *word == '%' && hlo_module_first_named(module, word + 1);
	*computation = means_instr ? NULL : hlo_module_find_computation(module, without_percent(word));
	*instr = *computation ? NULL : resolve_instr(module, word, error);
	return *computation || *instr;
}

bool
resolve_leaves(const HloModule *module, const char *word, LeafChoice *choice, GError **error)
{
	size_t length = strcspn(word, "{");
	g_autofree char *name = g_strndup(word, length);
	choice->instr = resolve_instr(module, name, error);
	if (!choice->instr)
		return false;
	const HloAttr *index = hlo_read_attr(HLO_ATTR_DIMENSIONS, word[length] ? word + length : "{}", NULL);
	const HloShape *part = index ? hlo_shape_at(choice->instr->shape, index->ints, &choice->first) : NULL;
	if (!part)
		return hlo_fail(error, "%s has no element %s; :layout %s lists its leaves", name,
		                word + length, name);
	choice->count = part->n_leaves;
	return true;
}

const HloLayout *
parse_layout(const char *word, size_t rank, GError **error)
{
	if (g_str_equal(word, "row-major"))
		return hlo_layout_row_major(rank);
	if (g_str_equal(word, "column-major"))
		return hlo_layout_column_major(rank);
	if (word[0] == '{')
		return hlo_read_layout(word, error);
	return hlo_fail_null(error, "'%s' is no layout; write one like {0,1}, or row-major or column-major",
	                     word);
}
