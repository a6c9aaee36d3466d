#include "viz/draw/graph.h"

/* Graphviz before version 3 takes no `const`, hence the casts. */
void
graph_set(void *object, const char *name, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	g_autofree char *value = g_strdup_vprintf(format, args);
	va_end(args);
	agsafeset(object, (char *)name, value, "");
}

static char *
text_of(json_t *value)
{
	return json_is_string(value) ? (char *)json_string_value(value) : "";
}

void
graph_set_all(void *object, json_t *attributes)
{
	const char *name;
	json_t *value;
	json_object_foreach (attributes, name, value) {
		char *text = text_of(value);
		if (g_str_equal(name, "html"))
			agsafeset(object, "label", agstrdup_html(agraphof(object), text), "");
		else
			agsafeset(object, (char *)name, text, "");
	}
}

/* Graphviz orders clusters by their ids, which are the addresses of their names, so the layout would depend
 * on the heap. A name that is declined here gets the next number instead. */
static long
map_id(void *state, int kind, char *name, IDTYPE *id, int create)
{
	return name && g_str_has_prefix(name, "cluster") ? 0 : AgIdDisc.map(state, kind, name, id, create);
}

Agraph_t *
graph_new(json_t *request)
{
	static Agiddisc_t ids;
	static Agdisc_t discipline;
	ids = AgIdDisc;
	ids.map = map_id;
	discipline = AgDefaultDisc;
	discipline.id = &ids;

	static const int kinds[] = { AGRAPH, AGNODE, AGEDGE };
	Agraph_t *graph = agopen("hlosh", Agdirected, &discipline);
	const char *name;
	json_t *value;
	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
		json_object_foreach (json_array_get(json_object_get(request, "defaults"), i), name, value)
			agattr(graph, kinds[i], (char *)name, text_of(value));
	graph_set_all(graph, json_object_get(request, "graph"));
	return graph;
}

void *
graph_part(const GPtrArray *objects, size_t position, int kind)
{
	void *object = position < objects->len ? objects->pdata[position] : NULL;
	return object && AGTYPE(object) == kind ? object : NULL;
}

GPtrArray *
graph_add_parts(Agraph_t *graph, json_t *parts)
{
	GPtrArray *objects = g_ptr_array_new();
	for (size_t i = 0; i < json_array_size(parts); i++) {
		char *cluster = NULL, *node = NULL;
		int in = -1, tail = -1, head = -1;
		json_t *attributes = NULL;
		json_unpack(json_array_get(parts, i), "{s?s s?s s?i s?i s?i so}", "cluster", &cluster, "node",
		            &node, "in", &in, "tail", &tail, "head", &head, "set", &attributes);
		Agraph_t *frame = graph_part(objects, in, AGRAPH);
		Agnode_t *from = graph_part(objects, tail, AGNODE), *to = graph_part(objects, head, AGNODE);
		void *object = NULL;
		if (cluster)
			object = agsubg(frame ? frame : graph, cluster, true);
		else if (node)
			object = agnode(frame ? frame : graph, node, true);
		else if (from && to)
			object = agedge(graph, from, to, NULL, true);
		if (object)
			graph_set_all(object, attributes);
		g_ptr_array_add(objects, object);
	}
	return objects;
}
