/* Times the built hlosh from outside. */
#ifndef HLOSH_TESTS_BENCH_MEASURE_H
#define HLOSH_TESTS_BENCH_MEASURE_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
	double process_ms;
	double ms, work_ms; /* what the last command reported */
	double peak_mib;
	char trouble[120]; /* empty if all went well */
} Measure;

/* Makes a scratch folder and moves into it. */
void measure_begin(const char *hlosh, int runs);
void measure_end(void);

/* The best of some runs of a script, each with a new history on disk, or on a copy of `history` if that is
 * set. */
Measure measure(const char *script, const char *history);

/* Runs a script once and keeps its history as `history`. */
Measure measure_keeping(const char *script, const char *history);

/* The best time that the shell, on a terminal and with `module` loaded, takes to answer Tab after `typed`. */
Measure measure_tab(const char *module, const char *typed);

#endif
