/* `:eval --first-nan` */
#ifndef HLOSH_REPL_COMMANDS_RUNNING_EVAL_NAN_H
#define HLOSH_REPL_COMMANDS_RUNNING_EVAL_NAN_H

#include "repl/commands/running/evaluation.h"

/* Finding one is no failure. */
bool eval_first_nan(const Call *call, const HloEvalOptions *options, const HloDevices *devices,
                    GError **error);

#endif
