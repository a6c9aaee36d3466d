/* Writing out part of a module as a module of its own. */
#ifndef HLOSH_IR_CUT_REBUILD_H
#define HLOSH_IR_CUT_REBUILD_H

#include "ir/devices/collective.h"

/* What to leave out. An instruction that is cut and still read becomes a parameter in the entry, and zeros
 * elsewhere. One that loses its last user goes too, except in the entry, where it becomes a result.
 * Computations go with their last caller; one that never had any goes if its root is cut. */
typedef struct {
	const HloModule *module;
	const HloComputation *entry; /* the new one */
	const HloInstr *root;        /* the new entry's */
	bool *cut;                   /* by id */
	const HloInstr **stand_in;   /* by id: an earlier instruction that its users read instead, or NULL */
	bool
	    keeps_value; /* the root keeps all its elements, and a parameter the name of what it stands for */
	const HloDevices *devices; /* counts for a header that is silent, or NULL */
} HloCutPlan;

/* A plan that keeps everything. */
HloCutPlan hlo_cut_plan_new(const HloModule *module);
void hlo_cut_plan_clear(HloCutPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HloCutPlan, hlo_cut_plan_clear)

/* Makes another computation the entry, and cuts all that it does not call. */
void hlo_cut_plan_enter(HloCutPlan *plan, const HloComputation *entry);

/* The module that is left, read anew from its modern text. `name` is its own and what messages call it. */
HloModule *hlo_rebuild(const HloCutPlan *plan, const char *name, GError **error);

#endif
