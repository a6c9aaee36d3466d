/* What a module computes, and whether two compute the same. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_RUNNING_H
#define HLOSH_REPL_MODEL_QUESTIONS_RUNNING_H

#include "ir/eval/check/check.h"
#include "repl/model/resolve.h"
#include "repl/model/view.h"

/* The device counts, the budget and the backend's arithmetic, from the settings and the current module. */
HloEvalOptions workspace_eval_options(Workspace *ws);

typedef struct {
	LeafChoice leaves;
	HloEvaluation *evaluation; /* whose results are those leaves */
	bool may_run_again;        /* so its value is only the first of several */
} ValueAnswer;

/* The leaves are of the options' target, or else of the result. */
bool ask_value(RevisionView *view, LeafChoice leaves, const HloEvalOptions *options, ValueAnswer *answer,
               GError **error);
void value_answer_clear(ValueAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ValueAnswer, value_answer_clear)

/* On one device a collective changes nothing, so a run would not show what the program computes. */
bool lacks_device_count(const HloModule *module, const HloDevices *devices);

/* These two set `error` unless the verdict is HLO_SAME. The second holds the replication analysis to a run,
 * and counts its comparisons. */
HloCheck ask_same(Workspace *ws, const ModulePair *pair, const HloEvalOptions *options, GError **error);
HloCheck ask_claims_hold(RevisionView *view, const HloEvalOptions *options, size_t *n_compared,
                         GError **error);

#endif
