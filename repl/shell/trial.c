#include "repl/shell/trial.h"

#include "ir/base/child.h"
#include "ir/text/read.h"
#include "repl/shell/scratch.h"

/* A name, or a number with the word that it counts, which may be singular or plural. */
#define PARTICULARS "%[\\w.-]+|\\d[\\d,.]*(?: \\w+)?"

void
trial_outcome_clear(TrialOutcome *outcome)
{
	g_free(outcome->how);
	g_free(outcome->kind);
	g_free(outcome->output);
}

static TrialOutcome
outcome_of_error(const GError *failure)
{
	char *first_line = g_strndup(failure->message, strcspn(failure->message, "\n"));
	g_autoptr(GRegex) particulars = g_regex_new(PARTICULARS, G_REGEX_RAW, 0, NULL);
	return (TrialOutcome){
		.failed = true,
		.how = first_line,
		.kind = g_regex_replace_literal(particulars, first_line, -1, 0, "_", 0, NULL),
		.output = g_strdup(failure->message),
	};
}

bool
trial_run_command(const Shell *shell, const char *line, GBytes *text, TrialOutcome *outcome, GError **error)
{
	Workspace *original = shell->workspace;
	const char *name = workspace_module_name(original, workspace_current(original).module);
	g_autoptr(HloModule) module = hlo_read_module(text, name, error);
	Workspace *workspace = module ? workspace_open(NULL, error) : NULL;
	if (!workspace)
		return false;
	g_autoptr(Shell) inner = shell_new_within(shell, workspace);
	if (!workspace_add(workspace, module, name, NULL, error))
		return false;
	g_autoptr(GError) failure = NULL;
	if (!shell_try(inner, line, &failure))
		*outcome = outcome_of_error(failure);
	return !hlo_interrupted(error);
}

static GStrv
arguments_with_path(char *const *argv, const char *path)
{
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();
	for (char *const *word = argv; *word; word++)
		g_strv_builder_add(words, strcmp(*word, "{}") == 0 ? path : *word);
	if (!g_strv_contains((const char *const *)argv, "{}"))
		g_strv_builder_add(words, path);
	return g_strv_builder_end(words);
}

bool
trial_run_program(char *const *argv, int64_t seconds, GBytes *text, TrialOutcome *outcome, GError **error)
{
	g_auto(Scratch) candidate = { 0 };
	if (!scratch_create(&candidate, "hlosh-XXXXXX.hlo", text, error))
		return false;
	g_auto(GStrv) words = arguments_with_path(argv, candidate.path);
	g_autoptr(GError) cause = NULL;
	g_autoptr(Child) child = child_start((const char *const *)words, CHILD_LOGGED, &cause);
	if (!child)
		return hlo_fail(error, "%s; check the program's name", cause->message);
	if (!child_wait(child, NULL, seconds * 1000, error))
		return false;
	outcome->failed = child->status != 0;
	outcome->how = child->timed_out ? g_strdup_printf("no answer in %" PRId64 " s", seconds)
	                                : child_describe_end(child);
	outcome->kind = g_strdup(outcome->how);
	outcome->output = g_utf8_make_valid(child->log->str, (gssize)child->log->len);
	return true;
}
