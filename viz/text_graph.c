#include "viz/text_graph.h"

/* What a lane does in a node's row. */
typedef enum { CELL_EMPTY, CELL_PASSES, CELL_BRANCHES, CELL_ENDS, CELL_COUNT } Cell;

/* Where the cell stands in the row's horizontal line. */
typedef enum { SPAN_OUTSIDE, SPAN_LEFT, SPAN_INSIDE, SPAN_RIGHT, SPAN_COUNT } Span;

static const char *const glyphs[CELL_COUNT][SPAN_COUNT] = {
	[CELL_EMPTY] = { " ", "─", "─", "─" },
	[CELL_PASSES] = { "│", "│", "│", "│" },
	[CELL_BRANCHES] = { "│", "├", "┼", "┤" },
	[CELL_ENDS] = { " ", "╰", "┴", "╯" },
};

typedef struct {
	GPtrArray *edges; /* of SceneEdge: those that end here, and those to a stub */
	size_t n_waiting; /* inputs that have no row yet */
	size_t n_users;   /* likewise */
	bool has_row;
} Place;

typedef struct {
	const Scene *scene;
	Place *places;    /* by node */
	GPtrArray *lanes; /* the node whose value runs down each; NULL if it is free */
	GArray *rows;
} Sheet;

static bool
takes_lane(const SceneEdge *edge)
{
	return edge->kind == EDGE_DATA || edge->kind == EDGE_CONTROL;
}

static void
clear_row(void *data)
{
	TextRow *row = data;
	g_free(row->lanes);
	g_free(row->name);
	g_free(row->words);
}

/* The first whose inputs all have rows. Two sides together may form a cycle, which is then broken. */
static const SceneNode *
next_node(const Sheet *sheet)
{
	const SceneNode *first = NULL;
	for (size_t i = 0; i < sheet->scene->nodes->len; i++) {
		const SceneNode *node = sheet->scene->nodes->pdata[i];
		if (node->is_stub || sheet->places[i].has_row)
			continue;
		if (sheet->places[i].n_waiting == 0)
			return node;
		if (!first)
			first = node;
	}
	return first;
}

/* Moves the lanes past a node's row. Gives their cells in that row, and the node's own lane. */
static Cell *
advance_lanes(Sheet *sheet, const SceneNode *node, guint *own)
{
	Cell *cells = g_new0(Cell, sheet->lanes->len + 1);
	for (size_t i = 0; i < sheet->lanes->len; i++)
		cells[i] = sheet->lanes->pdata[i] ? CELL_PASSES : CELL_EMPTY;
	*own = G_MAXUINT;
	Place *place = &sheet->places[node->index];
	for (size_t i = 0; i < place->edges->len; i++) {
		const SceneEdge *edge = place->edges->pdata[i];
		guint lane;
		if (!takes_lane(edge))
			continue;
		bool goes_on = --sheet->places[edge->from->index].n_users > 0;
		if (!g_ptr_array_find(sheet->lanes, edge->from, &lane))
			continue;
		cells[lane] = goes_on ? CELL_BRANCHES : CELL_ENDS;
		if (!goes_on) {
			sheet->lanes->pdata[lane] = NULL;
			*own = MIN(*own, lane);
		}
	}
	if (*own == G_MAXUINT && !g_ptr_array_find(sheet->lanes, NULL, own)) {
		*own = sheet->lanes->len;
		g_ptr_array_add(sheet->lanes, NULL);
	}
	sheet->lanes->pdata[*own] = place->n_users ? (void *)node : NULL;

	place->has_row = true;
	for (size_t i = 0; i < sheet->scene->edges->len; i++) {
		const SceneEdge *edge = sheet->scene->edges->pdata[i];
		sheet->places[edge->to->index].n_waiting -= edge->from == node && takes_lane(edge);
	}
	return cells;
}

static char *
draw_node_lanes(Sheet *sheet, const SceneNode *node)
{
	guint own;
	g_autofree Cell *cells = advance_lanes(sheet, node, &own);
	size_t left = own, right = own;
	for (size_t i = 0; i < sheet->lanes->len; i++) {
		if (cells[i] >= CELL_BRANCHES) {
			left = MIN(left, i);
			right = MAX(right, i);
		}
	}
	const char *dot = scene_later_face(node)->look.outline == OUTLINE_MARKED ? "◉" : "●";
	GString *text = g_string_new(NULL);
	for (size_t i = 0; i < sheet->lanes->len; i++) {
		Span span = SPAN_INSIDE;
		if (i < left || i > right)
			span = SPAN_OUTSIDE;
		else if (i == left || i == right)
			span = i == left ? SPAN_LEFT : SPAN_RIGHT;
		g_string_append(text, i == own ? dot : glyphs[cells[i]][span]);
		g_string_append(text, i >= left && i < right ? "─" : " ");
	}
	return g_string_free(text, false);
}

static void
add_plain_row(Sheet *sheet, const char *words)
{
	GString *lanes = g_string_new(NULL);
	for (size_t i = 0; i < sheet->lanes->len; i++)
		g_string_append(lanes, sheet->lanes->pdata[i] ? "│ " : "  ");
	TextRow row = { g_string_free(lanes, false), g_strdup(""), g_strdup(words), { 0 } };
	g_array_append_val(sheet->rows, row);
}

static const char *
first_line(const SceneNode *node)
{
	return g_array_index(scene_later_face(node)->lines, SceneLine, 0).text;
}

static char *
node_words(const Sheet *sheet, const SceneNode *node)
{
	GString *words = g_string_new(NULL);
	const GArray *lines = scene_later_face(node)->lines;
	for (size_t i = 0; i < lines->len; i++) {
		const SceneLine *line = &g_array_index(lines, SceneLine, i);
		if (line->kind != LINE_NAME && line->kind != LINE_NOTE)
			g_string_append_printf(words, "%s%s", words->len ? "; " : "", line->text);
	}
	const GPtrArray *edges = sheet->places[node->index].edges;
	for (size_t i = 0; i < edges->len; i++) {
		const SceneEdge *edge = edges->pdata[i];
		if (edge->kind == EDGE_CONTROL)
			g_string_append_printf(words, "; after %s", first_line(edge->from));
		else if (edge->kind == EDGE_STUB)
			g_string_append_printf(words, " (%s)",
			                       first_line(edge->from->is_stub ? edge->from : edge->to));
	}
	return g_string_free(words, false);
}

static void
add_node_rows(Sheet *sheet, const SceneNode *node)
{
	const SceneFace *face = scene_later_face(node);
	TextRow row = { draw_node_lanes(sheet, node), g_strdup(first_line(node)), node_words(sheet, node),
		        face->look };
	g_array_append_val(sheet->rows, row);
	for (size_t i = 0; i < face->lines->len; i++)
		if (g_array_index(face->lines, SceneLine, i).kind == LINE_NOTE)
			add_plain_row(sheet, g_array_index(face->lines, SceneLine, i).text);
}

/* All rows' lanes get one width, so that the names stand in a column. */
static void
pad_lanes(Sheet *sheet)
{
	for (size_t i = 0; i < sheet->rows->len; i++) {
		TextRow *row = &g_array_index(sheet->rows, TextRow, i);
		g_autofree char *lanes = row->lanes;
		int missing = 2 * (int)sheet->lanes->len - (int)g_utf8_strlen(lanes, -1);
		row->lanes = g_strdup_printf("%s%*s", lanes, missing, "");
	}
}

GArray *
text_graph_rows(const Scene *scene)
{
	g_autofree Place *places = g_new0(Place, scene->nodes->len);
	for (size_t i = 0; i < scene->nodes->len; i++)
		places[i].edges = g_ptr_array_new();
	for (size_t i = 0; i < scene->edges->len; i++) {
		SceneEdge *edge = scene->edges->pdata[i];
		g_ptr_array_add(places[edge->to->is_stub ? edge->from->index : edge->to->index].edges, edge);
		places[edge->to->index].n_waiting += takes_lane(edge);
		places[edge->from->index].n_users += takes_lane(edge);
	}

	g_autoptr(GPtrArray) lanes = g_ptr_array_new();
	Sheet sheet = { scene, places, lanes, g_array_new(false, false, sizeof(TextRow)) };
	g_array_set_clear_func(sheet.rows, clear_row);
	const SceneCluster *cluster = NULL;
	for (const SceneNode *node; (node = next_node(&sheet));) {
		if (node->cluster != cluster && scene->clusters->len > 1) {
			cluster = node->cluster;
			g_autofree char *heading = g_strconcat(
			    "in ", cluster->titles[scene_later_side(cluster->titles[SIDE_AFTER])], NULL);
			add_plain_row(&sheet, heading);
		}
		add_node_rows(&sheet, node);
	}
	pad_lanes(&sheet);
	for (size_t i = 0; i < scene->nodes->len; i++)
		g_ptr_array_unref(places[i].edges);
	return sheet.rows;
}
