/* Loading modules. */
#ifndef HLOSH_REPL_COMMANDS_MODULES_LOAD_H
#define HLOSH_REPL_COMMANDS_MODULES_LOAD_H

#include "repl/shell/command.h"

/* What messages call an input, and its file or NULL. */
typedef struct {
	const char *label, *path;
} LoadSource;

/* The parts of `:load`. */
bool load_folder(const Call *call, const char *folder, GError **error);
bool load_archive(const Call *call, GBytes *raw, LoadSource source, GError **error);

bool load_profile(const Call *call, GBytes *bytes, LoadSource source, GError **error);

/* The .xplane.pb to read in place of a folder or a trace, or NULL. The caller frees it. */
char *locate_profile(Output *out, const char *path);

/* Gives the revision the times that the file has for it. */
bool attach_profile(const Call *call, Revision *revision, const char *path, GError **error);

/* Any one file, unpacked. */
bool load_content(const Call *call, GBytes *bytes, LoadSource source, GError **error);

/* Those that `--module` picks, under the name of `--as`. */
bool load_modules(const Call *call, GPtrArray *modules, ModuleExtras extras, LoadSource source,
                  GError **error);

/* Both give the fields that describe the module just loaded. The second also prints its line. */
void add_loaded_fields(Output *out, const Workspace *ws);
void report_loaded(Output *out, const Workspace *ws);

#endif
