/* :export, and the three commands that its scripts use.
 *
 * A history file may come from anyone, so none of its text becomes a line of the script. Module text goes in
 * as base64, a pass by the name in our own table, and inputs as JSON that no quote or `>` can break out of.
 */
#include "history/store/pack.h"
#include "ir/text/read.h"
#include "repl/commands/modules/load.h"
#include "repl/shell/files.h"

static bool
append_module(GString *script, Workspace *ws, const Revision *revision, int64_t snapshot, GError **error)
{
	g_autoptr(GBytes) text = history_text(workspace_history(ws), snapshot, error);
	g_autoptr(GBytes) packed = text ? pack_text(text, NULL, error) : NULL;
	if (!packed)
		return false;
	g_autofree char *encoded = g_base64_encode(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
	g_string_append_printf(
	    script, "# The text of revision %" PRId64 ". Put a :load in its place to start from a file.\n",
	    revision->number);
	g_string_append_printf(script, ":restore module %s %s", revision->module->name, encoded);
	Backend backend = workspace_backend(ws, revision);
	if (backend)
		g_string_append_printf(script, " --backend %s", backend_name(backend));
	g_string_append_c(script, '\n');
	return true;
}

static void
append_inputs(GString *script, const char *stored)
{
	json_auto_t *inputs = json_loads(stored, 0, NULL);
	g_autofree char *json = json_dumps(inputs, JSON_COMPACT | JSON_ENSURE_ASCII);
	g_string_append(script, " '");
	for (const char *c = json ? json : "{}"; *c; c++) {
		if (strchr("'>\x7f", *c))
			g_string_append_printf(script, "\\u%04x", *c);
		else
			g_string_append_c(script, *c);
	}
	g_string_append_c(script, '\'');
}

static void
append_run(GString *script, const Revision *revision, int64_t cursor)
{
	const Pass *pass = pass_find(revision->pass, NULL);
	if (cursor == revision->steps && !revision->inputs) {
		g_string_append_printf(script, ":run %s\n", pass->name);
		return;
	}
	g_string_append_printf(script, ":restore pass %s %" PRId64, pass->name, cursor);
	if (revision->inputs)
		append_inputs(script, revision->inputs);
	g_string_append_c(script, '\n');
}

static bool
is_repeatable(const Revision *revision)
{
	return revision->kind == REVISION_PASS && g_strcmp0(revision->version, PACKAGE_VERSION) == 0 &&
	       pass_find(revision->pass, NULL);
}

/* Starts from the latest text that running passes cannot give. */
static bool
append_revisions(GString *script, Workspace *ws, Revision *current, int64_t *n_runs, GError **error)
{
	g_autoptr(GPtrArray) ancestry = revision_ancestry(current);
	Revision **line = (Revision **)ancestry->pdata;
	guint first = ancestry->len;
	if (revision_is_half_played(current))
		first--;
	while (is_repeatable(line[first - 1]))
		first--;
	int64_t snapshot = first < ancestry->len ? line[first]->start : current->snapshot;
	if (!append_module(script, ws, line[first - 1], snapshot, error))
		return false;
	for (guint i = first; i < ancestry->len; i++)
		append_run(script, line[i],
		           line[i] == current ? current->cursor : line[i + 1]->parent_cursor);
	*n_runs = ancestry->len - first;
	return true;
}

static bool
run_export(const Call *call, GError **error)
{
	Workspace *ws = call->workspace;
	/* After this, a pass that is still half played is known to repeat. */
	if (workspace_is_stepping(ws) && !workspace_module(ws, error))
		return false;
	g_autoptr(GBytes) text = workspace_text(ws, error);
	if (!text)
		return false;
	Revision *current = workspace_current(ws);
	g_autoptr(GString) script = g_string_new(NULL);
	g_string_printf(script, "# Rebuilds %s@%" PRId64 ". Written by hlosh %s.\n", current->module->name,
	                current->number, PACKAGE_VERSION);
	int64_t n_runs;
	if (!append_revisions(script, ws, current, &n_runs, error))
		return false;
	g_string_append_printf(script, ":assert checksum %08" PRIx64 "\n", history_checksum(text));

	const char *path = call->args[0];
	g_autoptr(GBytes) bytes = g_string_free_to_bytes(g_steal_pointer(&script));
	if (strcmp(path, "-") == 0) {
		out_document(call->out, "script", bytes);
		return true;
	}
	if (!write_file(call, path, bytes, error))
		return false;
	out_text(call->out, "wrote %s: the module and %s\n", path, words_count(n_runs, "pass run").text);
	out_field(call->out, "path", json_of_text(path));
	out_field(call->out, "runs", json_integer(n_runs));
	return true;
}

const Command command_export = {
	.name = "export",
	.usage = ":export FILE.hlorc [--force]",
	.summary = "Write a script that rebuilds the current revision",
	.help =
	    "The script holds the module's text and the passes since, so it needs no other file. It ends by\n"
	    "checking that it reached the same bytes. With - it goes to standard output.",
	.example = ":run dce\n:export again.hlorc",
	.args = { ARG_PATH },
	.options = OPTIONS(OPTION_FORCE),
	.run = run_export,
};

static bool
run_restore_module(const Call *call, GError **error)
{
	gsize size;
	guchar *decoded = g_base64_decode(call->args[1], &size);
	g_autoptr(GBytes) packed = g_bytes_new_take(decoded, size);
	g_autoptr(GError) cause = NULL;
	g_autoptr(GBytes) text = unpack_text(packed, NULL, &cause);
	if (!text)
		return hlo_fail(error, "%s; :export the script again", cause->message);

	Workspace *ws = call->workspace;
	g_autofree char *name = history_choose_name(workspace_history(ws), NULL, call->args[0], error);
	g_autoptr(HloModule) module = hlo_read_module(text, name, error);
	const char *backend = call_option(call, "--backend");
	if (!module || !workspace_add(ws, module, backend_named(backend ? backend : ""), name, NULL, error))
		return false;
	report_loaded(call->out, ws);
	return true;
}

const Command command_restore_module = {
	.name = "restore module",
	.usage = ":restore module NAME DATA [--backend cpu|gpu|tpu]",
	.summary = "Load the module that an exported script holds",
	.help = "DATA is HLO text, compressed with zstd and encoded as base64. :export writes this line.",
	.example = ":export again.hlorc\n:replay again.hlorc",
	.args = { ARG_WORD, ARG_WORD },
	.options = OPTIONS({ "--backend", "cpu|gpu|tpu", "the device that it was compiled for" }),
	.run = run_restore_module,
};

static bool
run_restore_pass(const Call *call, GError **error)
{
	const Pass *pass = pass_find(call->args[0], error);
	int64_t cursor;
	if (!pass || !parse_int(call->args[1], "the number of steps", 0, UINT32_MAX, &cursor, error))
		return false;
	json_auto_t *inputs = json_loads(call->n_args > 2 ? call->args[2] : "{}", 0, NULL);
	if (!json_is_object(inputs))
		return hlo_fail(error, "the inputs are not a JSON object; :export the script again");

	Workspace *ws = call->workspace;
	const Trace *trace = workspace_run(ws, pass, inputs, NULL, NULL, error);
	if (!trace)
		return false;
	if (cursor < trace->n_steps && !workspace_seek(ws, 0, (StepNumber)cursor, error))
		return false;
	g_autofree char *label = workspace_label(ws, workspace_current(ws), cursor);
	out_text(call->out, "now at %s\n", label);
	out_field(call->out, "revision", json_integer(workspace_current(ws)->number));
	return true;
}

const Command command_restore_pass = {
	.name = "restore pass",
	.usage = ":restore pass PASS STEPS [INPUTS]",
	.summary = "Run a pass as an exported script recorded it",
	.help = "Runs PASS up to that step, with the options, settings and pins in the JSON object INPUTS "
	        "and no others.",
	.example = ":restore pass dce 1",
	.args = { ARG_PASS, ARG_WORD, ARG_WORD | ARG_OPTIONAL },
	.run = run_restore_pass,
};

static bool
run_assert_checksum(const Call *call, GError **error)
{
	g_autoptr(GBytes) text = workspace_text(call->workspace, error);
	if (!text)
		return false;
	g_autofree char *checksum = g_strdup_printf("%08" PRIx64, history_checksum(text));
	out_field(call->out, "checksum", json_string(checksum));
	return g_ascii_strcasecmp(checksum, call->args[0]) == 0 ||
	       hlo_fail(error,
	                "the module's text has the checksum %s, not %s; if it should differ, drop this line",
	                checksum, call->args[0]);
}

const Command command_assert_checksum = {
	.name = "assert checksum",
	.usage = ":assert checksum CRC",
	.summary = "Fail unless the module's text has this CRC-32",
	.help = "CRC is eight hexadecimal digits, over what :save would write. Exported scripts end with it.",
	.example = ":export again.hlorc\n:replay again.hlorc",
	.args = { ARG_WORD },
	.run = run_assert_checksum,
};
