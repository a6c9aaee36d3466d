#include "viz/curve.h"

#include <math.h>

#include "viz/child.h"
#include "viz/graph.h"

/* In points. */
enum { PLOT_WIDTH = 640, PLOT_HEIGHT = 220, AXIS_GAP = 32, LINE_HEIGHT = 13, CHARACTER_WIDTH = 6 };
enum { MOST_COLUMNS = 320, MOST_GRID_LINES = 6 };

typedef struct {
	const Curve *curve;
	Format format;
} Plot;

int64_t
curve_column(const Curve *curve, size_t column, size_t n_columns)
{
	int64_t highest = 0;
	for (size_t i = column * curve->count / n_columns; i < (column + 1) * curve->count / n_columns; i++)
		highest = MAX(highest, curve->bytes[i]);
	return highest;
}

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
add_area(GString *shapes, const Curve *curve, double top)
{
	size_t n_columns = MIN(curve->count, MOST_COLUMNS);
	append_colour(shapes, 'c', tint_colours[TINT_BLUE].stroke);
	append_colour(shapes, 'C', tint_colours[TINT_BLUE].fill);
	g_string_append_printf(shapes, "P %zu 0 0 ", 2 * n_columns + 2);
	for (size_t i = 0; i < n_columns; i++) {
		double y = (double)curve_column(curve, i, n_columns) / top * PLOT_HEIGHT;
		append_corner(shapes, (double)i * PLOT_WIDTH / (double)n_columns, y);
		append_corner(shapes, (double)(i + 1) * PLOT_WIDTH / (double)n_columns, y);
	}
	append_corner(shapes, PLOT_WIDTH, 0);
}

static void
add_peak(Agraph_t *graph, GString *shapes, const Curve *curve, int64_t highest)
{
	size_t peak = 0;
	while (peak < curve->count && curve->bytes[peak] != highest)
		peak++;
	double x = ((double)peak + 0.5) * PLOT_WIDTH / (double)MAX(curve->count, 1);
	append_colour(shapes, 'c', COLOUR_INK);
	g_string_append(shapes, "L 2 ");
	append_corner(shapes, x, 0);
	append_corner(shapes, x, PLOT_HEIGHT + LINE_HEIGHT / 2.0);
	double half = MIN(PLOT_WIDTH, (double)strlen(curve->peak_label) * CHARACTER_WIDTH) / 2;
	pointf centre = { CLAMP(x, half, PLOT_WIDTH - half), PLOT_HEIGHT + LINE_HEIGHT };
	graph_add_text(graph, centre, curve->peak_label, 11, COLOUR_INK, true);
}

static bool
draw_curve(const void *data, FILE *out)
{
	const Plot *plot = data;
	const Curve *curve = plot->curve;
	GVC_t *context = gvContext();
	g_autoptr(Scene) heading = scene_new(SCENE_SINGLE);
	heading->title = curve->title;
	if (curve->note)
		scene_add_note(heading, curve->note);
	Agraph_t *graph = graph_new(heading);
	graph_set(graph, "layout", "nop2");

	g_autoptr(GString) shapes = g_string_new(NULL);
	int64_t highest = curve_column(curve, 0, 1);
	double top = (double)MAX(highest, 1);
	add_grid(graph, shapes, top);
	add_area(shapes, curve, top);
	add_peak(graph, shapes, curve, highest);
	graph_add_text(graph, (pointf){ PLOT_WIDTH / 2.0, -LINE_HEIGHT }, curve->x_label, 10, COLOUR_FAINT,
	               false);
	graph_set(graph, "_background", shapes->str);
	return graph_write(context, graph, format_name(plot->format), out);
}

GBytes *
render_curve(const Curve *curve, Format format, int64_t deadline_ms, GError **error)
{
	return child_run(draw_curve, &(Plot){ curve, format }, deadline_ms, error);
}
