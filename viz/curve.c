#include "viz/curve.h"

#include "viz/scene_json.h"

enum { MOST_COLUMNS = 320 };

int64_t
curve_column(const Curve *curve, size_t column, size_t n_columns)
{
	int64_t highest = 0;
	for (size_t i = column * curve->count / n_columns; i < (column + 1) * curve->count / n_columns; i++)
		highest = MAX(highest, curve->bytes[i]);
	return highest;
}

GBytes *
render_curve(const Curve *curve, PictureFormat format, int64_t deadline_ms, GError **error)
{
	g_autoptr(Scene) heading = scene_new(SCENE_SINGLE);
	heading->title = curve->title;
	if (curve->note)
		scene_add_note(heading, curve->note);

	json_t *columns = json_array();
	size_t n_columns = MIN(curve->count, MOST_COLUMNS), peak = 0;
	for (size_t i = 0; i < n_columns; i++)
		json_array_append_new(columns, json_integer(curve_column(curve, i, n_columns)));
	int64_t highest = curve_column(curve, 0, 1);
	while (peak < curve->count && curve->bytes[peak] != highest)
		peak++;
	double peak_x = ((double)peak + 0.5) / (double)MAX(curve->count, 1);
	json_t *request = json_pack("{s:[oIfoo]}", "curve", columns, (json_int_t)highest, peak_x,
	                            scene_json_text(curve->peak_label), scene_json_text(curve->x_label));
	return render_request(request, heading, format, deadline_ms, error);
}
