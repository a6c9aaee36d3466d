#include "viz/draw/panels.h"

/* In points. */
enum { PANEL_MARGIN = 14, PANEL_GAP = 16, TITLE_HEIGHT = 26, TITLE_CHARACTER_WIDTH = 8 };

static void
set_size(Agnode_t *node, double width, double height)
{
	graph_set_numbers(node, "width", &width, 1);
	graph_set_numbers(node, "height", &height, 1);
}

/* The shared plan shows the later faces; this leaves room for the earlier ones too. */
static bool
leave_room(GVC_t *context, const Scene *scene, const GraphParts *plan)
{
	Agraph_t *graph = graph_new(scene);
	g_auto(GraphParts) earlier = graph_add_parts(graph, scene, SIDE_BEFORE);
	for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node))
		graph_set(node, "pos", "0,0");
	graph_set(graph, "splines", "none");
	if (gvLayout(context, graph, "nop") != 0)
		return false;
	for (size_t i = 0; i < scene->nodes->len; i++)
		if (earlier.nodes[i])
			set_size(plan->nodes[i], ND_width(earlier.nodes[i]), ND_height(earlier.nodes[i]));
	return true;
}

static void
set_point(void *object, const char *name, pointf point, double shift)
{
	graph_set_numbers(object, name, (double[]){ point.x + shift, point.y }, 2);
}

static void
set_box(Agraph_t *cluster, boxf box, double shift)
{
	graph_set_numbers(cluster, "bb", (double[]){ box.LL.x + shift, box.LL.y, box.UR.x + shift, box.UR.y },
	                  4);
}

static void
append_point(GString *out, pointf point, double shift)
{
	graph_append_number(out, point.x + shift);
	g_string_append_c(out, ',');
	graph_append_number(out, point.y);
}

static void
place_edge(Agedge_t *edge, Agedge_t *planned, double shift)
{
	if (!ED_spl(planned))
		return;
	const bezier *curve = &ED_spl(planned)->list[0];
	g_autoptr(GString) path = g_string_new(NULL);
	if (curve->eflag) {
		g_string_append(path, "e,");
		append_point(path, curve->ep, shift);
	}
	for (size_t i = 0; i < (size_t)curve->size; i++) {
		g_string_append_c(path, ' ');
		append_point(path, curve->list[i], shift);
	}
	graph_set(edge, "pos", path->str);
	if (ED_head_label(planned))
		set_point(edge, "head_lp", ED_head_label(planned)->pos, shift);
}

/* The faint outline of a node that only the other side has. */
static Agnode_t *
add_ghost(Agraph_t *panel)
{
	g_autofree char *name = g_strdup_printf("ghost%d", agnnodes(agroot(panel)));
	Agnode_t *ghost = agnode(panel, name, true);
	graph_set(ghost, "label", "");
	graph_set(ghost, "style", "rounded,dashed");
	graph_set(ghost, "color", COLOUR_RULE);
	return ghost;
}

static void
place_parts(Agraph_t *panel, const Scene *scene, const GraphParts *parts, const GraphParts *plan,
            double shift)
{
	for (size_t i = 0; i < scene->clusters->len; i++) {
		if (!parts->clusters[i])
			continue;
		set_box(parts->clusters[i], GD_bb(plan->clusters[i]), shift);
		set_point(parts->clusters[i], "lp", GD_label(plan->clusters[i])->pos, shift);
	}
	for (size_t i = 0; i < scene->nodes->len; i++) {
		if (!parts->nodes[i] && ((SceneNode *)scene->nodes->pdata[i])->is_stub)
			continue;
		Agnode_t *node = parts->nodes[i] ? parts->nodes[i] : add_ghost(panel);
		set_point(node, "pos", ND_coord(plan->nodes[i]), shift);
		set_size(node, ND_width(plan->nodes[i]), ND_height(plan->nodes[i]));
	}
	for (size_t i = 0; i < scene->edges->len; i++)
		if (parts->edges[i])
			place_edge(parts->edges[i], plan->edges[i], shift);
}

static boxf
panel_around(const Scene *scene, boxf content)
{
	size_t title = MAX(strlen(scene->side_titles[SIDE_BEFORE]), strlen(scene->side_titles[SIDE_AFTER]));
	double spare = MAX(0, (double)title * TITLE_CHARACTER_WIDTH - (content.UR.x - content.LL.x));
	double margin = PANEL_MARGIN + spare / 2;
	return (boxf){
		{ content.LL.x - margin, content.LL.y - PANEL_MARGIN },
		{ content.UR.x + margin, content.UR.y + PANEL_MARGIN + TITLE_HEIGHT },
	};
}

static Agraph_t *
add_panel(Agraph_t *graph, const Scene *scene, Side side, boxf box, double shift)
{
	Agraph_t *panel = agsubg(graph, side == SIDE_BEFORE ? "cluster_before" : "cluster_after", true);
	set_box(panel, box, shift);
	graph_set(panel, "label", "");
	graph_set(panel, "style", "rounded");
	graph_set(panel, "pencolor", COLOUR_RULE);
	pointf centre = { (box.LL.x + box.UR.x) / 2 + shift, box.UR.y - TITLE_HEIGHT / 2.0 - 4 };
	graph_add_text(graph, centre, scene->side_titles[side], 13, COLOUR_FAINT, true);
	return panel;
}

Agraph_t *
panels_graph(GVC_t *context, const Scene *scene)
{
	Agraph_t *planned = graph_new(scene);
	graph_set(planned, "label", "");
	g_auto(GraphParts) plan = graph_add_parts(planned, scene, BOTH_SIDES);
	if (!leave_room(context, scene, &plan) || gvLayout(context, planned, "dot") != 0)
		return NULL;

	Agraph_t *graph = graph_new(scene);
	graph_set(graph, "layout", "nop2");
	boxf box = panel_around(scene, GD_bb(planned));
	for (Side side = 0; side < SIDE_COUNT; side++) {
		double shift = side * (box.UR.x - box.LL.x + PANEL_GAP);
		Agraph_t *panel = add_panel(graph, scene, side, box, shift);
		g_auto(GraphParts) parts = graph_add_parts(panel, scene, side);
		place_parts(panel, scene, &parts, &plan, shift);
	}
	return graph;
}
