/* The ways to colour a picture. */
#ifndef HLOSH_REPL_PICTURE_OVERLAYS_H
#define HLOSH_REPL_PICTURE_OVERLAYS_H

#include "repl/picture/survey.h"
#include "viz/overlay.h"

#define OVERLAY_NAMES "layout|replication|sharding|cost|pass|source"

/* Puts what the overlay `name`, one of OVERLAY_NAMES, says of some instructions of the survey's module. */
bool overlay_fill(Overlay *overlay, const char *name, Survey *survey, const GPtrArray *instrs,
                  GError **error);

#endif
