/* All that a part of the program costs, side by side: what `:source` and the `:diff` of two runs add up. */
#ifndef HLOSH_REPL_MODEL_SOURCE_FIGURES_H
#define HLOSH_REPL_MODEL_SOURCE_FIGURES_H

#include "repl/model/source/groups.h"

typedef enum {
	FIGURE_TIME,
	FIGURE_FLOPS,
	FIGURE_ACCESSED,
	FIGURE_PEAK, /* its part of what is alive at the peak */
	FIGURE_COPIES,
	FIGURE_COLLECTIVES,
	FIGURE_SENT,
	N_FIGURES
} Figure;

extern const Column figure_columns[N_FIGURES];

/* A row for each instruction's share of the cost and of the time, each copy and collective, and each buffer
 * at the peak, with one line and scope each. */
Table *ask_figures(RevisionView *view, GError **error);

#endif
