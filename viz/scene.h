/* A picture as plain data: what is drawn, but neither where nor in which format.
 * A before and after picture is one scene, whose parts belong to one side or to both. */
#ifndef HLOSH_VIZ_SCENE_H
#define HLOSH_VIZ_SCENE_H

#include "ir/graph/module.h"
#include "viz/tint.h"

/* A picture of one state has only an AFTER. */
typedef enum { SIDE_BEFORE, SIDE_AFTER, SIDE_COUNT } Side;

/* As one graph, each part as its later side has it. */
#define BOTH_SIDES SIDE_COUNT

typedef enum {
	LINE_NAME,
	LINE_VALUE,  /* opcode and shape */
	LINE_DETAIL, /* attributes and folded operands */
	LINE_STATE,  /* what a colour says */
	LINE_NOTE,   /* a reason */
} LineKind;

typedef struct {
	LineKind kind;
	const char *text;
} SceneLine;

typedef enum { OUTLINE_THIN, OUTLINE_THICK, OUTLINE_DASHED, OUTLINE_MARKED } Outline;

typedef struct {
	Tint fill, stroke;
	Outline outline;
} Look;

/* A node as one side shows it. */
typedef struct {
	const HloInstr *instr; /* NULL for a stub */
	GArray *lines;         /* of SceneLine; NULL if the side lacks the node */
	const char *tooltip;
	Look look;
} SceneFace;

typedef struct SceneCluster SceneCluster;
struct SceneCluster {
	size_t index;
	const SceneCluster *parent;     /* NULL at the top */
	const char *titles[SIDE_COUNT]; /* NULL where a side lacks it */
	bool is_frameless;
};

typedef struct {
	size_t index;
	const SceneCluster *cluster; /* may be NULL */
	SceneFace faces[SIDE_COUNT];
	bool is_stub; /* the end of edges that are not drawn */
} SceneNode;

typedef enum {
	EDGE_DATA,
	EDGE_CONTROL,
	EDGE_STUB,
	EDGE_LINK,   /* of an explanation, between instructions that no other edge joins */
	EDGE_SPACER, /* unseen, and of neither side: it only keeps one node below another */
} EdgeKind;

typedef struct {
	SceneNode *from, *to;
	EdgeKind kind;
	const char *labels[SIDE_COUNT]; /* operand numbers, or ""; NULL where a side lacks the edge */
	int64_t bytes;
	bool marked;
} SceneEdge;

typedef struct {
	Look look;
	const char *text;
} LegendEntry;

typedef enum { SCENE_SINGLE, SCENE_SIDE_BY_SIDE, SCENE_MERGED } SceneForm;

typedef struct {
	SceneForm form;
	const char *title;                   /* NULL: no heading, notes or legend */
	const char *side_titles[SIDE_COUNT]; /* of two states */
	GPtrArray *notes;                    /* lines beneath the title */
	GArray *legend;                      /* of LegendEntry */
	GPtrArray *clusters;                 /* parents first */
	GPtrArray *nodes;
	GPtrArray *edges;
	GStringChunk *strings;
} Scene;

Scene *scene_new(SceneForm form);
void scene_free(Scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)

/* A string that lasts as long as the scene. */
const char *scene_text(Scene *scene, const char *format, ...) G_GNUC_PRINTF(2, 3);

SceneCluster *scene_add_cluster(Scene *scene, const SceneCluster *parent);
SceneNode *scene_add_node(Scene *scene, const SceneCluster *cluster);
SceneEdge *scene_add_edge(Scene *scene, SceneNode *from, SceneNode *to, EdgeKind kind);

/* Copies `text`; a long one loses its middle. */
void scene_add_line(Scene *scene, SceneFace *face, LineKind kind, const char *text);

void scene_add_note(Scene *scene, const char *text);

/* Each text once, in the order of the tints. */
void scene_add_legend(Scene *scene, Look look, const char *text);

/* Valid UTF-8 on one line, with U+FFFD for what cannot be shown. Past `most` characters it loses its middle.
 * The caller frees it. */
char *plain_text(const char *bytes, size_t most);

/* A node's id in DOT and SVG: "before3", "after3", or "n3" for BOTH_SIDES. The caller frees it. */
char *scene_node_id(size_t index, Side side);

/* The side that shows a part in a picture of one graph: the later, if it has the part. */
static inline Side
scene_later_side(const void *after)
{
	return after ? SIDE_AFTER : SIDE_BEFORE;
}

static inline const SceneFace *
scene_later_face(const SceneNode *node)
{
	return &node->faces[scene_later_side(node->faces[SIDE_AFTER].lines)];
}

#endif
