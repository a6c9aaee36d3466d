/* Totals that may not be exact, as every command words them. */
#ifndef HLOSH_REPL_BOUNDS_H
#define HLOSH_REPL_BOUNDS_H

#include "ir/graph/trip_count.h"
#include "repl/words.h"

/* "8 KiB" if it is exact, "0 to 8 KiB" between two bounds, and without an upper one "8 KiB+?", or "?" if
 * nothing was counted. `spell` words one figure. */
Words words_bounded(double counted, Bounds bounds, Words (*spell)(double figure));
Words words_bounded_bytes(int64_t counted, Bounds bounds);
Words words_runs(RunCount runs);

/* A size as words_bytes has it, but for any figure. */
Words words_size(double bytes);

/* Says how far the field `key` is certain: the object gets `exact`, which is false if any such field is not,
 * and `bounds`, with { least, most } under the key of each that is not. */
void json_add_bounds(json_t *object, const char *key, Bounds bounds);

/* The same for a command's own field, of which there can be one. */
void out_bounds(Output *out, const char *key, Bounds bounds);

#endif
