/* A picture in the making: what was asked for, chosen and said about it, and in the end its scene. */
#ifndef HLOSH_REPL_VIEWS_PICTURE_DRAWING_H
#define HLOSH_REPL_VIEWS_PICTURE_DRAWING_H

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
} Drawing;

/* How long Graphviz may take, under the setting `picture-ms`. */
static inline int64_t
picture_deadline_ms(const Workspace *ws)
{
	return workspace_setting_int(ws, "picture-ms", 1);
}

Drawing *drawing_new(void);
void drawing_free(Drawing *drawing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Drawing, drawing_free)

/* A line beneath the title. */
void drawing_note(Drawing *drawing, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* One of the next three chooses the instructions. */
void drawing_choose_computation(Drawing *drawing, const HloComputation *computation);

/* `instrs`, not empty, with `radius` edges of context unless the drawing has a radius of its own. The caller
 * gives the title. */
void drawing_choose_around(Drawing *drawing, const GPtrArray *instrs, int64_t radius);

/* `first` holds instructions of either module, to be drawn in any case. It may be NULL. */
void drawing_choose_change(Drawing *drawing, const ModulePair *pair, const GPtrArray *first);

void drawing_make_scene(Drawing *drawing, SceneForm form);

#endif
