/* Pairing the programs of two dump folders. A name that was compiled several times is paired in that order.
 */
#include "ir/base/suggest.h"
#include "ir/graph/query.h"
#include "repl/model/source/runs.h"

enum { NAME, OUTCOME, DETAILS };

static const Column columns[] = {
	[NAME] = { "name", "other programs", .type = COLUMN_TEXT },
	[OUTCOME] = { "outcome", "", .type = COLUMN_TEXT },
	[DETAILS] = { .type = COLUMN_JSON },
};

/* Either may be NULL. */
typedef struct {
	const DumpModule *sides[2];
} ProgramPair;

static int
by_id(const void *left, const void *right)
{
	const DumpModule *a = *(DumpModule *const *)left, *b = *(DumpModule *const *)right;
	return (a->id > b->id) - (a->id < b->id);
}

static int64_t
size_of(const ProgramPair *pair)
{
	return MAX(pair->sides[0] ? pair->sides[0]->bytes : 0, pair->sides[1] ? pair->sides[1]->bytes : 0);
}

static int
largest_first(const void *a, const void *b)
{
	return (size_of(a) < size_of(b)) - (size_of(a) > size_of(b));
}

static GArray *
pair_by_name(GPtrArray *const dumps[2])
{
	GArray *pairs = g_array_new(FALSE, FALSE, sizeof(ProgramPair));
	g_autoptr(GHashTable) waiting = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free);
	for (int side = 0; side < 2; side++) {
		g_ptr_array_sort(dumps[side], by_id);
		for (guint i = 0; i < dumps[side]->len; i++) {
			const DumpModule *dump = dumps[side]->pdata[i];
			if (!g_hash_table_contains(waiting, dump->name))
				g_hash_table_insert(waiting, (void *)dump->name, g_queue_new());
			GQueue *unpaired = g_hash_table_lookup(waiting, dump->name);
			guint place = side && unpaired->length ? GPOINTER_TO_UINT(g_queue_pop_head(unpaired))
			                                       : pairs->len;
			if (!side)
				g_queue_push_tail(unpaired, GUINT_TO_POINTER(place));
			if (place == pairs->len)
				g_array_append_vals(pairs, &(ProgramPair){ 0 }, 1);
			g_array_index(pairs, ProgramPair, place).sides[side] = dump;
		}
	}
	g_array_sort(pairs, largest_first);
	return pairs;
}

/* If each folder's largest program has a name that the other lacks, the function was renamed. */
static void
pair_renamed(GArray *pairs)
{
	guint largest[2] = { 0, 0 };
	for (int side = 0; side < 2; side++)
		while (!g_array_index(pairs, ProgramPair, largest[side]).sides[side])
			largest[side]++;
	ProgramPair *old = &g_array_index(pairs, ProgramPair, largest[0]),
	            *new = &g_array_index(pairs, ProgramPair, largest[1]);
	if (old->sides[1] || new->sides[0])
		return;
	old->sides[1] = new->sides[1];
	new->sides[0] = old->sides[0];
	g_array_remove_index(pairs, MAX(largest[0], largest[1]));
}

static bool
find_main(const GArray *pairs, const char *wanted, guint *place, GError **error)
{
	Suggestion suggestion = { .typed = wanted ? wanted : "" };
	for (*place = 0; *place < pairs->len; ++*place) {
		const DumpModule *const *sides = g_array_index(pairs, ProgramPair, *place).sides;
		if (!sides[0] || !sides[1])
			continue;
		if (!wanted || g_str_equal(wanted, sides[0]->name) || g_str_equal(wanted, sides[1]->name))
			return true;
		suggestion_consider(&suggestion, sides[1]->name);
	}
	g_autofree char *advice =
	    suggestion_text(&suggestion, "", ":compiles FOLDER lists a folder's programs");
	return hlo_fail(error, "the two folders do not both have a program '%s'; %s", suggestion.typed,
	                advice);
}

static bool
is_complete(const ProgramPair *pair)
{
	return dump_is_complete(pair->sides[0]) && dump_is_complete(pair->sides[1]);
}

static bool
read_sides(const ProgramPair *pair, ModulePair *modules, GError **error)
{
	int64_t end = is_complete(pair) ? DUMP_LAST : DUMP_FIRST;
	modules->before = dump_read_end(pair->sides[0], end, error);
	modules->after = modules->before ? dump_read_end(pair->sides[1], end, error) : NULL;
	return modules->after != NULL;
}

/* NULL if the totals are the same. */
static const char *
outcome_of(Workspace *ws, const ProgramPair *pair, char *const folders[2])
{
	if (!pair->sides[0] || !pair->sides[1])
		return hlo_intern_printf("only in %s", folders[!pair->sides[0]]);
	g_auto(ModulePair) modules = { 0 };
	g_autoptr(GError) fault = NULL;
	if (!read_sides(pair, &modules, &fault))
		return hlo_intern_printf("not compared: %s", hlo_error_line(fault));
	g_autoptr(RevisionView) before = view_new(ws, modules.before, NULL),
	                        after = view_new(ws, modules.after, NULL);
	DiffTotals old, new;
	return find_diff_totals(before, &old) && find_diff_totals(after, &new)
	           ? words_outcome(&old, &new, true)
	           : "not compared: its cost is not known";
}

static void
add_program(Table *programs, const ProgramPair *pair, const char *outcome)
{
	const DumpModule *before = pair->sides[0], *after = pair->sides[1];
	Cell *cells = table_add(programs, NULL);
	cells[NAME] = cell_text(after ? after->name : before->name);
	cells[OUTCOME] = cell_text(outcome);
	cells[DETAILS].json =
	    json_pack("{s:o, s:o}", "before_id", before ? json_integer(before->id) : json_null(), "after_id",
	              after ? json_integer(after->id) : json_null());
	table_row(programs, programs->rows->len - 1)->minor = !outcome;
}

bool
read_folder_pair(Workspace *ws, char *const folders[2], const char *wanted, FolderPair *pair, GError **error)
{
	g_autoptr(GPtrArray) before = dump_scan(folders[0], error),
	                     after = before ? dump_scan(folders[1], error) : NULL;
	if (!after)
		return false;
	dump_keep_latest_run(before);
	dump_keep_latest_run(after);
	g_autoptr(GArray) pairs = pair_by_name((GPtrArray *const[]){ before, after });
	pair_renamed(pairs);
	guint place;
	if (!find_main(pairs, wanted, &place, error))
		return false;
	const ProgramPair *chosen = &g_array_index(pairs, ProgramPair, place);
	*pair = (FolderPair){ .flags = { dump_flags(chosen->sides[0]), dump_flags(chosen->sides[1]) },
		              .unoptimised = !is_complete(chosen),
		              .programs = TABLE_OF(columns) };
	pair->pair.before_label = g_strdup_printf("%s (%s)", folders[0], chosen->sides[0]->name);
	pair->pair.after_label = g_strdup_printf("%s (%s)", folders[1], chosen->sides[1]->name);
	if (!read_sides(chosen, &pair->pair, error))
		return false;
	for (int side = 0; side < 2 && hlo_module_partition_count(pair->pair.after) > 1; side++) {
		g_autoptr(HloModule) first = dump_read_end(chosen->sides[side], DUMP_FIRST, NULL);
		if (!first || !hlo_module_named_mesh(first, NULL, &pair->meshes[side]))
			pair->meshes[side] = (HloMesh){ 0 };
	}
	for (guint i = 0; i < pairs->len && !hlo_interrupted(NULL); i++) {
		const ProgramPair *other = &g_array_index(pairs, ProgramPair, i);
		hlo_progress("comparing programs", i, pairs->len);
		if (other != chosen)
			add_program(pair->programs, other, outcome_of(ws, other, folders));
	}
	return !hlo_interrupted(error);
}

void
folder_pair_clear(FolderPair *pair)
{
	module_pair_clear(&pair->pair);
	g_bytes_unref(pair->flags[0]);
	g_bytes_unref(pair->flags[1]);
	g_clear_pointer(&pair->programs, table_free);
}
