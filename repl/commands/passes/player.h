/* The player: it starts passes, moves along their traces, and says where it stopped.
 *
 * A pass runs straight through when it starts. Stepping only moves the cursor of its trace, and a breakpoint
 * is a search ahead of that cursor. The passes of a pipeline that have not run yet wait for as long as the
 * paused one stays current. */
#ifndef HLOSH_REPL_COMMANDS_PASSES_PLAYER_H
#define HLOSH_REPL_COMMANDS_PASSES_PLAYER_H

#include "repl/shell/command.h"

/* Sets the pipeline "A,B", with the call's options, and leaves the first pass waiting. */
bool player_queue(const Call *call, const char *names, GError **error);

/* Moves by `count` steps of one pass; with --edits, only those that change the module count. */
bool player_step(const Call *call, int64_t count, GError **error);
bool player_back(const Call *call, int64_t count, GError **error);

bool player_back_to_hit(const Call *call, GError **error);

/* Plays to the next hit of a breakpoint, or to the end of the pipeline. */
bool player_continue(const Call *call, GError **error);

/* The pass that comes next from the current revision, or NULL. */
const Pass *player_waiting_pass(Shell *shell);

/* The pass options that were typed, by name. Fails if one belongs to none of `passes`. */
json_t *pass_options_of_call(const Call *call, const Pass *const *passes, size_t count, GError **error);

/* What the pass would be given now: its share of `options`, its settings, and what the hooks add. */
json_t *pass_inputs(Workspace *ws, const Pass *pass, json_t *options, GError **error);

/* Makes the run the current revision, with its cursor at the end. The trace is borrowed. */
Trace *pass_start(const Call *call, const Pass *pass, json_t *options, GError **error);

/* Says what the current revision's pass did, and lets the hooks add to that. */
bool pass_report(const Call *call, Trace *trace, GError **error);

#endif
