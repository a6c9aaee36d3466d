/* Numbers as answers word them. */
#ifndef HLOSH_REPL_MODEL_WORDS_H
#define HLOSH_REPL_MODEL_WORDS_H

#include "ir/graph/label.h"
#include "ir/graph/trip_count.h"
#include "ir/source/provenance.h"

/* Above this a figure is no 64-bit integer. */
#define LARGEST_INTEGER_FIGURE 9e18

/* Returned by value, so that `words_number(n).text` can stand among a call's arguments. */
typedef struct {
	char text[96];
} Words;

Words words_number(int64_t number);                 /* 41,881 */
Words words_count(int64_t count, const char *noun); /* 1 copy, 1,248 instructions */
Words words_bytes(int64_t bytes);                   /* 8 KiB */

/* Like the first two, for whole numbers that may be past 64 bits. */
Words words_figure(double figure);
Words words_amount(double amount, const char *noun);

/* "8 KiB" if it is exact, "0 to 8 KiB" between two bounds, and without an upper one "8 KiB+?", or "?" if
 * nothing was counted. `spell` words one figure. */
Words words_bounded(double counted, Bounds bounds, Words (*spell)(double figure));
Words words_bounded_bytes(int64_t counted, Bounds bounds);
Words words_runs(RunCount runs);

/* A size as words_bytes has it, but for any figure. */
Words words_size(double bytes);

Words words_traffic(double bytes);     /* the same, but a bare 0 */
Words words_operations(double figure); /* 1,023 or 4.21 G */
Words words_share(double share);       /* 12.5% */
Words words_time(double picoseconds);  /* 4.21 ms */
Words words_rate(double per_second);   /* 4.21 G */

/* "model.py:14" or "model.py:14 (inferred)"; the scope where no line is the user's own; or NULL. The second
 * is for use within brackets. */
const char *words_source(HloProvenance provenance);
const char *words_source_aside(HloProvenance provenance);

/* How it is inferred, as in "from its user %dot.3". Interned; NULL if it is not. */
const char *words_inference(HloProvenance provenance);

/* A whole number: an integer up to LARGEST_INTEGER_FIGURE, and above it a real. */
json_t *json_of_figure(double figure);

/* Gives an object the fields `source` and `source_inferred`. */
void json_add_source(json_t *object, HloProvenance provenance);

/* Whether `typed` is the name as the shell leaves it: `p['w']` loses its quotes there. */
bool name_is_typed_as(const char *name, const char *typed);
char *name_without_quotes(const char *name);

/* Reads an amount such as 2e9, 2G or 1.5GiB. */
bool parse_amount(const char *text, double *amount, GError **error);

/* "{1,0}" for a leaf of a tuple, and otherwise "". The caller frees it. */
char *words_leaf_index(const HloShape *shape, size_t leaf);

#endif
