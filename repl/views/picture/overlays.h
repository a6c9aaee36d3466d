/* The ways to colour a picture. */
#ifndef HLOSH_REPL_VIEWS_PICTURE_OVERLAYS_H
#define HLOSH_REPL_VIEWS_PICTURE_OVERLAYS_H

#include "repl/model/view.h"
#include "viz/overlay.h"

#define OVERLAY_NAMES "layout|replication|sharding|cost|pass|source"

/* Puts what the overlay `name`, one of OVERLAY_NAMES, says of some instructions of the view's module. */
bool overlay_fill(Overlay *overlay, const char *name, RevisionView *view, const GPtrArray *instrs,
                  GError **error);

#endif
