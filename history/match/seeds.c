/* Pairing the instructions of two computations by hashes, the most specific first. */
#include "history/match/matcher.h"

/* What is still unpaired, by MatchSide and in list order. */
typedef struct {
	Matcher *matcher;
	GPtrArray *instrs[2];
} UnpairedInstrs;

/* A hash to pair instructions by, or 0 to leave this one out. */
typedef uint64_t (*InstrKey)(Matcher *matcher, const HloInstr *instr);

static uint64_t
key_whole(Matcher *matcher, const HloInstr *instr)
{
	return hlo_hash_mix(fingerprint_of(matcher, instr)->upstream,
	                    fingerprint_of(matcher, instr)->downstream);
}

static uint64_t
key_upstream(Matcher *matcher, const HloInstr *instr)
{
	return fingerprint_of(matcher, instr)->upstream;
}

static uint64_t
key_downstream(Matcher *matcher, const HloInstr *instr)
{
	return fingerprint_of(matcher, instr)->downstream;
}

static uint64_t
key_near(Matcher *matcher, const HloInstr *instr)
{
	return fingerprint_of(matcher, instr)->near;
}

static uint64_t
with_metadata(uint64_t hash, const HloInstr *instr)
{
	uint64_t metadata = fingerprint_metadata(instr);
	return metadata ? hlo_hash_mix(metadata, hash) : 0;
}

static uint64_t
key_label_and_metadata(Matcher *matcher, const HloInstr *instr)
{
	return with_metadata(fingerprint_of(matcher, instr)->label, instr);
}

static uint64_t
key_opcode_and_metadata(G_GNUC_UNUSED Matcher *matcher, const HloInstr *instr)
{
	return with_metadata(instr->op, instr);
}

/* What it computes from the instructions that are paired already. Must be asked in list order. */
static uint64_t
key_anchored(Matcher *matcher, const HloInstr *instr)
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

/* Also tells identical instructions apart by who else calls their callees. */
static uint64_t
key_anchored_whole(Matcher *matcher, const HloInstr *instr)
{
	uint64_t hash = hlo_hash_mix(key_anchored(matcher, instr), key_whole(matcher, instr));
	for (size_t i = 0; i < instr->n_called; i++)
		hash = hlo_hash_mix(
		    hash, matcher->fingerprints[matcher_side(matcher, instr)].callers[instr->called[i]->id]);
	return hash;
}

/* False if nothing is left to pair. */
static bool
drop_paired(UnpairedInstrs *left)
{
	for (MatchSide side = BEFORE; side <= AFTER; side++) {
		GPtrArray *instrs = left->instrs[side];
		guint kept = 0;
		for (guint i = 0; i < instrs->len; i++)
			if (!matching_other(left->matcher->matching, instrs->pdata[i]))
				instrs->pdata[kept++] = instrs->pdata[i];
		g_ptr_array_set_size(instrs, (gint)kept);
	}
	return left->instrs[BEFORE]->len && left->instrs[AFTER]->len;
}

static Buckets
sort_into_buckets(const UnpairedInstrs *left, InstrKey key)
{
	Buckets buckets = buckets_new();
	for (MatchSide side = BEFORE; side <= AFTER; side++) {
		for (guint i = 0; i < left->instrs[side]->len; i++) {
			HloInstr *instr = left->instrs[side]->pdata[i];
			uint64_t hash = key(left->matcher, instr);
			if (hash)
				buckets_add(&buckets, side, hash, instr);
		}
	}
	return buckets;
}

static void
pair_unique(UnpairedInstrs *left, InstrKey key, SpreadLevel level)
{
	if (!drop_paired(left))
		return;
	g_auto(Buckets) buckets = sort_into_buckets(left, key);
	for (guint i = 0; i < buckets.all->len; i++) {
		const Bucket *bucket = buckets.all->pdata[i];
		if (bucket_is_pair(bucket))
			matcher_pair(left->matcher, bucket->entries[BEFORE]->item,
			             bucket->entries[AFTER]->item);
	}
	matcher_spread(left->matcher, level);
}

static const BucketEntry *
first_unpaired(const Matcher *matcher, const BucketEntry *entry)
{
	while (entry && matching_other(matcher->matching, entry->item))
		entry = entry->next;
	return entry;
}

/* Breaks ties by position. Users go first, and each choice spreads before the next, so that they fit
 * together. */
static void
pair_in_order(UnpairedInstrs *left, InstrKey key, SpreadLevel level)
{
	if (!drop_paired(left))
		return;
	Matcher *matcher = left->matcher;
	g_auto(Buckets) buckets = sort_into_buckets(left, key);
	for (guint i = buckets.all->len; i-- > 0;) {
		const Bucket *bucket = buckets.all->pdata[i];
		const BucketEntry *before = bucket->entries[BEFORE], *after = bucket->entries[AFTER];
		while ((before = first_unpaired(matcher, before)) &&
		       (after = first_unpaired(matcher, after))) {
			matcher_pair(matcher, before->item, after->item);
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

static GPtrArray *
list_instrs(const HloComputation *computation)
{
	GPtrArray *instrs = g_ptr_array_sized_new(computation->n_instrs);
	HLO_EACH_INSTR (instr, computation)
		g_ptr_array_add(instrs, instr);
	return instrs;
}

void
match_by_structure(Matcher *matcher, const HloComputation *before, const HloComputation *after)
{
	g_autoptr(GPtrArray) befores = list_instrs(before);
	g_autoptr(GPtrArray) afters = list_instrs(after);
	UnpairedInstrs left = { matcher, { befores, afters } };

	if (key_upstream(matcher, before->root) == key_upstream(matcher, after->root))
		matcher_pair(matcher, before->root, after->root);
	matcher_spread(matcher, SPREAD_SURELY);
	pair_unique(&left, key_whole, SPREAD_SURELY);
	pair_unique(&left, key_upstream, SPREAD_SURELY);
	pair_unique(&left, key_downstream, SPREAD_SURELY);
	if (matcher_same_content(matcher, before, after))
		pair_in_order(&left, key_anchored_whole, SPREAD_SURELY);

	pair_unique(&left, key_label_and_metadata, SPREAD_SURELY);
	pair_unique(&left, key_near, SPREAD_LIKELY);
	pair_signatures(matcher, before, after);
	matcher_spread(matcher, SPREAD_LIKELY);
	pair_in_order(&left, key_anchored_whole, SPREAD_LIKELY);

	pair_unique(&left, key_opcode_and_metadata, SPREAD_LOOSELY);
	pair_in_order(&left, key_anchored, SPREAD_LOOSELY);
	pair_in_order(&left, key_opcode_and_metadata, SPREAD_LOOSELY);
}
