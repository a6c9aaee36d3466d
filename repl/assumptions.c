#include "repl/assumptions.h"

typedef struct {
	int64_t module;
	const char *computation, *instruction; /* interned */
	ReplicationAssumption what;            /* its `instr` is NULL */
} Entry;

typedef struct {
	GArray *entries;
	uint64_t generation;
} Assumptions;

static void
assumptions_free(void *assumptions)
{
	g_array_unref(((Assumptions *)assumptions)->entries);
	g_free(assumptions);
}

static Assumptions *
assumptions_of(Shell *shell)
{
	void **slot = shell_slot(shell, "assumptions", assumptions_free);
	if (!*slot) {
		Assumptions *assumptions = *slot = g_new0(Assumptions, 1);
		assumptions->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
	}
	return *slot;
}

static int64_t
current_module(const Shell *shell)
{
	return workspace_current(shell_workspace(shell)).module;
}

static bool
is_about(const Entry *entry, const HloInstr *instr)
{
	return g_str_equal(entry->instruction, instr->name) &&
	       g_str_equal(entry->computation, instr->computation->name);
}

void
assumptions_add(Shell *shell, const ReplicationAssumption *assumption)
{
	Assumptions *all = assumptions_of(shell);
	const HloInstr *instr = assumption->instr;
	Entry added = { current_module(shell), hlo_intern_string(hlo_text(instr->computation->name)),
		        hlo_intern_string(hlo_text(instr->name)), *assumption };
	added.what.instr = NULL;
	for (guint i = all->entries->len; i-- > 0;) {
		const Entry *old = &g_array_index(all->entries, Entry, i);
		if (old->module == added.module && is_about(old, instr) &&
		    old->what.axis == assumption->axis && old->what.first_leaf == assumption->first_leaf &&
		    old->what.n_leaves == assumption->n_leaves)
			g_array_remove_index(all->entries, i);
	}
	g_array_append_val(all->entries, added);
	all->generation++;
}

size_t
assumptions_clear(Shell *shell, const HloInstr *instr)
{
	Assumptions *all = assumptions_of(shell);
	size_t n_before = all->entries->len;
	for (guint i = all->entries->len; i-- > 0;) {
		const Entry *entry = &g_array_index(all->entries, Entry, i);
		if (entry->module == current_module(shell) && (!instr || is_about(entry, instr)))
			g_array_remove_index(all->entries, i);
	}
	all->generation++;
	return n_before - all->entries->len;
}

GArray *
assumptions_in_force(Shell *shell, const HloModule *module)
{
	const GArray *entries = assumptions_of(shell)->entries;
	GArray *in_force = g_array_new(FALSE, FALSE, sizeof(ReplicationAssumption));
	for (size_t i = 0; i < entries->len; i++) {
		const Entry *entry = &g_array_index(entries, Entry, i);
		const HloComputation *computation = hlo_module_find_computation(module, entry->computation);
		if (entry->module != current_module(shell) || !computation)
			continue;
		ReplicationAssumption what = entry->what;
		what.instr = hlo_computation_find(computation, entry->instruction);
		if (what.instr && what.first_leaf + what.n_leaves <= what.instr->shape->n_leaves)
			g_array_append_val(in_force, what);
	}
	return in_force;
}

uint64_t
assumptions_generation(Shell *shell)
{
	return assumptions_of(shell)->generation;
}
