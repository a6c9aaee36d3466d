/* :load, for a folder or an archive. */
#include "ir/base/suggest.h"
#include "repl/commands/modules/load.h"

enum { MOST_NAMED = 8 };

/* The first module that `wanted` means: NAME or ID, and perhaps ~N for that many runs ago. */
static const DumpModule *
find_module(const GPtrArray *dumps, const char *wanted)
{
	const char *tilde = strrchr(wanted, '~');
	gint64 id = -1, runs_ago = -1;
	bool names_run = tilde && g_ascii_string_to_signed(tilde + 1, 10, 0, G_MAXINT, &runs_ago, NULL);
	g_autofree char *name = names_run ? g_strndup(wanted, (gsize)(tilde - wanted)) : g_strdup(wanted);
	g_ascii_string_to_signed(name, 10, 0, G_MAXINT64, &id, NULL);
	for (guint i = 0; i < dumps->len; i++) {
		const DumpModule *dump = dumps->pdata[i];
		if ((dump->id == id || strcmp(dump->name, name) == 0) &&
		    (!names_run || dump->runs_ago == runs_ago))
			return dump;
	}
	return NULL;
}

/* What --module takes to pick it: its name if that will do. The caller frees it. */
static char *
spell_module(const GPtrArray *dumps, const DumpModule *dump)
{
	g_autofree char *run = dump->runs_ago ? g_strdup_printf("~%d", dump->runs_ago) : g_strdup("");
	g_autofree char *by_name = g_strconcat(dump->name, run, NULL);
	return find_module(dumps, by_name) == dump ? g_steal_pointer(&by_name)
	                                           : g_strdup_printf("%" PRId64 "%s", dump->id, run);
}

/* "jit_exp, jit_add (--module 7), and 30 more". The caller frees it. */
static char *
list_modules(const GPtrArray *dumps, const DumpModule *except)
{
	GString *list = g_string_new(NULL);
	guint named = 0, total = dumps->len - (except != NULL);
	for (guint i = 0; i < dumps->len && named < MOST_NAMED; i++) {
		const DumpModule *dump = dumps->pdata[i];
		if (dump == except)
			continue;
		g_string_append_printf(list, "%s%s", named++ ? ", " : "", dump->name);
		if (except && dump->runs_ago != except->runs_ago)
			g_string_append(list, dump->runs_ago > except->runs_ago ? " of an earlier run"
			                                                        : " of a later run");
		g_autofree char *spelling = spell_module(dumps, dump);
		if (strcmp(spelling, dump->name) != 0)
			g_string_append_printf(list, " (--module %s)", spelling);
	}
	if (named < total)
		g_string_append_printf(list, ", and %s more", words_number(total - named).text);
	return g_string_free(list, FALSE);
}

static const DumpModule *
choose_module(const GPtrArray *dumps, const char *wanted, const char *folder, GError **error)
{
	const DumpModule *chosen = wanted ? find_module(dumps, wanted) : dumps->pdata[0];
	if (chosen)
		return chosen;
	Suggestion suggestion = { .typed = wanted };
	for (guint i = 0; i < dumps->len && !strchr(wanted, '~'); i++)
		suggestion_consider(&suggestion, ((DumpModule *)dumps->pdata[i])->name);
	g_autofree char *names = list_modules(dumps, NULL);
	g_autofree char *otherwise = g_strconcat("it has ", names, NULL);
	g_autofree char *advice = suggestion_text(&suggestion, "", otherwise);
	return hlo_fail_null(error, "%s has no module '%s'; %s", folder, wanted, advice);
}

/* What the user should know about the files, beyond those that were skipped. */
static void
print_notes(Output *out, const GPtrArray *dumps, const DumpModule *loaded)
{
	const DumpModule *oldest = dumps->pdata[dumps->len - 1];
	if (oldest->runs_ago && !loaded->runs_ago)
		out_note(out,
		         "%d runs wrote to this folder, and this is the latest; --module NAME~1 picks from "
		         "the one before",
		         oldest->runs_ago + 1);
	if (loaded->n_unplaced)
		out_note(out,
		         "left out %s: several runs wrote them, and their times do not say which; dump into "
		         "an empty "
		         "folder, or keep the times when you copy one (cp -p, rsync -t)",
		         words_count(loaded->n_unplaced, "snapshot").text);
	else if (!dump_has_passes(loaded))
		out_note(
		    out,
		    "this dump has no file for each pass; to see them, write it with " DUMP_FLAGS_ADVICE);
}

static void
add_fields(Output *out, const Revision *last, const GPtrArray *dumps, const DumpModule *loaded,
           const GPtrArray *skipped)
{
	out_field(out, "modules", json_pack("[s]", last->module->name));
	out_field(out, "revisions", json_integer(last->number));
	out_field(out, "snapshots", json_integer(loaded->files->len));
	json_t *others = json_array(), *reasons = json_array();
	for (guint i = 0; i < dumps->len; i++) {
		const DumpModule *dump = dumps->pdata[i];
		if (dump == loaded)
			continue;
		json_array_append_new(others, json_pack("{so sI si}", "name", json_of_text(dump->name), "id",
		                                        (json_int_t)dump->id, "runs_ago", dump->runs_ago));
	}
	for (guint i = 0; i < skipped->len; i++)
		json_array_append_new(reasons, json_of_text(skipped->pdata[i]));
	out_field(out, "runs_ago", json_integer(loaded->runs_ago));
	out_field(out, "unplaced", json_integer(loaded->n_unplaced));
	out_field(out, "others", others);
	out_field(out, "skipped", reasons);
}

static bool
load_dump(const Call *call, const GPtrArray *dumps, const char *folder, GError **error)
{
	Workspace *ws = call->workspace;
	const DumpModule *dump = choose_module(dumps, call_option(call, "--module"), folder, error);
	g_autoptr(GPtrArray) skipped = g_ptr_array_new_with_free_func(g_free);
	if (!dump || !workspace_add_dump(ws, dump, call_option(call, "--as"), skipped, error))
		return false;

	Output *out = call->out;
	for (guint i = 0; i < skipped->len; i++)
		out_note(out, "skipped %s", (char *)skipped->pdata[i]);
	const Revision *last = workspace_current(ws);
	out_styled(out, STYLE_NAME, "%s", last->module->name);
	out_text(out, ": %s from %s%s", words_count(last->number, "revision").text,
	         words_count(dump->files->len, "snapshot").text, backend_words(workspace_backend(ws, last)));
	if (dumps->len > 1) {
		g_autofree char *others = list_modules(dumps, dump);
		out_text(out, " (also here: %s)", others);
	}
	out_text(out, "\n");
	print_notes(out, dumps, dump);
	add_loaded_fields(out, ws);
	add_fields(out, last, dumps, dump, skipped);
	return true;
}

bool
load_folder(const Call *call, const char *folder, GError **error)
{
	g_autoptr(GPtrArray) dumps = dump_scan(folder, error);
	return dumps && load_dump(call, dumps, folder, error);
}

/* Among several files, those that do not load are reported and passed over. */
static bool
load_files(const Call *call, const DumpArchive *archive, LoadSource source, GError **error)
{
	guint n_loaded = 0, n_failed = 0;
	g_autoptr(GError) first = NULL;
	for (guint i = 0; i < archive->files->len && !(n_loaded && call_option(call, "--as")); i++) {
		const char *path = ((ArchivedFile *)archive->files->pdata[i])->path;
		g_autoptr(GError) cause = NULL;
		g_autoptr(GBytes) bytes = archive_file_bytes(archive, path, &cause);
		n_loaded += bytes && load_content(call, bytes,
		                                  (LoadSource){ path, source.path ? path : NULL }, &cause);
		if (hlo_interrupted(error))
			return false;
		n_failed += cause != NULL;
		first = first ? first : g_steal_pointer(&cause);
	}
	if (n_loaded && first)
		out_note(call->out, "skipped %s, first %s", words_count(n_failed, "file").text,
		         hlo_error_line(first));
	if (!n_loaded && n_failed == 1)
		g_propagate_error(error, g_steal_pointer(&first));
	return n_loaded || (n_failed != 1 && hlo_fail(error,
	                                              "%s holds no dump, and none of its %s is a module; "
	                                              "pack the folder that --xla_dump_to wrote",
	                                              source.label, words_count(n_failed, "file").text));
}

bool
load_archive(const Call *call, GBytes *raw, LoadSource source, GError **error)
{
	g_autoptr(DumpArchive) archive = archive_load(hlo_text_of(raw), source.label, error);
	if (!archive)
		return false;
	g_autoptr(GPtrArray) dumps = dump_scan_archive(archive);
	bool is_one_file = archive->files->len == 1 &&
	                   g_str_equal(((ArchivedFile *)archive->files->pdata[0])->path, source.label);
	return dumps->len && !is_one_file ? load_dump(call, dumps, source.label, error)
	                                  : load_files(call, archive, source, error);
}
