#include "viz/scene.h"

enum { LINE_CHARACTERS = 56, DETAIL_CHARACTERS = 38 };
enum { REPLACEMENT_CHARACTER = 0xFFFD };

const TintColours tint_colours[TINT_COUNT] = {
	[TINT_NONE] = { "#ffffff", "#aab3be" },   [TINT_BLUE] = { "#d9eaf8", "#0072b2" },
	[TINT_ORANGE] = { "#fddfa6", "#b87700" }, [TINT_GREEN] = { "#cdeee0", "#00805d" },
	[TINT_PURPLE] = { "#f0dbee", "#a4559b" }, [TINT_YELLOW] = { "#fcf6c5", "#8f8200" },
	[TINT_RED] = { "#fbd9cb", "#c84f00" },    [TINT_HEAT_1] = { "#fff6e5", "#d9b678" },
	[TINT_HEAT_2] = { "#fee0b0", "#cf9440" }, [TINT_HEAT_3] = { "#fdbe7c", "#bf6c16" },
	[TINT_HEAT_4] = { "#f7965a", "#9e4206" }, [TINT_GREY] = { "#eceff3", "#aab3be" },
};

char *
plain_text(const char *bytes, size_t most)
{
	g_autofree char *text = g_utf8_make_valid(bytes, -1);
	size_t length = (size_t)g_utf8_strlen(text, -1), tail = most / 3, head = most - tail - 1,
	       position = 0;
	GString *out = g_string_new(NULL);
	for (const char *at = text; *at; at = g_utf8_next_char(at), position++) {
		gunichar character = g_utf8_get_char(at);
		if (length <= most || position < head || position >= length - tail)
			g_string_append_unichar(out, g_unichar_isprint(character) ? character
			                                                          : REPLACEMENT_CHARACTER);
		else if (position == head)
			g_string_append(out, "…");
	}
	return g_string_free(out, FALSE);
}

char *
scene_node_id(size_t index, SceneSide side)
{
	static const char *const prefixes[] = {
		[SIDE_BEFORE] = "before", [SIDE_AFTER] = "after", [BOTH_SIDES] = "n"
	};
	return g_strdup_printf("%s%zu", prefixes[side], index);
}

Scene *
scene_new(SceneForm form)
{
	Scene *scene = g_new(Scene, 1);
	*scene = (Scene){
		.form = form,
		.notes = g_ptr_array_new(),
		.legend = g_array_new(false, false, sizeof(LegendEntry)),
		.clusters = g_ptr_array_new_with_free_func(g_free),
		.nodes = g_ptr_array_new_with_free_func(g_free),
		.edges = g_ptr_array_new_with_free_func(g_free),
	};
	return scene;
}

void
scene_free(Scene *scene)
{
	g_ptr_array_unref(scene->notes);
	g_array_unref(scene->legend);
	g_ptr_array_unref(scene->clusters);
	g_ptr_array_unref(scene->nodes);
	g_ptr_array_unref(scene->edges);
	hlo_arena_clear(&scene->arena);
	g_free(scene);
}

SceneCluster *
scene_add_cluster(Scene *scene, const SceneCluster *parent)
{
	SceneCluster *cluster = g_new(SceneCluster, 1);
	*cluster = (SceneCluster){ .index = scene->clusters->len, .parent = parent };
	g_ptr_array_add(scene->clusters, cluster);
	return cluster;
}

SceneNode *
scene_add_node(Scene *scene, const SceneCluster *cluster)
{
	SceneNode *node = g_new(SceneNode, 1);
	*node = (SceneNode){ .index = scene->nodes->len, .cluster = cluster };
	g_ptr_array_add(scene->nodes, node);
	return node;
}

SceneEdge *
scene_add_edge(Scene *scene, SceneNode *from, SceneNode *to, EdgeKind kind)
{
	SceneEdge *edge = g_new(SceneEdge, 1);
	*edge = (SceneEdge){ .from = from, .to = to, .kind = kind };
	g_ptr_array_add(scene->edges, edge);
	return edge;
}

void
scene_add_line(Scene *scene, NodeBox *box, LineKind kind, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	g_autofree char *text = g_strdup_vprintf(format, args);
	va_end(args);
	g_autofree char *shown = plain_text(text, kind == LINE_DETAIL ? DETAIL_CHARACTERS : LINE_CHARACTERS);
	SceneLine **end = &box->lines;
	while (*end)
		end = &(*end)->next;
	*end = hlo_arena_new(&scene->arena, SceneLine, 1);
	**end = (SceneLine){ .kind = kind, .text = scene_text(scene, "%s", shown) };
}

void
scene_add_legend(Scene *scene, Look look, const char *text)
{
	size_t place = 0;
	for (size_t i = 0; i < scene->legend->len; i++) {
		const LegendEntry *entry = &g_array_index(scene->legend, LegendEntry, i);
		if (g_str_equal(entry->text, text))
			return;
		place += entry->look.stroke <= look.stroke;
	}
	LegendEntry entry = { look, scene_text(scene, "%s", text) };
	g_array_insert_val(scene->legend, place, entry);
}
