#include "passes/analysis/transposition.h"

#include "ir/graph/query.h"
#include "passes/analysis/storage.h"

/* Fills `places`, the slowest first, with each result dimension's place among those that the operand has in
 * memory, and `sizes` by that place. Gives their number. */
static size_t
read_movement(const HloInstr *instr, int64_t *places, int64_t *sizes)
{
	const HloShape *from = instr->operands[0]->shape, *to = instr->shape;
	HloInts sources = hlo_instr_ints(instr, HLO_ATTR_DIMENSIONS);
	if (!hlo_shape_is_array(from) || !hlo_shape_is_array(to) || from->rank != to->rank ||
	    (instr->op == HLO_TRANSPOSE && (sources.n != to->rank || !hlo_is_permutation(sources))))
		return 0;
	int64_t place_of[HLO_MAX_RANK], n_places = 0;
	for (size_t i = from->rank; i-- > 0;) {
		int64_t d = from->layout->order[i];
		place_of[d] = from->dims[d] == 1 ? -1 : n_places++;
		if (place_of[d] >= 0)
			sizes[place_of[d]] = from->dims[d];
	}
	size_t count = 0;
	for (size_t i = to->rank; i-- > 0;) {
		int64_t d = to->layout->order[i],
		        place = place_of[instr->op == HLO_TRANSPOSE ? sources.at[d] : d];
		if (place >= 0)
			places[count++] = place;
	}
	return count;
}

const char *
transposition_of(const HloInstr *instr)
{
	int64_t places[HLO_MAX_RANK], sizes[HLO_MAX_RANK], firsts[HLO_MAX_RANK];
	size_t count =
	           IS_ONE_OF(instr->op, HLO_COPY, HLO_TRANSPOSE) ? read_movement(instr, places, sizes) : 0,
	       n_runs = 0;
	g_autoptr(GString) text = g_string_new(NULL);
	for (size_t i = 0; i < count; n_runs++) {
		firsts[n_runs] = places[i];
		int64_t size = sizes[places[i]];
		while (++i < count && places[i] == places[i - 1] + 1)
			size = saturating_product(size, sizes[places[i]]);
		g_string_append_printf(text, "%s%" PRId64, n_runs ? "x" : "", size);
	}
	for (size_t i = 0; i < n_runs; i++) {
		int rank = 0;
		for (size_t k = 0; k < n_runs; k++)
			rank += firsts[k] < firsts[i];
		g_string_append_printf(text, "%c%d", i ? ',' : ':', rank);
	}
	return n_runs > 1 ? hlo_intern_printf("%s", text->str) : NULL;
}

/* In other fusions a transpose only changes how an index is computed. */
static bool
is_built_for_transposing(const HloInstr *fusion)
{
	if (hlo_instr_int(fusion, HLO_ATTR_KIND, 0) == HLO_FUSION_INPUT) {
		HLO_EACH_INSTR (instr, fusion->called[0])
			if (hlo_op_is(instr->op, HLO_OP_REDUCES))
				return false;
		return true;
	}
	HLO_EACH_INSTR (instr, fusion->called[0])
		if (!IS_ONE_OF(instr->op, HLO_PARAMETER, HLO_TRANSPOSE, HLO_TUPLE) && !storage_is_view(instr))
			return false;
	return true;
}

bool *
find_copying_transposes(const HloModule *module)
{
	bool *copying = g_new0(bool, hlo_module_instr_ids(module));
	if (!hlo_module_is_scheduled(module))
		return copying;
	g_autofree bool *only_indexes = g_new0(bool, hlo_module_computation_ids(module));
	HLO_EACH_OF (fusion, module, HLO_FUSION)
		only_indexes[fusion->called[0]->id] = !is_built_for_transposing(fusion);
	HLO_EACH_OF (transpose, module, HLO_TRANSPOSE)
		copying[transpose->id] =
		    !only_indexes[transpose->computation->id] && transposition_of(transpose);
	return copying;
}
