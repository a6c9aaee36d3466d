/* The answers of the topic "source", as text and as JSON. */
#ifndef HLOSH_REPL_VIEWS_SOURCE_ANSWERS_H
#define HLOSH_REPL_VIEWS_SOURCE_ANSWERS_H

#include "repl/model/source/compiles.h"
#include "repl/model/source/listing.h"
#include "repl/model/source/runs.h"
#include "repl/model/source/scopes.h"
#include "repl/views/source/groups.h"

void out_source(Output *out, const SourceAnswer *answer);
void out_compiles(Output *out, const CompilesAnswer *answer);

/* The outcome, the flags and the lines that account for it. */
void out_run_diff(Output *out, const RunDiff *answer);

/* The programs of two folders, other than the one that was compared in full. */
void out_other_programs(Output *out, const FolderPair *folders);

/* `groups` only says what the module has for scopes. */
void out_scopes(Output *out, const Table *scopes, const Groups *groups);

/* The scopes again, as a flame graph of their times. */
void sheet_add_flames(Sheet *sheet);

#endif
