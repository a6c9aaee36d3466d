/* A node's colours, and the words that say the same. */
#ifndef HLOSH_VIZ_PAINT_H
#define HLOSH_VIZ_PAINT_H

#include "viz/picture.h"

/* The fill shows the overlay, or else the change, or else the kind of instruction. The outline shows a mark,
 * or else the change. Adds what it uses to the legend. */
void paint_face(Scene *scene, SceneFace *face, const Picture *picture);

#endif
