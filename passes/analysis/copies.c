#include "passes/analysis/copies.h"

#include "ir/query.h"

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
	HLO_EACH_COMPUTATION (computation, module) {
		HLO_EACH_INSTR (instr, computation) {
			if (instr->op != HLO_COPY && instr->op != HLO_COPY_START)
				continue;
			const HloShape *moved = instr->operands[0]->shape;
			CopyCost cost = { instr, hlo_shape_is_tuple(moved) ? 0 : moved->bytes,
				          runs[computation->id], 0 };
			cost.total = saturating_product(cost.bytes, cost.runs.count);
			g_array_append_val(costs, cost);
		}
	}
	g_array_sort(costs, compare_costs);
	return costs;
}

CopyTotals
copies_totals(const HloModule *module)
{
	g_autoptr(GArray) costs = copies_ranked(module);
	CopyTotals totals = { .count = costs->len };
	for (guint i = 0; i < costs->len; i++)
		totals.bytes = saturating_sum(totals.bytes, g_array_index(costs, CopyCost, i).total);
	return totals;
}
