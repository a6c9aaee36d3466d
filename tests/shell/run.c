#include "tests/shell/run.h"

#include <sys/wait.h>
#include <unistd.h>

static void
copy_tree(const char *from, const char *to)
{
	g_autoptr(GDir) dir = g_dir_open(from, 0, NULL);
	if (!dir) {
		g_autofree char *contents = NULL;
		gsize size = 0;
		if (g_file_get_contents(from, &contents, &size, NULL))
			g_file_set_contents_full(to, contents, (gssize)size, G_FILE_SET_CONTENTS_NONE,
			                         g_file_test(from, G_FILE_TEST_IS_EXECUTABLE) ? 0700 : 0600,
			                         NULL);
		return;
	}
	g_assert_no_errno(g_mkdir_with_parents(to, 0700));
	for (const char *name; (name = g_dir_read_name(dir));) {
		g_autofree char *source = g_build_filename(from, name, NULL);
		g_autofree char *target = g_build_filename(to, name, NULL);
		copy_tree(source, target);
	}
}

/* Not a link, so that no test can change the sources. */
static void
copy_source(const char *relative)
{
	g_autofree char *from = test_source_path(relative);
	g_autofree char *to = g_build_filename(test_folder(), relative, NULL);
	if (!g_file_test(to, G_FILE_TEST_EXISTS))
		copy_tree(from, to);
}

const char *
run_folder(void)
{
	copy_source("examples");
	copy_source("tests/data");
	return test_folder();
}

/* The tests are built in a folder beside hlosh. */
char *
run_program(void)
{
	g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
	return g_canonicalize_filename("../../hlosh", self);
}

char **
run_environment(void)
{
	static const char *const unset[] = { "XDG_STATE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
		                             "XDG_DATA_DIRS",  "XDG_CONFIG_DIRS", "XDG_RUNTIME_DIR",
		                             "G_DEBUG",        "NO_COLOR",        "PAGER",
		                             "EDITOR",         "VISUAL",          "INPUTRC",
		                             "DISPLAY",        "TERM_PROGRAM" };
	g_autofree char *program = run_program();
	g_autofree char *program_folder = g_path_get_dirname(program);
	g_autofree char *path = g_strconcat(program_folder, ":", g_getenv("PATH"), NULL);

	char **environment = g_get_environ();
	for (size_t i = 0; i < G_N_ELEMENTS(unset); i++)
		environment = g_environ_unsetenv(environment, unset[i]);
	environment = g_environ_setenv(environment, "PATH", path, true);
	environment = g_environ_setenv(environment, "HOME", run_folder(), true);
	environment = g_environ_setenv(environment, "XDG_CACHE_HOME", run_folder(), true);
	environment = g_environ_setenv(environment, "TERM", "xterm", true);
	return g_environ_setenv(environment, "LC_ALL", "C.UTF-8", true);
}

int
run_status(int wait_status)
{
	return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

static Run
run_words(char **words)
{
	g_auto(GStrv) environment = run_environment();
	g_autoptr(GError) error = NULL;
	Run run = { 0 };
	if (!g_spawn_sync(run_folder(), words, environment, G_SPAWN_DEFAULT, NULL, NULL, &run.out, &run.err,
	                  &run.status, &error))
		g_error("%s", error->message);
	run.status = run_status(run.status);
	return run;
}

Run
run_hlosh(const char *first, ...)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autofree char *program = run_program();
	g_strv_builder_add(builder, program);
	va_list args;
	va_start(args, first);
	for (const char *word = first; word; word = va_arg(args, const char *))
		g_strv_builder_add(builder, word);
	va_end(args);
	g_auto(GStrv) words = g_strv_builder_end(builder);
	return run_words(words);
}

Run
run_sh(const char *line)
{
	return run_words((char *[]){ "/bin/sh", "-c", (char *)line, NULL });
}

void
run_clear(Run *run)
{
	g_clear_pointer(&run->out, g_free);
	g_clear_pointer(&run->err, g_free);
}

json_t *
run_last_json(const Run *run)
{
	g_autofree char *out = g_strchomp(g_strdup(run->out));
	const char *newline = strrchr(out, '\n');
	json_t *value = json_loads(newline ? newline : out, 0, NULL);
	if (!value)
		g_error("the output does not end in JSON:\n%s%s", run->out, run->err);
	return value;
}

void
run_write(const char *name, const char *contents)
{
	g_autofree char *path = g_build_filename(run_folder(), name, NULL);
	g_autofree char *parent = g_path_get_dirname(path);
	g_assert_no_errno(g_mkdir_with_parents(parent, 0700));
	g_assert_true(g_file_set_contents_full(path, contents, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

char *
run_read(const char *name)
{
	g_autofree char *path = g_build_filename(run_folder(), name, NULL);
	char *contents = NULL;
	g_file_get_contents(path, &contents, NULL, NULL);
	return contents;
}
