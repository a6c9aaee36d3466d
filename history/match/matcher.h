/* A matching under construction. Private to history/.
 *
 * Computations are paired first (computations.c), and the instructions of each pair with one another: by name
 * where names can be trusted (names.c), then by hashes that single a pair out (seeds.c), from which pairs
 * spread along the edges (spread.c) and are then checked (repair.c). What is left is traced across
 * fusions, calls and clones (moves.c). Last, the pairs that are more than a guess are marked (certainty.c).
 */
#ifndef HLOSH_HISTORY_MATCH_MATCHER_H
#define HLOSH_HISTORY_MATCH_MATCHER_H

#include "history/match/buckets.h"
#include "history/match/fingerprint.h"
#include "history/match/match.h"

enum { SPREAD_RULES = 10 };

typedef struct {
	Matching *matching;
	Fingerprints prints[2]; /* by Side */

	GPtrArray *paired;         /* instructions of `before` */
	uint32_t *paired_operands; /* by the id of an instruction of `before` */
	bool *paired_by_name;      /* by the id of an instruction of `after` */
	uint64_t *anchored[2];     /* scratch for seeds.c, by Side and id */

	/* For the two computations at hand. */
	bool trusts_names;
	GPtrArray *fresh,
	    *ready; /* instructions of `before`: those paired, and those whose operands all are */
	guint progress[SPREAD_RULES]; /* how far along its list each rule has come */
	guint most_pairs;
} Matcher;

static inline Side
matcher_side(const Matcher *matcher, const HloInstr *instr)
{
	return instr->computation->module == matcher->matching->before ? BEFORE : AFTER;
}

static inline const Fingerprint *
matcher_print(const Matcher *matcher, const HloInstr *instr)
{
	return &matcher->prints[matcher_side(matcher, instr)].instrs[instr->id];
}

static inline bool
matcher_same_content(const Matcher *matcher, const HloComputation *before, const HloComputation *after)
{
	return matcher->prints[BEFORE].computations[before->id] ==
	       matcher->prints[AFTER].computations[after->id];
}

/* Does nothing if either has a counterpart. */
void matcher_pair(Matcher *matcher, HloInstr *before, HloInstr *after);

/* They have the same shape and operands. */
bool matcher_only_opcode_differs(const Matcher *matcher, const HloInstr *before, const HloInstr *after);

typedef enum { SPREAD_SURELY, SPREAD_LIKELY, SPREAD_LOOSELY } Boldness;
void matcher_spread(Matcher *matcher, Boldness boldness);

/* False if the two share no name, or names seem to mean other instructions now. */
bool match_by_name(Matcher *matcher, const HloComputation *before, const HloComputation *after);
void match_by_structure(Matcher *matcher, const HloComputation *before, const HloComputation *after);

void match_repair(Matcher *matcher, const HloComputation *before);

void match_computations(Matcher *matcher);
void match_moves(Matcher *matcher);
void match_certainty(Matcher *matcher);

/* By computation id: the fusion or call that calls it, where there is just one. The caller frees it. */
const HloInstr **sole_callers(const HloModule *module);

/* What a get-tuple-element of a fusion or call reads inside it, or NULL. */
HloInstr *output_inside(const HloInstr *extraction);

#endif
