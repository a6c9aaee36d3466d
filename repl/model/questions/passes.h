/* What a step did, what a run of a pass did, and why a pass leaves something alone. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_PASSES_H
#define HLOSH_REPL_MODEL_QUESTIONS_PASSES_H

#include "ir/graph/changes.h"
#include "repl/model/table.h"

/* The trace of a paused pass, or NULL. Borrowed. */
const Trace *stepped_trace(Workspace *ws);

/* What `module` has of the last step's subject; NULL if the step removed it, or there is none or no trace. */
HloInstr *step_subject_in(const Trace *trace, const HloModule *module);

/* Of a step or a near miss. The caller frees it. */
char *step_reason(const Trace *trace, const TraceStep *step);

/* How often each rule occurs among some steps, in the order in which they first do. */
enum { RULE_GROUP_NAME, RULE_GROUP_SIZE };
Table *ask_rule_counts(const TraceStep *steps, size_t count);

typedef struct {
	StepNumber number;
	GArray *changes;           /* of HloChange, the subject's first */
	GPtrArray *before, *after; /* the first of them as lines to show; "" where there is no instruction */
} StepAnswer;

/* Leaves the module after the step. At most `n_lines` changes get lines, in brief if that shows the change.
 */
StepAnswer ask_step(Trace *trace, StepNumber number, size_t n_lines);
void step_answer_clear(StepAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StepAnswer, step_answer_clear)

typedef struct {
	const Trace *trace;
	int64_t revision;
	int64_t added, removed, left; /* instructions */
	bool changed;
} PassRunAnswer;

/* Of the trace that made the current revision. Leaves its cursor at the end. */
PassRunAnswer ask_pass_run(const Workspace *ws, Trace *trace);

typedef struct {
	const Trace *trace;
	const HloInstr *instr; /* NULL: the whole module */
	bool changes;
	StepNumber step; /* that changes the instruction, or 0 */
	char *reason; /* why the pass leaves it; NULL if it is rewritten, or near misses of its own say why */
	GArray *near_misses; /* of TraceStep; with a `reason`, those of the loop or call around it */
} WhyNotAnswer;

/* Of a trace whose cursor is at the end. */
WhyNotAnswer ask_why_not(const Trace *trace, const HloInstr *instr);
void why_not_answer_clear(WhyNotAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WhyNotAnswer, why_not_answer_clear)

#endif
