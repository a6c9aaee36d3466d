/* How near a kernel comes to what its device can do. */
#ifndef HLOSH_PASSES_TIMING_LIMITS_H
#define HLOSH_PASSES_TIMING_LIMITS_H

#include "passes/timing/timing.h"

/* Reads a device's name, or "flops=N,bandwidth=N". `by_figures` may be NULL. */
bool device_peaks_parse(const char *text, DevicePeaks *peaks, bool *by_figures, GError **error);

typedef enum { LIMIT_UNKNOWN, LIMIT_COMPUTING, LIMIT_MEMORY } KernelLimit;

/* The picoseconds that the slower of arithmetic and memory needs for one run of the instruction. It is 0, and
 * the limit unknown, for one that waits, for one whose cost is not known, and without both peaks. */
double least_time(const Costs *costs, const HloInstr *instr, DevicePeaks peaks, KernelLimit *limit);

/* It does its work itself and at once, so its flops and bytes belong to its time. */
bool has_rates(const Costs *costs, const HloInstr *instr);

#endif
