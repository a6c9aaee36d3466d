/* :report */
#include "repl/server/report.h"
#include "repl/shell/files.h"
#include "repl/views/picture/drawing.h"
#include "viz/render.h"

/* Otherwise only the page would tell. */
static void
warn_if_nothing_draws(const Workspace *ws, Output *out)
{
	g_autoptr(Scene) empty = scene_new(SCENE_SINGLE);
	g_autoptr(GError) error = NULL;
	g_autoptr(GBytes) svg = render_scene(empty, FORMAT_SVG, picture_deadline_ms(ws), &error);
	if (!svg && !hlo_interrupted(NULL))
		out_note(out, "the page gets no graphs: %s", error->message);
}

static bool
run_report(const Call *call, GError **error)
{
	const char *path = call->args[0];
	if (!g_regex_match_simple("\\.html?$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0))
		return hlo_fail(error, "a report is an HTML page; end '%s' in .html", path);
	if (!check_writable(call, path, error))
		return false;
	Workspace *ws = call->workspace;
	warn_if_nothing_draws(ws, call->out);
	Report report;
	if (!report_make(call->shell, 1000 * workspace_setting_int(ws, "report-kb", 0), &report, error))
		return false;
	g_autoptr(GBytes) page = report.page;
	if (!write_file(call, path, page, error))
		return false;

	int64_t size = (int64_t)g_bytes_get_size(page);
	out_text(call->out, "wrote %s: %s, %s\n", path, words_count(report.n_detailed, "revision").text,
	         words_bytes(size).text);
	if (report.note)
		out_styled(call->out, STYLE_WARNING, "%s\n", report.note);
	out_field(call->out, "path", json_of_text(path));
	out_field(call->out, "bytes", json_integer(size));
	out_field(call->out, "revisions", json_integer(report.n_detailed));
	out_field(call->out, "left_out",
	          json_integer(call->view->revision->module->revisions->len - report.n_detailed));
	return true;
}

const Command command_report = {
	.name = "report",
	.usage = ":report FILE.html [--force]",
	.summary = "Write the history as one page for a browser",
	.help = "It is the page of :inspect with its answers inside it, for sending to someone. It has all "
	        "views of the\n"
	        "current revision, and the change and tables of the most eventful others. It says what it "
	        "left out,\n"
	        "keeps to :set report-kb, and holds no text of your files.",
	.example = ":run cse,dce\n:report history.html",
	.args = { ARG_PATH },
	.options = OPTIONS(OPTION_FORCE),
	.traits = NEEDS_MODULE,
	.run = run_report,
};
