#include "ir/graph/trip_count.h"

#include <jansson.h>

#include "ir/graph/flaw.h"
#include "ir/graph/query.h"
#include "ir/types/element.h"

/* Holds any s64 or u64, and the difference of two. */
typedef __int128 WideInt;

enum { WHOLE_STATE = -1, NOT_STATE = -2, MOST_HOPS = 8 };

/* One scalar of a loop's state: `start` on entry, and after each trip either `after` or `step` more. */
typedef struct {
	WideInt start, step, after;
	bool is_reset;
} InductionVariable;

static const HloInstr *
tuple_operand(const HloInstr *tuple, int64_t index)
{
	return tuple->op == HLO_TUPLE && (uint64_t)index < tuple->n_operands ? tuple->operands[index] : NULL;
}

/* Also past the extraction from a tuple that was just built, which layout assignment leaves behind. */
static const HloInstr *
past_copies(const HloInstr *instr)
{
	for (int hops = 0; hops < MOST_HOPS; hops++) {
		const HloInstr *source = instr->op == HLO_COPY ? instr->operands[0] : NULL;
		if (instr->op == HLO_GET_TUPLE_ELEMENT)
			source = tuple_operand(instr->operands[0], hlo_instr_int(instr, HLO_ATTR_INDEX, -1));
		if (!source)
			break;
		instr = source;
	}
	return instr;
}

/* The instruction that gives one element of a tuple, or NULL. */
static const HloInstr *
element_of(const HloInstr *state, int64_t index)
{
	const HloInstr *element = index == WHOLE_STATE ? state : tuple_operand(past_copies(state), index);
	return element ? past_copies(element) : NULL;
}

/* Which element of its computation's parameter an instruction reads. */
static int64_t
state_index(const HloInstr *instr)
{
	instr = past_copies(instr);
	if (instr->op == HLO_PARAMETER)
		return WHOLE_STATE;
	if (instr->op == HLO_GET_TUPLE_ELEMENT && past_copies(instr->operands[0])->op == HLO_PARAMETER)
		return hlo_instr_int(instr, HLO_ATTR_INDEX, -1) < 0 ? NOT_STATE
		                                                    : hlo_instr_int(instr, HLO_ATTR_INDEX, 0);
	return NOT_STATE;
}

static bool
is_countable(const HloShape *shape)
{
	return hlo_shape_is_scalar(shape) &&
	       (hlo_type_is_integer(shape->type) || shape->type == HLO_PRED_TYPE);
}

static bool
read_constant(const HloInstr *instr, WideInt *value)
{
	instr = instr ? past_copies(instr) : NULL;
	if (!instr || instr->op != HLO_CONSTANT || instr->literal->elided || !is_countable(instr->shape))
		return false;
	int64_t bits = hlo_element_int(instr->shape->type, instr->literal->data, 0);
	*value = instr->shape->type == HLO_U64_TYPE ? (WideInt)(uint64_t)bits : bits;
	return true;
}

/* The inside of a fusion or call that only wraps one operation, as compiled loops have; or else `instr`. */
static const HloInstr *
operation_of(const HloInstr *instr)
{
	return instr->op == HLO_FUSION || instr->op == HLO_CALL ? instr->called[0]->root : instr;
}

/* An operand of operation_of(instr), as seen from the computation of `instr`; NULL if the wrapper makes it.
 */
static const HloInstr *
argument_of(const HloInstr *instr, size_t position)
{
	const HloInstr *operation = operation_of(instr), *operand = operation->operands[position];
	if (operation == instr || operand->op == HLO_CONSTANT)
		return operand;
	bool passed = operand->op == HLO_PARAMETER && operand->parameter_number < instr->n_operands;
	return passed ? instr->operands[operand->parameter_number] : NULL;
}

static bool
read_step(const HloInstr *next, int64_t index, WideInt *step)
{
	HloOpcode op = operation_of(next)->op;
	size_t n_sides = op == HLO_ADD ? 2 : op == HLO_SUBTRACT;
	for (size_t side = 0; side < n_sides; side++) {
		const HloInstr *previous = argument_of(next, side);
		if (previous && state_index(previous) == index &&
		    read_constant(argument_of(next, 1 - side), step)) {
			*step = op == HLO_ADD ? *step : -*step;
			return true;
		}
	}
	return false;
}

/* What a value of the condition is at the first test. */
static bool
read_start(const HloInstr *loop, const HloInstr *value, InductionVariable *counter)
{
	*counter = (InductionVariable){ 0 };
	if (!value || read_constant(value, &counter->start))
		return value;
	int64_t index = state_index(value);
	return index != NOT_STATE && read_constant(element_of(loop->operands[0], index), &counter->start);
}

/* How a value of the condition changes in each iteration. */
static bool
read_change(const HloInstr *loop, const HloInstr *value, InductionVariable *counter)
{
	int64_t index = state_index(value);
	if (index == NOT_STATE)
		return true;
	const HloInstr *next = element_of(loop->called[HLO_WHILE_BODY]->root, index);
	counter->is_reset = read_constant(next, &counter->after);
	return next &&
	       (counter->is_reset || state_index(next) == index || read_step(next, index, &counter->step));
}

static WideInt
value_after(const InductionVariable *counter, WideInt trips)
{
	return counter->is_reset ? counter->after : counter->start + trips * counter->step;
}

static bool
fits(HloType type, WideInt value)
{
	return value ==
	       (type == HLO_U64_TYPE ? (WideInt)(uint64_t)value : hlo_int_wrap(type, (int64_t)value));
}

/* The condition holds at the start. Both sides change linearly, so it first fails where they meet or cross.
 */
static int64_t
count_trips(HloDirection direction, HloType type, const InductionVariable *a, const InductionVariable *b)
{
	WideInt closing = a->step - b->step, meeting = closing ? (b->start - a->start) / closing : 0;
	bool one_moves = !a->is_reset && !b->is_reset && (a->step == 0 || b->step == 0);
	const WideInt candidates[] = { 1, meeting, meeting + 1 };
	for (size_t i = 0; i < (one_moves ? G_N_ELEMENTS(candidates) : 1); i++) {
		WideInt trips = candidates[i];
		if (trips < 1 || trips > INT64_MAX)
			continue;
		WideInt left = value_after(a, trips), right = value_after(b, trips);
		if (!HLO_COMPARES(direction, left, right))
			return fits(type, left) && fits(type, right) ? (int64_t)trips : TRIPS_UNKNOWN;
	}
	return TRIPS_UNKNOWN;
}

int64_t
loop_proved_trip_count(const HloInstr *loop)
{
	if (hlo_instr_flaw(loop))
		return TRIPS_UNKNOWN;
	const HloInstr *test = past_copies(loop->called[HLO_WHILE_CONDITION]->root);
	const HloInstr *compare = operation_of(test), *left = test, *right = NULL;
	HloDirection direction = HLO_NE; /* a flag is compared with false */
	InductionVariable a, b = { 0 };
	if (compare->op == HLO_COMPARE) {
		direction = (HloDirection)hlo_instr_int(compare, HLO_ATTR_DIRECTION, HLO_EQ);
		left = argument_of(test, 0);
		right = argument_of(test, 1);
		if (!read_start(loop, right, &b))
			return TRIPS_UNKNOWN;
	}
	if (!read_start(loop, left, &a) || !is_countable(left->shape))
		return TRIPS_UNKNOWN;
	if (!HLO_COMPARES(direction, a.start, b.start))
		return 0;
	if (!read_change(loop, left, &a) || (right && !read_change(loop, right, &b)))
		return TRIPS_UNKNOWN;
	return count_trips(direction, left->shape->type, &a, &b);
}

static int64_t
noted_trip_count(const HloInstr *loop)
{
	const HloAttr *attr = hlo_instr_attr(loop, HLO_ATTR_BACKEND_CONFIG);
	json_auto_t *written = attr ? json_loadb(attr->text.at, attr->text.n, JSON_DECODE_ANY, NULL) : NULL;
	/* Older text quotes the JSON. */
	json_auto_t *config =
	    json_is_string(written) ? json_loads(json_string_value(written), 0, NULL) : json_incref(written);
	const json_t *n = json_object_get(json_object_get(config, "known_trip_count"), "n");
	gint64 count = json_is_integer(n) ? json_integer_value(n) : TRIPS_UNKNOWN;
	if (json_is_string(n) &&
	    !g_ascii_string_to_signed(json_string_value(n), 10, 0, INT64_MAX, &count, NULL))
		return TRIPS_UNKNOWN;
	return MAX(count, TRIPS_UNKNOWN);
}

int64_t
loop_trip_count(const HloInstr *loop)
{
	int64_t proved = loop_proved_trip_count(loop);
	return proved != TRIPS_UNKNOWN ? proved : noted_trip_count(loop);
}

int64_t
conditional_certain_branch(const HloInstr *conditional)
{
	int64_t last = (int64_t)conditional->n_called - 1;
	if (last == 0)
		return 0;
	const HloInstr *selector = conditional->n_operands ? conditional->operands[0] : NULL;
	if (!selector || selector->op != HLO_CONSTANT || selector->literal->elided ||
	    selector->shape->count != 1)
		return -1;
	HloType type = selector->shape->type;
	if (type != HLO_PRED_TYPE && type != HLO_S32_TYPE)
		return -1;
	int64_t choice = hlo_element_int(type, selector->literal->data, 0);
	choice = type == HLO_PRED_TYPE ? !choice : choice;
	return choice < 0 || choice > last ? last : choice;
}

static RunCount
exact_runs(int64_t count)
{
	return (RunCount){ .count = count, .bounds = bounds_exactly((double)count) };
}

RunCount
callee_run_count(const HloInstr *caller, size_t position)
{
	switch (caller->op) {
	case HLO_CALL:
	case HLO_FUSION:
	case HLO_ASYNC_START: return exact_runs(1);
	/* The later parts of an asynchronous operation may name its computation again. */
	case HLO_ASYNC_UPDATE:
	case HLO_ASYNC_DONE: return exact_runs(0);
	case HLO_CONDITIONAL: {
		int64_t taken = conditional_certain_branch(caller);
		return taken < 0 ? (RunCount){ .count = 1, .bounds = { 0, 1 } }
		                 : exact_runs(taken == (int64_t)position);
	}
	case HLO_WHILE: {
		int64_t trips = loop_trip_count(caller);
		bool is_condition = position == HLO_WHILE_CONDITION;
		if (trips == TRIPS_UNKNOWN)
			return (RunCount){ .count = 1, .bounds = bounds_at_least(is_condition) };
		return exact_runs(saturating_sum(trips, is_condition));
	}
	default: return (RunCount){ .count = 1, .bounds = bounds_at_least(0) };
	}
}

static void
count_calls(const HloInstr *caller, RunCount *runs)
{
	RunCount outer = runs[caller->computation->id];
	for (size_t i = 0; i < caller->n_called; i++) {
		RunCount times = callee_run_count(caller, i), *inner = &runs[caller->called[i]->id];
		inner->count = saturating_sum(inner->count, saturating_product(outer.count, times.count));
		bounds_add(&inner->bounds, outer.bounds, times.bounds);
	}
}

RunCount *
run_counts_new(const HloModule *module)
{
	RunCount *runs = g_new0(RunCount, hlo_module_computation_ids(module));
	runs[module->entry->id] = exact_runs(1);
	for (const HloComputation *computation = module->last; computation; computation = computation->prev) {
		if (runs[computation->id].count == 0)
			continue;
		HLO_EACH_INSTR (instr, computation)
			count_calls(instr, runs);
	}
	return runs;
}
