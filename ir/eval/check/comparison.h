/* The runs of two modules on one set of arguments, side by side: their outputs, and their inner values. */
#ifndef HLOSH_IR_EVAL_CHECK_COMPARISON_H
#define HLOSH_IR_EVAL_CHECK_COMPARISON_H

#include "ir/eval/check/compare.h"
#include "ir/eval/check/counterparts.h"
#include "ir/eval/check/recording.h"

typedef struct {
	const HloModule *module; /* the second */
	const Counterpart *counterparts;
	const Recording *before, *after;
	ArrayPair *outputs; /* one for each of `before->outputs` */
	GArray *inner;      /* private */
} RunComparison;

/* NULL if the two runs gave outputs of the same number and shapes; otherwise how they did not. */
char *runs_differ_in_form(const Recording *before, const Recording *after);

/* For two runs that do not. */
RunComparison run_comparison_new(const HloModule *after_module, const Counterpart *counterparts,
                                 const Recording *before, const Recording *after, bool extreme);
void run_comparison_clear(RunComparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunComparison, run_comparison_clear)

/* Takes in a jittered run of the first module. */
void run_comparison_add_jittered(RunComparison *comparison, const Recording *jittered);

/* The worst closeness of any output, and of any inner value. */
Closeness run_comparison_of_outputs(const RunComparison *comparison);
Closeness run_comparison_of_inner(const RunComparison *comparison);

/* Appends "result[1] is 3, where it was 2" for the output that agrees least. */
void run_comparison_append_output(GString *out, const RunComparison *comparison);

/* These three give an instruction of the second module, or NULL, and append how its value differs. */

/* The first value to differ, if its instruction was edited. */
const HloInstr *run_comparison_culprit(const RunComparison *comparison, GString *how);

/* The only edited instruction, if the edit changed its value. Any change of an output then comes from it,
 * however small, since all else rounds as it did. */
const HloInstr *run_comparison_only_edit(const RunComparison *comparison, GString *how);

/* A value that differs where an unchanged user does not: a sum that is too large, a select that takes its
 * other side. Other arguments might let the difference through. */
const HloInstr *run_comparison_hidden(const RunComparison *comparison, GString *how);

#endif
