/* Pairing computations: the entries, those of one name, the callees of paired instructions, and the rest. */
#include "history/match/matcher.h"

typedef struct {
	HloComputation *before, *after;
} CalleePair;

typedef struct {
	Matcher *matcher;
	guint callers_seen; /* among the paired instructions */
	GArray *deferred; /* of CalleePair that differ in content: they wait, in case an equal one turns up */
	guint deferred_seen;
} ComputationSearch;

/* Says whether names were trusted. */
static bool
pair_computations(Matcher *matcher, HloComputation *before, HloComputation *after)
{
	Matching *matching = matcher->matching;
	if (matching->computation_forward[before->id] || matching->computation_backward[after->id])
		return false;
	matching->computation_forward[before->id] = after;
	matching->computation_backward[after->id] = before;

	matcher->at_hand[BEFORE] = before;
	matcher->at_hand[AFTER] = after;
	g_ptr_array_set_size(matcher->fresh, 0);
	g_ptr_array_set_size(matcher->ready, 0);
	memset(matcher->progress, 0, sizeof matcher->progress);

	matcher->trusts_names = !matcher->ignores_names && match_by_name(matcher);
	match_by_structure(matcher);
	match_repair(matcher);
	HLO_EACH_INSTR (instr, before)
		if (matching->forward[instr->id])
			g_ptr_array_add(matcher->paired, instr);
	return matcher->trusts_names;
}

static void
consider_callees(ComputationSearch *search, const HloInstr *caller)
{
	const HloInstr *other = search->matcher->matching->forward[caller->id];
	for (size_t i = 0; i < MIN(caller->n_called, other->n_called); i++) {
		CalleePair callees = { caller->called[i], other->called[i] };
		if (matcher_same_content(search->matcher, callees.before, callees.after))
			pair_computations(search->matcher, callees.before, callees.after);
		else
			g_array_append_val(search->deferred, callees);
	}
}

static void
follow_calls(ComputationSearch *search)
{
	const GPtrArray *paired = search->matcher->paired;
	for (;;) {
		while (search->callers_seen < paired->len)
			consider_callees(search, paired->pdata[search->callers_seen++]);
		if (search->deferred_seen == search->deferred->len)
			return;
		CalleePair callees = g_array_index(search->deferred, CalleePair, search->deferred_seen++);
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
pair_by_name(Matcher *matcher)
{
	HLO_EACH_COMPUTATION (before, matcher->matching->before) {
		HloComputation *after = hlo_module_find_computation(matcher->matching->after, before->name);
		if (after && share_a_name(before, after))
			pair_computations(matcher, before, after);
	}
}

/* Equal computations are told apart by which paired ones they call. */
static uint64_t
key_content(const Matcher *matcher, MatchSide side, const HloComputation *computation)
{
	uint64_t sum = matcher->fingerprints[side].computations[computation->id];
	HLO_EACH_INSTR (instr, computation) {
		for (size_t i = 0; i < instr->n_called; i++) {
			const HloComputation *callee = instr->called[i];
			const HloComputation *other = matching_other_computation(matcher->matching, callee);
			sum += other ? hlo_hash_mix(1, (side == BEFORE ? callee : other)->id) : 0;
		}
	}
	return sum;
}

static uint64_t
key_signature(const Matcher *matcher, const HloComputation *computation)
{
	uint64_t hash = (uintptr_t)computation->root->shape->plain;
	for (size_t i = 0; i < computation->n_parameters; i++)
		hash = hlo_hash_mix(hash, fingerprint_of(matcher, computation->parameters[i])->label);
	return hash;
}

/* The rounds for those that no pair of callers led to. Only the first pairs ties, in list order. */
typedef enum { UNCALLED_BY_CONTENT, ANY_BY_CONTENT, UNCALLED_BY_SIGNATURE } PairingRound;

static void
pair_remaining(ComputationSearch *search, PairingRound round)
{
	Matcher *matcher = search->matcher;
	const Matching *matching = matcher->matching;
	g_auto(Buckets) buckets = { 0 };
	for (MatchSide side = BEFORE; side <= AFTER; side++) {
		HLO_EACH_COMPUTATION (computation, side == BEFORE ? matching->before : matching->after) {
			if (matching_other_computation(matching, computation) ||
			    (computation->n_callers && round != ANY_BY_CONTENT))
				continue;
			uint64_t key = round == UNCALLED_BY_SIGNATURE
			                   ? key_signature(matcher, computation)
			                   : key_content(matcher, side, computation);
			buckets_add(&buckets, side, key, computation);
		}
	}
	for (const Bucket *bucket = buckets.first; bucket; bucket = bucket->next) {
		if (round != UNCALLED_BY_CONTENT && !bucket_is_pair(bucket))
			continue;
		const GSList *before = bucket->items[BEFORE], *after = bucket->items[AFTER];
		for (; before && after; before = before->next, after = after->next)
			pair_computations(matcher, before->data, after->data);
	}
	follow_calls(search);
}

void
match_computations(Matcher *matcher)
{
	g_autoptr(GArray) deferred = g_array_new(FALSE, FALSE, sizeof(CalleePair));
	ComputationSearch search = { .matcher = matcher, .deferred = deferred };
	bool trusted =
	    pair_computations(matcher, matcher->matching->before->entry, matcher->matching->after->entry);
	if (trusted && matcher->fingerprints[BEFORE].module != matcher->fingerprints[AFTER].module)
		pair_by_name(matcher);
	follow_calls(&search);
	if (trusted)
		pair_by_name(matcher);
	for (PairingRound round = 0; round <= UNCALLED_BY_SIGNATURE; round++)
		pair_remaining(&search, round);
}
