#include "repl/model/resolve.h"

#include "ir/base/suggest.h"
#include "ir/graph/layout_rules.h"
#include "ir/graph/query.h"
#include "ir/source/values.h"
#include "ir/text/read.h"
#include "ir/types/layout_words.h"
#include "repl/model/words.h"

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

static HloInstr *
find_argument(const HloModule *module, const char *word)
{
	for (size_t i = 0; i < module->entry->n_parameters; i++) {
		const char *name = hlo_argument_name(module->entry->parameters[i]);
		if (name && name_is_typed_as(name, word))
			return module->entry->parameters[i];
	}
	return NULL;
}

static HloInstr *
resolve_name(const HloModule *module, const char *word, GError **error)
{
	const char *colon = strchr(word, ':');
	HloInstr *argument =
	    hlo_module_first_named(module, without_percent(word)) ? NULL : find_argument(module, word);
	if (argument)
		return argument;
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

HloInstr *
resolve_instr(const HloModule *module, const char *word, GError **error)
{
	LeafChoice choice;
	return resolve_leaves(module, word, &choice, error) ? leaves_where_made(choice).instr : NULL;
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
	choice->instr = resolve_name(module, name, error);
	if (!choice->instr)
		return false;
	const HloAttr *index = hlo_read_attr(HLO_ATTR_DIMENSIONS, word[length] ? word + length : "{}", NULL);
	const HloShape *part = index ? hlo_shape_at(choice->instr->shape, index->ints, &choice->first) : NULL;
	if (!part)
		return hlo_fail(error, "%s has no element %s; :layout %s lists its leaves", name,
		                word + length, name);
	choice->count = part->n_leaves;
	choice->shape = part;
	return true;
}

/* The element of a tuple that holds the part which starts at that leaf. */
static size_t
element_holding(const HloShape *tuple, size_t first)
{
	int64_t index[HLO_MAX_NESTING];
	hlo_shape_leaf_index(tuple, first, index);
	return (size_t)index[0];
}

LeafChoice
leaves_where_made(LeafChoice choice)
{
	while (choice.count && choice.instr->op == HLO_TUPLE && choice.shape != choice.instr->shape &&
	       choice.instr->n_operands == choice.instr->shape->n_elements) {
		const HloShape *tuple = choice.instr->shape;
		size_t element = element_holding(tuple, choice.first);
		HloInstr *operand = choice.instr->operands[element];
		if (choice.shape == tuple->elements[element])
			return all_leaves(operand);
		if (operand->shape != tuple->elements[element])
			break;
		choice.first -= tuple->first_leaf[element];
		choice.instr = operand;
	}
	return choice;
}

const char *
leaves_label(LeafChoice choice)
{
	g_autoptr(GString) label = g_string_new(hlo_instr_label(choice.instr));
	if (choice.shape == choice.instr->shape || !choice.count)
		return hlo_instr_label(choice.instr);
	int64_t index[HLO_MAX_NESTING];
	hlo_ints_append(g_string_append_c(label, '{'), leaves_index(choice, index), ",");
	return hlo_intern_printf("%s}", label->str);
}

HloInts
leaves_index(LeafChoice choice, int64_t index[HLO_MAX_NESTING])
{
	HloInts path = { index,
		         choice.count ? hlo_shape_leaf_index(choice.instr->shape, choice.first, index) : 0 };
	while (path.n && hlo_shape_at(choice.instr->shape, path, NULL) != choice.shape)
		path.n--;
	return path;
}

GPtrArray *
leaves_users(LeafChoice choice)
{
	GPtrArray *users = hlo_instr_users(choice.instr);
	bool is_part = choice.count && choice.shape != choice.instr->shape;
	int64_t element = is_part ? (int64_t)element_holding(choice.instr->shape, choice.first) : 0;
	guint n_kept = 0;
	for (guint i = 0; i < users->len; i++) {
		const HloInstr *user = users->pdata[i];
		if (!is_part || user->op != HLO_GET_TUPLE_ELEMENT ||
		    hlo_instr_int(user, HLO_ATTR_INDEX, 0) == element)
			users->pdata[n_kept++] = users->pdata[i];
	}
	g_ptr_array_set_size(users, (int)n_kept);
	return users;
}

HloInstr *
leaves_as_instr(LeafChoice choice, GError **error)
{
	const char *label = leaves_label(choice);
	choice = leaves_where_made(choice);
	int64_t room[HLO_MAX_NESTING];
	HloInts index = leaves_index(choice, room);
	HloInstr *holder = choice.instr;
	for (size_t i = 0; holder && i < index.n; i++) {
		const HloInstr *tuple = g_steal_pointer(&holder);
		for (size_t use = 0; use < tuple->n_uses && !holder; use++) {
			HloInstr *user = tuple->uses[use].user;
			holder = user->op == HLO_GET_TUPLE_ELEMENT &&
			                 hlo_instr_int(user, HLO_ATTR_INDEX, 0) == index.at[i]
			             ? user
			             : NULL;
		}
	}
	return holder ? holder
	              : hlo_fail_null(error, "no instruction takes %s out of its tuple; name all of %%%s",
	                              label, choice.instr->name);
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
