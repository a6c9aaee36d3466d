#include "tests/support/test.h"

#include <ftw.h>
#include <stdio.h>

#include "ir/text/print.h"
#include "ir/text/read.h"

static void (*enrolled[4096])(void);
static size_t n_enrolled;
static char *all_folders;

void
test_enrol(void (*add_cases)(void))
{
	g_assert(n_enrolled < G_N_ELEMENTS(enrolled));
	enrolled[n_enrolled++] = add_cases;
}

HloModule *
test_module(const char *text)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GBytes) bytes = hlo_bytes_of(hlo_text(text));
	HloModule *module = hlo_read_module(bytes, "test.hlo", &error);
	if (!module)
		g_error("%s", error->message);
	return module;
}

char *
test_read_error(const char *text)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GBytes) bytes = hlo_bytes_of(hlo_text(text));
	g_autoptr(HloModule) module = hlo_read_module(bytes, "test.hlo", &error);
	return module ? NULL : g_strdup(error->message);
}

HloInstr *
test_instr(const HloModule *module, const char *name)
{
	HloInstr *instr = hlo_module_first_named(module, name);
	if (!instr || hlo_instr_next_named(instr))
		g_error("not exactly one instruction is named %s", name);
	return instr;
}

static char *
string_of(GBytes *bytes)
{
	char *string = g_strdup(g_bytes_get_data(bytes, NULL));
	g_bytes_unref(bytes);
	return string;
}

char *
test_saved(const HloModule *module)
{
	return string_of(hlo_module_text(module));
}

char *
test_saved_modern(const HloModule *module)
{
	return string_of(hlo_module_modern_text(module));
}

char *
test_source_path(const char *relative)
{
	/* Run by hand, the tests start in the source folder. */
	const char *root = g_getenv("G_TEST_SRCDIR");
	return g_canonicalize_filename(relative, root);
}

/* GLib can isolate a case's folders itself, but leaks in doing so, which fails a run under LeakSanitizer. */
const char *
test_folder(void)
{
	if (!all_folders)
		all_folders = g_dir_make_tmp("hlosh-tests-XXXXXX", NULL);
	g_assert(all_folders);
	g_autofree char *name = g_strdelimit(g_strdup(g_test_get_path() + 1), "/", '-');
	g_autofree char *folder = g_build_filename(all_folders, name, NULL);
	g_mkdir_with_parents(folder, 0700);
	return g_intern_string(folder);
}

static int
remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
             G_GNUC_UNUSED struct FTW *place)
{
	remove(path);
	return 0;
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	for (size_t i = 0; i < n_enrolled; i++)
		enrolled[i]();
	int status = g_test_run();
	if (all_folders)
		nftw(all_folders, remove_entry, FOPEN_MAX, FTW_DEPTH | FTW_PHYS);
	return status;
}
