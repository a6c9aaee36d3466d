/* A curve is a graph whose nodes are its words, at given positions. Its shapes are the graph's background, in
 * Graphviz's xdot operations. */
#include "viz/curve.h"

#include <math.h>

#include "viz/dot.h"

/* In points. */
enum { PLOT_WIDTH = 640, PLOT_HEIGHT = 220, AXIS_GAP = 32, LINE_HEIGHT = 13, CHARACTER_WIDTH = 6 };
enum { LEGEND_STEP = 32, SWATCH = 6 };
enum { MOST_COLUMNS = 320, MOST_GRID_LINES = 6 };

static const DotFont axis_font = { 10, COLOUR_FAINT, false }, peak_font = { 11, COLOUR_INK, true },
                     legend_font = { 11, COLOUR_INK, false };

size_t
curve_column(const Curve *curve, size_t column, size_t n_columns)
{
	size_t highest = column * curve->count / n_columns;
	for (size_t i = highest; i < (column + 1) * curve->count / n_columns; i++)
		highest = curve->bytes[i] > curve->bytes[highest] ? i : highest;
	return highest;
}

Tint
curve_band_tint(size_t band)
{
	return band <= TINT_RED - TINT_BLUE ? (Tint)(TINT_BLUE + band) : TINT_GREY;
}

static void
add_node(json_t *parts, double x, double y, json_t *attributes)
{
	json_object_set_new(attributes, "pos", json_sprintf("%.2f,%.2f", x, y));
	json_t *name = json_sprintf("text%zu", json_array_size(parts));
	json_array_append_new(parts, json_pack("{so so}", "node", name, "set", attributes));
}

static void
add_text(json_t *parts, double x, double y, const char *text, DotFont font)
{
	add_node(parts, x, y, dot_text(text, font));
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

/* All from the axis up to the top of a band; the bands below are then drawn over it. */
static void
add_area(GString *shapes, const Curve *curve, size_t band, double top)
{
	size_t n_columns = MIN(curve->count, MOST_COLUMNS);
	append_colour(shapes, 'c', tint_colours[curve_band_tint(band)].stroke);
	append_colour(shapes, 'C', tint_colours[curve_band_tint(band)].fill);
	g_string_append_printf(shapes, "P %zu 0 0 ", 2 * n_columns + 2);
	for (size_t i = 0; i < n_columns; i++) {
		size_t position = curve_column(curve, i, n_columns);
		double y = 0;
		for (size_t k = 0; k <= band; k++)
			y += (double)curve->bands[k].bytes[position] / top * PLOT_HEIGHT;
		append_segment(shapes, "", (double)i * PLOT_WIDTH / (double)n_columns, y,
		               (double)(i + 1) * PLOT_WIDTH / (double)n_columns, y);
	}
	g_string_append_printf(shapes, "%d 0 ", PLOT_WIDTH);
}

/* Graphviz centres a node on its position, so the text gets a box that is surely wider than itself. */
static void
add_legend_text(json_t *parts, double y, const char *text, DotFont font)
{
	int width = (int)strlen(text) * (CHARACTER_WIDTH + 1);
	add_node(parts, PLOT_WIDTH + AXIS_GAP + width / 2.0, y, dot_text_left(text, font, width));
}

/* In the colours that add_area has just set. */
static void
add_legend(json_t *parts, GString *shapes, const Curve *curve, size_t band)
{
	double x = PLOT_WIDTH + LINE_HEIGHT, y = LEGEND_STEP * ((double)band + 0.5);
	append_segment(shapes, "P 4 ", x, y - SWATCH, x + 2 * SWATCH, y - SWATCH);
	append_segment(shapes, "", x + 2 * SWATCH, y + SWATCH, x, y + SWATCH);
	add_legend_text(parts, y, curve->bands[band].label, legend_font);
	if (curve->bands[band].detail)
		add_legend_text(parts, y - LINE_HEIGHT, curve->bands[band].detail, axis_font);
}

static void
add_peak(json_t *parts, GString *shapes, const Curve *curve, size_t peak)
{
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
	size_t peak = curve_column(curve, 0, 1);
	double top = (double)MAX(curve->bytes[peak], 1);
	add_grid(parts, shapes, top);
	for (size_t band = curve->n_bands; band-- > 0;) {
		add_area(shapes, curve, band, top);
		add_legend(parts, shapes, curve, band);
	}
	add_legend_text(parts, LEGEND_STEP * ((double)curve->n_bands + 0.25),
	                "at the peak, each with its largest buffer", axis_font);
	add_peak(parts, shapes, curve, peak);
	add_text(parts, PLOT_WIDTH / 2.0, -LINE_HEIGHT, curve->x_label, axis_font);
	json_object_update_new(json_object_get(request, "graph"),
	                       json_pack("{ss ss}", "layout", "nop2", "_background", shapes->str));
	return render_request(request, format, deadline_ms, error);
}
