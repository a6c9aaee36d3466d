/* A picture in the making: what was asked for, chosen and said about it, and in the end its scene. */
#ifndef HLOSH_REPL_VIEWS_PICTURE_SKETCH_H
#define HLOSH_REPL_VIEWS_PICTURE_SKETCH_H

#include "repl/model/workspace/workspace.h"
#include "viz/picture.h"

typedef struct {
	int64_t limit;  /* of nodes; 0 leaves it to the kind of picture */
	int64_t radius; /* likewise if negative */
	bool expand;

	Selection *selections[SIDE_COUNT];
	Diff *diff;
	Overlay *overlay;
	Marks *marks;
	char *title, *side_titles[SIDE_COUNT];
	GPtrArray *notes;
	size_t left_out; /* instructions, or changes, that were asked for and are not drawn */
	Scene *scene;
} Sketch;

/* How long Graphviz may take, under the setting `picture-ms`. */
static inline int64_t
picture_deadline_ms(const Workspace *ws)
{
	return workspace_setting_int(ws, "picture-ms", 1);
}

Sketch *sketch_new(void);
void sketch_free(Sketch *sketch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sketch, sketch_free)

/* A line beneath the title. */
void sketch_note(Sketch *sketch, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* One of the next three chooses the instructions. */
void sketch_choose_computation(Sketch *sketch, const HloComputation *computation);

/* `instrs`, not empty, with `radius` edges of context unless the sketch has a radius of its own. The caller
 * gives the title. */
void sketch_choose_around(Sketch *sketch, const GPtrArray *instrs, int64_t radius);

/* `first` holds instructions of either module, to be drawn in any case. It may be NULL. */
void sketch_choose_change(Sketch *sketch, const ModulePair *pair, const GPtrArray *first);

void sketch_make_scene(Sketch *sketch, SceneForm form);

#endif
