/* The answers of the topic "looking", as text, as JSON and on the page. */
#ifndef HLOSH_REPL_VIEWS_ANSWERS_LOOKING_H
#define HLOSH_REPL_VIEWS_ANSWERS_LOOKING_H

#include "ir/text/print.h"
#include "repl/model/buffers/donating.h"
#include "repl/model/questions/collectives.h"
#include "repl/model/questions/cost.h"
#include "repl/model/questions/find.h"
#include "repl/model/questions/memory.h"
#include "repl/model/questions/stats.h"
#include "repl/views/output.h"
#include "viz/render.h"

void out_show(Output *out, RevisionView *view, LeafChoice leaves, bool text_alone);
void out_users(Output *out, LeafChoice leaves);
void out_operands(Output *out, const HloInstr *instr);

/* `path` leads from one to the other, in either direction, or is NULL. */
void out_path(Output *out, const HloInstr *a, const HloInstr *b, const GPtrArray *path, bool whole);

typedef struct {
	RevisionView *view;
	const HloComputation *only; /* NULL for all */
	bool layouts, replication;  /* what stands in the margin */
	HloPrintDetail detail;
} InstrListing;

/* Fails only on Ctrl-C. */
bool out_listing(Output *out, const InstrListing *listing, GError **error);
void out_computations(Output *out, const HloModule *module);

void out_stats(Output *out, const ModuleStats *stats);

/* `sorted_by` is the column that they were sorted by, or negative. */
void out_matches(Output *out, const Table *matches, const Groups *groups, int sorted_by);

void out_collectives(Output *out, const CollectivesAnswer *answer, bool with_rows);

void out_memory(Output *out, const MemoryAnswer *answer);
GBytes *memory_picture(const MemoryAnswer *answer, PictureFormat format, int64_t deadline_ms, GError **error);

void out_cost(Output *out, const CostAnswer *answer);

json_t *json_of_cost(Cost cost);

/* Prints a line if they differ, and gives { before, after }. */
json_t *cost_report_change(Output *out, Cost before, Cost after);

/* Prints a line that names the measures in which a change may not show, if there are any. */
void cost_report_lower_bounds(Output *out, Cost before, Cost after);

/* Each donated array also joins the list `assumptions`. */
void out_donations(Output *out, const RevisionView *view, const DonationEffect *effect, json_t *assumptions);

#endif
