#include "repl/model/device/kernels.h"

#include "ir/graph/query.h"
#include "passes/analysis/kernels.h"

/* A launch takes some microseconds whatever it does, which shows once there are this many. */
enum { FEWEST_TINY_KERNELS = 4, FEWEST_TINY_LAUNCHES = 200, MOST_LINES_NAMED = 3 };

enum { NAME, FLOPS, BYTES, RUNS, CYCLES, TIME, KIND, CONTENTS, LINES, SOURCE, DETAILS };

static const Column columns[] = {
	[NAME] = { NULL, "kernel", COLUMN_TEXT, .text_of = row_label },
	[FLOPS] = { "flops", "flops", COLUMN_OPERATIONS, .bounded = true },
	[BYTES] = { "bytes_accessed", "bytes", COLUMN_TRAFFIC, .bounded = true },
	[RUNS] = { "runs", "runs", COLUMN_RUNS, .bounded = true },
	[CYCLES] = { NULL, NULL, COLUMN_COUNT, .absent = "-" },
	[KIND] = { "kind", "kind", .type = COLUMN_TEXT },
	[CONTENTS] = { "fused", "fused inside", .type = COLUMN_TEXT },
	[LINES] = { NULL, "source", .type = COLUMN_TEXT },
	[SOURCE] = { "source", NULL, .type = COLUMN_SOURCE },
	[DETAILS] = { NULL, NULL, .type = COLUMN_JSON },
};

/* Its own line, then those of what is fused inside: "model.py:7, 9, layers.py:3". `list` gets them all. */
static Cell
lines_of(RevisionView *view, const HloInstr *kernel, json_t *list)
{
	g_autoptr(GPtrArray) parts = g_ptr_array_new(), lines = g_ptr_array_new();
	HloProvenance own = view_provenance(view, kernel);
	if (own.stack)
		g_ptr_array_add(lines, (void *)hlo_provenance_line(own));
	kernel_add_parts(kernel, parts);
	for (guint i = 0; i < parts->len; i++) {
		HloProvenance part = hlo_provenance(view_provenances(view), parts->pdata[i]);
		if (part.stack && part.basis == HLO_FROM_ITSELF &&
		    !g_ptr_array_find(lines, hlo_provenance_line(part), NULL))
			g_ptr_array_add(lines, (void *)hlo_provenance_line(part));
	}
	g_autoptr(GString) text = g_string_new(NULL);
	for (guint i = 0; i < lines->len; i++) {
		const char *line = lines->pdata[i], *colon = strrchr(line, ':');
		bool same_file =
		    i && colon && strncmp(line, lines->pdata[i - 1], (size_t)(colon - line + 1)) == 0;
		json_array_append_new(list, json_of_text(line));
		if (i < MOST_LINES_NAMED)
			g_string_append_printf(text, "%s%s", i ? ", " : "", same_file ? colon + 1 : line);
	}
	if (lines->len > MOST_LINES_NAMED)
		g_string_append_printf(text, " and %u more", lines->len - MOST_LINES_NAMED);
	return cell_text(lines->len > 1 ? text->str : words_source(own));
}

static Cell
in_all_runs(double figure, Bounds bounds, RunCount runs)
{
	Cell cell = { .figure = figure_capped(figure * (double)runs.count) };
	bounds_add(&cell.bounds, bounds, runs.bounds);
	return cell;
}

static void
add_kernel(Table *table, const Costs *costs, const HloInstr *kernel)
{
	RunCount runs = view_runs(table->view)[kernel->computation->id];
	Cost cost = costs_of_instr(costs, kernel);
	double cycles = kernel_estimated_cycles(kernel);
	json_t *lines = json_array();
	Cell *cells = table_add(table, kernel);
	cells[FLOPS] = in_all_runs(cost.of[COST_FLOPS], cost.bounds[COST_FLOPS], runs);
	cells[BYTES] = in_all_runs(cost.of[COST_BYTES], cost.bounds[COST_BYTES], runs);
	cells[RUNS] = cell_within((double)runs.count, runs.bounds);
	cells[CYCLES] = in_all_runs(MAX(cycles, 0), bounds_exactly(MAX(cycles, 0)), runs);
	cells[TIME] = cell_of_time(table->view, kernel);
	cells[KIND] = cell_text(kernel_kind(kernel));
	cells[CONTENTS] = cell_text(costs_are_declared(costs, kernel) ? "(its cost is as it declares)"
	                                                              : kernel_contents(kernel));
	cells[LINES] = lines_of(table->view, kernel, lines);
	cells[DETAILS].json = json_pack("{s:o, s:o, s:b}", "sources", lines, "estimated_cycles",
	                                cycles < 0 ? json_null() : json_of_figure(cells[CYCLES].figure),
	                                "declared", costs_are_declared(costs, kernel));
	table_row(table, table->rows->len - 1)->key = cells[KIND].text;
	if (cycles >= 0)
		table->columns[CYCLES].heading = "XLA's cycles";
}

static const HloInstr *
loop_around(RevisionView *view, const HloInstr *instr)
{
	do
		instr = call_graph_only_caller(view_calls(view), instr->computation);
	while (instr && instr->op != HLO_WHILE);
	return instr;
}

static GArray *
find_tiny(RevisionView *view, const Table *kernels)
{
	GArray *loops = g_array_new(FALSE, FALSE, sizeof(TinyKernels));
	g_autofree guint *place = g_new0(guint, hlo_module_instr_ids(view->module));
	for (guint i = 0; i < kernels->rows->len; i++) {
		const Row *row = table_row(kernels, i);
		const HloInstr *loop = loop_around(view, row->instr);
		if (!loop)
			continue;
		if (!place[loop->id]) {
			g_array_append_vals(
			    loops,
			    &(TinyKernels){ loop,
			                    .trips = view_runs(view)[loop->called[HLO_WHILE_BODY]->id] },
			    1);
			place[loop->id] = loops->len;
		}
		TinyKernels *tally = &g_array_index(loops, TinyKernels, place[loop->id] - 1);
		tally->n_kernels++;
		tally->n_tiny += costs_of_instr(view_costs(view, NULL), row->instr).bounds[COST_BYTES].most <
		                 TINY_KERNEL_BYTES;
	}
	for (guint i = loops->len; i-- > 0;) {
		TinyKernels tally = g_array_index(loops, TinyKernels, i);
		if (tally.n_tiny < FEWEST_TINY_KERNELS || 2 * tally.n_tiny <= tally.n_kernels ||
		    (double)tally.n_tiny * tally.trips.bounds.most < FEWEST_TINY_LAUNCHES)
			g_array_remove_index(loops, i);
	}
	return loops;
}

static void
drop_empty_columns(Table *table)
{
	for (size_t column = CONTENTS; column <= LINES; column++) {
		bool any = false;
		for (guint i = 0; i < table->rows->len; i++)
			any |= table_row(table, i)->cells[column].text != NULL;
		table->columns[column].heading = any ? table->columns[column].heading : NULL;
	}
}

bool
ask_kernels(RevisionView *view, Groups groups, KernelRanking ranking, KernelsAnswer *answer, GError **error)
{
	*answer = (KernelsAnswer){ view, TABLE_IN(view, columns), TABLE_IN(view, columns), groups,
		                   .is_final = hlo_module_is_scheduled(view->module) };
	answer->kernels->columns[TIME] = answer->transfers->columns[TIME] = column_of_time(view);
	const Costs *costs = view_costs(view, error);
	if (!costs)
		return false;
	g_autoptr(GPtrArray) launches = launches_in_order(view->module);
	for (guint i = 0; i < launches->len; i++) {
		if (hlo_interrupted(error))
			return false;
		add_kernel(launch_of(launches->pdata[i]) == LAUNCH_KERNEL ? answer->kernels
		                                                          : answer->transfers,
		           costs, launches->pdata[i]);
	}
	Table *kernels = answer->kernels;
	answer->count = kernels->rows->len;
	for (guint i = 0; i < kernels->rows->len; i++)
		cell_add(&answer->launches, table_row(kernels, i)->cells[RUNS]);
	answer->tiny = find_tiny(view, kernels);
	drop_empty_columns(kernels);
	drop_empty_columns(answer->transfers);
	answer->transfers->columns[NAME].heading = "transfer";
	answer->transfers->columns[FLOPS].heading = answer->transfers->columns[KIND].heading = NULL;
	if (ranking != KERNELS_IN_ORDER)
		TABLE_SORT(kernels, ranking);
	const GroupColumn sums[] = {
		{ { "count", "kernels", .type = COLUMN_COUNT }, GROUP_SIZE },
		{ columns[FLOPS], FLOPS },
		{ columns[BYTES], BYTES },
		{ columns[RUNS], RUNS },
		{ { kernels->columns[CYCLES].heading ? "estimated_cycles" : NULL,
		    kernels->columns[CYCLES].heading, COLUMN_COUNT, .absent = "-" },
		  CYCLES },
		{ column_of_time(view), TIME },
	};
	return GROUPS_FILL(&answer->groups, kernels, sums, ranking, error);
}

void
kernels_answer_clear(KernelsAnswer *answer)
{
	g_clear_pointer(&answer->kernels, table_free);
	g_clear_pointer(&answer->transfers, table_free);
	g_clear_pointer(&answer->tiny, g_array_unref);
	groups_clear(&answer->groups);
}

int64_t
count_kernels(const HloModule *module)
{
	if (!hlo_module_is_scheduled(module))
		return -1;
	g_autoptr(GPtrArray) launches = launches_in_order(module);
	int64_t count = 0;
	for (guint i = 0; i < launches->len; i++)
		count += launch_of(launches->pdata[i]) == LAUNCH_KERNEL;
	return count;
}
