/* hlosh-draw reads one JSON object on standard input, and writes a picture to standard output.
 * It is a program of its own because Graphviz cannot be cancelled, may exit or crash, and has a licence that
 * clashes with readline's. The object's members:
 *   format       "dot", "svg", "png" or "pdf"
 *   scene        as viz/scene_json.h packs it
 *   curve        optional: a plot, to draw beneath the scene's heading
 *   most_pixels  optional: a PNG is scaled down until neither side is longer */
#include <fontconfig/fontconfig.h>
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#include "viz/draw/panels.h"
#include "viz/draw/plot.h"
#include "viz/scene_json.h"

enum { PIXELS_PER_INCH = 96 };

/* Without one, Graphviz draws each letter as an empty box and reports success. */
static bool
has_font(void)
{
	const FcFontSet *fonts = FcConfigGetFonts(NULL, FcSetSystem);
	return fonts && fonts->nfont > 0;
}

static Agraph_t *
build_graph(GVC_t *context, const Scene *scene, json_t *curve)
{
	if (curve)
		return plot_graph(scene, curve);
	if (scene->form == SCENE_SIDE_BY_SIDE)
		return panels_graph(context, scene);
	Agraph_t *graph = graph_new(scene);
	G_GNUC_UNUSED g_auto(GraphParts) parts = graph_add_parts(graph, scene, BOTH_SIDES);
	return graph;
}

static int
run(int argc, char **argv)
{
	if (argc == 2 && g_str_equal(argv[1], "--graphviz-version"))
		return printf("%s", gvcVersion(gvContext())) < 0;

	json_t *request = argc == 1 && !isatty(STDIN_FILENO) ? json_loadf(stdin, 0, NULL) : NULL;
	json_t *packed = NULL, *curve = NULL;
	const char *format = NULL;
	int most_pixels = 0;
	bool is_whole = json_unpack(request, "{s:s, s:o, s?o, s?i}", "format", &format, "scene", &packed,
	                            "curve", &curve, "most_pixels", &most_pixels) == 0;
	const Scene *scene = is_whole ? scene_from_json(packed) : NULL;
	if (!scene) {
		fputs("hlosh-draw only draws for the hlosh that it was built with; use :dot there\n", stderr);
		return EX_USAGE;
	}
	if ((g_str_equal(format, "png") || g_str_equal(format, "pdf")) && !has_font())
		return EX_OSFILE;

	GVC_t *context = gvContext();
	Agraph_t *graph = build_graph(context, scene, curve);
	double inches = (double)(most_pixels - 1) / PIXELS_PER_INCH;
	if (graph && most_pixels)
		graph_set_numbers(graph, "size", (double[]){ inches, inches }, 2);
	return graph && graph_write(context, graph, format, stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int
main(int argc, char **argv)
{
	int status = run(argc, argv);
	/* Nothing is freed, so the libraries' exit handlers and a sanitizer's search for leaks are skipped.
	 */
	_exit(fflush(stdout) == 0 ? status : EXIT_FAILURE);
}
