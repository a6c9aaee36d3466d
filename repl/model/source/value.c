#include "repl/model/source/value.h"

/* Two arrays of the same bytes: the dimension that is k-th in memory in one is the k-th in the other. */
static bool
find_permutation(const HloShape *from, const HloShape *to, int64_t *source)
{
	if (from->rank != to->rank)
		return false;
	for (size_t k = 0; k < to->rank; k++) {
		source[to->layout->order[k]] = from->layout->order[k];
		if (to->dims[to->layout->order[k]] != from->dims[from->layout->order[k]])
			return false;
	}
	return true;
}

static const char *
describe_bitcast(const HloShape *from, const HloShape *to)
{
	if (!hlo_shape_is_array(from) || !hlo_shape_is_array(to) || from->type != to->type)
		return "the same bytes, read as another type";
	int64_t source[HLO_MAX_RANK], moved[HLO_MAX_RANK];
	if (!find_permutation(from, to, source)) {
		bool is_plain =
		    from->layout->bare == from->plain->layout && to->layout->bare == to->plain->layout;
		return is_plain ? "a reshape that moves no data"
		                : "the same bytes in another shape, so it moves no data";
	}
	size_t n_moved = 0;
	for (size_t d = 0; d < to->rank; d++)
		if (source[d] != (int64_t)d)
			moved[n_moved++] = (int64_t)d;
	if (n_moved == 0)
		return "its operand under another name";
	if (n_moved == 2)
		return hlo_intern_printf("a transpose of dimensions %" PRId64 " and %" PRId64
		                         " that moves no data",
		                         moved[0], moved[1]);
	g_autoptr(GString) order = g_string_new(NULL);
	hlo_ints_append(order, (HloInts){ source, to->rank }, ", ");
	return hlo_intern_printf("a transpose to the order (%s) that moves no data", order->str);
}

ValueOrigin
ask_value_origin(RevisionView *view, LeafChoice leaves)
{
	const HloInstr *instr = leaves.instr;
	ValueOrigin origin = { view_provenance(view, instr),
		               .n_places = hlo_provenance_count(view_provenances(view), instr) };
	if (instr->op == HLO_BITCAST)
		origin.view_of = describe_bitcast(instr->operands[0]->shape, instr->shape);
	if (leaves.count != 1)
		return origin;
	HloLeaf leaf = { instr, leaves.first };
	origin.argument = hlo_leaf_argument(view_calls(view), leaf);
	const HloInstr *maker = hlo_leaf_maker(view_calls(view), view_provenances(view), leaf);
	if (maker != instr && (hlo_instr_only_names(instr) || leaves.shape != instr->shape)) {
		origin.maker = maker;
		origin.made = view_provenance(view, maker);
	}
	return origin;
}
