/* Reading the project's own files. Paths start from its top folder. */
#ifndef HLOSH_TESTS_SHELL_SOURCES_H
#define HLOSH_TESTS_SHELL_SOURCES_H

#include "tests/support/test.h"

/* The file must exist. The caller frees the text. */
char *source_text(const char *relative);

/* The files with that ending in a folder and its subfolders, sorted. The array owns the paths. */
GPtrArray *source_files(const char *folder, const char *ending);

#endif
