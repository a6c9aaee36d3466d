/* Measured and estimated times. */
#ifndef HLOSH_REPL_VIEWS_DEVICE_TIME_H
#define HLOSH_REPL_VIEWS_DEVICE_TIME_H

#include "repl/model/time/time.h"
#include "repl/views/output.h"

void out_time(Output *out, const TimeAnswer *answer);

/* One line, after a profile was read. */
void out_timing_in_brief(Output *out, const Timing *timing);

/* The line that ends an answer about an instruction. Nothing without a profile. */
void out_time_of(Output *out, RevisionView *view, const HloInstr *instr);

/* The programs of the profile that a revision's times are from. */
void out_profiled_programs(Output *out, const json_t *summary);

#endif
