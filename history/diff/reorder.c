/* How the schedules of two modules differ. */
#include "history/diff/diff.h"
#include "ir/graph/query.h"

typedef struct {
	HloInstr *instr;
	uint32_t earlier_position;
	int64_t previous; /* in the longest run in the earlier order that ends here, or -1 */
	bool stays;
} Slot;

/* Fusion bodies, reducers and the like have no schedule. */
static bool
has_schedule(const HloComputation *computation, HloOpcode caller)
{
	return computation == computation->module->entry || caller == HLO_WHILE || caller == HLO_CALL ||
	       caller == HLO_CONDITIONAL;
}

/* Marks a longest subsequence whose earlier positions rise. */
static void
mark_staying(Slot *slots, size_t count)
{
	g_autofree size_t *run_ends = g_new(size_t, count + 1); /* by length less one: the lowest end */
	size_t longest = 0;
	for (size_t i = 0; i < count; i++) {
		size_t low = 0, high = longest;
		while (low < high) {
			size_t middle = (low + high) / 2;
			if (slots[run_ends[middle]].earlier_position < slots[i].earlier_position)
				low = middle + 1;
			else
				high = middle;
		}
		slots[i].previous = low ? (int64_t)run_ends[low - 1] : -1;
		run_ends[low] = i;
		longest = MAX(longest, low + 1);
	}
	for (int64_t i = longest ? (int64_t)run_ends[longest - 1] : -1; i >= 0; i = slots[i].previous)
		slots[i].stays = true;
}

/* Parameters are there from the start, wherever they are listed. */
static void
add_moved(const Matching *matching, const uint32_t *earlier_positions, const HloComputation *computation,
          GPtrArray *moved)
{
	g_autofree Slot *slots = g_new(Slot, computation->n_instrs);
	size_t count = 0;
	HLO_EACH_INSTR (instr, computation) {
		const HloInstr *earlier = matching->backward[instr->id];
		if (earlier && instr->op != HLO_PARAMETER &&
		    matching->computation_forward[earlier->computation->id] == computation)
			slots[count++] =
			    (Slot){ .instr = instr, .earlier_position = earlier_positions[earlier->id] };
	}
	mark_staying(slots, count);
	for (size_t i = 0; i < count; i++)
		if (!slots[i].stays)
			g_ptr_array_add(moved, slots[i].instr);
}

GPtrArray *
matching_rescheduled(const Matching *matching)
{
	GPtrArray *moved = g_ptr_array_new();
	if (!hlo_module_is_scheduled(matching->before) || !hlo_module_is_scheduled(matching->after))
		return moved;
	g_autofree uint32_t *positions = g_new(uint32_t, hlo_module_instr_ids(matching->before));
	uint32_t position = 0;
	HLO_EACH_COMPUTATION (computation, matching->before)
		HLO_EACH_INSTR (instr, computation)
			positions[instr->id] = position++;
	g_autofree HloOpcode *callers = caller_opcodes(matching->after);
	HLO_EACH_COMPUTATION (computation, matching->after)
		if (has_schedule(computation, callers[computation->id]))
			add_moved(matching, positions, computation, moved);
	return moved;
}
