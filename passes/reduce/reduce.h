/* Shrinking a module for as long as a test keeps failing on it. */
#ifndef HLOSH_PASSES_REDUCE_REDUCE_H
#define HLOSH_PASSES_REDUCE_REDUCE_H

#include "ir/graph/module.h"

/* Sets `*fails` if the candidate, which verifies, fails as the first module did. False ends the search. */
typedef bool ReduceTest(const HloModule *candidate, void *data, bool *fails, GError **error);

typedef struct {
	HloModule *best; /* a reference that the search replaces; it must verify and have no edits */
	size_t n_tests, n_kept;
} Reduction;

/* Goes on until no single move is left that keeps the failure. False on Ctrl-C or if the test says so;
 * `best` is then the best so far. */
bool reduce_module(Reduction *reduction, ReduceTest *test, void *data, GError **error);

#endif
