/* The files that a module's instructions come from. */
#ifndef HLOSH_REPL_MODEL_SOURCE_FILES_H
#define HLOSH_REPL_MODEL_SOURCE_FILES_H

#include "repl/model/view.h"

/* From the path of each file in any instruction's stack to the set of its HloFrames. */
GHashTable *frames_by_file(RevisionView *view);

/* What answers call those files. The strings are interned. */
GPtrArray *source_file_names(RevisionView *view);

/* One frame of the file that `typed` means, in that table. The error suggests a name. */
const HloFrame *find_source_file(GHashTable *files, const char *typed, GError **error);

#endif
