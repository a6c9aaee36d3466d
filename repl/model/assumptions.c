#include "repl/model/assumptions.h"

#include "ir/graph/query.h"
#include "repl/model/workspace/state.h"

typedef struct {
	int64_t module;
	const char *computation, *instruction; /* interned */
	ReplicationAssumption what;            /* its `instr` is NULL */
	bool is_donation;                      /* of those leaves */
} Assumption;

static GArray *
entries_of(Workspace *ws)
{
	return ws->assumptions ? ws->assumptions
	                       : (ws->assumptions = g_array_new(FALSE, FALSE, sizeof(Assumption)));
}

static bool
is_about(const Assumption *entry, const HloInstr *instr)
{
	return g_str_equal(entry->instruction, instr->name) &&
	       g_str_equal(entry->computation, instr->computation->name);
}

static void
add_entry(Workspace *ws, const ReplicationAssumption *assumption, bool is_donation)
{
	GArray *all = entries_of(ws);
	const HloInstr *instr = assumption->instr;
	Assumption added = { workspace_current(ws)->module->id,
		             hlo_intern_string(hlo_text(instr->computation->name)),
		             hlo_intern_string(hlo_text(instr->name)), *assumption, is_donation };
	added.what.instr = NULL;
	for (guint i = all->len; i-- > 0;) {
		const Assumption *old = &g_array_index(all, Assumption, i);
		if (old->module == added.module && old->is_donation == is_donation && is_about(old, instr) &&
		    old->what.axis == assumption->axis && old->what.first_leaf == assumption->first_leaf &&
		    old->what.n_leaves == assumption->n_leaves)
			g_array_remove_index(all, i);
	}
	g_array_append_val(all, added);
	workspace_forget_view(ws);
}

void
assumptions_add(Workspace *ws, const ReplicationAssumption *assumption)
{
	add_entry(ws, assumption, false);
}

void
assumptions_add_donation(Workspace *ws, const HloInstr *parameter, size_t first_leaf, size_t n_leaves)
{
	add_entry(ws, &(ReplicationAssumption){ parameter, first_leaf, .n_leaves = n_leaves }, true);
}

size_t
assumptions_clear(Workspace *ws, const HloInstr *instr)
{
	GArray *all = entries_of(ws);
	size_t n_before = all->len;
	for (guint i = all->len; i-- > 0;) {
		const Assumption *entry = &g_array_index(all, Assumption, i);
		if (entry->module == workspace_current(ws)->module->id && (!instr || is_about(entry, instr)))
			g_array_remove_index(all, i);
	}
	workspace_forget_view(ws);
	return n_before - all->len;
}

static GArray *
entries_in_force(const RevisionView *view, bool donations)
{
	const GArray *entries = entries_of(view->workspace);
	GArray *in_force = g_array_new(FALSE, FALSE, sizeof(ReplicationAssumption));
	for (size_t i = 0; view->revision && i < entries->len; i++) {
		const Assumption *entry = &g_array_index(entries, Assumption, i);
		const HloComputation *computation =
		    hlo_module_find_computation(view->module, entry->computation);
		if (entry->module != view->revision->module->id || !computation ||
		    entry->is_donation != donations)
			continue;
		ReplicationAssumption what = entry->what;
		what.instr = hlo_computation_find(computation, entry->instruction);
		if (what.instr && what.first_leaf + what.n_leaves <= what.instr->shape->n_leaves)
			g_array_append_val(in_force, what);
	}
	return in_force;
}

GArray *
assumptions_in_force(const RevisionView *view)
{
	return entries_in_force(view, false);
}

GArray *
donations_assumed(const RevisionView *view)
{
	g_autoptr(GArray) entries = entries_in_force(view, true);
	GArray *leaves = g_array_new(FALSE, FALSE, sizeof(HloLeaf));
	for (guint i = 0; i < entries->len; i++) {
		const ReplicationAssumption *entry = &g_array_index(entries, ReplicationAssumption, i);
		bool is_argument = hlo_instr_is_argument(entry->instr);
		for (size_t k = 0; is_argument && k < entry->n_leaves; k++)
			g_array_append_vals(leaves, &(HloLeaf){ entry->instr, entry->first_leaf + k }, 1);
	}
	return leaves;
}
