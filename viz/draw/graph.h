/* The parts of a scene as cgraph objects. */
#ifndef HLOSH_VIZ_DRAW_GRAPH_H
#define HLOSH_VIZ_DRAW_GRAPH_H

#include <gvc.h>

#include "viz/scene.h"

/* The objects made for a scene's parts, by index. A part that was not drawn has NULL. */
typedef struct {
	Agraph_t **clusters;
	Agnode_t **nodes;
	Agedge_t **edges;
} GraphParts;

void graph_parts_clear(GraphParts *parts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GraphParts, graph_parts_clear)

/* An empty graph with the fonts and spacing of all pictures, and the scene's heading and legend. */
Agraph_t *graph_new(const Scene *scene);

/* Adds the parts of one side, or of BOTH_SIDES. */
GraphParts graph_add_parts(Agraph_t *graph, const Scene *scene, Side wanted);

/* Lays it out, unless the format is "dot". A graph whose places are given names its own `layout`. */
bool graph_write(GVC_t *context, Agraph_t *graph, const char *format, FILE *out);

/* For graphs, nodes and edges. */
void graph_set(void *object, const char *name, const char *value);
void graph_set_numbers(void *object, const char *name, const double *numbers, size_t count);
void graph_set_label(void *object, const GString *html);

/* As Graphviz reads it in any locale. */
void graph_append_number(GString *out, double number);

/* A node without a frame, for a graph whose positions are given. */
Agnode_t *graph_add_text(Agraph_t *graph, pointf centre, const char *text, int points, const char *colour,
                         bool bold);

#endif
