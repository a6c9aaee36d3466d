/* Changes and lineage, as the shell shows them. */
#ifndef HLOSH_REPL_LINEAGE_PRINT_H
#define HLOSH_REPL_LINEAGE_PRINT_H

#include "history/lineage.h"
#include "repl/output.h"

/* "fused by fusion (revision 9) into %f as %x" and a line end. `source` is its line of source, or NULL. */
void out_event(Output *out, const LineageEvent *event, const char *source);

json_t *json_of_events(const GArray *events);

/* { computation, instruction }, or null */
json_t *json_of_name(InstrName name);

/* The names of DiffHow flags. */
json_t *json_of_how(unsigned how);

#endif
