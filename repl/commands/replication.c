/* :replication and :assert replication. */
#include "ir/query.h"
#include "passes/analysis/replication/groups_text.h"
#include "repl/commands/replication_summary.h"
#include "repl/words.h"

enum { GROUP_LIST_WIDTH = 60 };

static bool
is_within(const Question *question, const Agreement *state)
{
	return replication_is_within(question->analysis, question->axis, state, question->within);
}

/* Values in one state share its list of groups, which on thousands of devices outweighs all else. */
static void
append_values(json_t *values, const Question *question, LeafChoice choice, GHashTable *group_lists)
{
	for (size_t leaf = choice.first; leaf < choice.first + choice.count; leaf++) {
		json_t *value =
		    json_of_leaf_state(question->analysis, question->axis, choice.instr, leaf, group_lists);
		const Agreement *state =
		    replication_state(question->analysis, question->axis, choice.instr, leaf);
		if (question->within)
			json_object_set_new(value, "within", json_boolean(is_within(question, state)));
		json_array_append_new(values, value);
	}
}

/* Of the whole module if `choice` has no instruction. */
static json_t *
json_of_values(const Question *question, const HloModule *module, LeafChoice choice)
{
	json_t *values = json_array();
	g_autoptr(GHashTable) group_lists = g_hash_table_new(NULL, NULL);
	if (choice.instr) {
		append_values(values, question, choice, group_lists);
		return values;
	}
	HLO_EACH_COMPUTATION (computation, module)
		if (replication_covers(question->analysis, computation))
			HLO_EACH_INSTR (instr, computation)
				append_values(values, question,
				              (LeafChoice){ instr, 0, instr->shape->n_leaves }, group_lists);
	return values;
}

static void
print_leaf(Output *out, const Question *question, const HloInstr *instr, size_t leaf, bool spell_out)
{
	const Agreement *state = replication_state(question->analysis, question->axis, instr, leaf);
	g_autofree char *name = words_leaf_name(instr, leaf);
	const char *text = replication_state_text(question->analysis, state);
	out_styled(out, STYLE_NAME, "%s", name);
	out_text(out, "  %s", text);
	if (spell_out && state->kind == PARTIAL && !strstr(text, "{{")) {
		g_autoptr(GString) list = g_string_new(NULL);
		agreement_append_list(list, state, GROUP_LIST_WIDTH);
		out_styled(out, STYLE_FAINT, " = %s", list->str);
	}
	if (question->within)
		out_text(out, ": %s within %s",
		         is_within(question, state) ? "replicated" : "not known to be replicated",
		         question->within_text);
	out_text(out, "%s\n", assumed_mark(question, instr, leaf));
}

static void
print_leaves(Output *out, const Question *question, LeafChoice choice)
{
	for (size_t leaf = choice.first; leaf < choice.first + choice.count; leaf++)
		print_leaf(out, question, choice.instr, leaf, choice.count == 1);
	if (choice.count == 0)
		out_text(out, "%%%s  holds nothing there: an empty tuple\n", choice.instr->name);
	const HloSharding *sharding = hlo_instr_sharding(choice.instr);
	if (replication_unpartitioned(question->analysis))
		out_text(out, "sharding  %s\n", sharding ? sharding->text : "none: left to the partitioner");
}

static bool
run_replication(Shell *shell, const Call *call, GError **error)
{
	Question question;
	if (!question_from_call(shell, call, &question, error))
		return false;
	LeafChoice choice = question.leaves;
	out_question(call->out, &question);
	if (choice.instr)
		print_leaves(call->out, &question, choice);
	else
		out_replication_summary(call->out, &question, call->module);
	if (out_is_json(call->out))
		out_field(call->out, "values", json_of_values(&question, call->module, choice));
	return true;
}

const Command command_replication = {
	.name = "replication",
	.topic = TOPIC_REPLICATION,
	.usage = ":replication [%x[{INDEX}]]",
	.summary = "Show which devices are certain to hold the same value",
	.help =
	    "Each leaf of %x is replicated (all devices agree, on any input), partial (groups of them do)\n"
	    "or unique (nothing is known). Without %x, sums up the module.",
	.example = ":replication\n:replication %summed --within {{0,1},{2,3}}",
	.max_args = 1,
	.options = (const CommandOption[]){ ACROSS_OPTION, WITHIN_OPTION, SAME_TRIPS_OPTION, { 0 } },
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR },
	.run = run_replication,
};

static bool
run_assert_replication(Shell *shell, const Call *call, GError **error)
{
	Question question;
	TypedState typed;
	if (!question_from_call(shell, call, &question, error) ||
	    !parse_state(&question, call->args[1], &typed, error))
		return false;
	LeafChoice choice = question.leaves;
	bool is_assumed = false;
	for (size_t leaf = choice.first; leaf < choice.first + choice.count; leaf++) {
		const Agreement *state =
		    replication_state(question.analysis, question.axis, choice.instr, leaf);
		is_assumed |= replication_is_assumed(question.analysis, question.axis, choice.instr, leaf);
		if (typed.state ? state == typed.state : state->kind == typed.kind)
			continue;
		g_autofree char *name = words_leaf_name(choice.instr, leaf);
		return hlo_fail(error, "assertion failed: %s is %s%s across %ss, not %s", name,
		                replication_state_text(question.analysis, state),
		                assumed_mark(&question, choice.instr, leaf), hlo_axis_noun(question.axis),
		                call->args[1]);
	}
	out_field(call->out, "assumed", json_boolean(is_assumed));
	if (is_assumed)
		out_text(call->out, "holds, but rests on an assumption\n");
	return true;
}

const Command command_assert_replication = {
	.name = "assert replication",
	.topic = TOPIC_SHELL,
	.usage = ":assert replication %x[{INDEX}] STATE",
	.summary = "Fail unless a value has a replication state",
	.help = "STATE is replicated, partial, unique, or exactly the groups that agree, written as in\n"
	        "replica_groups. It must hold for every leaf of a tuple; %x{1} picks an element.",
	.example = ":assert replication %summed replicated",
	.min_args = 2,
	.max_args = 2,
	.options = (const CommandOption[]){ ACROSS_OPTION, SAME_TRIPS_OPTION, { 0 } },
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR },
	.run = run_assert_replication,
};
