/* While NaNs are traced, an array that is not all finite carries marks: an s32 array of its sizes, which says
 * for each element where its NaN or infinity comes from. Zero is no mark, and where marks meet the greatest
 * wins. The marks of an array that is not yet `traced` are those of the elements that it was made from.
 * Private to ir/eval/. */
#ifndef HLOSH_IR_EVAL_MACHINE_MARKS_H
#define HLOSH_IR_EVAL_MACHINE_MARKS_H

#include "ir/eval/machine/eval.h"

typedef int32_t NanMark;

/* The top bits of a mark. What is written in the module is there on purpose, and so counts for less. */
typedef enum { MARK_GIVEN_INFINITY = 1, MARK_INFINITY, MARK_CONSTANT_NAN, MARK_NAN } NanMarkKind;

enum { MARK_NUMBER_BITS = 24, MOST_MARKS = 1 << MARK_NUMBER_BITS };

/* Within a kind, an earlier number gives a greater mark. */
static inline NanMark
mark_new(NanMarkKind kind, uint32_t number)
{
	return (NanMark)(kind << MARK_NUMBER_BITS | (MOST_MARKS - 1 - number));
}

static inline NanMarkKind
mark_kind(NanMark mark)
{
	return (NanMarkKind)(mark >> MARK_NUMBER_BITS);
}

static inline uint32_t
mark_number(NanMark mark)
{
	return (uint32_t)(MOST_MARKS - 1 - mark % MOST_MARKS);
}

static inline bool
mark_is_nan(NanMark mark)
{
	return mark_kind(mark) >= MARK_CONSTANT_NAN;
}

static inline NanMark *
marks_data(const HloValue *marks)
{
	return marks->data;
}

/* A new reference to an array's marks, which are zeros if it has none. */
HloValue *marks_of(HloValue *array);

/* The greatest mark of an array that is below `limit`, or 0. */
NanMark marks_greatest_below(const HloValue *array, NanMark limit);

/* FP_NAN, FP_INFINITE, or FP_NORMAL for any finite element of a float or complex array. */
int element_class(const HloValue *array, int64_t i);

/* For each element of one leaf of the event's value, the greatest mark among the operands' elements that went
 * into it. Only those of elements that are not finite mean anything. A new reference. */
HloValue *marks_inherited(const HloEvalEvent *event, size_t leaf, HloEvalBudget budget);

#endif
