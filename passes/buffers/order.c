/* Two points are compared in the innermost frame that holds both. Whether one instruction depends on another
 * there is a search back along inputs, which two numberings cut short. A walk over operands gives each
 * instruction an interval of those that it certainly depends on. A walk over all inputs gives it a second
 * place in order, after all that it depends on. Both stay true as copies are taken away. */
#include "passes/buffers/order.h"

#include "ir/graph/query.h"

typedef struct {
	uint32_t first, last; /* its interval, which it ends */
	uint32_t place;
	uint32_t search; /* the last that reached it */
	bool is_dropped;
} OrderLabel;

struct BufferOrder {
	OrderLabel *labels; /* by instruction id */
	uint32_t n_searches;
	GArray *stack; /* of OrderVisit */
};

typedef struct {
	const HloInstr *instr;
	size_t next_input;
} OrderVisit;

BufferOrder *
order_new(const HloModule *module)
{
	BufferOrder order = { g_new0(OrderLabel, hlo_module_instr_ids(module)), 0,
		              g_array_new(FALSE, FALSE, sizeof(OrderVisit)) };
	return g_memdup2(&order, sizeof order);
}

void
order_free(BufferOrder *order)
{
	g_free(order->labels);
	g_array_unref(order->stack);
	g_free(order);
}

void
order_drop_copy(BufferOrder *order, const HloInstr *copy)
{
	order->labels[copy->id].is_dropped = true;
	if (copy->op == HLO_COPY_START && copy->n_uses)
		order->labels[copy->uses[0].user->id].is_dropped = true;
}

bool
order_has_dropped(const BufferOrder *order, const HloInstr *instr)
{
	return order->labels[instr->id].is_dropped;
}

/* False if this search has been there. */
static bool
visit(BufferOrder *order, const HloInstr *instr)
{
	if (order->labels[instr->id].search == order->n_searches)
		return false;
	order->labels[instr->id].search = order->n_searches;
	g_array_append_vals(order->stack, &(OrderVisit){ instr, 0 }, 1);
	return true;
}

/* The two walks take inputs in opposite orders, so that they differ as much as they can. */
static void
number_instrs(BufferOrder *order, const HloComputation *computation, bool with_control)
{
	uint32_t count = 0;
	order->n_searches++;
	HLO_EACH_INSTR_REVERSED (start, computation) {
		visit(order, start);
		while (order->stack->len) {
			OrderVisit *top = &g_array_index(order->stack, OrderVisit, order->stack->len - 1);
			OrderLabel *label = &order->labels[top->instr->id];
			size_t n_inputs =
			           with_control ? hlo_instr_n_inputs(top->instr) : top->instr->n_operands,
			       next = top->next_input++;
			label->first = next == 0 && !with_control ? count + 1 : label->first;
			if (next < n_inputs) {
				visit(order,
				      hlo_instr_input(top->instr, with_control ? n_inputs - 1 - next : next));
			} else {
				*(with_control ? &label->place : &label->last) = ++count;
				order->stack->len--;
			}
		}
	}
}

static bool
is_trusted(const BufferOrder *order, OrderRules rules, const HloInstr *end)
{
	return !order->labels[end->id].is_dropped &&
	       (end->op != HLO_COPY || !rules.trusts_copy || rules.trusts_copy(end, rules.data));
}

static bool
depends_on(BufferOrder *order, OrderRules rules, const HloInstr *later, const HloInstr *earlier)
{
	if (!order->labels[later->id].place) {
		number_instrs(order, later->computation, false);
		number_instrs(order, later->computation, true);
	}
	const OrderLabel *sought = &order->labels[earlier->id];
	order->n_searches++;
	visit(order, later);
	while (order->stack->len) {
		const HloInstr *instr = g_array_index(order->stack, OrderVisit, --order->stack->len).instr;
		const OrderLabel *label = &order->labels[instr->id];
		if (label->first <= sought->last && sought->last <= label->last) {
			order->stack->len = 0;
			return true;
		}
		for (size_t i = 0; i < hlo_instr_n_inputs(instr); i++) {
			const HloInstr *input = hlo_instr_input(instr, i);
			if (input->position >= earlier->position &&
			    order->labels[input->id].place >= sought->place &&
			    (i < instr->n_operands ||
			     (is_trusted(order, rules, instr) && is_trusted(order, rules, input))))
				visit(order, input);
		}
	}
	return false;
}

/* A point as the frame around it sees it. */
typedef struct {
	RunPoint point;
	const BufferFrame *inner; /* the callee that it is in, or NULL */
} LiftedPoint;

static void
lift_to_common_frame(LiftedPoint *a, LiftedPoint *b)
{
	while (a->point.frame != b->point.frame) {
		LiftedPoint *deeper = a->point.frame->depth >= b->point.frame->depth ? a : b;
		const BufferFrame *frame = deeper->point.frame;
		*deeper =
		    (LiftedPoint){ { frame->outer, frame->caller, deeper->point.time, AT_INSTR }, frame };
	}
}

static bool
lifted_exclude(const LiftedPoint *a, const LiftedPoint *b)
{
	return a->inner && b->inner && a->point.instr == b->point.instr &&
	       a->point.instr->op == HLO_CONDITIONAL;
}

bool
points_exclude(RunPoint a, RunPoint b)
{
	if (!a.frame->is_in_branch || !b.frame->is_in_branch)
		return false;
	LiftedPoint x = { a, NULL }, y = { b, NULL };
	lift_to_common_frame(&x, &y);
	return lifted_exclude(&x, &y);
}

bool
order_before(BufferOrder *order, OrderRules rules, RunPoint first, RunPoint second)
{
	LiftedPoint a = { first, NULL }, b = { second, NULL };
	lift_to_common_frame(&a, &b);
	RunPointKind x = a.point.kind, y = b.point.kind;
	if (x == AT_START || y == AT_START || x == AT_END || y == AT_END)
		return x < y;
	if (a.point.instr != b.point.instr)
		return a.point.instr->position < b.point.instr->position &&
		       (rules.by_schedule || depends_on(order, rules, b.point.instr, a.point.instr));
	/* Within one instruction: its entry, a condition, a body, and its result. */
	if (a.inner && b.inner)
		return !lifted_exclude(&a, &b) && first.time < second.time;
	return (x == ON_ENTRY ? 0 : a.inner ? 1 : 2) < (y == ON_ENTRY ? 0 : b.inner ? 1 : 2);
}
