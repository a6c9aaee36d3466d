#include "tests/support/history_test.h"

#include <sqlite3.h>

#include "history/store/query.h"

const char test_untidy_module[] = "HloModule untidy\n"
                                  "\n"
                                  "ENTRY main {\n"
                                  "  x = f32[4] parameter(0)\n"
                                  "  a = f32[4] negate(x)   // kept as written\n"
                                  "  b = f32[4] negate(x)\n"
                                  "  c = f32[4] exponential(a)\n"
                                  "  d = f32[4] exponential(b)\n"
                                  "  unused.1 = f32[4] sine(x)\n"
                                  "  unused.2 = f32[4] cosine(x)\n"
                                  "  unused.3 = f32[4] tanh(x)\n"
                                  "  pair = (f32[4], f32[4]) tuple(c, d)\n"
                                  "  first = f32[4] get-tuple-element(pair), index=0\n"
                                  "  second = f32[4] get-tuple-element(pair), index=1\n"
                                  "  ROOT sum = f32[4] add(first, second)\n"
                                  "}\n";

char *
test_history_path(void)
{
	return g_build_filename(test_folder(), "history.db", NULL);
}

Workspace *
test_workspace(const char *path)
{
	g_autoptr(GError) error = NULL;
	Workspace *ws = workspace_open(path, &error);
	g_assert_no_error(error);
	return ws;
}

void
test_load(Workspace *ws, const char *text)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(HloModule) module = test_module(text);
	workspace_add(ws, module, BACKEND_UNKNOWN, NULL, NULL, &error);
	g_assert_no_error(error);
}

Trace *
test_run(Workspace *ws, const char *pass)
{
	g_autoptr(GError) error = NULL;
	Trace *trace = workspace_run(ws, pass_find(pass, NULL), NULL, NULL, NULL, &error);
	g_assert_no_error(error);
	return trace;
}

Revision *
test_revision(Workspace *ws, int64_t module, int64_t number)
{
	return history_revision(history_module(workspace_history(ws), module), number);
}

void
test_goto(Workspace *ws, const char *spelling)
{
	g_autoptr(GError) error = NULL;
	Revision *revision = workspace_resolve(ws, spelling, &error);
	if (revision)
		workspace_goto(ws, revision, &error);
	g_assert_no_error(error);
}

char *
test_shown(Workspace *ws)
{
	g_autoptr(GError) error = NULL;
	const HloModule *module = workspace_module(ws, &error);
	g_assert_no_error(error);
	return module ? test_saved(module) : NULL;
}

char *
test_query(Workspace *ws, const char *sql)
{
	g_autoptr(GError) error = NULL;
	json_auto_t *answer = history_query(workspace_history(ws), sql, &error);
	g_assert_no_error(error);
	return json_dumps(json_object_get(answer, "rows"), JSON_COMPACT);
}

void
test_tamper(const char *path, const char *sql)
{
	sqlite3 *connection;
	g_assert_cmpint(sqlite3_open(path, &connection), ==, SQLITE_OK);
	g_assert_cmpint(sqlite3_exec(connection, sql, NULL, NULL, NULL), ==, SQLITE_OK);
	sqlite3_close(connection);
}
