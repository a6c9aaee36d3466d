/* :assume. */
#include "ir/graph/query.h"
#include "repl/commands/replication/question.h"
#include "repl/model/assumptions.h"
#include "repl/model/buffers/donating.h"
#include "repl/model/words.h"
#include "repl/views/answers/looking.h"

static const char *
subject_name(const ReplicationAssumption *assumption)
{
	const HloInstr *instr = assumption->instr;
	if (assumption->n_leaves == instr->shape->n_leaves)
		return hlo_instr_label(instr);
	const char *first = hlo_leaf_label(instr, assumption->first_leaf);
	g_autofree char *last =
	    words_leaf_index(instr->shape, assumption->first_leaf + assumption->n_leaves - 1);
	return assumption->n_leaves == 1 ? first : hlo_intern_printf("%s to %s", first, last);
}

static bool
out_assumptions(const Call *call, GError **error)
{
	DonationEffect effect;
	bool has_donations = words_assumed_donations(call->view);
	if (has_donations && !ask_assumed_donations(call->view, &effect, error))
		return false;
	g_autoptr(GArray) assumptions = assumptions_in_force(call->view);
	json_t *list = json_array();
	for (size_t i = 0; i < assumptions->len; i++) {
		const ReplicationAssumption *assumption =
		    &g_array_index(assumptions, ReplicationAssumption, i);
		const char *name = subject_name(assumption);
		const char *state =
		    assumption->groups ? assumption->groups->text : replication_kind_name(assumption->kind);
		out_text(call->out, "assuming %s is %s%s across %ss\n", name,
		         assumption->groups ? "the same within " : "", state,
		         hlo_axis_noun(assumption->axis));
		json_t *object = json_of_instr(assumption->instr);
		json_object_set_new(object, "state", json_of_text(state));
		json_object_set_new(object, "across", json_sprintf("%ss", hlo_axis_noun(assumption->axis)));
		json_array_append_new(list, object);
	}
	if (has_donations)
		out_donations(call->out, call->view, &effect, list);
	else if (assumptions->len == 0)
		out_text(call->out, "nothing is assumed\n");
	out_field(call->out, "assumptions", list);
	return true;
}

static bool
clear(const Call *call, GError **error)
{
	if (call->n_args > 1)
		return hlo_fail(error, "--clear takes no state; use :assume --clear [%%x]");
	const HloInstr *instr = call->n_args ? resolve_instr(call->module, call->args[0], error) : NULL;
	if (call->n_args && !instr)
		return false;
	int64_t n_cleared = (int64_t)assumptions_clear(call->workspace, instr);
	out_field(call->out, "cleared", json_integer(n_cleared));
	out_text(call->out, "cleared %s\n", words_count(n_cleared, "assumption").text);
	return true;
}

/* A Python argument stands for all its parameters. */
static bool
add_donation(const Call *call, GError **error)
{
	g_autoptr(GPtrArray) parameters = python_argument_parameters(call->module, call->args[0]);
	LeafChoice choice = { 0 };
	if (!parameters->len && !resolve_leaves(call->module, call->args[0], &choice, error))
		return false;
	if (choice.instr && !hlo_instr_is_argument(choice.instr))
		return hlo_fail(
		    error,
		    "%s is no parameter of the entry, so it cannot be donated; :memory lists those that are",
		    call->args[0]);
	if (!view_memory(call->view, error))
		return false;
	if (choice.instr)
		assumptions_add_donation(call->workspace, choice.instr, choice.first, choice.count);
	for (guint i = 0; i < parameters->len; i++)
		assumptions_add_donation(call->workspace, parameters->pdata[i], 0,
		                         all_leaves(parameters->pdata[i]).count);
	return true;
}

static bool
add(const Call *call, GError **error)
{
	if (call->n_args < 2)
		return hlo_fail(
		    error, "give a state too: donated, replicated, unique, or groups such as {{0,1},{2,3}}");
	if (g_str_equal(call->args[1], "donated"))
		return add_donation(call, error);
	ReplicationQuestion question;
	TypedState typed;
	if (!question_from_call(call, &question, error) ||
	    !parse_state(&question, call->args[1], &typed, error))
		return false;
	LeafChoice choice = question.leaves;
	if (choice.count == 0)
		return hlo_fail(error, "%s is an empty tuple; name a value", call->args[0]);
	if (typed.kind == PARTIAL && !typed.groups)
		return hlo_fail(error, "say which devices agree, as in {{0,1},{2,3}}");
	if (typed.groups &&
	    !replication_state_of_groups(question.analysis, question.axis, typed.groups, error))
		return false;
	assumptions_add(call->workspace, &(ReplicationAssumption){ choice.instr, choice.first, choice.count,
	                                                           question.axis, typed.kind, typed.groups });
	return true;
}

static bool
run_assume(const Call *call, GError **error)
{
	if (call_option(call, "--clear"))
		return clear(call, error);
	if (call->n_args && !add(call, error))
		return false;
	Call assumed = *call;
	assumed.view = workspace_view(call->workspace, error);
	return assumed.view && out_assumptions(&assumed, error);
}

const Command command_assume = {
	.name = "assume",
	.usage = ":assume [%x[{INDEX}] STATE]",
	.summary = "Ask what if an argument were donated, or a value replicated",
	.help =
	    "STATE is donated, replicated, unique, or the groups that agree, written as in replica_groups.\n"
	    "A donation shows which copies and how much of the peak would go; it also takes a Python "
	    "argument's name.\n"
	    "Answers that rest on an assumption say so, and no pass acts on one. Alone, it lists the "
	    "assumptions.",
	.example = ":assume %inputs replicated\n:assume --clear",
	.args = { ARG_INSTR | ARG_OPTIONAL, ARG_WORD | ARG_OPTIONAL },
	.options = OPTIONS(ACROSS_OPTION, { "--clear", NULL, "drop all assumptions, or those about %x" }),
	.traits = NEEDS_MODULE,
	.run = run_assume,
};
