#include "repl/model/questions/running.h"

#include "history/match/match.h"
#include "ir/graph/query.h"
#include "ir/verify/verify.h"
#include "passes/replication/check.h"
#include "repl/model/sharding/sides.h"

HloEvalOptions
workspace_eval_options(Workspace *ws)
{
	return (HloEvalOptions){
		.replicas = workspace_setting_int(ws, "replicas", 0),
		.partitions = workspace_setting_int(ws, "partitions", 0),
		.flush_subnormals = workspace_backend(ws, workspace_current(ws)) == BACKEND_CPU,
		.budget = { .bytes = workspace_setting_int(ws, "eval-memory", 0) << 20,
		            .work = workspace_setting_int(ws, "eval-work", 0) * 1000 * 1000,
		            .iterations = workspace_setting_int(ws, "eval-iterations", 0) },
	};
}

static bool
may_run_again(RevisionView *view, const HloInstr *instr)
{
	while (instr && instr->computation != view->module->entry) {
		instr = call_graph_only_caller(view_calls(view), instr->computation);
		if (instr && instr->op == HLO_WHILE)
			return true;
	}
	return !instr;
}

bool
ask_value(RevisionView *view, LeafChoice leaves, const HloEvalOptions *options, ValueAnswer *answer,
          GError **error)
{
	answer->leaves = leaves;
	answer->evaluation = hlo_evaluate(view->module, options, error);
	if (!answer->evaluation)
		return false;
	GPtrArray *results = answer->evaluation->results;
	answer->may_run_again = results->pdata[0] && may_run_again(view, leaves.instr);
	int64_t room[HLO_MAX_NESTING];
	HloInts index = leaves_index(leaves, room);
	for (guint device = 0; device < results->len; device++) {
		g_autoptr(HloValue) whole = results->pdata[device];
		HloValue *part = whole;
		for (size_t i = 0; part && i < index.n; i++)
			part = part->elements[index.at[i]];
		results->pdata[device] = part ? hlo_value_ref(part) : NULL;
	}
	return true;
}

void
value_answer_clear(ValueAnswer *answer)
{
	g_clear_pointer(&answer->evaluation, hlo_evaluation_free);
}

bool
lacks_device_count(const HloModule *module, const HloDevices *devices)
{
	return hlo_devices_total(devices) == 1 && devices->replicas.origin == HLO_COUNT_UNKNOWN &&
	       hlo_module_next_with(module, HLO_OP_COLLECTIVE, NULL);
}

typedef struct {
	const ModulePair *pair;
	Matching *matching; /* made only once both modules have run */
} LazyMatching;

static const HloInstr *
counterpart(const HloInstr *instr, void *data)
{
	LazyMatching *known = data;
	if (!known->matching)
		known->matching = matching_new(known->pair->before, known->pair->after);
	return matching_is_certain(known->matching, instr) ? known->matching->source[instr->id] : NULL;
}

/* A module with errors cannot run, which decides nothing. */
static bool
require_runnable(const HloModule *module, GError **error)
{
	if (hlo_require_valid(module, "evaluate", error))
		return true;
	if ((*error)->code == HLO_ERROR_FAILED)
		(*error)->code = HLO_ERROR_UNDECIDED;
	return false;
}

HloCheck
ask_same(Workspace *ws, const ModulePair *pair, const HloEvalOptions *options, GError **error)
{
	if (!require_runnable(pair->before, error) || !require_runnable(pair->after, error))
		return (HloCheck){ .verdict = HLO_NOT_CHECKED };
	HloEvalOptions run = *options;
	g_autoptr(RevisionView) after = view_new(ws, pair->after, pair->after_revision);
	if (hlo_check_crosses_partitioner(pair->before, pair->after)) {
		const PartitionerSides *sides = view_sides(after, error);
		if (!sides)
			return (HloCheck){ .verdict = HLO_NOT_CHECKED };
		run.mesh = view_mesh(after);
		run.result_sharding =
		    sides->is_propagated ? hlo_instr_sharding(sides->whole->module->entry->root) : NULL;
	}
	LazyMatching known = { pair, NULL };
	HloCheck check = hlo_check_modules(pair->before, pair->after, &run, counterpart, &known, error);
	matching_free(known.matching);
	return check;
}

HloCheck
ask_claims_hold(RevisionView *view, const HloEvalOptions *options, size_t *n_compared, GError **error)
{
	const Replication *analysis = view_replication(view, NULL, error);
	if (!analysis || !require_runnable(view->module, error))
		return (HloCheck){ .verdict = HLO_NOT_CHECKED };
	ClaimCheck claims = { 0 };
	HloVerdict verdict = replication_check(analysis, view->module, options, &claims, error);
	*n_compared = claims.n_compared;
	return (HloCheck){ .verdict = verdict, .culprit = claims.culprit };
}
