/* Tests the replication analysis against a run of all devices on different data. */
#ifndef HLOSH_PASSES_REPLICATION_CHECK_H
#define HLOSH_PASSES_REPLICATION_CHECK_H

#include "ir/eval/check/check.h"
#include "passes/replication/replication.h"

typedef struct {
	size_t n_compared;       /* values that were claimed to equal another device's */
	const HloInstr *culprit; /* whose claim failed */
} ClaimCheck;

/* HLO_SAME if every claim held; otherwise `error` is as from hlo_check_modules. The module is the analysis's,
 * and must verify. `options` may be NULL. */
HloVerdict replication_check(const Replication *analysis, const HloModule *module,
                             const HloEvalOptions *options, ClaimCheck *check, GError **error);

#endif
