/* Instructions that were fused, inlined or cloned. Fusing and inlining keep the flow of values, so the
 * operands of two instructions that correspond still do, once the walls of fusions and calls are looked
 * through. */
#include "history/match/matcher.h"
#include "ir/graph/query.h"

/* Calls that only pass a value on can nest to a path of exponential length. */
enum { MOST_WALLS = 200 };

/* The calls through which an instruction was reached. */
typedef struct Frame Frame;
struct Frame {
	const HloInstr *call;
	const Frame *outer;
};

typedef struct {
	HloInstr *instr;
	const Frame *frame; /* NULL where that is not known */
} Place;

typedef struct {
	Place before, after;
} Lead;

typedef struct {
	Matcher *matcher;
	const HloInstr **callers[2]; /* by Side and computation id; only where there is just one */
	GArray *leads;               /* of Lead: linked, with operands and callees yet to follow */
	HloArena frames;
} Tracer;

const HloInstr **
sole_callers(const HloModule *module)
{
	const HloInstr **callers = g_new0(const HloInstr *, hlo_module_computation_ids(module));
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			if (instr_wraps_computation(instr) && instr->called[0]->n_callers == 1)
				callers[instr->called[0]->id] = instr;
	return callers;
}

static Place
enter(Tracer *tracer, Place caller, HloInstr *inside)
{
	Frame *frame = hlo_arena_new(&tracer->frames, Frame, 1);
	*frame = (Frame){ caller.instr, caller.frame };
	return (Place){ inside, frame };
}

static bool
leave_by_parameter(const Tracer *tracer, Place *place)
{
	const HloInstr *parameter = place->instr;
	const Frame *frame = place->frame;
	const HloInstr *call =
	    frame ? frame->call
	          : tracer->callers[matcher_side(tracer->matcher, parameter)][parameter->computation->id];
	if (!call || !instr_wraps_computation(call) || parameter->parameter_number >= call->n_operands)
		return false;
	*place = (Place){ call->operands[parameter->parameter_number], frame ? frame->outer : NULL };
	return true;
}

HloInstr *
output_inside(const HloInstr *extraction)
{
	const HloInstr *call = extraction->operands[0];
	const HloInstr *root = instr_wraps_computation(call) ? call->called[0]->root : NULL;
	int64_t index = hlo_instr_int(extraction, HLO_ATTR_INDEX, -1);
	return root && root->op == HLO_TUPLE && index >= 0 && index < root->n_operands ? root->operands[index]
	                                                                               : NULL;
}

static bool
enter_by_output(Tracer *tracer, Place *place)
{
	HloInstr *inside = output_inside(place->instr);
	if (inside)
		*place = enter(tracer, (Place){ place->instr->operands[0], place->frame }, inside);
	return inside != NULL;
}

/* Moves to the instruction on the other side of a wall that gives the same value. */
static bool
pass_wall(Tracer *tracer, Place *place)
{
	if (place->instr->op == HLO_PARAMETER)
		return leave_by_parameter(tracer, place);
	if (place->instr->op == HLO_GET_TUPLE_ELEMENT)
		return enter_by_output(tracer, place);
	if (!instr_wraps_computation(place->instr))
		return false;
	*place = enter(tracer, *place, place->instr->called[0]->root);
	return true;
}

static bool
is_copy_of(const Matcher *matcher, const HloInstr *after, const HloInstr *before)
{
	const Matching *matching = matcher->matching;
	if (after->op == HLO_PARAMETER ||
	    matcher_print(matcher, before)->label != matcher_print(matcher, after)->label)
		return false;
	if (instr_wraps_computation(after) &&
	    !matcher_same_content(matcher, before->called[0], after->called[0]))
		return false;
	/* A second one beside the first was made anew. */
	return !matching->forward[before->id] ||
	       matching->computation_backward[after->computation->id] != before->computation;
}

/* The two give the same value. */
static void
follow(Tracer *tracer, Place before, Place after)
{
	HloInstr **source = tracer->matcher->matching->source;
	for (int walls = 0; walls < MOST_WALLS && source[after.instr->id] != before.instr; walls++) {
		bool is_new = !source[after.instr->id];
		if (is_new && is_copy_of(tracer->matcher, after.instr, before.instr)) {
			source[after.instr->id] = before.instr;
			g_array_append_vals(tracer->leads, &(Lead){ before, after }, 1);
			return;
		}
		if (pass_wall(tracer, &after))
			continue;
		bool was_inserted =
		    after.instr->n_operands && source[after.instr->operands[0]->id] == before.instr;
		if (!is_new || was_inserted || !pass_wall(tracer, &before))
			return;
	}
}

static void
follow_callees(Tracer *tracer, Lead lead, size_t index)
{
	Matching *matching = tracer->matcher->matching;
	const HloComputation *before = lead.before.instr->called[index],
	                     *after = lead.after.instr->called[index];
	bool is_clone = !matching->computation_backward[after->id] && !matching->source[after->root->id];
	for (size_t i = 0; is_clone && i < MIN(before->n_parameters, after->n_parameters); i++)
		matching->source[after->parameters[i]->id] = before->parameters[i];
	follow(tracer, enter(tracer, lead.before, before->root), enter(tracer, lead.after, after->root));
}

static void
follow_leads(Tracer *tracer)
{
	while (tracer->leads->len) {
		Lead lead = g_array_index(tracer->leads, Lead, tracer->leads->len - 1);
		g_array_set_size(tracer->leads, tracer->leads->len - 1);
		const HloInstr *before = lead.before.instr, *after = lead.after.instr;
		for (size_t i = 0; i < MIN(before->n_called, after->n_called); i++)
			follow_callees(tracer, lead, i);
		/* Such operands shift as the fusion grows; they are reached from inside it. */
		if (after->op == HLO_FUSION &&
		    !matcher_same_content(tracer->matcher, before->called[0], after->called[0]))
			continue;
		for (size_t i = 0; i < MIN(before->n_operands, after->n_operands); i++)
			follow(tracer, (Place){ before->operands[i], lead.before.frame },
			       (Place){ after->operands[i], lead.after.frame });
	}
}

static void
follow_pairs(Tracer *tracer)
{
	const Matcher *matcher = tracer->matcher;
	HLO_EACH_COMPUTATION (computation, matcher->matching->before) {
		const HloComputation *other = matcher->matching->computation_forward[computation->id];
		if (other)
			follow(tracer, (Place){ .instr = computation->root },
			       (Place){ .instr = other->root });
	}
	for (guint i = 0; i < matcher->paired->len; i++) {
		HloInstr *before = matcher->paired->pdata[i], *after = matcher->matching->forward[before->id];
		if (before->op == after->op)
			g_array_append_vals(tracer->leads, &(Lead){ { .instr = before }, { .instr = after } },
			                    1);
		follow_leads(tracer);
	}
	follow_leads(tracer);
}

/* An instruction that left its place and turns up elsewhere has moved; further copies of it are additions. */
static void
pair_moved(Matcher *matcher)
{
	HLO_EACH_COMPUTATION (computation, matcher->matching->after)
		HLO_EACH_INSTR (instr, computation)
			if (matcher->matching->source[instr->id])
				matcher_pair(matcher, matcher->matching->source[instr->id], instr);
}

void
match_moves(Matcher *matcher)
{
	const Matching *matching = matcher->matching;
	if (matcher->paired->len == matching->after->n_instrs)
		return;
	g_autofree const HloInstr **callers_before = sole_callers(matching->before);
	g_autofree const HloInstr **callers_after = sole_callers(matching->after);
	g_autoptr(GArray) leads = g_array_new(FALSE, FALSE, sizeof(Lead));
	Tracer tracer = { .matcher = matcher, .callers = { callers_before, callers_after }, .leads = leads };
	follow_pairs(&tracer);
	hlo_arena_clear(&tracer.frames);
	pair_moved(matcher);
}
