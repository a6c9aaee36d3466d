#include "passes/analysis/path.h"

#include "ir/graph/call_graph.h"

/* A search that has entered a callee may not leave it, or it could come out at another caller. */
typedef struct {
	HloInstr *instr;
	bool entered;
	guint previous; /* in the queue */
} PathVisit;

typedef struct {
	GArray *queue;
	guint at;
	uint8_t *seen;    /* by id: a bit for each value of `entered` */
	CallGraph *calls; /* NULL while the search stays in one computation */
} PathSearch;

static void
reach(PathSearch *search, HloInstr *instr, bool entered)
{
	uint8_t bit = entered ? 2 : 1;
	if (search->seen[instr->id] & bit)
		return;
	search->seen[instr->id] |= bit;
	PathVisit visit = { instr, entered, search->at };
	g_array_append_val(search->queue, visit);
}

static void
enter_callees(PathSearch *search, HloUse use)
{
	const HloInstr *user = use.user;
	for (size_t i = 0; i < user->n_called; i++) {
		const HloComputation *callee = user->called[i];
		if (user->op == HLO_CONDITIONAL) {
			if (use.index == i + 1 && callee->n_parameters > 0)
				reach(search, callee->parameters[0], true);
		} else if (is_control_flow(user) || user->op == HLO_FUSION || user->op == HLO_MAP) {
			if (use.index < callee->n_parameters)
				reach(search, callee->parameters[use.index], true);
		} else {
			/* A reducer or comparator may get an element in any place. */
			for (size_t k = 0; k < callee->n_parameters; k++)
				reach(search, callee->parameters[k], true);
		}
	}
}

static void
expand(PathSearch *search, PathVisit visit)
{
	const HloInstr *instr = visit.instr;
	for (size_t i = 0; i < instr->n_uses; i++) {
		reach(search, instr->uses[i].user, visit.entered);
		if (search->calls)
			enter_callees(search, instr->uses[i]);
	}
	for (size_t i = 0; instr->control && i < instr->control->n_successors; i++)
		reach(search, instr->control->successors[i], visit.entered);
	if (!search->calls || visit.entered || instr != instr->computation->root)
		return;
	CallSites callers = call_graph_callers(search->calls, instr->computation);
	for (size_t i = 0; i < callers.n; i++)
		reach(search, callers.at[i].instr, false);
}

static GPtrArray *
trace_back(const PathSearch *search)
{
	const PathVisit *visits = (const PathVisit *)search->queue->data;
	guint length = 1;
	for (guint at = search->at; at > 0; at = visits[at].previous)
		length++;
	GPtrArray *path = g_ptr_array_new();
	g_ptr_array_set_size(path, (gint)length);
	for (guint at = search->at; length-- > 0; at = visits[at].previous)
		path->pdata[length] = visits[at].instr;
	return path;
}

GPtrArray *
path_between(HloInstr *from, HloInstr *to)
{
	const HloModule *module = from->computation->module;
	g_autoptr(GArray) queue = g_array_new(false, false, sizeof(PathVisit));
	g_autofree uint8_t *seen = g_new0(uint8_t, hlo_module_instr_ids(module));
	g_autoptr(CallGraph) calls = from->computation == to->computation ? NULL : call_graph_new(module);
	PathSearch search = { queue, 0, seen, calls };
	for (reach(&search, from, false); search.at < queue->len; search.at++) {
		PathVisit visit = g_array_index(queue, PathVisit, search.at);
		if (visit.instr == to)
			return trace_back(&search);
		expand(&search, visit);
	}
	return NULL;
}
