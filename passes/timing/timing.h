/* How long each instruction of a module takes. Times are in picoseconds, and a step is one run of the module
 * on one device. docs/internals/time.md has the rules. */
#ifndef HLOSH_PASSES_TIMING_TIMING_H
#define HLOSH_PASSES_TIMING_TIMING_H

#include "ir/profile/profile.h"
#include "passes/analysis/cost.h"

#include <jansson.h>

/* Where several go on at once, the first counts. */
typedef enum { STEP_COMPUTING, STEP_UNMATCHED, STEP_COPIES, STEP_WAITING, STEP_IDLE, N_STEP_PARTS } StepPart;

#define STEP_PART_NAMES "computing|unmatched|copies|collectives|idle"
extern const char *const step_part_names[N_STEP_PARTS];

StepPart step_part_of(const HloInstr *instr);

/* What a profile says of a module, as the history keeps it: much smaller than the events. */
json_t *timing_summarize(const Profile *profile, const ProfiledProgram *program, const HloModule *module);

/* Fails, saying what differs, unless the module is the one that ran. `ran` is the profile's own copy of that,
 * or NULL. */
bool timing_check_match(const ProfiledProgram *program, const HloModule *ran, const HloModule *module,
                        GError **error);

/* From each name to its instruction. */
GHashTable *timing_index_names(const HloModule *module);

typedef struct {
	double occurrences, total; /* of its own events as they were recorded, over all devices and steps */

	/* For one step. */
	double runs;        /* on a GPU, kernels */
	double own;         /* 0 for a loop or a call whose callees are timed */
	double whole;       /* with its callees; 0 if nothing is known of it */
	double least, most; /* of the devices */
	double background;  /* of the transfer that it starts */
	double part; /* what is left when each kernel's time is shared among the instructions inside it */
	const HloInstr *kernel; /* from which it has that part */
} InstrTime;

typedef struct {
	const char *name;
	double steps, step, working;
} DeviceTime;

typedef struct {
	const char *name;
	double time; /* in a step */
} UnmatchedTime;

typedef struct {
	bool is_estimate; /* nothing was measured */
	ProfiledKind kind;
	const char *model; /* of the device, or NULL */
	DevicePeaks peaks;

	double steps; /* on all devices together */
	bool steps_known;
	double step, parts[N_STEP_PARTS];
	double between; /* from one step's end to the next one's start */
	double sum;     /* of all instructions and the unmatched events, which may overlap */
	double stray;   /* in all */

	InstrTime *by_id;
	GArray *devices;   /* of DeviceTime */
	GArray *unmatched; /* of UnmatchedTime, the longest first */
} Timing;

/* Takes any JSON. */
Timing *timing_read(const json_t *summary, const HloModule *module, const Costs *costs);

/* As if each kernel ran at the device's limit, one after another. */
Timing *timing_estimate(const HloModule *module, const Costs *costs, DevicePeaks peaks);

void timing_free(Timing *timing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timing, timing_free)

/* What it adds to a step, with the wait at the end of an asynchronous pair. For one inside a kernel, its part
 * of that. 0 if it has no events, and if `timing` is NULL. */
double timing_of(const Timing *timing, const HloInstr *instr);

/* The device that works at least a tenth longer than is usual among the others, or NULL. */
const DeviceTime *timing_straggler(const Timing *timing, double *usual);

#endif
