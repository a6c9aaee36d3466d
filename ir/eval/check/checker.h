/* What the parts of a check share, by file. Private to ir/eval/check/. */
#ifndef HLOSH_IR_EVAL_CHECK_CHECKER_H
#define HLOSH_IR_EVAL_CHECK_CHECKER_H

#include "ir/devices/partitioning.h"
#include "ir/eval/check/check.h"

/* crossing.c */

/* A check of a module of whole arrays against the same after partitioning. */
typedef struct {
	const HloModule *whole, *sharded;
	HloMesh mesh;
	GArray *result_specs; /* of HloSpec, for each leaf */
	HloEvalOptions trial; /* private: those of the whole module's latest run */
} Crossing;

/* Fails if the shardings do not say how the arrays of the two correspond. Clear it in any case. */
bool crossing_init(Crossing *crossing, const HloModule *whole, const HloModule *sharded,
                   const HloEvalOptions *options, GError **error);
void crossing_clear(Crossing *crossing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Crossing, crossing_clear)

/* Options that give the second module the shards of what these give the first. */
HloEvalOptions crossing_options(Crossing *crossing, HloEvalOptions options);

/* Leaves each partition's part of each RunOutput, without padding. */
void crossing_trim_outputs(const Crossing *crossing, GArray *outputs, bool are_whole, GPtrArray *owner);

/* checker.c */

/* As hlo_check_modules, for modules with the same parameters and `options` that settle the device counts.
 * With a crossing, which may be NULL, the parameters are those of its whole module. */
HloCheck check_by_trials(const HloModule *before, const HloModule *after, const HloEvalOptions *options,
                         HloCounterpartOf match, void *data, Crossing *crossing, GError **error);

/* roles.c */

enum { MOST_THRESHOLDS = 8 };

typedef struct {
	int64_t n_indices; /* as an index, it is in range below this; 0 if it is none */
	int64_t n_terms;   /* as a weight, so many of its elements meet in one sum; 0 if it is none */
	bool positive;     /* a root or a logarithm is taken of it, or it divides */
	bool factored;     /* a matrix that is factored, or solved for */

	/* The constants near a comparison that it takes part in. Values beside them reach rare branches.
	 * An infinity stands for all values that are not finite. */
	double thresholds[MOST_THRESHOLDS];
	size_t n_thresholds;
} ArgumentRole;

/* For each parameter, an array with an ArgumentRole for each leaf. The modules take the same parameters. */
GPtrArray *argument_roles_new(const HloModule *first, const HloModule *second);

/* trial.c */

typedef enum {
	TRIAL_GIVEN,      /* the user's own */
	TRIAL_FITTED,     /* to their roles: indices in range, weights scaled, variances positive */
	TRIAL_PLAIN,      /* those of :eval */
	TRIAL_BELOW_ONE,  /* positive, for the domains of logarithms and inverse functions */
	TRIAL_ABOVE_ONE,  /* likewise */
	TRIAL_TIED,       /* a few multiples of a half, so that comparisons and roundings meet ties */
	TRIAL_THRESHOLDS, /* at and beside the constants that they are compared with */
	TRIAL_SCALED,     /* each with a size and a sign of its own, so that small terms show */
} TrialKind;

typedef struct {
	TrialKind kind;
	size_t round;                /* among those of its kind */
	const HloComputation *entry; /* whose parameters say where devices hold equal data */
	const GPtrArray *roles;      /* from argument_roles_new */
	uint64_t seed;
} Trial;

/* Moves on to the next trial. False after the last. */
bool trial_advance(Trial *trial);

/* Its values are far from usual ones, so that overflow and underflow say little about a module. */
bool trial_is_extreme(const Trial *trial);

/* As in "on arguments between 0 and 1". */
const char *trial_describe(const Trial *trial);

/* A HloArgumentMaker for any kind but TRIAL_GIVEN. `data` is the Trial. */
HloValue *trial_argument(size_t number, const HloDevices *devices, size_t device, const void *data);

/* recording.c */

typedef struct {
	HloValue *elements;    /* the array, or evenly spread elements of a large one */
	const HloShape *shape; /* of the whole array */
	uint64_t hash;         /* likewise */
	size_t time;           /* how many instructions the device had run */
} ValueSample;

/* What one instruction gave on one device: the first few times, and then ever more rarely. */
typedef struct {
	size_t n_runs;
	GArray *samples;
} SampleSeries;

/* One array that a run gives: a leaf of the result, or of what goes to the host. */
typedef struct {
	const char *name; /* "result#1" */
	size_t device;
	HloValue *array;
	ptrdiff_t leaf; /* of the root; -1 for the host's */
} RunOutput;

typedef struct {
	HloEvaluation *evaluation;
	GArray *outputs;    /* of RunOutput */
	GPtrArray *trimmed; /* owns the arrays of outputs that a crossing has cut */
	bool *ran;          /* by instruction id, on any device */
	GHashTable *series; /* private from here on */
	size_t n_devices, sample_size, *times;
	int64_t room;
	HloArena arena;
} RunRecording;

/* Samples hold at most `sample_size` elements. Fails as hlo_evaluate does. */
RunRecording *recording_new(const HloModule *module, HloEvalOptions options, size_t sample_size,
                            GError **error);
void recording_free(RunRecording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunRecording, recording_free)

/* NULL if it did not run there, or gives no array. */
const SampleSeries *recording_series(const RunRecording *recording, const HloInstr *instr, size_t device);

/* Where an element of a sample stands in the whole array. */
size_t sample_position(const ValueSample *sample, size_t element);

/* counterparts.c */

typedef struct {
	const HloInstr *was; /* NULL without a certain match */
	bool same_operands;  /* each is the match of the operand that stood there */
	bool edited;         /* it is new, or has another operation, other operands or another reducer */
	bool unchanged;      /* neither it nor anything that it calls is edited */
	bool in_step;        /* its nth run stands for the nth run of `was` */
} InstrCounterpart;

/* By the id of an instruction of `after`. The caller frees it. */
InstrCounterpart *counterparts_new(const HloModule *after, HloCounterpartOf match, void *data);

/* compare.c */

typedef enum {
	ARRAYS_EQUAL,
	ARRAYS_CLOSE,
	ARRAYS_DOUBTFUL, /* a few elements are far apart, but the jittered runs are too few to be sure */
	ARRAYS_DIFFER,
} Closeness;

typedef struct {
	const HloValue *expected, *actual;
	bool extreme; /* see trial_is_extreme */

	double *spread; /* for each number, how far jitter has moved it; NULL until it has */
	size_t n_jittered;

	Closeness closeness;
	size_t element; /* unless they are equal: the first that is at fault, or else the first that is
	                   unequal */
} ArrayPair;

ArrayPair array_pair_new(const HloValue *expected, const HloValue *actual, bool extreme);

/* Takes in what a jittered run gave in place of `expected`, and judges the pair anew. */
void array_pair_add_jittered(ArrayPair *pair, const HloValue *jittered, HloArena *arena);

/* Rounding swamps a quarter of the elements or more, on usual arguments. `element` becomes the first of them.
 */
bool array_pair_is_swamped(ArrayPair *pair);

/* Marks each number whose agreement means something: it is finite, and rounding does not swamp it. */
void array_pair_mark_compared(const ArrayPair *pair, bool *compared);

/* "[1,0] is 3, where it was 2", for its `element`, which has that position in an array of that shape. */
void array_pair_append(GString *out, const ArrayPair *pair, const HloShape *shape, size_t position);

/* comparison.c */

typedef struct {
	const HloModule *module; /* the second */
	const InstrCounterpart *counterparts;
	const RunRecording *before, *after;
	ArrayPair *outputs;           /* one for each of `before->outputs` */
	Closeness of_outputs, of_all; /* the worst of any output, and of any inner value too */
	GArray *inner;                /* private from here on */
	HloArena arena;
} RunComparison;

/* NULL if the two runs gave outputs of the same number and shapes; otherwise how they did not. */
char *runs_differ_in_form(const RunRecording *before, const RunRecording *after);

/* For two runs that do not. */
RunComparison run_comparison_new(const HloModule *after_module, const InstrCounterpart *counterparts,
                                 const RunRecording *before, const RunRecording *after, bool extreme);
void run_comparison_clear(RunComparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunComparison, run_comparison_clear)

/* Takes in a jittered run of the first module. */
void run_comparison_add_jittered(RunComparison *comparison, const RunRecording *jittered);

/* Appends "result[1] is 3, where it was 2" for the output that agrees least. */
void run_comparison_append_output(GString *out, const RunComparison *comparison);

/* The same for an output that rounding swamps, if there is one. */
bool run_comparison_append_swamped(GString *out, const RunComparison *comparison);

/* These three give an instruction of the second module, or NULL, and append how its value differs. */

/* The first value to differ, if its instruction was edited. */
const HloInstr *run_comparison_culprit(const RunComparison *comparison, GString *how);

/* The only edited instruction, if the edit changed its value. Any change of an output then comes from it,
 * however small, since all else rounds as it did. */
const HloInstr *run_comparison_only_edit(const RunComparison *comparison, GString *how);

/* A value that differs where an unchanged user does not: a sum that is too large, a select that takes its
 * other side. Other arguments might let the difference through. */
const HloInstr *run_comparison_hidden(const RunComparison *comparison, GString *how);

/* coverage.c */

typedef struct CheckCoverage CheckCoverage;

CheckCoverage *coverage_new(const HloModule *before, const HloModule *after);
void coverage_free(CheckCoverage *coverage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CheckCoverage, coverage_free)

/* Adds a trial in which they agreed. `pairs` has one entry for each output. */
void coverage_add(CheckCoverage *coverage, const RunRecording *before, const RunRecording *after,
                  const ArrayPair *pairs);

/* Describes a part that some arguments could exercise and none has, and gives its instruction; or NULL. */
const HloInstr *coverage_find_gap(const CheckCoverage *coverage, GString *description);

#endif
