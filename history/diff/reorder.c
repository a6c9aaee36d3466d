/* How the schedules of two modules differ. */
#include "history/diff/diff.h"
#include "ir/graph/query.h"

bool *
longest_rising_subsequence(const uint64_t *values, size_t count)
{
	/* For each length, the subsequence so far that ends lowest; and for each value, the one before it
	 * there. */
	g_autofree size_t *ends = g_new(size_t, count + 1), *previous = g_new(size_t, count);
	size_t longest = 0;
	ends[0] = count;
	for (size_t i = 0; i < count; i++) {
		size_t low = 0, high = longest;
		while (low < high) {
			size_t middle = (low + high) / 2;
			if (values[ends[middle + 1]] < values[i])
				low = middle + 1;
			else
				high = middle;
		}
		previous[i] = ends[low];
		ends[low + 1] = i;
		longest = MAX(longest, low + 1);
	}
	bool *chosen = g_new0(bool, count);
	for (size_t i = ends[longest]; i < count; i = previous[i])
		chosen[i] = true;
	return chosen;
}

/* Fusion bodies, reducers and the like have no schedule. */
static bool
has_schedule(const Matching *matching, const HloComputation *computation)
{
	const HloInstr *caller = matching_caller(matching, computation);
	return computation == computation->module->entry ||
	       (caller &&
	        (caller->op == HLO_WHILE || caller->op == HLO_CALL || caller->op == HLO_CONDITIONAL));
}

/* Parameters are there from the start, wherever they are listed. */
static void
add_moved(const Matching *matching, const HloComputation *computation, GPtrArray *moved)
{
	g_autoptr(GPtrArray) instrs = g_ptr_array_new();
	g_autofree uint64_t *earlier_positions = g_new(uint64_t, computation->n_instrs);
	HLO_EACH_INSTR (instr, computation) {
		const HloInstr *earlier = matching->backward[instr->id];
		if (!earlier || instr->op == HLO_PARAMETER ||
		    matching->computation_forward[earlier->computation->id] != computation)
			continue;
		earlier_positions[instrs->len] = earlier->position;
		g_ptr_array_add(instrs, instr);
	}
	g_autofree bool *stays = longest_rising_subsequence(earlier_positions, instrs->len);
	for (guint i = 0; i < instrs->len; i++)
		if (!stays[i])
			g_ptr_array_add(moved, instrs->pdata[i]);
}

GPtrArray *
matching_rescheduled(const Matching *matching)
{
	GPtrArray *moved = g_ptr_array_new();
	if (!hlo_module_is_scheduled(matching->before) || !hlo_module_is_scheduled(matching->after))
		return moved;
	HLO_EACH_COMPUTATION (computation, matching->after)
		if (has_schedule(matching, computation))
			add_moved(matching, computation, moved);
	return moved;
}
