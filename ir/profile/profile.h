/* What a profiler recorded of XLA's programs: when each instruction ran, and on which device. All times are
 * in picoseconds. docs/internals/time.md has the traps of each kind of device. */
#ifndef HLOSH_IR_PROFILE_PROFILE_H
#define HLOSH_IR_PROFILE_PROFILE_H

#include "ir/base/error.h"
#include "ir/base/intern.h"

typedef enum { PROFILED_CPU, PROFILED_GPU, PROFILED_TPU } ProfiledKind;

typedef struct {
	int64_t start, end;
	uint32_t name;   /* in its program's names */
	uint32_t device; /* in the profile's devices */
} ProfileEvent;

typedef struct {
	const char *name;
	uint64_t id;
	bool has_id;   /* a trace leaves it out */
	HloText proto; /* of the optimized module; may be empty */
	ProfiledKind kind;
	GPtrArray *names; /* of the instructions that have events */

	/* Of ProfileEvent, by device and then by start. */
	GArray *events;
	GArray *transfers; /* in the background */
	GArray *runs;      /* of the whole program, without a name; a GPU records none */

	double busy; /* how long any of its events lasted, added up over the devices */

	/* Private. */
	HloTable by_name, run_places;
} ProfiledProgram;

/* The most that a device can do in a second; 0 where that is not known. */
typedef struct {
	double flops, bytes;
} DevicePeaks;

typedef struct {
	GPtrArray *programs; /* those that ran, the busiest first */
	GPtrArray *devices;  /* their names: "TPU:0" */
	const char *model;   /* of the devices, or NULL */
	DevicePeaks peaks;
	double stray; /* the time of the devices' events that name no program */

	/* Private. */
	GBytes *bytes;
	HloArena arena;
	HloTable by_id, by_device;
} Profile;

/* Both go by the content, and take a file that is cut off. */
bool profile_is_xspace(HloText bytes);
bool profile_is_trace(HloText bytes);

/* Takes either form, unpacked. Fails if no program ran in it. */
Profile *profile_read(GBytes *bytes, const char *path, GError **error);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

static inline ProfileEvent *
profile_event(const GArray *events, size_t i)
{
	return &g_array_index(events, ProfileEvent, i);
}

#endif
