#include "repl/views/picture/overlays.h"

#include "ir/graph/query.h"
#include "repl/model/questions/layout.h"
#include "repl/model/questions/replication.h"
#include "repl/model/words.h"
#include "viz/face.h"

#define SMALLEST_SHARE 0.001

static bool
is_column_major(const HloLayout *layout)
{
	for (size_t i = 0; i < layout->rank; i++)
		if (layout->order[i] != (int64_t)i)
			return false;
	return true;
}

static OverlayValue
layout_value(const HloShape *array)
{
	if (!array->has_layout)
		return (OverlayValue){ TINT_GREY, "no layout given", NULL };
	if (array->layout->bare == hlo_layout_row_major(array->rank))
		return (OverlayValue){ TINT_BLUE, "row-major", NULL };
	if (is_column_major(array->layout))
		return (OverlayValue){ TINT_GREEN, "column-major", NULL };
	return (OverlayValue){ TINT_PURPLE, "another order", NULL };
}

static bool
put_layout(Overlay *overlay, RevisionView *view, const HloInstr *instr, G_GNUC_UNUSED GError **error)
{
	OverlayValue value = { 0 };
	for (size_t i = 0; i < instr->shape->n_leaves; i++) {
		const HloShape *leaf = hlo_shape_leaf(instr->shape, i);
		if (leaf->rank < 2)
			continue;
		OverlayValue own = layout_value(leaf);
		value = !value.category || own.tint == value.tint
		            ? own
		            : (OverlayValue){ TINT_YELLOW, "mixed", NULL };
	}
	g_autofree char *brief = ask_layout_in_brief(view, instr);
	if (hlo_instr_is_copy(instr))
		value = (OverlayValue){ TINT_ORANGE, "copy", NULL };
	value.text = *brief ? brief : value.category;
	if (value.category)
		overlay_put(overlay, instr, value);
	return true;
}

static bool
put_replication(Overlay *overlay, RevisionView *view, const HloInstr *instr, GError **error)
{
	static const Tint tints[] = {
		[REPLICATED] = TINT_BLUE, [PARTIAL] = TINT_YELLOW, [UNIQUE] = TINT_RED
	};
	ReplicationQuestion question;
	if (!replication_question(view, NULL, instr, &question, NULL))
		return view_replication(view, NULL, error) != NULL;
	ReplicationKind kind = replication_instr_state(question.analysis, question.axis, instr)->kind;
	g_autofree char *text = ask_state_in_brief(&question);
	overlay_put(overlay, instr, (OverlayValue){ tints[kind], replication_kind_name(kind), text });
	return true;
}

static bool
put_sharding(Overlay *overlay, G_GNUC_UNUSED RevisionView *view, const HloInstr *instr,
             G_GNUC_UNUSED GError **error)
{
	static const OverlayValue kinds[] = {
		[HLO_SHARDING_REPLICATED] = { TINT_BLUE, "replicated", NULL },
		[HLO_SHARDING_TILED] = { TINT_ORANGE, "tiled", NULL },
		[HLO_SHARDING_MAXIMAL] = { TINT_GREEN, "on one device", NULL },
		[HLO_SHARDING_MANUAL] = { TINT_PURPLE, "manual", NULL },
		[HLO_SHARDING_TUPLE] = { TINT_YELLOW, "one for each leaf", NULL },
		[HLO_SHARDING_UNREDUCED] = { TINT_RED, "unreduced", NULL },
		[HLO_SHARDING_UNKNOWN] = { TINT_GREY, "unknown", NULL },
	};
	const HloSharding *sharding = hlo_instr_sharding(instr);
	if (sharding) {
		OverlayValue value = kinds[sharding->kind];
		value.text = sharding->text;
		overlay_put(overlay, instr, value);
	}
	return true;
}

/* The heat is that of the measure in which the instruction has the largest share of its computation. */
static bool
put_cost(Overlay *overlay, RevisionView *view, const HloInstr *instr, GError **error)
{
	static const struct {
		double least;
		OverlayValue value;
	} heats[] = {
		{ 0.25, { TINT_HEAT_4, "25% or more", NULL } },
		{ 0.05, { TINT_HEAT_3, "5% to 25%", NULL } },
		{ 0.01, { TINT_HEAT_2, "1% to 5%", NULL } },
		{ 0, { TINT_HEAT_1, "under 1% of its computation", NULL } },
	};
	const Costs *costs = view_costs(view, error);
	if (!costs)
		return false;
	if (costs_gap(costs, instr)) {
		overlay_put(overlay, instr,
		            (OverlayValue){ TINT_GREY, "cost not known", costs_gap(costs, instr) });
		return true;
	}
	Cost own = costs_of_instr(costs, instr), whole = costs_of_computation(costs, instr->computation);
	double flops = own.of[COST_FLOPS] / MAX(whole.of[COST_FLOPS], 1),
	       bytes = own.of[COST_BYTES] / MAX(whole.of[COST_BYTES], 1);
	double share = MAX(flops, bytes);
	if (share == 0)
		return true;
	size_t heat = 0;
	while (share < heats[heat].least)
		heat++;
	/* In a large computation nearly every share is tiny, and only the amounts tell its nodes apart. */
	g_autofree char *text =
	    share < SMALLEST_SHARE
	        ? g_strdup_printf("%s, %s", words_amount(own.of[COST_FLOPS], "flop").text,
	                          words_bytes((int64_t)MIN(own.of[COST_BYTES], 0x1p62)).text)
	        : g_strdup_printf("%.1f%% of the %s", 100 * share, flops >= bytes ? "flops" : "bytes");
	OverlayValue value = heats[heat].value;
	value.text = text;
	overlay_put(overlay, instr, value);
	return true;
}

static bool
put_pass(Overlay *overlay, RevisionView *view, const HloInstr *instr, GError **error)
{
	bool certain = true;
	const Revision *creator = view_creator(view, instr, &certain, error);
	if (!creator)
		return false;
	g_autofree char *text = g_strconcat(creator->pass, certain ? "" : " (inferred)", NULL);
	if (g_str_equal(creator->pass, "input"))
		overlay_put(overlay, instr, (OverlayValue){ TINT_NONE, creator->pass, text });
	else
		overlay_put_category(overlay, instr, creator->pass, text);
	return true;
}

static bool
put_source(Overlay *overlay, G_GNUC_UNUSED RevisionView *view, const HloInstr *instr,
           G_GNUC_UNUSED GError **error)
{
	g_autofree char *line = hlo_source_label(instr);
	if (line)
		overlay_put_category(overlay, instr, line, line);
	return true;
}

static const struct {
	const char *name;
	bool (*put)(Overlay *overlay, RevisionView *view, const HloInstr *instr, GError **error);
} overlays[] = {
	{ "layout", put_layout },     { "replication", put_replication },
	{ "sharding", put_sharding }, { "cost", put_cost },
	{ "pass", put_pass },         { "source", put_source },
};

bool
overlay_fill(Overlay *overlay, const char *name, RevisionView *view, const GPtrArray *instrs, GError **error)
{
	size_t kind = 0;
	while (!g_str_equal(overlays[kind].name, name))
		kind++;
	for (size_t i = 0; i < instrs->len; i++)
		if (hlo_interrupted(error) || !overlays[kind].put(overlay, view, instrs->pdata[i], error))
			return false;
	return true;
}
