#include "repl/commands/cutting/user_test.h"

#include <unistd.h>

#include "ir/base/child.h"
#include "ir/text/read.h"
#include "repl/shell/dispatch.h"
#include "repl/shell/files/disk.h"

#define NAME_OR_COUNT "%[\\w.-]+|\\d[\\d,.]*(?: \\w+)?" /* a count with its noun, singular or plural */

void
test_failure_clear(TestFailure *failure)
{
	g_free(failure->how);
	g_free(failure->kind);
	g_free(failure->output);
}

/* In a shell of its own, with the same settings, where `text` is the only module. */
static bool
run_command(const Call *call, GBytes *text, TestFailure *failure, GError **error)
{
	Workspace *original = call->workspace;
	const char *name = workspace_current(original)->module->name;
	g_autoptr(HloModule) module = hlo_read_module(text, name, error);
	Workspace *workspace = module ? workspace_open(NULL, error) : NULL;
	g_autoptr(Shell) inner = workspace ? shell_new_within(call->shell, workspace) : NULL;
	Backend backend = workspace_backend(original, workspace_current(original));
	if (!inner || !workspace_add(workspace, module, backend, name, NULL, error))
		return false;
	g_autoptr(GError) cause = NULL;
	if (!dispatch_quietly(inner, call->rest, true, &cause)) {
		g_autoptr(GRegex) varying = g_regex_new(NAME_OR_COUNT, G_REGEX_RAW, 0, NULL);
		failure->how = g_strdup(hlo_error_line(cause));
		failure->kind = g_regex_replace_literal(varying, failure->how, -1, 0, "_", 0, NULL);
		failure->output = g_strdup(cause->message);
	}
	return !hlo_interrupted(error);
}

/* `path` replaces each `{}` among the arguments, or else follows them. */
static bool
run_program(const Call *call, int64_t seconds, const char *path, TestFailure *failure, GError **error)
{
	g_autofree const char **argv = g_new0(const char *, call->n_args + 2);
	for (size_t i = 0; i < call->n_args; i++)
		argv[i] = g_str_equal(call->args[i], "{}") ? path : call->args[i];
	if (!g_strv_contains((const char *const *)call->args, "{}"))
		argv[call->n_args] = path;
	g_autoptr(GError) cause = NULL;
	g_autoptr(Child) child = child_start(argv, CHILD_LOGGED, &cause);
	if (!child)
		return hlo_fail(error, "%s; check the program's name", cause->message);
	if (!child_wait(child, NULL, seconds * 1000, error))
		return false;
	if (child->status != 0) {
		failure->how = child->timed_out ? g_strdup_printf("no answer in %" PRId64 " s", seconds)
		                                : child_describe_end(child);
		failure->kind = g_strdup(failure->how);
		failure->output = g_utf8_make_valid(child->log->str, (gssize)child->log->len);
	}
	return true;
}

bool
user_test_run(const Call *call, int64_t seconds, GBytes *text, TestFailure *failure, GError **error)
{
	if (!call_option(call, "--exec"))
		return run_command(call, text, failure, error);
	g_autofree char *path = disk_write_temporary(text, error);
	if (!path)
		return false;
	bool ran = run_program(call, seconds, path, failure, error);
	unlink(path);
	return ran;
}
