/* NumPy's .npy files. */
#ifndef HLOSH_IR_EVAL_NPY_H
#define HLOSH_IR_EVAL_NPY_H

#include "ir/error.h"
#include "ir/eval/value.h"

/* An array of the `wanted` shape. Integers and floats are converted if the file's type is another. */
HloValue *hlo_npy_read(const char *path, const HloShape *wanted, GError **error);

/* Arrays of one shape; several are stacked along a first dimension. Floats that NumPy lacks become float32.
 */
GBytes *hlo_npy_bytes(HloValue *const *arrays, size_t count);

#endif
