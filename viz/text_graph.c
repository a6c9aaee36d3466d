#include "viz/text_graph.h"

/* What a lane does in a node's row. */
typedef enum { CELL_EMPTY, CELL_PASSES, CELL_BRANCHES, CELL_ENDS, CELL_COUNT } LaneCell;

/* Where the cell stands in the row's horizontal line. */
typedef enum { SPAN_OUTSIDE, SPAN_LEFT, SPAN_INSIDE, SPAN_RIGHT, SPAN_COUNT } LaneSpan;

static const char *const glyphs[CELL_COUNT][SPAN_COUNT] = {
	[CELL_EMPTY] = { " ", "─", "─", "─" },
	[CELL_PASSES] = { "│", "│", "│", "│" },
	[CELL_BRANCHES] = { "│", "├", "┼", "┤" },
	[CELL_ENDS] = { " ", "╰", "┴", "╯" },
};

typedef struct {
	size_t n_waiting; /* inputs that have no row yet */
	size_t n_users;   /* likewise */
	bool has_row;
} LaneNode;

typedef struct {
	Scene *scene;
	LaneNode *nodes;  /* by node */
	GPtrArray *lanes; /* the node whose value runs down each; NULL if it is free */
	GArray *rows;
} TextGraph;

static bool
takes_lane(const SceneEdge *edge)
{
	return edge->kind == EDGE_DATA || edge->kind == EDGE_CONTROL;
}

/* The first whose inputs all have rows. Two sides together may form a cycle, which is then broken. */
static const SceneNode *
next_node(const TextGraph *graph)
{
	const SceneNode *first = NULL;
	for (size_t i = 0; i < graph->scene->nodes->len; i++) {
		const SceneNode *node = graph->scene->nodes->pdata[i];
		if (node->is_stub || graph->nodes[i].has_row)
			continue;
		if (graph->nodes[i].n_waiting == 0)
			return node;
		if (!first)
			first = node;
	}
	return first;
}

/* Moves the lanes past a node's row. Gives their cells in that row, and the node's own lane. */
static LaneCell *
advance_lanes(TextGraph *graph, const SceneNode *node, guint *own)
{
	LaneCell *cells = g_new0(LaneCell, graph->lanes->len + 1);
	for (size_t i = 0; i < graph->lanes->len; i++)
		cells[i] = graph->lanes->pdata[i] ? CELL_PASSES : CELL_EMPTY;
	*own = G_MAXUINT;
	LaneNode *state = &graph->nodes[node->index];
	for (size_t i = 0; i < graph->scene->edges->len; i++) {
		const SceneEdge *edge = graph->scene->edges->pdata[i];
		graph->nodes[edge->to->index].n_waiting -= edge->from == node && takes_lane(edge);
		guint lane;
		if (edge->to != node || !takes_lane(edge))
			continue;
		bool goes_on = --graph->nodes[edge->from->index].n_users > 0;
		if (!g_ptr_array_find(graph->lanes, edge->from, &lane))
			continue;
		cells[lane] = goes_on ? CELL_BRANCHES : CELL_ENDS;
		if (!goes_on) {
			graph->lanes->pdata[lane] = NULL;
			*own = MIN(*own, lane);
		}
	}
	if (*own == G_MAXUINT && !g_ptr_array_find(graph->lanes, NULL, own)) {
		*own = graph->lanes->len;
		g_ptr_array_add(graph->lanes, NULL);
	}
	graph->lanes->pdata[*own] = state->n_users ? (void *)node : NULL;

	state->has_row = true;
	return cells;
}

static const char *
draw_node_lanes(TextGraph *graph, const SceneNode *node)
{
	guint own;
	g_autofree LaneCell *cells = advance_lanes(graph, node, &own);
	size_t left = own, right = own;
	for (size_t i = 0; i < graph->lanes->len; i++) {
		if (cells[i] >= CELL_BRANCHES) {
			left = MIN(left, i);
			right = MAX(right, i);
		}
	}
	const char *dot = scene_later_box(node)->look.outline == OUTLINE_MARKED ? "◉" : "●";
	g_autoptr(GString) text = g_string_new(NULL);
	for (size_t i = 0; i < graph->lanes->len; i++) {
		LaneSpan span = SPAN_INSIDE;
		if (i < left || i > right)
			span = SPAN_OUTSIDE;
		else if (i == left || i == right)
			span = i == left ? SPAN_LEFT : SPAN_RIGHT;
		g_string_append(text, i == own ? dot : glyphs[cells[i]][span]);
		g_string_append(text, i >= left && i < right ? "─" : " ");
	}
	return scene_text(graph->scene, "%s", text->str);
}

static void
add_plain_row(TextGraph *graph, const char *words)
{
	g_autoptr(GString) lanes = g_string_new(NULL);
	for (size_t i = 0; i < graph->lanes->len; i++)
		g_string_append(lanes, graph->lanes->pdata[i] ? "│ " : "  ");
	TextRow row = { scene_text(graph->scene, "%s", lanes->str), "", words, { 0 } };
	g_array_append_val(graph->rows, row);
}

static const char *
node_words(const TextGraph *graph, const SceneNode *node)
{
	g_autoptr(GString) words = g_string_new(NULL);
	for (const SceneLine *line = scene_later_box(node)->lines; line; line = line->next)
		if (line->kind != LINE_NAME && line->kind != LINE_NOTE)
			g_string_append_printf(words, "%s%s", words->len ? "; " : "", line->text);
	for (size_t i = 0; i < graph->scene->edges->len; i++) {
		const SceneEdge *edge = graph->scene->edges->pdata[i];
		if (edge->from != node && edge->to != node)
			continue;
		const char *neighbour =
		    scene_later_box(edge->to == node ? edge->from : edge->to)->lines->text;
		if (edge->kind == EDGE_CONTROL && edge->to == node)
			g_string_append_printf(words, "; after %s", neighbour);
		else if (edge->kind == EDGE_STUB)
			g_string_append_printf(words, " (%s)", neighbour);
	}
	return scene_text(graph->scene, "%s", words->str);
}

static void
add_node_rows(TextGraph *graph, const SceneNode *node)
{
	const NodeBox *box = scene_later_box(node);
	TextRow row = { draw_node_lanes(graph, node), box->lines->text, node_words(graph, node), box->look };
	g_array_append_val(graph->rows, row);
	for (const SceneLine *line = box->lines; line; line = line->next)
		if (line->kind == LINE_NOTE)
			add_plain_row(graph, line->text);
}

GArray *
text_graph_rows(Scene *scene)
{
	g_autofree LaneNode *nodes = g_new0(LaneNode, scene->nodes->len);
	for (size_t i = 0; i < scene->edges->len; i++) {
		SceneEdge *edge = scene->edges->pdata[i];
		nodes[edge->to->index].n_waiting += takes_lane(edge);
		nodes[edge->from->index].n_users += takes_lane(edge);
	}

	g_autoptr(GPtrArray) lanes = g_ptr_array_new();
	TextGraph graph = { scene, nodes, lanes, g_array_new(false, false, sizeof(TextRow)) };
	const SceneCluster *cluster = NULL;
	for (const SceneNode *node; (node = next_node(&graph));) {
		if (node->cluster != cluster && scene->clusters->len > 1) {
			cluster = node->cluster;
			add_plain_row(
			    &graph, scene_text(scene, "in %s", scene_side_text(cluster->titles, BOTH_SIDES)));
		}
		add_node_rows(&graph, node);
	}
	/* All rows' lanes get one width, so that the names stand in a column. */
	for (size_t i = 0; i < graph.rows->len; i++) {
		TextRow *row = &g_array_index(graph.rows, TextRow, i);
		int missing = 2 * (int)lanes->len - (int)g_utf8_strlen(row->lanes, -1);
		row->lanes = scene_text(scene, "%s%*s", row->lanes, missing, "");
	}
	return graph.rows;
}
