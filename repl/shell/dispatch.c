#include "repl/shell/dispatch.h"

#include <unistd.h>

#include "repl/shell/call.h"
#include "repl/shell/files.h"

enum { MAX_COMMAND_DEPTH = 64 };

/* One command on its way from a line to its answer. */
typedef struct {
	Call call;
	char *name;     /* for JSON */
	char *redirect; /* the FILE of `> FILE` */
	GError *failure;
	gint64 start;
} CommandJob;

static void
job_clear(CommandJob *job)
{
	call_clear(&job->call);
	g_free(job->name);
	g_free(job->redirect);
	g_clear_error(&job->failure);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CommandJob, job_clear)

static void
job_parse(Shell *shell, CommandJob *job, TypedLine *line)
{
	const char *first = line_word_text(line, 0);
	const Command *command = command_find(first, line_word_text(line, 1), &job->failure);
	if (!command) {
		job->name = g_strdup(first + (*first == ':'));
		return;
	}
	job->call.command = command;
	job->name = g_strndup(command->name, strcspn(command->name, " "));
	g_autofree char *path =
	    line_take_redirect(line, command_name_words(command), command->traits & TAKES_RAW_TEXT);
	if (call_parse(&job->call, line, &job->failure) && path &&
	    check_writable(&(Call){ .shell = shell }, path, &job->failure))
		job->redirect = g_steal_pointer(&path);
}

static bool
run_call(Shell *shell, Call *call, GError **error)
{
	if (shell->depth > MAX_COMMAND_DEPTH)
		return hlo_fail(error, "commands and scripts nest more than %d deep; flatten them",
		                MAX_COMMAND_DEPTH);

	call->shell = shell;
	/* The workspace may let go of the view while the command still reads it. */
	g_autoptr(RevisionView) held = NULL;
	if (call->command->traits & NEEDS_MODULE) {
		call->view = workspace_view(shell->workspace, error);
		if (!call->view)
			return false;
		held = view_ref(call->view);
		call->module = held->module;
	}
	return call->command->run(shell, call, error);
}

static OutputMode
output_mode(const Shell *shell, const CommandJob *job)
{
	bool shown = !shell->capture && !job->redirect;
	bool terminal = shown && isatty(STDOUT_FILENO);
	bool paged = terminal && shell->interactive && !shell->json && shell->depth == 0 &&
	             shell->scripts->len == 0 &&
	             g_strcmp0(workspace_setting(shell->workspace, "pager"), "on") == 0;
	return (OutputMode){
		.json = shell->json,
		.terminal = terminal,
		.color = terminal && terminal_has_color(STDOUT_FILENO),
		.direct = shown && !paged,
		.dropped = shell->bin && shell->capture == shell->bin && !job->redirect,
		.silent = shell->silent,
	};
}

static bool
deliver(Shell *shell, const CommandJob *job, OutputMode mode, GString *text, GError **error)
{
	/* A failure with nothing to say leaves the file as it was. */
	if (job->redirect && (!job->failure || (text->len && !mode.json))) {
		g_autoptr(GBytes) bytes = g_bytes_new_static(text->str, text->len);
		/* The command's --force is for its own files. */
		return write_file(&(Call){ .shell = shell }, job->redirect, bytes, error);
	}
	if (shell->capture) {
		g_string_append_len(shell->capture, text->str, (gssize)text->len);
		return true;
	}
	return mode.direct || !mode.terminal ? terminal_write(text, error) : terminal_page(text, error);
}

static bool
job_run(Shell *shell, CommandJob *job, GError **error)
{
	OutputMode mode = output_mode(shell, job);
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(Output) out = out_new(text, mode);
	job->call.out = out;
	if (shell->depth == 0)
		terminal_start_job();

	if (!job->failure) {
		GString *outer = shell->capture;
		shell->capture = job->redirect ? text : outer;
		shell->depth++;
		bool ok = run_call(shell, &job->call, &job->failure);
		g_assert(ok == (job->failure == NULL));
		shell->depth--;
		shell->capture = outer;
	}
	g_autofree char *note = shell->silent ? NULL : workspace_take_note(shell->workspace);
	if (note)
		out_note(out, "%s", note);
	out_finish(out, job->name, job->failure, g_get_monotonic_time() - job->start);

	bool delivered = deliver(shell, job, mode, text, job->failure ? NULL : error);
	if (!job->failure)
		return delivered;
	g_propagate_error(error, g_steal_pointer(&job->failure));
	return false;
}

/* `%x` or `computation:%x` */
static bool
names_instr(const char *word)
{
	return word[0] == '%' || (word[0] != ':' && strstr(word, ":%"));
}

bool
dispatch_line(Shell *shell, const char *text, GError **error)
{
	g_auto(CommandJob) job = { .start = g_get_monotonic_time() };
	g_auto(TypedLine) line = line_split(text);
	if (line.words->len == 0)
		return true;
	if (names_instr(line_word_text(&line, 0))) {
		g_autofree char *expanded = g_strconcat(":show ", text, NULL);
		return dispatch_line(shell, expanded, error);
	}
	job_parse(shell, &job, &line);
	return job_run(shell, &job, error);
}

bool
dispatch_raw(Shell *shell, const Command *command, const char *rest, GError **error)
{
	g_auto(CommandJob) job = { { .command = command, .rest = g_strdup(rest) },
		                   g_strdup(command->name),
		                   .start = g_get_monotonic_time() };
	return job_run(shell, &job, error);
}

bool
dispatch_quietly(Shell *shell, const char *text, GError **error)
{
	g_autoptr(GString) dropped = g_string_new(NULL);
	GString *capture = shell->capture, *bin = shell->bin;
	bool json = shell->json;
	shell->capture = shell->bin = dropped;
	shell->json = false;
	bool ok = dispatch_line(shell, text, error);
	shell->capture = capture;
	shell->bin = bin;
	shell->json = json;
	return ok;
}

bool
shell_try(Shell *shell, const char *line, GError **error)
{
	bool silent = shell->silent;
	shell->silent = true;
	bool ok = dispatch_quietly(shell, line, error);
	shell->silent = silent;
	return ok;
}
