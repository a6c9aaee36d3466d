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

/* One of these chooses the instructions. */
void picture_choose_computation(Picture *picture, const HloComputation *computation);

typedef struct {
	const HloInstr *instr;
	double weight;
} WeighedInstr;

/* For a computation that does not fit: those that weigh most, with their neighbours. */
bool picture_fits_computation(const Picture *picture, const HloComputation *computation);
void picture_choose_heaviest(Picture *picture, const HloComputation *computation, GArray *weighed,
                             const char *adjective);

/* `instrs`, not empty, with `radius` edges of context unless the picture has a radius of its own. The caller
 * gives the title. */
void picture_choose_around(Picture *picture, const GPtrArray *instrs, int64_t radius);

/* `first` holds instructions of either module, to be drawn in any case. It may be NULL. */
void picture_choose_change(Picture *picture, const ModulePair *pair, const GPtrArray *first);

/* The instructions of the facts, each with its numbered words. */
void picture_choose_explanation(Picture *picture, const Explanation *why, WhyTopic topic);

#define OVERLAY_NAMES "layout|replication|sharding|cost|memory|change|pass|source|time"

/* Puts what the overlay `name`, one of OVERLAY_NAMES, says of some instructions of the view's module. */
bool overlay_fill(Overlay *overlay, const char *name, RevisionView *view, const GPtrArray *instrs,
                  GError **error);

/* Of WeighedInstr: what the computation runs, by the overlay's measure. NULL if it has none, or that is not
 * known. */
GArray *overlay_weights(const char *name, RevisionView *view, const HloComputation *computation);

/* Outlines the last step's subject, gives its reason, and colours the chosen instructions as the pass marks
 * them. An overlay that is already there keeps its colours, and gains the pass's words. */
void picture_add_step(Picture *picture, const Trace *trace);

/* Prints the scene as a graph of characters. */
void out_text_graph(Output *out, Scene *scene);

/* Adds it to the page. If Graphviz fails, the block has the reason in place of a drawing. */
void sheet_add_graph(Sheet *sheet, Picture *picture);

#endif
