/* A dump has no text of the program, so a line is known by what it does: its primitives, their shapes and
 * their columns. Lines of one function that do much the same are paired first, the most alike before the
 * others. A line that was rewritten is then known by its place between those. Last come lines that went to
 * another function. */
#include "repl/model/source/line_match.h"

/* More pairs than this are compared only within a band around the same position. */
enum { MOST_PAIRS = 1000000 };

#define ALIKE 0.5
#define NEARLY_SAME 0.8

typedef struct {
	MatchedLine *before, *after;
	double likeness;
	int64_t distance; /* between their positions in their functions */
} LinePair;

/* Some lines that stand together in an array. */
typedef struct {
	MatchedLine **at;
	size_t n;
} LineRun;

static double
likeness_of(const MatchedLine *a, const MatchedLine *b)
{
	guint n_shared = 0;
	GHashTableIter all;
	g_hash_table_iter_init(&all, a->features);
	for (void *feature; g_hash_table_iter_next(&all, &feature, NULL);)
		n_shared += g_hash_table_contains(b->features, feature);
	return (double)n_shared /
	       MAX(g_hash_table_size(a->features) + g_hash_table_size(b->features) - n_shared, 1);
}

static int
likeliest_first(const void *left, const void *right)
{
	const LinePair *a = left, *b = right;
	if (a->likeness != b->likeness)
		return a->likeness < b->likeness ? 1 : -1;
	return (a->distance > b->distance) - (a->distance < b->distance);
}

static void
pair_up(MatchedLine *before, MatchedLine *after)
{
	if (before->other || after->other)
		return;
	before->other = after;
	after->other = before;
}

static void
pair_alike(LineRun before, LineRun after, double least)
{
	g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(LinePair));
	size_t band = MOST_PAIRS / MAX(before.n, 1);
	for (size_t i = 0; i < before.n; i++) {
		for (size_t j = i > band ? i - band : 0;
		     !before.at[i]->other && j < MIN(after.n, i + band + 1); j++) {
			LinePair pair = { before.at[i], after.at[j],
				          after.at[j]->other ? 0 : likeness_of(before.at[i], after.at[j]),
				          ABS((int64_t)i - (int64_t)j) };
			if (pair.likeness > 0 && pair.likeness >= least)
				g_array_append_val(pairs, pair);
		}
	}
	g_array_sort(pairs, likeliest_first);
	for (guint i = 0; i < pairs->len; i++)
		pair_up(g_array_index(pairs, LinePair, i).before, g_array_index(pairs, LinePair, i).after);
}

/* The unpaired lines from position `first` on, up to the next paired one. */
static LineRun
gap_at(LineRun lines, size_t first)
{
	LineRun gap = { lines.at + first, 0 };
	while (first + gap.n < lines.n && !gap.at[gap.n]->other)
		gap.n++;
	return gap;
}

static void
pair_gaps(LineRun before, LineRun after)
{
	g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
	for (size_t j = 0; j < after.n; j++)
		g_hash_table_insert(positions, after.at[j], GSIZE_TO_POINTER(j + 1));
	for (size_t i = 0; i < before.n;) {
		LineRun old = gap_at(before, i);
		LineRun new = gap_at(
		    after, i ? GPOINTER_TO_SIZE(g_hash_table_lookup(positions, before.at[i - 1]->other)) : 0);
		for (size_t k = 0; old.n == new.n &&k < old.n; k++)
			pair_up(old.at[k], new.at[k]);
		pair_alike(old, new, 0);
		i += old.n + 1;
	}
}

/* Where each run has one file, it is the same, whatever its name. */
static int
compare_functions(const MatchedLine *a, const MatchedLine *b, bool by_file)
{
	int sign = by_file ? strcmp(a->frame->file, b->frame->file) : 0;
	return sign ? sign : g_strcmp0(a->frame->at.function, b->frame->at.function);
}

static int
compare_lines(const void *left, const void *right)
{
	const MatchedLine *a = *(MatchedLine *const *)left, *b = *(MatchedLine *const *)right;
	int sign = compare_functions(a, b, true);
	return sign ? sign
	            : (a->frame->at.line > b->frame->at.line) - (a->frame->at.line < b->frame->at.line);
}

static bool
spans_files(LineRun lines)
{
	return lines.n && lines.at[0]->frame->file != lines.at[lines.n - 1]->frame->file;
}

static LineRun
function_at(LineRun lines, size_t first)
{
	LineRun function = { lines.at + first, 1 };
	while (first + function.n < lines.n &&
	       compare_functions(function.at[0], function.at[function.n], true) == 0)
		function.n++;
	return function;
}

void
match_lines(GPtrArray *before, GPtrArray *after)
{
	g_ptr_array_sort(before, compare_lines);
	g_ptr_array_sort(after, compare_lines);
	LineRun old = { (MatchedLine **)before->pdata, before->len },
	        new = { (MatchedLine **)after->pdata, after->len };
	bool by_file = spans_files(old) || spans_files(new);
	for (size_t i = 0, j = 0; i < old.n && j < new.n;) {
		LineRun a = function_at(old, i), b = function_at(new, j);
		int sign = compare_functions(a.at[0], b.at[0], by_file);
		if (sign == 0) {
			pair_alike(a, b, ALIKE);
			pair_gaps(a, b);
		}
		i += sign <= 0 ? a.n : 0;
		j += sign >= 0 ? b.n : 0;
	}
	pair_alike(old, new, NEARLY_SAME);
}
