/* The partitions of a module as the user's mesh. Partition p is position p of the mesh, row-major. Each axis
 * is cut into prime factors, so that a part of an axis is a set of them too. */
#ifndef HLOSH_IR_DEVICES_MESH_H
#define HLOSH_IR_DEVICES_MESH_H

#include "ir/devices/collective.h"

enum { HLO_MOST_FACTORS = 24 };

/* A set of a mesh's factors, one bit for each. */
typedef uint32_t HloAxes;

typedef struct {
	const char *axis;     /* interned; NULL in a mesh without names */
	int64_t size, stride; /* a partition's coordinate is p / stride % size */
} HloMeshFactor;

/* Axes of one device are left out. */
typedef struct {
	int64_t n_partitions;
	size_t n_factors;
	HloMeshFactor factors[HLO_MOST_FACTORS]; /* the slowest first */
} HloMesh;

/* From "data=2,model=4". */
bool hlo_mesh_parse(const char *text, HloMesh *mesh, GError **error);

/* The one that its Shardy attributes or named shardings spell. `name` picks one of several, and may be NULL.
 */
bool hlo_module_named_mesh(const HloModule *module, const char *name, HloMesh *mesh);

/* One without names, whose factors fit the module's shardings. */
HloMesh hlo_module_nameless_mesh(const HloModule *module, int64_t n_partitions);

static inline bool
hlo_mesh_has_names(const HloMesh *mesh)
{
	return mesh && mesh->n_factors && mesh->factors[0].axis;
}

static inline HloAxes
hlo_mesh_all_axes(const HloMesh *mesh)
{
	return (1U << mesh->n_factors) - 1;
}

static inline int64_t
hlo_mesh_coordinate(const HloMesh *mesh, size_t factor, int64_t partition)
{
	return partition / mesh->factors[factor].stride % mesh->factors[factor].size;
}

/* How many partitions differ in them alone. */
int64_t hlo_axes_size(const HloMesh *mesh, HloAxes axes);

/* The partition that is like this one, but first along those axes. */
int64_t hlo_axes_first(const HloMesh *mesh, HloAxes axes, int64_t partition);

/* The factors of the axis of that name; 0 if there is none. */
HloAxes hlo_mesh_axis(const HloMesh *mesh, const char *name);

/* Those whose coordinate varies within a group or a pair. */
HloAxes hlo_collective_axes(const HloMesh *mesh, const HloInstr *collective);

/* Adds an interned name for each run of these factors: "model", or for a part of it "model:(1)2", which is
 * the part of size 2 that follows parts of size 1 in all. The mesh has names. */
void hlo_factors_add_names(const HloMesh *mesh, const uint8_t *factors, size_t count, GPtrArray *names);

/* The same for a set; empty without names. */
GPtrArray *hlo_axes_names(const HloMesh *mesh, HloAxes axes);

/* "'data'", or "('data', 'model')". Interned. */
const char *hlo_names_text(const GPtrArray *names);

/* The same for a set, or without names "4 partitions". */
const char *hlo_axes_text(const HloMesh *mesh, HloAxes axes);

/* "data=2,model=4". Interned; NULL without names. */
const char *hlo_mesh_text(const HloMesh *mesh);

#endif
