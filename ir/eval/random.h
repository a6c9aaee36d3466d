/* Random arguments for a run. */
#ifndef HLOSH_IR_EVAL_RANDOM_H
#define HLOSH_IR_EVAL_RANDOM_H

#include "ir/collective.h"
#include "ir/eval/value.h"

/* Small values, so that indices stay near their bounds. Two devices get the same data where the parameter's
 * `parameter_replication` or sharding says so, and otherwise different data. */
HloValue *hlo_random_argument(const HloInstr *parameter, const HloDevices *devices, size_t device,
                              uint64_t seed);

#endif
