/* Pairs are made greedily, so an added instruction can take the place of a neighbour that is
 * like it. That shows as edges which disagree, and is repaired where another pairing makes more of them
 * agree.
 */
#include "history/match/matcher.h"

enum { ROUNDS = 3, MOST_EDGES = 64 };

static bool
is_small(const HloInstr *instr)
{
	return instr->n_uses <= MOST_EDGES && instr->n_operands <= MOST_EDGES;
}

/* How much would agree if these two were a pair. */
static int
agreement(const Matcher *matcher, const HloInstr *before, const HloInstr *after)
{
	HloInstr *const *forward = matcher->matching->forward;
	int points = fingerprint_of(matcher, before)->exact == fingerprint_of(matcher, after)->exact;
	for (size_t i = 0; i < MIN(before->n_operands, after->n_operands); i++)
		points += forward[before->operands[i]->id] == after->operands[i];
	for (size_t i = 0; i < before->n_uses; i++)
		points += counterpart_reads(forward, before->uses[i]) == after;
	return points;
}

/* What the instruction's present pair is worth. */
static int
present_score(const Matcher *matcher, const HloInstr *instr)
{
	const HloInstr *other = matching_other(matcher->matching, instr);
	if (!other)
		return 0;
	if (!is_small(other) || instr->op == HLO_PARAMETER ||
	    (matcher->trusts_names && strcmp(instr->name, other->name) == 0))
		return G_MAXINT / 2;
	return matcher_side(matcher, instr) == BEFORE ? agreement(matcher, instr, other)
	                                              : agreement(matcher, other, instr);
}

static bool
pair_if_better(Matcher *matcher, HloInstr *before, HloInstr *after)
{
	Matching *matching = matcher->matching;
	HloInstr *old_after = matching->forward[before->id], *old_before = matching->backward[after->id];
	if (old_after == after)
		return false;
	bool alike = before->op == after->op ||
	             (before->op != HLO_PARAMETER && matcher_only_opcode_differs(matcher, before, after));
	if (!is_small(before) || !is_small(after) || !alike)
		return false;
	if (agreement(matcher, before, after) <=
	    present_score(matcher, before) + present_score(matcher, after))
		return false;
	if (old_after)
		matching->backward[old_after->id] = matching->source[old_after->id] = NULL;
	if (old_before)
		matching->forward[old_before->id] = NULL;
	matching->forward[before->id] = after;
	matching->backward[after->id] = matching->source[after->id] = before;
	return true;
}

void
match_repair(Matcher *matcher)
{
	HloInstr *const *forward = matcher->matching->forward;
	bool repaired = true;
	for (int round = 0; round < ROUNDS && repaired; round++) {
		repaired = false;
		HLO_EACH_INSTR_REVERSED (user, matcher->at_hand[BEFORE]) {
			const HloInstr *other = forward[user->id];
			for (size_t i = 0; other && i < MIN(user->n_operands, other->n_operands); i++)
				repaired |= pair_if_better(matcher, user->operands[i], other->operands[i]);
		}
	}
}
