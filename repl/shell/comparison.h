/* The `OP N` that ends an assertion about a count. */
#ifndef HLOSH_REPL_SHELL_COMPARISON_H
#define HLOSH_REPL_SHELL_COMPARISON_H

#include "ir/graph/bounds.h"
#include "repl/shell/command.h"

/* Reads the call's last two arguments. Adds the field `count`, and fails unless `count OP N` holds.
 * `noun` is what was counted, in the singular. */
bool comparison_assert(const Call *call, int64_t count, const char *noun, GError **error);

/* The same for a total; N may be 2e9, 2G or 1.5GiB. It must compare so wherever it lies within its bounds. If
 * it may or may not, the error is a HLO_ERROR_UNDECIDED that ends with `advice`. */
bool comparison_assert_total(const Call *call, double counted, Bounds bounds, const char *noun,
                             const char *advice, GError **error);

/* The same for a share of the time, where N is a percentage. The field is `share`. */
bool comparison_assert_share(const Call *call, Bounds share, GError **error);

#endif
