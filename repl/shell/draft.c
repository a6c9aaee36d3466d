#include "repl/shell/draft.h"

#include <unistd.h>

#include "ir/text/read.h"
#include "repl/shell/files/disk.h"
#include "repl/terminal/terminal.h"

EditDraft *
draft_new(const char *original, const char *typed)
{
	return g_memdup2(&(EditDraft){ .original = g_strdup(original), .typed = g_strdup(typed) },
	                 sizeof(EditDraft));
}

static char *
read_back(const EditDraft *draft, GError **error)
{
	g_autoptr(GBytes) bytes = hlo_read_bytes(draft->path, error);
	if (!bytes)
		return NULL;
	char *typed =
	    g_strndup(g_bytes_get_size(bytes) ? g_bytes_get_data(bytes, NULL) : "", g_bytes_get_size(bytes));
	return draft->is_whole_module ? typed : g_strchomp(typed);
}

bool
draft_edit(EditDraft *draft, GError **error)
{
	draft->keeps_file = false;
	if (!draft->path || !g_file_test(draft->path, G_FILE_TEST_EXISTS)) {
		g_autofree char *lines = g_strconcat(draft->typed, draft->is_whole_module ? "" : "\n", NULL);
		g_autoptr(GBytes) bytes = g_bytes_new_static(lines, strlen(lines));
		g_free(draft->path);
		draft->path = disk_write_temporary(bytes, error);
	}
	char *typed = draft->path && terminal_run_editor(draft->path, error) ? read_back(draft, error) : NULL;
	if (!typed)
		return false;
	g_free(draft->typed);
	draft->typed = typed;
	return true;
}

void
draft_free(EditDraft *draft)
{
	/* Text that was saved after the editor returned is nowhere else, so its file stays. */
	g_autofree char *saved = draft->path && !draft->keeps_file ? read_back(draft, NULL) : NULL;
	if (saved && g_str_equal(saved, draft->typed))
		unlink(draft->path);
	g_free(draft->path);
	g_free(draft->original);
	g_free(draft->typed);
	g_free(draft);
}
