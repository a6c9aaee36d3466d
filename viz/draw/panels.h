/* Before and after, side by side. */
#ifndef HLOSH_VIZ_DRAW_PANELS_H
#define HLOSH_VIZ_DRAW_PANELS_H

#include "viz/draw/graph.h"

/* Lays out both sides as one graph, then gives a graph with each side at those places, one panel beside the
 * other. NULL if the layout fails. */
Agraph_t *panels_graph(GVC_t *context, const Scene *scene);

#endif
