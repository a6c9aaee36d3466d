/* Pairing the instructions of two computations by hashes, the most specific first. */
#include "history/match/matcher.h"

typedef enum {
	KEY_WHOLE,
	KEY_UPSTREAM,
	KEY_DOWNSTREAM,
	KEY_NEAR,
	KEY_LABEL_AND_METADATA,
	KEY_OPCODE_AND_METADATA,
	KEY_ANCHORED,
	KEY_ANCHORED_WHOLE,
} InstrKey;

static uint64_t
with_metadata(uint64_t hash, const HloInstr *instr)
{
	uint64_t metadata = fingerprint_metadata(instr);
	return metadata ? hlo_hash_mix(metadata, hash) : 0;
}

/* What it computes from the instructions that are paired already. Must be asked in list order. */
static uint64_t
anchored_hash(Matcher *matcher, const HloInstr *instr)
{
	MatchSide side = matcher_side(matcher, instr);
	uint64_t hash = fingerprint_of(matcher, instr)->label;
	for (size_t i = 0; i < instr->n_operands; i++) {
		const HloInstr *operand = instr->operands[i],
		               *other = matching_other(matcher->matching, operand);
		hash = hlo_hash_mix(hash, other ? (side == BEFORE ? operand : other)->id
		                                : matcher->anchored[side][operand->id]);
	}
	return matcher->anchored[side][instr->id] = hash;
}

/* A hash to pair instructions by, or 0 to leave this one out. */
static uint64_t
hash_by(InstrKey key, Matcher *matcher, const HloInstr *instr)
{
	const Fingerprint *own = fingerprint_of(matcher, instr);
	switch (key) {
	case KEY_WHOLE: return hlo_hash_mix(own->upstream, own->downstream);
	case KEY_UPSTREAM: return own->upstream;
	case KEY_DOWNSTREAM: return own->downstream;
	case KEY_NEAR: return own->near;
	case KEY_LABEL_AND_METADATA: return with_metadata(own->label, instr);
	case KEY_OPCODE_AND_METADATA: return with_metadata(instr->op, instr);
	case KEY_ANCHORED: return anchored_hash(matcher, instr);
	case KEY_ANCHORED_WHOLE: break;
	}
	/* It also tells identical instructions apart by who else calls their callees. */
	const uint64_t *callers = matcher->fingerprints[matcher_side(matcher, instr)].callers;
	uint64_t hash = hlo_hash_mix(anchored_hash(matcher, instr), hash_by(KEY_WHOLE, matcher, instr));
	for (size_t i = 0; i < instr->n_called; i++)
		hash = hlo_hash_mix(hash, callers[instr->called[i]->id]);
	return hash;
}

static Buckets
sort_unpaired(Matcher *matcher, InstrKey key)
{
	Buckets buckets = { 0 };
	for (MatchSide side = BEFORE; side <= AFTER && !matcher_is_done(matcher); side++) {
		HLO_EACH_INSTR (instr, matcher->at_hand[side]) {
			uint64_t hash =
			    matching_other(matcher->matching, instr) ? 0 : hash_by(key, matcher, instr);
			if (hash)
				buckets_add(&buckets, side, hash, instr);
		}
	}
	return buckets;
}

static void
pair_unique(Matcher *matcher, InstrKey key, SpreadLevel level)
{
	g_auto(Buckets) buckets = sort_unpaired(matcher, key);
	for (const Bucket *bucket = buckets.first; bucket; bucket = bucket->next)
		if (bucket_is_pair(bucket))
			matcher_pair(matcher, bucket->items[BEFORE]->data, bucket->items[AFTER]->data);
	matcher_spread(matcher, level);
}

static const GSList *
first_unpaired(const Matcher *matcher, const GSList *entry)
{
	while (entry && matching_other(matcher->matching, entry->data))
		entry = entry->next;
	return entry;
}

/* Breaks ties by position. Users go first, and each choice spreads before the next, so that they fit
 * together. */
static void
pair_in_order(Matcher *matcher, InstrKey key, SpreadLevel level)
{
	g_auto(Buckets) buckets = sort_unpaired(matcher, key);
	for (const Bucket *bucket = buckets.last; bucket; bucket = bucket->prev) {
		const GSList *before = bucket->items[BEFORE], *after = bucket->items[AFTER];
		while ((before = first_unpaired(matcher, before)) &&
		       (after = first_unpaired(matcher, after))) {
			matcher_pair(matcher, before->data, after->data);
			matcher_spread(matcher, level);
		}
	}
}

static void
pair_signatures(Matcher *matcher, const HloComputation *before, const HloComputation *after)
{
	for (size_t i = 0; i < MIN(before->n_parameters, after->n_parameters); i++)
		matcher_pair(matcher, before->parameters[i], after->parameters[i]);
	if (before->root->op == after->root->op)
		matcher_pair(matcher, before->root, after->root);
}

void
match_by_structure(Matcher *matcher)
{
	const HloComputation *before = matcher->at_hand[BEFORE], *after = matcher->at_hand[AFTER];
	if (fingerprint_of(matcher, before->root)->upstream == fingerprint_of(matcher, after->root)->upstream)
		matcher_pair(matcher, before->root, after->root);
	matcher_spread(matcher, SPREAD_SURELY);
	pair_unique(matcher, KEY_WHOLE, SPREAD_SURELY);
	pair_unique(matcher, KEY_UPSTREAM, SPREAD_SURELY);
	pair_unique(matcher, KEY_DOWNSTREAM, SPREAD_SURELY);
	if (matcher_same_content(matcher, before, after))
		pair_in_order(matcher, KEY_ANCHORED_WHOLE, SPREAD_SURELY);

	pair_unique(matcher, KEY_LABEL_AND_METADATA, SPREAD_SURELY);
	pair_unique(matcher, KEY_NEAR, SPREAD_LIKELY);
	pair_signatures(matcher, before, after);
	matcher_spread(matcher, SPREAD_LIKELY);
	pair_in_order(matcher, KEY_ANCHORED_WHOLE, SPREAD_LIKELY);

	pair_unique(matcher, KEY_OPCODE_AND_METADATA, SPREAD_LOOSELY);
	pair_in_order(matcher, KEY_ANCHORED, SPREAD_LOOSELY);
	pair_in_order(matcher, KEY_OPCODE_AND_METADATA, SPREAD_LOOSELY);
}
