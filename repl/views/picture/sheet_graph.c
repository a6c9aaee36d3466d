/* A picture on the page: Graphviz's drawing, and what the page needs to walk and recolour it. */
#include "repl/views/picture/drawing.h"
#include "viz/render.h"

static json_t *
json_of_look(Look look)
{
	return json_pack("{s:s, s:s}", "fill", tint_colours[look.fill].fill, "stroke",
	                 tint_colours[look.stroke].stroke);
}

static json_t *
json_of_legend(const Scene *scene)
{
	json_t *legend = json_array();
	for (size_t i = 0; i < scene->legend->len; i++) {
		const LegendEntry *entry = &g_array_index(scene->legend, LegendEntry, i);
		json_array_append_new(legend, json_pack("{s:o, s:o}", "look", json_of_look(entry->look),
		                                        "text", sheet_string(entry->text)));
	}
	return legend;
}

static json_t *
json_of_box(Sheet *sheet, const Picture *picture, const SceneNode *node, SceneSide side)
{
	const NodeBox *box = &node->boxes[side];
	const HloInstr *instr = box->instr ? box->instr : box->hidden;
	const Revision *revision = picture->revisions[side];
	sheet->as_of = revision;
	/* The first side of a step is a state that the page cannot ask about. */
	bool is_own = revision == sheet->view->revision &&
	              (side == SIDE_AFTER || revision != picture->revisions[SIDE_AFTER]);
	json_t *link = is_own                              ? link_to(instr, NULL)
	               : revision == sheet->view->revision ? json_null()
	                                                   : sheet_link(sheet, instr);
	bool has_bodies = box->instr && instr_has_bodies(instr);
	const char *value =
	    box->instr && picture->overlay ? overlay_find(picture->overlay, instr).text : NULL;
	g_autofree char *id =
	    scene_node_id(node->index, picture->scene->form == SCENE_SIDE_BY_SIDE ? side : BOTH_SIDES);
	return json_pack("{s:s, s:I, s:o, s:b, s:b, s:b, s:o, s:o}", "id", id, "index",
	                 (json_int_t)node->index, "link", link, "stub", node->is_stub, "opens", has_bodies,
	                 "is_open",
	                 has_bodies && selection_has(picture->selections[side], instr->called[0]->root),
	                 "look", json_of_look(box->look), "value", sheet_string(value));
}

static json_t *
json_of_nodes(Sheet *sheet, const Picture *picture)
{
	json_t *nodes = json_array();
	for (size_t i = 0; i < picture->scene->nodes->len; i++) {
		SceneNode *node = picture->scene->nodes->pdata[i];
		for (SceneSide side = 0; side < SIDE_COUNT; side++) {
			/* The panel says more than a tooltip. */
			node->boxes[side].tooltip = NULL;
			if (node->boxes[side].lines)
				json_array_append_new(nodes, json_of_box(sheet, picture, node, side));
		}
	}
	return nodes;
}

static json_t *
json_of_edges(const Scene *scene)
{
	json_t *edges = json_array();
	for (size_t i = 0; i < scene->edges->len; i++) {
		const SceneEdge *edge = scene->edges->pdata[i];
		if (edge->kind != EDGE_SPACER)
			json_array_append_new(edges, json_pack("[I, I]", (json_int_t)edge->from->index,
			                                       (json_int_t)edge->to->index));
	}
	return edges;
}

/* Less their advice, which is about options that a page does not have. */
static json_t *
json_of_notes(const Scene *scene)
{
	json_t *notes = json_array();
	for (size_t i = 0; i < scene->notes->len; i++) {
		g_autofree char *note = g_strdup(scene->notes->pdata[i]);
		char *advice = g_strrstr(note, "; ");
		if (advice && strstr(advice, "--"))
			*advice = '\0';
		json_array_append_new(notes, sheet_string(note));
	}
	return notes;
}

void
sheet_add_graph(Sheet *sheet, Picture *picture)
{
	Scene *scene = picture->scene;
	json_t *graph = json_pack("{s:o, s:o, s:o, s:o, s:o, s:I}", "title", sheet_string(scene->title),
	                          "notes", json_of_notes(scene), "legend", json_of_legend(scene), "nodes",
	                          json_of_nodes(sheet, picture), "edges", json_of_edges(scene), "left_out",
	                          (json_int_t)picture->left_out);
	scene->title = NULL;
	g_autoptr(GError) error = NULL;
	g_autoptr(GBytes) svg =
	    scene->nodes->len && !sheet->skips_drawing
	        ? render_scene(scene, FORMAT_SVG, picture_deadline_ms(sheet->view->workspace), &error)
	        : NULL;
	if (svg)
		json_object_set_new(graph, "svg", json_string(strstr(g_bytes_get_data(svg, NULL), "<svg")));
	if (error)
		json_object_set_new(graph, "failure", sheet_string(error->message));
	sheet_add(sheet, "graph", graph);
}
