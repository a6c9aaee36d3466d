/* Pairing computations: the entries, then namesakes, then those that paired instructions call, then the rest.
 */
#include "history/match/matcher.h"

typedef struct {
	HloComputation *before, *after;
} Callees;

typedef struct {
	Matcher *matcher;
	guint callers_seen; /* among the paired instructions */
	GArray *doubtful;   /* of Callees that differ in content: they wait for better claims */
	guint doubts_seen;
} Search;

/* Says whether names were trusted. */
static bool
pair_computations(Matcher *matcher, HloComputation *before, HloComputation *after)
{
	Matching *matching = matcher->matching;
	if (matching->computation_forward[before->id] || matching->computation_backward[after->id])
		return false;
	matching->computation_forward[before->id] = after;
	matching->computation_backward[after->id] = before;

	matcher->most_pairs = MIN(before->n_instrs, after->n_instrs);
	g_ptr_array_set_size(matcher->fresh, 0);
	g_ptr_array_set_size(matcher->ready, 0);
	memset(matcher->progress, 0, sizeof matcher->progress);

	matcher->trusts_names = match_by_name(matcher, before, after);
	match_by_structure(matcher, before, after);
	match_repair(matcher, before);
	HLO_EACH_INSTR (instr, before)
		if (matching->forward[instr->id])
			g_ptr_array_add(matcher->paired, instr);
	return matcher->trusts_names;
}

static void
consider_callees(Search *search, const HloInstr *caller)
{
	const HloInstr *other = search->matcher->matching->forward[caller->id];
	for (size_t i = 0; i < MIN(caller->n_called, other->n_called); i++) {
		Callees callees = { caller->called[i], other->called[i] };
		if (matcher_same_content(search->matcher, callees.before, callees.after))
			pair_computations(search->matcher, callees.before, callees.after);
		else
			g_array_append_val(search->doubtful, callees);
	}
}

static void
follow_calls(Search *search)
{
	const GPtrArray *paired = search->matcher->paired;
	for (;;) {
		while (search->callers_seen < paired->len)
			consider_callees(search, paired->pdata[search->callers_seen++]);
		if (search->doubts_seen == search->doubtful->len)
			return;
		Callees callees = g_array_index(search->doubtful, Callees, search->doubts_seen++);
		pair_computations(search->matcher, callees.before, callees.after);
	}
}

static bool
share_a_name(const HloComputation *before, const HloComputation *after)
{
	HLO_EACH_INSTR (instr, before)
		if (hlo_computation_find(after, instr->name))
			return true;
	return false;
}

static void
pair_namesakes(Matcher *matcher)
{
	HLO_EACH_COMPUTATION (before, matcher->matching->before) {
		HloComputation *after = hlo_module_find_computation(matcher->matching->after, before->name);
		if (after && share_a_name(before, after))
			pair_computations(matcher, before, after);
	}
}

static HloComputation *
counterpart(const Matching *matching, Side side, const HloComputation *computation)
{
	return (side == BEFORE ? matching->computation_forward
	                       : matching->computation_backward)[computation->id];
}

/* Tells equal computations apart by which paired ones they call. */
static uint64_t
callees_hash(const Matching *matching, Side side, const HloComputation *computation)
{
	uint64_t sum = 0;
	HLO_EACH_INSTR (instr, computation) {
		for (size_t i = 0; i < instr->n_called; i++) {
			const HloComputation *callee = instr->called[i],
			                     *other = counterpart(matching, side, callee);
			sum += other ? hlo_hash_mix(1, (side == BEFORE ? callee : other)->id) : 0;
		}
	}
	return sum;
}

static uint64_t
key_content(const Matcher *matcher, Side side, const HloComputation *computation)
{
	return matcher->prints[side].computations[computation->id] +
	       callees_hash(matcher->matching, side, computation);
}

static uint64_t
key_signature(const Matcher *matcher, G_GNUC_UNUSED Side side, const HloComputation *computation)
{
	uint64_t hash = (uintptr_t)computation->root->shape->plain;
	for (size_t i = 0; i < computation->n_parameters; i++)
		hash = hlo_hash_mix(hash, matcher_print(matcher, computation->parameters[i])->label);
	return hash;
}

/* Those that something calls are reached through their callers. */
static void
pair_uncalled(Search *search, uint64_t (*key)(const Matcher *, Side, const HloComputation *), bool ties_too)
{
	Matcher *matcher = search->matcher;
	g_auto(Buckets) buckets = buckets_new();
	for (Side side = BEFORE; side <= AFTER; side++)
		HLO_EACH_COMPUTATION (computation,
		                      side == BEFORE ? matcher->matching->before : matcher->matching->after)
			if (!computation->n_callers && !counterpart(matcher->matching, side, computation))
				buckets_add(&buckets, side, key(matcher, side, computation), computation);

	for (guint i = 0; i < buckets.all->len; i++) {
		const Bucket *bucket = buckets.all->pdata[i];
		if (!ties_too && !bucket_is_pair(bucket))
			continue;
		const BucketEntry *before = bucket->entries[BEFORE], *after = bucket->entries[AFTER];
		for (; before && after; before = before->next, after = after->next)
			pair_computations(matcher, before->item, after->item);
	}
	follow_calls(search);
}

/* Equal computations whose callers found no counterpart, or that lost or gained them. */
static void
pair_stranded(Search *search)
{
	Matcher *matcher = search->matcher;
	g_auto(Buckets) buckets = buckets_new();
	for (Side side = BEFORE; side <= AFTER; side++)
		HLO_EACH_COMPUTATION (computation,
		                      side == BEFORE ? matcher->matching->before : matcher->matching->after)
			if (!counterpart(matcher->matching, side, computation))
				buckets_add(&buckets, side, key_content(matcher, side, computation),
				            computation);
	for (guint i = 0; i < buckets.all->len; i++) {
		const Bucket *bucket = buckets.all->pdata[i];
		if (bucket_is_pair(bucket))
			pair_computations(matcher, bucket->entries[BEFORE]->item,
			                  bucket->entries[AFTER]->item);
	}
	follow_calls(search);
}

void
match_computations(Matcher *matcher)
{
	g_autoptr(GArray) doubtful = g_array_new(FALSE, FALSE, sizeof(Callees));
	Search search = { .matcher = matcher, .doubtful = doubtful };
	bool trusted =
	    pair_computations(matcher, matcher->matching->before->entry, matcher->matching->after->entry);
	if (trusted && matcher->prints[BEFORE].module != matcher->prints[AFTER].module)
		pair_namesakes(matcher);
	follow_calls(&search);
	if (trusted)
		pair_namesakes(matcher);
	pair_uncalled(&search, key_content, true);
	pair_stranded(&search);
	pair_uncalled(&search, key_signature, false);
}
