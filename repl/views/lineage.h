/* Changes and lineage, as the shell shows them. */
#ifndef HLOSH_REPL_VIEWS_LINEAGE_H
#define HLOSH_REPL_VIEWS_LINEAGE_H

#include "history/lineage/lineage.h"
#include "repl/views/output.h"

/* "fused by fusion (revision 9) into %f as %x". `source` is its line of source, or NULL. */
void event_append(GString *line, const LineageEvent *event, const char *source);

/* The same as a line of output. */
void out_event(Output *out, const char *indent, const LineageEvent *event, const char *source);

json_t *json_of_events(const GArray *events);

/* { computation, instruction }, or null */
json_t *json_of_name(InstrName name);

/* The names of DiffHow flags. */
json_t *json_of_how(unsigned how);

#endif
