#include "passes/layout/describe.h"

#include "ir/graph/query.h"
#include "ir/types/layout_words.h"

enum { MOST_LEAVES_NAMED = 6 };

StepNumber
layout_source(const Trace *trace, StepNumber step)
{
	while (trace_step(trace, step)->cause)
		step = trace_step(trace, step)->cause;
	return step;
}

void
layout_append_leaf_name(GString *out, const HloInstr *instr, size_t leaf)
{
	g_string_append_printf(out, "%%%s", instr->name);
	hlo_leaf_index_append(out, instr->shape, leaf);
}

static void
append_reason(const HloInstr *subject, const LayoutEvent *event, GString *out)
{
	const char *fact = event->note ? event->note : hlo_instr_opcode_name(subject);
	g_autoptr(GString) reason = g_string_new(layout_rules[event->rule].reason);
	g_string_replace(reason, "%s", fact, 1);
	g_string_append(out, reason->str);
}

/* "operand 1", "the result{2}"; a buffer is "it", or "element {2}". */
static void
append_place(GString *out, const HloInstr *instr, int32_t position, size_t leaf)
{
	if (position >= 0)
		g_string_append_printf(out, "operand %" PRId32, position);
	else if (position == AT_RESULT)
		g_string_append(out, "the result");
	else if (position == AT_PARAMETER)
		g_string_append_printf(out, "parameter %" PRId64, instr->parameter_number);
	else if (position == AT_CHANNEL)
		g_string_append(out, "its channel");
	else
		g_string_append(out, hlo_shape_is_tuple(instr->shape) ? "element " : "it");
	if (position != AT_CHANNEL)
		hlo_leaf_index_append(out, position >= 0 ? instr->operands[position]->shape : instr->shape,
		                      leaf);
}

void
layout_append_link(const Trace *trace, StepNumber step, GString *out)
{
	const LayoutEvent *event = layout_event(trace, step);
	const HloInstr *instr = trace_step(trace, step)->subject;
	if (event->position == AT_BUFFER) {
		layout_append_leaf_name(out, instr, event->leaf);
		g_string_append(out, " is ");
	} else {
		bool of_signature = event->position == AT_PARAMETER || event->position == AT_RESULT;
		g_string_append_printf(out, "%%%s %s ", of_signature ? instr->computation->name : instr->name,
		                       event->position >= 0 ? "wants" : "has");
		append_place(out, instr, event->position, event->leaf);
		g_string_append(out, " in ");
	}
	g_string_append_printf(out, "%s: ", event->layout->text);
	append_reason(instr, event, out);
}

static void
append_strength(const LayoutEvent *event, GString *out)
{
	g_string_append_printf(out, " (%s%s", event->mandatory ? "mandatory" : "optional",
	                       event->lazy ? ", lazy" : "");
	if (event->priority != (int8_t)event->round)
		g_string_append_printf(out, ", %spriority %d", event->demoted ? "demoted to " : "",
		                       event->priority);
	g_string_append_c(out, ')');
}

static void
append_outcome(const Trace *trace, const LayoutEvent *event, GString *out)
{
	static const char *const verdicts[] = {
		[REQUEST_STRENGTHENED] = "this strengthens",
		[REQUEST_REPLACED] = "this replaces",
		[REQUEST_REFUSED_OPTIONAL] = "an optional constraint cannot replace",
		[REQUEST_REFUSED_PRIORITY] = "its priority is below that of",
		[REQUEST_REFUSED_LOCKED] = "a pin or a channel locks",
	};
	if (event->outcome == REQUEST_REFUSED_GUIDE)
		g_string_append(out, "; the guide says otherwise");
	else if (event->outcome != REQUEST_RECORDED)
		g_string_append_printf(out, "; %s the %s of step %" PRIu32, verdicts[event->outcome],
		                       layout_event(trace, event->previous)->layout->text, event->previous);
}

static void
describe_request(const Trace *trace, const HloInstr *subject, const LayoutEvent *event, GString *out)
{
	append_place(out, subject, event->position, event->leaf);
	g_string_append_printf(out, " %s %s", event->outcome > REQUEST_REPLACED ? "refuses" : "gets",
	                       event->layout->text);
	if (event->position >= AT_BUFFER)
		append_strength(event, out);
	append_reason(subject, event, g_string_append(out, ": "));
	append_outcome(trace, event, out);
}

static void
describe_assignment(const HloInstr *subject, const LayoutEvent *event, GString *out)
{
	if (!event->layout) {
		g_string_append(out,
		                "it keeps its order, and takes the tiles and the like that came with it");
		return;
	}
	append_place(out, subject, AT_BUFFER, event->leaf);
	g_string_append_printf(out, " is written as %s%s", event->layout->text,
	                       subject->op == HLO_CONSTANT ? ", and its data is stored so, with no copy"
	                                                   : "");
}

static void
append_copied_leaves(const GArray *conversions, guint first, const HloShape *tuple, GString *out)
{
	StepNumber step = g_array_index(conversions, Conversion, first).step;
	size_t count = 0;
	for (guint i = first; i < conversions->len && g_array_index(conversions, Conversion, i).step == step;
	     i++) {
		if (count++ >= MOST_LEAVES_NAMED)
			continue;
		g_string_append(out, i > first ? ", " : "; copied: ");
		hlo_leaf_index_append(out, tuple, g_array_index(conversions, Conversion, i).use.leaf);
	}
	if (count > MOST_LEAVES_NAMED)
		g_string_append_printf(out, " and %zu more", count - MOST_LEAVES_NAMED);
	g_string_append_printf(out, "; leaves passed on as they are: %zu", tuple->n_leaves - count);
}

static void
describe_conversion(const Trace *trace, const LayoutEvent *event, GString *out)
{
	const GArray *conversions = layout_record(trace)->conversions;
	const Conversion *conversion = &g_array_index(conversions, Conversion, event->number);
	LayoutPlace use = conversion->use;
	if (!conversion->wanted) {
		g_string_append_printf(out, "%%%s gets a private copy of operand %" PRId32 ", since %s",
		                       use.instr->name, use.position,
		                       conversion->purpose == COPY_FOR_SEND ? "a send holds on to its data"
		                                                            : "its output overwrites it");
		return;
	}
	g_string_append_printf(out, "%%%s wants ",
	                       use.position < 0 ? use.instr->computation->name : use.instr->name);
	append_place(out, use.instr, use.position, use.leaf);
	g_string_append_printf(out, " in %s, and it is %s",
	                       layout_event(trace, conversion->wanted)->layout->text,
	                       layout_event(trace, conversion->has)->layout->text);
	const HloShape *shape =
	    use.position < 0 ? use.instr->shape : use.instr->operands[use.position]->shape;
	if (hlo_shape_is_tuple(shape))
		append_copied_leaves(conversions, event->number, shape, out);
	if (conversion->purpose == COPY_IN_BRANCH)
		g_string_append(out, "; nothing else reads it, so the copy goes inside the branch");
}

void
layout_describe(const Trace *trace, const TraceStep *step, GString *out)
{
	const LayoutEvent *event = layout_event_of(step);
	if (event->rule == RULE_ASSIGN) {
		describe_assignment(step->subject, event, out);
	} else if (event->rule == RULE_CONVERT) {
		describe_conversion(trace, event, out);
	} else if (layout_rules[event->rule].kind != KIND_NOTE) {
		describe_request(trace, step->subject, event, out);
	} else if (event->rule == RULE_SPREAD) {
		g_string_append_printf(out, "%s on ", event->layout->text);
		append_place(out, step->subject, event->position, event->leaf);
		append_strength(event, out);
		g_string_append_printf(out, " is propagated, with %" PRIu32 " more waiting", event->number);
	} else {
		g_string_append_printf(out, "%s stops at ", event->layout->text);
		append_place(out, step->subject, event->position, event->leaf);
		append_reason(step->subject, event, g_string_append(out, ": "));
	}
}
