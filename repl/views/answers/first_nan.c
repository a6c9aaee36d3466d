/* Where a NaN or an infinity starts. */
#include "repl/views/answers/running.h"

static const char *
words_non_finite(bool is_nan)
{
	return is_nan ? "a NaN" : "an infinity";
}

/* Its own line, or else that of the nearest caller with one. The caller frees it. */
static char *
origin_source(const HloNanOrigin *origin)
{
	char *source = hlo_source_label(origin->instr);
	for (guint i = origin->callers->len; !source && i-- > 0;)
		source = hlo_source_label(g_array_index(origin->callers, HloCaller, i).instr);
	return source;
}

/* " on replica 1, in iteration 4 of %loop, from train.py:6". The caller frees it. */
static char *
origin_place(const HloNanOrigin *origin, const HloDevices *devices)
{
	GString *place = g_string_new(NULL);
	if (hlo_devices_total(devices) > 1)
		hlo_device_append(g_string_append(place, " on "), devices, origin->device);
	for (guint i = 0; i < origin->callers->len; i++) {
		const HloCaller *caller = &g_array_index(origin->callers, HloCaller, i);
		if (caller->instr->op == HLO_WHILE)
			g_string_append_printf(place, ", in iteration %s of %s",
			                       words_number(caller->iteration).text,
			                       hlo_instr_label(caller->instr));
	}
	g_autofree char *source = origin_source(origin);
	if (source)
		g_string_append_printf(place, ", from %s", source);
	return g_string_free(place, FALSE);
}

static void
out_origin(Output *out, const HloNanOrigin *origin, const HloDevices *devices)
{
	const HloInstr *instr = origin->instr;
	const char *name = hlo_instr_label(instr);
	g_autofree char *place = origin_place(origin, devices);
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
out_trail(Output *out, const HloNanTrail *trail, const HloDevices *devices)
{
	const HloNanOrigin *start = hlo_nan_trail_start(trail);
	if (!start) {
		out_text(out, "on these arguments, no instruction makes a NaN or an infinity\n");
		return;
	}
	if (is_finite_result(trail)) {
		const HloNanOrigin *made = last_origin(trail);
		g_autofree char *place = origin_place(made, devices);
		out_text(out, "on these arguments, the result holds no NaN or infinity\n");
		out_text(out, "%s makes %s that does not reach it%s\n", hlo_instr_label(made->instr),
		         words_non_finite(made->is_nan), place);
		return;
	}
	out_origin(out, start, devices);
	if (trail->nan.instr && trail->infinity.instr) {
		const HloNanOrigin *other = start->is_nan ? &trail->infinity : &trail->nan;
		g_autofree char *place = origin_place(other, devices);
		out_text(out, "%s %s%s\n", hlo_instr_label(other->instr),
		         start->is_nan ? "holds the infinity that it is made from" : "turns it into a NaN",
		         place);
		out_instr(out, STYLE_PLAIN, "  ", other->instr);
	}
	if (trail->stopped)
		out_text(out, "whether it reaches the result is unknown: %s\n", trail->stopped->message);
}

static json_t *
json_of_origin(const HloNanOrigin *origin, const HloDevices *devices)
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
	g_autofree char *source = origin_source(origin);
	json_int_t device = (json_int_t)origin->device, partitions = devices->partitions.n;
	json_object_update_new(object,
	                       json_pack("{s:I, s:I, s:o, s:b, s:o, s:o}", "replica", device / partitions,
	                                 "partition", device % partitions, "source", json_of_text(source),
	                                 "given", origin->is_given, "loops", loops, "operands", operands));
	return json_with_value(object, origin->value);
}

static void
add_fields(Output *out, const HloNanTrail *trail, const HloDevices *devices)
{
	const HloNanOrigin *start = is_finite_result(trail) ? NULL : hlo_nan_trail_start(trail);
	out_field(out, "first_nan", json_of_origin(start, devices));
	out_field(out, "becomes_nan",
	          json_of_origin(start == &trail->infinity ? &trail->nan : NULL, devices));
	out_field(out, "given_infinity",
	          json_of_origin(start == &trail->nan ? &trail->infinity : NULL, devices));
	out_field(out, "discarded", json_of_origin(start ? NULL : last_origin(trail), devices));
	out_field(out, "stopped", json_of_text(trail->stopped ? trail->stopped->message : NULL));
}

void
out_nan_trail(Output *out, const HloNanTrail *trail, const HloDevices *devices)
{
	(out_is_json(out) ? add_fields : out_trail)(out, trail, devices);
	note_subnormal(out, trail->subnormal);
}
