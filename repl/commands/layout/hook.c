/* Gathers pins, guide and channel table before a run of layout assignment, and reports on them after it. */
#include "ir/graph/layout_rules.h"
#include "ir/text/read.h"
#include "passes/analysis/copies.h"
#include "passes/layout/explain.h"
#include "passes/layout/inputs.h"
#include "repl/commands/passes/pass_hook.h"
#include "repl/model/layout/inputs.h"

static bool
add_guide(json_t *inputs, GError **error)
{
	const char *path = json_string_value(json_object_get(inputs, "guide"));
	if (!path)
		return true;
	g_autoptr(GBytes) text = hlo_read_bytes(path, error);
	g_autoptr(HloModule) guide = text ? hlo_read_module(text, path, error) : NULL;
	if (guide)
		json_object_set_new(inputs, LAYOUT_GUIDE, json_of_text(g_bytes_get_data(text, NULL)));
	return guide != NULL;
}

bool
add_layout_inputs(Workspace *ws, json_t *inputs, GError **error)
{
	const HloModule *module = workspace_module(ws, error);
	return module && add_guide(inputs, error) &&
	       layout_inputs_add(ws, module, workspace_pins(ws), inputs, error);
}

static void
report_guide(const Trace *trace, Output *out, json_t *fields)
{
	const LayoutRecord *record = layout_record(trace);
	int64_t n_derived = 0, n_copies = record->conversions->len;
	for (guint i = 0; i < n_copies; i++)
		n_derived += conversion_is_derived(trace, &g_array_index(record->conversions, Conversion, i));
	json_object_set_new(fields, "derived", json_integer(n_derived));
	json_object_set_new(fields, "unguided", json_integer(record->n_unguided));
	out_text(out, "guide: the rules fully derive %s of %s", words_number(n_derived).text,
	         words_count(n_copies, "copy").text);
	if (record->n_unguided)
		out_text(out, "; it lacks %s, which the rules alone laid out",
		         words_count(record->n_unguided, "instruction").text);
	out_text(out, "\n");
}

static json_t *
json_of_totals(CopyTotals totals)
{
	json_t *fields =
	    json_pack("{sI sI}", "copies", (json_int_t)totals.count, "copy_bytes", (json_int_t)totals.bytes);
	json_add_bounds(fields, "copy_bytes", totals.bounds);
	return fields;
}

/* The totals of the same run without its pins; NULL if that fails. */
static json_t *
totals_without_pins(Workspace *ws, const Trace *trace)
{
	g_autoptr(HloModule) start = workspace_read_start(ws, workspace_current(ws), NULL);
	json_auto_t *inputs = json_copy(trace->inputs);
	json_object_del(inputs, LAYOUT_PINS);
	g_autoptr(Trace) unpinned = start ? pass_run(trace->pass, start, inputs, NULL) : NULL;
	return unpinned ? json_of_totals(copies_totals(start)) : NULL;
}

static void
print_change(Output *out, const char *against, const json_t *before, CopyTotals now)
{
	int64_t copies = json_integer_value(json_object_get(before, "copies"));
	int64_t bytes = json_integer_value(json_object_get(before, "copy_bytes"));
	bool exact = json_is_true(json_object_get(before, "exact")) && bounds_are_exact(now.bounds);
	out_text(out, "against %s: copies %s -> %s, moving %s -> %s%s\n", against, words_number(copies).text,
	         words_number(now.count).text, words_bytes(bytes).text, words_bytes(now.bytes).text,
	         exact ? "" : ", as far as known");
}

/* Compares with the last run from the same state if the pins have changed since, and otherwise with no pins.
 */
static void
report_pins(Workspace *ws, const Trace *trace, Output *out, json_t *fields)
{
	const Revision *here = workspace_current(ws);
	const char *pins = json_string_value(json_object_get(trace->inputs, LAYOUT_PINS));
	g_autofree char *start =
	    g_strdup_printf("%s %" PRId64 " %" PRId64, here->pass, here->parent->number, here->parent_cursor);
	CopyTotals now = copies_totals(trace->module);
	json_t *last = json_object_get(workspace_layout_state(ws), start);
	bool follows_last = last && g_strcmp0(pins, json_string_value(json_object_get(last, "pins"))) != 0;
	json_t *before = NULL;
	if (follows_last)
		before = json_incref(json_object_get(last, "totals"));
	else if (pins)
		before = totals_without_pins(ws, trace);
	if (before) {
		print_change(out, follows_last ? "the last run" : "a run without pins", before, now);
		json_object_set_new(fields, "before", before);
	}
	json_object_update_new(fields, json_of_totals(now));
	json_object_set_new(workspace_layout_state(ws), start,
	                    json_pack("{ss? so}", "pins", pins, "totals", json_of_totals(now)));
}

void
report_layout_run(const Call *call, const Trace *trace, json_t *fields)
{
	const LayoutRecord *record = layout_record(trace);
	if (record && record->guided)
		report_guide(trace, call->out, fields);
	if (record)
		report_pins(call->workspace, trace, call->out, fields);
}
