/* From chosen instructions to a scene. */
#ifndef HLOSH_VIZ_PICTURE_H
#define HLOSH_VIZ_PICTURE_H

#include "history/diff/diff.h"
#include "viz/overlay.h"
#include "viz/scene.h"
#include "viz/selection.h"

typedef struct {
	SceneForm form;
	const Selection *selections[SIDE_COUNT]; /* no SIDE_BEFORE for SCENE_SINGLE */
	const Diff *diff;                        /* of their modules; NULL for SCENE_SINGLE */
	const Overlay *overlay;                  /* may be NULL */
	const Marks *marks;                      /* may be NULL */
} Picture;

/* Without titles. It points at the modules' instructions. */
Scene *picture_scene(const Picture *picture);

#endif
