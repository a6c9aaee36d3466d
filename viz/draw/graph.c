#include "viz/draw/graph.h"

#include <math.h>

#include "viz/draw/label.h"

/* Above this, the layout trades beauty for time. */
enum { MOST_CAREFUL_NODES = 400 };
enum { LEGEND_ROW_CHARACTERS = 90, SWATCH_CHARACTERS = 6 };

#define FONT "Arial,Helvetica,sans-serif"
#define TABLE "<table border=\"0\" cellborder=\"0\" cellspacing=\"0\" cellpadding=\"0\">"

static const struct {
	int points;
	const char *colour;
	bool bold;
} line_fonts[] = {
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

/* Graphviz before version 3 takes no `const`. */
void
graph_set(void *object, const char *name, const char *value)
{
	agsafeset(object, (char *)name, (char *)value, "");
}

void
graph_append_number(GString *out, double number)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];
	g_string_append(out, g_ascii_formatd(digits, sizeof digits, "%.2f", number));
}

void
graph_set_numbers(void *object, const char *name, const double *numbers, size_t count)
{
	g_autoptr(GString) text = g_string_new(NULL);
	for (size_t i = 0; i < count; i++) {
		if (i > 0)
			g_string_append_c(text, ',');
		graph_append_number(text, numbers[i]);
	}
	graph_set(object, name, text->str);
}

void
graph_set_label(void *object, const GString *html)
{
	graph_set(object, "label", agstrdup_html(agraphof(object), html->str));
}

static void
set_default(Agraph_t *graph, int kind, const char *name, const char *value)
{
	agattr(graph, kind, (char *)name, (char *)value);
}

static void
append_row(GString *html, const char *text, int points, const char *colour, bool bold)
{
	g_string_append(html, "<tr><td align=\"left\">");
	label_append(html, text, points, colour, bold);
	g_string_append(html, "</td></tr>");
}

static void
append_legend_entry(GString *html, const LegendEntry *entry)
{
	g_string_append_printf(html,
	                       "<td fixedsize=\"true\" width=\"16\" height=\"12\" border=\"1\" "
	                       "bgcolor=\"%s\" color=\"%s\"></td><td width=\"5\"></td><td align=\"left\">",
	                       tint_colours[entry->look.fill].fill, tint_colours[entry->look.stroke].stroke);
	label_append(html, entry->text, 10, COLOUR_INK, false);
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

static void
set_heading(Agraph_t *graph, const Scene *scene)
{
	g_autoptr(GString) html = g_string_new(TABLE);
	append_row(html, scene->title, 15, COLOUR_INK, true);
	for (size_t i = 0; i < scene->notes->len; i++)
		append_row(html, scene->notes->pdata[i], 11, COLOUR_FAINT, false);
	append_legend(html, scene->legend);
	g_string_append(html, "<tr><td height=\"12\"></td></tr></table>");
	graph_set_label(graph, html);
}

Agraph_t *
graph_new(const Scene *scene)
{
	Agraph_t *graph = agopen("hlosh", Agdirected, NULL);
	set_default(graph, AGRAPH, "fontname", FONT);
	set_default(graph, AGRAPH, "labelloc", "t");
	set_default(graph, AGRAPH, "labeljust", "l");
	set_default(graph, AGRAPH, "tooltip", " ");
	graph_set(graph, "pad", "0.2");
	graph_set(graph, "nodesep", "0.25");
	graph_set(graph, "ranksep", "0.34");

	if (scene->nodes->len > MOST_CAREFUL_NODES) {
		graph_set(graph, "nslimit", "1");
		graph_set(graph, "nslimit1", "1");
		graph_set(graph, "mclimit", "0.1");
		graph_set(graph, "splines", "line");
	} else {
		/* Without it, edges between clusters may point up. */
		graph_set(graph, "newrank", "true");
	}

	set_default(graph, AGNODE, "fontname", FONT);
	set_default(graph, AGNODE, "shape", "box");
	set_default(graph, AGNODE, "style", "rounded,filled");
	set_default(graph, AGNODE, "margin", "0.13,0.08");
	set_default(graph, AGNODE, "height", "0.1");
	set_default(graph, AGNODE, "width", "0.1");

	set_default(graph, AGEDGE, "fontname", FONT);
	set_default(graph, AGEDGE, "fontsize", "9");
	set_default(graph, AGEDGE, "fontcolor", COLOUR_FAINT);
	set_default(graph, AGEDGE, "color", COLOUR_EDGE);
	set_default(graph, AGEDGE, "arrowsize", "0.55");
	set_default(graph, AGEDGE, "labeldistance", "1.5");
	set_default(graph, AGEDGE, "labelangle", "27");

	if (scene->title)
		set_heading(graph, scene);
	return graph;
}

static void
make_frameless(Agnode_t *node)
{
	graph_set(node, "shape", "plaintext");
	graph_set(node, "style", "solid");
	graph_set(node, "margin", "0.02");
}

Agnode_t *
graph_add_text(Agraph_t *graph, pointf centre, const char *text, int points, const char *colour, bool bold)
{
	g_autofree char *name = g_strdup_printf("text%d", agnnodes(graph));
	Agnode_t *node = agnode(graph, name, true);
	make_frameless(node);
	g_autoptr(GString) html = g_string_new(NULL);
	label_append(html, text, points, colour, bold);
	graph_set_label(node, html);
	graph_set_numbers(node, "pos", (double[]){ centre.x, centre.y }, 2);
	return node;
}

static Agraph_t *
add_cluster(Agraph_t *parent, char *name, const char *title)
{
	Agraph_t *cluster = agsubg(parent, name, true);
	g_autoptr(GString) html = g_string_new(NULL);
	label_append(html, title, 11, COLOUR_FAINT, true);
	graph_set_label(cluster, html);
	graph_set(cluster, "style", "rounded,filled");
	graph_set(cluster, "fillcolor", COLOUR_PANEL);
	graph_set(cluster, "pencolor", COLOUR_RULE);
	return cluster;
}

static Agnode_t *
add_node(Agraph_t *graph, char *name, const SceneFace *face, bool is_stub)
{
	Agnode_t *node = agnode(graph, name, true);
	graph_set(node, "id", name);
	g_autoptr(GString) html = g_string_new(TABLE);
	for (size_t i = 0; i < face->lines->len; i++) {
		const SceneLine *line = &g_array_index(face->lines, SceneLine, i);
		if (i > 0 && line->kind == LINE_NOTE && line[-1].kind != LINE_NOTE)
			g_string_append(html, "<tr><td height=\"4\"></td></tr>");
		g_string_append(html, is_stub ? "<tr><td>" : "<tr><td align=\"left\">");
		label_append(html, line->text, line_fonts[line->kind].points, line_fonts[line->kind].colour,
		             line_fonts[line->kind].bold);
		g_string_append(html, "</td></tr>");
	}
	g_string_append(html, "</table>");
	graph_set_label(node, html);
	if (is_stub) {
		make_frameless(node);
		return node;
	}

	Look look = face->look;
	graph_set(node, "fillcolor", tint_colours[look.fill].fill);
	graph_set(node, "color",
	          look.outline == OUTLINE_MARKED ? COLOUR_INK : tint_colours[look.stroke].stroke);
	graph_set(node, "penwidth", outline_widths[look.outline]);
	if (look.outline == OUTLINE_DASHED)
		graph_set(node, "style", "rounded,filled,dashed");
	if (face->tooltip) {
		g_autofree char *tooltip = label_tooltip(face->tooltip);
		graph_set(node, "tooltip", tooltip);
	}
	return node;
}

/* A hairline up to 256 bytes, then a point wider for each factor of 512. */
static double
edge_width(int64_t bytes)
{
	return CLAMP(0.7 + (log2((double)bytes + 1) - 8) / 9, 0.7, 3.5);
}

static void
style_edge(Agedge_t *drawn, const Scene *scene, const SceneEdge *edge, Side side)
{
	if (edge->kind == EDGE_SPACER) {
		graph_set(drawn, "style", "invis");
		return;
	}
	double width = edge_width(edge->bytes);
	graph_set_numbers(drawn, "penwidth", &(double){ edge->marked ? MAX(width, 2) : width }, 1);
	if (*edge->labels[side])
		graph_set(drawn, "headlabel", edge->labels[side]);
	if (edge->kind == EDGE_STUB) {
		graph_set(drawn, "style", "dotted");
		graph_set(drawn, "penwidth", "1");
		return;
	}
	if (edge->kind == EDGE_CONTROL)
		graph_set(drawn, "style", "dashed");
	if (edge->kind == EDGE_LINK) {
		graph_set(drawn, "style", "dotted");
		graph_set(drawn, "arrowhead", "vee");
		graph_set(drawn, "constraint", "false");
	}

	if (edge->marked) {
		graph_set(drawn, "color", COLOUR_INK);
	} else if (!edge->labels[SIDE_AFTER]) {
		graph_set(drawn, "color", tint_colours[TINT_RED].stroke);
		graph_set(drawn, "arrowhead", "empty");
	} else if (scene->form != SCENE_SINGLE && !edge->labels[SIDE_BEFORE]) {
		graph_set(drawn, "color", tint_colours[TINT_GREEN].stroke);
	}
}

static Side
side_to_draw(Side wanted, const void *after)
{
	return wanted == BOTH_SIDES ? scene_later_side(after) : wanted;
}

static Agraph_t *
container_of(Agraph_t *graph, const GraphParts *parts, const SceneCluster *cluster)
{
	while (cluster && !parts->clusters[cluster->index])
		cluster = cluster->parent;
	return cluster ? parts->clusters[cluster->index] : graph;
}

GraphParts
graph_add_parts(Agraph_t *graph, const Scene *scene, Side wanted)
{
	GraphParts parts = {
		.clusters = g_new0(Agraph_t *, scene->clusters->len),
		.nodes = g_new0(Agnode_t *, scene->nodes->len),
		.edges = g_new0(Agedge_t *, scene->edges->len),
	};
	for (size_t i = 0; i < scene->clusters->len; i++) {
		const SceneCluster *cluster = scene->clusters->pdata[i];
		const char *title = cluster->titles[side_to_draw(wanted, cluster->titles[SIDE_AFTER])];
		g_autofree char *name = g_strdup_printf("cluster_%d_%zu", wanted, i);
		if (title && !cluster->is_frameless)
			parts.clusters[i] =
			    add_cluster(container_of(graph, &parts, cluster->parent), name, title);
	}
	for (size_t i = 0; i < scene->nodes->len; i++) {
		const SceneNode *node = scene->nodes->pdata[i];
		const SceneFace *face = &node->faces[side_to_draw(wanted, node->faces[SIDE_AFTER].lines)];
		g_autofree char *name = scene_node_id(i, wanted);
		if (face->lines)
			parts.nodes[i] =
			    add_node(container_of(graph, &parts, node->cluster), name, face, node->is_stub);
	}
	for (size_t i = 0; i < scene->edges->len; i++) {
		const SceneEdge *edge = scene->edges->pdata[i];
		Side side = side_to_draw(wanted, edge->labels[SIDE_AFTER]);
		if (edge->kind == EDGE_SPACER ? wanted != BOTH_SIDES : !edge->labels[side])
			continue;
		parts.edges[i] =
		    agedge(graph, parts.nodes[edge->from->index], parts.nodes[edge->to->index], NULL, true);
		style_edge(parts.edges[i], scene, edge, side);
	}
	return parts;
}

void
graph_parts_clear(GraphParts *parts)
{
	g_free(parts->clusters);
	g_free(parts->nodes);
	g_free(parts->edges);
}

bool
graph_write(GVC_t *context, Agraph_t *graph, const char *format, FILE *out)
{
	if (g_str_equal(format, "dot"))
		return agwrite(graph, out) == 0;
	/* A malformed label is an error that neither gvLayout nor gvRender returns. */
	return gvLayout(context, graph, "dot") == 0 && gvRender(context, graph, format, out) == 0 &&
	       agerrors() <= AGWARN;
}
