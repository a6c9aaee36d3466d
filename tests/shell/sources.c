#include "tests/shell/sources.h"

char *
source_text(const char *relative)
{
	g_autofree char *path = test_source_path(relative);
	char *text = NULL;
	g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
	return text;
}

static int
compare_paths(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *
source_files(const char *folder, const char *ending)
{
	g_autofree char *path = test_source_path(folder);
	g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
	GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
	for (const char *name; dir && (name = g_dir_read_name(dir));) {
		g_autofree char *relative = g_build_filename(folder, name, NULL);
		if (g_str_has_suffix(name, ending))
			g_ptr_array_add(files, g_steal_pointer(&relative));
		else
			g_ptr_array_extend_and_steal(files, source_files(relative, ending));
	}
	g_ptr_array_sort(files, compare_paths);
	return files;
}
