#include "ir/graph/query.h"
#include "ir/library/calls.h"
#include "repl/views/answers/looking.h"
#include "repl/views/source/groups.h"

enum { GAPS_SHOWN = 3 };

static Words
words_cost(Cost cost, CostMeasure measure)
{
	return words_cell(cost_columns[measure].type, cost_cell(cost, measure));
}

json_t *
json_of_cost(Cost cost)
{
	json_t *fields = json_object();
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++)
		json_add_cell(fields, &cost_columns[m], cost_cell(cost, m));
	return fields;
}

static void
out_runs(Output *out, const CostAnswer *answer)
{
	out_field(out, "instruction", json_of_text(answer->instr->name));
	if (answer->trips >= 0) {
		out_text(out, "that is %s of %s\n", words_count(answer->trips, "trip").text,
		         answer->instr->called[HLO_WHILE_BODY]->name);
		out_field(out, "trips", json_integer(answer->trips));
	}
	if (answer->runs > 1 || !answer->runs_known)
		out_text(out, "the module's total counts it %s%s\n", words_amount(answer->runs, "time").text,
		         answer->runs_known ? "" : ", but how often it runs is not known");
	out_field(out, "runs", json_of_figure(answer->runs));
	out_field(out, "runs_known", json_boolean(answer->runs_known));
}

static void
out_gaps(Output *out, const Table *gaps)
{
	for (guint i = 0; i < MIN(gaps->rows->len, GAPS_SHOWN); i++) {
		const Row *row = table_row(gaps, i);
		const HloAttr *target = hlo_instr_attr(row->instr, HLO_ATTR_CUSTOM_CALL_TARGET);
		out_styled(out, STYLE_WARNING, "not known: %s, %s%s%s%s\n", row_label(row),
		           row->cells[GAP_REASON].text,
		           !target                        ? ""
		           : hlo_library_call(row->instr) ? ", in a call to "
		                                          : " to ",
		           target ? target->string : "",
		           row->instr->op == HLO_WHILE ? "; one trip is counted" : "");
	}
	if (gaps->rows->len > GAPS_SHOWN)
		out_styled(out, STYLE_WARNING, "and %s more not known; --json lists them\n",
		           words_number(gaps->rows->len - GAPS_SHOWN).text);
	if (out_is_json(out))
		out_table(out, "unknown", gaps, ALL_ROWS);
}

void
out_cost(Output *out, const CostAnswer *answer)
{
	out_styled(out, STYLE_NAME, "%s", answer->name);
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++)
		out_text(out, "%s%s %s", m ? ", " : ": ", cost_columns[m].heading,
		         words_cost(answer->total, m).text);
	out_text(out, "\n");
	out_fields(out, json_of_cost(answer->total));
	out_grouping(out, &answer->groups);
	if (answer->instr)
		out_runs(out, answer);
	else
		out_table(out, "rows", answer->rows, (UsualLength){ 10, "--top N" });
	out_field(out, "declared", json_integer(answer->n_declared));
	if (answer->n_declared)
		out_styled(out, STYLE_FAINT, "the cost of %s is as declared there, and not checked\n",
		           words_count(answer->n_declared, "kernel").text);
	out_gaps(out, answer->gaps);
}

static void
append_change(GString *line, Cost before, Cost after, CostMeasure measure)
{
	g_string_append_printf(line, "%s%s ", line->len ? ", " : "", cost_columns[measure].heading);
	/* A range has no one difference, nor has a figure that became known or ceased to be. */
	bool both_exact = bounds_are_exact(before.bounds[measure]) && bounds_are_exact(after.bounds[measure]);
	if (!both_exact && !(cost_is_partial(before, measure) && cost_is_partial(after, measure))) {
		g_string_append_printf(line, "%s -> %s", words_cost(before, measure).text,
		                       words_cost(after, measure).text);
		return;
	}
	double change = after.of[measure] - before.of[measure];
	g_string_append_printf(line, "%c%s", change < 0 ? '-' : '+',
	                       words_cell(cost_columns[measure].type, cell_exactly(fabs(change))).text);
	double percent = before.of[measure] > 0 ? 100 * change / before.of[measure] : 0;
	if (fabs(percent) >= 0.05)
		g_string_append_printf(line, " (%+.1f%%)", percent);
}

static bool
reads_differently(Cost before, Cost after, CostMeasure measure)
{
	if (cost_is_partial(before, measure) && cost_is_partial(after, measure))
		return before.of[measure] != after.of[measure];
	Bounds old = before.bounds[measure], new = after.bounds[measure];
	return old.least != new.least || old.most != new.most;
}

void
cost_report_lower_bounds(Output *out, Cost before, Cost after)
{
	g_autoptr(GString) names = g_string_new(NULL);
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++)
		if (cost_is_partial(before, m) || cost_is_partial(after, m))
			g_string_append_printf(names, "%s%s", names->len ? ", " : "",
			                       cost_columns[m].heading);
	if (names->len)
		out_styled(out, STYLE_FAINT, "only a lower bound is known for %s; :cost says why\n",
		           names->str);
}

json_t *
cost_report_change(Output *out, Cost before, Cost after)
{
	g_autoptr(GString) line = g_string_new(NULL);
	bool partial = false;
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++) {
		if (!reads_differently(before, after, m))
			continue;
		append_change(line, before, after, m);
		partial |= cost_is_partial(before, m) || cost_is_partial(after, m);
	}
	if (line->len)
		out_styled(out, STYLE_FAINT, "cost%s: %s\n", partial ? ", as far as known" : "", line->str);
	return json_pack("{s:o, s:o}", "before", json_of_cost(before), "after", json_of_cost(after));
}
