/* NumPy's .npy files. */
#ifndef HLOSH_IR_EVAL_VALUES_NPY_H
#define HLOSH_IR_EVAL_VALUES_NPY_H

#include "ir/base/error.h"
#include "ir/eval/values/value.h"

/* The array in a file's bytes, which errors call `name`. It must have the `wanted` sizes or, unless that is
 * NULL, those of `whole`. It is converted to that type if every element fits. `untyped` is set if the file
 * does not say which one-byte type it holds. */
HloValue *hlo_npy_parse(const char *name, GBytes *bytes, const HloShape *wanted, const HloShape *whole,
                        bool *untyped, GError **error);

/* Arrays of one shape; several are stacked along a first dimension. Floats that NumPy lacks become float32.
 */
GBytes *hlo_npy_bytes(HloValue *const *arrays, size_t count);

#endif
