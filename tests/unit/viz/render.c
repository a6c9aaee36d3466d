#include "viz/render.h"
#include "tests/support/test.h"

enum { PATIENCE_MS = 60000 };

static SceneNode *
add_node(Scene *scene, const char *text, bool before, bool after)
{
	SceneNode *node = scene_add_node(scene, NULL);
	for (SceneSide side = 0; side < SIDE_COUNT; side++) {
		if (!(side == SIDE_BEFORE ? before : after))
			continue;
		node->boxes[side] = (NodeBox){ .tooltip = text };
		scene_add_line(scene, &node->boxes[side], LINE_NAME, "%s", text);
	}
	return node;
}

static char *
rendered(const Scene *scene, PictureFormat format)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GBytes) bytes = render_scene(scene, format, PATIENCE_MS, &error);
	g_assert_no_error(error);
	return g_strdup(bytes ? g_bytes_get_data(bytes, NULL) : "");
}

TEST(render, each_format_has_its_signature)
{
	static const char *const signatures[] = { "digraph", "<?xml", "\x89PNG", "%PDF" };
	g_autoptr(Scene) scene = scene_new(SCENE_SINGLE);
	add_node(scene, "x", false, true);
	for (PictureFormat format = 0; format < FORMAT_COUNT; format++) {
		g_autofree char *text = rendered(scene, format);
		g_assert_true(g_str_has_prefix(text, signatures[format]));
	}
}

static void
collect_tooltip(GMarkupParseContext *context, const char *element, const char **names, const char **values,
                void *found, GError **error)
{
	(void)context, (void)error;
	g_assert_cmpstr(element, !=, "script");
	for (size_t i = 0; names[i]; i++)
		if (g_str_equal(names[i], "xlink:title"))
			g_string_append_printf(found, "[tooltip %s]", values[i]);
}

static void
collect_text(GMarkupParseContext *context, const char *text, gsize length, void *found, GError **error)
{
	(void)error;
	if (g_str_equal(g_markup_parse_context_get_element(context), "text"))
		g_string_append_printf(found, "[text %.*s]", (int)length, text);
}

TEST(render, awkward_text_stays_text)
{
	static const char *const cases[][2] = {
		{ "</script><script>", "</script><script>" },
		{ "\"a\" 'b' \\\"", "\"a\" 'b' \\\"" },
		{ "\\N \\G \\n \\", "\\N \\G \\n \\" },
		{ "&amp; &#1; & ]]> -->", "&amp; &#1; & ]]> -->" },
		{ "a\x01\x1b[0m\xff\xc2\x9b\xef\xbf\xbf", "a\uFFFD\uFFFD[0m\uFFFD\uFFFD\uFFFD" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(Scene) scene = scene_new(SCENE_SINGLE);
		scene->title = cases[i][0];
		add_node(scene, cases[i][0], false, true);
		g_autofree char *svg = rendered(scene, FORMAT_SVG), *dot = rendered(scene, FORMAT_DOT);

		g_autoptr(GString) found = g_string_new(NULL);
		GMarkupParser parser = { .start_element = collect_tooltip, .text = collect_text };
		g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, found, NULL);
		g_assert_true(g_markup_parse_context_parse(context, svg, -1, NULL));
		g_autofree char *expected =
		    g_strdup_printf("[tooltip %s][text %s]", cases[i][1], cases[i][1]);
		assert_contains(found->str, expected);
		g_assert_true(g_utf8_validate(dot, -1, NULL));
		g_assert_null(strchr(dot, '\x1b'));
	}
}

TEST(render, endless_text_is_shortened)
{
	g_autoptr(Scene) scene = scene_new(SCENE_SINGLE);
	g_autofree char *quotes = g_strnfill(100000, '"');
	scene->title = quotes;
	add_node(scene, quotes, false, true);
	g_autofree char *svg = rendered(scene, FORMAT_SVG);
	g_assert_cmpuint(strlen(svg), <, 16000);
}

/* Reads a node's place from the DOT of a side-by-side picture. */
static void
read_place(const char *dot, const char *name, double place[2])
{
	g_autofree char *pattern = g_strdup_printf("id=%s,[^\\]]*?pos=\"([-.0-9]+),([-.0-9]+)\"", name);
	g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	g_assert_true(g_regex_match(regex, dot, 0, &match));
	for (int i = 0; i < 2; i++) {
		g_autofree char *number = g_match_info_fetch(match, i + 1);
		place[i] = number ? g_ascii_strtod(number, NULL) : 0;
	}
}

TEST(render, shared_nodes_keep_their_places)
{
	g_autoptr(Scene) scene = scene_new(SCENE_SIDE_BY_SIDE);
	scene->side_titles[SIDE_BEFORE] = scene->side_titles[SIDE_AFTER] = "side";
	SceneNode *top = add_node(scene, "top", true, true), *bottom = add_node(scene, "bottom", true, true);
	SceneNode *gone = add_node(scene, "a node that goes away", true, false);
	scene_add_edge(scene, top, gone, EDGE_DATA)->labels[SIDE_BEFORE] = "";
	scene_add_edge(scene, gone, bottom, EDGE_DATA)->labels[SIDE_BEFORE] = "";
	scene_add_edge(scene, top, bottom, EDGE_DATA)->labels[SIDE_AFTER] = "";
	g_autofree char *dot = rendered(scene, FORMAT_DOT);

	double places[4][2];
	const char *const names[] = { "before0", "after0", "before1", "after1" };
	for (size_t i = 0; i < 4; i++)
		read_place(dot, names[i], places[i]);
	g_assert_cmpfloat(places[0][1], ==, places[1][1]);
	g_assert_cmpfloat(places[2][1], ==, places[3][1]);
	g_assert_cmpfloat(places[1][0], >, places[0][0]);
	g_assert_cmpfloat_with_epsilon(places[1][0] - places[0][0], places[3][0] - places[2][0], 0.1);
	g_assert_null(strstr(dot, "after2"));
}
