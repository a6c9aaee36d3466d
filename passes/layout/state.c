#include "passes/layout/state.h"

bool
layout_solves(const Trace *trace, const HloInstr *instr)
{
	return buffers_cover(&layout_record(trace)->buffers, instr);
}

LeafState
layout_state(const Trace *trace, const HloInstr *instr, size_t leaf)
{
	const LayoutRecord *record = layout_record(trace);
	const LogicalBuffer *buffer = buffer_behind(&record->buffers, instr, leaf);
	if (!is_ordered(buffer->shape))
		return (LeafState){ .layout = buffer->shape->layout };
	StepNumber step = buffer->latest, again = record->second_round[instr->computation->id];
	while (step > trace->cursor)
		step = layout_event(trace, step)->previous;
	if (!step || (step < again && again <= trace->cursor))
		return (LeafState){ 0 };
	const LayoutEvent *event = layout_event(trace, step);
	return (LeafState){ event->layout, step, event->mandatory };
}

bool
layout_mark(const Trace *trace, const HloInstr *instr, GString *group, GString *text)
{
	if (layout_conversion(layout_record(trace), instr)) {
		g_string_append(group, "added copy");
		return true;
	}
	if (!layout_solves(trace, instr) || !has_ordered_leaf(instr->shape))
		return false;
	size_t n_decided = 0, n_open = 0;
	for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++) {
		if (!is_ordered(hlo_shape_leaf(instr->shape, leaf)))
			continue;
		LeafState state = layout_state(trace, instr, leaf);
		*(state.layout ? &n_decided : &n_open) += 1;
		if (state.layout && !hlo_shape_is_tuple(instr->shape))
			g_string_append_printf(text, "%s (%s)", state.layout->text,
			                       state.mandatory ? "mandatory" : "optional");
	}
	g_string_append(group, n_open == 0 ? "decided" : n_decided ? "partly decided" : "undecided");
	if (hlo_shape_is_tuple(instr->shape))
		g_string_append_printf(text, "%zu of %zu decided", n_decided, n_decided + n_open);
	else if (n_open)
		g_string_append(text, "undecided");
	return true;
}
