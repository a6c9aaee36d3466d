/* <complex.h>, with the CMPLX that glibc defines for GCC alone. */
#ifndef HLOSH_IR_EVAL_VALUES_COMPLEX_NUMBER_H
#define HLOSH_IR_EVAL_VALUES_COMPLEX_NUMBER_H

#include <complex.h>

#ifndef CMPLX
#define CMPLX(real, imaginary) __builtin_complex((double)(real), (double)(imaginary))
#endif

#endif
