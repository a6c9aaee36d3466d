/* The answers about layouts and copies, as text, as JSON and on the page. */
#ifndef HLOSH_REPL_VIEWS_ANSWERS_LAYOUT_H
#define HLOSH_REPL_VIEWS_ANSWERS_LAYOUT_H

#include "repl/model/questions/channels.h"
#include "repl/model/questions/copies.h"
#include "repl/model/questions/layout.h"
#include "repl/model/questions/layout_why.h"
#include "repl/views/output.h"

/* A line for each of the first `most` leaves. `lead` starts the first, and as many blanks the others. */
void out_layouts(Output *out, const char *lead, const RevisionView *view, LeafChoice leaves, size_t most);

/* A list with an object for each leaf. */
json_t *json_of_layouts(const RevisionView *view, LeafChoice leaves);

/* Says which run of layout assignment answers, unless that is plain. */
void out_layout_origin(Output *out, const LayoutOrigin *origin);

void out_layout_summary(Output *out, const LayoutSummary *summary);
void out_channels(Output *out, const ChannelsAnswer *answer);
void out_copies(Output *out, const CopiesAnswer *answer);

#endif
