#include "repl/views/answers/layout.h"

#include "repl/views/table.h"

enum { WIDEST_SHAPE_COLUMN = 48 };

void
out_layouts(Output *out, const char *lead, const RevisionView *view, LeafChoice leaves, size_t most)
{
	const HloInstr *instr = leaves.instr;
	size_t shown = MIN(most, leaves.count), width = 0;
	int indent = (int)strlen(lead);
	g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
	for (size_t leaf = 0; leaf < shown; leaf++) {
		g_autofree char *index = words_leaf_index(instr->shape, leaves.first + leaf);
		const char *text = hlo_shape_text(ask_leaf_layout(view, instr, leaves.first + leaf).shape);
		g_ptr_array_add(labels, g_strconcat(index, *index ? " " : "", text, NULL));
		width = MAX(width, MIN(strlen(labels->pdata[leaf]), WIDEST_SHAPE_COLUMN));
	}
	if (shown == 0)
		out_text(out, "%s()  no layout: an empty tuple\n", lead);
	for (size_t leaf = 0; leaf < shown; leaf++) {
		g_autofree char *words = leaf_layout_words(ask_leaf_layout(view, instr, leaves.first + leaf));
		out_text(out, "%*s%-*s  %s\n", indent, leaf ? "" : lead, (int)width,
		         (char *)labels->pdata[leaf], words);
	}
	if (shown < leaves.count)
		out_styled(out, STYLE_FAINT, "%*s... and %s more; :layout lists them all\n", indent, "",
		           words_number((int64_t)(leaves.count - shown)).text);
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
json_of_layouts(const RevisionView *view, LeafChoice leaves)
{
	const HloInstr *instr = leaves.instr;
	json_t *list = json_array();
	for (size_t i = leaves.first; i < leaves.first + leaves.count; i++) {
		LeafLayout shown = ask_leaf_layout(view, instr, i);
		const HloShape *leaf = shown.shape;
		g_autofree char *words = leaf_layout_words(shown);
		json_t *object = json_pack("{so so ss}", "index", json_of_index(instr->shape, i), "shape",
		                           json_of_text(hlo_shape_text(leaf)), "words", words);
		if (shown.undecided)
			json_object_set_new(object, "layout", json_null());
		else if (hlo_shape_is_array(leaf))
			add_layout_fields(object, leaf->layout);
		json_array_append_new(list, object);
	}
	return list;
}

void
out_layout_summary(Output *out, const LayoutSummary *summary)
{
	out_text(out, "%s, %s not row-major", words_count(summary->n_arrays, "array").text,
	         words_number(summary->n_unusual).text);
	if (summary->under_way)
		out_text(out, ", %s undecided so far", words_number(summary->n_undecided).text);
	if (summary->n_unwritten)
		out_text(out, ", %s with no layout written", words_number(summary->n_unwritten).text);
	out_text(out, "\n");
	out_field(out, "arrays", json_integer(summary->n_arrays));
	out_field(out, "undecided", json_integer(summary->n_undecided));
	out_field(out, "not_row_major", json_integer(summary->n_unusual));
	out_table(out, "layouts", summary->layouts, (UsualLength){ 12, "--json" });
	if (summary->n_flat)
		out_text(out, "%6s  of rank 0 or 1, which have only one order\n",
		         words_number(summary->n_flat).text);
}

void
out_layout_origin(Output *out, const LayoutOrigin *origin)
{
	const Revision *revision = origin->run.revision;
	out_field(out, "computation", json_of_text(origin->instr->computation->name));
	out_field(out, "instruction", json_of_text(origin->instr->name));
	if (!revision)
		return;
	if (out_sheet(out))
		out_sheet(out)->as_of = revision;
	out_field(out, "revision", json_integer(revision->number));
	out_field(out, "then", json_of_instr(origin->then));
	if (!origin->is_elsewhere)
		return;
	out_styled(out, STYLE_FAINT, "as of revision %" PRId64 ", %s%s", revision->number,
	           revision->kind == REVISION_DUMP ? "XLA's pass, replayed as " : "",
	           origin->run.trace->pass->name);
	out_field(out, "then_inferred", json_boolean(origin->is_normalized));
	if (origin->is_normalized)
		out_styled(out, STYLE_FAINT, ", where this transpose was the copy %%%s (inferred)",
		           origin->then->name);
	else if (!g_str_equal(origin->instr->name, origin->then->name))
		out_styled(out, STYLE_FAINT, ", where it is %%%s", origin->then->name);
	out_text(out, "\n");
}

void
out_channels(Output *out, const ChannelsAnswer *answer)
{
	out_table(out, "channels", answer->rows, (UsualLength){ 40, "--all" });
	if (answer->rows->rows->len == 0)
		out_text(out, "no all-reduce, send or recv between devices has a channel id\n");
	else if (answer->is_spmd)
		out_styled(out, STYLE_FAINT,
		           "the module is SPMD, so all-reduces that share an id need not agree\n");
	else if (!answer->decided)
		out_styled(out, STYLE_FAINT,
		           "the layouts are as written: no layout assignment has decided them\n");
}
