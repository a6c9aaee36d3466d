/* A scene in characters, for terminals that show no images. Each value runs down a lane to its users. */
#ifndef HLOSH_VIZ_TEXT_GRAPH_H
#define HLOSH_VIZ_TEXT_GRAPH_H

#include "viz/scene.h"

typedef struct {
	char *lanes;
	char *name; /* "" on a row that goes on about the node above */
	char *words;
	Look look;
} TextRow;

/* Of TextRow. Two sides are drawn as one graph. */
GArray *text_graph_rows(const Scene *scene);

#endif
