/* A scene as the attributes of a Graphviz graph: the request that viz/draw/main.c describes. */
#ifndef HLOSH_VIZ_DOT_H
#define HLOSH_VIZ_DOT_H

#include <jansson.h>

#include "viz/scene.h"

#define COLOUR_INK "#1f2933"
#define COLOUR_FAINT "#5f6b7a"
#define COLOUR_EDGE "#97a1ad"
#define COLOUR_RULE "#d5dae1"
#define COLOUR_PANEL "#f6f8fa"

typedef struct {
	int points;
	const char *colour;
	bool bold;
} DotFont;

json_t *dot_request(const Scene *scene);

/* The attributes of a node that is only text. */
json_t *dot_text(const char *text, DotFont font);

/* The same, flush left in a box that is at least so many points wide. */
json_t *dot_text_left(const char *text, DotFont font, int width);

/* Any bytes, so that Graphviz shows them as they are: in an HTML label, and as a tooltip with its line ends.
 */
void dot_append_text(GString *html, const char *bytes, DotFont font);
json_t *dot_tooltip(const char *bytes);

#endif
