#include "repl/views/answers/replication.h"

#include "ir/devices/spec.h"
#include "ir/graph/query.h"
#include "passes/replication/causes.h"
#include "passes/replication/groups_text.h"

enum { MOST_STATES_SHOWN = 8, MOST_NAMES_SHOWN = 3, GROUP_LIST_WIDTH = 60 };

static json_t *
json_of_count(const HloDeviceCount *count)
{
	return json_pack("{so ss}", "count",
	                 count->origin == HLO_COUNT_UNKNOWN ? json_null() : json_integer(count->n), "origin",
	                 hlo_count_origin_name(count->origin));
}

void
out_axis(Output *out, const ReplicationQuestion *question)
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

static void
print_share(Output *out, const ReplicationSummary *summary, int64_t count, const char *what)
{
	int width = (int)strlen(words_number(summary->n_values).text);
	out_text(out, "  %*s  %3.0f%%  %s\n", width, words_number(count).text,
	         100.0 * (double)count / (double)MAX(summary->n_values, 1), what);
}

static void
print_states(Output *out, const ReplicationSummary *summary)
{
	print_share(out, summary, summary->by_kind[REPLICATED], "replicated");
	int64_t unlisted = summary->by_kind[PARTIAL];
	for (size_t i = 0; i < MIN(summary->partial_states->rows->len, MOST_STATES_SHOWN); i++) {
		const Cell *cells = table_row(summary->partial_states, i)->cells;
		print_share(out, summary, (int64_t)cells[STATES_COUNT].figure, cells[STATES_TEXT].text);
		unlisted -= (int64_t)cells[STATES_COUNT].figure;
	}
	if (unlisted)
		print_share(out, summary, unlisted, "partial in other groups");
	print_share(out, summary, summary->by_kind[UNIQUE], "unique");
}

static json_t *
json_of_sources(const GArray *sources)
{
	json_t *list = json_array();
	for (size_t i = 0; i < sources->len; i++) {
		const ReplicationSource *source = &g_array_index(sources, ReplicationSource, i);
		json_t *object = json_of_instr(source->instr);
		json_object_set_new(object, "rule", json_string(source->rule));
		json_object_set_new(object, "values", json_integer(source->n_values));
		json_array_append_new(list, object);
	}
	return list;
}

/* One line for all the sources under one rule. */
static void
print_sources_under(Output *out, const ReplicationSummary *summary, const GArray *sources, const char *rule)
{
	int64_t n_sources = 0, n_values = 0;
	g_autoptr(GString) line = g_string_new(rule);
	for (size_t i = 0; i < sources->len; i++) {
		const ReplicationSource *source = &g_array_index(sources, ReplicationSource, i);
		if (!g_str_equal(source->rule, rule))
			continue;
		n_values += source->n_values;
		if (++n_sources <= MOST_NAMES_SHOWN) {
			g_string_append_printf(line, "%s%s", n_sources == 1 ? ": " : ", ",
			                       hlo_instr_label(source->instr));
		}
	}
	if (n_sources > MOST_NAMES_SHOWN)
		g_string_append_printf(line, " and %s more", words_number(n_sources - MOST_NAMES_SHOWN).text);
	print_share(out, summary, n_values, line->str);
}

static void
out_sources(Output *out, const ReplicationSummary *summary)
{
	const GArray *sources = summary->sources;
	out_field(out, "sources", json_of_sources(sources));
	if (sources->len)
		out_styled(out, STYLE_HEADING,
		           "where devices begin to differ (:why replication %%x follows one value)\n");
	g_autoptr(GHashTable) printed = g_hash_table_new(g_str_hash, g_str_equal);
	for (size_t i = 0; i < sources->len; i++) {
		const char *rule = g_array_index(sources, ReplicationSource, i).rule;
		if (g_hash_table_add(printed, (void *)rule))
			print_sources_under(out, summary, sources, rule);
	}
}

static void
out_summary(Output *out, const ReplicationQuestion *question, const HloModule *module)
{
	g_auto(ReplicationSummary) summary = ask_replication_summary(question, module);
	out_field(out, "counts",
	          json_pack("{sI sI sI}", "replicated", (json_int_t)summary.by_kind[REPLICATED], "partial",
	                    (json_int_t)summary.by_kind[PARTIAL], "unique",
	                    (json_int_t)summary.by_kind[UNIQUE]));
	out_styled(out, STYLE_HEADING, "%s\n", words_count(summary.n_values, "value").text);
	print_states(out, &summary);
	out_sources(out, &summary);
	if (question->within)
		out_text(out, "replicated within %s: %s\n", question->within_text,
		         words_count(summary.n_within, "value").text);
	if (summary.n_assumed)
		out_styled(out, STYLE_WARNING, "resting on an assumption: %s\n",
		           words_count(summary.n_assumed, "value").text);
}

static json_t *
json_of_states(const ReplicationQuestion *question, const HloModule *module)
{
	json_t *values = json_array();
	LeafChoice choice = question->leaves;
	for (size_t i = 0; i < choice.count; i++)
		json_array_append_new(values, leaf_state_json(question, choice.instr, choice.first + i));
	HLO_EACH_COMPUTATION (computation, module)
		if (!choice.instr && replication_covers(question->analysis, computation))
			HLO_EACH_INSTR (instr, computation)
				for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++)
					json_array_append_new(values, leaf_state_json(question, instr, leaf));
	return values;
}

json_t *
json_of_instr_states(RevisionView *view, const HloInstr *instr)
{
	ReplicationQuestion question;
	return replication_question(view, NULL, instr, &question, NULL)
	           ? json_of_states(&question, view->module)
	           : json_array();
}

static void
print_leaf(Output *out, const ReplicationQuestion *question, size_t leaf)
{
	LeafReplication known = ask_leaf_state(question, question->leaves.instr, leaf);
	out_styled(out, STYLE_NAME, "%s", hlo_leaf_label(question->leaves.instr, leaf));
	out_text(out, "  %s", known.text);
	if (question->leaves.count == 1 && known.state->kind == PARTIAL && !strstr(known.text, "{{")) {
		g_autoptr(GString) list = g_string_new(NULL);
		agreement_append_list(list, known.state, GROUP_LIST_WIDTH);
		out_styled(out, STYLE_FAINT, " = %s", list->str);
	}
	if (question->within)
		out_text(out, ": %s within %s", known.within ? "replicated" : "not known to be replicated",
		         question->within_text);
	out_text(out, "%s\n", known.assumed ? " (assumed)" : "");
}

static void
print_leaves(Output *out, const ReplicationQuestion *question, LeafChoice choice)
{
	for (size_t leaf = choice.first; leaf < choice.first + choice.count; leaf++)
		print_leaf(out, question, leaf);
	if (choice.count == 0)
		out_text(out, "%%%s  holds nothing there: an empty tuple\n", choice.instr->name);
	const HloSharding *sharding = hlo_instr_sharding(choice.instr);
	if (replication_unpartitioned(question->analysis))
		out_text(out, "sharding  %s\n",
		         sharding ? hlo_sharding_words(replication_mesh(question->analysis), sharding,
		                                       choice.instr->shape)
		                  : "none: left to the partitioner");
}

void
out_replication(Output *out, const ReplicationQuestion *question, const HloModule *module)
{
	out_axis(out, question);
	if (question->leaves.instr)
		print_leaves(out, question, question->leaves);
	else
		out_summary(out, question, module);
	if (out_is_json(out))
		out_field(out, "values", json_of_states(question, module));
}
