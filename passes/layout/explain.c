#include "passes/layout/explain.h"

#include "ir/graph/label.h"
#include "ir/graph/leaf.h"
#include "ir/graph/query.h"
#include "passes/layout/describe.h"
#include "passes/layout/state.h"

/* A branch's parameter takes its operand's layout when the copy goes inside. */
static StepNumber
taken_from_operand(const Trace *trace, const HloInstr *parameter, size_t leaf)
{
	const GArray *conversions = layout_record(trace)->conversions;
	for (guint i = 0; i < conversions->len; i++) {
		const Conversion *conversion = &g_array_index(conversions, Conversion, i);
		if (conversion->purpose == COPY_IN_BRANCH && conversion->step <= trace->cursor &&
		    conversion->copy->computation == parameter->computation && conversion->use.leaf == leaf)
			return conversion->has;
	}
	return 0;
}

StepNumber
layout_decision(const Trace *trace, const HloInstr *instr, size_t leaf)
{
	if (!layout_solves(trace, instr->computation->first))
		return 0;
	while (!layout_solves(trace, instr)) {
		const Conversion *conversion = layout_conversion(layout_record(trace), instr);
		if (conversion)
			return conversion->wanted;
		/* Beside copies, the run adds only tuples and get-tuple-elements. */
		HloLeaf source = hlo_leaf_passed_on((HloLeaf){ instr, leaf });
		instr = source.instr;
		leaf = source.leaf;
	}
	StepNumber taken = instr->op == HLO_PARAMETER ? taken_from_operand(trace, instr, leaf) : 0;
	return taken ? taken : layout_state(trace, instr, leaf).step;
}

static bool
only_hands_over(const LayoutEvent *event)
{
	return IS_ONE_OF(event->rule, RULE_TO_USE, RULE_FROM_USE, RULE_RESULT, RULE_SIGNATURE);
}

static bool
passes_elementwise(const Trace *trace, StepNumber step)
{
	LayoutRule rule = layout_event(trace, step)->rule;
	return (rule == RULE_KEEPS || rule == RULE_SIBLING) &&
	       hlo_instr_is_elementwise(trace_step(trace, step)->subject);
}

/* One sentence for the elementwise instructions from `first` on. Sets `end` to the step that follows them. */
static char *
summarize_elementwise(const Trace *trace, StepNumber first, StepNumber *end)
{
	const HloInstr *instr = trace_step(trace, first)->subject, *last = NULL;
	size_t count = 0;
	for (*end = first; passes_elementwise(trace, *end) || only_hands_over(layout_event(trace, *end));
	     *end = trace_step(trace, *end)->cause) {
		if (passes_elementwise(trace, *end) && trace_step(trace, *end)->subject != last) {
			last = trace_step(trace, *end)->subject;
			count++;
		}
	}
	const char *layout = layout_event(trace, first)->layout->text;
	if (count < 2)
		return g_strdup_printf("%s passes through %%%s, which is elementwise", layout, instr->name);
	return g_strdup_printf("%s passes through %zu elementwise instructions, %%%s to %%%s", layout, count,
	                       instr->name, last->name);
}

static Fact
fact_of_step(const Trace *trace, StepNumber step)
{
	const LayoutEvent *event = layout_event(trace, step);
	GString *text = g_string_new(NULL);
	layout_append_link(trace, step, text);
	json_t *fields =
	    json_pack("{s:I, s:i, s:o, s:o}", "step", (json_int_t)step, "round", event->round, "layout",
	              json_of_text(event->layout->text), "reason", json_of_text(text->str));
	return (Fact){ .instr = trace_step(trace, step)->subject,
		       .rule = layout_rules[event->rule].name,
		       .text = g_string_free(text, FALSE),
		       .fields = fields };
}

GArray *
layout_chain(const Trace *trace, StepNumber step)
{
	GArray *facts = facts_new();
	for (StepNumber summarized_until = 0; step; step = trace_step(trace, step)->cause) {
		Fact fact = fact_of_step(trace, step);
		summarized_until = step == summarized_until ? 0 : summarized_until;
		if (summarized_until || (facts->len && only_hands_over(layout_event(trace, step))))
			fact.weight = FACT_DETAIL;
		else if (facts->len && passes_elementwise(trace, step))
			fact.summary = summarize_elementwise(trace, step, &summarized_until);
		g_array_append_val(facts, fact);
	}
	return facts;
}

bool
layout_is_derived(const Trace *trace, StepNumber step)
{
	return !step || layout_event(trace, layout_source(trace, step))->rule != RULE_GUIDE;
}

bool
conversion_is_derived(const Trace *trace, const Conversion *conversion)
{
	return layout_is_derived(trace, conversion->has) && layout_is_derived(trace, conversion->wanted);
}

static void
append_source(GString *out, const Trace *trace, StepNumber step)
{
	StepNumber source = layout_source(trace, step);
	const TraceStep *origin = trace_step(trace, source);
	bool is_result = layout_event(trace, source)->position == AT_RESULT;
	g_string_append_printf(out, "%s (%s)", is_result ? "result" : hlo_instr_opcode_name(origin->subject),
	                       origin->rule);
}

char *
conversion_cause(const Trace *trace, const Conversion *conversion)
{
	if (!conversion->wanted)
		return g_strdup(conversion->purpose == COPY_FOR_SEND
		                    ? "a send needs its own buffer"
		                    : "a custom call overwrites its operand");
	GString *cause = g_string_new(NULL);
	append_source(cause, trace, conversion->has);
	append_source(g_string_append(cause, " meets "), trace, conversion->wanted);
	return g_string_free(cause, FALSE);
}
