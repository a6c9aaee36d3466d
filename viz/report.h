/* One self-contained HTML page about a history. viz/page/data.js describes the JSON that it takes. */
#ifndef HLOSH_VIZ_REPORT_H
#define HLOSH_VIZ_REPORT_H

#include <jansson.h>

#include "viz/scene.h"

/* The page, whose script and style it gains. Also adds the palette to `report`. */
GBytes *report_page(json_t *report);

/* A revision's details, compressed into the string of its field `packed`. */
json_t *report_pack(const json_t *details);

/* The number of an instruction among the details. */
typedef size_t (*InstrNumbering)(const HloInstr *instr, void *data);

/* The scene as Graphviz lays it out. If that fails, the graph has the reason in place of a drawing.
 * The page shows titles and whole instructions itself, so the scene loses its title and tooltips. */
json_t *report_graph(Scene *scene, int64_t deadline_ms, InstrNumbering number, void *data);

/* A JSON string as plain_text makes it, short enough for a line of the page. */
json_t *report_line(const char *bytes);

#endif
