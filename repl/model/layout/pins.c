#include "repl/model/layout/pins.h"

#include "ir/graph/call_graph.h"
#include "ir/graph/query.h"
#include "repl/model/resolve.h"
#include "repl/model/words.h"

/* The leaves that a pin is about: of an instruction, or of the entry's result, whatever computes it. */
typedef struct {
	LeafChoice leaves;
	bool is_result;
} PinTarget;

static bool
resolve_target(const HloModule *module, const char *word, PinTarget *target, GError **error)
{
	size_t length = strcspn(word, "{");
	target->is_result = hlo_text_is((HloText){ word, length }, "result");
	const HloComputation *entry = module->entry;
	g_autofree char *root = g_strdup_printf("%s:%%%s%s", entry->name, entry->root->name, word + length);
	return resolve_leaves(module, target->is_result ? root : word, &target->leaves, error);
}

static bool
is_about(const json_t *pin, const PinTarget *target)
{
	const HloInstr *instr = target->leaves.instr;
	size_t leaf = (size_t)json_integer_value(json_object_get(pin, "leaf"));
	return g_strcmp0(json_string_value(json_object_get(pin, "instruction")),
	                 target->is_result ? NULL : instr->name) == 0 &&
	       g_str_equal(json_string_value(json_object_get(pin, "computation")),
	                   instr->computation->name) &&
	       leaf >= target->leaves.first && leaf < target->leaves.first + target->leaves.count;
}

static void
drop_pins(json_t *pins, const PinTarget *target)
{
	for (size_t i = json_array_size(pins); i-- > 0;)
		if (is_about(json_array_get(pins, i), target))
			json_array_remove(pins, i);
}

static bool
check_target(const PinTarget *target, bool frees, GError **error)
{
	const HloInstr *instr = target->leaves.instr;
	const HloModule *module = instr->computation->module;
	g_autoptr(CallGraph) graph = call_graph_new(module);
	if (call_graph_is_fusion_body(graph, instr->computation))
		return hlo_fail(
		    error,
		    "%%%s is inside a fusion, where nothing has a layout; pin the fusion or its operand",
		    instr->name);
	const HloInstr *whole = instr;
	while (whole->op == HLO_GET_TUPLE_ELEMENT)
		whole = whole->operands[0];
	bool at_edge = instr == module->entry->root || hlo_instr_is_argument(whole);
	return !frees || at_edge ||
	       hlo_fail(
	           error,
	           "only the entry's parameters and result can be set free; :unpin %%%s takes a pin back",
	           instr->name);
}

/* One for each array; in a tuple, a layout written out goes to those of its rank. */
static json_t *
make_pins(const char *word, const char *wanted, const PinTarget *target, GError **error)
{
	const HloInstr *instr = target->leaves.instr;
	g_autofree char *typed = g_strjoin(" ", word, wanted, NULL);
	bool frees = g_str_equal(wanted, "free");
	json_auto_t *pins = json_array();
	if (!check_target(target, frees, error))
		return NULL;
	for (size_t leaf = target->leaves.first; leaf < target->leaves.first + target->leaves.count; leaf++) {
		const HloShape *array = hlo_shape_leaf(instr->shape, leaf);
		const HloLayout *layout = frees ? NULL : parse_layout(wanted, array->rank, error);
		if (!frees && !layout)
			return NULL;
		if (hlo_shape_is_array(array) && (frees || layout->rank == array->rank))
			json_array_append_new(
			    pins, json_pack("{ss ss? sI ss? so}", "computation", instr->computation->name,
			                    "instruction", target->is_result ? NULL : instr->name, "leaf",
			                    (json_int_t)leaf, "layout", frees ? NULL : layout->text, "typed",
			                    json_of_text(typed)));
	}
	if (json_array_size(pins))
		return json_incref(pins);
	return hlo_fail_null(error, "%s has no array that %s fits; see :layout %%%s", word, wanted,
	                     instr->name);
}

bool
pins_add(json_t *pins, const HloModule *module, const char *word, const char *layout, GError **error)
{
	PinTarget target;
	json_auto_t *added =
	    resolve_target(module, word, &target, error) ? make_pins(word, layout, &target, error) : NULL;
	if (!added)
		return false;
	drop_pins(pins, &target);
	json_array_extend(pins, added);
	return true;
}

/* By what was typed, so that a pin can go even when its instruction has. */
static void
drop_typed(json_t *pins, const char *word)
{
	g_autofree char *start = g_strconcat(word, " ", NULL);
	for (size_t i = json_array_size(pins); i-- > 0;)
		if (g_str_has_prefix(json_string_value(json_object_get(json_array_get(pins, i), "typed")),
		                     start))
			json_array_remove(pins, i);
}

bool
pins_remove(json_t *pins, const HloModule *module, const char *word, GError **error)
{
	size_t n_before = json_array_size(pins);
	PinTarget target;
	if (resolve_target(module, word, &target, NULL))
		drop_pins(pins, &target);
	else
		drop_typed(pins, word);
	return json_array_size(pins) < n_before || hlo_fail(error, "%s has no pin; :pin lists them", word);
}

GPtrArray *
pins_as_typed(const json_t *pins)
{
	GPtrArray *all = g_ptr_array_new();
	for (size_t i = 0; i < json_array_size(pins); i++) {
		const char *typed = json_string_value(json_object_get(json_array_get(pins, i), "typed"));
		if (typed && !(all->len && g_str_equal(typed, all->pdata[all->len - 1])))
			g_ptr_array_add(all, (void *)typed);
	}
	return all;
}
