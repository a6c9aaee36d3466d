/* What removes a layout copy, found by running layout assignment again with other pins. */
#ifndef HLOSH_REPL_MODEL_LAYOUT_REMEDIES_H
#define HLOSH_REPL_MODEL_LAYOUT_REMEDIES_H

#include "passes/analysis/copies.h"
#include "passes/layout/record.h"
#include "repl/model/layout/run.h"

/* Of Remedy, the tried ones first: each of those removed the copy and added no other. NULL only on Ctrl-C. */
GPtrArray *layout_remedies(Workspace *ws, const LayoutRun *run, const Conversion *conversion, GError **error);

#endif
