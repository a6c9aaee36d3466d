/* The totals and the flags of two runs. */
#include "repl/model/source/runs.h"

typedef struct {
	GString *changed, *same;
	const char *last_same; /* waits to be joined with "and" */
} Outcome;

static void
add_measure(Outcome *outcome, const char *name, Cell before, Cell after, Words (*spell)(double figure))
{
	bool is_open = bounds_are_open(before.bounds) && bounds_are_open(after.bounds);
	if (before.figure == after.figure && (is_open || (before.bounds.least == after.bounds.least &&
	                                                  before.bounds.most == after.bounds.most))) {
		if (outcome->last_same)
			g_string_append_printf(outcome->same, "%s%s", outcome->same->len ? ", " : "",
			                       outcome->last_same);
		outcome->last_same = is_open ? hlo_intern_printf("%s (as far as known)", name) : name;
		return;
	}
	g_string_append_printf(outcome->changed, "%s%s %s -> %s", outcome->changed->len ? ", " : "", name,
	                       words_bounded(before.figure, before.bounds, spell).text,
	                       words_bounded(after.figure, after.bounds, spell).text);
	double percent = 100 * (after.figure - before.figure) / before.figure;
	if (before.figure > 0 && spell != words_figure && bounds_are_exact(before.bounds) &&
	    bounds_are_exact(after.bounds))
		g_string_append_printf(outcome->changed, fabs(percent) < 10 ? " (%+.2g%%)" : " (%+.0f%%)",
		                       percent);
}

static Cell
peak_of(const DiffTotals *totals)
{
	const Memory *memory = totals->memory;
	return memory ? cell_within((double)memory->peak, memory->bounds)
	              : cell_within(0, bounds_at_least(0));
}

static Cell
cost_of(const DiffTotals *totals, CostMeasure measure)
{
	return cell_within(totals->cost.of[measure], totals->cost.bounds[measure]);
}

const char *
words_outcome(const DiffTotals *before, const DiffTotals *after, bool only_changes)
{
	g_autoptr(GString) changed = g_string_new(NULL), same = g_string_new(NULL);
	Outcome outcome = { changed, same, NULL };
	const Timing *was = view_timing(before->view), *is = view_timing(after->view);
	if (was && is && was->steps_known && is->steps_known)
		add_measure(&outcome, "step", cell_exactly(was->step), cell_exactly(is->step), words_time);
	add_measure(&outcome, "peak", peak_of(before), peak_of(after), words_traffic);
	add_measure(&outcome, "flops", cost_of(before, COST_FLOPS), cost_of(after, COST_FLOPS),
	            words_operations);
	add_measure(&outcome, "bytes accessed", cost_of(before, COST_BYTES), cost_of(after, COST_BYTES),
	            words_traffic);
	add_measure(&outcome, "bytes sent", cost_of(before, COST_SENT), cost_of(after, COST_SENT),
	            words_traffic);
	add_measure(&outcome, "copies", cell_exactly((double)before->copies.count),
	            cell_exactly((double)after->copies.count), words_figure);
	if (before->n_kernels >= 0 && after->n_kernels >= 0)
		add_measure(&outcome, "kernels", cell_exactly((double)before->n_kernels),
		            cell_exactly((double)after->n_kernels), words_figure);
	if (outcome.last_same && !only_changes)
		g_string_append_printf(changed, "%s%s%s%s the same", changed->len ? "; " : "", same->str,
		                       same->len ? " and " : "", outcome.last_same);
	return cell_text(changed->str).text;
}

/* From each name to its value. The lines of a nested message, and a name's repeats, are joined. */
static GHashTable *
read_flags(GBytes *text)
{
	GHashTable *flags = g_hash_table_new(NULL, NULL);
	g_auto(GStrv) lines = g_strsplit(g_bytes_get_data(text, NULL), "\n", -1);
	g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
	const char *name = NULL;
	for (char **line = lines; *line; line++) {
		size_t length = g_ascii_isalpha(**line) ? strcspn(*line, ": {") : 0;
		name = length ? hlo_intern_string((HloText){ *line, length }) : name;
		const char *value = g_strstrip(*line + length + (length && (*line)[length] == ':'));
		if (!name || !*value || g_str_has_prefix(name, "xla_dump_"))
			continue;
		GString *known = g_hash_table_lookup(values, name);
		if (known)
			g_string_append_printf(known, " %s", value);
		else
			g_hash_table_insert(values, (void *)name, g_string_new(value));
	}
	GHashTableIter all;
	g_hash_table_iter_init(&all, values);
	for (void *key, *value; g_hash_table_iter_next(&all, &key, &value);) {
		g_autoptr(GString) joined = value;
		g_hash_table_insert(flags, key, (void *)cell_text(joined->str).text);
	}
	return flags;
}

Table *
compare_flags(GBytes *before, GBytes *after)
{
	static const Column columns[] = {
		[FLAG_NAME] = { "name", .type = COLUMN_TEXT },
		[FLAG_BEFORE] = { "before", .type = COLUMN_TEXT },
		[FLAG_AFTER] = { "after", .type = COLUMN_TEXT },
	};
	if (!before || !after)
		return NULL;
	Table *table = TABLE_OF(columns);
	g_autoptr(GHashTable) old = read_flags(before), new = read_flags(after);
	g_autoptr(GList) names = g_list_concat(g_hash_table_get_keys(old), g_hash_table_get_keys(new));
	for (const GList *item = names; item; item = item->next) {
		const char *was = g_hash_table_lookup(old, item->data),
		           *is = g_hash_table_lookup(new, item->data);
		g_hash_table_remove(old, item->data);
		g_hash_table_remove(new, item->data);
		if (was == is)
			continue;
		Cell *cells = table_add(table, NULL);
		cells[FLAG_NAME].text = item->data;
		cells[FLAG_BEFORE].text = was;
		cells[FLAG_AFTER].text = is;
	}
	TABLE_SORT(table, FLAG_NAME);
	return table;
}

GBytes *
revision_flags(Workspace *ws, const Revision *revision)
{
	return history_attachment(workspace_history(ws), revision_origin(revision), ATTACHED_FLAGS, "", NULL);
}

void
run_diff_clear(RunDiff *answer)
{
	g_clear_pointer(&answer->collectives, table_free);
	g_clear_pointer(&answer->flags, table_free);
	groups_clear(&answer->groups);
}
