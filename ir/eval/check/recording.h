/* One run of a module, with what it gave and samples of the values that it computed on the way. */
#ifndef HLOSH_IR_EVAL_CHECK_RECORDING_H
#define HLOSH_IR_EVAL_CHECK_RECORDING_H

#include "ir/eval/machine/eval.h"

typedef struct {
	HloValue *elements;    /* the array, or evenly spread elements of a large one */
	const HloShape *shape; /* of the whole array */
	uint64_t hash;         /* likewise */
	size_t time;           /* how many instructions the device had run */
} Sample;

/* What one instruction gave on one device: the first few times, and then ever more rarely. */
typedef struct {
	size_t n_runs;
	GArray *samples;
} Series;

/* One array that a run gives: a leaf of the result, or of what goes to the host. */
typedef struct {
	char *name; /* "result#1" */
	size_t device;
	HloValue *array;
	ptrdiff_t leaf; /* of the root; -1 for the host's */
} RunOutput;

typedef struct {
	HloEvaluation *evaluation;
	GArray *outputs;    /* of RunOutput */
	bool *ran;          /* by instruction id, on any device */
	GHashTable *series; /* private from here on */
	size_t n_devices, sample_size, *times;
	int64_t room;
} Recording;

/* Samples hold at most `sample_size` elements. Fails as hlo_evaluate does. */
Recording *recording_new(const HloModule *module, HloEvalOptions options, size_t sample_size, GError **error);
void recording_free(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)

/* NULL if it did not run there, or gives no array. */
const Series *recording_series(const Recording *recording, const HloInstr *instr, size_t device);

/* Where an element of a sample stands in the whole array. */
size_t sample_position(const Sample *sample, size_t element);

#endif
