/* Sliding windows. */
#ifndef HLOSH_IR_VERIFY_INFER_WINDOW_H
#define HLOSH_IR_VERIFY_INFER_WINDOW_H

#include "ir/verify/infer/result.h"

/* The instruction's window, if it has `rank` dimensions, each with a positive size, stride and dilations. */
bool expect_window(const HloInstr *instr, size_t rank, HloWindow *window, GError **error);

/* Appends the number of places that one dimension of a window takes along a dimension of `array`. */
void sizes_add_window_places(Sizes *sizes, const HloWindowDim *window, const HloShape *array,
                             size_t dimension);

#endif
