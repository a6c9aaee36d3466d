/* What tests of the history share. */
#ifndef HLOSH_TESTS_SUPPORT_HISTORY_TEST_H
#define HLOSH_TESTS_SUPPORT_HISTORY_TEST_H

#include "repl/model/workspace/workspace.h"
#include "tests/support/test.h"

/* Gives dce, cse and tuple-simplifier several steps each. */
extern const char test_untidy_module[];

/* "history.db" in the case's folder. The caller frees it. */
char *test_history_path(void);

/* These must succeed. The caller frees the strings. */
Workspace *test_workspace(const char *path);
void test_load(Workspace *ws, const char *text);
Trace *test_run(Workspace *ws, const char *pass);
Revision *test_revision(Workspace *ws, int64_t module, int64_t number);
void test_goto(Workspace *ws, const char *spelling);
char *test_shown(Workspace *ws);

/* The rows of a query, as compact JSON. */
char *test_query(Workspace *ws, const char *sql);

/* Changes a history that is closed, as another program might. */
void test_tamper(const char *path, const char *sql);

#endif
