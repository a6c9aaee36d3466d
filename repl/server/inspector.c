#include "repl/server/inspector.h"

#include <glib/gstdio.h>
#include <unistd.h>

#include "ir/base/child.h"
#include "repl/server/actions.h"
#include "repl/server/questions.h"
#include "repl/shell/files/paths.h"
#include "viz/page.h"

enum { MOST_ROWS = 5000, PEAK_INSTRS_AT_ONCE = 50000, MOST_REMEDIES = 10000 };

typedef struct {
	Service service;
	Shell *shell;
	HttpServer *server;
	char *launcher; /* the file that leads a browser here, or NULL */
	Peaks *peaks;

	/* These hold until a command may have changed something. */
	uint64_t version;
	RevisionView *other; /* the last revision that was asked about, other than the current one */
	GPtrArray *remedies;
} Inspector;

static int64_t
query_number(const HttpRequest *request, const char *name, int64_t most, int64_t otherwise)
{
	const char *text = http_query(request, name);
	g_ascii_string_to_signed(text ? text : "", 10, 1, most, &otherwise, NULL);
	return otherwise;
}

static RevisionView *
view_asked(Inspector *inspector, const HttpRequest *request, GError **error)
{
	Workspace *ws = inspector->shell->workspace;
	const Revision *current = workspace_here(ws, error);
	if (!current)
		return NULL;
	const Revision *asked =
	    history_revision(current->module, query_number(request, "revision", INT64_MAX, current->number));
	if (!asked)
		return hlo_fail_null(error, "%s has no such revision", current->module->name);
	if (asked == current)
		return workspace_view(ws, error);
	if (inspector->other && inspector->other->revision == asked)
		return inspector->other;
	g_clear_pointer(&inspector->other, view_unref);
	g_autoptr(HloModule) module = workspace_read(ws, asked, error);
	return inspector->other = module ? view_new(ws, module, asked) : NULL;
}

static json_t *
failure(const char *message)
{
	return json_pack("{s:[], s:o}", "blocks", "error", sheet_string(message));
}

static json_t *
answer_question(Inspector *inspector, const HttpRequest *request)
{
	g_autoptr(GPtrArray) words = g_ptr_array_new();
	for (guint i = 0; i < request->query->len; i += 2)
		if (g_str_equal(request->query->pdata[i], "w"))
			g_ptr_array_add(words, request->query->pdata[i + 1]);
	g_ptr_array_add(words, NULL);
	g_autoptr(GError) error = NULL;
	Sheet sheet = { view_asked(inspector, request, &error),
		        .most_rows = query_number(request, "rows", MOST_ROWS, PAGE_ROWS) };
	if (!sheet.view)
		return failure(error->message);
	bool is_current = sheet.view->revision == workspace_current(inspector->shell->workspace);
	sheet.remedies = is_current && inspector->remedies->len < MOST_REMEDIES ? inspector->remedies : NULL;
	return page_ask(inspector->shell, &sheet, (char **)words->pdata);
}

static json_t *
answer_peaks(Inspector *inspector, G_GNUC_UNUSED const HttpRequest *request)
{
	Workspace *ws = inspector->shell->workspace;
	const Revision *current = workspace_current(ws);
	bool is_done = !current || peaks_seek(inspector->peaks, ws, current->module, PEAK_INSTRS_AT_ONCE);
	return json_pack("{s:o, s:b}", "peaks",
	                 current ? page_peaks(inspector->shell, inspector->peaks) : json_array(), "done",
	                 is_done);
}

/* The user cannot type meanwhile, so an answer has a deadline. */
static json_t *
in_time(Inspector *inspector, const HttpRequest *request,
        json_t *(*work)(Inspector *inspector, const HttpRequest *request))
{
	hlo_progress_listen(NULL);
	signals_start_timer(workspace_setting_int(inspector->shell->workspace, "inspect-ms", 1));
	json_t *answer = work(inspector, request);
	bool is_late = signals_stop_timer();
	if (!is_late && !hlo_interrupted(NULL))
		return answer;
	json_decref(answer);
	return failure(is_late ? "that took too long; ask it in the shell, or allow more with :set inspect-ms"
	                       : "interrupted");
}

static json_t *
act(Inspector *inspector, const HttpRequest *request)
{
	g_autoptr(GError) error = NULL;
	/* A remedy's number means nothing in another state. */
	if (g_strcmp0(http_query(request, "action"), "remedy") == 0 &&
	    (uint64_t)query_number(request, "version", INT64_MAX, 0) != inspector->version)
		return failure("that remedy was for an earlier state; ask again");
	return page_act(inspector->shell, http_query(request, "action"), http_query(request, "argument"),
	                inspector->remedies, &error)
	           ? json_pack("{s:[]}", "blocks")
	           : failure(error->message);
}

static json_t *
route(Inspector *inspector, const HttpRequest *request)
{
	if (inspector->version != inspector->shell->n_changes) {
		inspector->version = inspector->shell->n_changes;
		g_clear_pointer(&inspector->other, view_unref);
		g_ptr_array_set_size(inspector->remedies, 0);
	}
	if (request->is_post)
		return g_str_equal(request->path, "act") ? act(inspector, request) : NULL;
	if (g_str_equal(request->path, "version"))
		return json_integer((json_int_t)inspector->version);
	if (g_str_equal(request->path, "state"))
		return page_state(inspector->shell, true);
	if (g_str_equal(request->path, "peaks"))
		return in_time(inspector, request, answer_peaks);
	return g_str_equal(request->path, "ask") ? in_time(inspector, request, answer_question) : NULL;
}

static GBytes *
handle(void *inspector, const HttpRequest *request, const char **type)
{
	bool is_page = !request->is_post && !*request->path;
	*type = is_page ? "text/html; charset=utf-8" : "application/json";
	if (is_page)
		return page_html(NULL);
	json_auto_t *answer = route(inspector, request);
	char *text = answer ? json_dumps(answer, JSON_COMPACT | JSON_ENCODE_ANY) : NULL;
	return text ? g_bytes_new_take(text, strlen(text)) : NULL;
}

static int
serve(Service *service)
{
	return http_serve(((Inspector *)service)->server);
}

static void
close_inspector(Service *service)
{
	Inspector *inspector = (Inspector *)service;
	inspector->shell->service = NULL;
	g_clear_pointer(&inspector->server, http_stop);
	if (inspector->launcher)
		g_unlink(inspector->launcher);
	g_free(inspector->launcher);
	peaks_free(inspector->peaks);
	g_clear_pointer(&inspector->other, view_unref);
	g_ptr_array_unref(inspector->remedies);
	g_free(inspector);
}

bool
inspector_start(Shell *shell, int port, GError **error)
{
	Inspector *inspector = g_new(Inspector, 1);
	g_autofree char *policy = page_policy(true);
	HttpServer *server = http_start(port, policy, handle, inspector, error);
	if (!server) {
		g_free(inspector);
		return false;
	}
	*inspector = (Inspector){ { http_fd(server), serve, close_inspector },
		                  shell,
		                  server,
		                  .peaks = peaks_new(),
		                  .remedies = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev) };
	if (shell->service)
		shell->service->close(shell->service);
	shell->service = &inspector->service;
	return true;
}

const HttpServer *
inspector_server(const Shell *shell)
{
	return shell->service ? ((const Inspector *)shell->service)->server : NULL;
}

/* Other users can read a command line. So the browser is given a private file, which holds the URL. */
bool
inspector_open_browser(Shell *shell, const char *opener, GError **error)
{
	Inspector *inspector = (Inspector *)shell->service;
	g_autofree char *folder = xdg_folder(g_get_user_cache_dir(), ".cache");
	g_mkdir_with_parents(folder, 0700);
	if (!inspector->launcher)
		inspector->launcher = g_strdup_printf("%s/inspect-%d.html", folder, (int)getpid());
	g_autofree char *page =
	    g_strdup_printf("<!DOCTYPE html>\n<meta http-equiv=\"refresh\" content=\"0; url=%s\">\n",
	                    http_url(inspector->server));
	if (!g_file_set_contents_full(inspector->launcher, page, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600,
	                              error))
		return false;
	g_autoptr(Child) child =
	    child_start((const char *[]){ opener, inspector->launcher, NULL }, CHILD_DETACHED, error);
	return child != NULL;
}
