#include "repl/model/questions/cost.h"

#include "ir/graph/query.h"

const Column cost_columns[N_COST_MEASURES] = {
	[COST_FLOPS] = { "flops", "flops", COLUMN_OPERATIONS, .bounded = true },
	[COST_TRANSCENDENTALS] = { "transcendentals", "transcendentals", COLUMN_OPERATIONS, .bounded = true },
	[COST_BYTES] = { "bytes_accessed", "bytes accessed", COLUMN_TRAFFIC, .bounded = true },
	[COST_SENT] = { "bytes_sent", "bytes sent", COLUMN_TRAFFIC, .bounded = true },
};

/* The measures come first. Groups have only those and the share. */
enum { SHARE = N_COST_MEASURES, LABEL, RUNS, KEY, N_COLUMNS };

static const char *
instr_label(const Row *row)
{
	const char *source = words_source(row_provenance(row));
	Cell runs = row->cells[RUNS];
	g_autoptr(GString) label = g_string_new(NULL);
	g_string_printf(label, "%s  %s", row_label(row), hlo_instr_opcode_name(row->instr));
	if (runs.figure != 1 || !bounds_are_exact(runs.bounds))
		g_string_append_printf(label, " x%.15g%s", runs.figure,
		                       bounds_are_exact(runs.bounds) ? "" : "?");
	const HloInstr *fusion = call_graph_only_caller(view_calls(row->view), row->instr->computation);
	if (fusion && fusion->op == HLO_FUSION)
		g_string_append_printf(label, " in %s", hlo_instr_label(fusion));
	if (costs_are_declared(view_costs(row->view, NULL), row->instr))
		g_string_append(label, " (as it declares)");
	if (source)
		g_string_append_printf(label, "  %s", source);
	return cell_text(label->str).text;
}

static Table *
table_of_shares(RevisionView *view, const GArray *shares)
{
	Column columns[N_COLUMNS] = {
		[SHARE] = { .heading = "share", .type = COLUMN_SHARE },
		[LABEL] = { .heading = "", .type = COLUMN_TEXT, .text_of = instr_label },
		[RUNS] = { .key = "runs", .type = COLUMN_RUNS },
		[KEY] = { .type = COLUMN_TEXT, .text_of = row_label },
	};
	memcpy(columns, cost_columns, sizeof cost_columns);
	Table *table = TABLE_IN(view, columns);
	for (guint i = 0; i < shares->len; i++) {
		const CostShare *share = &g_array_index(shares, CostShare, i);
		Cell *cells = table_add(table, share->instr);
		bool is_free = true;
		for (CostMeasure m = 0; m < N_COST_MEASURES; m++) {
			cells[m] = cost_cell(share->cost, m);
			is_free &= cells[m].bounds.most == 0;
		}
		cells[RUNS] =
		    cell_within(share->runs, share->runs_known ? (Bounds){ share->runs, share->runs }
		                                               : bounds_at_least(0));
		table_row(table, i)->minor = is_free;
	}
	return table;
}

/* Text leaves out the columns that would hold only zeros. */
static void
rank(Table *rows, Cost total, CostMeasure ranking)
{
	static const char *const shares_of[N_COST_MEASURES] = { "share", "share of transcendentals",
		                                                "share of bytes accessed",
		                                                "share of bytes sent" };
	TABLE_SORT(rows, ranking, COST_FLOPS, COST_TRANSCENDENTALS, COST_BYTES, COST_SENT);
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++)
		if (total.bounds[m].most == 0)
			rows->columns[m].heading = NULL;
	if (total.of[ranking] == 0) {
		rows->columns[SHARE].heading = NULL;
		return;
	}
	rows->columns[SHARE].heading = shares_of[ranking];
	for (guint i = 0; i < rows->rows->len; i++) {
		Cell *cells = table_row(rows, i)->cells;
		bool is_unknown = cells[ranking].figure == 0 && cells[ranking].bounds.most > 0;
		cells[SHARE] = is_unknown ? cell_within(0, bounds_at_least(0))
		                          : cell_exactly(cells[ranking].figure / total.of[ranking]);
	}
}

static void
add_gap(Table *gaps, const Costs *costs, const HloInstr *instr)
{
	if (costs_gap(costs, instr))
		table_add(gaps, instr)[GAP_REASON] = cell_text(costs_gap(costs, instr));
}

static void
add_gaps(Table *gaps, const Costs *costs, const HloComputation *computation)
{
	g_autoptr(GArray) shares = costs_shares(costs, computation, FUSIONS_KEEP_BYTES);
	for (guint i = 0; i < shares->len; i++)
		add_gap(gaps, costs, g_array_index(shares, CostShare, i).instr);
}

/* Each instruction of the computation, with all that it calls. */
static GArray *
whole_shares(const Costs *costs, const HloComputation *computation)
{
	GArray *shares = g_array_new(false, false, sizeof(CostShare));
	HLO_EACH_INSTR (instr, computation) {
		CostShare share = { instr, 1, true, costs_of_instr(costs, instr) };
		g_array_append_val(shares, share);
	}
	return shares;
}

static CostMeasure
first_counted_measure(Cost cost)
{
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++)
		if (cost.of[m] > 0)
			return m;
	return COST_FLOPS;
}

static GArray *
shares_for(const Costs *costs, const HloComputation *computation, CostQuestion question, Grouping by)
{
	if (by == BY_INSTRUCTION && question.computation)
		return whole_shares(costs, computation);
	if (by == BY_INSTRUCTION || by == BY_COMPUTATION)
		return costs_shares(costs, computation, FUSIONS_KEEP_ALL);
	return costs_shares(costs, computation,
	                    grouping_is_by_provenance(by) ? FUSIONS_KEEP_NOTHING : FUSIONS_KEEP_BYTES);
}

static bool
answer_for_computation(RevisionView *view, CostQuestion question, CostAnswer *answer, GError **error)
{
	const Costs *costs = view_costs(view, NULL);
	const HloComputation *computation = question.computation ? question.computation : view->module->entry;
	answer->name = question.computation ? computation->name : view->module->name;
	answer->total = costs_of_computation(costs, computation);
	if (cost_has_gap(answer->total))
		add_gaps(answer->gaps, costs, computation);
	CostMeasure ranking =
	    question.ranking_given ? question.ranking : first_counted_measure(answer->total);
	Groups *groups = &answer->groups;
	g_autoptr(GArray) shares = shares_for(costs, computation, question, groups->by);
	answer->rows = table_of_shares(view, shares);
	GroupColumn sums[SHARE + 1] = { [SHARE] = { answer->rows->columns[SHARE], GROUP_BLANK } };
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++)
		sums[m] = (GroupColumn){ cost_columns[m], (int)m };
	if (groups->by == BY_INSTRUCTION && !groups->open)
		answer->rows->columns[KEY].key = groups->asked == BY_INSTRUCTION ? NULL : "key";
	else if (!GROUPS_FILL(groups, answer->rows, sums, ranking, error))
		return false;
	if (groups->rows) {
		table_free(answer->rows);
		answer->rows = g_steal_pointer(&groups->rows);
	}
	rank(answer->rows, answer->total, ranking);
	return true;
}

static void
answer_for_instr(RevisionView *view, const Costs *costs, const HloInstr *instr, CostAnswer *answer)
{
	answer->name = hlo_instr_label(instr);
	answer->total = costs_of_instr(costs, instr);
	answer->trips = instr->op == HLO_WHILE ? costs_trips(costs, instr) : -1;
	answer->runs_known = view_runs(view)[instr->computation->id].bounds.most == 0;
	g_autoptr(GArray) shares = costs_shares(costs, view->module->entry, FUSIONS_KEEP_BYTES);
	for (guint i = shares->len; i-- > 0;) {
		const CostShare *share = &g_array_index(shares, CostShare, i);
		answer->runs = share->instr == instr ? share->runs : answer->runs;
		answer->runs_known = share->instr == instr ? share->runs_known : answer->runs_known;
	}
	add_gap(answer->gaps, costs, instr);
	for (size_t i = 0; i < instr->n_called && cost_has_gap(answer->total); i++)
		add_gaps(answer->gaps, costs, instr->called[i]);
}

bool
ask_cost(RevisionView *view, CostQuestion question, CostAnswer *answer, GError **error)
{
	const Costs *costs = view_costs(view, error);
	if (!costs)
		return false;
	*answer = (CostAnswer){ .instr = question.instr,
		                .groups = question.groups,
		                .gaps = table_new(&(Column){ .key = "reason", .type = COLUMN_TEXT }, 1) };
	HLO_EACH_OF (call, view->module, HLO_CUSTOM_CALL)
		answer->n_declared +=
		    (question.instr ? call == question.instr
		                    : !question.computation || call->computation == question.computation) &&
		    costs_are_declared(costs, call);
	if (!question.instr)
		return answer_for_computation(view, question, answer, error);
	answer_for_instr(view, costs, question.instr, answer);
	return true;
}

void
cost_answer_clear(CostAnswer *answer)
{
	g_clear_pointer(&answer->rows, table_free);
	g_clear_pointer(&answer->gaps, table_free);
}
