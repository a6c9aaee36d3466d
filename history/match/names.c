/* Pairing by name. Within one compilation a name stays with its instruction. Between two, `add.12` may be
 * any add, so names count only where structure confirms them. */
#include "history/match/matcher.h"

/* Names are ignored if more than one in this many has gone to another instruction. */
enum { TOLERANCE = 10 };

enum { SIEVE_ROOM = 8, BOTH_SIDES = 1 << BEFORE | 1 << AFTER };

typedef struct {
	HloInstr *before, *after;
} Namesakes;

/* Namesakes mostly stand in the same order, and a search is slow where many computations reuse names. */
static size_t
find_namesakes(const HloComputation *before, const HloComputation *after, Namesakes *found)
{
	size_t count = 0;
	HLO_EACH_INSTR (instr, before) {
		HloInstr *namesake = count ? found[count - 1].after->next : after->first;
		if (!namesake || strcmp(namesake->name, instr->name) != 0)
			namesake = hlo_computation_find(after, instr->name);
		if (namesake)
			found[count++] = (Namesakes){ instr, namesake };
	}
	return count;
}

static bool
all_names_agree(const Matcher *matcher, const Namesakes *namesakes, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const HloInstr *before = namesakes[i].before, *after = namesakes[i].after;
		const Fingerprint *a = fingerprint_of(matcher, before), *b = fingerprint_of(matcher, after);
		if (before->n_operands != after->n_operands || a->upstream != b->upstream ||
		    a->downstream != b->downstream)
			return false;
		for (size_t j = 0; j < before->n_operands; j++)
			if (strcmp(before->operands[j]->name, after->operands[j]->name) != 0)
				return false;
	}
	return true;
}

/* One fingerprint of two namesakes. */
typedef struct {
	uint64_t of[2]; /* by MatchSide */
} NamesakeHashes;

/* Of the hashes that occur once on each side. */
typedef struct {
	size_t seen, moved;
} NameMoves;

/* There are two for each namesake. `sides` may be NULL; otherwise only the changed hashes that it has on both
 * sides count. */
static NameMoves
count_moves(const NamesakeHashes *hashes, size_t count, const uint8_t *sides, size_t mask)
{
	g_auto(Buckets) buckets = { 0 };
	for (size_t i = 0; i < count; i++)
		for (MatchSide side = BEFORE; side <= AFTER; side++)
			if (!sides || (hashes[i].of[BEFORE] != hashes[i].of[AFTER] &&
			               sides[hashes[i].of[side] & mask] == BOTH_SIDES))
				buckets_add(&buckets, side, hashes[i].of[side], GSIZE_TO_POINTER(i / 2));
	NameMoves moves = { 0 };
	for (const Bucket *bucket = buckets.first; bucket; bucket = bucket->next) {
		moves.seen += bucket_is_pair(bucket);
		moves.moved +=
		    bucket_is_pair(bucket) && bucket->items[BEFORE]->data != bucket->items[AFTER]->data;
	}
	return moves;
}

/* A hash can only move to another name if it changed for both names. Between two snapshots that is rare, and
 * a sieve shows it far sooner than counting all hashes would. */
static bool
may_have_moves(const NamesakeHashes *hashes, size_t count)
{
	size_t mask = ((size_t)SIEVE_ROOM << g_bit_storage(count)) - 1;
	g_autofree uint8_t *sides = g_malloc0(mask + 1);
	for (size_t i = 0; i < count; i++)
		for (MatchSide side = BEFORE; side <= AFTER && hashes[i].of[BEFORE] != hashes[i].of[AFTER];
		     side++)
			sides[hashes[i].of[side] & mask] |= 1 << side;
	return count_moves(hashes, count, sides, mask).moved > 0;
}

/* An instruction with no namesake says nothing about names. */
static bool
most_names_agree(const Matcher *matcher, const Namesakes *namesakes, size_t count)
{
	g_autofree NamesakeHashes *hashes = g_new(NamesakeHashes, 2 * count);
	for (size_t i = 0; i < count; i++) {
		const Fingerprint *a = fingerprint_of(matcher, namesakes[i].before),
		                  *b = fingerprint_of(matcher, namesakes[i].after);
		hashes[2 * i] = (NamesakeHashes){ { a->upstream, b->upstream } };
		hashes[2 * i + 1] = (NamesakeHashes){ { a->downstream, b->downstream } };
	}
	NameMoves moves =
	    may_have_moves(hashes, 2 * count) ? count_moves(hashes, 2 * count, NULL, 0) : (NameMoves){ 0 };
	return count && moves.moved * TOLERANCE <= moves.seen;
}

bool
match_by_name(Matcher *matcher)
{
	const HloComputation *before = matcher->at_hand[BEFORE], *after = matcher->at_hand[AFTER];
	g_autofree Namesakes *namesakes = g_new(Namesakes, before->n_instrs);
	size_t count = find_namesakes(before, after, namesakes);
	/* Between equal computations, one misleading name would show a difference where there is none. */
	bool trusted = matcher_same_content(matcher, before, after)
	                   ? count == before->n_instrs && all_names_agree(matcher, namesakes, count)
	                   : most_names_agree(matcher, namesakes, count);
	for (size_t i = 0; trusted && i < count; i++) {
		matcher_pair(matcher, namesakes[i].before, namesakes[i].after);
		matcher->paired_by_name[namesakes[i].after->id] = true;
	}
	return trusted;
}
