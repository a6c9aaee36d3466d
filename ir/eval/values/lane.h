/* Lanes let arithmetic be written once for each class of types, and not for each of the 32 types. A lane
 * is one element widened to a double, a 64-bit integer or a complex double. A kernel loads a run of
 * elements into lanes, works on those, and stores them, which rounds or wraps each to the result's type. A
 * double has over twice the bits of any narrower float, so + - * / and sqrt give the same bits as if they
 * had rounded once. */
#ifndef HLOSH_IR_EVAL_VALUES_LANE_H
#define HLOSH_IR_EVAL_VALUES_LANE_H

#include "ir/eval/values/value.h"
#include "ir/graph/module.h"
#include "ir/types/element.h"

#include <complex.h>

/* glibc defines it for GCC alone. */
#ifndef CMPLX
#define CMPLX(real, imaginary) __builtin_complex((double)(real), (double)(imaginary))
#endif

typedef union {
	double real;
	int64_t integer; /* pred too, and a u64 as its bits */
	double complex pair;
} Lane;

enum { LANES_AT_ONCE = 256 };

static inline bool
is_inexact(HloType type)
{
	return hlo_type_is_float(type) || hlo_type_is_complex(type);
}

/* `count` elements from element `first` on. */
void lanes_load(Lane *lanes, const HloValue *array, int64_t first, int64_t count);
void lanes_store(const Lane *lanes, HloValue *array, int64_t first, int64_t count);

/* Loads them as `type` would hold them but for rounding. */
void lanes_load_as(Lane *lanes, const HloValue *array, int64_t first, int64_t count, HloType type);

/* The same for all of an array. The caller frees it. */
Lane *lanes_of(const HloValue *array, HloType type);

/* One element of each of several arrays. */
static inline void
lanes_load_each(Lane *lanes, HloValue *const *arrays, size_t count, int64_t at)
{
	for (size_t i = 0; i < count; i++)
		lanes_load(&lanes[i], arrays[i], at, 1);
}

/* As `convert` does, but for the rounding or wrapping that storing adds. */
void lanes_convert(Lane *lanes, int64_t count, HloType from, HloType to);

/* Leaves what storing and loading would. */
void lane_round(Lane *lane, HloType type);

/* The same bits as another type of that width. */
Lane lane_reinterpreted(Lane lane, HloType from, HloType to);

/* Adds the products of the lanes of `a` and `b` to `sum`. */
void lanes_dot(Lane *sum, const Lane *a, const Lane *b, int64_t count, HloType type);

/* A new reference to the array, or a converted copy of it. */
HloValue *value_converted(HloValue *array, HloType type);

/* An elementwise instruction, ready to apply. */
typedef struct {
	const HloInstr *instr;
	HloType operand_type, result_type;
	HloDirection direction; /* of a compare */
	bool total_order;       /* likewise */
} LaneOp;

/* False if it is no such instruction, or not defined on its types. */
bool lane_op_prepare(const HloInstr *instr, LaneOp *op);
void lane_op_apply(const LaneOp *op, Lane *out, const Lane *const *operands, int64_t count);

/* Orders floats from -NaN to NaN, with -0 before 0. */
int64_t lane_total_order(double real);

/* arithmetic.c. The caller wraps an integer result to its type. */
double arithmetic_real(HloOpcode op, double x, double y, bool *defined);
double complex arithmetic_complex(HloOpcode op, double complex z, double complex w, bool *defined);
uint64_t arithmetic_integer(HloOpcode op, uint64_t a, uint64_t b, const HloTypeInfo *type, bool *defined);

#endif
