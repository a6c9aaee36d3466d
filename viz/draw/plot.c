#include "viz/draw/plot.h"

#include <math.h>

/* In points. */
enum { PLOT_WIDTH = 640, PLOT_HEIGHT = 220, AXIS_GAP = 32, LINE_HEIGHT = 13, CHARACTER_WIDTH = 6 };
enum { MOST_GRID_LINES = 6 };

/* Shapes are drawn as the graph's background, in Graphviz's xdot operations. */
static void
append_colour(GString *shapes, char operation, const char *colour)
{
	g_string_append_printf(shapes, "%c %zu -%s ", operation, strlen(colour), colour);
}

static void
append_corner(GString *shapes, double x, double y)
{
	g_string_append_printf(shapes, "%ld %ld ", lround(x), lround(y));
}

static void
add_grid(Agraph_t *graph, GString *shapes, double top)
{
	static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB" };
	int bits = (int)MAX(0, ceil(log2(top / MOST_GRID_LINES)));
	double step = ldexp(1, bits);
	append_colour(shapes, 'c', COLOUR_RULE);
	for (int line = 0; line * step <= top; line++) {
		double y = line * step / top * PLOT_HEIGHT;
		g_string_append(shapes, "L 2 ");
		append_corner(shapes, 0, y);
		append_corner(shapes, PLOT_WIDTH, y);
		g_autofree char *label = g_strdup_printf("%d %s", line << bits % 10, units[bits / 10]);
		graph_add_text(graph, (pointf){ -AXIS_GAP, y }, label, 10, COLOUR_FAINT, false);
	}
}

static void
add_area(GString *shapes, const json_t *columns, double top)
{
	size_t n_columns = json_array_size(columns);
	append_colour(shapes, 'c', tint_colours[TINT_BLUE].stroke);
	append_colour(shapes, 'C', tint_colours[TINT_BLUE].fill);
	g_string_append_printf(shapes, "P %zu 0 0 ", 2 * n_columns + 2);
	for (size_t i = 0; i < n_columns; i++) {
		double y = json_number_value(json_array_get(columns, i)) / top * PLOT_HEIGHT;
		append_corner(shapes, (double)i * PLOT_WIDTH / (double)n_columns, y);
		append_corner(shapes, (double)(i + 1) * PLOT_WIDTH / (double)n_columns, y);
	}
	append_corner(shapes, PLOT_WIDTH, 0);
}

static void
add_peak(Agraph_t *graph, GString *shapes, double x, const char *label)
{
	append_colour(shapes, 'c', COLOUR_INK);
	g_string_append(shapes, "L 2 ");
	append_corner(shapes, x, 0);
	append_corner(shapes, x, PLOT_HEIGHT + LINE_HEIGHT / 2.0);
	double half = MIN(PLOT_WIDTH, (double)strlen(label) * CHARACTER_WIDTH) / 2;
	pointf centre = { CLAMP(x, half, PLOT_WIDTH - half), PLOT_HEIGHT + LINE_HEIGHT };
	graph_add_text(graph, centre, label, 11, COLOUR_INK, true);
}

Agraph_t *
plot_graph(const Scene *heading, json_t *curve)
{
	json_t *columns;
	double highest, peak_x;
	const char *peak_label, *x_label;
	if (json_unpack(curve, "[oFFss]", &columns, &highest, &peak_x, &peak_label, &x_label) != 0)
		return NULL;
	Agraph_t *graph = graph_new(heading);
	graph_set(graph, "layout", "nop2");

	g_autoptr(GString) shapes = g_string_new(NULL);
	double top = MAX(highest, 1);
	add_grid(graph, shapes, top);
	add_area(shapes, columns, top);
	add_peak(graph, shapes, peak_x * PLOT_WIDTH, peak_label);
	graph_add_text(graph, (pointf){ PLOT_WIDTH / 2.0, -LINE_HEIGHT }, x_label, 10, COLOUR_FAINT, false);
	graph_set(graph, "_background", shapes->str);
	return graph;
}
