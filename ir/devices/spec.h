/* A sharding as a PartitionSpec: for each dimension, the factors of a mesh that split it. */
#ifndef HLOSH_IR_DEVICES_SPEC_H
#define HLOSH_IR_DEVICES_SPEC_H

#include "ir/devices/mesh.h"

/* All zero is replicated. */
typedef struct {
	size_t n_parts;
	struct {
		uint8_t dim, factor;
	} parts[HLO_MOST_FACTORS]; /* within a dimension, the slowest first */
	HloAxes manual, unreduced;
} HloSpec;

/* False if it has no such form: it is on one device, or its tiles do not follow the mesh. NULL is replicated.
 */
bool hlo_spec_of(const HloMesh *mesh, const HloSharding *sharding, HloSpec *spec);

/* From one of those in a Shardy attribute, as in `<@mesh, [{"data", ?}, {}]>`. Its factors are those of
 * `mesh`, even if it names another of the module's. */
bool hlo_spec_of_shardy(const HloModule *module, const HloMesh *mesh, const char *attribute, size_t index,
                        HloSpec *spec);

/* The axes that an attribute such as `manual_axes{"data"}` lists, on the mesh that `shardings` names. */
HloAxes hlo_axes_of_shardy(const HloModule *module, const HloMesh *mesh, const char *attribute,
                           const char *shardings);

/* Does nothing if the factor splits something already. */
void hlo_spec_add(HloSpec *spec, size_t dim, size_t factor);

HloAxes hlo_spec_dim_axes(const HloSpec *spec, size_t dim);
HloAxes hlo_spec_axes(const HloSpec *spec); /* of all dimensions */

/* Lists those of one dimension, the slowest first, and gives how many. */
size_t hlo_spec_dim_factors(const HloSpec *spec, size_t dim, uint8_t *factors);

/* The same spec, but split only along those axes. */
HloSpec hlo_spec_along(const HloSpec *spec, HloAxes axes);

bool hlo_spec_equal(const HloSpec *a, const HloSpec *b);

/* What one partition holds of a dimension. */
typedef struct {
	int64_t start, size; /* of its elements; the size is less than the shard's where there is padding */
	int64_t shard;
} HloShardRange;

HloShardRange hlo_shard_range(const HloMesh *mesh, const HloSpec *spec, size_t dim, int64_t whole,
                              int64_t partition);

/* Plain shapes. The second takes the shards to be without padding. */
const HloShape *hlo_shard_shape(const HloMesh *mesh, const HloSpec *spec, const HloShape *whole);
const HloShape *hlo_whole_shape(const HloMesh *mesh, const HloSpec *spec, const HloShape *shard);

/* "P('data', None)", or without names "tiles [2,1]". Interned. */
const char *hlo_spec_text(const HloMesh *mesh, const HloSpec *spec, size_t rank);

/* The same where the mesh has names and the sharding follows it; otherwise XLA's spelling. `mesh` may be
 * NULL. */
const char *hlo_sharding_words(const HloMesh *mesh, const HloSharding *sharding, const HloShape *shape);

#endif
