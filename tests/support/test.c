#include "tests/support/test.h"

#include "ir/text/print.h"
#include "ir/text/read.h"

static void (*enrolled[4096])(void);
static size_t n_enrolled;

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

const char *
test_folder(void)
{
	const char *folder = g_get_user_cache_dir();
	g_mkdir_with_parents(folder, 0700);
	return folder;
}

/* GLib reports each folder that it sets up for a case. */
static void
ignore_message(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
	(void)domain, (void)level, (void)message, (void)data;
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
	g_log_set_handler("GLib", G_LOG_LEVEL_DEBUG, ignore_message, NULL);
	g_test_set_nonfatal_assertions();
	for (size_t i = 0; i < n_enrolled; i++)
		enrolled[i]();
	return g_test_run();
}
