#include "repl/commands/replication_question.h"

#include "ir/text/read.h"
#include "repl/words.h"

static bool
parse_groups(const Question *question, const char *text, TypedState *typed, GError **error)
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
parse_state(const Question *question, const char *word, TypedState *typed, GError **error)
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
question_from_call(Shell *shell, const Call *call, Question *question, GError **error)
{
	gint64 start = g_get_monotonic_time();
	Replication *analysis = shell_replication_with_trips(shell, call_option(call, "--same-trips"), error);
	out_add_work(call->out, g_get_monotonic_time() - start);
	if (!analysis)
		return false;
	*question = (Question){ .analysis = analysis,
		                .axis = replication_default_axis(analysis),
		                .within_text = call_option(call, "--within") };
	if (call->n_args && (!resolve_leaves(call->module, call->args[0], &question->leaves, error) ||
	                     !require_analysed(analysis, question->leaves.instr, error)))
		return false;
	const char *across = call_option(call, "--across");
	if (across && !hlo_axis_from_name(across, &question->axis, error))
		return false;
	TypedState within = { 0 };
	if (question->within_text && !parse_groups(question, question->within_text, &within, error))
		return false;
	question->within = within.state;
	return true;
}

static json_t *
json_of_count(const HloDeviceCount *count)
{
	return json_pack("{so ss}", "count",
	                 count->origin == HLO_COUNT_UNKNOWN ? json_null() : json_integer(count->n), "origin",
	                 hlo_count_origin_name(count->origin));
}

void
out_question(Output *out, const Question *question)
{
	const HloDevices *devices = replication_devices(question->analysis);
	const HloInstr *unpartitioned = replication_unpartitioned(question->analysis);
	out_field(out, "across", json_sprintf("%ss", hlo_axis_noun(question->axis)));
	out_field(out, "replicas", json_of_count(&devices->replicas));
	out_field(out, "partitions", json_of_count(&devices->partitions));
	out_field(out, "partitioned", json_boolean(!unpartitioned));

	if (unpartitioned)
		out_styled(out, STYLE_WARNING,
		           "not partitioned yet (see %%%s): values are whole arrays, and their shardings say "
		           "what each "
		           "device will hold\n",
		           unpartitioned->name);
	g_autoptr(GString) line = g_string_new("across ");
	hlo_devices_append(line, devices, question->axis);
	HloAxis other = question->axis == HLO_REPLICAS ? HLO_PARTITIONS : HLO_REPLICAS;
	if (hlo_devices_along(devices, other)->n > 1) {
		g_string_append(line, ", in each of ");
		hlo_devices_append(line, devices, other);
	}
	out_styled(out, STYLE_FAINT, "%s\n", line->str);
}

char *
words_leaf_name(const HloInstr *instr, size_t leaf)
{
	g_autofree char *name = words_instr_name(instr), *index = words_leaf_index(instr->shape, leaf);
	return g_strconcat(name, index, NULL);
}

const char *
assumed_mark(const Question *question, const HloInstr *instr, size_t leaf)
{
	return replication_is_assumed(question->analysis, question->axis, instr, leaf) ? " (assumed)" : "";
}
