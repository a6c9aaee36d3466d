/* Instructions that were fused, inlined or cloned. Fusing and inlining keep the flow of values. So where two
 * instructions correspond, their operands do too, once each is followed across the boundaries of fusions and
 * calls. */
#include "history/match/matcher.h"
#include "ir/graph/metadata.h"
#include "ir/graph/query.h"

/* Calls that only pass a value on can nest to a path of exponential length. */
enum { MOST_CROSSINGS = 200 };

/* The calls through which an instruction was reached. */
typedef struct MoveFrame MoveFrame;
struct MoveFrame {
	const HloInstr *call;
	const MoveFrame *outer;
};

typedef struct {
	HloInstr *instr;
	const MoveFrame *frame; /* NULL where that is not known */
} InstrInCall;

typedef struct {
	InstrInCall before, after;
} MovedPair;

typedef struct {
	Matcher *matcher;
	GArray *pending; /* of MovedPair: found to correspond, with operands and callees yet to follow */
} MoveSearch;

const HloInstr *
sole_wrapper(const Matching *matching, const HloComputation *computation)
{
	const HloInstr *caller = matching_caller(matching, computation);
	return caller && instr_wraps_computation(caller) && computation->n_callers == 1 ? caller : NULL;
}

static InstrInCall
enter(MoveSearch *search, InstrInCall caller, HloInstr *inside)
{
	MoveFrame *frame = hlo_arena_new(search->matcher->scratch, MoveFrame, 1);
	*frame = (MoveFrame){ caller.instr, caller.frame };
	return (InstrInCall){ inside, frame };
}

HloInstr *
value_inside(const HloInstr *instr)
{
	if (instr_wraps_computation(instr))
		return instr->called[0]->root;
	if (instr->op != HLO_GET_TUPLE_ELEMENT || !instr_wraps_computation(instr->operands[0]))
		return NULL;
	const HloInstr *root = instr->operands[0]->called[0]->root;
	int64_t index = hlo_instr_int(instr, HLO_ATTR_INDEX, -1);
	return root->op == HLO_TUPLE && index >= 0 && index < root->n_operands ? root->operands[index] : NULL;
}

/* Moves to the instruction that gives the same value inside or outside a fusion or call. */
static bool
cross_boundary(MoveSearch *search, InstrInCall *place)
{
	HloInstr *instr = place->instr, *inside = value_inside(instr);
	const MoveFrame *frame = place->frame;
	if (inside) {
		HloInstr *entered = instr_wraps_computation(instr) ? instr : instr->operands[0];
		*place = enter(search, (InstrInCall){ entered, frame }, inside);
		return true;
	}
	const HloInstr *call =
	    frame ? frame->call : sole_wrapper(search->matcher->matching, instr->computation);
	if (instr->op != HLO_PARAMETER || !call || !instr_wraps_computation(call) ||
	    instr->parameter_number >= call->n_operands)
		return false;
	*place = (InstrInCall){ call->operands[instr->parameter_number], frame ? frame->outer : NULL };
	return true;
}

static bool
is_copy_of(const Matcher *matcher, const HloInstr *after, const HloInstr *before)
{
	const Matching *matching = matcher->matching;
	if (after->op == HLO_PARAMETER ||
	    fingerprint_of(matcher, before)->label != fingerprint_of(matcher, after)->label)
		return false;
	if (instr_wraps_computation(after) &&
	    !matcher_same_content(matcher, before->called[0], after->called[0]))
		return false;
	/* One that stands in the same computation as its original is new, and no copy. */
	return !matching->forward[before->id] ||
	       matching->computation_backward[after->computation->id] != before->computation;
}

/* The two give the same value. */
static void
follow(MoveSearch *search, InstrInCall before, InstrInCall after)
{
	HloInstr **source = search->matcher->matching->source;
	for (int crossings = 0; crossings < MOST_CROSSINGS && source[after.instr->id] != before.instr;
	     crossings++) {
		bool is_new = !source[after.instr->id];
		if (is_new && is_copy_of(search->matcher, after.instr, before.instr)) {
			source[after.instr->id] = before.instr;
			g_array_append_vals(search->pending, &(MovedPair){ before, after }, 1);
			return;
		}
		if (cross_boundary(search, &after))
			continue;
		bool was_inserted =
		    after.instr->n_operands && source[after.instr->operands[0]->id] == before.instr;
		if (!is_new || was_inserted || !cross_boundary(search, &before))
			return;
	}
}

static void
follow_callees(MoveSearch *search, MovedPair pair, size_t index)
{
	Matching *matching = search->matcher->matching;
	const HloComputation *before = pair.before.instr->called[index],
	                     *after = pair.after.instr->called[index];
	bool is_clone = !matching->computation_backward[after->id] && !matching->source[after->root->id];
	for (size_t i = 0; is_clone && i < MIN(before->n_parameters, after->n_parameters); i++)
		matching->source[after->parameters[i]->id] = before->parameters[i];
	follow(search, enter(search, pair.before, before->root), enter(search, pair.after, after->root));
}

static void
follow_pending(MoveSearch *search)
{
	while (search->pending->len) {
		MovedPair pair = g_array_index(search->pending, MovedPair, search->pending->len - 1);
		g_array_set_size(search->pending, search->pending->len - 1);
		const HloInstr *before = pair.before.instr, *after = pair.after.instr;
		for (size_t i = 0; i < MIN(before->n_called, after->n_called); i++)
			follow_callees(search, pair, i);
		/* A fusion that grew has other operands; they are reached through its parameters. */
		if (after->op == HLO_FUSION &&
		    !matcher_same_content(search->matcher, before->called[0], after->called[0]))
			continue;
		for (size_t i = 0; i < MIN(before->n_operands, after->n_operands); i++)
			follow(search, (InstrInCall){ before->operands[i], pair.before.frame },
			       (InstrInCall){ after->operands[i], pair.after.frame });
	}
}

static void
follow_pairs(MoveSearch *search)
{
	const Matcher *matcher = search->matcher;
	HLO_EACH_COMPUTATION (computation, matcher->matching->before) {
		const HloComputation *other = matcher->matching->computation_forward[computation->id];
		if (other)
			follow(search, (InstrInCall){ .instr = computation->root },
			       (InstrInCall){ .instr = other->root });
	}
	for (guint i = 0; i < matcher->paired->len; i++) {
		HloInstr *before = matcher->paired->pdata[i], *after = matcher->matching->forward[before->id];
		if (before->op == after->op)
			g_array_append_vals(search->pending,
			                    &(MovedPair){ { .instr = before }, { .instr = after } }, 1);
		follow_pending(search);
	}
	follow_pending(search);
}

/* The operation and the source line. Inlining puts the caller's scope before an op_name, so only its end
 * counts. */
static uint64_t
hash_of_origin(const HloInstr *instr)
{
	HloMetadata metadata = hlo_instr_metadata(instr);
	if (!metadata.op_name || !metadata.source.line)
		return 0;
	const char *slash = strrchr(metadata.op_name, '/');
	uint64_t hash = hlo_hash_mix(g_str_hash(slash ? slash + 1 : metadata.op_name), instr->op);
	hash = hlo_hash_mix(hash, (uintptr_t)instr->shape->plain);
	return hlo_hash_mix(hlo_hash_mix(hash, (uintptr_t)metadata.source.file),
	                    (uint64_t)metadata.source.line);
}

/* Where one revision both inlined a call and rewrote what was around it, no edge leads to the inlined
 * instructions. */
static void
follow_origins(MoveSearch *search)
{
	const Matching *matching = search->matcher->matching;
	g_auto(Buckets) buckets = { 0 };
	HLO_EACH_COMPUTATION (computation, matching->before)
		if (!matching->computation_forward[computation->id])
			HLO_EACH_INSTR (instr, computation)
				if (hash_of_origin(instr))
					buckets_add(&buckets, BEFORE, hash_of_origin(instr), instr);
	if (!buckets.first)
		return;
	HLO_EACH_COMPUTATION (computation, matching->after)
		HLO_EACH_INSTR (instr, computation)
			if (hash_of_origin(instr))
				buckets_add(&buckets, AFTER, hash_of_origin(instr), instr);
	for (const Bucket *bucket = buckets.first; bucket; bucket = bucket->next) {
		if (!bucket_is_pair(bucket))
			continue;
		HloInstr *before = bucket->items[BEFORE]->data, *after = bucket->items[AFTER]->data;
		if (!matching->source[after->id] && !matching->forward[before->id]) {
			matching->source[after->id] = before;
			g_array_append_vals(search->pending,
			                    &(MovedPair){ { .instr = before }, { .instr = after } }, 1);
		}
	}
	follow_pending(search);
}

void
match_moves(Matcher *matcher)
{
	const Matching *matching = matcher->matching;
	if (matcher->paired->len == matching->after->n_instrs)
		return;
	g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(MovedPair));
	MoveSearch search = { matcher, pending };
	follow_pairs(&search);
	follow_origins(&search);
	/* An instruction that left its place and turns up elsewhere has moved; further copies are additions.
	 */
	HLO_EACH_COMPUTATION (computation, matching->after)
		HLO_EACH_INSTR (instr, computation)
			if (matching->source[instr->id])
				matcher_pair(matcher, matching->source[instr->id], instr);
}
