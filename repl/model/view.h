/* One state of a module with all its analyses. Each is computed when it is first asked for, and lasts as long
 * as the view. Every question is put to a view, so a command, a picture and the report see the same answers.
 */
#ifndef HLOSH_REPL_MODEL_VIEW_H
#define HLOSH_REPL_MODEL_VIEW_H

#include "ir/graph/call_graph.h"
#include "ir/graph/trip_count.h"
#include "ir/source/folding.h"
#include "ir/source/values.h"
#include "passes/analysis/cost.h"
#include "passes/buffers/donation.h"
#include "passes/buffers/memory.h"
#include "passes/replication/replication.h"
#include "passes/timing/timing.h"
#include "repl/model/workspace/workspace.h"

/* A run of layout assignment: one of ours, or for a dump a replay of XLA's. */
typedef struct {
	Trace *trace;
	const Revision *revision;
} LayoutRun;

typedef struct PartitionerSides PartitionerSides;
typedef struct RevisionView RevisionView;
struct RevisionView {
	Workspace *workspace;
	HloModule *module;
	const Revision *revision;      /* NULL for a module that is not in the history */
	const Lineage *shared_lineage; /* may be set to one of a later revision, to spare opening another */
	const HloMesh
	    *first_mesh; /* may be set to the mesh of its dump's first snapshot, where there is no history */

	/* Private. A failure is kept too, since a listing asks once for each instruction. */
	CallGraph *calls;
	RunCount *runs;
	Costs *costs;
	Donation *buffers;
	ClashRules *clash_rules;
	Memory *memory;
	Timing *timing;
	bool sought_timing;
	HloMesh mesh;
	bool sought_mesh;
	PartitionerSides *sides;
	Lineage *lineage;
	int64_t n_earlier_instrs;
	HloProvenances *provenances;
	GHashTable *traced; /* from an instruction to the HloProvenance that the history gives it */
	HloFolding *scopes;
	RevisionView *other; /* of the last other module that was asked about */
	RevisionView *first; /* of revision 1, unless it is that */
	Replication *replication;
	char *same_trips;
	GError *replication_failure, *layout_failure;
};

/* Of the state shown. Borrowed until the revision, its cursor, a setting or an assumption changes. */
RevisionView *workspace_view(Workspace *ws, GError **error);

/* Of any state. The module must stay unedited while the view is asked. */
RevisionView *view_new(Workspace *ws, HloModule *module, const Revision *revision);
RevisionView *view_ref(RevisionView *view);
void view_unref(RevisionView *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RevisionView, view_unref)

/* Under the settings `replicas` and `partitions`. */
bool view_devices(const RevisionView *view, HloDevices *devices, GError **error);

/* That of `:set mesh` if it fits, else the one that its history names, else one without names. */
const HloMesh *view_mesh(RevisionView *view);

/* The same, by which shardings and groups are to be spelled; NULL for XLA's own spelling. */
const HloMesh *view_notation(RevisionView *view);

/* For which its module was compiled, if a dump says. */
Backend view_backend(const RevisionView *view);

/* What these give belongs to the view. */
const CallGraph *view_calls(RevisionView *view);
const RunCount *view_runs(RevisionView *view); /* by computation id */
const Costs *view_costs(RevisionView *view, GError **error);
const Memory *view_memory(RevisionView *view, GError **error);
const Lineage *view_lineage(RevisionView *view, GError **error); /* which ends at its revision */

/* What a profile measured of this very revision; NULL if none did. */
const Timing *view_timing(RevisionView *view);

/* Which values share buffers, with the arguments donated that `:assume` says are. The memory is of that too.
 */
const Donation *view_buffers(RevisionView *view, GError **error);
bool view_clash_rules(RevisionView *view, ClashRules *rules, GError **error);

/* Under the settings and `:assume`. `same_trips` names loops that run equally often everywhere, between
 * commas, or is NULL. The analysis lasts until one with other loops is asked for. */
Replication *view_replication(RevisionView *view, const char *same_trips, GError **error);

const HloProvenances *view_provenances(RevisionView *view);

/* Where an instruction comes from. One without metadata of its own is also sought in earlier revisions. One
 * of another module, such as the replay of a pass, is looked up in that module alone. */
HloProvenance view_provenance(RevisionView *view, const HloInstr *instr);

/* The same for one of the view's own, and worth opening the lineage even in the middle of a pass, or of a
 * large dump. */
HloProvenance view_traced_provenance(RevisionView *view, const HloInstr *instr);

/* The test holds for it, or for any one of the places from which its computation is called. */
bool view_comes_from(RevisionView *view, const HloInstr *instr,
                     bool (*test)(HloProvenance provenance, const void *data), const void *data);

/* The scopes of its instructions and the names of its arguments. */
const HloFolding *view_scopes(RevisionView *view);

/* The cost of one run of the entry. */
bool view_total_cost(RevisionView *view, Cost *cost, GError **error);

/* The revision that created an instruction; NULL on failure. `certain` may be NULL. */
const Revision *view_creator(RevisionView *view, const HloInstr *instr, bool *certain, GError **error);

#endif
