/* The members of a request as cgraph objects. The program ends soon, so nothing is freed. */
#ifndef HLOSH_VIZ_DRAW_GRAPH_H
#define HLOSH_VIZ_DRAW_GRAPH_H

#include <glib.h>
#include <gvc.h>
#include <jansson.h>
#include <stdbool.h>

/* An empty graph with the request's defaults and attributes. */
Agraph_t *graph_new(json_t *request);

/* Gives the cluster, node or edge made for each part, or NULL where the list has none. */
GPtrArray *graph_add_parts(Agraph_t *graph, json_t *parts);

/* NULL unless an object of that kind stands there. */
void *graph_part(const GPtrArray *objects, size_t position, int kind);

/* For graphs, nodes and edges. */
void graph_set(void *object, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);
void graph_set_all(void *object, json_t *attributes);

/* The request's panels side by side, with all positions given. NULL if the layout fails. */
Agraph_t *graph_of_panels(GVC_t *context, json_t *request);

#endif
