/* A curve is a graph whose nodes are its words, at given positions. Its shapes are the graph's background, in
 * Graphviz's xdot operations. */
#include "viz/curve.h"

#include <math.h>

#include "viz/dot.h"

/* In points. */
enum { PLOT_WIDTH = 640, PLOT_HEIGHT = 220, AXIS_GAP = 32, LINE_HEIGHT = 13, CHARACTER_WIDTH = 6 };
enum { MOST_COLUMNS = 320, MOST_GRID_LINES = 6 };

static const DotFont axis_font = { 10, COLOUR_FAINT, false }, peak_font = { 11, COLOUR_INK, true };

int64_t
curve_column(const Curve *curve, size_t column, size_t n_columns)
{
	int64_t highest = 0;
	for (size_t i = column * curve->count / n_columns; i < (column + 1) * curve->count / n_columns; i++)
		highest = MAX(highest, curve->bytes[i]);
	return highest;
}

static void
add_text(json_t *parts, double x, double y, const char *text, DotFont font)
{
	json_t *attributes = dot_text(text, font);
	json_object_set_new(attributes, "pos", json_sprintf("%.2f,%.2f", x, y));
	json_t *name = json_sprintf("text%zu", json_array_size(parts));
	json_array_append_new(parts, json_pack("{so so}", "node", name, "set", attributes));
}

static void
append_colour(GString *shapes, char operation, const char *colour)
{
	g_string_append_printf(shapes, "%c %zu -%s ", operation, strlen(colour), colour);
}

/* `lead` starts a shape; "" goes on with the last one. */
static void
append_segment(GString *shapes, const char *lead, double x0, double y0, double x1, double y1)
{
	g_string_append_printf(shapes, "%s%ld %ld %ld %ld ", lead, lround(x0), lround(y0), lround(x1),
	                       lround(y1));
}

static void
add_grid(json_t *parts, GString *shapes, double top)
{
	static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB" };
	int bits = (int)MAX(0, ceil(log2(top / MOST_GRID_LINES)));
	double step = ldexp(1, bits);
	append_colour(shapes, 'c', COLOUR_RULE);
	for (int line = 0; line * step <= top; line++) {
		double y = line * step / top * PLOT_HEIGHT;
		append_segment(shapes, "L 2 ", 0, y, PLOT_WIDTH, y);
		g_autofree char *label = g_strdup_printf("%d %s", line << bits % 10, units[bits / 10]);
		add_text(parts, -AXIS_GAP, y, label, axis_font);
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
		append_segment(shapes, "", (double)i * PLOT_WIDTH / (double)n_columns, y,
		               (double)(i + 1) * PLOT_WIDTH / (double)n_columns, y);
	}
	g_string_append_printf(shapes, "%d 0 ", PLOT_WIDTH);
}

static void
add_peak(json_t *parts, GString *shapes, const Curve *curve, int64_t highest)
{
	size_t peak = 0;
	while (peak < curve->count && curve->bytes[peak] != highest)
		peak++;
	double x = ((double)peak + 0.5) / (double)MAX(curve->count, 1) * PLOT_WIDTH;
	append_colour(shapes, 'c', COLOUR_INK);
	append_segment(shapes, "L 2 ", x, 0, x, PLOT_HEIGHT + LINE_HEIGHT / 2.0);
	double half = MIN(PLOT_WIDTH, (double)strlen(curve->peak_label) * CHARACTER_WIDTH) / 2;
	add_text(parts, CLAMP(x, half, PLOT_WIDTH - half), PLOT_HEIGHT + LINE_HEIGHT, curve->peak_label,
	         peak_font);
}

GBytes *
render_curve(const Curve *curve, PictureFormat format, int64_t deadline_ms, GError **error)
{
	g_autoptr(Scene) heading = scene_new(SCENE_SINGLE);
	heading->title = curve->title;
	if (curve->note)
		scene_add_note(heading, "%s", curve->note);
	json_t *request = dot_request(heading), *parts = json_object_get(request, "parts");

	g_autoptr(GString) shapes = g_string_new(NULL);
	int64_t highest = curve_column(curve, 0, 1);
	add_grid(parts, shapes, (double)MAX(highest, 1));
	add_area(shapes, curve, (double)MAX(highest, 1));
	add_peak(parts, shapes, curve, highest);
	add_text(parts, PLOT_WIDTH / 2.0, -LINE_HEIGHT, curve->x_label, axis_font);
	json_object_update_new(json_object_get(request, "graph"),
	                       json_pack("{ss ss}", "layout", "nop2", "_background", shapes->str));
	return render_request(request, format, deadline_ms, error);
}
