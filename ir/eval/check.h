/* Do two modules compute the same? Both run on the same arguments, on all devices. */
#ifndef HLOSH_IR_EVAL_CHECK_H
#define HLOSH_IR_EVAL_CHECK_H

#include "ir/eval/eval.h"

typedef enum { HLO_SAME, HLO_DIFFERENT, HLO_NOT_CHECKED } HloVerdict;

/* "same", "different" or "not checked". */
const char *hlo_verdict_name(HloVerdict verdict);

/* Both modules must verify. `options` may be NULL. Unless the verdict is HLO_SAME, `error` says what differs
 * (HLO_ERROR_FAILED), or why nothing is known (HLO_ERROR_UNDECIDED or HLO_ERROR_INTERRUPTED). */
HloVerdict hlo_check_modules(const HloModule *before, const HloModule *after, const HloEvalOptions *options,
                             GError **error);

/* Which instruction of `before` one of `after` was, or NULL. */
typedef const HloInstr *(*HloCounterpart)(const HloInstr *instr, void *data);

/* The same, where names are not enough to tell what was what. A difference is traced to the first instruction
 * of `after` whose value is not its counterpart's: the `culprit`, which is NULL otherwise. */
HloVerdict hlo_check_matched(const HloModule *before, const HloModule *after, const HloEvalOptions *options,
                             HloCounterpart counterpart, void *data, const HloInstr **culprit,
                             GError **error);

/* " on replica 2", or "" if there is one device. The caller frees it. */
char *hlo_device_phrase(const HloDevices *devices, size_t device);

#endif
