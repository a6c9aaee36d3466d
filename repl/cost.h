/* Costs as the shell words them, for any command that shows one. */
#ifndef HLOSH_REPL_COST_H
#define HLOSH_REPL_COST_H

#include "passes/analysis/cost.h"
#include "repl/shell.h"
#include "repl/words.h"

/* Of any module, under the settings `replicas` and `partitions`. The caller frees them. */
Costs *shell_costs(const Shell *shell, const HloModule *module, GError **error);

/* The same, for its total alone. */
bool shell_module_cost(const Shell *shell, const HloModule *module, Cost *cost, GError **error);

/* "flops", "transcendentals", "bytes accessed", "bytes sent". */
const char *cost_measure_name(CostMeasure measure);

/* "1,023", "4.21 G" or "8 KiB". One that is not exact is as words_bounded has it. */
Words words_cost(Cost cost, CostMeasure measure);

/* { flops, transcendentals, bytes_accessed, bytes_sent, partial, exact, bounds }; a figure that is "?" is
 * null. */
json_t *json_of_cost(Cost cost);

/* Prints a line if they differ, and gives { before, after }. */
json_t *cost_report_change(Output *out, Cost before, Cost after);

/* Prints a line that names the measures in which a change may not show, if there are any. */
void cost_report_lower_bounds(Output *out, Cost before, Cost after);

#endif
