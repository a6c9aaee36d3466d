/* The stages of dump_scan. Private to history/. */
#ifndef HLOSH_HISTORY_DUMP_PARTS_H
#define HLOSH_HISTORY_DUMP_PARTS_H

#include "history/dump/dump.h"

static inline DumpFile *
dump_file(const GArray *files, guint i)
{
	return &g_array_index(files, DumpFile, i);
}

DumpModule *dump_module_new(int64_t id, const char *name, DumpArchive *archive);
void dump_module_free(void *dump);

/* `mixed` has all the files of one id and name. Adds a module to `modules` for each run that wrote them. */
void dump_split_runs(DumpModule *mixed, GPtrArray *modules);

/* Sets each module's `runs_ago`, and reorders them. */
void dump_count_runs(GPtrArray *modules);

/* A TPU goes on with a module under a new id. Makes one module of the two. */
void dump_join_split_ids(GPtrArray *modules);

/* Sets `pass` and `pass_is_known` in the files of one run, which are in order. */
void dump_name_passes(GArray *files);

#endif
