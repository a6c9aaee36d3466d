/* The record of one run of a pass: its steps, and a cursor that moves the module along them. */
#ifndef HLOSH_PASSES_CORE_TRACE_H
#define HLOSH_PASSES_CORE_TRACE_H

#include <jansson.h>

#include "ir/graph/module.h"

typedef struct Pass Pass;

/* Steps are numbered from 1; 0 means none. */
typedef uint32_t StepNumber;

typedef struct {
	const char *rule;
	const char *reason;          /* NULL if the pass words it on demand: use trace_append_reason */
	HloInstr *subject;           /* NULL if the step concerns a whole computation, or the module */
	HloComputation *computation; /* may be NULL */
	StepNumber cause;
	uint32_t mark;   /* the journal's, after this step */
	uint64_t detail; /* the pass's own */
} TraceStep;

typedef struct {
	const Pass *pass;
	HloModule *module;
	json_t *inputs;

	TraceStep *steps;
	StepNumber n_steps;
	StepNumber cursor; /* how many steps are in force */
	GArray *declined;  /* of TraceStep: near misses, which are not steps */
	GString *summary;  /* what the pass says of its result; may be empty */

	void *state; /* what the pass keeps for later questions */
	GDestroyNotify free_state;
	HloArena arena;
	StepNumber capacity;
} Trace;

void trace_free(Trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)

/* Puts the module in its state after `cursor` steps. */
void trace_seek(Trace *trace, StepNumber cursor);

static inline const TraceStep *
trace_step(const Trace *trace, StepNumber number)
{
	return &trace->steps[number - 1];
}

/* The journal's mark after `cursor` steps, for hlo_journal_changes. */
static inline size_t
trace_mark(const Trace *trace, StepNumber cursor)
{
	return cursor ? trace_step(trace, cursor)->mark : 0;
}

static inline bool
trace_step_edits(const Trace *trace, StepNumber number)
{
	return trace_mark(trace, number) > trace_mark(trace, number - 1);
}

/* The step that made the edit at a journal position. */
StepNumber trace_step_of_edit(const Trace *trace, size_t edit);

void trace_append_reason(const Trace *trace, const TraceStep *step, GString *out);

#endif
