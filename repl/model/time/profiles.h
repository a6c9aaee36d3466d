/* Finding a profile, and in it the program that is meant. */
#ifndef HLOSH_REPL_MODEL_TIME_PROFILES_H
#define HLOSH_REPL_MODEL_TIME_PROFILES_H

#include "ir/proto/proto.h"
#include "passes/timing/timing.h"
#include "repl/model/workspace/workspace.h"

/* For a folder, the first host's .xplane.pb of its latest profile; for a trace, the one beside it; otherwise
 * NULL. The caller frees it. */
char *find_xspace(const char *path, guint *n_hosts);

/* `wanted` is a name or an id; NULL asks for the busiest. */
const ProfiledProgram *choose_program(const Profile *profile, const char *wanted, const char *path,
                                      GError **error);

/* The busiest that is this module. The error says what did not match. */
const ProfiledProgram *match_program(const Profile *profile, const HloModule *module, const char *wanted,
                                     const char *path, GError **error);

/* Clear `proto` in any case. */
HloModule *read_profiled_module(const ProfiledProgram *program, const char *path, HloProtoModule *proto,
                                GError **error);

Backend backend_of_program(const ProfiledProgram *program);

/* What ATTACHED_TIMING holds. */
GBytes *timing_to_keep(const Profile *profile, const ProfiledProgram *program, const HloModule *module);

/* That of a revision, or NULL. */
json_t *timing_kept(Workspace *ws, const Revision *revision);

/* The latest revision of the module that has one, or NULL. */
const Revision *timed_revision(Workspace *ws, const LoadedModule *module);

/* The end of the compilation that a revision is a snapshot of; any other revision itself. */
Revision *last_snapshot_from(Revision *revision);

#endif
