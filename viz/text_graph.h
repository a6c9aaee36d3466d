/* A scene in characters, for terminals that show no images. Each node gets a row, below those of its inputs.
 * Its value runs down a lane of its own, as in `git log --graph`, until its last user frees the lane. */
#ifndef HLOSH_VIZ_TEXT_GRAPH_H
#define HLOSH_VIZ_TEXT_GRAPH_H

#include "viz/scene.h"

typedef struct {
	const char *lanes;
	const char *name; /* "" on a row that goes on about the node above */
	const char *words;
	Look look;
} TextRow;

/* Of TextRow, whose strings the scene keeps. Two sides are drawn as one graph. */
GArray *text_graph_rows(Scene *scene);

#endif
