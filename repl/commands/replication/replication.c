/* :replication, :why replication and :assert replication. */
#include "repl/commands/replication/question.h"
#include "repl/views/explanation.h"

enum { MOST_LEAVES_EXPLAINED = 4 };

static bool
run_replication(const Call *call, GError **error)
{
	ReplicationQuestion question;
	if (!question_from_call(call, &question, error))
		return false;
	out_replication(call->out, &question, call->module);
	return true;
}

const Command command_replication = {
	.name = "replication",
	.usage = ":replication [%x[{INDEX}]]",
	.summary = "Show which devices are certain to hold the same value",
	.help =
	    "Each leaf of %x is replicated (all devices agree, on any input), partial (groups of them do)\n"
	    "or unique (nothing is known). Without %x, sums up the module.",
	.example = ":replication\n:replication %summed --within {{0,1},{2,3}}",
	.args = { ARG_INSTR | ARG_OPTIONAL },
	.options =
	    OPTIONS(ACROSS_OPTION, { "--within", "GROUPS", "ask whether none of these groups is split" },
	            SAME_TRIPS_OPTION),
	.traits = NEEDS_MODULE,
	.run = run_replication,
};

static bool
run_why_replication(const Call *call, GError **error)
{
	ReplicationQuestion question;
	if (!question_from_call(call, &question, error))
		return false;
	LeafChoice choice = question.leaves;
	if (choice.count == 0)
		return hlo_fail(error, "%s is an empty tuple; name a value", call->args[0]);
	bool whole = call_option(call, "--all") || out_is_json(call->out);
	g_autoptr(GPtrArray) explanations = g_ptr_array_new_with_free_func((GDestroyNotify)explanation_free);
	for (size_t i = 0; i < choice.count && (whole || i < MOST_LEAVES_EXPLAINED); i++) {
		if (hlo_interrupted(error))
			return false;
		g_ptr_array_add(explanations, why_replication(&question, choice.first + i));
	}
	out_axis(call->out, &question);
	out_explanations(call->out, call->view, "values", explanations, whole,
	                 choice.count - explanations->len);
	return true;
}

const Command command_why_replication = {
	.name = "why replication",
	.usage = ":why replication %x[{INDEX}]",
	.summary = "Follow a replication state to its source",
	.help =
	    "If devices may differ on %x, follows the difference back to where it begins: a parameter, a\n"
	    "device id, a side effect, an unknown opcode. If they agree, says what makes them.",
	.example = ":why replication %local_loss",
	.args = { ARG_INSTR },
	.options = OPTIONS(ACROSS_OPTION, SAME_TRIPS_OPTION, { "--all", NULL, "leave nothing out" }),
	.traits = NEEDS_MODULE,
	.page = { PAGE_PANEL, .title = "Why this replication" },
	.run = run_why_replication,
};

static bool
run_assert_replication(const Call *call, GError **error)
{
	ReplicationQuestion question;
	TypedState typed;
	if (!question_from_call(call, &question, error) ||
	    !parse_state(&question, call->args[1], &typed, error))
		return false;
	LeafChoice choice = question.leaves;
	bool is_assumed = false;
	for (size_t leaf = choice.first; leaf < choice.first + choice.count; leaf++) {
		LeafReplication known = ask_leaf_state(&question, choice.instr, leaf);
		is_assumed |= known.assumed;
		if (typed.state ? known.state == typed.state : known.state->kind == typed.kind)
			continue;
		return hlo_fail(error, "assertion failed: %s is %s%s across %ss, not %s",
		                hlo_leaf_label(choice.instr, leaf), known.text,
		                known.assumed ? " (assumed)" : "", hlo_axis_noun(question.axis),
		                call->args[1]);
	}
	out_field(call->out, "assumed", json_boolean(is_assumed));
	if (is_assumed)
		out_text(call->out, "holds, but rests on an assumption\n");
	return true;
}

const Command command_assert_replication = {
	.name = "assert replication",
	.usage = ":assert replication %x[{INDEX}] STATE",
	.summary = "Fail unless a value has a replication state",
	.help = "STATE is replicated, partial, unique, or exactly the groups that agree, written as in\n"
	        "replica_groups. It must hold for every leaf of a tuple; %x{1} picks an element.",
	.example = ":assert replication %summed replicated",
	.args = { ARG_INSTR, ARG_WORD },
	.options = OPTIONS(ACROSS_OPTION, SAME_TRIPS_OPTION),
	.traits = NEEDS_MODULE,
	.run = run_assert_replication,
};
