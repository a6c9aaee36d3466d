/* Membership in a short list, such as of opcodes. */
#ifndef HLOSH_IR_BASE_ONE_OF_H
#define HLOSH_IR_BASE_ONE_OF_H

#include "ir/base/arena.h"

#define IS_ONE_OF(value, ...)                                                                                \
	(hlo_ints_find(                                                                                      \
	     (HloInts){ (const int64_t[]){ __VA_ARGS__ }, G_N_ELEMENTS(((int64_t[]){ __VA_ARGS__ })) },      \
	     value) >= 0)

#endif
