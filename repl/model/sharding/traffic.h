/* The collectives that one of two runs has more of. */
#ifndef HLOSH_REPL_MODEL_SHARDING_TRAFFIC_H
#define HLOSH_REPL_MODEL_SHARDING_TRAFFIC_H

#include "repl/model/table.h"

/* A row for each kind, axes and size whose count differs, the most bytes first. */
Table *compare_collectives(RevisionView *before, RevisionView *after);

#endif
