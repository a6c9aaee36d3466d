/* Plays passes for one command: starts them, moves along their traces, and says where it stopped.
 * The passes of a pipeline that have not run yet wait for as long as the paused one stays current. */
#ifndef HLOSH_REPL_COMMANDS_PASSES_PLAYER_H
#define HLOSH_REPL_COMMANDS_PASSES_PLAYER_H

#include "repl/shell/command.h"

typedef struct {
	Shell *shell;
	Output *out;
	json_t *runs, *steps; /* the command's JSON fields of those names */
} Player;

Player player_of_call(Shell *shell, const Call *call);

/* Sets the pipeline "A,B", with the call's options, and leaves the first pass waiting. */
bool player_queue(const Player *player, const char *names, const Call *call, GError **error);

/* Shows `count` more steps of one pass; with `edits`, only those that change the module count. */
bool player_step(const Player *player, int64_t count, bool edits, GError **error);
bool player_back(const Player *player, int64_t count, bool edits, GError **error);

bool player_back_to_hit(const Player *player, GError **error);

/* Plays to the next hit of a breakpoint, or to the end of the pipeline. */
bool player_continue(const Player *player, GError **error);

bool player_abort(const Player *player, GError **error);

#endif
