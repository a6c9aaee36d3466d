#include "repl/commands/load_dump.h"

#include "history/dump.h"
#include "ir/suggest.h"
#include "repl/words.h"

enum { MOST_NAMED = 8 };

/* "jit_exp, jit_add (module 7), and 30 more". The caller frees it. */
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
		/* Its name would pick the larger one. */
		for (guint j = 0; j < i; j++) {
			if (((DumpModule *)dumps->pdata[j])->name == dump->name) {
				g_string_append_printf(list, " (--module %" PRId64 ")", dump->id);
				break;
			}
		}
	}
	if (named < total)
		g_string_append_printf(list, ", and %s smaller", words_number(total - named).text);
	return g_string_free(list, FALSE);
}

static const DumpModule *
choose_module(const GPtrArray *dumps, const char *wanted, const char *folder, GError **error)
{
	if (!wanted)
		return dumps->pdata[0];
	gint64 id = -1;
	g_ascii_string_to_signed(wanted, 10, 0, G_MAXINT64, &id, NULL);
	Suggestion suggestion = { .typed = wanted };
	for (guint i = 0; i < dumps->len; i++) {
		const DumpModule *dump = dumps->pdata[i];
		if (dump->id == id || strcmp(dump->name, wanted) == 0)
			return dump;
		suggestion_offer(&suggestion, dump->name);
	}
	g_autofree char *names = list_modules(dumps, NULL);
	g_autofree char *otherwise = g_strconcat("it has ", names, NULL);
	g_autofree char *advice = suggestion_text(&suggestion, "", otherwise);
	hlo_set_error(error, "%s has no module '%s'; %s", folder, wanted, advice);
	return NULL;
}

static void
add_fields(Output *out, const Revision *last, const GPtrArray *dumps, const DumpModule *loaded,
           const GPtrArray *skipped)
{
	out_field(out, "module", json_string(last->module->name));
	out_field(out, "modules", json_pack("[s]", last->module->name));
	out_field(out, "computations", json_integer(last->census.computations));
	out_field(out, "instructions", json_integer(last->census.instructions));
	out_field(out, "revisions", json_integer(last->number));
	out_field(out, "snapshots", json_integer(loaded->files->len));
	json_t *others = json_array(), *reasons = json_array();
	for (guint i = 0; i < dumps->len; i++) {
		const DumpModule *dump = dumps->pdata[i];
		if (dump != loaded)
			json_array_append_new(others, json_pack("{so sI}", "name", json_of_text(dump->name),
			                                        "id", (json_int_t)dump->id));
	}
	for (guint i = 0; i < skipped->len; i++)
		json_array_append_new(reasons, json_of_text(skipped->pdata[i]));
	out_field(out, "others", others);
	out_field(out, "skipped", reasons);
}

bool
load_dump(Shell *shell, const Call *call, const char *folder, GError **error)
{
	Workspace *ws = shell_workspace(shell);
	g_autoptr(GPtrArray) dumps = dump_scan(folder, error);
	const DumpModule *dump =
	    dumps ? choose_module(dumps, call_option(call, "--module"), folder, error) : NULL;
	g_autoptr(GPtrArray) skipped = g_ptr_array_new_with_free_func(g_free);
	if (!dump || !workspace_add_dump(ws, dump, call_option(call, "--as"), skipped, error))
		return false;

	Output *out = call->out;
	for (guint i = 0; i < skipped->len; i++)
		out_note(out, "skipped %s", (char *)skipped->pdata[i]);
	const Revision *last = workspace_here(ws, NULL);
	out_styled(out, STYLE_NAME, "%s", last->module->name);
	out_text(out, ": %s from %s", words_count(last->number, "revision").text,
	         words_count(dump->files->len, "snapshot").text);
	if (dumps->len > 1) {
		g_autofree char *others = list_modules(dumps, dump);
		out_text(out, " (also here: %s)", others);
	}
	out_text(out, "\n");
	if (!dump_has_passes(dump))
		out_note(
		    out,
		    "this dump has no file for each pass; to see them, write it with " DUMP_FLAGS_ADVICE);
	add_fields(out, last, dumps, dump, skipped);
	return true;
}
