/* The run that a snapshot recorded: its arguments, and whether hlosh computes its result. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_RECORDED_H
#define HLOSH_REPL_MODEL_QUESTIONS_RECORDED_H

#include "ir/eval/check/check.h"
#include "ir/eval/values/arguments.h"
#include "repl/model/workspace/workspace.h"

/* Gives `module` the arguments that came with the current module, and their result if there is one. Leaves
 * both empty if none came, and fails if they do not fit. */
bool find_recorded_run(Workspace *ws, const HloModule *module, HloArguments *arguments, GError **error);

HloCheck check_recorded_result(const HloModule *module, const HloEvalOptions *options, HloValue *result,
                               GError **error);

#endif
