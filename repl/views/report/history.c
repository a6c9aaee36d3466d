/* The page has a size to keep to. The timeline may take half of it, and details fill the rest, both from the
 * current revision back and then onwards. */
#include "repl/views/picture/drawing.h"
#include "repl/views/report/revision.h"
#include "viz/report.h"

/* Kept free for the notes on what was left out. */
enum { SPARE_BYTES = 500, FIELD_BYTES = sizeof ",\"packed\":\"\"" };

static json_t *
new_report(const Revision *current)
{
	const LoadedModule *module = current->module;
	g_autofree char *about = g_strdup_printf("%s · hlosh " PACKAGE_VERSION,
	                                         words_count(module->revisions->len, "revision").text);
	json_t *overlays = json_array();
	g_auto(GStrv) names = g_strsplit(OVERLAY_NAMES, "|", -1);
	for (char **name = names; *name; name++)
		json_array_append_new(overlays, json_string(*name));
	return json_pack("{s:o, s:s, s:[], s:I, s:o, s:[]}", "title", report_line(module->name), "about",
	                 about, "notes", "current", (json_int_t)current->number, "overlays", overlays,
	                 "revisions");
}

static json_t *
timeline_entry(const Revision *revision)
{
	g_autoptr(GString) note = g_string_new(revision->pipeline);
	if (revision->gap)
		g_string_append_printf(note, " after a gap: %s", revision->gap);
	if (revision_is_half_played(revision))
		g_string_append_printf(note, "at step %" PRId64 " of %" PRId64 "; the plots count its end",
		                       revision->cursor, revision->steps);
	InstrCounts counts = revision->counts;
	return json_pack("{s:I, s:I, s:o, s:o, s:I, s:I, s:I}", "number", (json_int_t)revision->number,
	                 "parent", (json_int_t)(revision->parent ? revision->parent->number : 0), "pass",
	                 report_line(revision->pass), "note", report_line(note->str), "instructions",
	                 (json_int_t)counts.instructions, "copies", (json_int_t)counts.copies, "collectives",
	                 (json_int_t)counts.collectives);
}

/* The revision that comes `i`th in the order in which they get room. */
static Revision *
revision_in_turn(const Revision *current, int64_t i)
{
	return history_revision(current->module, i < current->number ? current->number - i : i + 1);
}

/* Gives the entries in that order. */
static GPtrArray *
fill_timeline(json_t *timeline, const Revision *current, int64_t *room)
{
	GPtrArray *entries = g_ptr_array_new();
	int64_t kept_free = *room / 2, total = current->module->revisions->len;
	for (int64_t i = 0; i < total && kept_free < *room; i++) {
		json_t *entry = timeline_entry(revision_in_turn(current, i));
		*room -= (int64_t)json_dumpb(entry, NULL, 0, JSON_COMPACT) + 1;
		json_array_insert_new(timeline, i < current->number ? 0 : (size_t)i, entry);
		g_ptr_array_add(entries, entry);
	}
	return entries;
}

/* Gives how many of the entries got theirs, or -1 on failure. */
static int64_t
add_details(Workspace *ws, const Revision *current, const GPtrArray *entries, int64_t room, GError **error)
{
	g_autoptr(Lineage) lineage = NULL;
	g_autoptr(GPtrArray) branch = g_ptr_array_new();
	for (guint i = 0; i < entries->len; i++) {
		hlo_progress("drawing revisions", i, entries->len);
		Revision *revision = revision_in_turn(current, i);
		/* One lineage serves a whole branch, save a revision that was left in the middle of its pass.
		 */
		guint place;
		if (!g_ptr_array_find(branch, revision, &place) ||
		    ancestry_cursor(branch, place) != revision->cursor) {
			g_clear_pointer(&lineage, lineage_free);
			g_ptr_array_unref(branch);
			branch = revision_ancestry(revision);
			lineage = workspace_lineage(ws, revision, error);
		}
		json_auto_t *details = lineage ? report_of_revision(ws, revision, lineage, error) : NULL;
		if (!details)
			return -1;
		json_auto_t *packed = report_pack(details);
		room -= (int64_t)json_string_length(packed) + FIELD_BYTES;
		if (room < 0)
			return i;
		json_object_set(entries->pdata[i], "packed", packed);
	}
	return entries->len;
}

GBytes *
report_of_history(Workspace *ws, int64_t most_bytes, int64_t *n_detailed, char **note, GError **error)
{
	const Revision *current = workspace_current(ws);
	json_auto_t *report = new_report(current);
	g_autoptr(GBytes) empty_page = report_page(report);
	int64_t room = most_bytes - (int64_t)g_bytes_get_size(empty_page) - SPARE_BYTES;
	g_autoptr(GPtrArray) entries = fill_timeline(json_object_get(report, "revisions"), current, &room);
	*n_detailed = add_details(ws, current, entries, room, error);
	if (*n_detailed < 0)
		return NULL;
	int64_t total = current->module->revisions->len;
	if (*n_detailed < total) {
		g_autofree char *unlisted = g_strdup_printf(", and %s of those are not listed",
		                                            words_number(total - entries->len).text);
		*note = g_strdup_printf(
		    "the details of %s are left out%s; :set report-kb allows a larger page",
		    words_count(total - *n_detailed, "revision").text, entries->len < total ? unlisted : "");
		json_array_append_new(json_object_get(report, "notes"), json_string(*note));
	}
	return report_page(report);
}
