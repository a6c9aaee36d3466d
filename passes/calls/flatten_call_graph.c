/* Gives each while body, condition, branch and call target a single call site, as XLA's flatten-call-graph
 * does. Callers come before callees here, so the callees of a clone are split in their turn. */
#include "ir/graph/call_graph.h"
#include "ir/graph/trip_count.h"
#include "passes/core/pass.h"

enum { MOST_INSTRS = 5 * 1000 * 1000 };

/* A fusion owns its computation, so a clone of it cannot share the original's. */
static bool
needs_own_callee(const HloInstr *instr)
{
	return IS_ONE_OF(instr->op, HLO_FUSION, HLO_CALL, HLO_WHILE, HLO_CONDITIONAL);
}

/* Calls that share callees at every level double at every level. */
static bool
check_growth(const HloModule *module, GError **error)
{
	g_autofree int64_t *sites = g_new0(int64_t, hlo_module_computation_ids(module));
	int64_t total = 0;
	for (const HloComputation *computation = module->last; computation; computation = computation->prev) {
		int64_t versions = MAX(sites[computation->id], 1);
		total = saturating_sum(total, saturating_product(versions, computation->n_instrs));
		HLO_EACH_INSTR (instr, computation)
			for (size_t i = 0; i < instr->n_called && needs_own_callee(instr); i++)
				sites[instr->called[i]->id] =
				    saturating_sum(sites[instr->called[i]->id], versions);
	}
	return total <= MAX(MOST_INSTRS, module->n_instrs) ||
	       hlo_fail(error,
	                "a computation for each call site would take over %d instructions, the limit; "
	                "try a part of the module, with :extract",
	                MOST_INSTRS);
}

/* The sites of one computation that need a callee of their own, and a caller that can share. */
typedef struct {
	GArray *sites; /* of CallSite */
	const HloInstr *sharer;
} Callers;

static void
note_calls(Callers *callers, const HloComputation *computation)
{
	HLO_EACH_INSTR (instr, computation) {
		for (uint32_t i = 0; i < instr->n_called; i++) {
			Callers *of = &callers[instr->called[i]->id];
			if (!needs_own_callee(instr)) {
				of->sharer = instr;
				continue;
			}
			if (!of->sites)
				of->sites = g_array_new(FALSE, FALSE, sizeof(CallSite));
			g_array_append_vals(of->sites, &(CallSite){ instr, i }, 1);
		}
	}
}

static int
compare_sites(const void *a, const void *b)
{
	const CallSite *x = a, *y = b;
	return x->instr == y->instr ? (int)x->index - (int)y->index
	                            : hlo_instr_compare_order(&x->instr, &y->instr);
}

static void
split(Rewrite *rw, Callers *callers, HloComputation *callee)
{
	const Callers *of = &callers[callee->id];
	g_array_sort(of->sites, compare_sites);
	const HloInstr *keeper = of->sharer ? of->sharer : g_array_index(of->sites, CallSite, 0).instr;
	for (guint i = of->sharer ? 0 : 1; i < of->sites->len; i++) {
		CallSite site = g_array_index(of->sites, CallSite, i);
		HloComputation *clone = hlo_clone_computation(callee, NULL);
		rewrite_begin(rw, "clone-callee", site.instr);
		hlo_set_called(site.instr, site.index, clone);
		rewrite_done(rw, "%%%s also calls %%%s, so this site gets a clone, %%%s", keeper->name,
		             callee->name, clone->name);
		note_calls(callers, clone);
	}
}

static bool
has_shared_callee(const HloModule *module)
{
	HLO_EACH_COMPUTATION (computation, module)
		if (computation->n_callers > 1)
			return true;
	return false;
}

static bool
run(Rewrite *rw, GError **error)
{
	HloModule *module = rewrite_module(rw);
	if (!has_shared_callee(module))
		return true;
	if (!check_growth(module, error))
		return false;
	uint32_t n_originals = hlo_module_computation_ids(module);
	g_autofree Callers *callers = g_new0(Callers, n_originals);
	bool ok = true;
	for (HloComputation *computation = module->last; computation; computation = computation->prev) {
		ok = ok && !hlo_interrupted(error);
		g_autoptr(GArray) sites = callers[computation->id].sites;
		if (ok && sites)
			split(rw, callers, computation);
		note_calls(callers, computation);
	}
	return ok;
}

const Pass pass_flatten_call_graph = {
	.name = "flatten-call-graph",
	.summary = "Give every call, loop and branch a computation of its own",
	.run = run,
};
