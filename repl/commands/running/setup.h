/* What the commands that run a module share. */
#ifndef HLOSH_REPL_COMMANDS_RUNNING_SETUP_H
#define HLOSH_REPL_COMMANDS_RUNNING_SETUP_H

#include "ir/eval/machine/eval.h"
#include "ir/eval/values/arguments.h"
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

/* From the settings, `--args` and `--seed`. The options borrow from `given`, which the caller clears. If the
 * call was typed, notes on its output what a run will pass over or assume. */
bool read_run_options(const Call *call, const HloModule *module, HloArguments *given, HloEvalOptions *options,
                      GError **error);

#endif
