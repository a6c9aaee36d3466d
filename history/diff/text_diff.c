/* Patience diff: lines that occur once in each text anchor it. Nearly every line of HLO does, so it takes
 * about linear time however much has changed. */
#include "history/diff/text_diff.h"

#include "history/diff/diff.h"
#include "history/match/buckets.h"

enum {
	CONTEXT = 3,
	DEEPEST = 8, /* searches for anchors between anchors */
};

typedef struct {
	HloText text; /* with its line end */
	bool kept;
} TextLine;

/* By MatchSide. */
typedef struct {
	TextLine *begin[2], *end[2];
} LineRanges;

static GArray *
split_lines(GBytes *bytes)
{
	GArray *lines = g_array_sized_new(FALSE, FALSE, sizeof(TextLine), 1);
	size_t size;
	const char *text = g_bytes_get_data(bytes, &size);
	for (size_t at = 0; at < size;) {
		const char *newline = memchr(text + at, '\n', size - at);
		TextLine line = { .text = { text + at,
			                    newline ? (size_t)(newline - text) + 1 - at : size - at } };
		g_array_append_val(lines, line);
		at += line.text.n;
	}
	return lines;
}

static bool
has_both_sides(const LineRanges *ranges)
{
	return ranges->begin[BEFORE] < ranges->end[BEFORE] && ranges->begin[AFTER] < ranges->end[AFTER];
}

static bool
keep_if_equal(TextLine *before, TextLine *after)
{
	return before->kept = after->kept = hlo_text_equal(before->text, after->text);
}

static void
keep_equal_ends(LineRanges *ranges)
{
	while (has_both_sides(ranges) && keep_if_equal(ranges->begin[BEFORE], ranges->begin[AFTER])) {
		ranges->begin[BEFORE]++;
		ranges->begin[AFTER]++;
	}
	while (has_both_sides(ranges) && keep_if_equal(ranges->end[BEFORE] - 1, ranges->end[AFTER] - 1)) {
		ranges->end[BEFORE]--;
		ranges->end[AFTER]--;
	}
}

/* Of the lines that occur once on each side, keeps the most that stand in one order, and then looks between
 * them. */
static void
keep_common_lines(LineRanges ranges, int depth)
{
	keep_equal_ends(&ranges);
	if (!has_both_sides(&ranges) || depth == DEEPEST)
		return;
	g_auto(Buckets) buckets = { 0 };
	for (MatchSide side = BEFORE; side <= AFTER; side++)
		for (TextLine *line = ranges.begin[side]; line < ranges.end[side]; line++)
			buckets_add(&buckets, side, hlo_hash_bytes(line->text.at, line->text.n), line);
	TextLine **unique = hlo_arena_new(&buckets.arena, TextLine *, buckets.table.used);
	uint64_t *places_after = hlo_arena_new(&buckets.arena, uint64_t, buckets.table.used);
	size_t count = 0;
	for (const Bucket *bucket = buckets.first; bucket; bucket = bucket->next) {
		if (!bucket_is_pair(bucket))
			continue;
		unique[count] = bucket->items[BEFORE]->data;
		places_after[count++] =
		    (uint64_t)((TextLine *)bucket->items[AFTER]->data - ranges.begin[AFTER]);
	}
	g_autofree bool *is_anchor = longest_rising_subsequence(places_after, count);
	for (size_t i = count; i-- > 0;) {
		if (!is_anchor[i])
			continue;
		TextLine *before = unique[i], *after = ranges.begin[AFTER] + places_after[i];
		keep_if_equal(before, after);
		keep_common_lines(
		    (LineRanges){ { before + 1, after + 1 }, { ranges.end[BEFORE], ranges.end[AFTER] } },
		    depth + 1);
		ranges.end[BEFORE] = before;
		ranges.end[AFTER] = after;
	}
	if (count)
		keep_common_lines(ranges, depth + 1);
}

/* A line of the diff. The numbers count the lines of each text that come before it. */
typedef struct {
	char sign;
	HloText text;
	guint before, after;
	bool is_wanted;
} HunkLine;

static GArray *
list_rows(const GArray *before, const GArray *after, const WantedLines *wanted)
{
	GArray *rows = g_array_new(FALSE, FALSE, sizeof(HunkLine));
	const TextLine *old = (TextLine *)before->data, *new = (TextLine *)after->data;
	for (guint i = 0, j = 0; i < before->len || j < after->len;) {
		HunkLine row = { .sign = ' ', .before = i, .after = j };
		if (i < before->len && !old[i].kept) {
			row.sign = '-';
			row.is_wanted =
			    !wanted || g_hash_table_contains(wanted->before, GUINT_TO_POINTER(i + 1));
		} else if (j < after->len && !new[j].kept) {
			row.sign = '+';
			row.is_wanted =
			    !wanted || g_hash_table_contains(wanted->after, GUINT_TO_POINTER(j + 1));
		}
		row.text = row.sign == '+' ? new[j].text : old[i].text;
		i += row.sign != '+';
		j += row.sign != '-';
		g_array_append_val(rows, row);
	}
	return rows;
}

static void
append_hunk(GString *out, const HunkLine *first, const HunkLine *last)
{
	guint old_lines = last->before + (last->sign != '+') - first->before;
	guint new_lines = last->after + (last->sign != '-') - first->after;
	g_string_append_printf(out, "@@ -%u,%u +%u,%u @@\n", first->before + (old_lines > 0), old_lines,
	                       first->after + (new_lines > 0), new_lines);
	for (const HunkLine *row = first; row <= last; row++) {
		g_string_append_c(out, row->sign);
		g_string_append_len(out, row->text.at, (gssize)row->text.n);
		if (row->text.at[row->text.n - 1] != '\n')
			g_string_append(out, "\n\\ No newline at end of file\n");
	}
}

static void
append_hunks(GString *out, const HunkLine *rows, size_t count)
{
	for (size_t start = 0; start < count; start++) {
		if (rows[start].sign == ' ')
			continue;
		size_t end = start;
		bool is_wanted = false;
		for (size_t i = start; i < count && i <= end + (size_t)2 * CONTEXT + 1; i++) {
			end = rows[i].sign == ' ' ? end : i;
			is_wanted |= rows[i].is_wanted;
		}
		if (is_wanted)
			append_hunk(out, &rows[start - MIN(start, CONTEXT)],
			            &rows[MIN(end + CONTEXT, count - 1)]);
		start = end;
	}
}

void
text_diff_append(GString *out, GBytes *before, GBytes *after, const WantedLines *wanted)
{
	g_autoptr(GArray) old_lines = split_lines(before);
	g_autoptr(GArray) new_lines = split_lines(after);
	TextLine *old = (TextLine *)old_lines->data, *new = (TextLine *)new_lines->data;
	keep_common_lines((LineRanges){ { old, new }, { old + old_lines->len, new + new_lines->len } }, 0);
	g_autoptr(GArray) rows = list_rows(old_lines, new_lines, wanted);
	append_hunks(out, (HunkLine *)rows->data, rows->len);
}
