/* Carries out a plan of concat motion, in steps that each keep the loop's meaning. */
#ifndef HLOSH_PASSES_LOOPS_CONCAT_REWRITE_H
#define HLOSH_PASSES_LOOPS_CONCAT_REWRITE_H

#include "passes/loops/concat_groups.h"

/* The loop must have its body and condition to itself. The pieces' old state elements are left unchanging and
 * unread, for simplify-while-loops to drop. */
void concat_rewrite(Rewrite *rw, ConcatPlan *plan);

#endif
