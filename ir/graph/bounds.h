/* What is certain about a total that may differ from run to run, or that leaves something out. */
#ifndef HLOSH_IR_GRAPH_BOUNDS_H
#define HLOSH_IR_GRAPH_BOUNDS_H

#include <math.h>
#include <stdbool.h>

/* Every run's total lies between them. `most` is infinite where only a lower bound is known. */
typedef struct {
	double least, most;
} Bounds;

/* Nested loops multiply; past this a figure is only a lower bound. The square of it is still finite. */
#define LARGEST_FIGURE 1e150

static inline double
figure_capped(double figure)
{
	return figure < LARGEST_FIGURE ? figure : LARGEST_FIGURE;
}

static inline Bounds
bounds_exactly(double figure)
{
	return (Bounds){ figure_capped(figure), figure < LARGEST_FIGURE ? figure : INFINITY };
}

static inline Bounds
bounds_at_least(double figure)
{
	return (Bounds){ figure_capped(figure), INFINITY };
}

static inline bool
bounds_are_exact(Bounds bounds)
{
	return bounds.least == bounds.most;
}

static inline bool
bounds_are_open(Bounds bounds)
{
	return isinf(bounds.most);
}

/* Adds `part` so many times. Zero times infinity counts as zero. */
static inline void
bounds_add(Bounds *sum, Bounds part, Bounds times)
{
	if (part.most == 0 || times.most == 0)
		return;
	sum->least = figure_capped(sum->least + part.least * times.least);
	sum->most = bounds_exactly(sum->most + part.most * times.most).most;
}

/* Of a total that is one or the other. */
static inline Bounds
bounds_either(Bounds a, Bounds b)
{
	return (Bounds){ fmin(a.least, b.least), fmax(a.most, b.most) };
}

#endif
