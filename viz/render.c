#include "viz/render.h"

#include "viz/child.h"
#include "viz/panels.h"

static const char *const format_names[FORMAT_COUNT] = { "dot", "svg", "png", "pdf" };

typedef struct {
	const Scene *scene;
	Format format;
} Rendering;

const char *
format_name(Format format)
{
	return format_names[format];
}

bool
format_of_path(const char *path, Format *format, GError **error)
{
	const char *ending = strrchr(path, '.');
	for (*format = 0; ending && *format < FORMAT_COUNT; ++*format)
		if (g_ascii_strcasecmp(ending + 1, format_names[*format]) == 0)
			return true;
	return hlo_fail(error, "cannot tell a picture's format from '%s'; end it in .svg, .png, .pdf or .dot",
	                path);
}

static bool
draw_scene(const void *data, FILE *out)
{
	const Rendering *rendering = data;
	const Scene *scene = rendering->scene;
	GVC_t *context = gvContext();
	if (scene->form == SCENE_SIDE_BY_SIDE) {
		Agraph_t *panels = panels_graph(context, scene);
		return panels && graph_write(context, panels, format_name(rendering->format), out);
	}
	Agraph_t *graph = graph_new(scene);
	G_GNUC_UNUSED g_auto(GraphParts) parts = graph_add_parts(graph, scene, BOTH_SIDES);
	return graph_write(context, graph, format_name(rendering->format), out);
}

GBytes *
render_scene(const Scene *scene, Format format, int64_t deadline_ms, GError **error)
{
	return child_run(draw_scene, &(Rendering){ scene, format }, deadline_ms, error);
}
