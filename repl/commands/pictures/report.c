/* :report */
#include "viz/report.h"

#include "repl/model/words.h"
#include "repl/shell/files.h"
#include "repl/shell/viewer.h"
#include "repl/views/picture/overlays.h"
#include "repl/views/report/revision.h"

/* Kept free for the notes on what was left out. */
enum { SPARE_BYTES = 500, FIELD_BYTES = sizeof ",\"packed\":\"\"" };

const Setting setting_report_kb = {
	.name = "report-kb",
	.initial = "10000",
	.help = "the largest page that :report writes, in thousands of bytes",
	.least = 100,
	.most = 500000,
};

typedef struct {
	Shell *shell;
	Revision *current;
	json_t *data;
	int64_t room;       /* in bytes */
	GPtrArray *listed;  /* revisions, the most wanted first */
	GPtrArray *entries; /* theirs in the timeline */
	size_t n_told;      /* how many have their report */

	Lineage *lineage;
	GPtrArray *branch; /* the revisions that it covers */
} Writer;

static void
writer_clear(Writer *writer)
{
	json_decref(writer->data);
	g_ptr_array_unref(writer->listed);
	g_ptr_array_unref(writer->entries);
	g_clear_pointer(&writer->lineage, lineage_free);
	g_clear_pointer(&writer->branch, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Writer, writer_clear)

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
	return json_pack("{s:o, s:s, s:[], s:I, s:o, s:[]}", "title",
	                 report_text(module->name, REPORT_LINE_CHARACTERS), "about", about, "notes",
	                 "current", (json_int_t)current->number, "overlays", overlays, "revisions");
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
	                 report_text(revision->pass, REPORT_LINE_CHARACTERS), "note",
	                 report_text(note->str, REPORT_LINE_CHARACTERS), "instructions",
	                 (json_int_t)counts.instructions, "copies", (json_int_t)counts.copies, "collectives",
	                 (json_int_t)counts.collectives);
}

/* Lists the current revision, those before it from the latest back, and then those after it. The timeline may
 * take half of the room. */
static void
list_revisions(Writer *writer)
{
	const LoadedModule *module = writer->current->module;
	int64_t kept_free = writer->room / 2, current = writer->current->number;
	json_t *timeline = json_object_get(writer->data, "revisions");
	for (int64_t i = 0; i < module->revisions->len && writer->room > kept_free; i++) {
		Revision *revision = history_revision(module, i < current ? current - i : i + 1);
		json_t *entry = timeline_entry(revision);
		writer->room -= (int64_t)json_dumpb(entry, NULL, 0, JSON_COMPACT) + 1;
		json_array_insert_new(timeline, i < current ? 0 : (size_t)i, entry);
		g_ptr_array_add(writer->listed, revision);
		g_ptr_array_add(writer->entries, entry);
	}
}

/* One lineage serves a whole branch, save a revision that was left in the middle of its pass. */
static bool
follow_branch(Writer *writer, Revision *revision, GError **error)
{
	guint place;
	if (writer->branch && g_ptr_array_find(writer->branch, revision, &place) &&
	    ancestry_cursor(writer->branch, place) == revision->cursor)
		return true;
	g_clear_pointer(&writer->lineage, lineage_free);
	g_clear_pointer(&writer->branch, g_ptr_array_unref);
	writer->branch = revision_ancestry(revision);
	writer->lineage = workspace_lineage(writer->shell->workspace, revision, error);
	return writer->lineage != NULL;
}

static bool
add_reports(Writer *writer, GError **error)
{
	for (; writer->n_told < writer->listed->len; writer->n_told++) {
		hlo_progress("drawing revisions", writer->n_told, writer->listed->len);
		Revision *revision = writer->listed->pdata[writer->n_told];
		if (!follow_branch(writer, revision, error))
			return false;
		json_auto_t *details =
		    report_of_revision(writer->shell->workspace, revision, writer->lineage, error);
		if (!details)
			return false;
		json_auto_t *packed = report_pack(details);
		writer->room -= (int64_t)json_string_length(packed) + FIELD_BYTES;
		if (writer->room < 0)
			break;
		json_object_set(writer->entries->pdata[writer->n_told], "packed", packed);
	}
	return true;
}

/* NULL if nothing was. */
static char *
left_out_note(const Writer *writer)
{
	int64_t total = writer->current->module->revisions->len, n_unlisted = total - writer->listed->len;
	if ((int64_t)writer->n_told == total)
		return NULL;
	GString *note = g_string_new(NULL);
	g_string_printf(note, "the details of %s are left out",
	                words_count(total - (int64_t)writer->n_told, "revision").text);
	if (n_unlisted)
		g_string_append_printf(note, ", and %s of those are not listed",
		                       words_number(n_unlisted).text);
	g_string_append(note, "; :set report-kb allows a larger page");
	return g_string_free(note, false);
}

/* Otherwise only the page would tell. */
static void
warn_if_nothing_draws(const Shell *shell, Output *out)
{
	g_autoptr(Scene) empty = scene_new(SCENE_SINGLE);
	g_autoptr(GError) error = NULL;
	g_autoptr(GBytes) svg = viewer_render(shell, empty, FORMAT_SVG, &error);
	if (!svg && !hlo_interrupted(NULL))
		out_note(out, "the page gets no graphs: %s", error->message);
}

static bool
run_report(Shell *shell, const Call *call, GError **error)
{
	const char *path = call->args[0];
	if (!g_regex_match_simple("\\.html?$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0))
		return hlo_fail(error, "a report is an HTML page; end '%s' in .html", path);
	if (!check_writable(call, path, error))
		return false;
	Revision *current = workspace_here(shell->workspace, NULL);
	g_auto(Writer) writer = { shell, current, new_report(current), .listed = g_ptr_array_new(),
		                  .entries = g_ptr_array_new() };
	g_autoptr(GBytes) empty_page = report_page(writer.data);
	writer.room = 1000 * workspace_setting_int(shell->workspace, setting_report_kb.name, 0) -
	              (int64_t)g_bytes_get_size(empty_page) - SPARE_BYTES;
	warn_if_nothing_draws(shell, call->out);
	list_revisions(&writer);
	if (!add_reports(&writer, error))
		return false;
	g_autofree char *note = left_out_note(&writer);
	if (note)
		json_array_append_new(json_object_get(writer.data, "notes"), json_string(note));
	g_autoptr(GBytes) page = report_page(writer.data);
	if (!write_file(call, path, page, error))
		return false;

	int64_t size = (int64_t)g_bytes_get_size(page), n_told = (int64_t)writer.n_told;
	out_text(call->out, "wrote %s: %s, %s\n", path, words_count(n_told, "revision").text,
	         words_bytes(size).text);
	if (note)
		out_styled(call->out, STYLE_WARNING, "%s\n", note);
	out_field(call->out, "path", json_of_text(path));
	out_field(call->out, "bytes", json_integer(size));
	out_field(call->out, "revisions", json_integer(n_told));
	out_field(call->out, "left_out", json_integer(current->module->revisions->len - n_told));
	return true;
}

const Command command_report = {
	.name = "report",
	.topic = TOPIC_PICTURES,
	.usage = ":report FILE.html [--force]",
	.summary = "Write the history as one page for a browser",
	.help =
	    "Each revision gets its change as a graph and as text, and its copies, collectives, cost and "
	    "memory.\n"
	    "The page needs no network. It holds what fits :set report-kb, from the current revision back.",
	.example = ":run cse,dce\n:report history.html",
	.min_args = 1,
	.max_args = 1,
	.options = (const CommandOption[]){ OPTION_FORCE, { 0 } },
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_PATH },
	.run = run_report,
};
