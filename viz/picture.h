/* A picture is made in three steps: its instructions are selected, some are coloured or marked, and then its
 * scene is built from them. */
#ifndef HLOSH_VIZ_PICTURE_H
#define HLOSH_VIZ_PICTURE_H

#include "history/store/history.h"
#include "viz/scene.h"
#include "viz/selection.h"

typedef struct {
	Tint tint;            /* or TINT_BY_CATEGORY */
	const char *category; /* the legend's words for the tint; NULL if nothing is said */
	const char *text;     /* the same on the node, so that colour is never alone; may be NULL */
} OverlayValue;

/* For categories without end: the first few get a hue each, and the rest share grey. */
#define TINT_BY_CATEGORY TINT_COUNT

/* One way to colour nodes. It may hold instructions of two modules. */
typedef struct Overlay Overlay;

Overlay *overlay_new(void);
void overlay_free(Overlay *overlay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Overlay, overlay_free)

/* Interns the strings. */
void overlay_put(Overlay *overlay, const HloInstr *instr, OverlayValue value);
OverlayValue overlay_find(const Overlay *overlay, const HloInstr *instr);

/* It owns all that it points to. */
typedef struct {
	int64_t limit;  /* of nodes; 0 leaves it to the kind of picture */
	int64_t radius; /* likewise if negative */
	bool expand;
	GPtrArray *opened; /* the instructions whose bodies are drawn, however much of them fits */

	Selection *selections[SIDE_COUNT];     /* no SIDE_BEFORE for SCENE_SINGLE */
	const Revision *revisions[SIDE_COUNT]; /* whose instructions they are, or NULL; borrowed */
	Diff *diff;                            /* of their modules; NULL for SCENE_SINGLE */
	size_t left_out;  /* instructions, or changes, that were asked for and are not drawn */
	Overlay *overlay; /* may be NULL */
	GHashTable
	    *marks; /* from each instruction that it points at to its lines of words, which may be empty */
	GPtrArray *links; /* instructions in pairs: from, to */
	Scene *scene;
} Picture;

Picture *picture_new(SceneForm form);
void picture_free(Picture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Picture, picture_free)

/* Outlines it, and adds `note`, unless NULL, to its words. */
void picture_mark(Picture *picture, const HloInstr *instr, const char *note);

/* Stresses the edge between the two, or draws one. */
void picture_link(Picture *picture, const HloInstr *from, const HloInstr *to);

/* Gives the scene its clusters, nodes, edges and legend. Call it once, last. */
void picture_build(Picture *picture);

#endif
