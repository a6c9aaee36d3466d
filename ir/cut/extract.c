#include "ir/cut/extract.h"

#include "ir/cut/rebuild.h"
#include "ir/graph/query.h"

enum { UNREACHED = -1 };

const HloInstr *
hlo_extracted_value(const HloInstr *instr)
{
	while (hlo_instr_is_first_half(instr) && instr->n_uses == 1)
		instr = instr->uses[0].user;
	return instr;
}

/* Constants cost nothing and say more than a parameter would, and a start cannot be parted from its done. */
static bool
is_always_kept(const HloInstr *instr)
{
	return instr->op == HLO_CONSTANT || instr->op == HLO_IOTA || hlo_instr_is_first_half(instr);
}

/* Users come after their operands, so going backwards each distance is final when it is needed. */
static void
cut_beyond(HloCutPlan *plan, int64_t height)
{
	g_autofree int64_t *distances = g_new(int64_t, hlo_module_instr_ids(plan->module));
	HLO_EACH_INSTR (instr, plan->entry)
		distances[instr->id] = instr == plan->root ? 0 : UNREACHED;
	HLO_EACH_INSTR_REVERSED (instr, plan->entry) {
		int64_t distance = distances[instr->id];
		plan->cut[instr->id] = distance == UNREACHED || (distance > height && !is_always_kept(instr));
		for (size_t i = 0; !plan->cut[instr->id] && i < instr->n_operands; i++) {
			int64_t *known = &distances[instr->operands[i]->id];
			if (*known == UNREACHED || *known > distance + 1)
				*known = distance + 1;
		}
	}
}

static HloCutPlan
plan_within(const HloComputation *computation, const HloExtraction *how)
{
	HloCutPlan plan = hlo_cut_plan_new(computation->module);
	hlo_cut_plan_enter(&plan, computation);
	plan.keeps_value = true;
	plan.devices = how->devices;
	return plan;
}

HloModule *
hlo_extract_instr(const HloInstr *instr, const HloExtraction *how, GError **error)
{
	g_auto(HloCutPlan) plan = plan_within(instr->computation, how);
	plan.root = hlo_extracted_value(instr);
	cut_beyond(&plan, how->height);
	return hlo_rebuild(&plan, how->name, error);
}

HloModule *
hlo_extract_computation(const HloComputation *computation, const HloExtraction *how, GError **error)
{
	g_auto(HloCutPlan) plan = plan_within(computation, how);
	return hlo_rebuild(&plan, how->name, error);
}
