#include "repl/commands/eval_nan.h"

#include "ir/eval/check/check.h"
#include "ir/eval/summary.h"
#include "repl/words.h"

typedef struct {
	Output *out;
	const HloDevices *devices;
	bool found;
	const HloInstr *given; /* the first constant or argument that held a NaN already */
} Search;

/* The others only hand on what is written in the module, or made by an instruction that is looked at itself.
 */
static bool
computes(const HloInstr *instr)
{
	switch (instr->op) {
	case HLO_TUPLE:
	case HLO_GET_TUPLE_ELEMENT:
	case HLO_CALL:
	case HLO_FUSION:
	case HLO_WHILE:
	case HLO_CONDITIONAL:
	case HLO_RECV_DONE: return false;
	default: return instr->n_operands && !hlo_op_is(instr->op, HLO_OP_FINISHES);
	}
}

/* "a NaN", "an infinity" or NULL. Masks hold -inf on purpose, so a NaN made from those counts too. */
static const char *
what_it_made(const HloEvalEvent *event)
{
	HloSummary made = hlo_value_summary(event->value);
	size_t n_nan = 0, n_infinite = 0;
	for (size_t i = 0; (made.n_nan || made.n_infinite) && i < event->instr->n_operands; i++) {
		HloSummary operand = hlo_value_summary(event->operands[i]);
		n_nan += operand.n_nan;
		n_infinite += operand.n_infinite;
	}
	if (made.n_nan && !n_nan)
		return "a NaN";
	return made.n_infinite && !n_nan && !n_infinite ? "an infinity" : NULL;
}

static void
report(const Search *search, const HloEvalEvent *event, const char *made)
{
	Output *out = search->out;
	const HloInstr *instr = event->instr;
	g_autofree char *name = words_instr_name(instr), *source = words_source_line(instr);
	g_autofree char *where = hlo_device_phrase(search->devices, event->device);
	out_styled(out, STYLE_WARNING, "%s is the first to make %s%s%s%s\n", name, made, where,
	           source ? ", from " : "", source ? source : "");
	out_instr(out, STYLE_PLAIN, "  ", instr);
	out_value(out, "  ", name, event->value);
	json_t *operands = json_array();
	for (size_t i = 0; i < instr->n_operands; i++) {
		g_autofree char *operand = words_instr_name(instr->operands[i]);
		out_value(out, "  ", operand, event->operands[i]);
		if (out_is_json(out))
			json_array_append_new(
			    operands, json_with_value(json_of_instr(instr->operands[i]), event->operands[i]));
	}
	json_t *first = json_of_instr(instr);
	json_int_t device = (json_int_t)event->device, partitions = search->devices->partitions.n;
	json_object_update_new(first, json_pack("{s:I, s:I, s:o, s:o}", "replica", device / partitions,
	                                        "partition", device % partitions, "source",
	                                        json_of_text(source), "operands", operands));
	out_field(out, "first_nan", out_is_json(out) ? json_with_value(first, event->value) : first);
}

static bool
look(const HloEvalEvent *event, void *data)
{
	Search *search = data;
	const HloInstr *instr = event->instr;
	bool is_given =
	    instr->op == HLO_CONSTANT ||
	    (instr->op == HLO_PARAMETER && instr->computation == instr->computation->module->entry);
	if (is_given && !search->given && hlo_value_summary(event->value).n_nan)
		search->given = instr;
	const char *made = computes(instr) ? what_it_made(event) : NULL;
	if (made)
		report(search, event, made);
	search->found = made != NULL;
	return !search->found;
}

bool
eval_first_nan(const Call *call, HloEvalOptions options, const HloDevices *devices, GError **error)
{
	Search search = { .out = call->out, .devices = devices };
	options.observe = look;
	options.data = &search;
	g_autoptr(HloEvaluation) evaluation = hlo_evaluate(call->module, &options, error);
	if (!evaluation || search.found)
		return evaluation != NULL;
	out_text(call->out, "on these arguments, no instruction makes a NaN or an infinity\n");
	if (search.given)
		out_text(call->out, "but %%%s holds a NaN from the start\n", search.given->name);
	out_field(call->out, "first_nan", json_null());
	return true;
}
