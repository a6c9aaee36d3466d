/* :layout and :assert layout. */

#include "repl/views/answers/layout.h"
#include "repl/shell/command.h"

static bool
run_layout(const Call *call, G_GNUC_UNUSED GError **error)
{
	const HloInstr *instr = call->leaves.instr;
	if (!instr) {
		g_auto(LayoutSummary) summary = ask_layout_summary(call->view);
		out_layout_summary(call->out, &summary);
		return true;
	}
	if (out_is_json(call->out)) {
		out_field(call->out, "computation", json_of_text(instr->computation->name));
		out_field(call->out, "instruction", json_of_text(instr->name));
		out_field(call->out, "leaves", json_of_layouts(call->view, call->leaves));
		return true;
	}
	out_styled(call->out, STYLE_NAME, "%s%s", hlo_instr_label(instr), call->leaves.count > 1 ? "\n" : "");
	out_layouts(call->out, "  ", call->view, call->leaves, SIZE_MAX);
	return true;
}

const Command command_layout = {
	.name = "layout",
	.usage = ":layout [%x]",
	.summary = "Show how a value lies in memory",
	.help = "Gives the order of each leaf of %x, from the fastest dimension to the slowest, with its\n"
	        "tiles and memory space. Without %x, sums up the layouts of the module. In the middle of\n"
	        "layout assignment, shows what is decided so far.",
	.example = ":layout %dot.7",
	.args = { ARG_INSTR | ARG_OPTIONAL },
	.traits = NEEDS_MODULE | TAKES_INSTR,
	.run = run_layout,
};

/* A layout without tiles or the like asks about the order alone. */
static bool
leaf_has_layout(const HloShape *leaf, const HloLayout *wanted)
{
	return wanted == (wanted == wanted->bare ? leaf->layout->bare : leaf->layout);
}

static bool
run_assert_layout(const Call *call, GError **error)
{
	LeafChoice choice;
	if (!resolve_leaves(call->module, call->args[0], &choice, error))
		return false;
	const char *name = hlo_instr_label(choice.instr);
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
	.usage = ":assert layout %x[{INDEX}] LAYOUT",
	.summary = "Fail unless a value has a layout",
	.help =
	    "LAYOUT is written as in HLO, or is row-major or column-major. Tiles and memory space are\n"
	    "compared only if it gives any. It must hold for every array of a tuple; %x{1} picks an element.",
	.example = ":assert layout %dot.7 {1,0}",
	.args = { ARG_INSTR, ARG_WORD },
	.traits = NEEDS_MODULE,
	.run = run_assert_layout,
};
