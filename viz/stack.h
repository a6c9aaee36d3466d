/* Graphviz puts unconnected parts in one long row, and its own packing breaks clusters. */
#ifndef HLOSH_VIZ_STACK_H
#define HLOSH_VIZ_STACK_H

#include "viz/scene.h"

/* Adds EDGE_SPACERs that hang the unconnected parts below one another, in columns. */
void scene_stack_parts(Scene *scene);

#endif
