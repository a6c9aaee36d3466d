#include "repl/model/source/files.h"

#include "ir/base/suggest.h"

GHashTable *
frames_by_file(RevisionView *view)
{
	GHashTable *files = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
	HLO_EACH_COMPUTATION (computation, view->module) {
		HLO_EACH_INSTR (instr, computation) {
			for (const HloFrame *frame = hlo_provenance(view_provenances(view), instr).stack;
			     frame; frame = frame->caller) {
				if (!g_hash_table_contains(files, frame->at.file))
					g_hash_table_insert(files, (void *)frame->at.file,
					                    g_hash_table_new(NULL, NULL));
				if (!g_hash_table_add(g_hash_table_lookup(files, frame->at.file),
				                      (void *)frame))
					break;
			}
		}
	}
	return files;
}

static const HloFrame *
any_frame(GHashTable *frames)
{
	GHashTableIter all;
	void *frame = NULL;
	g_hash_table_iter_init(&all, frames);
	g_hash_table_iter_next(&all, &frame, NULL);
	return frame;
}

GPtrArray *
source_file_names(RevisionView *view)
{
	GPtrArray *names = g_ptr_array_new();
	g_autoptr(GHashTable) files = frames_by_file(view);
	g_autoptr(GList) all = g_hash_table_get_values(files);
	for (const GList *item = all; item; item = item->next)
		g_ptr_array_add(names, (void *)any_frame(item->data)->file);
	return names;
}

static int
compare_paths(const void *a, const void *b)
{
	return strcmp(a, b);
}

const HloFrame *
find_source_file(GHashTable *files, const char *typed, GError **error)
{
	g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(files), compare_paths);
	Suggestion suggestion = { .typed = typed };
	/* A path on this machine may start otherwise than the dump's. */
	for (const char *end = typed; end; end = strchr(end, '/') ? strchr(end, '/') + 1 : NULL) {
		const HloFrame *found = NULL;
		for (const GList *item = paths; item; item = item->next) {
			const HloFrame *frame = any_frame(g_hash_table_lookup(files, item->data));
			suggestion_consider(&suggestion, frame->file);
			if (g_str_equal(frame->file, end))
				return frame;
			if (found && hlo_path_ends_with(item->data, end))
				return hlo_fail_null(error,
				                     "several files are called %s; say which, as in %s or %s",
				                     end, found->file, frame->file);
			found = hlo_path_ends_with(item->data, end) ? frame : found;
		}
		if (found)
			return found;
	}
	g_autofree char *advice = suggestion_text(&suggestion, "", ":source lists those that it has");
	return hlo_fail_null(error, "the module has nothing from a file %s; %s", typed, advice);
}
