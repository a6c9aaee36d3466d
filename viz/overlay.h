/* What a picture says about instructions beyond their text. All strings are copied. */
#ifndef HLOSH_VIZ_OVERLAY_H
#define HLOSH_VIZ_OVERLAY_H

#include "ir/graph/module.h"
#include "viz/tint.h"

typedef struct {
	Tint tint;
	const char *category; /* the legend's words for the tint */
	const char *text;     /* the same on the node, so that colour is never alone; may be NULL */
} OverlayValue;

/* One way to colour nodes. It may hold instructions of two modules. */
typedef struct Overlay Overlay;

Overlay *overlay_new(void);
void overlay_free(Overlay *overlay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Overlay, overlay_free)

void overlay_put(Overlay *overlay, const HloInstr *instr, OverlayValue value);

/* For categories without end: the first few get a hue each, and the rest share grey. */
void overlay_put_category(Overlay *overlay, const HloInstr *instr, const char *category, const char *text);

/* NULL if it says nothing of that instruction. */
const OverlayValue *overlay_find(const Overlay *overlay, const HloInstr *instr);

typedef struct {
	const HloInstr *from, *to;
} MarkLink;

/* What a picture points at: its subject, or the links of an explanation. */
typedef struct {
	GHashTable *notes; /* from an instruction to its lines of words, which may be empty */
	GArray *links;     /* of MarkLink */
} Marks;

Marks *marks_new(void);
void marks_free(Marks *marks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Marks, marks_free)

/* Outlines it, and adds `note`, unless NULL, to its words. */
void marks_add(Marks *marks, const HloInstr *instr, const char *note);

/* Stresses the edge between the two, or draws one. */
void marks_link(Marks *marks, const HloInstr *from, const HloInstr *to);

#endif
