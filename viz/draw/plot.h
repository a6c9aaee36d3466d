/* A curve with its axes, as a graph whose positions are given. */
#ifndef HLOSH_VIZ_DRAW_PLOT_H
#define HLOSH_VIZ_DRAW_PLOT_H

#include <jansson.h>

#include "viz/draw/graph.h"

/* NULL if `curve` is not as render_curve packs it. */
Agraph_t *plot_graph(const Scene *heading, json_t *curve);

#endif
