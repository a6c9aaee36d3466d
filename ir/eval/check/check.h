/* Do two modules compute the same? Both run on all devices, on one set of arguments after another.
 *
 * They are different once an output differs by more than rounding explains; ir/eval/machine/jitter.c says how
 * that is measured. They are the same only if all trials agree and nothing was left out: every branch and
 * loop that arguments can reach has run, every element of the result has been finite, and no inner value
 * differs. */
#ifndef HLOSH_IR_EVAL_CHECK_CHECK_H
#define HLOSH_IR_EVAL_CHECK_CHECK_H

#include "ir/eval/machine/eval.h"

typedef enum { HLO_SAME, HLO_DIFFERENT, HLO_NOT_CHECKED } HloVerdict;

/* "same", "different" or "not checked". */
const char *hlo_verdict_name(HloVerdict verdict);

/* Which instruction of the first module one of the second certainly was, or NULL. */
typedef const HloInstr *(*HloCounterpartOf)(const HloInstr *instr, void *data);

typedef struct {
	HloVerdict verdict;
	const HloInstr *culprit; /* if different: the edited instruction whose value differs first, or NULL */
	const HloInstr *border;  /* if different: in the first module, the end of a manual region whose
	                            partitions disagree; or NULL */
	const HloInstr *unchecked; /* if not checked: the part that was left out, in either module, or NULL */
	size_t n_trials;           /* in which they agreed */
	bool rounded;              /* some output agreed only within rounding */
	size_t assumed_devices; /* nothing gave the count, so they ran on one device and on this many; or 0 */
} HloCheck;

/* Both modules must verify. `options` may be NULL; so may `match`, if names tell what was what. Unless the
 * verdict is HLO_SAME, `error` says what differs (HLO_ERROR_FAILED), or why that is not known
 * (HLO_ERROR_UNDECIDED or HLO_ERROR_INTERRUPTED). */
HloCheck hlo_check_modules(const HloModule *before, const HloModule *after, const HloEvalOptions *options,
                           HloCounterpartOf match, void *data, GError **error);

/* Something else that runs the module. It gets a list of arguments for each device, and gives for each a list
 * of the leaves of the result; or NULL on failure. */
typedef struct {
	const char *whose; /* "XLA's" */
	GPtrArray *(*run)(const GPtrArray *arguments, void *data, GError **error);
	void *data;
} HloOutside;

/* As hlo_check_modules, between the evaluator and that. Given arguments are the only trial. */
HloCheck hlo_check_outside(const HloModule *module, const HloEvalOptions *options, const HloOutside *outside,
                           GError **error);

/* For each device, a list of the arguments that the options give it. */
GPtrArray *hlo_arguments_by_device(const HloModule *module, const HloEvalOptions *options,
                                   const HloDevices *devices);

/* The first has whole arrays, and the second is partitioned. */
bool hlo_check_crosses_partitioner(const HloModule *before, const HloModule *after);

/* " on replica 2", or "" if there is one device. The caller frees it. */
char *hlo_device_phrase(const HloDevices *devices, size_t device);

#endif
