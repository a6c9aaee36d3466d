/* The report's tables of one revision. */
#include "ir/query.h"
#include "passes/analysis/collectives.h"
#include "passes/analysis/copies.h"
#include "passes/analysis/memory.h"
#include "repl/bounds.h"
#include "repl/cost.h"
#include "repl/report/chapter.h"
#include "viz/curve.h"
#include "viz/face.h"
#include "viz/report.h"

enum { MOST_ROWS = 150, MOST_RANKED_ROWS = 25, CURVE_COLUMNS = 400 };

#define CELLS(...) ((const char *const[]){ __VA_ARGS__, NULL })

static json_t *
json_of_cells(const char *const *cells)
{
	json_t *list = json_array();
	for (; *cells; cells++)
		json_array_append_new(list, report_text(*cells, REPORT_LINE_CHARACTERS));
	return list;
}

/* The name comes first and the source line last. Of the `columns` between, the first few hold numbers. */
static json_t *
new_table(int n_numeric, const char *const *columns)
{
	json_t *names = json_of_cells(columns);
	json_array_insert_new(names, 0, json_string("instruction"));
	json_array_append_new(names, json_string("source"));
	return json_pack("{s:[], s:o, s:i, s:[]}", "notes", "columns", names, "numeric", n_numeric, "rows");
}

static void
add_row(Chapter *chapter, json_t *table, const HloInstr *instr, const char *const *cells)
{
	g_autofree char *name = words_instr_name(instr), *source = words_source_line(instr);
	json_t *texts = json_of_cells(cells);
	json_array_insert_new(texts, 0, report_text(name, REPORT_LINE_CHARACTERS));
	json_array_append_new(texts, report_text(source ? source : "", REPORT_LINE_CHARACTERS));
	json_array_append_new(
	    json_object_get(table, "rows"),
	    json_pack("{s:i, s:o}", "instruction", (int)chapter_number(chapter, instr), "cells", texts));
}

G_GNUC_PRINTF(2, 3)
static void
add_note(json_t *table, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	g_autofree char *note = g_strdup_vprintf(format, args);
	va_end(args);
	json_array_append_new(json_object_get(table, "notes"), report_text(note, REPORT_LINE_CHARACTERS));
}

static json_t *
failed(json_t *table, const GError *error)
{
	add_note(table, "Not known: %s.", error->message);
	return table;
}

static void
note_left_out(json_t *table, size_t total)
{
	size_t shown = json_array_size(json_object_get(table, "rows"));
	if (shown < total)
		add_note(table, "The first %zu of %s rows are listed.", shown,
		         words_number((int64_t)total).text);
}

static json_t *
copies_table(Chapter *chapter, Survey *survey)
{
	json_t *table = new_table(2, CELLS("size", "runs", "from", "to", "made by"));
	g_autoptr(GArray) copies = copies_ranked(survey->module);
	for (size_t i = 0; i < MIN(copies->len, MOST_ROWS); i++) {
		const CopyCost *cost = &g_array_index(copies, CopyCost, i);
		g_autofree char *from = face_shape_text(cost->copy->operands[0]->shape),
		                *to = face_shape_text(cost->copy->shape);
		g_autofree char *maker = survey_maker(survey, cost->copy, NULL);
		add_row(chapter, table, cost->copy,
		        CELLS(words_bytes(cost->bytes).text, words_runs(cost->runs).text, from, to, maker));
	}
	CopyTotals totals = copies_totals(survey->module);
	add_note(table, "%s, moving %s in one run.", words_count(copies->len, "copy").text,
	         words_bounded_bytes(totals.bytes, totals.bounds).text);
	note_left_out(table, copies->len);
	return table;
}

static const char *
collective_verdict(const CollectiveRow *row)
{
	if (row->divergent)
		return "may hang";
	if (row->n_redundant == 0)
		return "";
	return row->n_redundant == row->instr->n_operands ? "redundant" : "partly redundant";
}

static json_t *
collectives_table(Chapter *chapter, Survey *survey)
{
	json_t *table = new_table(2, CELLS("size", "runs", "kind", "groups", "before", "after", "finding"));
	g_autoptr(GError) error = NULL;
	Replication *analysis = survey_replication(survey, &error);
	if (!analysis)
		return failed(table, error);
	g_autoptr(GArray) rows = collectives_list(analysis, replication_default_axis(analysis));
	for (size_t i = 0; i < MIN(rows->len, MOST_ROWS); i++) {
		const CollectiveRow *row = &g_array_index(rows, CollectiveRow, i);
		add_row(chapter, table, row->instr,
		        CELLS(words_bounded_bytes(row->bytes, row->bytes_bounds).text,
		              words_runs(row->runs).text, hlo_instr_opcode_name(row->instr), row->groups,
		              replication_state_text(analysis, row->before),
		              replication_state_text(analysis, row->after), collective_verdict(row)));
	}
	add_note(table, "%s, in the order in which they run.", words_count(rows->len, "collective").text);
	note_left_out(table, rows->len);
	return table;
}

static int
compare_shares(const void *a, const void *b)
{
	const double *first = ((const CostShare *)a)->cost.of, *second = ((const CostShare *)b)->cost.of;
	CostMeasure measure = first[COST_FLOPS] != second[COST_FLOPS] ? COST_FLOPS : COST_BYTES;
	return (first[measure] < second[measure]) - (first[measure] > second[measure]);
}

static json_t *
cost_table(Chapter *chapter, Survey *survey)
{
	json_t *table = new_table(
	    N_COST_MEASURES, CELLS(cost_measure_name(COST_FLOPS), cost_measure_name(COST_TRANSCENDENTALS),
	                           cost_measure_name(COST_BYTES), cost_measure_name(COST_SENT), "opcode"));
	g_autoptr(GError) error = NULL;
	const Costs *costs = survey_costs(survey, &error);
	if (!costs)
		return failed(table, error);
	g_autoptr(GArray) shares = costs_shares(costs, survey->module->entry, false);
	g_array_sort(shares, compare_shares);
	for (size_t i = 0; i < MIN(shares->len, MOST_RANKED_ROWS); i++) {
		const CostShare *share = &g_array_index(shares, CostShare, i);
		Cost cost = share->cost;
		add_row(chapter, table, share->instr,
		        CELLS(words_cost(cost, COST_FLOPS).text, words_cost(cost, COST_TRANSCENDENTALS).text,
		              words_cost(cost, COST_BYTES).text, words_cost(cost, COST_SENT).text,
		              hlo_instr_opcode_name(share->instr)));
	}
	Cost total = costs_of_computation(costs, survey->module->entry);
	add_note(table, "One run on one device: %s flops, %s transcendentals, %s accessed, %s sent.%s",
	         words_cost(total, COST_FLOPS).text, words_cost(total, COST_TRANSCENDENTALS).text,
	         words_cost(total, COST_BYTES).text, words_cost(total, COST_SENT).text,
	         cost_has_gap(total) ? " A ? stands for what is not known." : "");
	note_left_out(table, shares->len);
	return table;
}

static json_t *
json_of_curve(const Curve *curve)
{
	json_t *columns = json_array();
	size_t n_columns = MIN(curve->count, CURVE_COLUMNS);
	for (size_t i = 0; i < n_columns; i++)
		json_array_append_new(columns, json_integer(curve_column(curve, i, n_columns)));
	return columns;
}

static json_t *
memory_table(Chapter *chapter, Survey *survey)
{
	json_t *table = new_table(1, CELLS("size", "shape", "kind"));
	g_autoptr(GError) error = NULL;
	g_autoptr(Memory) memory = memory_estimate(survey->module, &error);
	if (!memory)
		return failed(table, error);
	for (size_t i = 0; i < MIN(memory->buffers->len, MOST_RANKED_ROWS); i++) {
		const MemoryBuffer *buffer = &g_array_index(memory->buffers, MemoryBuffer, i);
		g_autofree char *shape = face_shape_text(hlo_shape_leaf(buffer->instr->shape, buffer->leaf));
		add_row(chapter, table, buffer->instr,
		        CELLS(words_bytes(buffer->bytes).text, shape, buffer_kind_name(buffer->kind)));
	}
	json_object_set_new(table, "curve",
	                    json_of_curve(&(Curve){ .bytes = memory->curve, .count = memory->n_positions }));
	add_note(table, "An estimated peak of %s, over %s. The rows are the buffers alive there.",
	         words_bounded_bytes(memory->peak, memory->bounds).text,
	         hlo_module_is_scheduled(survey->module) ? "the schedule" : "the order of the text");
	if (survey->revision->buffer_bytes)
		add_note(table, "XLA's buffer assignment totals %s.",
		         words_bytes(survey->revision->buffer_bytes).text);
	note_left_out(table, memory->buffers->len);
	return table;
}

json_t *
chapter_tables(Chapter *chapter)
{
	Survey *survey = &chapter->surveys[SIDE_AFTER];
	json_t *tables = json_object();
	json_object_set_new(tables, "Copies", copies_table(chapter, survey));
	json_object_set_new(tables, "Collectives", collectives_table(chapter, survey));
	json_object_set_new(tables, "Cost", cost_table(chapter, survey));
	json_object_set_new(tables, "Memory", memory_table(chapter, survey));
	return tables;
}
