/* Running a program that XLA compiled, and finding the pass that makes its result wrong. */
#ifndef HLOSH_REPL_MODEL_XLA_RUN_H
#define HLOSH_REPL_MODEL_XLA_RUN_H

#include "repl/model/xla/compile.h"

/* Compiles it, unless the evaluator cannot run it. Sets `error` unless the verdict is HLO_SAME. */
HloCheck xla_check(XlaProgram *program, const HloEvalOptions *options, const char *also_disabled,
                   GError **error);

/* Runs what was compiled last under the profiler, which writes to the folder. */
bool xla_profile(XlaProgram *program, const HloEvalOptions *options, int64_t n_steps, const XlaFolder *folder,
                 GError **error);

/* Fails for a module that XLA cannot run from here, or that would call code outside it. */
bool xla_require_runnable(const XlaProgram *program, GError **error);

typedef struct {
	GPtrArray
	    *menders; /* the passes without any one of which the result is right; interned, as are the next */
	GPtrArray *required; /* those that were not tried, or without which XLA fails */
	guint n_tried;
	const Revision *first_wrong; /* the first snapshot that hlosh's evaluator finds wrong, or NULL */
	bool end_is_right;           /* it finds the last one right */
} XlaCulprit;

/* The result must differ, and `end` be the last snapshot of a compilation. Clear the answer in any case. */
bool xla_find_culprit(XlaProgram *program, Revision *end, const HloEvalOptions *options, XlaCulprit *answer,
                      GError **error);
void xla_culprit_clear(XlaCulprit *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(XlaCulprit, xla_culprit_clear)

#endif
