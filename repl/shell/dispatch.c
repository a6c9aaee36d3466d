#include "repl/shell/dispatch.h"

#include <unistd.h>

#include "repl/shell/files.h"
#include "repl/views/device/time.h"

enum { MAX_COMMAND_DEPTH = 64 };

bool
dispatch_call(Call *call, GError **error)
{
	if (call->shell->depth > MAX_COMMAND_DEPTH)
		return hlo_fail(error, "commands and scripts nest more than %d deep; flatten them",
		                MAX_COMMAND_DEPTH);

	/* The workspace may let go of the view while the command still reads it. */
	g_autoptr(RevisionView) held = NULL;
	call->shell->n_changes += call->command->page.place == PAGE_NOWHERE;
	if (call->view || (call->command->traits & NEEDS_MODULE)) {
		call->view = call->view ? call->view : workspace_view(call->workspace, error);
		if (!call->view)
			return false;
		held = view_ref(call->view);
		call->module = held->module;
	}
	if ((call->command->traits & TAKES_INSTR) && call->n_args &&
	    !resolve_leaves(call->module, call->args[0], &call->leaves, error))
		return false;
	call->instr = leaves_where_made(call->leaves).instr;
	if (!call->command->run(call, error))
		return false;
	if (call->instr && command_is_in_group(call->command, "why"))
		out_time_of(call->out, call->view, call->instr);
	return true;
}

static OutputMode
output_mode(const Shell *shell, Route route)
{
	bool shown = !route.capture && !route.dropped;
	bool terminal = shown && isatty(STDOUT_FILENO);
	bool paged = terminal && shell->interactive && !route.json && !route.unpaged && shell->depth == 0 &&
	             shell->scripts->len == 0 &&
	             g_strcmp0(workspace_setting(shell->workspace, "pager"), "on") == 0;
	return (OutputMode){
		.json = route.json,
		.terminal = terminal,
		.color = terminal && terminal_has_color(STDOUT_FILENO),
		.direct = shown && !paged,
		.dropped = route.dropped,
		.silent = route.silent,
	};
}

static bool
deliver(const Call *call, bool failed, OutputMode mode, GString *text, GError **error)
{
	Route route = call->shell->route;
	/* A failure with nothing to say leaves the file as it was. */
	if (call->redirect && (!failed || (text->len && !mode.json))) {
		g_autoptr(GBytes) bytes = g_bytes_new_static(text->str, text->len);
		/* The command's --force is for its own files. */
		return write_file(&(Call){ .shell = call->shell }, call->redirect, bytes, error);
	}
	if (route.capture)
		g_string_append_len(route.capture, text->str, (gssize)text->len);
	if (route.capture || route.dropped)
		return true;
	return mode.direct || !mode.terminal ? terminal_write(text, error) : terminal_page(text, error);
}

/* `name` is for JSON. Takes over `failure`, which is that of a line that could not be read, or NULL. */
static bool
answer_call(Call *call, const char *name, GError *failure, GError **error)
{
	gint64 start = g_get_monotonic_time();
	Shell *shell = call->shell;
	g_autoptr(GString) text = g_string_new(NULL);
	Route outer = shell->route;
	Route route = call->redirect ? (Route){ outer.json, text, .silent = outer.silent } : outer;
	OutputMode mode = output_mode(shell, route);
	g_autoptr(Output) out = out_new(text, mode);
	call->out = out;
	if (shell->depth == 0)
		terminal_start_job();

	if (!failure) {
		shell->route = route;
		shell->depth++;
		bool ok = dispatch_call(call, &failure);
		g_assert(ok == (failure == NULL));
		shell->depth--;
		shell->route = outer;
	}
	g_autofree char *note = route.silent ? NULL : workspace_take_note(shell->workspace);
	if (note)
		out_note(out, "%s", note);
	out_finish(out, name, failure, g_get_monotonic_time() - start);

	bool delivered = deliver(call, failure, mode, text, failure ? NULL : error);
	if (failure)
		g_propagate_error(error, failure);
	return delivered && !failure;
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
	g_auto(TypedLine) line = line_split(text);
	const char *first = line_word_text(&line, 0);
	if (!first)
		return true;
	if (names_instr(first)) {
		g_autofree char *expanded = g_strconcat(":show ", text, NULL);
		return dispatch_line(shell, expanded, error);
	}
	g_auto(Call) call = { shell, .workspace = shell->workspace };
	GError *failure = NULL;
	if (!call_parse(&call, &line, &failure) ||
	    (call.redirect && !check_writable(&(Call){ .shell = shell }, call.redirect, &failure)))
		g_clear_pointer(&call.redirect, g_free);
	g_autofree char *name = call.command ? g_strndup(call.command->name, strcspn(call.command->name, " "))
	                                     : g_strdup(first + (*first == ':'));
	return answer_call(&call, name, failure, error);
}

bool
dispatch_raw(Shell *shell, const Command *command, const char *rest, GError **error)
{
	Call call = { shell, shell->workspace, command, .rest = rest };
	return answer_call(&call, command->name, NULL, error);
}

bool
dispatch_quietly(Shell *shell, const char *text, bool silent, GError **error)
{
	Route outer = shell->route;
	shell->route = (Route){ .dropped = true, .silent = silent || outer.silent };
	bool ok = dispatch_line(shell, text, error);
	shell->route = outer;
	return ok;
}
