#include "viz/report.h"

#include <stdlib.h>
#include <zlib.h>

#include "viz/render.h"

enum { LINE_CHARACTERS = 400, SHA256_BYTES = 32 };

/* The sources in viz/page/, which the build turns into these strings. */
extern const unsigned char page_body[], page_style[], page_script[];

json_t *
report_line(const char *bytes)
{
	g_autofree char *text = plain_text(bytes, LINE_CHARACTERS);
	return json_string(text);
}

static json_t *
json_of_colours(Tint fill, Tint stroke)
{
	return json_pack("{s:s, s:s}", "fill", tint_colours[fill].fill, "stroke",
	                 tint_colours[stroke].stroke);
}

static json_t *
json_of_legend(const Scene *scene)
{
	json_t *legend = json_array();
	for (size_t i = 0; i < scene->legend->len; i++) {
		const LegendEntry *entry = &g_array_index(scene->legend, LegendEntry, i);
		json_t *item = json_of_colours(entry->look.fill, entry->look.stroke);
		json_object_set_new(item, "text", report_line(entry->text));
		json_array_append_new(legend, item);
	}
	return legend;
}

static json_t *
number_nodes(Scene *scene, InstrNumbering number, void *data)
{
	json_t *numbers = json_object();
	for (size_t i = 0; i < scene->nodes->len; i++) {
		for (SceneSide side = 0; side < SIDE_COUNT; side++) {
			NodeBox *box = &((SceneNode *)scene->nodes->pdata[i])->boxes[side];
			if (!box->instr)
				continue;
			box->tooltip = NULL;
			g_autofree char *id =
			    scene_node_id(i, scene->form == SCENE_SIDE_BY_SIDE ? side : BOTH_SIDES);
			json_object_set_new(numbers, id, json_integer((json_int_t)number(box->instr, data)));
		}
	}
	return numbers;
}

json_t *
report_graph(Scene *scene, int64_t deadline_ms, InstrNumbering number, void *data)
{
	json_t *notes = json_array();
	for (size_t i = 0; i < scene->notes->len; i++)
		json_array_append_new(notes, report_line(scene->notes->pdata[i]));
	json_t *graph =
	    json_pack("{s:o, s:o, s:o, s:o}", "title", report_line(scene->title), "notes", notes, "legend",
	              json_of_legend(scene), "nodes", number_nodes(scene, number, data));
	scene->title = NULL;
	if (scene->nodes->len == 0)
		return graph;

	g_autoptr(GError) error = NULL;
	g_autoptr(GBytes) svg = render_scene(scene, FORMAT_SVG, deadline_ms, &error);
	if (svg)
		json_object_set_new(graph, "svg", json_string(strstr(g_bytes_get_data(svg, NULL), "<svg")));
	else
		json_array_append_new(notes, report_line(error->message));
	return graph;
}

json_t *
report_pack(const json_t *details)
{
	g_autofree char *text = json_dumps(details, JSON_COMPACT);
	uLong length = strlen(text), size = compressBound(length);
	g_autofree Bytef *packed = g_malloc(size);
	compress(packed, &size, (const Bytef *)text, length);
	g_autofree char *encoded = g_base64_encode(packed, size);
	return json_string(encoded);
}

/* The browser then runs no other script, and fetches nothing. */
static char *
security_policy(void)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	g_checksum_update(checksum, page_script, -1);
	guint8 digest[SHA256_BYTES];
	gsize size = sizeof digest;
	g_checksum_get_digest(checksum, digest, &size);
	g_autofree char *encoded = g_base64_encode(digest, size);
	return g_strdup_printf(
	    "default-src 'none'; script-src 'sha256-%s'; style-src 'unsafe-inline'; img-src data:", encoded);
}

GBytes *
report_page(json_t *report)
{
	json_t *tints = json_array();
	for (Tint tint = 0; tint < TINT_COUNT; tint++)
		json_array_append_new(tints, json_of_colours(tint, tint));
	json_object_set_new(report, "tints", tints);

	g_autofree char *json = json_dumps(report, JSON_COMPACT);
	g_autoptr(GString) data = g_string_new(json);
	g_string_replace(data, "<", "\\u003c", 0);
	g_autofree char *policy = security_policy();
	char *page = g_strdup_printf(
	    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	    "<meta http-equiv=\"Content-Security-Policy\" content=\"%s\">\n"
	    "<title>hlosh</title>\n<link rel=\"icon\" href=\"data:,\">\n<style>\n%s</style>\n%s"
	    "<script id=\"data\" type=\"application/json\">%s</script>\n"
	    "<script type=\"module\">%s</script>\n</html>\n",
	    policy, page_style, page_body, data->str, page_script);
	return g_bytes_new_take(page, strlen(page));
}
