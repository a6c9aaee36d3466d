#include "repl/shell/script.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "ir/base/limits.h"
#include "ir/text/read.h"
#include "repl/shell/dispatch.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* `:load` for HLO that stands among the commands, which it takes as its raw text. */
extern const Command pasted_text_loader;

void
script_clear(Script *script)
{
	if (script->paste.text)
		g_free(paste_take(&script->paste));
}

/* Takes over `failure`, which may be NULL. True if the script goes on. */
static bool
report_failure(Script *script, size_t line, GError *failure, GError **error)
{
	if (!failure)
		return true;
	/* With standard output gone there is no one left to answer. */
	if (script->carries_on && failure->domain != G_FILE_ERROR) {
		terminal_error(failure->message);
		g_error_free(failure);
		script->n_failures++;
		return true;
	}
	if (script->path)
		g_prefix_error(&failure, "%s:%zu: ", script->path, line);
	g_propagate_error(error, failure);
	return false;
}

bool
script_flush(Script *script, GError **error)
{
	if (!script->paste.text)
		return true;
	g_autofree char *text = paste_take(&script->paste);
	GError *failure = NULL;
	dispatch_raw(script->shell, &pasted_text_loader, text, &failure);
	return report_failure(script, script->paste_line, failure, error);
}

static bool
run_line(Script *script, const char *line, GError **error)
{
	script->line++;
	if (g_str_has_prefix(line, BYTE_ORDER_MARK))
		line += strlen(BYTE_ORDER_MARK);
	if (paste_wants(&script->paste, line)) {
		if (!script->paste.text)
			script->paste_line = script->line;
		paste_add(&script->paste, line);
		return script->paste.length <= HLO_MAX_TEXT_BYTES ||
		       hlo_fail(error, "the pasted text is over 1 GiB; cut the module down");
	}
	if (!script_flush(script, error))
		return false;
	if (g_str_has_prefix(line + strspn(line, " \t"), "//"))
		return true;
	GError *failure = NULL;
	dispatch_line(script->shell, line, &failure);
	return report_failure(script, script->line, failure, error);
}

bool
script_feed(Script *script, const char *text, GError **error)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	for (char **line = lines; *line && !script->shell->quitting; line++)
		if ((line != lines && hlo_interrupted(error)) || !run_line(script, *line, error))
			return false;
	return true;
}

/* Reads up to a line end, which it drops. Unlike getline, it stops early in a binary or endless file. */
static bool
read_line(FILE *file, GString *line, GError **error)
{
	g_string_truncate(line, 0);
	for (int byte; (byte = getc_unlocked(file)) != EOF && byte != '\n';) {
		if (byte == '\0')
			return hlo_fail(error,
			                "a NUL byte stands among the commands; the file may be UTF-16 or "
			                "binary, so save it as UTF-8");
		/* Or a comment at the top would swallow the whole script. */
		if (byte != '\r' && line->len && line->str[line->len - 1] == '\r')
			return hlo_fail(
			    error, "a line ends in a lone CR; save the script with LF or CRLF line ends");
		if (line->len >= HLO_MAX_TEXT_BYTES)
			return hlo_fail(error, "the line is over 1 GiB; is this a script?");
		g_string_append_c(line, (char)byte);
	}
	if (hlo_interrupted(error))
		return false;
	return !ferror(file) || hlo_fail(error, "cannot read it: %s", g_strerror(errno));
}

static bool
script_run_stream(Script *script, FILE *file, GError **error)
{
	g_autoptr(GString) line = g_string_new(NULL);
	while (!feof(file) && !script->shell->quitting) {
		if (hlo_interrupted(error) || !read_line(file, line, error)) {
			g_prefix_error(error, "%s:%zu: ", script->path ? script->path : "<stdin>",
			               script->line + 1);
			return false;
		}
		if (!run_line(script, line->str, error))
			return false;
	}
	return script_flush(script, error);
}

static ssize_t
read_while_serving(void *data, char *buffer, size_t size)
{
	const Shell *shell = data;
	for (Service *service = shell->service; service;) {
		struct pollfd ends[] = { { .fd = STDIN_FILENO, .events = POLLIN },
			                 { .fd = service->fd, .events = POLLIN } };
		int ms = service->serve(service);
		if (hlo_interrupted(NULL) || (poll(ends, G_N_ELEMENTS(ends), ms) < 0 && errno != EINTR))
			return -1;
		if (ends[0].revents)
			break;
	}
	return read(STDIN_FILENO, buffer, size);
}

bool
script_run_input(Script *script, GError **error)
{
	FILE *input = fopencookie(script->shell, "r", (cookie_io_functions_t){ .read = read_while_serving });
	bool ok = script_run_stream(script, input, error);
	fclose(input);
	return ok;
}

bool
script_run_file(Shell *shell, const char *path, GError **error)
{
	g_autofree char *real = realpath(path, NULL);
	if (real && g_ptr_array_find_with_equal_func(shell->scripts, real, g_str_equal, NULL))
		return hlo_fail(error, "%s is already running; a script cannot replay itself", path);
	bool packed = g_str_has_suffix(path, ".gz");
	g_autoptr(GBytes) text = packed ? hlo_read_bytes(path, error) : NULL;
	if (packed && !text)
		return false;
	FILE *file = packed ? fmemopen((void *)g_bytes_get_data(text, NULL), g_bytes_get_size(text), "r")
	                    : fopen(path, "re");
	if (!file)
		return hlo_fail(error, "cannot read %s: %s; check the path", path, g_strerror(errno));

	g_auto(Script) script = { .shell = shell, .path = path };
	g_ptr_array_add(shell->scripts, g_strdup(real ? real : path));
	bool ok = script_run_stream(&script, file, error);
	g_ptr_array_remove_index(shell->scripts, shell->scripts->len - 1);
	fclose(file);
	return ok;
}
