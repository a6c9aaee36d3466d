#include "repl/model/questions/replication.h"

#include "passes/replication/causes.h"

bool
replication_question(RevisionView *view, const char *same_trips, const HloInstr *instr,
                     ReplicationQuestion *question, GError **error)
{
	Replication *analysis = view_replication(view, same_trips, error);
	if (!analysis)
		return false;
	*question = (ReplicationQuestion){ analysis, replication_default_axis(analysis),
		                           .leaves = all_leaves(instr) };
	if (!instr || replication_covers(analysis, instr->computation))
		return true;
	g_set_error(
	    error, HLO_ERROR, HLO_ERROR_UNDECIDED,
	    "%%%s has no state, since %%%s is a reducer or the like, or never runs; ask about its caller",
	    instr->name, instr->computation->name);
	return false;
}

LeafReplication
ask_leaf_state(const ReplicationQuestion *question, const HloInstr *instr, size_t leaf)
{
	Replication *analysis = question->analysis;
	const Agreement *state = replication_state(analysis, question->axis, instr, leaf);
	return (LeafReplication){ state, replication_state_text(analysis, state),
		                  replication_is_assumed(analysis, question->axis, instr, leaf),
		                  question->within && replication_is_within(analysis, question->axis, state,
		                                                            question->within) };
}

json_t *
leaf_state_json(const ReplicationQuestion *question, const HloInstr *instr, size_t leaf)
{
	LeafReplication known = ask_leaf_state(question, instr, leaf);
	json_t *value =
	    json_pack("{s:o, s:o, s:o}", "computation", json_of_text(instr->computation->name), "instruction",
	              json_of_text(instr->name), "index", json_of_index(instr->shape, leaf));
	json_object_update_new(value, replication_state_json(question->analysis, known.state));
	if (known.assumed)
		json_object_set_new(value, "assumed", json_true());
	if (question->within)
		json_object_set_new(value, "within", json_boolean(known.within));
	return value;
}

char *
ask_state_in_brief(const ReplicationQuestion *question)
{
	const HloInstr *instr = question->leaves.instr;
	LeafChoice leaves = question->leaves;
	const Agreement *all = leaves.count
	                           ? ask_leaf_state(question, instr, leaves.first).state
	                           : replication_instr_state(question->analysis, question->axis, instr);
	int64_t counts[UNIQUE + 1] = { 0 };
	bool is_mixed = false, is_assumed = false;
	for (size_t leaf = leaves.first; leaf < leaves.first + leaves.count; leaf++) {
		LeafReplication known = ask_leaf_state(question, instr, leaf);
		counts[known.state->kind]++;
		is_mixed |= known.state != all;
		is_assumed |= known.assumed;
	}
	GString *text = g_string_new(is_mixed ? "" : replication_state_text(question->analysis, all));
	for (ReplicationKind kind = REPLICATED; is_mixed && kind <= UNIQUE; kind++)
		if (counts[kind])
			g_string_append_printf(text, "%s%s %s", text->len ? ", " : "",
			                       words_number(counts[kind]).text, replication_kind_name(kind));
	return g_string_free(g_string_append(text, is_assumed ? " (assumed)" : ""), FALSE);
}

ReplicationSummary
ask_replication_summary(const ReplicationQuestion *question, const HloModule *module)
{
	static const GroupColumn by_state[] = {
		[STATES_COUNT] = { { .type = COLUMN_COUNT }, GROUP_SIZE },
		[STATES_TEXT] = { { .type = COLUMN_TEXT }, GROUP_KEY },
	};
	ReplicationSummary summary = { .sources = replication_sources(question->analysis, question->axis) };
	g_autoptr(Table) partial = table_new(&(Column){ .type = COLUMN_TEXT }, 1);
	HLO_EACH_COMPUTATION (computation, module) {
		if (!replication_covers(question->analysis, computation))
			continue;
		HLO_EACH_INSTR (instr, computation) {
			for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++) {
				LeafReplication known = ask_leaf_state(question, instr, leaf);
				summary.n_values++;
				summary.by_kind[known.state->kind]++;
				summary.n_assumed += known.assumed;
				summary.n_within += known.within;
				if (known.state->kind == PARTIAL)
					*table_add(partial, instr) = cell_text(known.text);
			}
		}
	}
	summary.partial_states = TABLE_GROUP(partial, partial->columns, by_state);
	TABLE_SORT(summary.partial_states, STATES_COUNT);
	return summary;
}

void
replication_summary_clear(ReplicationSummary *summary)
{
	table_free(summary->partial_states);
	g_array_unref(summary->sources);
}

Explanation *
why_replication(const ReplicationQuestion *question, size_t leaf)
{
	const HloInstr *instr = question->leaves.instr;
	LeafReplication known = ask_leaf_state(question, instr, leaf);
	GArray *causes = replication_causes(question->analysis, question->axis, instr, leaf);
	GArray *supports = replication_supports(question->analysis, question->axis, instr, leaf);
	GString *headline = g_string_new(NULL);
	g_string_printf(headline, "%s is %s%s", hlo_leaf_label(instr, leaf), known.text,
	                known.assumed ? " (assumed)" : "");
	if (known.state->n_devices == 1) {
		g_string_append_printf(headline, ": there is only one %s", hlo_axis_noun(question->axis));
	} else if (causes->len) {
		const Fact *source = fact_at(causes, causes->len - 1);
		g_string_append_printf(headline, "; the difference begins at %.*s",
		                       (int)strcspn(source->text, " "), source->text);
	} else {
		g_string_append(headline, ", since it comes from");
	}
	Explanation *why = explanation_new(instr);
	why->headline = g_string_free(headline, FALSE);
	json_object_update_new(why->fields, leaf_state_json(question, instr, leaf));
	explanation_add(why, (Chain){ "causes", NULL, true, causes });
	explanation_add(
	    why, (Chain){ "supports",
	                  causes->len && supports->len ? "its groups agree, since it comes from" : NULL,
	                  false, supports });
	return why;
}
