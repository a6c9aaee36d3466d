/* A quantity along a program, such as the memory in use, as a picture. */
#ifndef HLOSH_VIZ_CURVE_H
#define HLOSH_VIZ_CURVE_H

#include "viz/render.h"

typedef struct {
	const char *label, *detail; /* for the legend; the detail may be NULL */
	const int64_t *bytes;
} CurveBand;

typedef struct {
	const char *title, *note; /* the note may be NULL */
	const char *x_label;
	const char *peak_label;
	const int64_t *bytes; /* at each position */
	size_t count;
	CurveBand *bands; /* they add up to it, and the first is drawn lowest */
	size_t n_bands;
} Curve;

/* Like render_scene. */
GBytes *render_curve(const Curve *curve, PictureFormat format, int64_t deadline_ms, GError **error);

/* The position of the highest value in column `column` of `n_columns`, so that thinning loses no peak. */
size_t curve_column(const Curve *curve, size_t column, size_t n_columns);

Tint curve_band_tint(size_t band);

#endif
