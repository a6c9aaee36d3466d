/* Iota lists and meshes, which replica groups and shardings share. Each reader appends what it took to
 * `text`, in XLA's spacing. */
#ifndef HLOSH_IR_TEXT_SCAN_DEVICES_H
#define HLOSH_IR_TEXT_SCAN_DEVICES_H

#include "ir/text/scanner.h"

/* "[2,4]": positive sizes whose product, `*count`, is within the limit on devices. */
bool scan_device_grid(Scanner *s, GString *text, HloInts *sizes, size_t *count);

/* "[2,4]T(1,0)", which must make `count` devices. */
bool scan_iota_list(Scanner *s, GString *text, size_t count, HloDeviceList *list);

/* "0,2,1,3", likewise. It ends before a comma that no number follows. */
bool scan_explicit_list(Scanner *s, GString *text, size_t count, HloDeviceList *list);

/* Some of a mesh's devices, seen as the middle axis of [before, size, the rest]. */
typedef struct {
	int64_t before, size;
} MeshPart;

typedef struct {
	const char *start; /* in the source, for errors */
	HloText names[HLO_MAX_RANK];
	MeshPart axes[HLO_MAX_RANK];
	size_t n_axes, n_devices;
	const HloDeviceList *device_ids; /* NULL: 0, 1, 2... */
} ScannedMesh;

/* Axes and sub-axes in a chosen order, without those of size 1. */
typedef struct {
	MeshPart parts[HLO_MAX_RANK];
	size_t n_parts;
	int64_t size; /* their product; start it at 1 */
} MeshAxes;

/* What follows the word `mesh`: "['x'=2,'y'=4]" and any device ids. */
bool scan_mesh(Scanner *s, GString *text, ScannedMesh *mesh);

/* "{'x', 'y':(1)2}", added to `axes`. */
bool scan_mesh_axes(Scanner *s, GString *text, const ScannedMesh *mesh, const char *separator,
                    MeshAxes *axes);

/* False if together they are more than any mesh has. */
bool mesh_axes_extend(MeshAxes *axes, const MeshAxes *more);

/* The mesh's devices with `axes` the slowest to vary, or the fastest. Fails if the axes overlap. */
bool mesh_devices(Scanner *s, const ScannedMesh *mesh, const MeshAxes *axes, bool fastest,
                  HloDeviceList *list);

#endif
