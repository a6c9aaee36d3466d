#include "passes/analysis/copies.h"

#include "ir/graph/query.h"
#include "passes/analysis/transposition.h"

int64_t
copied_bytes(const HloInstr *copy)
{
	return hlo_shape_is_tuple(copy->operands[0]->shape) || !copy->shape->n_leaves
	           ? 0
	           : hlo_shape_padded_bytes(hlo_shape_leaf(copy->shape, 0));
}

/* The totals of one run of one copy. */
static CopyTotals
moved_once(const HloInstr *copy)
{
	const HloShape *moved = copy->operands[0]->shape;
	int64_t bytes = copied_bytes(copy);
	return (CopyTotals){ 1, bytes,
		             moved->count == HLO_UNBOUNDED ? bounds_at_least(0)
		                                           : bounds_exactly((double)bytes) };
}

static int
compare_costs(const void *a, const void *b)
{
	const CopyCost *x = a, *y = b;
	if (x->total != y->total)
		return x->total > y->total ? -1 : 1;
	return hlo_instr_compare_order(&x->copy, &y->copy);
}

GArray *
copies_ranked(const HloModule *module)
{
	GArray *costs = g_array_new(FALSE, FALSE, sizeof(CopyCost));
	g_autofree RunCount *runs = run_counts_new(module);
	g_autofree bool *transposes = find_copying_transposes(module);
	HLO_EACH_COMPUTATION (computation, module) {
		HLO_EACH_INSTR (instr, computation) {
			if (!hlo_instr_is_copy(instr) && !transposes[instr->id])
				continue;
			CopyTotals once = moved_once(instr);
			CopyCost cost = { .copy = instr, .bytes = once.bytes, .runs = runs[computation->id] };
			bounds_add(&cost.bounds, once.bounds, cost.runs.bounds);
			cost.total = saturating_product(cost.bytes, cost.runs.count);
			g_array_append_val(costs, cost);
		}
	}
	g_array_sort(costs, compare_costs);
	return costs;
}

static void
add_moved(CopyTotals *sum, CopyTotals part, RunCount times)
{
	sum->bytes = saturating_sum(sum->bytes, saturating_product(part.bytes, times.count));
	bounds_add(&sum->bounds, part.bounds, times.bounds);
}

static CopyTotals
moved_by_callees(const HloInstr *caller, const CopyTotals *by_computation)
{
	CopyTotals moved = { 0 };
	bool one_of_them = caller->op == HLO_CONDITIONAL && conditional_certain_branch(caller) < 0;
	for (size_t i = 0; i < caller->n_called; i++) {
		CopyTotals callee = by_computation[caller->called[i]->id];
		if (one_of_them) {
			moved.bytes = MAX(moved.bytes, callee.bytes);
			moved.bounds = i ? bounds_either(moved.bounds, callee.bounds) : callee.bounds;
		} else {
			add_moved(&moved, callee, callee_run_count(caller, i));
		}
	}
	return moved;
}

CopyTotals
copies_totals(const HloModule *module)
{
	const RunCount once = { .count = 1, .bounds = { 1, 1 } };
	g_autofree CopyTotals *by_computation = g_new0(CopyTotals, hlo_module_computation_ids(module));
	g_autofree bool *transposes = find_copying_transposes(module);
	int64_t count = 0;
	HLO_EACH_COMPUTATION (computation, module) {
		HLO_EACH_INSTR (instr, computation) {
			bool copies = hlo_instr_is_copy(instr) || transposes[instr->id];
			count += copies;
			add_moved(&by_computation[computation->id],
			          copies ? moved_once(instr) : moved_by_callees(instr, by_computation), once);
		}
	}
	CopyTotals totals = by_computation[module->entry->id];
	totals.count = count;
	if (hlo_module_missing_part(module))
		totals.bounds = bounds_at_least(totals.bounds.least);
	return totals;
}
