/* Patience diff: lines that occur once in each text anchor it. Nearly every line of HLO does, so it takes
 * about linear time however much has changed. */
#include "history/diff/text_diff.h"

#include "history/match/buckets.h"

enum {
	CONTEXT = 3,
	DEEPEST = 8, /* searches for anchors between anchors */
};

typedef struct {
	HloText text; /* with its line end */
	bool kept;
} Line;

/* By Side. */
typedef struct {
	Line *begin[2], *end[2];
} Stretch;

static GArray *
split_lines(GBytes *bytes)
{
	GArray *lines = g_array_sized_new(FALSE, FALSE, sizeof(Line), 1);
	size_t size;
	const char *text = g_bytes_get_data(bytes, &size);
	for (size_t at = 0; at < size;) {
		const char *newline = memchr(text + at, '\n', size - at);
		Line line = { .text = { text + at,
			                newline ? (size_t)(newline - text) + 1 - at : size - at } };
		g_array_append_val(lines, line);
		at += line.text.n;
	}
	return lines;
}

static bool
has_both_sides(const Stretch *stretch)
{
	return stretch->begin[BEFORE] < stretch->end[BEFORE] && stretch->begin[AFTER] < stretch->end[AFTER];
}

static bool
keep_if_equal(Line *before, Line *after)
{
	return before->kept = after->kept = hlo_text_equal(before->text, after->text);
}

static void
keep_equal_ends(Stretch *stretch)
{
	while (has_both_sides(stretch) && keep_if_equal(stretch->begin[BEFORE], stretch->begin[AFTER])) {
		stretch->begin[BEFORE]++;
		stretch->begin[AFTER]++;
	}
	while (has_both_sides(stretch) && keep_if_equal(stretch->end[BEFORE] - 1, stretch->end[AFTER] - 1)) {
		stretch->end[BEFORE]--;
		stretch->end[AFTER]--;
	}
}

typedef struct Anchor Anchor;
struct Anchor {
	Line *before, *after;
	const Anchor *previous;
};

/* The last of the longest chain of unique lines that stand in the same order in both texts, or NULL. It lives
 * in the buckets' arena. */
static const Anchor *
find_anchors(const Stretch *stretch, Buckets *buckets)
{
	for (Side side = BEFORE; side <= AFTER; side++)
		for (Line *line = stretch->begin[side]; line < stretch->end[side]; line++)
			buckets_add(buckets, side, hlo_hash_bytes(line->text.at, line->text.n), line);

	g_autofree const Anchor **best_ends = g_new(const Anchor *, buckets->all->len);
	size_t longest = 0;
	for (guint i = 0; i < buckets->all->len; i++) {
		const Bucket *bucket = buckets->all->pdata[i];
		if (!bucket_is_pair(bucket))
			continue;
		Line *before = bucket->entries[BEFORE]->item, *after = bucket->entries[AFTER]->item;
		size_t low = 0, high = longest;
		while (low < high) {
			size_t middle = low + (high - low) / 2;
			if (best_ends[middle]->after < after)
				low = middle + 1;
			else
				high = middle;
		}
		Anchor *anchor = hlo_arena_new(&buckets->arena, Anchor, 1);
		*anchor = (Anchor){ before, after, low ? best_ends[low - 1] : NULL };
		best_ends[low] = anchor;
		longest = MAX(longest, low + 1);
	}
	return longest ? best_ends[longest - 1] : NULL;
}

static void
keep_common_lines(Stretch stretch, int depth)
{
	keep_equal_ends(&stretch);
	if (!has_both_sides(&stretch) || depth == DEEPEST)
		return;
	g_auto(Buckets) buckets = buckets_new();
	const Anchor *anchor = find_anchors(&stretch, &buckets);
	if (!anchor)
		return;
	for (; anchor; anchor = anchor->previous) {
		keep_if_equal(anchor->before, anchor->after);
		keep_common_lines((Stretch){ { anchor->before + 1, anchor->after + 1 },
		                             { stretch.end[BEFORE], stretch.end[AFTER] } },
		                  depth + 1);
		stretch.end[BEFORE] = anchor->before;
		stretch.end[AFTER] = anchor->after;
	}
	keep_common_lines(stretch, depth + 1);
}

/* A line of the diff. The numbers count the lines of each text that come before it. */
typedef struct {
	char sign;
	HloText text;
	guint before, after;
} Row;

static GArray *
list_rows(const GArray *before, const GArray *after)
{
	GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
	for (guint i = 0, j = 0; i < before->len || j < after->len;) {
		Row row = { ' ', { 0 }, i, j };
		if (i < before->len && !g_array_index(before, Line, i).kept)
			row.sign = '-';
		else if (j < after->len && !g_array_index(after, Line, j).kept)
			row.sign = '+';
		row.text = row.sign == '+' ? g_array_index(after, Line, j).text
		                           : g_array_index(before, Line, i).text;
		i += row.sign != '+';
		j += row.sign != '-';
		g_array_append_val(rows, row);
	}
	return rows;
}

static bool
is_wanted(const Row *first, const Row *last, const WantedLines *wanted)
{
	for (const Row *row = first; wanted && row <= last; row++) {
		if (row->sign == '-' &&
		    g_hash_table_contains(wanted->before, GUINT_TO_POINTER(row->before + 1)))
			return true;
		if (row->sign == '+' &&
		    g_hash_table_contains(wanted->after, GUINT_TO_POINTER(row->after + 1)))
			return true;
	}
	return !wanted;
}

static void
append_hunk(GString *out, const Row *first, const Row *last)
{
	guint old_lines = last->before + (last->sign != '+') - first->before;
	guint new_lines = last->after + (last->sign != '-') - first->after;
	g_string_append_printf(out, "@@ -%u,%u +%u,%u @@\n", first->before + (old_lines > 0), old_lines,
	                       first->after + (new_lines > 0), new_lines);
	for (const Row *row = first; row <= last; row++) {
		g_string_append_c(out, row->sign);
		g_string_append_len(out, row->text.at, (gssize)row->text.n);
		if (row->text.at[row->text.n - 1] != '\n')
			g_string_append(out, "\n\\ No newline at end of file\n");
	}
}

static void
append_hunks(GString *out, const Row *rows, size_t count, const WantedLines *wanted)
{
	for (size_t start = 0; start < count; start++) {
		if (rows[start].sign == ' ')
			continue;
		size_t end = start;
		for (size_t i = start; i < count && i <= end + (size_t)2 * CONTEXT + 1; i++)
			if (rows[i].sign != ' ')
				end = i;
		const Row *first = &rows[start - MIN(start, CONTEXT)],
		          *last = &rows[MIN(end + CONTEXT, count - 1)];
		if (is_wanted(first, last, wanted))
			append_hunk(out, first, last);
		start = end;
	}
}

void
text_diff_append(GString *out, GBytes *before, GBytes *after, const WantedLines *wanted)
{
	g_autoptr(GArray) old_lines = split_lines(before);
	g_autoptr(GArray) new_lines = split_lines(after);
	Line *old = (Line *)old_lines->data, *new = (Line *)new_lines->data;
	keep_common_lines((Stretch){ { old, new }, { old + old_lines->len, new + new_lines->len } }, 0);
	g_autoptr(GArray) rows = list_rows(old_lines, new_lines);
	append_hunks(out, (Row *)rows->data, rows->len, wanted);
}
