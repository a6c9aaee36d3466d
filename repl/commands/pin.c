/* :pin and :unpin. */
#include "ir/graph/call_graph.h"
#include "repl/layout_inputs.h"
#include "repl/layout_run.h"
#include "repl/leaves.h"
#include "repl/words.h"

/* The leaves that a pin is about: of an instruction, or of the entry's result, whatever computes it. */
typedef struct {
	LeafChoice leaves;
	bool is_result;
} Target;

static bool
resolve_target(const HloModule *module, const char *word, Target *target, GError **error)
{
	size_t length = strcspn(word, "{");
	target->is_result = hlo_text_is((HloText){ word, length }, "result");
	const HloComputation *entry = module->entry;
	g_autofree char *root = g_strdup_printf("%s:%%%s%s", entry->name, entry->root->name, word + length);
	return resolve_leaves(module, target->is_result ? root : word, &target->leaves, error);
}

static bool
is_about(const json_t *pin, const Target *target)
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
drop_pins(json_t *pins, const Target *target)
{
	for (size_t i = json_array_size(pins); i-- > 0;)
		if (is_about(json_array_get(pins, i), target))
			json_array_remove(pins, i);
}

static bool
check_target(const Target *target, bool frees, GError **error)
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
	bool at_edge = instr == module->entry->root ||
	               (whole->op == HLO_PARAMETER && whole->computation == module->entry);
	return !frees || at_edge ||
	       hlo_fail(
	           error,
	           "only the entry's parameters and result can be set free; :unpin %%%s takes a pin back",
	           instr->name);
}

/* One for each array; in a tuple, a layout written out goes to those of its rank. */
static json_t *
make_pins(const Call *call, const Target *target, GError **error)
{
	const HloInstr *instr = target->leaves.instr;
	g_autofree char *typed = g_strjoinv(" ", call->args);
	bool frees = g_str_equal(call->args[1], "free");
	json_auto_t *pins = json_array();
	if (!check_target(target, frees, error))
		return NULL;
	for (size_t leaf = target->leaves.first; leaf < target->leaves.first + target->leaves.count; leaf++) {
		const HloShape *array = hlo_shape_leaf(instr->shape, leaf);
		const HloLayout *layout = frees ? NULL : parse_layout(call->args[1], array->rank, error);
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
	hlo_set_error(error, "%s has no array that %s fits; see :layout %%%s", call->args[0], call->args[1],
	              instr->name);
	return NULL;
}

static void
list_pins(Shell *shell, Output *out)
{
	json_t *pins = shell_pins(shell);
	const char *last = NULL;
	for (size_t i = 0; i < json_array_size(pins); i++) {
		const char *typed = json_string_value(json_object_get(json_array_get(pins, i), "typed"));
		if (g_strcmp0(typed, last) != 0)
			out_text(out, "pinned: %s\n", typed);
		last = typed;
	}
	if (!last)
		out_text(out, "no pins\n");
	out_field(out, "pins", json_deep_copy(pins));
}

/* A second run would take the first one's copies for ordinary instructions, and keep them. */
static void
advise_on_next_run(Shell *shell, Output *out)
{
	const Revision *run = layout_run_before(workspace_here(shell_workspace(shell), NULL));
	if (run)
		out_styled(out, STYLE_FAINT,
		           "to see the effect, :goto %" PRId64 " and run layout assignment again\n",
		           run->parent->number);
}

static bool
run_pin(Shell *shell, const Call *call, GError **error)
{
	if (call->n_args == 1)
		return hlo_fail(error, "a pin needs a layout, as in :pin %s {0,1}", call->args[0]);
	if (call->n_args) {
		Target target;
		json_auto_t *added = resolve_target(call->module, call->args[0], &target, error)
		                         ? make_pins(call, &target, error)
		                         : NULL;
		if (!added)
			return false;
		drop_pins(shell_pins(shell), &target);
		json_array_extend(shell_pins(shell), added);
	}
	list_pins(shell, call->out);
	if (call->n_args)
		advise_on_next_run(shell, call->out);
	return true;
}

const Command command_pin = {
	.name = "pin",
	.topic = TOPIC_LAYOUT,
	.usage = ":pin [%x[{INDEX}] | result[{INDEX}]] [LAYOUT | free]",
	.summary = "Fix a layout for the next runs of layout assignment",
	.help = "LAYOUT is written as in HLO, or is row-major or column-major. A pin on the entry's "
	        "parameter or root\n"
	        "changes the entry layout; `result` pins that alone, and `free` lets the pass choose there.\n"
	        "The next run says what changed in copies and bytes. Without arguments, lists the pins.",
	.example = ":pin %dot.7 {0,1}\n:pin result free",
	.max_args = 2,
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR },
	.run = run_pin,
};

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

static bool
run_unpin(Shell *shell, const Call *call, GError **error)
{
	json_t *pins = shell_pins(shell);
	size_t n_before = json_array_size(pins);
	Target target;
	if (call->n_args == 0)
		json_array_clear(pins);
	else if (resolve_target(call->module, call->args[0], &target, NULL))
		drop_pins(pins, &target);
	else
		drop_typed(pins, call->args[0]);
	if (call->n_args && json_array_size(pins) == n_before)
		return hlo_fail(error, "%s has no pin; :pin lists them", call->args[0]);
	list_pins(shell, call->out);
	return true;
}

const Command command_unpin = {
	.name = "unpin",
	.topic = TOPIC_LAYOUT,
	.usage = ":unpin [%x[{INDEX}] | result[{INDEX}]]",
	.summary = "Take back a pin, or all of them",
	.help = "Without an argument, takes back every pin of the current module.",
	.example = ":unpin %dot.7\n:unpin",
	.max_args = 1,
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR },
	.run = run_unpin,
};
