#include "repl/model/view.h"

#include "repl/model/assumptions.h"
#include "repl/model/resolve.h"
#include "repl/model/sharding/sides.h"
#include "repl/model/time/profiles.h"
#include "repl/model/workspace/state.h"

RevisionView *
view_new(Workspace *ws, HloModule *module, const Revision *revision)
{
	RevisionView *view = g_rc_box_new0(RevisionView);
	view->workspace = ws;
	view->module = hlo_module_ref(module);
	view->revision = revision;
	return view;
}

RevisionView *
view_ref(RevisionView *view)
{
	return g_rc_box_acquire(view);
}

static void
clear_replication(RevisionView *view)
{
	g_clear_pointer(&view->replication, replication_free);
	g_clear_pointer(&view->same_trips, g_free);
	g_clear_error(&view->replication_failure);
}

static void
view_clear(void *data)
{
	RevisionView *view = data;
	clear_replication(view);
	g_clear_pointer(&view->sides, partitioner_sides_free);
	g_clear_pointer(&view->calls, call_graph_free);
	g_clear_pointer(&view->costs, costs_free);
	g_clear_pointer(&view->memory, memory_free);
	g_clear_pointer(&view->timing, timing_free);
	g_clear_pointer(&view->buffers, donation_free);
	g_free(view->clash_rules);
	g_clear_pointer(&view->lineage, lineage_free);
	g_clear_pointer(&view->provenances, hlo_provenances_free);
	g_clear_pointer(&view->traced, g_hash_table_unref);
	g_clear_pointer(&view->scopes, hlo_folding_free);
	g_clear_pointer(&view->other, view_unref);
	g_clear_pointer(&view->first, view_unref);
	g_clear_error(&view->layout_failure);
	g_free(view->runs);
	hlo_module_unref(view->module);
}

void
view_unref(RevisionView *view)
{
	g_rc_box_release_full(view, view_clear);
}

RevisionView *
workspace_view(Workspace *ws, GError **error)
{
	HloModule *module = workspace_module(ws, error);
	if (!module)
		return NULL;
	if (ws->view && (ws->view_generation != ws->generation || ws->view->module != module))
		workspace_forget_view(ws);
	if (!ws->view)
		ws->view = view_new(ws, module, workspace_current(ws));
	ws->view_generation = ws->generation;
	return ws->view;
}

bool
view_devices(const RevisionView *view, HloDevices *devices, GError **error)
{
	return hlo_module_devices(view->module, workspace_setting_int(view->workspace, "replicas", 0),
	                          workspace_setting_int(view->workspace, "partitions", 0), devices, error);
}

Backend
view_backend(const RevisionView *view)
{
	return view->revision ? workspace_backend(view->workspace, view->revision) : BACKEND_UNKNOWN;
}

const CallGraph *
view_calls(RevisionView *view)
{
	return view->calls ? view->calls : (view->calls = call_graph_new(view->module));
}

const RunCount *
view_runs(RevisionView *view)
{
	return view->runs ? view->runs : (view->runs = run_counts_new(view->module));
}

const Costs *
view_costs(RevisionView *view, GError **error)
{
	HloDevices devices;
	if (!view->costs && view_devices(view, &devices, error))
		view->costs = costs_new(view->module, &devices, error);
	return view->costs;
}

bool
view_total_cost(RevisionView *view, Cost *cost, GError **error)
{
	if (!view_costs(view, error))
		return false;
	*cost = costs_of_computation(view->costs, view->module->entry);
	return true;
}

bool
view_clash_rules(RevisionView *view, ClashRules *rules, GError **error)
{
	if (!view->clash_rules) {
		if (!clash_rules_of(view->module, rules, error))
			return false;
		view->clash_rules = g_memdup2(rules, sizeof *rules);
	}
	*rules = *view->clash_rules;
	return true;
}

const Donation *
view_buffers(RevisionView *view, GError **error)
{
	if (view->buffers)
		return view->buffers;
	g_autoptr(GArray) assumed = donations_assumed(view);
	ClashRules rules = { 0 };
	if (assumed->len && !view_clash_rules(view, &rules, error))
		return NULL;
	return view->buffers = donation_new(view->module, assumed, rules, error);
}

const Memory *
view_memory(RevisionView *view, GError **error)
{
	if (!view->memory && view_buffers(view, error))
		view->memory = memory_new(view->buffers->analysis, error);
	return view->memory;
}

const Timing *
view_timing(RevisionView *view)
{
	if (view->sought_timing || !view->revision || revision_is_half_played(view->revision))
		return view->timing;
	json_auto_t *summary = timing_kept(view->workspace, view->revision);
	if (summary && view_costs(view, NULL))
		view->timing = timing_read(summary, view->module, view->costs);
	view->sought_timing = !summary || view->timing;
	return view->timing;
}

const Lineage *
view_lineage(RevisionView *view, GError **error)
{
	Workspace *ws = view->workspace;
	if (!view->lineage)
		view->lineage = workspace_lineage(ws, view->revision, error);
	return view->lineage;
}

const Revision *
view_creator(RevisionView *view, const HloInstr *instr, bool *certain, GError **error)
{
	const Lineage *lineage = view->shared_lineage ? view->shared_lineage : view_lineage(view, error);
	if (!lineage)
		return NULL;
	g_autoptr(GArray) events = lineage_past(lineage, view->revision, instr_name(instr));
	for (guint i = 0; certain && i < events->len; i++)
		*certain = (i == 0 || *certain) && lineage_event(events, i)->certain;
	return lineage_event(events, 0)->revision;
}

static Replication *
analyse_replication(RevisionView *view, GError **error)
{
	g_autoptr(GPtrArray) loops = g_ptr_array_new();
	g_auto(GStrv) names = g_strsplit(view->same_trips, ",", -1);
	for (char **name = names; *name; name++) {
		HloInstr *loop = resolve_instr(view->module, *name, error);
		if (!loop)
			return NULL;
		g_ptr_array_add(loops, loop);
	}
	g_autoptr(GArray) assumptions = assumptions_in_force(view);
	ReplicationOptions options = {
		.replicas = workspace_setting_int(view->workspace, "replicas", 0),
		.partitions = workspace_setting_int(view->workspace, "partitions", 0),
		.pure_custom_calls = workspace_setting(view->workspace, "pure-custom-calls"),
		.assumptions = (const void *)assumptions->data,
		.n_assumptions = assumptions->len,
		.same_trips = (const HloInstr *const *)loops->pdata,
		.n_same_trips = loops->len,
		.mesh = view_notation(view),
	};
	return replication_analyse(view->module, &options, error);
}

Replication *
view_replication(RevisionView *view, const char *same_trips, GError **error)
{
	same_trips = same_trips ? same_trips : "";
	if (g_strcmp0(same_trips, view->same_trips) != 0 ||
	    g_error_matches(view->replication_failure, HLO_ERROR, HLO_ERROR_INTERRUPTED)) {
		clear_replication(view);
		view->same_trips = g_strdup(same_trips);
		view->replication = analyse_replication(view, &view->replication_failure);
	}
	if (view->replication_failure)
		g_propagate_error(error, g_error_copy(view->replication_failure));
	return view->replication;
}
