/* From a scene to the bytes of a file, by way of the program hlosh-draw. */
#ifndef HLOSH_VIZ_RENDER_H
#define HLOSH_VIZ_RENDER_H

#include <jansson.h>

#include "viz/scene.h"

typedef enum { FORMAT_DOT, FORMAT_SVG, FORMAT_PNG, FORMAT_PDF, FORMAT_COUNT } PictureFormat;

/* By the file's ending. */
bool format_of_path(const char *path, PictureFormat *format, GError **error);

/* Followed by a NUL. Stops at the deadline and on Ctrl-C. */
GBytes *render_scene(const Scene *scene, PictureFormat format, int64_t deadline_ms, GError **error);

/* The same for what dot_request gives, which it takes over. */
GBytes *render_request(json_t *request, PictureFormat format, int64_t deadline_ms, GError **error);

/* The version of the Graphviz that draws. The caller frees it. */
char *render_graphviz_version(GError **error);

#endif
