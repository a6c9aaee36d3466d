/* Random arguments for a run. */
#ifndef HLOSH_IR_EVAL_VALUES_RANDOM_H
#define HLOSH_IR_EVAL_VALUES_RANDOM_H

#include "ir/devices/collective.h"
#include "ir/eval/values/value.h"

/* Random bits that depend on nothing but a stream and a number in it. They serve as a further stream. */
uint64_t hlo_random_branch(uint64_t stream, uint64_t branch);

/* The stream for one leaf of a parameter. Two devices get the same where the parameter's
 * `parameter_replication` or sharding says so, and otherwise different ones. */
uint64_t hlo_random_stream(const HloInstr *parameter, size_t leaf, const HloDevices *devices, size_t device,
                           uint64_t seed);

/* Small values from those streams, so that indices stay near their bounds. */
HloValue *hlo_random_argument(const HloInstr *parameter, const HloDevices *devices, size_t device,
                              uint64_t seed);

#endif
