/* What removes a layout copy, found by running layout assignment again with other pins. */
#ifndef HLOSH_REPL_LAYOUT_REMEDIES_H
#define HLOSH_REPL_LAYOUT_REMEDIES_H

#include "passes/analysis/copies.h"
#include "passes/layout/record.h"
#include "repl/layout_run.h"

typedef struct {
	char *advice;
	GPtrArray
	    *commands; /* lines that repeat the trial from the current revision; none if it is untried */
	CopyTotals before, after; /* of the trial */
} Remedy;

/* Of Remedy, the tried ones first: each of those removed the copy and added no other. NULL only on Ctrl-C. */
GPtrArray *layout_remedies(Shell *shell, const LayoutRun *run, const Conversion *conversion, GError **error);

#endif
