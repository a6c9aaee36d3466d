/* A pin often only moves a copy. Then what is proposed for the moved copy is added to it, and so on, until a
 * run has lost the copy and gained none. */
#include "repl/model/layout/remedies.h"

#include "ir/graph/layout_rules.h"
#include "ir/text/read.h"
#include "passes/analysis/copies.h"
#include "passes/layout/explain.h"
#include "passes/layout/inputs.h"
#include "repl/model/layout/inputs.h"
#include "repl/model/layout/pins.h"
#include "repl/model/words.h"

/* For one proposal. Each trial is a whole run of the pass. */
enum { MOST_PINS = 4, MOST_TRIALS = 6 };

typedef struct {
	Workspace *ws;
	const LayoutRun *run;
	HloModule *start;         /* what the run was made from */
	json_t *pins;             /* those of the run */
	char *unwanted;           /* the use that the copy serves */
	GHashTable *known;        /* the uses that have a copy with those pins */
	CopyTotals before, after; /* with those pins, and in the latest trial */
	int64_t reshaped_before;
	int trials_left;
} RemedySearch;

/* A copy's own name changes from run to run, but not that of the use which it serves. The caller frees it. */
static char *
name_use(const Conversion *conversion)
{
	LayoutPlace use = conversion->use;
	return g_strdup_printf("%s %s %d %u", use.instr->computation->name, use.instr->name, use.position,
	                       use.leaf);
}

/* A reshape that cannot be a bitcast is a copy by another name. */
static int64_t
bytes_moved_by_reshapes(const HloModule *module)
{
	int64_t bytes = 0;
	HLO_EACH_OF (reshape, module, HLO_RESHAPE) {
		const HloShape *from = reshape->operands[0]->shape->filled, *to = reshape->shape->filled;
		const HloLayout *free_order = hlo_layout_aligned(from, from->layout, to);
		if (!free_order || !layouts_differ_only_in_unit_dims(to, free_order, to->layout))
			bytes = saturating_sum(bytes, to->bytes);
	}
	return bytes;
}

/* What :run would do with these pins, or NULL if it would fail. */
static Trace *
run_with(const RemedySearch *search, const json_t *pins)
{
	json_auto_t *inputs = json_object();
	g_autoptr(HloModule) module = hlo_read_module(search->start->source, search->start->name, NULL);
	return module && layout_inputs_add(search->ws, module, pins, inputs, NULL)
	           ? pass_run(search->run->trace->pass, module, inputs, NULL)
	           : NULL;
}

/* False if the rules alone do not make the copy, as where XLA's backend chose it. */
static bool
run_baseline(RemedySearch *search)
{
	g_autoptr(Trace) trace = run_with(search, search->pins);
	if (!trace)
		return false;
	const GArray *conversions = layout_record(trace)->conversions;
	for (guint i = 0; i < conversions->len; i++)
		g_hash_table_add(search->known, name_use(&g_array_index(conversions, Conversion, i)));
	search->before = copies_totals(trace->module);
	search->reshaped_before = bytes_moved_by_reshapes(trace->module);
	return g_hash_table_contains(search->known, search->unwanted);
}

/* A copy that should not be there, or NULL. */
static const Conversion *
find_obstacle(const RemedySearch *search, const Trace *trace)
{
	const GArray *conversions = layout_record(trace)->conversions;
	for (guint i = 0; i < conversions->len; i++) {
		const Conversion *conversion = &g_array_index(conversions, Conversion, i);
		g_autofree char *use = name_use(conversion);
		if (g_str_equal(use, search->unwanted) || !g_hash_table_contains(search->known, use))
			return conversion;
	}
	return NULL;
}

static bool
edit_pins(const RemedySearch *search, json_t *pins, const LayoutProposal *proposal)
{
	return proposal->layout ? pins_add(pins, search->start, proposal->target, proposal->layout, NULL)
	                        : pins_remove(pins, search->start, proposal->target, NULL);
}

static void
put_first(Remedy *remedy, const LayoutProposal *proposal)
{
	g_autofree char *rest = remedy->advice;
	bool is_said = rest && strstr(rest, proposal->advice);
	remedy->advice = is_said ? g_steal_pointer(&rest) : g_strjoin(", and ", proposal->advice, rest, NULL);
	g_ptr_array_insert(remedy->commands, 0,
	                   proposal->layout
	                       ? g_strdup_printf(":pin %s %s", proposal->target, proposal->layout)
	                       : g_strdup_printf(":unpin %s", proposal->target));
}

/* Fills in the remedy if the proposal works, alone or with up to `more` others. */
static bool
try_proposal(RemedySearch *search, const json_t *earlier, const LayoutProposal *proposal, int more,
             Remedy *remedy)
{
	json_auto_t *pins = json_deep_copy(earlier);
	if (!edit_pins(search, pins, proposal) || json_equal(pins, earlier) || search->trials_left-- <= 0)
		return false;
	g_autoptr(Trace) trace = run_with(search, pins);
	if (!trace)
		return false;
	const Conversion *obstacle = find_obstacle(search, trace);
	bool works = !obstacle && bytes_moved_by_reshapes(trace->module) <= search->reshaped_before;
	g_autoptr(GPtrArray) next =
	    obstacle && more ? conversion_proposals(trace, obstacle) : g_ptr_array_new();
	search->after = copies_totals(trace->module);
	g_clear_pointer(&trace, trace_free);
	for (guint i = 0; i < next->len && !works; i++) {
		const LayoutProposal *further = next->pdata[i];
		works = further->layout && try_proposal(search, pins, further, more - 1, remedy);
	}
	if (works)
		put_first(remedy, proposal);
	return works;
}

/* Puts the commands around the pins that make them work from here. A run on its own result would keep its
 * copies. */
static void
complete_commands(const RemedySearch *search, GPtrArray *commands)
{
	int at = 0;
	g_ptr_array_insert(commands, at++,
	                   g_strdup_printf(":goto %" PRId64, search->run->revision->parent->number));
	if (!json_equal(workspace_pins(search->ws), search->pins)) {
		g_ptr_array_insert(commands, at++, g_strdup(":unpin"));
		g_autoptr(GPtrArray) typed = pins_as_typed(search->pins);
		for (guint i = 0; i < typed->len; i++)
			g_ptr_array_insert(commands, at++, g_strconcat(":pin ", typed->pdata[i], NULL));
	}
	g_ptr_array_add(commands, g_strconcat(":run ", search->run->trace->pass->name, NULL));
}

static void
add_tried(GPtrArray *remedies, RemedySearch *search, const LayoutProposal *proposal)
{
	g_autoptr(Remedy) remedy = remedy_new();
	search->trials_left = MOST_TRIALS;
	if (!try_proposal(search, search->pins, proposal, MOST_PINS - 1, remedy))
		return;
	CopyTotals before = search->before, after = search->after;
	remedy->outcome = g_strdup_printf("copies %s -> %s, moving %s -> %s", words_number(before.count).text,
	                                  words_number(after.count).text, words_bytes(before.bytes).text,
	                                  words_bytes(after.bytes).text);
	remedy->fields =
	    json_pack("{s:I, s:I}", "copies", (json_int_t)after.count, "copy_bytes", (json_int_t)after.bytes);
	complete_commands(search, remedy->commands);
	g_ptr_array_add(remedies, g_steal_pointer(&remedy));
}

/* NULL if :goto cannot show that state, since the parent's pass has been stepped since. */
static HloModule *
read_start(Workspace *ws, const Revision *revision)
{
	bool is_reachable = revision->parent && revision->parent->cursor == revision->parent_cursor;
	return is_reachable ? workspace_read_start(ws, revision, NULL) : NULL;
}

GPtrArray *
layout_remedies(Workspace *ws, const LayoutRun *run, const Conversion *conversion, GError **error)
{
	g_autoptr(GPtrArray) proposals = conversion_proposals(run->trace, conversion);
	g_autoptr(GPtrArray) remedies = g_ptr_array_new_with_free_func((GDestroyNotify)remedy_free);
	const char *stored = json_string_value(json_object_get(run->trace->inputs, LAYOUT_PINS));
	json_auto_t *pins = stored ? json_loads(stored, 0, NULL) : json_array();
	g_autofree char *unwanted = name_use(conversion);
	g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(HloModule) start = proposals->len ? read_start(ws, run->revision) : NULL;
	RemedySearch search = {
		.ws = ws, .run = run, .start = start, .pins = pins, .unwanted = unwanted, .known = known
	};
	bool can_try = start && run_baseline(&search);
	for (guint i = 0; can_try && i < proposals->len; i++)
		if (((LayoutProposal *)proposals->pdata[i])->target)
			add_tried(remedies, &search, proposals->pdata[i]);
	for (guint i = 0; i < proposals->len; i++) {
		const LayoutProposal *proposal = proposals->pdata[i];
		if (proposal->target)
			continue;
		Remedy *untried = remedy_new();
		untried->advice = g_strdup(proposal->advice);
		g_ptr_array_add(remedies, untried);
	}
	return hlo_interrupted(error) ? NULL : g_steal_pointer(&remedies);
}
