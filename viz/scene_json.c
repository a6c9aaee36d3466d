/* Each part is an array of its fields, and names other parts by their index, or -1 for none. */
#include "viz/scene_json.h"

json_t *
scene_json_text(const char *bytes)
{
	g_autofree char *text = bytes ? g_utf8_make_valid(bytes, -1) : NULL;
	return json_string_nocheck(text);
}

static json_t *
pack_sides(const char *const texts[SIDE_COUNT])
{
	return json_pack("[o? o?]", scene_json_text(texts[SIDE_BEFORE]), scene_json_text(texts[SIDE_AFTER]));
}

static bool
unpack_sides(json_t *json, const char *texts[SIDE_COUNT])
{
	for (Side side = 0; side < SIDE_COUNT; side++)
		texts[side] = json_string_value(json_array_get(json, side));
	return json_is_array(json);
}

static json_t *
pack_look(Look look)
{
	return json_pack("[iii]", look.fill, look.stroke, look.outline);
}

static bool
unpack_look(json_t *json, Look *look)
{
	return json_unpack(json, "[iii]", &look->fill, &look->stroke, &look->outline) == 0 &&
	       look->fill < TINT_COUNT && look->stroke < TINT_COUNT && look->outline <= OUTLINE_MARKED;
}

static json_t *
pack_face(const SceneFace *face)
{
	if (!face->lines)
		return json_null();
	json_t *lines = json_array();
	for (size_t i = 0; i < face->lines->len; i++) {
		const SceneLine *line = &g_array_index(face->lines, SceneLine, i);
		json_array_append_new(lines, json_pack("[io]", line->kind, scene_json_text(line->text)));
	}
	return json_pack("[o o? o]", lines, scene_json_text(face->tooltip), pack_look(face->look));
}

static bool
unpack_face(Scene *scene, json_t *json, SceneFace *face)
{
	if (json_is_null(json))
		return true;
	json_t *lines, *tooltip, *look, *line;
	if (json_unpack(json, "[ooo]", &lines, &tooltip, &look) != 0)
		return false;
	size_t i;
	json_array_foreach (lines, i, line) {
		SceneLine read;
		if (json_unpack(line, "[is]", &read.kind, &read.text) != 0 || read.kind > LINE_NOTE)
			return false;
		scene_add_line(scene, face, read.kind, read.text);
	}
	face->tooltip = json_string_value(tooltip);
	return unpack_look(look, &face->look);
}

static int
index_of(const SceneCluster *cluster)
{
	return cluster ? (int)cluster->index : -1;
}

static void *
part_at(const GPtrArray *parts, int index)
{
	return (guint)index < parts->len ? parts->pdata[index] : NULL;
}

json_t *
scene_to_json(const Scene *scene)
{
	json_t *notes = json_array(), *legend = json_array();
	json_t *clusters = json_array(), *nodes = json_array(), *edges = json_array();
	for (size_t i = 0; i < scene->notes->len; i++)
		json_array_append_new(notes, scene_json_text(scene->notes->pdata[i]));
	for (size_t i = 0; i < scene->legend->len; i++) {
		const LegendEntry *entry = &g_array_index(scene->legend, LegendEntry, i);
		json_array_append_new(
		    legend, json_pack("[oo]", pack_look(entry->look), scene_json_text(entry->text)));
	}
	for (size_t i = 0; i < scene->clusters->len; i++) {
		const SceneCluster *cluster = scene->clusters->pdata[i];
		json_array_append_new(clusters,
		                      json_pack("[iob]", index_of(cluster->parent),
		                                pack_sides(cluster->titles), cluster->is_frameless));
	}
	for (size_t i = 0; i < scene->nodes->len; i++) {
		const SceneNode *node = scene->nodes->pdata[i];
		json_array_append_new(nodes, json_pack("[ioob]", index_of(node->cluster),
		                                       pack_face(&node->faces[SIDE_BEFORE]),
		                                       pack_face(&node->faces[SIDE_AFTER]), node->is_stub));
	}
	for (size_t i = 0; i < scene->edges->len; i++) {
		const SceneEdge *edge = scene->edges->pdata[i];
		json_array_append_new(
		    edges, json_pack("[iiioIb]", (int)edge->from->index, (int)edge->to->index, edge->kind,
		                     pack_sides(edge->labels), (json_int_t)edge->bytes, edge->marked));
	}
	return json_pack("[i o? o oo ooo]", scene->form, scene_json_text(scene->title),
	                 pack_sides(scene->side_titles), notes, legend, clusters, nodes, edges);
}

static bool
unpack_note(Scene *scene, json_t *json)
{
	if (json_is_string(json))
		scene_add_note(scene, json_string_value(json));
	return json_is_string(json);
}

static bool
unpack_legend_entry(Scene *scene, json_t *json)
{
	json_t *look;
	LegendEntry entry;
	return json_unpack(json, "[os]", &look, &entry.text) == 0 && unpack_look(look, &entry.look) &&
	       g_array_append_val(scene->legend, entry);
}

static bool
unpack_cluster(Scene *scene, json_t *json)
{
	int parent, is_frameless;
	json_t *titles;
	if (json_unpack(json, "[iob]", &parent, &titles, &is_frameless) != 0)
		return false;
	SceneCluster *cluster = scene_add_cluster(scene, part_at(scene->clusters, parent));
	cluster->is_frameless = is_frameless;
	return unpack_sides(titles, cluster->titles);
}

static bool
unpack_node(Scene *scene, json_t *json)
{
	int cluster, is_stub;
	json_t *before, *after;
	if (json_unpack(json, "[ioob]", &cluster, &before, &after, &is_stub) != 0)
		return false;
	SceneNode *node = scene_add_node(scene, part_at(scene->clusters, cluster));
	node->is_stub = is_stub;
	return unpack_face(scene, before, &node->faces[SIDE_BEFORE]) &&
	       unpack_face(scene, after, &node->faces[SIDE_AFTER]);
}

static bool
unpack_edge(Scene *scene, json_t *json)
{
	int from, to, kind, marked;
	json_int_t bytes;
	json_t *labels;
	if (json_unpack(json, "[iiioIb]", &from, &to, &kind, &labels, &bytes, &marked) != 0)
		return false;
	SceneEdge *edge = scene_add_edge(scene, part_at(scene->nodes, from), part_at(scene->nodes, to), kind);
	edge->bytes = bytes;
	edge->marked = marked;
	return edge->from && edge->to && unpack_sides(labels, edge->labels);
}

static bool
unpack_each(Scene *scene, json_t *list, bool (*unpack)(Scene *, json_t *))
{
	for (size_t i = 0; i < json_array_size(list); i++)
		if (!unpack(scene, json_array_get(list, i)))
			return false;
	return true;
}

Scene *
scene_from_json(json_t *json)
{
	int form;
	json_t *title, *sides, *notes, *legend, *clusters, *nodes, *edges;
	if (json_unpack(json, "[i o o oo ooo]", &form, &title, &sides, &notes, &legend, &clusters, &nodes,
	                &edges) != 0)
		return NULL;
	g_autoptr(Scene) scene = scene_new(form);
	scene->title = json_string_value(title);
	bool ok = unpack_sides(sides, scene->side_titles) && unpack_each(scene, notes, unpack_note) &&
	          unpack_each(scene, legend, unpack_legend_entry) &&
	          unpack_each(scene, clusters, unpack_cluster) && unpack_each(scene, nodes, unpack_node) &&
	          unpack_each(scene, edges, unpack_edge);
	return ok ? g_steal_pointer(&scene) : NULL;
}
