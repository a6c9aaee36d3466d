/* The current module's replication analysis, for any command that shows states. */
#ifndef HLOSH_REPL_REPLICATION_H
#define HLOSH_REPL_REPLICATION_H

#include "passes/analysis/replication.h"
#include "repl/command.h"

/* The device counts of any module, under the settings `replicas` and `partitions`. */
bool shell_devices(const Shell *shell, const HloModule *module, HloDevices *devices, GError **error);

/* The settings alone, for analysing another module than the current one. */
ReplicationOptions shell_replication_options(const Shell *shell);

/* Under the settings and `:assume`. Borrowed until the module, a setting or an assumption changes. */
Replication *shell_replication(Shell *shell, GError **error);

/* The same with loops declared to run equally often everywhere: names between commas, or NULL. */
Replication *shell_replication_with_trips(Shell *shell, const char *same_trips, GError **error);

/* Fails with a HLO_ERROR_UNDECIDED that says why, unless the analysis covers it. */
bool require_analysed(const Replication *analysis, const HloInstr *instr, GError **error);

/* { computation, instruction, index } */
json_t *json_of_leaf(const HloInstr *instr, size_t leaf);

/* One entry of the JSON field `values`. Entries that are given the same table, and that last as long as it is
 * used, share their lists of groups; it may be NULL. */
json_t *json_of_leaf_state(Replication *analysis, HloAxis axis, const HloInstr *instr, size_t leaf,
                           GHashTable *group_lists);
/* Sets `state`, and `groups` if it is partial. */
void json_set_state(json_t *object, const Agreement *state, GHashTable *group_lists);

/* One short line for all leaves, along the default axis: "unique", "partial [2,4]<=[8] (assumed)",
 * "2 replicated, 1 unique". NULL with an error if the analysis fails or does not cover it (then
 * HLO_ERROR_UNDECIDED). The caller frees it. */
char *replication_brief(Shell *shell, const HloInstr *instr, GError **error);

/* Its entries of the JSON field `values`; empty where replication_brief fails. */
json_t *replication_json(Shell *shell, const HloInstr *instr);

#endif
