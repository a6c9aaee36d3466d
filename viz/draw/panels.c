/* Before and after, side by side. Both sides are first laid out as one graph, the plan. Each panel then takes
 * its positions from the plan, so that what did not change stands at the same place in both. */
#include "viz/draw/graph.h"

/* In points. */
enum { PANEL_MARGIN = 14, PANEL_GAP = 16, TITLE_HEIGHT = 26 };

static void
copy_size(Agnode_t *node, Agnode_t *laid_out)
{
	graph_set(node, "width", "%.2f", ND_width(laid_out));
	graph_set(node, "height", "%.2f", ND_height(laid_out));
}

/* The plan has the later side's words on each node; this leaves room for the earlier ones too. */
static bool
leave_room(GVC_t *context, Agraph_t *scratch, json_t *earlier_parts, const GPtrArray *plan)
{
	const GPtrArray *earlier = graph_add_parts(scratch, earlier_parts);
	for (Agnode_t *node = agfstnode(scratch); node; node = agnxtnode(scratch, node))
		graph_set(node, "pos", "0,0");
	graph_set(scratch, "splines", "none");
	if (gvLayout(context, scratch, "nop") != 0)
		return false;
	for (size_t i = 0; i < plan->len; i++)
		if (graph_part(plan, i, AGNODE) && graph_part(earlier, i, AGNODE))
			copy_size(plan->pdata[i], earlier->pdata[i]);
	return true;
}

static void
set_point(void *object, const char *name, pointf point, double shift)
{
	graph_set(object, name, "%.2f,%.2f", point.x + shift, point.y);
}

static void
set_box(Agraph_t *cluster, boxf box, double shift)
{
	graph_set(cluster, "bb", "%.2f,%.2f,%.2f,%.2f", box.LL.x + shift, box.LL.y, box.UR.x + shift,
	          box.UR.y);
}

static void
place_edge(Agedge_t *edge, Agedge_t *planned, double shift)
{
	if (!ED_spl(planned))
		return;
	const bezier *curve = &ED_spl(planned)->list[0];
	g_autoptr(GString) path = g_string_new(NULL);
	if (curve->eflag)
		g_string_printf(path, "e,%.2f,%.2f", curve->ep.x + shift, curve->ep.y);
	for (size_t i = 0; i < (size_t)curve->size; i++)
		g_string_append_printf(path, " %.2f,%.2f", curve->list[i].x + shift, curve->list[i].y);
	graph_set(edge, "pos", "%s", path->str);
	if (ED_head_label(planned))
		set_point(edge, "head_lp", ED_head_label(planned)->pos, shift);
}

static void
place(void *object, void *planned, double shift)
{
	if (AGTYPE(object) == AGRAPH) {
		set_box(object, GD_bb(planned), shift);
		set_point(object, "lp", GD_label(planned)->pos, shift);
	} else if (AGTYPE(object) == AGNODE) {
		set_point(object, "pos", ND_coord(planned), shift);
		copy_size(object, planned);
	} else {
		place_edge(object, planned, shift);
	}
}

static boxf
frame_around(json_t *panels, boxf content)
{
	double spare = 0;
	for (size_t i = 0; i < json_array_size(panels); i++) {
		double title = json_number_value(json_object_get(json_array_get(panels, i), "title_width"));
		spare = MAX(spare, title - (content.UR.x - content.LL.x));
	}
	double margin = PANEL_MARGIN + spare / 2;
	return (boxf){
		{ content.LL.x - margin, content.LL.y - PANEL_MARGIN },
		{ content.UR.x + margin, content.UR.y + PANEL_MARGIN + TITLE_HEIGHT },
	};
}

static void
add_panel(Agraph_t *graph, json_t *panel, bool is_second, boxf box, const GPtrArray *plan)
{
	double shift = is_second ? box.UR.x - box.LL.x + PANEL_GAP : 0;
	Agraph_t *frame = agsubg(graph, is_second ? "cluster_after" : "cluster_before", true);
	set_box(frame, box, shift);
	graph_set_all(frame, json_object_get(panel, "frame"));

	Agnode_t *title = agnode(graph, is_second ? "title_after" : "title_before", true);
	graph_set_all(title, json_object_get(panel, "title"));
	set_point(title, "pos", (pointf){ (box.LL.x + box.UR.x) / 2, box.UR.y - TITLE_HEIGHT / 2.0 - 4 },
	          shift);

	const GPtrArray *objects = graph_add_parts(frame, json_object_get(panel, "parts"));
	for (size_t i = 0; i < objects->len; i++)
		if (objects->pdata[i] && graph_part(plan, i, AGTYPE(objects->pdata[i])))
			place(objects->pdata[i], plan->pdata[i], shift);
}

Agraph_t *
graph_of_panels(GVC_t *context, json_t *request)
{
	json_t *panels = json_object_get(request, "panels"), *before = json_array_get(panels, 0);
	Agraph_t *planned = graph_new(request);
	graph_set(planned, "label", "%s", "");
	const GPtrArray *plan = graph_add_parts(planned, json_object_get(request, "parts"));
	if (!leave_room(context, graph_new(request), json_object_get(before, "parts"), plan) ||
	    gvLayout(context, planned, "dot") != 0)
		return NULL;

	Agraph_t *graph = graph_new(request);
	graph_set(graph, "layout", "nop2");
	boxf box = frame_around(panels, GD_bb(planned));
	add_panel(graph, before, false, box, plan);
	add_panel(graph, json_array_get(panels, 1), true, box, plan);
	return graph;
}
