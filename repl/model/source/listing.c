#include "repl/model/source/listing.h"

#include "repl/model/source/files.h"

/* A longer file is shown only around the lines that cost something. */
enum { SHORT_FILE = 60, CONTEXT_LINES = 2 };

enum { NUMBER = N_FIGURES, TEXT, N_COLUMNS };

static void
source_file_free(void *data)
{
	SourceFile *file = data;
	program_text_clear(&file->text);
	g_clear_pointer(&file->lines, table_free);
	g_free(file);
}

/* The figures of one file, by line. */
typedef struct {
	const HloFrame *frame;
	GTree *lines; /* from a number to N_FIGURES cells */
} FileFigures;

static int
compare_numbers(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
	return (GPOINTER_TO_INT(a) > GPOINTER_TO_INT(b)) - (GPOINTER_TO_INT(a) < GPOINTER_TO_INT(b));
}

static void
file_figures_free(void *figures)
{
	g_tree_unref(((FileFigures *)figures)->lines);
	g_free(figures);
}

static FileFigures *
figures_of_file(GHashTable *files, const HloFrame *frame)
{
	FileFigures *figures = g_hash_table_lookup(files, frame->at.file);
	if (!figures) {
		figures = g_new(FileFigures, 1);
		*figures = (FileFigures){ frame, g_tree_new_full(compare_numbers, NULL, NULL, g_free) };
		g_hash_table_insert(files, (void *)frame->at.file, figures);
	}
	return figures;
}

static Cell *
cells_of_line(GTree *lines, int64_t number)
{
	void *key = GINT_TO_POINTER(CLAMP(number, 0, G_MAXINT - CONTEXT_LINES));
	if (!g_tree_lookup(lines, key))
		g_tree_insert(lines, key, g_new0(Cell, N_FIGURES));
	return g_tree_lookup(lines, key);
}

static void
add_figures(Cell *sums, const Cell *cells)
{
	for (Figure i = 0; i < N_FIGURES; i++)
		cell_add(&sums[i], cells[i]);
}

/* The frame under which a row is listed: its user's line, or with `only` its innermost in that file. */
static const HloFrame *
listed_frame(const Row *row, const char *only)
{
	const HloFrame *stack = row->argument ? NULL : row_provenance(row).stack,
	               *lead = hlo_frame_lead(stack);
	if (!only)
		return lead && !lead->in_library ? lead : NULL;
	while (stack && stack->at.file != only)
		stack = stack->caller;
	return stack;
}

static Table *
new_listing(const Cell *totals)
{
	Column columns[N_COLUMNS] = {
		[NUMBER] = { "line", "line", .type = COLUMN_LINE },
		[TEXT] = { "text", "", .type = COLUMN_TEXT },
	};
	memcpy(columns, figure_columns, sizeof figure_columns);
	for (Figure i = 0; i < N_FIGURES; i++) {
		columns[i].heading = totals[i].bounds.most > 0 ? columns[i].heading : NULL;
		columns[i].absent = "";
	}
	return TABLE_OF(columns);
}

static void
add_line(SourceFile *file, int64_t number, const Cell *figures, int64_t n_lines)
{
	Cell *cells = table_add(file->lines, NULL);
	if (figures)
		add_figures(cells, figures);
	cells[NUMBER] = cell_exactly((double)number);
	if (figures)
		table_row(file->lines, file->lines->rows->len - 1)->filter =
		    hlo_intern_printf("source=%s:%" PRId64, file->name, number);
	if (number < 1 || number > n_lines)
		return;
	g_autoptr(GString) text = g_string_new(file->text.lines[number - 1]);
	g_string_replace(text, "\t", "    ", 0);
	cells[TEXT] = cell_text(text->str);
}

static void
list_lines(SourceFile *file, GTree *figures, const Cell *totals, bool whole)
{
	file->lines = new_listing(totals);
	int64_t n_lines = file->shows_text ? g_strv_length(file->text.lines) : 0, next = 1, until = 0;
	int64_t context = whole || n_lines <= SHORT_FILE ? n_lines : CONTEXT_LINES;
	for (GTreeNode *node = g_tree_node_first(figures); node; node = g_tree_node_next(node)) {
		int64_t number = GPOINTER_TO_INT(g_tree_node_key(node));
		const Cell *cells = g_tree_node_value(node);
		for (; next < number && next <= n_lines; next++)
			if (next <= until || next >= number - context)
				add_line(file, next, NULL, n_lines);
		add_line(file, number, cells, n_lines);
		next = number + 1;
		until = number + context;
		for (Figure i = 0; i < N_FIGURES; i++)
			file->weight += totals[i].figure > 0 ? cells[i].figure / totals[i].figure : 0;
	}
	for (; next <= MIN(n_lines, until); next++)
		add_line(file, next, NULL, n_lines);
}

static int
costliest_first(const void *left, const void *right)
{
	const SourceFile *a = *(SourceFile *const *)left, *b = *(SourceFile *const *)right;
	return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight)
	                              : strcmp(a->named, b->named);
}

static void
list_files(const Table *rows, GHashTable *frames, const HloFrame *only, SourceQuestion question,
           SourceAnswer *answer)
{
	g_autoptr(GHashTable) files = g_hash_table_new_full(NULL, NULL, NULL, file_figures_free);
	Cell totals[N_FIGURES] = { 0 }, elsewhere[N_FIGURES] = { 0 };
	if (only)
		figures_of_file(files, only);
	for (guint i = 0; i < rows->rows->len; i++) {
		const Row *row = table_row(rows, i);
		const HloFrame *frame = listed_frame(row, only ? only->at.file : NULL);
		add_figures(totals, row->cells);
		add_figures(frame ? cells_of_line(figures_of_file(files, frame)->lines, frame->at.line)
		                  : elsewhere,
		            row->cells);
	}
	g_autoptr(GList) all = g_hash_table_get_values(files);
	for (const GList *item = all; item; item = item->next) {
		const FileFigures *figures = item->data;
		const char *named = figures->frame->at.file;
		g_autoptr(GHashTable) none = g_hash_table_new(NULL, NULL);
		GHashTable *own = g_hash_table_lookup(frames, named);
		SourceFile *file = g_new(SourceFile, 1);
		*file = (SourceFile){
			figures->frame->file, named,
			.text = question.hides_text
			            ? (ProgramText){ .fault = g_strconcat(figures->frame->file,
			                                                  ", without its text", NULL) }
			            : program_text_read(rows->view, named, question.file, own ? own : none)
		};
		file->shows_text = file->text.lines && (!file->text.fault || question.force);
		list_lines(file, figures->lines, totals, question.whole);
		g_ptr_array_add(answer->files, file);
	}
	g_ptr_array_sort(answer->files, costliest_first);
	answer->elsewhere = TABLE_OF(figure_columns);
	add_figures(table_add(answer->elsewhere, NULL), elsewhere);
}

/* Text leaves out the columns that would hold only zeros. */
static bool
group_instead(Table *rows, Groups *groups, GError **error)
{
	GroupColumn sums[N_FIGURES];
	Cell totals[N_FIGURES] = { 0 };
	for (guint i = 0; i < rows->rows->len; i++)
		add_figures(totals, table_row(rows, i)->cells);
	for (Figure i = 0; i < N_FIGURES; i++) {
		sums[i] = (GroupColumn){ figure_columns[i], (int)i };
		sums[i].column.absent = "";
		sums[i].column.heading = totals[i].bounds.most > 0 ? figure_columns[i].heading : NULL;
	}
	if (!GROUPS_FILL(groups, rows, sums,
	                 totals[FIGURE_TIME].figure > 0    ? FIGURE_TIME
	                 : totals[FIGURE_FLOPS].figure > 0 ? FIGURE_FLOPS
	                                                   : FIGURE_ACCESSED,
	                 error))
		return false;
	for (guint i = 0; i < groups->rows->rows->len; i++) {
		Row *group = table_row(groups->rows, i);
		group->minor = true;
		for (Figure k = 0; k < N_FIGURES; k++)
			group->minor &= group->cells[k].bounds.most == 0;
	}
	return true;
}

bool
ask_source(RevisionView *view, SourceQuestion question, SourceAnswer *answer, GError **error)
{
	*answer = (SourceAnswer){ .files = g_ptr_array_new_with_free_func(source_file_free) };
	g_autoptr(GHashTable) frames = frames_by_file(view);
	const HloFrame *only = question.file ? find_source_file(frames, question.file, error) : NULL;
	g_autoptr(Table) rows = only || !question.file ? ask_figures(view, error) : NULL;
	if (!rows)
		return false;
	if (only || hlo_source_kinds(view_provenances(view)).user_lines) {
		list_files(rows, frames, only, question, answer);
		return !hlo_interrupted(error);
	}
	answer->groups = groups_choose(view, BY_SOURCE, NULL);
	return group_instead(rows, &answer->groups, error);
}

void
source_answer_clear(SourceAnswer *answer)
{
	g_clear_pointer(&answer->files, g_ptr_array_unref);
	g_clear_pointer(&answer->elsewhere, table_free);
	groups_clear(&answer->groups);
}
