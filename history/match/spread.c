/* Pairing the neighbours of pairs. A weaker rule is tried only when the stronger ones find nothing more. */
#include "history/match/matcher.h"
#include "ir/graph/query.h"

/* The users of a value that has more are paired only by their hashes. */
enum { MOST_USERS_SEARCHED = 64 };

typedef enum {
	SAME_UPSTREAM,
	SAME_NEIGHBOURS,
	SAME_LABEL,
	SAME_OPCODE,
	SAME_SHAPE_AND_OPERANDS,
	SAME_SHAPE_AND_USE,
} InstrLikeness;

void
matcher_pair(Matcher *matcher, HloInstr *before, HloInstr *after)
{
	Matching *matching = matcher->matching;
	if (matching->forward[before->id] || matching->backward[after->id])
		return;
	matching->forward[before->id] = after;
	matching->backward[after->id] = matching->source[after->id] = before;
	g_ptr_array_add(matcher->fresh, before);
	for (size_t i = 0; i < before->n_uses; i++) {
		HloInstr *user = before->uses[i].user;
		if (++matcher->paired_operands[user->id] == user->n_operands && !matching->forward[user->id])
			g_ptr_array_add(matcher->ready, user);
	}
}

/* `other` may be of either module. */
static bool
same_operands(const Matcher *matcher, const HloInstr *before, const HloInstr *other)
{
	if (before->n_operands != other->n_operands)
		return false;
	bool across = matcher_side(matcher, other) == AFTER;
	for (size_t i = 0; i < before->n_operands; i++) {
		const HloInstr *operand = before->operands[i];
		if ((across ? matcher->matching->forward[operand->id] : operand) != other->operands[i])
			return false;
	}
	return true;
}

/* A fusion or call in an instruction's place holds that instruction, and is not it. */
static bool
same_shape(const HloInstr *a, const HloInstr *b)
{
	return !instr_wraps_computation(a) && !instr_wraps_computation(b) &&
	       hlo_shape_compatible(a->shape, b->shape);
}

/* That two opcodes read one value says nothing, unless their results are also used alike. */
static bool
are_used_alike(const Matcher *matcher, const HloInstr *a, const HloInstr *b)
{
	for (size_t i = 0; i < MIN(a->n_uses, MOST_USERS_SEARCHED); i++)
		for (size_t j = 0; j < MIN(b->n_uses, MOST_USERS_SEARCHED); j++)
			if (a->uses[i].index == b->uses[j].index &&
			    fingerprint_of(matcher, a->uses[i].user)->label ==
			        fingerprint_of(matcher, b->uses[j].user)->label)
				return true;
	return !a->n_uses && !b->n_uses && hlo_instr_is_root(a) == hlo_instr_is_root(b);
}

bool
matcher_only_opcode_differs(const Matcher *matcher, const HloInstr *before, const HloInstr *after)
{
	return before->n_operands && same_shape(before, after) && same_operands(matcher, before, after);
}

static bool
are_alike(const Matcher *matcher, InstrLikeness likeness, const HloInstr *a, const HloInstr *b)
{
	const Fingerprint *x = fingerprint_of(matcher, a), *y = fingerprint_of(matcher, b);
	switch (likeness) {
	case SAME_UPSTREAM: return x->upstream == y->upstream;
	case SAME_NEIGHBOURS: return x->near == y->near;
	case SAME_LABEL: return x->label == y->label;
	case SAME_OPCODE: return a->op == b->op;
	case SAME_SHAPE_AND_OPERANDS: return matcher_only_opcode_differs(matcher, a, b);
	default: return same_shape(a, b) && are_used_alike(matcher, a, b);
	}
}

static void
pair_operands(Matcher *matcher, HloInstr *user, InstrLikeness likeness)
{
	const HloInstr *other = matcher->matching->forward[user->id];
	for (size_t i = 0; i < MIN(user->n_operands, other->n_operands); i++) {
		HloInstr *before = user->operands[i], *after = other->operands[i];
		if (!matcher->matching->forward[before->id] && are_alike(matcher, likeness, before, after))
			matcher_pair(matcher, before, after);
	}
}

static HloInstr *
behind_unpaired(const Matcher *matcher, const HloInstr *instr)
{
	return instr->n_operands && !matching_other(matcher->matching, instr) ? instr->operands[0] : NULL;
}

/* Looks past one instruction that was put on an edge, or taken off it. */
static void
pair_past_insertions(Matcher *matcher, HloInstr *user, InstrLikeness likeness)
{
	const HloInstr *other = matcher->matching->forward[user->id];
	for (size_t i = 0; i < MIN(user->n_operands, other->n_operands); i++) {
		HloInstr *before = user->operands[i], *after = other->operands[i];
		HloInstr *past_added = behind_unpaired(matcher, after),
		         *past_removed = behind_unpaired(matcher, before);
		if (past_added && !instr_wraps_computation(after) &&
		    are_alike(matcher, likeness, before, past_added))
			matcher_pair(matcher, before, past_added);
		else if (past_removed && !instr_wraps_computation(before) &&
		         are_alike(matcher, likeness, past_removed, after))
			matcher_pair(matcher, past_removed, after);
	}
}

/* The only unpaired user of `value` that is like `model` and reads the same operands, or NULL. */
static HloInstr *
sole_user_like(const Matcher *matcher, const HloInstr *value, const HloInstr *model, InstrLikeness likeness)
{
	HloInstr *found = NULL;
	for (size_t i = 0; value->n_uses <= MOST_USERS_SEARCHED && i < value->n_uses; i++) {
		HloInstr *user = value->uses[i].user;
		if (user == found || matching_other(matcher->matching, user) ||
		    !are_alike(matcher, likeness, model, user) || !same_operands(matcher, model, user))
			continue;
		if (found)
			return NULL;
		found = user;
	}
	return found;
}

static void
pair_user(Matcher *matcher, HloInstr *before, InstrLikeness likeness)
{
	if (matcher->matching->forward[before->id])
		return;
	const HloInstr *least_used = before->operands[0];
	for (size_t i = 1; i < before->n_operands; i++)
		if (before->operands[i]->n_uses < least_used->n_uses)
			least_used = before->operands[i];
	HloInstr *after =
	    sole_user_like(matcher, matcher->matching->forward[least_used->id], before, likeness);
	if (after && sole_user_like(matcher, least_used, before, likeness))
		matcher_pair(matcher, before, after);
}

static const struct {
	SpreadLevel level;
	void (*apply)(Matcher *matcher, HloInstr *before, InstrLikeness likeness);
	InstrLikeness likeness;
} rules[SPREAD_RULES] = {
	{ SPREAD_SURELY, pair_operands, SAME_UPSTREAM },
	{ SPREAD_LIKELY, pair_operands, SAME_NEIGHBOURS },
	{ SPREAD_LIKELY, pair_user, SAME_LABEL },
	{ SPREAD_LIKELY, pair_operands, SAME_LABEL },
	{ SPREAD_LOOSELY, pair_past_insertions, SAME_LABEL },
	{ SPREAD_LOOSELY, pair_operands, SAME_OPCODE },
	{ SPREAD_LOOSELY, pair_operands, SAME_SHAPE_AND_OPERANDS },
	{ SPREAD_LOOSELY, pair_user, SAME_OPCODE },
	{ SPREAD_LOOSELY, pair_past_insertions, SAME_OPCODE },
	{ SPREAD_LOOSELY, pair_user, SAME_SHAPE_AND_USE },
};

void
matcher_spread(Matcher *matcher, SpreadLevel level)
{
	size_t rule = 0;
	while (!matcher_is_done(matcher) && rule < SPREAD_RULES && rules[rule].level <= level) {
		const GPtrArray *list = rules[rule].apply == pair_user ? matcher->ready : matcher->fresh;
		if (matcher->progress[rule] == list->len) {
			rule++;
			continue;
		}
		guint pairs = matcher->fresh->len;
		rules[rule].apply(matcher, list->pdata[matcher->progress[rule]++], rules[rule].likeness);
		if (matcher->fresh->len > pairs)
			rule = 0;
	}
}
