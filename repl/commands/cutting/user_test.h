/* The test of :reduce, run on a module that is not in the history. */
#ifndef HLOSH_REPL_COMMANDS_CUTTING_USER_TEST_H
#define HLOSH_REPL_COMMANDS_CUTTING_USER_TEST_H

#include "repl/shell/command.h"

typedef struct {
	char *how;    /* for people: the error, "exit status 3", "Aborted"; NULL if the test passed */
	char *kind;   /* the same without what a smaller module changes, so equal for the same failure */
	char *output; /* a command's error, or the end of all that a program wrote */
} TestFailure;

void test_failure_clear(TestFailure *failure);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TestFailure, test_failure_clear)

/* Runs the call's command, or with --exec its program for at most `seconds`. False only if the test could not
 * be run to its end, as on Ctrl-C. */
bool user_test_run(const Call *call, int64_t seconds, GBytes *text, TestFailure *failure, GError **error);

#endif
