#include "viz/dot.h"

#include <math.h>

/* Above this, the layout trades beauty for time. */
enum { MOST_CAREFUL_NODES = 400 };
enum { LEGEND_ROW_CHARACTERS = 90, SWATCH_CHARACTERS = 6, TITLE_CHARACTER_POINTS = 8, PIXELS_PER_INCH = 96 };

#define FONT "Arial,Helvetica,sans-serif"
#define TABLE "<table border=\"0\" cellborder=\"0\" cellspacing=\"0\" cellpadding=\"0\">"

static const DotFont line_fonts[] = {
	[LINE_NAME] = { 12, COLOUR_INK, true },      [LINE_VALUE] = { 11, COLOUR_INK, false },
	[LINE_DETAIL] = { 10, COLOUR_FAINT, false }, [LINE_STATE] = { 10, COLOUR_INK, true },
	[LINE_NOTE] = { 10, COLOUR_INK, false },
};

static const char *const outline_widths[] = {
	[OUTLINE_THIN] = "0.8",
	[OUTLINE_THICK] = "1.6",
	[OUTLINE_DASHED] = "1.6",
	[OUTLINE_MARKED] = "2.4",
};

static void
set(json_t *attributes, const char *name, const char *value)
{
	json_object_set_new(attributes, name, json_string(value));
}

static void
append_row(GString *html, const char *text, DotFont font, bool centred)
{
	g_string_append(html, centred ? "<tr><td>" : "<tr><td align=\"left\">");
	dot_append_text(html, text, font);
	g_string_append(html, "</td></tr>");
}

static void
append_legend_entry(GString *html, const LegendEntry *entry)
{
	g_string_append_printf(html,
	                       "<td fixedsize=\"true\" width=\"16\" height=\"12\" border=\"1\" "
	                       "bgcolor=\"%s\" color=\"%s\"></td><td width=\"5\"></td><td align=\"left\">",
	                       tint_colours[entry->look.fill].fill, tint_colours[entry->look.stroke].stroke);
	dot_append_text(html, entry->text, line_fonts[LINE_NOTE]);
	g_string_append(html, "</td><td width=\"12\"></td>");
}

/* Only a table of fixed size is not stretched to the title's width, and it grows to hold its cells. */
static void
append_legend(GString *html, const GArray *legend)
{
	for (size_t i = 0; i < legend->len;) {
		g_string_append(
		    html, "<tr><td height=\"6\"></td></tr><tr><td><table align=\"left\" fixedsize=\"true\" "
		          "border=\"0\" cellspacing=\"0\" cellpadding=\"0\"><tr>");
		for (size_t used = 0; i < legend->len && used < LEGEND_ROW_CHARACTERS; i++) {
			const LegendEntry *entry = &g_array_index(legend, LegendEntry, i);
			append_legend_entry(html, entry);
			used += strlen(entry->text) + SWATCH_CHARACTERS;
		}
		g_string_append(html, "</tr></table></td></tr>");
	}
}

static json_t *
graph_attributes(const Scene *scene)
{
	/* Without `newrank`, edges between clusters may point up. */
	json_t *graph = scene->nodes->len <= MOST_CAREFUL_NODES
	                    ? json_pack("{ss}", "newrank", "true")
	                    : json_pack("{ss ss ss ss}", "nslimit", "1", "nslimit1", "1", "mclimit", "0.1",
	                                "splines", "line");
	json_object_update_new(graph,
	                       json_pack("{ss ss ss}", "pad", "0.2", "nodesep", "0.25", "ranksep", "0.34"));
	double inches = (double)(scene->most_pixels - 1) / PIXELS_PER_INCH;
	if (scene->most_pixels)
		json_object_set_new(graph, "size", json_sprintf("%.2f,%.2f", inches, inches));
	if (!scene->title)
		return graph;

	g_autoptr(GString) html = g_string_new(TABLE);
	append_row(html, scene->title, (DotFont){ 15, COLOUR_INK, true }, false);
	for (size_t i = 0; i < scene->notes->len; i++)
		append_row(html, scene->notes->pdata[i], (DotFont){ 11, COLOUR_FAINT, false }, false);
	append_legend(html, scene->legend);
	set(graph, "html", g_string_append(html, "<tr><td height=\"12\"></td></tr></table>")->str);
	return graph;
}

static json_t *
frameless_attributes(const GString *html)
{
	return json_pack("{ss ss ss ss}", "html", html->str, "shape", "plaintext", "style", "solid", "margin",
	                 "0.02");
}

json_t *
dot_text(const char *text, DotFont font)
{
	g_autoptr(GString) html = g_string_new(NULL);
	dot_append_text(html, text, font);
	return frameless_attributes(html);
}

json_t *
dot_text_left(const char *text, DotFont font, int width)
{
	g_autoptr(GString) html = g_string_new(TABLE);
	g_string_append_printf(html, "<tr><td align=\"left\" width=\"%d\">", width);
	dot_append_text(html, text, font);
	g_string_append(html, "</td></tr></table>");
	return frameless_attributes(html);
}

static json_t *
box_attributes(const NodeBox *box, bool is_stub)
{
	g_autoptr(GString) html = g_string_new(TABLE);
	for (const SceneLine *line = box->lines; line; line = line->next) {
		append_row(html, line->text, line_fonts[line->kind], is_stub);
		if (line->next && line->next->kind == LINE_NOTE && line->kind != LINE_NOTE)
			g_string_append(html, "<tr><td height=\"4\"></td></tr>");
	}
	g_string_append(html, "</table>");
	if (is_stub)
		return frameless_attributes(html);
	Look look = box->look;
	const char *colour = look.outline == OUTLINE_MARKED ? COLOUR_INK : tint_colours[look.stroke].stroke;
	return json_pack("{ss ss ss ss ss* so*}", "html", html->str, "fillcolor",
	                 tint_colours[look.fill].fill, "color", colour, "penwidth",
	                 outline_widths[look.outline], "style",
	                 look.outline == OUTLINE_DASHED ? "rounded,filled,dashed" : NULL, "tooltip",
	                 box->tooltip ? dot_tooltip(box->tooltip) : NULL);
}

static json_t *
edge_attributes(const Scene *scene, const SceneEdge *edge, const char *label)
{
	static const char *const styles[] = { [EDGE_CONTROL] = "dashed",
		                              [EDGE_STUB] = "dotted",
		                              [EDGE_LINK] = "dotted",
		                              [EDGE_SPACER] = "invis" };
	json_t *drawn = json_pack("{ss*}", "style", styles[edge->kind]);
	if (edge->kind == EDGE_STUB)
		set(drawn, "penwidth", "1");
	if (edge->kind == EDGE_STUB || edge->kind == EDGE_SPACER)
		return drawn;

	/* A hairline up to 256 bytes, then a point wider for each factor of 512. */
	double width = CLAMP(0.7 + (log2((double)edge->bytes + 1) - 8) / 9, 0.7, 3.5);
	json_object_set_new(drawn, "penwidth", json_sprintf("%.2f", edge->marked ? MAX(width, 2) : width));
	if (*label)
		set(drawn, "headlabel", label);
	if (edge->kind == EDGE_LINK) {
		set(drawn, "arrowhead", "vee");
		set(drawn, "constraint", "false");
	}
	if (edge->marked) {
		set(drawn, "color", COLOUR_INK);
	} else if (!edge->labels[SIDE_AFTER]) {
		set(drawn, "color", tint_colours[TINT_RED].stroke);
		set(drawn, "arrowhead", "empty");
	} else if (scene->form != SCENE_SINGLE && !edge->labels[SIDE_BEFORE]) {
		set(drawn, "color", tint_colours[TINT_GREEN].stroke);
	}
	return drawn;
}

/* The position among `parts` of the nearest frame around something, or -1. */
static int
frame_around(const json_t *parts, const SceneCluster *cluster)
{
	while (cluster && json_is_null(json_array_get(parts, cluster->index)))
		cluster = cluster->parent;
	return cluster ? (int)cluster->index : -1;
}

static json_t *
cluster_part(const json_t *parts, const SceneCluster *cluster, SceneSide side)
{
	const char *title = scene_side_text(cluster->titles, side);
	if (!title || cluster->is_frameless)
		return json_null();
	g_autoptr(GString) html = g_string_new(NULL);
	dot_append_text(html, title, (DotFont){ 11, COLOUR_FAINT, true });
	return json_pack("{so si s{ss ss ss ss}}", "cluster",
	                 json_sprintf("cluster_%d_%zu", side, cluster->index), "in",
	                 frame_around(parts, cluster->parent), "set", "html", html->str, "style",
	                 "rounded,filled", "fillcolor", COLOUR_PANEL, "pencolor", COLOUR_RULE);
}

static json_t *
node_part(const json_t *parts, const SceneNode *node, SceneSide side)
{
	const NodeBox *box = side == BOTH_SIDES ? scene_later_box(node) : &node->boxes[side];
	if (!box->lines && node->is_stub)
		return json_null();
	/* A faint outline keeps the place of a node that only the other side has. */
	if (!box->lines)
		return json_pack("{so s{ss ss ss}}", "node", json_sprintf("absent%zu", node->index), "set",
		                 "label", "", "style", "rounded,dashed", "color", COLOUR_RULE);
	g_autofree char *id = scene_node_id(node->index, side);
	json_t *attributes = box_attributes(box, node->is_stub);
	set(attributes, "id", id);
	return json_pack("{ss si so}", "node", id, "in", frame_around(parts, node->cluster), "set",
	                 attributes);
}

static json_t *
edge_part(const Scene *scene, const SceneEdge *edge, SceneSide side)
{
	const char *label = scene_side_text(edge->labels, side);
	if (edge->kind == EDGE_SPACER ? side != BOTH_SIDES : !label)
		return json_null();
	int first_node = (int)scene->clusters->len;
	return json_pack("{si si so}", "tail", first_node + (int)edge->from->index, "head",
	                 first_node + (int)edge->to->index, "set", edge_attributes(scene, edge, label));
}

static json_t *
side_parts(const Scene *scene, SceneSide side)
{
	json_t *parts = json_array();
	for (size_t i = 0; i < scene->clusters->len; i++)
		json_array_append_new(parts, cluster_part(parts, scene->clusters->pdata[i], side));
	for (size_t i = 0; i < scene->nodes->len; i++)
		json_array_append_new(parts, node_part(parts, scene->nodes->pdata[i], side));
	for (size_t i = 0; i < scene->edges->len; i++)
		json_array_append_new(parts, edge_part(scene, scene->edges->pdata[i], side));
	return parts;
}

static json_t *
panel(const Scene *scene, SceneSide side)
{
	const char *title = scene->side_titles[side];
	return json_pack("{so so si s{ss ss ss}}", "parts", side_parts(scene, side), "title",
	                 dot_text(title, (DotFont){ 13, COLOUR_FAINT, true }), "title_width",
	                 (int)strlen(title) * TITLE_CHARACTER_POINTS, "frame", "label", "", "style",
	                 "rounded", "pencolor", COLOUR_RULE);
}

json_t *
dot_request(const Scene *scene)
{
	json_t *graphs =
	    json_pack("{ss ss ss ss}", "fontname", FONT, "labelloc", "t", "labeljust", "l", "tooltip", " ");
	json_t *nodes = json_pack("{ss ss ss ss ss ss}", "fontname", FONT, "shape", "box", "style",
	                          "rounded,filled", "margin", "0.13,0.08", "height", "0.1", "width", "0.1");
	json_t *edges =
	    json_pack("{ss ss ss ss ss ss ss}", "fontname", FONT, "fontsize", "9", "fontcolor", COLOUR_FAINT,
	              "color", COLOUR_EDGE, "arrowsize", "0.55", "labeldistance", "1.5", "labelangle", "27");
	json_t *panels = scene->form == SCENE_SIDE_BY_SIDE
	                     ? json_pack("[oo]", panel(scene, SIDE_BEFORE), panel(scene, SIDE_AFTER))
	                     : NULL;
	return json_pack("{s[ooo] so so so*}", "defaults", graphs, nodes, edges, "graph",
	                 graph_attributes(scene), "parts", side_parts(scene, BOTH_SIDES), "panels", panels);
}
