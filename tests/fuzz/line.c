/* Lines are told from pasted HLO, split, parsed and completed. No command runs: they write files. */
#include "repl/shell/dispatch.h"
#include "repl/shell/paste.h"
#include "tests/fuzz/fuzz.h"

static void
parse(const char *text)
{
	g_auto(TypedLine) line = line_split(text);
	if (line.words->len == 0)
		return;
	g_autoptr(GError) error = NULL;
	g_auto(Call) call = { 0 };
	call_parse(&call, &line, &error);
}

static void
complete(const char *text)
{
	static Shell *shell;
	if (!shell)
		shell = shell_new(workspace_open(NULL, NULL), false, false);
	const char *blank = strrchr(text, ' '), *word = blank ? blank + 1 : text;
	g_autofree char *before = g_strndup(text, (size_t)(word - text));
	g_autoptr(GPtrArray) matches = g_ptr_array_new_with_free_func(g_free);
	complete_word(shell, before, word, matches);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *text = g_strndup((const char *)data, size);
	g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
	Paste paste = { 0 };
	for (char **line = lines; *line; line++) {
		if (paste_wants(&paste, *line)) {
			paste_add(&paste, *line);
		} else {
			parse(*line);
			complete(*line);
		}
		if (paste.text && (!line[1] || paste_is_complete(&paste, false)))
			g_free(paste_take(&paste));
	}
	return 0;
}
