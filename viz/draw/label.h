/* Any bytes as text that Graphviz shows as they are. */
#ifndef HLOSH_VIZ_DRAW_LABEL_H
#define HLOSH_VIZ_DRAW_LABEL_H

#include <glib.h>

/* Text in an HTML label, with its font. */
void label_append(GString *label, const char *bytes, int points, const char *colour, gboolean bold);

/* The value of a `tooltip` attribute; line ends are kept. The caller frees it. */
char *label_tooltip(const char *bytes);

#endif
