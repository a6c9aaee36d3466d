/* :layout and :assert layout. */
#include "repl/commands/layout.h"

#include "ir/layout_words.h"
#include "passes/layout/explain.h"
#include "passes/layout/state.h"
#include "repl/commands/layout_summary.h"
#include "repl/layout_run.h"
#include "repl/leaves.h"
#include "repl/words.h"

enum { WIDEST_SHAPE_COLUMN = 48 };

/* A leaf as it is written, or as a half-played run has it: without a layout while that is undecided. */
typedef struct {
	const HloShape *shape;
	bool undecided;
	StepNumber step;
} ShownLeaf;

static ShownLeaf
shown_leaf(const Trace *under_way, const HloInstr *instr, size_t leaf)
{
	const HloShape *written = hlo_shape_leaf(instr->shape, leaf);
	if (!under_way || !is_ordered(written) || !layout_solves(under_way, instr))
		return (ShownLeaf){ .shape = written };
	StepNumber step = layout_decision(under_way, instr, leaf);
	return (
	    ShownLeaf){ hlo_shape_with_layout(written, step ? layout_event(under_way, step)->layout : NULL),
		        !step, step };
}

static char *
words_of_leaf(ShownLeaf leaf)
{
	if (leaf.undecided)
		return g_strdup("undecided");
	g_autofree char *words = hlo_leaf_layout_words(leaf.shape);
	return leaf.step ? g_strdup_printf("%s (step %" PRIu32 ")", words, leaf.step)
	                 : g_steal_pointer(&words);
}

void
out_layouts(Output *out, const char *lead, const Trace *under_way, const HloInstr *instr, size_t most)
{
	const HloShape *shape = instr->shape;
	size_t shown = MIN(most, shape->n_leaves), width = 0;
	int indent = (int)strlen(lead);
	g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
	for (size_t leaf = 0; leaf < shown; leaf++) {
		g_autofree char *index = words_leaf_index(shape, leaf);
		const char *text = hlo_shape_text(shown_leaf(under_way, instr, leaf).shape);
		g_ptr_array_add(labels, g_strconcat(index, *index ? " " : "", text, NULL));
		width = MAX(width, MIN(strlen(labels->pdata[leaf]), WIDEST_SHAPE_COLUMN));
	}
	if (shown == 0)
		out_text(out, "%s()  no layout: an empty tuple\n", lead);
	for (size_t leaf = 0; leaf < shown; leaf++) {
		g_autofree char *words = words_of_leaf(shown_leaf(under_way, instr, leaf));
		out_text(out, "%*s%-*s  %s\n", indent, leaf ? "" : lead, (int)width,
		         (char *)labels->pdata[leaf], words);
	}
	if (shown < shape->n_leaves)
		out_styled(out, STYLE_FAINT, "%*s... and %s more; :layout lists them all\n", indent, "",
		           words_number((int64_t)(shape->n_leaves - shown)).text);
}

char *
layout_brief(const Trace *under_way, const HloInstr *instr)
{
	const HloShape *shape = instr->shape;
	if (!hlo_shape_is_tuple(shape))
		return is_ordered(shape) ? words_of_leaf(shown_leaf(under_way, instr, 0)) : g_strdup("");
	size_t n_undecided = 0, n_unusual = 0;
	for (size_t i = 0; i < shape->n_leaves; i++) {
		ShownLeaf leaf = shown_leaf(under_way, instr, i);
		n_undecided += leaf.undecided;
		n_unusual += is_ordered(leaf.shape) && leaf.shape->layout->bare != leaf.shape->plain->layout;
	}
	if (n_undecided || n_unusual)
		return g_strdup_printf("%zu of %zu leaves %s", n_undecided ? n_undecided : n_unusual,
		                       shape->n_leaves, n_undecided ? "undecided" : "not row-major");
	return g_strdup(has_ordered_leaf(shape) ? "row-major" : "");
}

static void
add_layout_fields(json_t *object, const HloLayout *layout)
{
	json_t *tiles = json_array();
	for (size_t t = 0; t < layout->extras.n_tiles; t++)
		json_array_append_new(tiles, json_of_ints(layout->extras.tiles[t]));
	json_object_set_new(object, "layout", json_of_text(layout->text));
	json_object_set_new(object, "order", json_of_ints(hlo_layout_order(layout)));
	json_object_set_new(object, "tiles", tiles);
	json_object_set_new(object, "memory_space", json_integer(layout->extras.memory_space));
}

json_t *
json_of_layouts(const Trace *under_way, const HloInstr *instr)
{
	json_t *leaves = json_array();
	for (size_t i = 0; i < instr->shape->n_leaves; i++) {
		ShownLeaf shown = shown_leaf(under_way, instr, i);
		const HloShape *leaf = shown.shape;
		int64_t path[HLO_MAX_NESTING];
		HloInts index = { path, hlo_shape_leaf_index(instr->shape, i, path) };
		g_autofree char *words = words_of_leaf(shown);
		json_t *object = json_pack("{so so ss}", "index", json_of_ints(index), "shape",
		                           json_of_text(hlo_shape_text(leaf)), "words", words);
		if (shown.undecided)
			json_object_set_new(object, "layout", json_null());
		else if (hlo_shape_is_array(leaf))
			add_layout_fields(object, leaf->layout);
		json_array_append_new(leaves, object);
	}
	return leaves;
}

static bool
run_layout(Shell *shell, const Call *call, GError **error)
{
	if (call->n_args == 0) {
		out_layout_summary(call->out, call->module, layout_run_under_way(shell));
		return true;
	}
	const HloInstr *instr = resolve_instr(call->module, call->args[0], error);
	if (!instr)
		return false;
	if (out_is_json(call->out)) {
		out_field(call->out, "computation", json_of_text(instr->computation->name));
		out_field(call->out, "instruction", json_of_text(instr->name));
		out_field(call->out, "leaves", json_of_layouts(layout_run_under_way(shell), instr));
		return true;
	}
	g_autofree char *name = words_instr_name(instr);
	out_styled(call->out, STYLE_NAME, "%s%s", name, instr->shape->n_leaves > 1 ? "\n" : "");
	out_layouts(call->out, "  ", layout_run_under_way(shell), instr, SIZE_MAX);
	return true;
}

const Command command_layout = {
	.name = "layout",
	.topic = TOPIC_LAYOUT,
	.usage = ":layout [%x]",
	.summary = "Show how a value lies in memory",
	.help = "Gives the order of each leaf of %x, from the fastest dimension to the slowest, with its\n"
	        "tiles and memory space. Without %x, sums up the layouts of the module. In the middle of\n"
	        "layout assignment, shows what is decided so far.",
	.example = ":layout %dot.7",
	.max_args = 1,
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR },
	.run = run_layout,
};

/* A layout without tiles or the like asks about the order alone. */
static bool
leaf_has_layout(const HloShape *leaf, const HloLayout *wanted)
{
	return wanted == (wanted == wanted->bare ? leaf->layout->bare : leaf->layout);
}

static bool
run_assert_layout(G_GNUC_UNUSED Shell *shell, const Call *call, GError **error)
{
	LeafChoice choice;
	if (!resolve_leaves(call->module, call->args[0], &choice, error))
		return false;
	g_autofree char *name = words_instr_name(choice.instr);
	size_t n_arrays = 0;
	for (size_t i = choice.first; i < choice.first + choice.count; i++) {
		const HloShape *leaf = hlo_shape_leaf(choice.instr->shape, i);
		if (!hlo_shape_is_array(leaf))
			continue;
		n_arrays++;
		const HloLayout *wanted = parse_layout(call->args[1], leaf->rank, error);
		if (!wanted)
			return false;
		if (!leaf_has_layout(leaf, wanted)) {
			g_autofree char *index = words_leaf_index(choice.instr->shape, i);
			return hlo_fail(error, "assertion failed: %s%s is %s, not %s", name, index,
			                leaf->layout->text, wanted->text);
		}
	}
	return n_arrays ||
	       hlo_fail(error, "%s holds no array, so it has no layout; see :layout %s", call->args[0], name);
}

const Command command_assert_layout = {
	.name = "assert layout",
	.topic = TOPIC_SHELL,
	.usage = ":assert layout %x[{INDEX}] LAYOUT",
	.summary = "Fail unless a value has a layout",
	.help =
	    "LAYOUT is written as in HLO, or is row-major or column-major. Tiles and memory space are\n"
	    "compared only if it gives any. It must hold for every array of a tuple; %x{1} picks an element.",
	.example = ":assert layout %dot.7 {1,0}",
	.min_args = 2,
	.max_args = 2,
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR },
	.run = run_assert_layout,
};
