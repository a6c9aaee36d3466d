/* Pairing the neighbours of pairs. A weaker rule is tried only when the stronger ones find nothing more. */
#include "history/match/matcher.h"
#include "ir/graph/query.h"

/* The users of a value that has more are paired only by their hashes. */
enum { MOST_USERS_SEARCHED = 64 };

typedef bool (*InstrLikeness)(const Matcher *matcher, const HloInstr *a, const HloInstr *b);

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

static bool
same_upstream(const Matcher *matcher, const HloInstr *a, const HloInstr *b)
{
	return fingerprint_of(matcher, a)->upstream == fingerprint_of(matcher, b)->upstream;
}

static bool
same_neighbours(const Matcher *matcher, const HloInstr *a, const HloInstr *b)
{
	return fingerprint_of(matcher, a)->near == fingerprint_of(matcher, b)->near;
}

static bool
same_label(const Matcher *matcher, const HloInstr *a, const HloInstr *b)
{
	return fingerprint_of(matcher, a)->label == fingerprint_of(matcher, b)->label;
}

static bool
same_opcode(G_GNUC_UNUSED const Matcher *matcher, const HloInstr *a, const HloInstr *b)
{
	return a->op == b->op;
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
same_shape(G_GNUC_UNUSED const Matcher *matcher, const HloInstr *a, const HloInstr *b)
{
	return !instr_wraps_computation(a) && !instr_wraps_computation(b) &&
	       hlo_shape_compatible(a->shape, b->shape);
}

/* That two opcodes read one value says nothing, unless their results are also used alike. */
static bool
same_shape_and_use(const Matcher *matcher, const HloInstr *a, const HloInstr *b)
{
	if (!same_shape(matcher, a, b))
		return false;
	for (size_t i = 0; i < MIN(a->n_uses, MOST_USERS_SEARCHED); i++)
		for (size_t j = 0; j < MIN(b->n_uses, MOST_USERS_SEARCHED); j++)
			if (a->uses[i].index == b->uses[j].index &&
			    same_label(matcher, a->uses[i].user, b->uses[j].user))
				return true;
	return !a->n_uses && !b->n_uses && hlo_instr_is_root(a) == hlo_instr_is_root(b);
}

bool
matcher_only_opcode_differs(const Matcher *matcher, const HloInstr *before, const HloInstr *after)
{
	return before->n_operands && same_shape(matcher, before, after) &&
	       same_operands(matcher, before, after);
}

static void
pair_operands(Matcher *matcher, HloInstr *user, InstrLikeness alike)
{
	const HloInstr *other = matcher->matching->forward[user->id];
	for (size_t i = 0; i < MIN(user->n_operands, other->n_operands); i++) {
		HloInstr *before = user->operands[i], *after = other->operands[i];
		if (!matcher->matching->forward[before->id] && alike(matcher, before, after))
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
pair_past_insertions(Matcher *matcher, HloInstr *user, InstrLikeness alike)
{
	const HloInstr *other = matcher->matching->forward[user->id];
	for (size_t i = 0; i < MIN(user->n_operands, other->n_operands); i++) {
		HloInstr *before = user->operands[i], *after = other->operands[i];
		HloInstr *past_added = behind_unpaired(matcher, after),
		         *past_removed = behind_unpaired(matcher, before);
		if (past_added && !instr_wraps_computation(after) && alike(matcher, before, past_added))
			matcher_pair(matcher, before, past_added);
		else if (past_removed && !instr_wraps_computation(before) &&
		         alike(matcher, past_removed, after))
			matcher_pair(matcher, past_removed, after);
	}
}

/* The only unpaired user of `value` that is like `model` and reads the same operands, or NULL. */
static HloInstr *
sole_user_like(const Matcher *matcher, const HloInstr *value, const HloInstr *model, InstrLikeness alike)
{
	HloInstr *found = NULL;
	for (size_t i = 0; value->n_uses <= MOST_USERS_SEARCHED && i < value->n_uses; i++) {
		HloInstr *user = value->uses[i].user;
		if (user == found || matching_other(matcher->matching, user) ||
		    !alike(matcher, model, user) || !same_operands(matcher, model, user))
			continue;
		if (found)
			return NULL;
		found = user;
	}
	return found;
}

static void
pair_user(Matcher *matcher, HloInstr *before, InstrLikeness alike)
{
	if (matcher->matching->forward[before->id])
		return;
	const HloInstr *least_used = before->operands[0];
	for (size_t i = 1; i < before->n_operands; i++)
		if (before->operands[i]->n_uses < least_used->n_uses)
			least_used = before->operands[i];
	HloInstr *after = sole_user_like(matcher, matcher->matching->forward[least_used->id], before, alike);
	if (after && sole_user_like(matcher, least_used, before, alike))
		matcher_pair(matcher, before, after);
}

static const struct {
	SpreadLevel level;
	void (*apply)(Matcher *matcher, HloInstr *before, InstrLikeness alike);
	InstrLikeness alike;
} rules[SPREAD_RULES] = {
	{ SPREAD_SURELY, pair_operands, same_upstream },
	{ SPREAD_LIKELY, pair_operands, same_neighbours },
	{ SPREAD_LIKELY, pair_user, same_label },
	{ SPREAD_LIKELY, pair_operands, same_label },
	{ SPREAD_LOOSELY, pair_past_insertions, same_label },
	{ SPREAD_LOOSELY, pair_operands, same_opcode },
	{ SPREAD_LOOSELY, pair_operands, matcher_only_opcode_differs },
	{ SPREAD_LOOSELY, pair_user, same_opcode },
	{ SPREAD_LOOSELY, pair_past_insertions, same_opcode },
	{ SPREAD_LOOSELY, pair_user, same_shape_and_use },
};

void
matcher_spread(Matcher *matcher, SpreadLevel level)
{
	size_t rule = 0;
	while (matcher->fresh->len < matcher->most_pairs && rule < SPREAD_RULES &&
	       rules[rule].level <= level) {
		const GPtrArray *list = rules[rule].apply == pair_user ? matcher->ready : matcher->fresh;
		if (matcher->progress[rule] == list->len) {
			rule++;
			continue;
		}
		guint pairs = matcher->fresh->len;
		rules[rule].apply(matcher, list->pdata[matcher->progress[rule]++], rules[rule].alike);
		if (matcher->fresh->len > pairs)
			rule = 0;
	}
}
