/* What the commands that run a module share. */
#ifndef HLOSH_REPL_COMMANDS_RUNNING_SETUP_H
#define HLOSH_REPL_COMMANDS_RUNNING_SETUP_H

#include "ir/eval/machine/eval.h"
#include "repl/shell/command.h"
#include "repl/views/answers/running.h"

#define OPTION_ARGS                                                                                          \
	{                                                                                                    \
		"--args", "FILE", "Take the arguments from lines `argument LITERAL`, A.npy,B.npy or A.npz"   \
	}
#define OPTION_SEED                                                                                          \
	{                                                                                                    \
		"--seed", "N", "Choose other random arguments"                                               \
	}

typedef struct {
	HloEvalOptions options;
	GPtrArray *arguments;
} RunSetup;

void run_setup_clear(RunSetup *setup);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunSetup, run_setup_clear)

/* From the settings and, unless `call` is NULL, its `--args` and `--seed`. Notes on the call's output what a
 * run will pass over or assume. */
bool run_setup_read(RunSetup *setup, const Shell *shell, const Call *call, const HloModule *module,
                    GError **error);

#endif
