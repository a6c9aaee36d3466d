/* Where a NaN or an infinity starts. */
#include "repl/views/answers/running.h"

typedef struct {
	RevisionView *view;
	const HloDevices *devices;
} NanContext;

static const char *
words_non_finite(bool is_nan)
{
	return is_nan ? "a NaN" : "an infinity";
}

/* A function that is called from several lines has none of its own, but this run knows who called it. */
static HloProvenance
origin_source(RevisionView *view, const HloNanOrigin *origin)
{
	HloProvenance provenance = view_provenance(view, origin->instr);
	for (guint i = origin->callers->len; !provenance.stack && i-- > 0;) {
		provenance = view_provenance(view, g_array_index(origin->callers, HloCaller, i).instr);
		provenance.basis = HLO_FROM_CALLER;
	}
	return provenance;
}

/* " on replica 1, in iteration 4 of %loop, from train.py:6". The caller frees it. */
static char *
origin_place(const HloNanOrigin *origin, NanContext context)
{
	GString *place = g_string_new(NULL);
	if (hlo_devices_total(context.devices) > 1)
		hlo_device_append(g_string_append(place, " on "), context.devices, origin->device);
	for (guint i = 0; i < origin->callers->len; i++) {
		const HloCaller *caller = &g_array_index(origin->callers, HloCaller, i);
		if (caller->instr->op == HLO_WHILE)
			g_string_append_printf(place, ", in iteration %s of %s",
			                       words_number(caller->iteration).text,
			                       hlo_instr_label(caller->instr));
	}
	HloProvenance provenance = origin_source(context.view, origin);
	if (words_source(provenance))
		g_string_append_printf(place, ", from %s", words_source(provenance));
	if (provenance.phase)
		g_string_append_printf(place, ", in the %s",
		                       provenance.phase == HLO_PHASE_FORWARD ? "forward pass"
		                                                             : "backward pass");
	if (origin->instr->op == HLO_PARAMETER && !origin->callers->len && hlo_argument_name(origin->instr))
		g_string_append_printf(place, ", as the argument %s", hlo_argument_name(origin->instr));
	return g_string_free(place, FALSE);
}

static void
out_origin(Output *out, const HloNanOrigin *origin, NanContext context)
{
	const HloInstr *instr = origin->instr;
	const char *name = hlo_instr_label(instr);
	g_autofree char *place = origin_place(origin, context);
	out_styled(out, STYLE_WARNING, "%s %s %s%s\n", name,
	           origin->is_given ? "is the first to hold" : "is the first to make",
	           words_non_finite(origin->is_nan), place);
	out_instr(out, STYLE_PLAIN, "  ", instr);
	out_value(out, "  ", name, origin->value);
	for (size_t i = 0; i < instr->n_operands; i++) {
		out_value(out, "  ", hlo_instr_label(instr->operands[i]), origin->operands->pdata[i]);
	}
}

static bool
is_finite_result(const HloNanTrail *trail)
{
	return !trail->reaches_result && !trail->stopped;
}

static const HloNanOrigin *
last_origin(const HloNanTrail *trail)
{
	return trail->nan.instr ? &trail->nan : &trail->infinity;
}

static void
out_trail(Output *out, const HloNanTrail *trail, NanContext context)
{
	const HloNanOrigin *start = hlo_nan_trail_start(trail);
	if (!start) {
		out_text(out, "on these arguments, no instruction makes a NaN or an infinity\n");
		return;
	}
	if (is_finite_result(trail)) {
		const HloNanOrigin *made = last_origin(trail);
		g_autofree char *place = origin_place(made, context);
		out_text(out, "on these arguments, the result holds no NaN or infinity\n");
		out_text(out, "%s makes %s that does not reach it%s\n", hlo_instr_label(made->instr),
		         words_non_finite(made->is_nan), place);
		return;
	}
	out_origin(out, start, context);
	if (trail->nan.instr && trail->infinity.instr) {
		const HloNanOrigin *other = start->is_nan ? &trail->infinity : &trail->nan;
		g_autofree char *place = origin_place(other, context);
		out_text(out, "%s %s%s\n", hlo_instr_label(other->instr),
		         start->is_nan ? "holds the infinity that it is made from" : "turns it into a NaN",
		         place);
		out_instr(out, STYLE_PLAIN, "  ", other->instr);
	}
	if (trail->stopped)
		out_text(out, "whether it reaches the result is unknown: %s\n", trail->stopped->message);
}

static json_t *
json_of_origin(const HloNanOrigin *origin, NanContext context)
{
	if (!origin || !origin->instr)
		return json_null();
	json_t *operands = json_array(), *loops = json_array();
	for (size_t i = 0; i < origin->instr->n_operands; i++)
		json_array_append_new(operands, json_with_value(json_of_instr(origin->instr->operands[i]),
		                                                origin->operands->pdata[i]));
	for (guint i = 0; i < origin->callers->len; i++) {
		const HloCaller *caller = &g_array_index(origin->callers, HloCaller, i);
		if (caller->instr->op != HLO_WHILE)
			continue;
		json_t *loop = json_of_instr(caller->instr);
		json_object_set_new(loop, "iteration", json_integer(caller->iteration));
		json_array_append_new(loops, loop);
	}
	json_t *object = json_of_instr(origin->instr);
	json_add_source(object, origin_source(context.view, origin));
	json_int_t device = (json_int_t)origin->device, partitions = context.devices->partitions.n;
	json_object_update_new(object, json_pack("{s:I, s:I, s:b, s:o, s:o}", "replica", device / partitions,
	                                         "partition", device % partitions, "given", origin->is_given,
	                                         "loops", loops, "operands", operands));
	return json_with_value(object, origin->value);
}

static void
add_fields(Output *out, const HloNanTrail *trail, NanContext context)
{
	const HloNanOrigin *start = is_finite_result(trail) ? NULL : hlo_nan_trail_start(trail);
	out_field(out, "first_nan", json_of_origin(start, context));
	out_field(out, "becomes_nan",
	          json_of_origin(start == &trail->infinity ? &trail->nan : NULL, context));
	out_field(out, "given_infinity",
	          json_of_origin(start == &trail->nan ? &trail->infinity : NULL, context));
	out_field(out, "discarded", json_of_origin(start ? NULL : last_origin(trail), context));
	out_field(out, "stopped", json_of_text(trail->stopped ? trail->stopped->message : NULL));
}

void
out_nan_trail(Output *out, RevisionView *view, const HloNanTrail *trail, const HloDevices *devices)
{
	(out_is_json(out) ? add_fields : out_trail)(out, trail, (NanContext){ view, devices });
	note_subnormal(out, trail->subnormal);
}
