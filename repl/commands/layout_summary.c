#include "repl/commands/layout_summary.h"

#include "ir/layout_words.h"
#include "passes/layout/state.h"
#include "repl/words.h"

enum { MOST_ROWS = 12 };

/* The array-shaped instructions that have one layout. */
typedef struct {
	const HloLayout *layout;
	int64_t count;
	const HloInstr *largest;
} Tally;

typedef struct {
	GArray *tallies; /* of Tally, the commonest first */
	int64_t n_ordered, n_row_major, n_unwritten, n_flat, n_undecided;
	const Trace *under_way;
} LayoutCensus;

static int
compare_tallies(const void *a, const void *b)
{
	const Tally *x = a, *y = b;
	if (x->count != y->count)
		return x->count > y->count ? -1 : 1;
	return strcmp(x->layout->text, y->layout->text);
}

static void
count_array(LayoutCensus *census, GHashTable *rows, const HloInstr *instr)
{
	const HloShape *shape = instr->shape;
	if (shape->rank < 2 && shape->layout == shape->layout->bare) {
		census->n_flat++;
		return;
	}
	if (census->under_way && is_ordered(shape) && layout_solves(census->under_way, instr)) {
		const HloLayout *so_far = layout_state(census->under_way, instr, 0).layout;
		census->n_undecided += !so_far;
		if (!so_far)
			return;
		shape = hlo_shape_with_layout(shape, so_far);
	}
	census->n_ordered++;
	census->n_row_major += shape->layout->bare == hlo_layout_row_major(shape->rank);
	census->n_unwritten += !shape->has_layout;
	guint row = GPOINTER_TO_UINT(g_hash_table_lookup(rows, shape->layout));
	if (!row) {
		Tally first = { .layout = shape->layout, .largest = instr };
		row = g_array_append_val(census->tallies, first)->len;
		g_hash_table_insert(rows, (void *)shape->layout, GUINT_TO_POINTER(row));
	}
	Tally *tally = &g_array_index(census->tallies, Tally, row - 1);
	tally->count++;
	if (shape->bytes > tally->largest->shape->bytes)
		tally->largest = instr;
}

static LayoutCensus
take_census(const HloModule *module, const Trace *under_way)
{
	LayoutCensus census = { .tallies = g_array_new(FALSE, FALSE, sizeof(Tally)), .under_way = under_way };
	g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			if (hlo_shape_is_array(instr->shape))
				count_array(&census, rows, instr);
	g_array_sort(census.tallies, compare_tallies);
	return census;
}

static int64_t
count_arrays(const LayoutCensus *census)
{
	return census->n_ordered + census->n_flat + census->n_undecided;
}

static void
add_fields(Output *out, const LayoutCensus *census)
{
	json_t *layouts = json_array();
	for (guint i = 0; i < census->tallies->len; i++) {
		const Tally *tally = &g_array_index(census->tallies, Tally, i);
		json_array_append_new(
		    layouts, json_pack("{so sI so}", "layout", json_of_text(tally->layout->text), "count",
		                       (json_int_t)tally->count, "largest", json_of_instr(tally->largest)));
	}
	out_field(out, "arrays", json_integer(count_arrays(census)));
	out_field(out, "undecided", json_integer(census->n_undecided));
	out_field(out, "not_row_major", json_integer(census->n_ordered - census->n_row_major));
	out_field(out, "layouts", layouts);
}

static void
print_rows(Output *out, const GArray *tallies)
{
	guint shown = MIN(tallies->len, MOST_ROWS);
	int width = 0;
	for (guint i = 0; i < shown; i++)
		width = MAX(width, (int)strlen(g_array_index(tallies, Tally, i).layout->text));
	for (guint i = 0; i < shown; i++) {
		const Tally *tally = &g_array_index(tallies, Tally, i);
		g_autoptr(GString) words = g_string_new(NULL);
		hlo_layout_append_words(words, tally->layout);
		g_autofree char *name = words_instr_name(tally->largest);
		out_text(out, "%8s  %-*s  %s", words_number(tally->count).text, width, tally->layout->text,
		         words->str);
		out_styled(out, STYLE_FAINT, "  (largest: %s)\n", name);
	}
	if (shown < tallies->len)
		out_styled(out, STYLE_FAINT, "... and %s; --json gives them all\n",
		           words_count(tallies->len - shown, "rarer layout").text);
}

void
out_layout_summary(Output *out, const HloModule *module, const Trace *under_way)
{
	LayoutCensus census = take_census(module, under_way);
	add_fields(out, &census);
	out_text(out, "%s, %s not row-major", words_count(count_arrays(&census), "array").text,
	         words_number(census.n_ordered - census.n_row_major).text);
	if (under_way)
		out_text(out, ", %s undecided so far", words_number(census.n_undecided).text);
	if (census.n_unwritten)
		out_text(out, ", %s with no layout written", words_number(census.n_unwritten).text);
	out_text(out, "\n");
	print_rows(out, census.tallies);
	if (census.n_flat)
		out_text(out, "%8s  of rank 0 or 1, which have only one order\n",
		         words_number(census.n_flat).text);
	g_array_unref(census.tallies);
}
