#include "repl/model/sharding/sides.h"

#include "ir/graph/query.h"
#include "ir/verify/verify.h"
#include "repl/model/source/counterpart.h"
#include "repl/model/workspace/state.h"

static int64_t
count_partitions(RevisionView *view)
{
	HloDevices devices;
	return view_devices(view, &devices, NULL) ? devices.partitions.n : 1;
}

/* Later snapshots lose the names, so they are read from the first, once. */
static const HloMesh *
first_revisions_mesh(RevisionView *view)
{
	Workspace *ws = view->workspace;
	LoadedModule *module = view->revision ? view->revision->module : NULL;
	if (module && view->revision->parent && !g_hash_table_contains(ws->meshes, module) &&
	    count_partitions(view) > 1) {
		g_autoptr(HloModule) first = workspace_read(ws, history_revision(module, 1), NULL);
		HloMesh mesh;
		if (first)
			g_hash_table_insert(
			    ws->meshes, module,
			    hlo_module_named_mesh(first, NULL, &mesh) ? g_memdup2(&mesh, sizeof mesh) : NULL);
	}
	return g_hash_table_lookup(ws->meshes, module);
}

/* Leaves the view's mesh empty unless the user or a snapshot spells one out. */
static void
seek_spelled_mesh(RevisionView *view)
{
	if (view->sought_mesh)
		return;
	view->sought_mesh = true;
	const char *given = workspace_setting(view->workspace, "mesh");
	HloMesh *mesh = &view->mesh;
	if ((given && hlo_mesh_parse(given, mesh, NULL) && mesh->n_partitions == count_partitions(view)) ||
	    (hlo_module_named_mesh(view->module, NULL, mesh) && mesh->n_partitions == count_partitions(view)))
		return;
	const HloMesh *first = view->first_mesh ? view->first_mesh : first_revisions_mesh(view);
	bool fits = first && first->n_partitions > 1 && first->n_partitions == count_partitions(view);
	*mesh = fits ? *first : (HloMesh){ 0 };
}

const HloMesh *
view_mesh(RevisionView *view)
{
	seek_spelled_mesh(view);
	if (!view->mesh.n_partitions)
		view->mesh = hlo_module_nameless_mesh(view->module, count_partitions(view));
	return &view->mesh;
}

const HloMesh *
view_notation(RevisionView *view)
{
	if (g_strcmp0(workspace_setting(view->workspace, "notation"), "xla") == 0)
		return NULL;
	seek_spelled_mesh(view);
	return hlo_mesh_has_names(&view->mesh) ? &view->mesh : NULL;
}

/* Propagation turns every constraint into a copy. */
static bool
is_propagated(const RevisionView *view)
{
	HLO_EACH_OF (call, view->module, HLO_CUSTOM_CALL)
		if (hlo_instr_is_custom_call(call, "Sharding") ||
		    hlo_instr_frontend_attribute(call, "xla.sdy.manual_axes"))
			return false;
	HLO_EACH_INSTR (instr, view->module->entry)
		if (instr->op != HLO_PARAMETER && !hlo_instr_is_root(instr) && hlo_instr_sharding(instr))
			return true;
	return view->revision && view->revision->kind == REVISION_DUMP && view->revision->parent &&
	       !hlo_attrs_find(view->module->attrs, HLO_ATTR_FRONTEND_ATTRIBUTES);
}

/* A dump goes on past an early revision. */
static GPtrArray *
revisions_around(const RevisionView *view)
{
	Revision *last = history_revision(view->revision->module, view->revision->number);
	const GPtrArray *all = last->module->revisions;
	for (guint i = 0; i < all->len && !hlo_module_is_partitioned(view->module); i++)
		last = ((Revision *)all->pdata[i])->parent == last &&
		               ((Revision *)all->pdata[i])->kind == REVISION_DUMP
		           ? all->pdata[i]
		           : last;
	return revision_ancestry(last);
}

/* Bisects for the first that is partitioned. */
static bool
find_both_sides(RevisionView *view, RevisionView *sides[2], GError **error)
{
	g_autoptr(GPtrArray) revisions = revisions_around(view);
	for (guint low = 0, high = revisions->len; low < high;) {
		guint middle = (low + high) / 2;
		RevisionView *other = view_of_ancestor(view, revisions->pdata[middle], error);
		if (!other)
			return false;
		bool is_after = hlo_module_is_partitioned(other->module);
		g_clear_pointer(&sides[is_after], view_unref);
		sides[is_after] = other;
		*(is_after ? &high : &low) = middle + !is_after;
	}
	return true;
}

static bool
verifies(const RevisionView *view)
{
	return hlo_require_valid(view->module, "follow shardings", NULL);
}

const PartitionerSides *
view_sides(RevisionView *view, GError **error)
{
	if (view->sides)
		return view->sides;
	PartitionerSides *sides = g_new0(PartitionerSides, 1);
	if (view->revision && view_mesh(view)->n_partitions > 1 &&
	    !find_both_sides(view, sides->held, error)) {
		partitioner_sides_free(sides);
		return NULL;
	}
	RevisionView *before = sides->held[0], *after = sides->held[1];
	bool has_both = before && after && is_propagated(before) && verifies(before);
	bool is_whole = hlo_module_seems_unpartitioned(view->module);
	sides->whole = has_both ? before : is_whole ? view : after ? before : NULL;
	sides->whole = sides->whole && (has_both || verifies(sides->whole)) ? sides->whole : NULL;
	sides->is_propagated = sides->whole && is_propagated(sides->whole);
	sides->propagated = sides->whole ? propagated_new(sides->whole->module, view_mesh(view)) : NULL;
	sides->partitioner =
	    has_both ? partitioner_new(sides->propagated, before->module, after->module, view_mesh(view))
	             : NULL;
	/* A view that held itself would never be freed. */
	for (size_t i = 0; i < G_N_ELEMENTS(sides->held); i++)
		if (sides->held[i] == view)
			g_clear_pointer(&sides->held[i], view_unref);
	return view->sides = sides;
}

void
partitioner_sides_free(PartitionerSides *sides)
{
	g_clear_pointer(&sides->partitioner, partitioner_free);
	g_clear_pointer(&sides->propagated, propagated_free);
	g_clear_pointer(&sides->held[0], view_unref);
	g_clear_pointer(&sides->held[1], view_unref);
	g_free(sides);
}

GArray *
view_collective_reasons(RevisionView *view, const HloInstr *collective, GError **error)
{
	const PartitionerSides *sides = view_sides(view, error);
	if (!sides)
		return NULL;
	const HloInstr *caller = call_graph_only_caller(view_calls(view), collective->computation);
	bool is_wrapper = caller && (caller->op == HLO_ASYNC_START || caller->op == HLO_FUSION);
	g_autoptr(GArray) reasons =
	    find_collective_reasons(hlo_module_is_partitioned(view->module) ? sides->partitioner : NULL,
	                            view_mesh(view), collective, is_wrapper ? caller : NULL);
	return hlo_interrupted(error) ? NULL : g_steal_pointer(&reasons);
}
