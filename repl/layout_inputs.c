/* Gathers pins, guide and channel table before a run of layout assignment, and reports on them after it. */
#include "repl/layout_inputs.h"
#include "repl/bounds.h"

#include "ir/layout_rules.h"
#include "ir/text/read.h"
#include "passes/analysis/copies.h"
#include "passes/layout/describe.h"
#include "passes/layout/explain.h"
#include "passes/layout/inputs.h"
#include "repl/layout_run.h"
#include "repl/pass_hook.h"
#include "repl/words.h"

static void
release_json(void *json)
{
	json_decref(json);
}

/* What is kept for the current module: its pins, and the totals of its last run. */
static json_t *
module_state(Shell *shell)
{
	void **slot = shell_slot(shell, "pins", release_json);
	if (!*slot)
		*slot = json_object();
	Workspace *ws = shell_workspace(shell);
	const char *name = workspace_module_name(ws, workspace_current(ws).module);
	if (!json_object_get(*slot, name))
		json_object_set_new(*slot, name, json_pack("{s[]}", "pins"));
	return json_object_get(*slot, name);
}

json_t *
shell_pins(Shell *shell)
{
	return json_object_get(module_state(shell), "pins");
}

static void
add_channel_ends(json_t *ends, const HloModule *module, const char *name)
{
	HLO_EACH_COMPUTATION (computation, module) {
		HLO_EACH_INSTR (instr, computation) {
			if (!hlo_instr_is_channel_end(instr))
				continue;
			g_autofree char *origin = g_strdup_printf("%%%s of %s", instr->name, name);
			json_array_append_new(
			    ends, json_pack("{sI sb ss so}", "channel",
			                    (json_int_t)hlo_instr_int(instr, HLO_ATTR_CHANNEL_ID, 0),
			                    "transfer", hlo_instr_is_transfer(instr), "shape",
			                    hlo_shape_text(hlo_channel_payload(instr)), "origin",
			                    json_of_text(origin)));
		}
	}
}

json_t *
foreign_channel_ends(Shell *shell, GError **error)
{
	Workspace *ws = shell_workspace(shell);
	const GPtrArray *modules = history_modules(workspace_history(ws));
	json_auto_t *ends = json_array();
	for (guint i = 0; i < modules->len; i++) {
		const LoadedModule *loaded = modules->pdata[i];
		const Revision *revision = history_revision(loaded, loaded->current),
		               *run = layout_run_before(revision);
		if (loaded->id == workspace_current(ws).module || !run ||
		    (run == revision && revision_is_half_played(run)))
			continue;
		g_autoptr(HloModule) module = workspace_read(ws, revision_ref(revision), error);
		if (!module)
			return NULL;
		if (hlo_module_partition_count(module) <= 1)
			add_channel_ends(ends, module, loaded->name);
	}
	return json_incref(ends);
}

static void
set_list(json_t *inputs, const char *key, const json_t *list)
{
	if (json_array_size(list) == 0)
		return;
	g_autofree char *text = json_dumps(list, JSON_COMPACT);
	json_object_set_new(inputs, key, json_string(text));
}

static bool
shares_channels(const HloModule *module)
{
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			if (hlo_instr_is_channel_end(instr))
				return hlo_module_partition_count(module) <= 1;
	return false;
}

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
layout_inputs_add(Shell *shell, const HloModule *module, const json_t *pins, json_t *inputs, GError **error)
{
	set_list(inputs, LAYOUT_PINS, pins);
	if (json_object_get(inputs, LAYOUT_GUIDE) || !shares_channels(module))
		return true;
	json_auto_t *ends = foreign_channel_ends(shell, error);
	set_list(inputs, LAYOUT_CHANNELS, ends);
	return ends != NULL;
}

static bool
prepare(Shell *shell, const Pass *pass, json_t *inputs, GError **error)
{
	if (pass->describe != layout_describe)
		return true;
	const HloModule *module = workspace_module(shell_workspace(shell), error);
	return module && add_guide(inputs, error) &&
	       layout_inputs_add(shell, module, shell_pins(shell), inputs, error);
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
totals_without_pins(Shell *shell, const Trace *trace)
{
	Workspace *ws = shell_workspace(shell);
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
report_pins(Shell *shell, const Trace *trace, Output *out, json_t *fields)
{
	const Revision *here = workspace_here(shell_workspace(shell), NULL);
	const char *pins = json_string_value(json_object_get(trace->inputs, LAYOUT_PINS));
	g_autofree char *start =
	    g_strdup_printf("%s %" PRId64 " %" PRId64, here->pass, here->parent->number, here->parent_cursor);
	CopyTotals now = copies_totals(trace->module);
	json_t *last = json_object_get(module_state(shell), start);
	bool follows_last = last && g_strcmp0(pins, json_string_value(json_object_get(last, "pins"))) != 0;
	json_t *before = NULL;
	if (follows_last)
		before = json_incref(json_object_get(last, "totals"));
	else if (pins)
		before = totals_without_pins(shell, trace);
	if (before) {
		print_change(out, follows_last ? "the last run" : "a run without pins", before, now);
		json_object_set_new(fields, "before", before);
	}
	json_object_update_new(fields, json_of_totals(now));
	json_object_set_new(module_state(shell), start,
	                    json_pack("{ss? so}", "pins", pins, "totals", json_of_totals(now)));
}

static bool
report(Shell *shell, Trace *trace, Output *out, json_t *fields, GError **error G_GNUC_UNUSED)
{
	const LayoutRecord *record = layout_record(trace);
	if (record && record->guided)
		report_guide(trace, out, fields);
	if (record)
		report_pins(shell, trace, out, fields);
	return true;
}

const PassHook hook_layout = { .prepare = prepare, .report = report };
