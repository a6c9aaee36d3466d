/* :cost, :assert flops, and the line that says what a pass did to the cost. */
#include "repl/commands/passes/pass_hook.h"
#include "repl/shell/comparison.h"
#include "repl/views/answers/looking.h"

static bool
run_cost(const Call *call, GError **error)
{
	HloInstr *instr = NULL;
	HloComputation *computation = NULL;
	if (call->n_args &&
	    !resolve_instr_or_computation(call->module, call->args[0], &instr, &computation, error))
		return false;
	CostQuestion question = { instr, computation, call_groups(call), call_option(call, "--sort") != NULL,
		                  call_option_choice(call, "--sort", COST_FLOPS) };
	if (instr && question.groups.asked != BY_INSTRUCTION)
		return hlo_fail(
		    error, "--by groups a computation or the module, and %s is an instruction; leave one out",
		    call->args[0]);
	g_auto(CostAnswer) answer = { 0 };
	if (!ask_cost(call->view, question, &answer, error) || !call_cut_table(call, answer.rows, error))
		return false;
	out_end_work(call->out);
	out_cost(call->out, &answer);
	return true;
}

const Command command_cost = {
	.name = "cost",
	.usage = ":cost [%x | COMPUTATION] [--by GROUP] [--open KEY] [--sort MEASURE] [--top N]",
	.summary = "Count flops, transcendentals, and bytes accessed and sent",
	.help = "Counts one run on one device: every trip of a loop, and a conditional's costliest branch.\n"
	        "Alone, it ranks all instructions; for a computation, its own, each with what it calls.\n"
	        "A figure that ends in ? leaves out what cannot be known, such as a custom call.\n"
	        "A range, as in 0 to 512, depends on which branches run.",
	.example = ":cost\n:cost --by source --top 5\n:cost %loop",
	.args = { ARG_INSTR | ARG_COMPUTATION | ARG_OPTIONAL },
	.options = OPTIONS(GROUPING_OPTIONS,
	                   { "--sort", "flops|transcendentals|bytes|sent",
	                     "what ranks the rows, and what their share is of" },
	                   { "--top", "N", "how many rows to show, instead of 10" }),
	.traits = NEEDS_MODULE,
	.page = { PAGE_TAB, .title = "Cost" },
	.run = run_cost,
};

static bool
run_assert_flops(const Call *call, GError **error)
{
	Cost cost;
	if (!view_total_cost(call->view, &cost, error))
		return false;
	double flops = cost.of[COST_FLOPS];
	Bounds bounds = call_option(call, "--known") ? bounds_exactly(flops) : cost.bounds[COST_FLOPS];
	bool holds = comparison_assert_total(call, flops, bounds, "flop",
	                                     ":cost says why, and --known compares what it counts", error);
	json_add_bounds(out_object(call->out), "count", cost.bounds[COST_FLOPS]);
	return holds;
}

const Command command_assert_flops = {
	.name = "assert flops",
	.usage = ":assert flops OP N [--known]",
	.summary = "Fail unless the module's flops compare as given",
	.help = "OP is one of == != < <= > >=. N may be written 2e9 or 2G.\n"
	        "It holds only if it does in every run, whatever the trip counts, branches and custom calls.",
	.example = ":assert flops < 2M",
	.args = { ARG_WORD, ARG_WORD },
	.options = OPTIONS({ "--known", NULL,
	                     "compare what is counted: one trip of an unknown loop, the costliest branch" }),
	.traits = NEEDS_MODULE,
	.run = run_assert_flops,
};

static bool
cost_after(Workspace *ws, Trace *trace, StepNumber cursor, Cost *cost)
{
	trace_seek(trace, cursor);
	g_autoptr(RevisionView) view = view_new(ws, trace->module, workspace_current(ws));
	return view_total_cost(view, cost, NULL);
}

/* A pass has done its work even if its cost cannot be had, so this never fails. */
void
report_pass_cost(const Call *call, Trace *trace, json_t *fields)
{
	Cost before, after;
	bool known = cost_after(call->workspace, trace, 0, &before);
	if (cost_after(call->workspace, trace, trace->n_steps, &after) && known)
		json_object_set_new(fields, "cost", cost_report_change(call->out, before, after));
}
