/* Cutting a whole array into the shards of a spec, and joining them again. */
#ifndef HLOSH_IR_EVAL_VALUES_SHARDS_H
#define HLOSH_IR_EVAL_VALUES_SHARDS_H

#include "ir/devices/spec.h"
#include "ir/eval/values/value.h"

/* What a partition holds, with zeros for padding. */
HloValue *hlo_value_shard(const HloMesh *mesh, const HloSpec *spec, const HloValue *whole, int64_t partition);

/* The same by the tiles of a sharding, which divide the array evenly into arrays of the shape `tile`. Zeros
 * for a partition that has none. */
HloValue *hlo_value_tile(const HloSharding *sharding, const HloValue *whole, const HloShape *tile,
                         int64_t partition);

/* The same shard without its padding. */
HloValue *hlo_value_unpadded(const HloMesh *mesh, const HloSpec *spec, const HloShape *whole,
                             const HloValue *shard, int64_t partition);

/* Writes a partition's shard into its place. */
void hlo_value_join(const HloMesh *mesh, const HloSpec *spec, HloValue *whole, const HloValue *shard,
                    int64_t partition);

#endif
