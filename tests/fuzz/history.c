/* A history file is opened, and each of its revisions visited, read and traced. */
#include <glib/gstdio.h>

#include "repl/model/workspace/workspace.h"
#include "tests/fuzz/fuzz.h"

static void
visit(Workspace *ws, Revision *revision)
{
	if (!workspace_goto(ws, revision, NULL))
		return;
	g_free(workspace_position(ws));
	workspace_backend(ws, revision);
	workspace_module(ws, NULL);
	workspace_trace(ws, NULL);
	g_auto(ModulePair) pair = { 0 };
	workspace_pair(ws, NULL, 0, &pair, NULL);
	G_GNUC_UNUSED g_autoptr(Lineage) lineage = workspace_lineage(ws, revision, NULL);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static char *path;
	if (!path) {
		g_autofree char *folder = g_dir_make_tmp("hlosh-fuzz-XXXXXX", NULL);
		path = g_build_filename(folder, "history.db", NULL);
	}
	g_unlink(path);
	g_file_set_contents_full(path, (const char *)data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600,
	                         NULL);
	g_autoptr(Workspace) ws = workspace_open(path, NULL);
	const GPtrArray *modules = ws ? history_modules(workspace_history(ws)) : NULL;
	for (guint m = 0; modules && m < modules->len; m++) {
		const LoadedModule *module = modules->pdata[m];
		for (guint r = 0; r < module->revisions->len; r++)
			visit(ws, module->revisions->pdata[r]);
	}
	return 0;
}
