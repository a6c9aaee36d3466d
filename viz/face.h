/* The words on an instruction's node. */
#ifndef HLOSH_VIZ_FACE_H
#define HLOSH_VIZ_FACE_H

#include "viz/overlay.h"
#include "viz/scene.h"
#include "viz/selection.h"

/* Name, opcode, shape, the attributes that matter most, folded operands, and the tooltip. */
void face_describe(Scene *scene, SceneFace *face, const Selection *selection);

/* Breaks `text` into lines at spaces and line ends. */
void face_add_note(Scene *scene, SceneFace *face, const char *text);

/* The colour of an instruction when no overlay is asked for; false for most. */
bool face_kind(const HloInstr *instr, OverlayValue *kind);

/* With layouts; a long tuple only by its size. The caller frees it. */
char *face_shape_text(const HloShape *shape);

#endif
