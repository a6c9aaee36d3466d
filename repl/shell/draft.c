#include "repl/shell/draft.h"

#include "ir/text/read.h"

char *
draft_read(const EditDraft *draft, GError **error)
{
	g_autoptr(GBytes) bytes = hlo_read_bytes(draft->file.path, error);
	if (!bytes)
		return NULL;
	char *typed =
	    g_strndup(g_bytes_get_size(bytes) ? g_bytes_get_data(bytes, NULL) : "", g_bytes_get_size(bytes));
	return draft->is_whole_module ? typed : g_strchomp(typed);
}

void
draft_free(EditDraft *draft)
{
	/* Text that was saved after the editor returned is nowhere else, so its file stays. */
	g_autofree char *saved = draft->file.path ? draft_read(draft, NULL) : NULL;
	if (!draft->keeps_file && g_strcmp0(saved, draft->typed) == 0)
		scratch_clear(&draft->file);
	g_free(draft->file.path);
	g_free(draft->original);
	g_free(draft->typed);
	g_free(draft);
}
