#include "ir/graph/query.h"
#include "ir/types/layout_words.h"
#include "repl/model/questions/layout.h"
#include "repl/model/questions/replication.h"
#include "repl/model/sharding/collective_why.h"
#include "repl/model/time/time.h"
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
sharding_of(RevisionView *view, const HloInstr *instr, G_GNUC_UNUSED GError **error)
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
	if (hlo_op_is(instr->op, HLO_OP_COLLECTIVE))
		return (OverlayValue){ TINT_RED, "collective", words_collective_axes(view, instr) };
	return sharding ? with_text(kinds[sharding->kind],
	                            hlo_sharding_words(view_notation(view), sharding, instr->shape))
	                : (OverlayValue){ 0 };
}

static OverlayValue
heat_of(double share, const char *coolest)
{
	return share >= 0.25   ? (OverlayValue){ TINT_HEAT_4, "25% or more", NULL }
	       : share >= 0.05 ? (OverlayValue){ TINT_HEAT_3, "5% to 25%", NULL }
	       : share >= 0.01 ? (OverlayValue){ TINT_HEAT_2, "1% to 5%", NULL }
	                       : (OverlayValue){ TINT_HEAT_1, coolest, NULL };
}

/* The heat is that of the measure in which the instruction has the largest share of its computation. */
static OverlayValue
cost_of(RevisionView *view, const HloInstr *instr, GError **error)
{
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
	/* In a large computation nearly every share is tiny, and only the amounts tell its nodes apart. */
	g_autofree char *text =
	    share < SMALLEST_SHARE
	        ? g_strdup_printf("%s, %s", words_amount(own.of[COST_FLOPS], "flop").text,
	                          words_bytes((int64_t)MIN(own.of[COST_BYTES], 0x1p62)).text)
	        : g_strdup_printf("%.1f%% of the %s", 100 * share, flops >= bytes ? "flops" : "bytes");
	return with_text(heat_of(share, "under 1% of its computation"), text);
}

static OverlayValue
time_of(RevisionView *view, const HloInstr *instr, GError **error)
{
	const Timing *timing = require_timing(view, error);
	double time = timing_of(timing, instr);
	if (time == 0)
		return (OverlayValue){ 0 };
	return with_text(heat_of(time / timing->sum, "under 1% of the time"),
	                 hlo_intern_printf("%s%s a step", timing->by_id[instr->id].whole > 0 ? "" : "about ",
	                                   words_time(time).text));
}

static int64_t
bytes_at_peak(const Memory *memory, const HloInstr *instr)
{
	int64_t bytes = 0;
	for (guint i = 0; i < memory->at_peak->len; i++)
		if (g_array_index(memory->at_peak, MemoryBuffer, i).value->at.instr == instr)
			bytes += g_array_index(memory->at_peak, MemoryBuffer, i).bytes;
	return bytes;
}

static OverlayValue
memory_of(RevisionView *view, const HloInstr *instr, GError **error)
{
	const Memory *memory = view_memory(view, error);
	int64_t bytes = memory ? bytes_at_peak(memory, instr) : 0;
	if (!bytes)
		return (OverlayValue){ 0 };
	OverlayValue value = heat_of((double)bytes / (double)memory->peak, "under 1% of the peak");
	return with_text(value, hlo_intern_printf("%s at the peak", words_bytes(bytes).text));
}

static OverlayValue
change_in_revision(RevisionView *view, const HloInstr *instr, GError **error)
{
	const Lineage *lineage = view->revision->parent ? view_lineage(view, error) : NULL;
	g_autoptr(GArray) events = lineage ? lineage_past(lineage, view->revision, instr_name(instr)) : NULL;
	const LineageEvent *last = events ? lineage_event(events, events->len - 1) : NULL;
	if (!last || last->revision != view->revision)
		return (OverlayValue){ 0 };
	LinkChange change = last->link.change;
	const char *name = link_change_name(change);
	return (OverlayValue){ change == LINK_CREATED   ? TINT_GREEN
		               : change == LINK_CHANGED ? TINT_YELLOW
		                                        : TINT_PURPLE,
		               change == LINK_CREATED || change == LINK_CHANGED ? name : "moved or renamed",
		               hlo_intern_printf("%s by %s%s", name, view->revision->pass,
		                                 last->certain ? "" : " (inferred)") };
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
	{ "layout", layout_of }, { "replication", replication_of }, { "sharding", sharding_of },
	{ "cost", cost_of },     { "memory", memory_of },           { "change", change_in_revision },
	{ "pass", pass_of },     { "source", source_of },           { "time", time_of },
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

static GArray *
cost_weights(const Costs *costs, const HloComputation *computation)
{
	GArray *weighed = g_array_new(FALSE, FALSE, sizeof(WeighedInstr));
	Cost whole = costs_of_computation(costs, computation);
	g_autoptr(GArray) shares = costs_shares(costs, computation, FUSIONS_KEEP_ALL);
	for (guint i = 0; i < shares->len; i++) {
		const CostShare *share = &g_array_index(shares, CostShare, i);
		WeighedInstr entry = { share->instr,
			               MAX(share->cost.of[COST_FLOPS] / MAX(whole.of[COST_FLOPS], 1),
			                   share->cost.of[COST_BYTES] / MAX(whole.of[COST_BYTES], 1)) };
		g_array_append_val(weighed, entry);
	}
	return weighed;
}

static GArray *
time_weights(const Timing *timing, const HloComputation *computation)
{
	GArray *weighed = g_array_new(FALSE, FALSE, sizeof(WeighedInstr));
	HLO_EACH_COMPUTATION (each, computation->module)
		HLO_EACH_INSTR (instr, each)
			if (timing->by_id[instr->id].own > 0 &&
			    (each == computation || computation == computation->module->entry))
				g_array_append_vals(
				    weighed, &(WeighedInstr){ instr, timing->by_id[instr->id].own }, 1);
	if (!weighed->len)
		g_clear_pointer(&weighed, g_array_unref);
	return weighed;
}

GArray *
overlay_weights(const char *name, RevisionView *view, const HloComputation *computation)
{
	if (g_strcmp0(name, "cost") == 0)
		return view_costs(view, NULL) ? cost_weights(view_costs(view, NULL), computation) : NULL;
	if (g_strcmp0(name, "time") == 0)
		return view_timing(view) ? time_weights(view_timing(view), computation) : NULL;
	const Memory *memory = g_strcmp0(name, "memory") == 0 && computation == view->module->entry
	                           ? view_memory(view, NULL)
	                           : NULL;
	GArray *weighed =
	    memory && memory->at_peak->len ? g_array_new(FALSE, FALSE, sizeof(WeighedInstr)) : NULL;
	for (guint i = 0; weighed && i < memory->at_peak->len; i++) {
		const MemoryBuffer *buffer = &g_array_index(memory->at_peak, MemoryBuffer, i);
		g_array_append_vals(weighed,
		                    &(WeighedInstr){ buffer->value->at.instr, (double)buffer->bytes }, 1);
	}
	return weighed;
}
