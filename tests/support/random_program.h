/* Random programs for several devices, for property tests. */
#ifndef HLOSH_TESTS_SUPPORT_RANDOM_PROGRAM_H
#define HLOSH_TESTS_SUPPORT_RANDOM_PROGRAM_H

#include <glib.h>

/* The text of a module that verifies, ends and never hangs; one seed always gives the same. It has up to 12
 * devices, as replicas and partitions; annotated parameters, device ids, collectives in all four group modes,
 * and calls, loops and branches that nest and may diverge. All values are u32[2], so results are exact, and
 * the root holds every value of the entry. The caller frees it. */
char *random_program(guint32 seed);

#endif
