#include "ir/graph/query.h"
#include "ir/types/layout_words.h"
#include "repl/model/questions/layout.h"
#include "repl/model/questions/replication.h"
#include "repl/model/words.h"
#include "repl/views/picture/drawing.h"

#define SMALLEST_SHARE 0.001

static OverlayValue
with_text(OverlayValue value, const char *text)
{
	return (OverlayValue){ value.tint, value.category, g_intern_string(text) };
}

static OverlayValue
layout_value(const HloShape *array)
{
	if (!array->has_layout)
		return (OverlayValue){ TINT_GREY, "no layout given", NULL };
	if (array->layout->bare == hlo_layout_row_major(array->rank))
		return (OverlayValue){ TINT_BLUE, "row-major", NULL };
	if (array->layout->bare == hlo_layout_column_major(array->rank))
		return (OverlayValue){ TINT_GREEN, "column-major", NULL };
	return (OverlayValue){ TINT_PURPLE, "another order", NULL };
}

static OverlayValue
layout_of(RevisionView *view, const HloInstr *instr, G_GNUC_UNUSED GError **error)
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
	return with_text(value, *brief ? brief : value.category);
}

static OverlayValue
replication_of(RevisionView *view, const HloInstr *instr, GError **error)
{
	static const Tint tints[] = {
		[REPLICATED] = TINT_BLUE, [PARTIAL] = TINT_YELLOW, [UNIQUE] = TINT_RED
	};
	ReplicationQuestion question;
	if (!view_replication(view, NULL, error) || !replication_question(view, NULL, instr, &question, NULL))
		return (OverlayValue){ 0 };
	ReplicationKind kind = replication_instr_state(question.analysis, question.axis, instr)->kind;
	g_autofree char *text = ask_state_in_brief(&question);
	return (OverlayValue){ tints[kind], replication_kind_name(kind), g_intern_string(text) };
}

static OverlayValue
sharding_of(G_GNUC_UNUSED RevisionView *view, const HloInstr *instr, G_GNUC_UNUSED GError **error)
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
	return sharding ? with_text(kinds[sharding->kind], sharding->text) : (OverlayValue){ 0 };
}

/* The heat is that of the measure in which the instruction has the largest share of its computation. */
static OverlayValue
cost_of(RevisionView *view, const HloInstr *instr, GError **error)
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
		return (OverlayValue){ 0 };
	if (costs_gap(costs, instr))
		return (OverlayValue){ TINT_GREY, "cost not known", costs_gap(costs, instr) };
	Cost own = costs_of_instr(costs, instr), whole = costs_of_computation(costs, instr->computation);
	double flops = own.of[COST_FLOPS] / MAX(whole.of[COST_FLOPS], 1),
	       bytes = own.of[COST_BYTES] / MAX(whole.of[COST_BYTES], 1);
	double share = MAX(flops, bytes);
	if (share == 0)
		return (OverlayValue){ 0 };
	size_t heat = 0;
	while (share < heats[heat].least)
		heat++;
	/* In a large computation nearly every share is tiny, and only the amounts tell its nodes apart. */
	g_autofree char *text =
	    share < SMALLEST_SHARE
	        ? g_strdup_printf("%s, %s", words_amount(own.of[COST_FLOPS], "flop").text,
	                          words_bytes((int64_t)MIN(own.of[COST_BYTES], 0x1p62)).text)
	        : g_strdup_printf("%.1f%% of the %s", 100 * share, flops >= bytes ? "flops" : "bytes");
	return with_text(heats[heat].value, text);
}

static OverlayValue
pass_of(RevisionView *view, const HloInstr *instr, GError **error)
{
	bool certain = true;
	const Revision *creator = view_creator(view, instr, &certain, error);
	if (!creator)
		return (OverlayValue){ 0 };
	g_autofree char *text = g_strconcat(creator->pass, certain ? "" : " (inferred)", NULL);
	Tint tint = g_str_equal(creator->pass, "input") ? TINT_NONE : TINT_BY_CATEGORY;
	return (OverlayValue){ tint, creator->pass, g_intern_string(text) };
}

static OverlayValue
source_of(RevisionView *view, const HloInstr *instr, G_GNUC_UNUSED GError **error)
{
	HloProvenance provenance = view_provenance(view, instr);
	return (OverlayValue){ TINT_BY_CATEGORY, hlo_provenance_line(provenance), words_source(provenance) };
}

static const struct {
	const char *name;
	OverlayValue (*value_of)(RevisionView *view, const HloInstr *instr, GError **error);
} overlays[] = {
	{ "layout", layout_of },     { "replication", replication_of },
	{ "sharding", sharding_of }, { "cost", cost_of },
	{ "pass", pass_of },         { "source", source_of },
};

bool
overlay_fill(Overlay *overlay, const char *name, RevisionView *view, const GPtrArray *instrs, GError **error)
{
	size_t kind = 0;
	while (!g_str_equal(overlays[kind].name, name))
		kind++;
	GError *failure = NULL;
	for (size_t i = 0; i < instrs->len && !failure && !hlo_interrupted(&failure); i++) {
		OverlayValue value = overlays[kind].value_of(view, instrs->pdata[i], &failure);
		if (value.category)
			overlay_put(overlay, instrs->pdata[i], value);
	}
	if (failure)
		g_propagate_error(error, failure);
	return !failure;
}
