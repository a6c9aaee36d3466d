#include "ir/graph/layout_rules.h"

#include "ir/graph/query.h"

bool
hlo_instr_keeps_layout(const HloInstr *instr)
{
	return (instr->op != HLO_COPY && hlo_op_is(instr->op, HLO_OP_ELEMENTWISE | HLO_OP_KEEPS_LAYOUT)) ||
	       hlo_instr_is_custom_call(instr, "LayoutConstraint");
}

/* Most orders are row-major, which spares spelling them out to intern them. */
static const HloLayout *
bare_layout(const int64_t *order, size_t rank)
{
	const HloLayout *usual = hlo_layout_row_major(rank);
	HloInts wanted = { order, rank };
	return hlo_ints_equal(wanted, hlo_layout_order(usual)) ? usual : hlo_layout(wanted, NULL);
}

const HloLayout *
hlo_layout_before_broadcast(const HloInstr *broadcast, const HloLayout *result)
{
	uint64_t kept = 0;
	HloInts dims = hlo_instr_ints(broadcast, HLO_ATTR_DIMENSIONS);
	for (size_t i = 0; i < dims.n; i++)
		kept |= UINT64_C(1) << dims.at[i];
	int64_t order[HLO_MAX_RANK];
	size_t rank = 0;
	for (size_t i = 0; i < result->rank; i++) {
		uint64_t bit = UINT64_C(1) << result->order[i];
		if (kept & bit)
			order[rank++] = __builtin_popcountll(kept & (bit - 1));
	}
	if (result == result->bare)
		return bare_layout(order, rank);
	return hlo_layout((HloInts){ order, rank }, &result->extras);
}

const HloLayout *
hlo_layout_before_transpose(const HloInstr *transpose, const HloLayout *result)
{
	HloInts dims = hlo_instr_ints(transpose, HLO_ATTR_DIMENSIONS);
	int64_t order[HLO_MAX_RANK];
	for (size_t i = 0; i < result->rank; i++)
		order[i] = dims.at[result->order[i]];
	return bare_layout(order, result->rank);
}

const HloLayout *
hlo_layout_after_transpose(const HloInstr *transpose, const HloLayout *operand)
{
	HloInts dims = hlo_instr_ints(transpose, HLO_ATTR_DIMENSIONS);
	int64_t order[HLO_MAX_RANK];
	for (size_t i = 0; i < operand->rank; i++)
		order[i] = hlo_ints_find(dims, operand->order[i]);
	return bare_layout(order, operand->rank);
}

/* The dimensions of one side of a reshape whose size is not 1. */
typedef struct {
	int64_t numbers[HLO_MAX_RANK], sizes[HLO_MAX_RANK];
	size_t n;
	size_t run_start[HLO_MAX_RANK + 1]; /* run r is the entries from run_start[r] to run_start[r + 1] */
} ReshapeSide;

static void
read_side(const HloShape *shape, ReshapeSide *side)
{
	side->n = side->run_start[0] = 0;
	for (size_t d = 0; d < shape->rank; d++) {
		if (shape->dims[d] == 1)
			continue;
		side->numbers[side->n] = (int64_t)d;
		side->sizes[side->n++] = shape->dims[d];
	}
}

/* Wraps on overflow, which only the sizes of an empty array can cause. */
static uint64_t
product_from(const ReshapeSide *side, size_t start)
{
	uint64_t product = 1;
	for (size_t i = start; i < side->n; i++)
		product *= (uint64_t)side->sizes[i];
	return product;
}

/* The same for an empty array, whose products are all 0: only equal leading sizes are paired. */
static size_t
cut_empty_runs(ReshapeSide *a, ReshapeSide *b)
{
	size_t n = 0;
	while (n < a->n && n < b->n && a->sizes[n] == b->sizes[n])
		n++;
	if (product_from(a, n) != product_from(b, n) || (n == a->n) != (n == b->n))
		n = 0;
	for (size_t r = 0; r < n; r++)
		a->run_start[r] = b->run_start[r] = r;
	a->run_start[n] = b->run_start[n] = n;
	n += n < a->n;
	a->run_start[n] = a->n;
	b->run_start[n] = b->n;
	return n;
}

/* Cuts both sides into the shortest runs with equal products, and gives their number. */
static size_t
cut_runs(ReshapeSide *a, ReshapeSide *b)
{
	size_t n = 0;
	for (size_t i = 0, j = 0; i < a->n;) {
		int64_t left = a->sizes[i++], right = b->sizes[j++];
		while (left != right) {
			if (left < right)
				left *= a->sizes[i++];
			else
				right *= b->sizes[j++];
		}
		a->run_start[++n] = i;
		b->run_start[n] = j;
	}
	return n;
}

const HloLayout *
hlo_layout_aligned(const HloShape *from, const HloLayout *layout, const HloShape *to)
{
	ReshapeSide source, target;
	read_side(from, &source);
	read_side(to, &target);
	if (from->count != to->count || from->count == HLO_UNBOUNDED || (source.n == 1 && target.n == 1))
		return NULL;
	size_t n_runs = from->count ? cut_runs(&source, &target) : cut_empty_runs(&source, &target);

	int64_t order[HLO_MAX_RANK];
	size_t rank = 0, run = 0, left = 0; /* `left` dimensions of `run` must come next, descending */
	for (size_t i = 0; i < layout->rank; i++) {
		int64_t dim = layout->order[i];
		if (from->dims[dim] == 1)
			continue;
		if (left == 0) {
			run = 0;
			while (run + 1 < n_runs && source.numbers[source.run_start[run + 1]] <= dim)
				run++;
			left = source.run_start[run + 1] - source.run_start[run];
			for (size_t j = target.run_start[run + 1]; j-- > target.run_start[run];)
				order[rank++] = target.numbers[j];
		}
		if (source.numbers[source.run_start[run] + --left] != dim)
			return NULL;
	}
	for (size_t d = to->rank; d-- > 0;)
		if (to->dims[d] == 1)
			order[rank++] = (int64_t)d;
	return bare_layout(order, rank);
}

bool
hlo_instr_is_channel_end(const HloInstr *instr)
{
	switch (instr->op) {
	case HLO_ALL_REDUCE:
	case HLO_ALL_REDUCE_START:
	case HLO_SEND:
	case HLO_RECV:
		return hlo_instr_attr(instr, HLO_ATTR_CHANNEL_ID) &&
		       !hlo_instr_flag(instr, HLO_ATTR_IS_HOST_TRANSFER);
	default: return false;
	}
}

const HloShape *
hlo_channel_payload(const HloInstr *end)
{
	return hlo_instr_is_transfer(end) && end->shape->n_elements ? end->shape->elements[0] : end->shape;
}
