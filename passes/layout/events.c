/* The steps that the solver leaves. */
#include "passes/layout/describe.h"
#include "passes/layout/solver.h"

static inline StepNumber
add_event(LayoutSolver *s, HloInstr *subject, StepNumber cause, LayoutEvent event)
{
	LayoutEvent *kept = hlo_arena_new(&rewrite_trace(s->rw)->arena, LayoutEvent, 1);
	*kept = event;
	kept->round = (uint8_t)s->round;
	return rewrite_event(s->rw, layout_rules[event.rule].name, subject, cause, (uintptr_t)kept);
}

inline StepNumber
solver_event(LayoutSolver *s, HloInstr *subject, StepNumber cause, LayoutEvent event)
{
	if (s->spread.layout) {
		add_event(s, s->spreading.instr, s->spread.step,
		          (LayoutEvent){ .rule = RULE_SPREAD,
		                         .layout = s->spread.layout,
		                         .position = s->spreading.position,
		                         .leaf = s->spreading.leaf,
		                         .number = s->eager->len + s->lazy->len - s->n_lazy_taken,
		                         .priority = s->spread.priority,
		                         .mandatory = s->spread.mandatory,
		                         .lazy = s->spread.lazy });
		s->spread.layout = NULL;
	}
	return add_event(s, subject, cause, event);
}

StepNumber
solver_decision(LayoutSolver *s, LayoutPlace place, const LayoutRequest *request, RequestOutcome outcome,
                StepNumber previous)
{
	return solver_event(s, place.instr, request->cause,
	                    (LayoutEvent){ .layout = request->layout,
	                                   .position = place.position,
	                                   .leaf = place.leaf,
	                                   .previous = previous,
	                                   .note = request->note,
	                                   .rule = (uint8_t)request->rule,
	                                   .outcome = (uint8_t)outcome,
	                                   .priority = priority_of(s, request),
	                                   .mandatory = request->mandatory,
	                                   .lazy = request->lazy,
	                                   .demoted = request->demoted });
}

StepNumber
solver_mention(LayoutSolver *s, LayoutPlace place, LayoutRequest request, StepNumber previous)
{
	request.mandatory = request.lazy = false;
	return solver_decision(s, place, &request, previous ? REQUEST_REPLACED : REQUEST_RECORDED, previous);
}

static void
append_with_source(const Trace *trace, StepNumber step, GString *out)
{
	layout_append_link(trace, step, g_string_append(out, "\n  "));
	StepNumber source = layout_source(trace, step);
	if (source != step)
		layout_append_link(trace, source, g_string_append(out, "\n    and "));
}

void
solver_clash(LayoutSolver *s, StepNumber held, StepNumber refused)
{
	if (s->failure)
		return;
	const Trace *trace = rewrite_trace(s->rw);
	g_autoptr(GString) both = g_string_new(NULL);
	append_with_source(trace, held, both);
	append_with_source(trace, refused, both);
	bool pinned = layout_event(trace, layout_source(trace, held))->rule == RULE_PIN ||
	              layout_event(trace, layout_source(trace, refused))->rule == RULE_PIN;
	hlo_set_error(&s->failure, "%s:%s\n%s",
	              pinned ? "a pin cannot hold" : "two layouts clash on a channel", both->str,
	              pinned ? "take it back with :unpin, or pin a user of the value instead"
	                     : "write one layout on both ends, or give them different channel ids");
}
