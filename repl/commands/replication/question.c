#include "repl/commands/replication/question.h"

#include "ir/text/read.h"
#include "repl/model/words.h"

static bool
parse_groups(const ReplicationQuestion *question, const char *text, TypedState *typed, GError **error)
{
	const HloAttr *attr = hlo_read_attr(HLO_ATTR_REPLICA_GROUPS, text, error);
	if (!attr)
		return false;
	*typed = (TypedState){ PARTIAL, attr->groups,
		               replication_state_of_groups(question->analysis, question->axis, attr->groups,
		                                           error) };
	return typed->state != NULL;
}

bool
parse_state(const ReplicationQuestion *question, const char *word, TypedState *typed, GError **error)
{
	for (ReplicationKind kind = REPLICATED; kind <= UNIQUE; kind++) {
		*typed = (TypedState){ .kind = kind };
		if (g_str_equal(word, replication_kind_name(kind)))
			return true;
	}
	if (!strpbrk(word, "{["))
		return hlo_fail(error,
		                "'%s' is no state; give replicated, unique, or groups such as {{0,1},{2,3}}",
		                word);
	return parse_groups(question, word, typed, error);
}

bool
question_from_call(const Call *call, ReplicationQuestion *question, GError **error)
{
	LeafChoice leaves = { 0 };
	if ((call->n_args && !resolve_leaves(call->module, call->args[0], &leaves, error)) ||
	    !replication_question(call->view, call_option(call, "--same-trips"), leaves.instr, question,
	                          error))
		return false;
	out_end_work(call->out);
	question->leaves = leaves;
	question->within_text = call_option(call, "--within");
	const char *across = call_option(call, "--across");
	if (across && !hlo_axis_from_name(across, &question->axis, error))
		return false;
	TypedState within = { 0 };
	if (question->within_text && !parse_groups(question, question->within_text, &within, error))
		return false;
	question->within = within.state;
	return true;
}
