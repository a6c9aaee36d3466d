/* What `:dot` and `:view` are asked to show, as a scene. */
#ifndef HLOSH_REPL_SKETCH_H
#define HLOSH_REPL_SKETCH_H

#include "repl/command.h"
#include "viz/picture.h"

/* The scene, and all that it points at. */
typedef struct {
	Scene *scene;
	Selection *selections[SIDE_COUNT];
	Diff *diff;
	Overlay *overlay;
	Marks *marks;
	char *title;
	GPtrArray *notes;
	size_t left_out; /* instructions, or changes, that were asked for and are not drawn */
} Sketch;

extern const CommandOption sketch_options[];

Sketch *sketch_of_call(Shell *shell, const Call *call, GError **error);
void sketch_free(Sketch *sketch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sketch, sketch_free)

#endif
