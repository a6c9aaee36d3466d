/* Arguments for a run: random, or from a file. */
#ifndef HLOSH_IR_EVAL_ARGUMENTS_H
#define HLOSH_IR_EVAL_ARGUMENTS_H

#include "ir/collective.h"
#include "ir/eval/value.h"

/* Small values, so that indices stay near their bounds. Two devices get the same data where the parameter's
 * `parameter_replication` or sharding says so, and otherwise different data. */
HloValue *hlo_random_argument(const HloInstr *parameter, const HloDevices *devices, size_t device,
                              uint64_t seed);

/* Adds to `values` the array of a NumPy file, or the literal of each line `argument LITERAL` of any other.
 * They are for the parameters of `entry` from `values->len` on. */
bool hlo_read_arguments(const char *path, const HloComputation *entry, GPtrArray *values, GError **error);

#endif
