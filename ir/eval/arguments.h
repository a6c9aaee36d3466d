/* A user's arguments for the entry computation. */
#ifndef HLOSH_IR_EVAL_ARGUMENTS_H
#define HLOSH_IR_EVAL_ARGUMENTS_H

#include "ir/eval/value.h"
#include "ir/module.h"

/* A HloValue for each parameter. `source` is .npy files with commas between, or else a text file with a line
 * `argument LITERAL` for each; its other lines are passed over. */
GPtrArray *hlo_read_arguments(const char *source, const HloComputation *entry, GError **error);

#endif
