#include "repl/model/layout/inputs.h"

#include "ir/graph/layout_rules.h"
#include "ir/text/read.h"
#include "passes/analysis/copies.h"
#include "passes/layout/describe.h"
#include "passes/layout/explain.h"
#include "passes/layout/inputs.h"
#include "repl/model/layout/run.h"
#include "repl/model/workspace/state.h"

json_t *
workspace_layout_state(Workspace *ws)
{
	const char *name = workspace_current(ws)->module->name;
	if (!json_object_get(ws->layout_state, name))
		json_object_set_new(ws->layout_state, name, json_pack("{s[]}", "pins"));
	return json_object_get(ws->layout_state, name);
}

json_t *
workspace_pins(Workspace *ws)
{
	return json_object_get(workspace_layout_state(ws), "pins");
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
foreign_channel_ends(Workspace *ws, GError **error)
{
	const GPtrArray *modules = history_modules(workspace_history(ws));
	json_auto_t *ends = json_array();
	for (guint i = 0; i < modules->len; i++) {
		const LoadedModule *loaded = modules->pdata[i];
		const Revision *revision = history_revision(loaded, loaded->current),
		               *run = layout_run_before(revision);
		if (loaded == workspace_current(ws)->module || !run ||
		    (run == revision && revision_is_half_played(run)))
			continue;
		g_autoptr(HloModule) module = workspace_read(ws, revision, error);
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

bool
layout_inputs_add(Workspace *ws, const HloModule *module, const json_t *pins, json_t *inputs, GError **error)
{
	set_list(inputs, LAYOUT_PINS, pins);
	if (json_object_get(inputs, LAYOUT_GUIDE) || !shares_channels(module))
		return true;
	json_auto_t *ends = foreign_channel_ends(ws, error);
	set_list(inputs, LAYOUT_CHANNELS, ends);
	return ends != NULL;
}
