#include "ir/eval/machine/marks.h"

#include <math.h>

#include "ir/eval/kernels/kernel.h"
#include "ir/eval/machine/plan.h"

static HloValue *
no_marks(const HloValue *array)
{
	return hlo_value_zeros(hlo_shape_with_type(array->shape, HLO_S32_TYPE));
}

HloValue *
marks_of(HloValue *array)
{
	return array->marks ? hlo_value_ref(array->marks) : no_marks(array);
}

int
element_class(const HloValue *array, int64_t i)
{
	Lane lane = { .pair = 0 };
	lanes_load(&lane, array, i, 1);
	if (isnan(creal(lane.pair)) || isnan(cimag(lane.pair)))
		return FP_NAN;
	return isinf(creal(lane.pair)) || isinf(cimag(lane.pair)) ? FP_INFINITE : FP_NORMAL;
}

/* The instruction on other operands, or NULL if it cannot run alone. */
static HloValue *
run_again(const HloInstr *instr, const GPtrArray *operands, HloEvalBudget budget)
{
	g_auto(HloArena) arena = { 0 };
	const HloLiteral **literals = hlo_arena_new(&arena, const HloLiteral *, operands->len);
	for (guint i = 0; i < operands->len; i++)
		literals[i] = hlo_value_to_literal(&arena, operands->pdata[i]);
	const HloLiteral *result = hlo_evaluate_instr(instr, literals, budget, &arena, NULL);
	return result ? hlo_value_of_literal(result) : NULL;
}

static bool
only_moves_elements(const HloInstr *instr)
{
	HloOpcode op = instr->op;
	if (op == HLO_BITCAST)
		return instr->shape->type == instr->operands[0]->shape->type;
	return hlo_op_is(op, HLO_OP_REARRANGES) || op == HLO_DYNAMIC_RESHAPE ||
	       op == HLO_DYNAMIC_UPDATE_SLICE || op == HLO_GATHER || op == HLO_SELECT ||
	       op == HLO_SET_DIMENSION_SIZE;
}

/* The instruction moves the marks just as it moved the elements. */
static HloValue *
marks_by_moving(const HloEvalEvent *event, HloEvalBudget budget)
{
	g_auto(HloArena) arena = { 0 };
	HloInstr *instr = instr_scratch_copy(&arena, event->instr);
	g_autoptr(GPtrArray) values = hlo_value_list_new();
	for (size_t i = 0; i < instr->n_operands; i++) {
		bool is_data = is_inexact(instr->operands[i]->shape->type);
		if (is_data)
			instr->operands[i]->shape =
			    hlo_shape_with_type(instr->operands[i]->shape, HLO_S32_TYPE);
		g_ptr_array_add(values,
		                is_data ? marks_of(event->operands[i]) : hlo_value_ref(event->operands[i]));
	}
	instr->shape = hlo_shape_with_type(instr->shape, HLO_S32_TYPE);
	return run_again(instr, values, budget);
}

static HloValue *
marks_by_position(const HloEvalEvent *event)
{
	const HloValue *result = event->value;
	HloOpcode op = event->instr->op;
	bool chooses = (op == HLO_MAXIMUM || op == HLO_MINIMUM || op == HLO_CLAMP);
	HloValue *marks = no_marks(result);
	for (size_t k = 0; k < event->instr->n_operands; k++) {
		const HloValue *operand = event->operands[k];
		for (int64_t i = 0; operand->marks && i < result->shape->count; i++) {
			int64_t at = operand->shape->rank ? i : 0;
			NanMark mark = marks_data(operand->marks)[at];
			bool loses =
			    chooses &&
			    islessgreater(hlo_element_double(operand->shape->type, operand->data, (size_t)at),
			                  hlo_element_double(result->shape->type, result->data, (size_t)i));
			if (!loses)
				marks_data(marks)[i] = MAX(marks_data(marks)[i], mark);
		}
	}
	return marks;
}

NanMark
marks_greatest_below(const HloValue *array, NanMark limit)
{
	NanMark greatest = 0;
	for (int64_t i = 0; array->marks && i < array->shape->count; i++)
		if (marks_data(array->marks)[i] < limit)
			greatest = MAX(greatest, marks_data(array->marks)[i]);
	return greatest;
}

/* The greatest mark below `limit` that may have gone into a leaf, or 0. */
static NanMark
next_mark(const HloEvalEvent *event, size_t leaf, NanMark limit)
{
	NanMark next = 0;
	for (size_t k = 0; k < event->instr->n_operands; k++) {
		NanMark greatest = event->instr->op != HLO_SORT || k == leaf
		                       ? marks_greatest_below(event->operands[k], limit)
		                       : 0;
		next = MAX(next, greatest);
	}
	return next;
}

/* Runs the instruction with 1 for every element whose mark is below `least`. */
static HloValue *
run_keeping(const HloEvalEvent *event, NanMark least, HloEvalBudget budget)
{
	g_autoptr(GPtrArray) operands = hlo_value_list_new();
	for (size_t k = 0; k < event->instr->n_operands; k++) {
		HloValue *operand = event->operands[k];
		HloValue *cleaned = operand->marks ? hlo_value_clone(operand) : hlo_value_ref(operand);
		for (int64_t i = 0; operand->marks && i < operand->shape->count; i++)
			if (marks_data(operand->marks)[i] && marks_data(operand->marks)[i] < least)
				lanes_store(&(Lane){ .pair = 1 }, cleaned, i, 1);
		g_ptr_array_add(operands, cleaned);
	}
	return run_again(event->instr, operands, budget);
}

/* For instructions that mix elements, such as a dot. The operands' NaNs and infinities are taken out, and put
 * back one mark at a time. An element gets the first mark that makes it NaN or infinite, or none
 * if it is so without any. */
static HloValue *
marks_by_trial(const HloEvalEvent *event, size_t leaf, HloEvalBudget budget)
{
	const HloValue *result = hlo_value_leaf(event->value, leaf);
	HloOpcode op = event->instr->op;
	/* With other numbers these would choose another order, or fail; they get the greatest mark. */
	bool can_try = op != HLO_SORT && op != HLO_TOPK && op != HLO_CUSTOM_CALL && op != HLO_CHOLESKY;
	HloValue *marks = no_marks(result);
	g_autofree bool *settled = g_new0(bool, (size_t)result->shape->count);
	g_autoptr(HloValue) clean = can_try ? run_keeping(event, INT32_MAX, budget) : NULL;
	int64_t n_open = 0;
	for (int64_t i = 0; i < result->shape->count; i++) {
		int class = element_class(result, i);
		settled[i] =
		    class == FP_NORMAL || (clean && element_class(hlo_value_leaf(clean, leaf), i) == class);
		n_open += !settled[i];
	}
	for (NanMark mark = next_mark(event, leaf, INT32_MAX), next; mark && n_open; mark = next) {
		next = next_mark(event, leaf, mark);
		g_autoptr(HloValue) trial = clean && next ? run_keeping(event, mark, budget) : NULL;
		for (int64_t i = 0; i < result->shape->count; i++) {
			if (settled[i] || (mark_is_nan(mark) && element_class(result, i) != FP_NAN) ||
			    (trial && element_class(hlo_value_leaf(trial, leaf), i) == FP_NORMAL))
				continue;
			marks_data(marks)[i] = mark;
			settled[i] = true;
			n_open--;
		}
	}
	return marks;
}

/* Its arrays are other instructions' own, perhaps converted, or they were marked by a collective. */
static bool
forwards_operands(const HloInstr *instr)
{
	for (size_t i = 0; i < instr->n_operands; i++)
		if (!hlo_shape_is_array(instr->operands[i]->shape))
			return true;
	return instr->op == HLO_TUPLE || instr->op == HLO_ALL_REDUCE_DONE || instr_enters_callee(instr) ||
	       hlo_op_is(instr->op, HLO_OP_COLLECTIVE);
}

HloValue *
marks_inherited(const HloEvalEvent *event, size_t leaf, HloEvalBudget budget)
{
	const HloInstr *instr = event->instr;
	bool any = false;
	for (size_t i = 0; i < instr->n_operands; i++)
		any |= event->operands[i]->marks != NULL;
	if (!any || forwards_operands(instr))
		return marks_of(hlo_value_leaf(event->value, leaf));
	HloValue *moved = only_moves_elements(instr) ? marks_by_moving(event, budget) : NULL;
	if (moved)
		return moved;
	return hlo_instr_is_elementwise(instr) && instr->op != HLO_MAP ? marks_by_position(event)
	                                                               : marks_by_trial(event, leaf, budget);
}
