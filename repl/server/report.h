/* The page with its answers inside it. */
#ifndef HLOSH_REPL_SERVER_REPORT_H
#define HLOSH_REPL_SERVER_REPORT_H

#include "repl/shell/shell.h"

typedef struct {
	GBytes *page;
	int64_t n_detailed; /* revisions that have answers */
	const char *note;   /* what was left out, or NULL; interned */
} Report;

/* About the current module, in at most `most_bytes`. The caller drops the page. */
bool report_make(Shell *shell, int64_t most_bytes, Report *report, GError **error);

#endif
