/* The matcher. Private to history/.
 *
 * A dump says nothing of what a pass did, and names may change or be reused. So instructions are recognised
 * by hashes of what they compute and how they are used. A hash that occurs once in each module gives a pair,
 * and each pair suggests more among its neighbours. Strong evidence goes first, so a weak guess only fills
 * what is left.
 *
 * Computations are paired first (computations.c), and then their instructions: by name where names can be
 * trusted (names.c), by hash (seeds.c) and along edges (spread.c), after which bad pairs are replaced
 * (repair.c). The rest are followed into and out of fusions and calls (moves.c). The pairs that are
 * more than a guess are marked when someone asks (certainty.c). */
#ifndef HLOSH_HISTORY_MATCH_MATCHER_H
#define HLOSH_HISTORY_MATCH_MATCHER_H

#include "history/match/buckets.h"
#include "history/match/fingerprint.h"
#include "history/match/match.h"

enum { SPREAD_RULES = 10 };

typedef struct Matcher {
	Matching *matching;
	HloArena *scratch;
	bool ignores_names;
	Fingerprints fingerprints[2]; /* by MatchSide */

	GPtrArray *paired;         /* instructions of `before` */
	uint32_t *paired_operands; /* by the id of an instruction of `before` */
	bool *paired_by_name;      /* by the id of an instruction of `after` */
	uint64_t *anchored[2];     /* scratch for seeds.c, by MatchSide and id */

	/* For the two computations at hand. */
	const HloComputation *at_hand[2]; /* by MatchSide */
	bool trusts_names;
	GPtrArray *fresh;             /* the instructions of `before` that are paired */
	GPtrArray *ready;             /* those whose operands all are */
	guint progress[SPREAD_RULES]; /* how far along its list each rule has come */
} Matcher;

static inline MatchSide
matcher_side(const Matcher *matcher, const HloInstr *instr)
{
	return instr->computation->module == matcher->matching->before ? BEFORE : AFTER;
}

static inline const Fingerprint *
fingerprint_of(const Matcher *matcher, const HloInstr *instr)
{
	return &matcher->fingerprints[matcher_side(matcher, instr)].instrs[instr->id];
}

static inline bool
matcher_same_content(const Matcher *matcher, const HloComputation *before, const HloComputation *after)
{
	return matcher->fingerprints[BEFORE].computations[before->id] ==
	       matcher->fingerprints[AFTER].computations[after->id];
}

/* One of the two computations at hand has no unpaired instruction left. */
static inline bool
matcher_is_done(const Matcher *matcher)
{
	return matcher->fresh->len >=
	       MIN(matcher->at_hand[BEFORE]->n_instrs, matcher->at_hand[AFTER]->n_instrs);
}

/* Does nothing if either has a counterpart. */
void matcher_pair(Matcher *matcher, HloInstr *before, HloInstr *after);

/* They have the same shape and operands. */
bool matcher_only_opcode_differs(const Matcher *matcher, const HloInstr *before, const HloInstr *after);

/* The weakest evidence on which a pair may be made from its neighbours. */
typedef enum { SPREAD_SURELY, SPREAD_LIKELY, SPREAD_LOOSELY } SpreadLevel;
void matcher_spread(Matcher *matcher, SpreadLevel level);

/* For the two computations at hand. The first is false if they share no name, or names seem to mean other
 * instructions now. */
bool match_by_name(Matcher *matcher);
void match_by_structure(Matcher *matcher);
void match_repair(Matcher *matcher);

void match_computations(Matcher *matcher);
void match_moves(Matcher *matcher);

/* The fusion or call that calls it, if nothing else does; otherwise NULL. */
const HloInstr *sole_wrapper(const Matching *matching, const HloComputation *computation);

/* What gives the value of a fusion or call, or of a get-tuple-element of one, inside it; otherwise NULL. */
HloInstr *value_inside(const HloInstr *instr);

#endif
