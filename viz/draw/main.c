/* hlosh-draw reads one JSON object on standard input, and writes a picture to standard output.
 * It is a program of its own because Graphviz cannot be cancelled, may exit or crash, and has a licence that
 * clashes with readline's. The object's members:
 *   format    "dot", "svg", "png" or "pdf"
 *   defaults  the attributes of all graphs, of all nodes and of all edges
 *   graph     the attributes of the whole
 *   parts     each { cluster: NAME, in }, { node: NAME, in } or { tail, head }, with its attributes in `set`;
 *             `in`, `tail` and `head` are positions of earlier parts
 *   panels    optional, before and after: each { frame, title, title_width, parts }, where a part has the
 *             position that it has in the whole, or is null
 * Attributes are Graphviz's, with `html` for a label in HTML. */
#include <fontconfig/fontconfig.h>
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#include "viz/draw/graph.h"

/* Without one, Graphviz draws each letter as an empty box and reports success. */
static bool
has_font(void)
{
	const FcFontSet *fonts = FcConfigGetFonts(NULL, FcSetSystem);
	return fonts && fonts->nfont > 0;
}

static bool
draw(GVC_t *context, json_t *request, const char *format)
{
	bool has_panels = json_object_get(request, "panels");
	Agraph_t *graph = has_panels ? graph_of_panels(context, request) : graph_new(request);
	if (!graph)
		return false;
	if (!has_panels)
		graph_add_parts(graph, json_object_get(request, "parts"));
	if (g_str_equal(format, "dot"))
		return agwrite(graph, stdout) == 0;
	/* A graph whose positions are given names its own `layout`, which wins. A malformed label is an error
	 * that neither gvLayout nor gvRender returns. */
	return gvLayout(context, graph, "dot") == 0 && gvRender(context, graph, format, stdout) == 0 &&
	       agerrors() <= AGWARN;
}

static int
run(int argc, char **argv)
{
	if (argc == 2 && g_str_equal(argv[1], "--graphviz-version"))
		return printf("%s", gvcVersion(gvContext())) < 0;

	json_t *request = argc == 1 && !isatty(STDIN_FILENO) ? json_loadf(stdin, 0, NULL) : NULL;
	const char *format = NULL;
	if (json_unpack(request, "{ss s[*] s{*} s[*]}", "format", &format, "defaults", "graph", "parts") !=
	    0) {
		fputs("hlosh-draw only draws for the hlosh that it was built with; use :dot there\n", stderr);
		return EX_USAGE;
	}
	if ((g_str_equal(format, "png") || g_str_equal(format, "pdf")) && !has_font())
		return EX_OSFILE;
	return draw(gvContext(), request, format) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int
main(int argc, char **argv)
{
	int status = run(argc, argv);
	/* Nothing is freed, so skip the libraries' exit handlers and a sanitizer's search for leaks. */
	_exit(fflush(stdout) == 0 ? status : EXIT_FAILURE);
}
