/* Running the built hlosh from a test. Everything runs in test_folder(), where examples/ and tests/data/ are
 * copies of the project's, with a home folder of its own and with `hlosh` on the PATH. */
#ifndef HLOSH_TESTS_SHELL_RUN_H
#define HLOSH_TESTS_SHELL_RUN_H

#include <jansson.h>

#include "tests/support/test.h"

typedef struct {
	int status; /* 128 + N after signal N */
	char *out, *err;
} Run;

void run_clear(Run *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

/* `g_auto(Run) run = run_hlosh("m.hlo", "-c", ":stats", NULL);` Standard input is empty. */
Run run_hlosh(const char *first, ...) G_GNUC_NULL_TERMINATED;

/* A line for sh, for pipes and limits. */
Run run_sh(const char *line);

/* The last line of standard output, which must be JSON. The caller drops the reference. */
json_t *run_last_json(const Run *run);

/* Writes a file in the folder, making the folders on its way. */
void run_write(const char *name, const char *contents);

/* NULL if there is no such file. The caller frees it. */
char *run_read(const char *name);

/* For tests that start a process themselves. The caller frees what run_program and run_environment give. */
const char *run_folder(void);
char *run_program(void);
char **run_environment(void);
int run_status(int wait_status);

#endif
