/* From a scene to the bytes of a file. */
#ifndef HLOSH_VIZ_RENDER_H
#define HLOSH_VIZ_RENDER_H

#include "viz/scene.h"

typedef enum { FORMAT_DOT, FORMAT_SVG, FORMAT_PNG, FORMAT_PDF, FORMAT_COUNT } Format;

/* By the file's ending. */
bool format_of_path(const char *path, Format *format, GError **error);
const char *format_name(Format format);

/* Followed by a NUL. Stops at the deadline and on Ctrl-C. */
GBytes *render_scene(const Scene *scene, Format format, int64_t deadline_ms, GError **error);

#endif
