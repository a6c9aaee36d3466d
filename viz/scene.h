/* A picture as plain data: what is drawn, but neither where nor in which format.
 * A before and after picture is one scene, whose parts belong to one side or to both. So a node that both
 * sides have is laid out once, and stands at the same place in each. Graphviz, the text graph and the
 * page all draw from a scene. */
#ifndef HLOSH_VIZ_SCENE_H
#define HLOSH_VIZ_SCENE_H

#include "ir/graph/module.h"

/* The palette, in the order of a legend. The hues are Okabe and Ito's, which stay apart under colour
 * blindness. */
typedef enum {
	TINT_NONE,
	TINT_BLUE,
	TINT_ORANGE,
	TINT_GREEN,
	TINT_PURPLE,
	TINT_YELLOW,
	TINT_RED,
	TINT_HEAT_1, /* a scale, from little to much */
	TINT_HEAT_2,
	TINT_HEAT_3,
	TINT_HEAT_4,
	TINT_GREY,
	TINT_COUNT,
} Tint;

typedef struct {
	const char *fill, *stroke;
} TintColours;

extern const TintColours tint_colours[TINT_COUNT];

/* A picture of one state has only an AFTER. */
typedef enum { SIDE_BEFORE, SIDE_AFTER, SIDE_COUNT } SceneSide;

/* One graph of both sides. A part that both have is shown as the later side has it. */
#define BOTH_SIDES SIDE_COUNT

typedef enum {
	LINE_NAME,
	LINE_VALUE,  /* opcode and shape */
	LINE_DETAIL, /* attributes and folded operands */
	LINE_STATE,  /* what a colour says */
	LINE_NOTE,   /* a reason */
} LineKind;

typedef struct SceneLine SceneLine;
struct SceneLine {
	LineKind kind;
	const char *text;
	SceneLine *next;
};

typedef enum { OUTLINE_THIN, OUTLINE_THICK, OUTLINE_DASHED, OUTLINE_MARKED } NodeOutline;

typedef struct {
	Tint fill, stroke;
	NodeOutline outline;
} Look;

/* A node as one side shows it. */
typedef struct {
	const HloInstr *instr;  /* NULL for a stub */
	const HloInstr *hidden; /* for a stub, the first that it stands for */
	SceneLine *lines;       /* NULL if the side lacks the node */
	const char *tooltip;
	Look look;
} NodeBox;

typedef struct SceneCluster SceneCluster;
struct SceneCluster {
	size_t index;
	const SceneCluster *parent;     /* NULL at the top */
	const char *titles[SIDE_COUNT]; /* NULL where a side lacks it */
	bool is_frameless;
};

typedef struct SceneNode SceneNode;
struct SceneNode {
	size_t index;
	const SceneCluster *cluster; /* may be NULL */
	NodeBox boxes[SIDE_COUNT];
	bool is_stub;        /* the end of edges that are not drawn */
	SceneNode *stubs[2]; /* those below and above it, or NULL */
};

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
	int most_pixels; /* a PNG is scaled down until neither side is longer; 0: any size */
	HloArena arena;
} Scene;

Scene *scene_new(SceneForm form);
void scene_free(Scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)

/* A string that lasts as long as the scene. */
#define scene_text(scene, ...) hlo_arena_printf(&(scene)->arena, __VA_ARGS__)

SceneCluster *scene_add_cluster(Scene *scene, const SceneCluster *parent);
SceneNode *scene_add_node(Scene *scene, const SceneCluster *cluster);
SceneEdge *scene_add_edge(Scene *scene, SceneNode *from, SceneNode *to, EdgeKind kind);

/* A long line loses its middle. */
void scene_add_line(Scene *scene, NodeBox *box, LineKind kind, const char *format, ...) G_GNUC_PRINTF(4, 5);

#define scene_add_note(scene, ...) g_ptr_array_add((scene)->notes, scene_text(scene, __VA_ARGS__))

/* Adds EDGE_SPACERs that hang the unconnected parts below one another, in columns. */
void scene_stack_parts(Scene *scene);

/* Each text once, in the order of the tints. */
void scene_add_legend(Scene *scene, Look look, const char *text);

/* Valid UTF-8 on one line, with U+FFFD for what cannot be shown. Past `most` characters it loses its middle.
 * The caller frees it. */
char *plain_text(const char *bytes, size_t most);

/* A node's id in DOT and SVG: "before3", "after3", or "n3" for BOTH_SIDES. The caller frees it. */
char *scene_node_id(size_t index, SceneSide side);

/* What a side has of a cluster's titles or an edge's labels; for BOTH_SIDES, the later one if there is one.
 */
static inline const char *
scene_side_text(const char *const texts[SIDE_COUNT], SceneSide side)
{
	return texts[side != BOTH_SIDES ? side : texts[SIDE_AFTER] ? SIDE_AFTER : SIDE_BEFORE];
}

static inline const NodeBox *
scene_later_box(const SceneNode *node)
{
	return &node->boxes[node->boxes[SIDE_AFTER].lines ? SIDE_AFTER : SIDE_BEFORE];
}

#endif
