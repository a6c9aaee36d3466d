/* :why replication. */
#include "passes/analysis/replication/causes.h"
#include "repl/commands/replication_question.h"
#include "repl/words.h"

enum { MOST_LINKS = 14, LINKS_AT_EACH_END = 3, MOST_SUPPORTS = 6, MOST_LEAVES = 4 };

typedef struct {
	Output *out;
	Question question;
	bool shows_all;
} Why;

static const ReplicationCause *
cause_at(const GArray *causes, size_t i)
{
	return &g_array_index(causes, ReplicationCause, i);
}

static json_t *
json_of_causes(const GArray *causes, GHashTable *group_lists)
{
	json_t *list = json_array();
	for (size_t i = 0; i < causes->len; i++) {
		const ReplicationCause *cause = cause_at(causes, i);
		json_t *object = json_of_leaf(cause->instr, cause->leaf);
		json_set_state(object, cause->state, group_lists);
		json_object_set_new(object, "rule", json_string(cause->rule));
		json_object_set_new(object, "reason", json_of_text(cause->reason));
		json_array_append_new(list, object);
	}
	return list;
}

static void
print_cause(Output *out, const ReplicationCause *cause, bool with_source)
{
	g_autofree char *name = words_leaf_name(cause->instr, cause->leaf);
	g_autofree char *source = with_source ? words_source_line(cause->instr) : NULL;
	out_styled(out, STYLE_NAME, "  %s", name);
	out_text(out, " %s", cause->reason);
	if (source)
		out_styled(out, STYLE_FAINT, " (%s)", source);
	out_text(out, "\n");
}

static bool
only_passes_on(const ReplicationCause *cause)
{
	return g_str_equal(cause->rule, "operands") || g_str_equal(cause->rule, "forward");
}

/* A long chain keeps its ends, and between them the first few loops, conditions and collectives. */
static void
print_chain(const Why *why, const GArray *chain)
{
	size_t n_spare = MOST_LINKS - 2 * LINKS_AT_EACH_END;
	int64_t n_skipped = 0;
	for (size_t i = 0; i < chain->len; i++) {
		const ReplicationCause *cause = cause_at(chain, i);
		bool is_end = i < LINKS_AT_EACH_END || i + LINKS_AT_EACH_END >= chain->len;
		if (!why->shows_all && chain->len > MOST_LINKS && !is_end) {
			if (only_passes_on(cause) || n_spare == 0) {
				n_skipped++;
				continue;
			}
			n_spare--;
		}
		if (n_skipped)
			out_styled(why->out, STYLE_FAINT, "  ... %s; --all shows them\n",
			           words_count(n_skipped, "more link").text);
		n_skipped = 0;
		print_cause(why->out, cause, !only_passes_on(cause));
	}
}

/* Constants are many and say little, so they are only counted, unless there is nothing else. */
static void
print_supports(const Why *why, const GArray *supports)
{
	int64_t n_shown = 0, n_constants = 0, n_others = 0;
	for (size_t i = 0; i < supports->len; i++) {
		const ReplicationCause *support = cause_at(supports, i);
		if (!why->shows_all && supports->len > 1 && g_str_equal(support->rule, "constant"))
			n_constants++;
		else if (!why->shows_all && n_shown++ >= MOST_SUPPORTS)
			n_others++;
		else
			print_cause(why->out, support, true);
	}
	if (n_others)
		out_styled(why->out, STYLE_FAINT, "  ... %s; --all shows them\n",
		           words_count(n_others, "more value").text);
	if (n_constants)
		out_text(why->out, "  %s\n", words_count(n_constants, "constant").text);
}

static void
print_explanation(const Why *why, const HloInstr *instr, size_t leaf, const GArray *chain,
                  const GArray *supports)
{
	const Question *question = &why->question;
	const Agreement *state = replication_state(question->analysis, question->axis, instr, leaf);
	g_autofree char *name = words_leaf_name(instr, leaf);
	out_styled(why->out, STYLE_NAME, "%s", name);
	out_text(why->out, " is %s%s", replication_state_text(question->analysis, state),
	         assumed_mark(question, instr, leaf));
	if (state->n_devices == 1) {
		out_text(why->out, ": there is only one %s\n", hlo_axis_noun(question->axis));
		return;
	}
	if (chain->len) {
		const ReplicationCause *source = cause_at(chain, chain->len - 1);
		g_autofree char *source_name = words_leaf_name(source->instr, source->leaf);
		out_text(why->out, "; the difference begins at %s\n", source_name);
		print_chain(why, chain);
	}
	if (state->kind != UNIQUE) {
		out_text(why->out, "%s, since it comes from\n", chain->len ? "its groups agree" : "");
		print_supports(why, supports);
	}
}

static json_t *
explain_leaf(const Why *why, const HloInstr *instr, size_t leaf, GHashTable *group_lists)
{
	const Question *question = &why->question;
	g_autoptr(GArray) chain = replication_causes(question->analysis, question->axis, instr, leaf);
	g_autoptr(GArray) supports = replication_supports(question->analysis, question->axis, instr, leaf);
	print_explanation(why, instr, leaf, chain, supports);
	json_t *value = json_of_leaf_state(question->analysis, question->axis, instr, leaf, group_lists);
	if (out_is_json(why->out)) {
		json_object_set_new(value, "causes", json_of_causes(chain, group_lists));
		json_object_set_new(value, "supports", json_of_causes(supports, group_lists));
	}
	return value;
}

static bool
run_why_replication(Shell *shell, const Call *call, GError **error)
{
	Why why = { .out = call->out, .shows_all = call_option(call, "--all") || out_is_json(call->out) };
	if (!question_from_call(shell, call, &why.question, error))
		return false;
	LeafChoice choice = why.question.leaves;
	if (choice.count == 0)
		return hlo_fail(error, "%s is an empty tuple; name a value", call->args[0]);
	out_question(call->out, &why.question);
	size_t n_shown = why.shows_all ? choice.count : MIN(choice.count, MOST_LEAVES);
	g_autoptr(GHashTable) group_lists = g_hash_table_new(NULL, NULL);
	json_auto_t *values = json_array();
	for (size_t i = 0; i < n_shown; i++) {
		if (hlo_interrupted(error))
			return false;
		json_array_append_new(values,
		                      explain_leaf(&why, choice.instr, choice.first + i, group_lists));
	}
	if (n_shown < choice.count)
		out_styled(call->out, STYLE_FAINT, "... and %s; name one, as in %%%s{1}, or use --all\n",
		           words_count((int64_t)(choice.count - n_shown), "more value").text,
		           choice.instr->name);
	out_field(call->out, "values", json_incref(values));
	return true;
}

const Command command_why_replication = {
	.name = "why replication",
	.topic = TOPIC_REPLICATION,
	.usage = ":why replication %x[{INDEX}]",
	.summary = "Follow a replication state to its source",
	.help =
	    "If devices may differ on %x, follows the difference back to where it begins: a parameter, a\n"
	    "device id, a side effect, an unknown opcode. If they agree, says what makes them.",
	.example = ":why replication %local_loss",
	.min_args = 1,
	.max_args = 1,
	.options =
	    (const CommandOption[]){
	        ACROSS_OPTION, SAME_TRIPS_OPTION, { "--all", NULL, "leave nothing out" }, { 0 } },
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR },
	.run = run_why_replication,
};
