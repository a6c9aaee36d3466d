/* What an instruction's node says, and how it is coloured. */
#ifndef HLOSH_VIZ_NODE_H
#define HLOSH_VIZ_NODE_H

#include "viz/picture.h"

/* Name, opcode, shape, the attributes that matter most, folded operands, and the tooltip. */
void node_describe(Scene *scene, NodeBox *box, const Selection *selection);

/* With layouts; a long tuple only by its size. It lasts as long as the scene. */
const char *node_shape_text(Scene *scene, const HloShape *shape);

/* The fill shows the overlay, or else the change, or else the kind of instruction. The outline shows a mark,
 * or else the change. Adds what it uses to the legend. */
void node_paint(const Picture *picture, NodeBox *box);

#endif
