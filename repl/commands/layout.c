/* :layout and :assert layout. */
#include "repl/commands/layout.h"

#include "ir/layout_words.h"
#include "repl/commands/layout_summary.h"
#include "repl/leaves.h"
#include "repl/words.h"

enum { WIDEST_SHAPE_COLUMN = 48 };

static char *
leaf_label(const HloShape *shape, size_t leaf)
{
	g_autofree char *index = words_leaf_index(shape, leaf);
	return g_strconcat(index, *index ? " " : "", hlo_shape_text(hlo_shape_leaf(shape, leaf)), NULL);
}

void
out_layouts(Output *out, const char *lead, const HloInstr *instr, size_t most)
{
	const HloShape *shape = instr->shape;
	size_t shown = MIN(most, shape->n_leaves), width = 0;
	int indent = (int)strlen(lead);
	g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
	for (size_t leaf = 0; leaf < shown; leaf++) {
		g_ptr_array_add(labels, leaf_label(shape, leaf));
		width = MAX(width, MIN(strlen(labels->pdata[leaf]), WIDEST_SHAPE_COLUMN));
	}
	if (shown == 0)
		out_text(out, "%s()  no layout: an empty tuple\n", lead);
	for (size_t leaf = 0; leaf < shown; leaf++) {
		g_autofree char *words = hlo_leaf_layout_words(hlo_shape_leaf(shape, leaf));
		out_text(out, "%*s%-*s  %s\n", indent, leaf ? "" : lead, (int)width,
		         (char *)labels->pdata[leaf], words);
	}
	if (shown < shape->n_leaves)
		out_styled(out, STYLE_FAINT, "%*s... and %s more; :layout lists them all\n", indent, "",
		           words_number((int64_t)(shape->n_leaves - shown)).text);
}

char *
layout_brief(const HloInstr *instr)
{
	const HloShape *shape = instr->shape;
	if (!hlo_shape_is_tuple(shape))
		return shape->rank > 1 ? hlo_leaf_layout_words(shape) : g_strdup("");
	size_t n_ordered = 0, n_unusual = 0;
	for (size_t i = 0; i < shape->n_leaves; i++) {
		const HloShape *leaf = hlo_shape_leaf(shape, i);
		n_ordered += leaf->rank > 1;
		n_unusual += leaf->rank > 1 && leaf->layout->bare != hlo_layout_row_major(leaf->rank);
	}
	if (n_unusual)
		return g_strdup_printf("%zu of %zu leaves not row-major", n_unusual, shape->n_leaves);
	return g_strdup(n_ordered ? "row-major" : "");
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
json_of_layouts(const HloInstr *instr)
{
	json_t *leaves = json_array();
	for (size_t i = 0; i < instr->shape->n_leaves; i++) {
		const HloShape *leaf = hlo_shape_leaf(instr->shape, i);
		int64_t path[HLO_MAX_NESTING];
		HloInts index = { path, hlo_shape_leaf_index(instr->shape, i, path) };
		g_autofree char *words = hlo_leaf_layout_words(leaf);
		json_t *object = json_pack("{so so ss}", "index", json_of_ints(index), "shape",
		                           json_of_text(hlo_shape_text(leaf)), "words", words);
		if (hlo_shape_is_array(leaf))
			add_layout_fields(object, leaf->layout);
		json_array_append_new(leaves, object);
	}
	return leaves;
}

static bool
run_layout(G_GNUC_UNUSED Shell *shell, const Call *call, GError **error)
{
	if (call->n_args == 0) {
		out_layout_summary(call->out, call->module);
		return true;
	}
	const HloInstr *instr = resolve_instr(call->module, call->args[0], error);
	if (!instr)
		return false;
	if (out_is_json(call->out)) {
		out_field(call->out, "computation", json_of_text(instr->computation->name));
		out_field(call->out, "instruction", json_of_text(instr->name));
		out_field(call->out, "leaves", json_of_layouts(instr));
		return true;
	}
	g_autofree char *name = words_instr_name(instr);
	out_styled(call->out, STYLE_NAME, "%s%s", name, instr->shape->n_leaves > 1 ? "\n" : "");
	out_layouts(call->out, "  ", instr, SIZE_MAX);
	return true;
}

const Command command_layout = {
	.name = "layout",
	.topic = TOPIC_LAYOUT,
	.usage = ":layout [%x]",
	.summary = "Show how a value lies in memory",
	.help = "Gives the order of each leaf of %x, from the fastest dimension to the slowest, with its\n"
	        "tiles and memory space. Without %x, sums up the layouts of the module.",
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
