/* Where a step's time goes, and how far each kernel is from the device's limit. */
#ifndef HLOSH_REPL_MODEL_TIME_TIME_H
#define HLOSH_REPL_MODEL_TIME_TIME_H

#include "repl/model/source/groups.h"

#define TIME_GROUPING_NAMES GROUPING_NAMES "|kind"

/* Those of the profile, and of `:set device`. */
typedef struct {
	DevicePeaks peaks;
	const char *name; /* or NULL */
} KnownDevice;

KnownDevice view_device(RevisionView *view);

enum { TIME_STEP, TIME_SHARE, TIME_RUNS, TIME_FLOP_RATE, TIME_BYTE_RATE, TIME_GAIN };

typedef struct {
	RevisionView *view;
	const Timing *timing;
	KnownDevice device;
	Groups groups;
	Table *rows;         /* the longest first; those whose callees have rows too are minor */
	Table *loops;        /* those */
	double gain;         /* the most that all kernels could save */
	int64_t n_unknown;   /* kernels that an estimate leaves out */
	bool shares_kernels; /* the groups part some kernel's time */

	Timing *estimate; /* private */
} TimeAnswer;

/* Without a profile it estimates, if the device is set. Clear the answer in any case. */
bool ask_time(RevisionView *view, Groups groups, bool by_gain, TimeAnswer *answer, GError **error);
void time_answer_clear(TimeAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TimeAnswer, time_answer_clear)

/* Fails, saying how to get one, if the revision has no profile. */
const Timing *require_timing(RevisionView *view, GError **error);

/* The share of the measured time that the instructions have which satisfy the filter, or are inside a kernel
 * that does. It may be more by the time that matched no instruction. */
Bounds time_share_of(RevisionView *view, const Filter *filter);

/* One instruction's time in a sentence. Interned; NULL without a profile. */
const char *words_time_of(RevisionView *view, const HloInstr *instr);

#endif
