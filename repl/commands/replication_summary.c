#include "repl/commands/replication_summary.h"

#include "passes/analysis/replication/causes.h"
#include "repl/words.h"

enum { MOST_STATES_SHOWN = 8, MOST_NAMES_SHOWN = 3 };

typedef struct {
	const Agreement *state;
	int64_t n_values;
} StateCount;

typedef struct {
	GArray *states; /* of StateCount */
	int64_t n_values, n_assumed, n_within;
	int64_t by_kind[UNIQUE + 1];
} Tally;

static void
tally_leaf(Tally *tally, const Question *question, const HloInstr *instr, size_t leaf)
{
	const Agreement *state = replication_state(question->analysis, question->axis, instr, leaf);
	if (state->id >= tally->states->len)
		g_array_set_size(tally->states, state->id + 1);
	StateCount *count = &g_array_index(tally->states, StateCount, state->id);
	count->state = state;
	count->n_values++;
	tally->n_values++;
	tally->by_kind[state->kind]++;
	tally->n_assumed += replication_is_assumed(question->analysis, question->axis, instr, leaf);
	tally->n_within += question->within &&
	                   replication_is_within(question->analysis, question->axis, state, question->within);
}

/* By kind, then the commonest first; states that no value has go last. */
static int
compare_counts(const void *a, const void *b)
{
	const StateCount *left = a, *right = b;
	if (!left->state || !right->state)
		return !left->state - !right->state;
	if (left->state->kind != right->state->kind)
		return (int)left->state->kind - (int)right->state->kind;
	return (left->n_values < right->n_values) - (left->n_values > right->n_values);
}

static void
print_share(Output *out, const Tally *tally, int64_t count, const char *what)
{
	int width = (int)strlen(words_number(tally->n_values).text);
	out_text(out, "  %*s  %3.0f%%  %s\n", width, words_number(count).text,
	         100.0 * (double)count / (double)MAX(tally->n_values, 1), what);
}

static void
print_states(Output *out, const Question *question, const Tally *tally)
{
	print_share(out, tally, tally->by_kind[REPLICATED], "replicated");
	int64_t unlisted = tally->by_kind[PARTIAL];
	for (size_t i = 0; i < MIN(tally->states->len, MOST_STATES_SHOWN); i++) {
		const StateCount *count = &g_array_index(tally->states, StateCount, i);
		if (count->state && count->state->kind == PARTIAL) {
			print_share(out, tally, count->n_values,
			            replication_state_text(question->analysis, count->state));
			unlisted -= count->n_values;
		}
	}
	if (unlisted)
		print_share(out, tally, unlisted, "partial in other groups");
	print_share(out, tally, tally->by_kind[UNIQUE], "unique");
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
print_sources_under(Output *out, const Tally *tally, const GArray *sources, const char *rule)
{
	int64_t n_sources = 0, n_values = 0;
	g_autoptr(GString) line = g_string_new(rule);
	for (size_t i = 0; i < sources->len; i++) {
		const ReplicationSource *source = &g_array_index(sources, ReplicationSource, i);
		if (!g_str_equal(source->rule, rule))
			continue;
		n_values += source->n_values;
		if (++n_sources <= MOST_NAMES_SHOWN) {
			g_autofree char *name = words_instr_name(source->instr);
			g_string_append_printf(line, "%s%s", n_sources == 1 ? ": " : ", ", name);
		}
	}
	if (n_sources > MOST_NAMES_SHOWN)
		g_string_append_printf(line, " and %s more", words_number(n_sources - MOST_NAMES_SHOWN).text);
	print_share(out, tally, n_values, line->str);
}

static void
out_sources(Output *out, const Question *question, const Tally *tally)
{
	g_autoptr(GArray) sources = replication_sources(question->analysis, question->axis);
	out_field(out, "sources", json_of_sources(sources));
	if (sources->len)
		out_styled(out, STYLE_HEADING,
		           "where devices begin to differ (:why replication %%x follows one value)\n");
	g_autoptr(GHashTable) printed = g_hash_table_new(g_str_hash, g_str_equal);
	for (size_t i = 0; i < sources->len; i++) {
		const char *rule = g_array_index(sources, ReplicationSource, i).rule;
		if (g_hash_table_add(printed, (void *)rule))
			print_sources_under(out, tally, sources, rule);
	}
}

void
out_replication_summary(Output *out, const Question *question, const HloModule *module)
{
	g_autoptr(GArray) states = g_array_new(FALSE, TRUE, sizeof(StateCount));
	Tally tally = { .states = states };
	HLO_EACH_COMPUTATION (computation, module)
		if (replication_covers(question->analysis, computation))
			HLO_EACH_INSTR (instr, computation)
				for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++)
					tally_leaf(&tally, question, instr, leaf);
	g_array_sort(states, compare_counts);

	out_field(out, "counts",
	          json_pack("{sI sI sI}", "replicated", (json_int_t)tally.by_kind[REPLICATED], "partial",
	                    (json_int_t)tally.by_kind[PARTIAL], "unique", (json_int_t)tally.by_kind[UNIQUE]));
	out_styled(out, STYLE_HEADING, "%s\n", words_count(tally.n_values, "value").text);
	print_states(out, question, &tally);
	out_sources(out, question, &tally);
	if (question->within)
		out_text(out, "replicated within %s: %s\n", question->within_text,
		         words_count(tally.n_within, "value").text);
	if (tally.n_assumed)
		out_styled(out, STYLE_WARNING, "resting on an assumption: %s\n",
		           words_count(tally.n_assumed, "value").text);
}
