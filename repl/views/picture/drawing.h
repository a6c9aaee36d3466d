/* What the shell puts in a picture: which instructions, which colours and which words. */
#ifndef HLOSH_REPL_VIEWS_PICTURE_DRAWING_H
#define HLOSH_REPL_VIEWS_PICTURE_DRAWING_H

#include "repl/model/questions/why.h"
#include "repl/views/output.h"
#include "viz/picture.h"

/* How long Graphviz may take, under the setting `picture-ms`. */
static inline int64_t
picture_deadline_ms(const Workspace *ws)
{
	return workspace_setting_int(ws, "picture-ms", 1);
}

/* One of the next four chooses the instructions. */
void picture_choose_computation(Picture *picture, const HloComputation *computation);

/* `instrs`, not empty, with `radius` edges of context unless the picture has a radius of its own. The caller
 * gives the title. */
void picture_choose_around(Picture *picture, const GPtrArray *instrs, int64_t radius);

/* `first` holds instructions of either module, to be drawn in any case. It may be NULL. */
void picture_choose_change(Picture *picture, const ModulePair *pair, const GPtrArray *first);

/* The instructions of the facts, each with its numbered words. */
void picture_choose_explanation(Picture *picture, const Explanation *why, WhyTopic topic);

#define OVERLAY_NAMES "layout|replication|sharding|cost|pass|source"

/* Puts what the overlay `name`, one of OVERLAY_NAMES, says of some instructions of the view's module. */
bool overlay_fill(Overlay *overlay, const char *name, RevisionView *view, const GPtrArray *instrs,
                  GError **error);

/* Outlines the last step's subject, gives its reason, and colours the chosen instructions as the pass marks
 * them. An overlay that is already there keeps its colours, and gains the pass's words. */
void picture_add_step(Picture *picture, const Trace *trace);

/* Prints the scene as a graph of characters. */
void out_text_graph(Output *out, Scene *scene);

#endif
