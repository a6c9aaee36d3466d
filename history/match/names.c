/* Pairing by name. Within one compilation a name stays with its instruction. Between two, `add.12` may be
 * any add, so names count only where structure confirms them. */
#include "history/match/matcher.h"

/* Names are ignored if more than one in this many has gone to another instruction. */
enum { TOLERANCE = 10 };

/* Namesakes mostly stand in the same order, and a search is slow where many computations reuse names. */
static HloInstr *
find_namesake(const HloInstr *instr, const HloComputation *other, HloInstr **last_found)
{
	HloInstr *found = *last_found ? (*last_found)->next : other->first;
	if (!found || strcmp(found->name, instr->name) != 0)
		found = hlo_computation_find(other, instr->name);
	if (found)
		*last_found = found;
	return found;
}

static bool
reads_namesakes(const HloInstr *before, const HloInstr *after)
{
	for (size_t i = 0; i < before->n_operands; i++)
		if (strcmp(before->operands[i]->name, after->operands[i]->name) != 0)
			return false;
	return true;
}

static bool
all_names_agree(const Matcher *matcher, const HloComputation *before, const HloComputation *after)
{
	HloInstr *last_found = NULL;
	HLO_EACH_INSTR (instr, before) {
		const HloInstr *namesake = find_namesake(instr, after, &last_found);
		if (!namesake || namesake->n_operands != instr->n_operands ||
		    !reads_namesakes(instr, namesake))
			return false;
		const Fingerprint *a = fingerprint_of(matcher, instr), *b = fingerprint_of(matcher, namesake);
		if (a->upstream != b->upstream || a->downstream != b->downstream)
			return false;
	}
	return true;
}

/* An instruction with no namesake says nothing about names. */
static void
add_shared_names(const Matcher *matcher, Buckets *buckets, MatchSide side, const HloComputation *computation,
                 const HloComputation *other)
{
	HloInstr *last_found = NULL;
	HLO_EACH_INSTR (instr, computation) {
		if (!find_namesake(instr, other, &last_found))
			continue;
		buckets_add(buckets, side, fingerprint_of(matcher, instr)->upstream, instr);
		buckets_add(buckets, side, fingerprint_of(matcher, instr)->downstream, instr);
	}
}

static bool
most_names_agree(const Matcher *matcher, const HloComputation *before, const HloComputation *after)
{
	g_auto(Buckets) buckets = buckets_new();
	add_shared_names(matcher, &buckets, BEFORE, before, after);
	add_shared_names(matcher, &buckets, AFTER, after, before);
	size_t seen = 0, moved = 0;
	for (guint i = 0; i < buckets.all->len; i++) {
		const Bucket *bucket = buckets.all->pdata[i];
		if (!bucket_is_pair(bucket))
			continue;
		const HloInstr *a = bucket->entries[BEFORE]->item, *b = bucket->entries[AFTER]->item;
		seen++;
		moved += strcmp(a->name, b->name) != 0;
	}
	return buckets.all->len && moved * TOLERANCE <= seen;
}

bool
match_by_name(Matcher *matcher, const HloComputation *before, const HloComputation *after)
{
	/* Between equal computations, one misleading name would show a difference where there is none. */
	bool trusted = matcher_same_content(matcher, before, after)
	                   ? all_names_agree(matcher, before, after)
	                   : most_names_agree(matcher, before, after);
	if (!trusted)
		return false;
	HloInstr *last_found = NULL;
	HLO_EACH_INSTR (instr, before) {
		HloInstr *namesake = find_namesake(instr, after, &last_found);
		if (!namesake)
			continue;
		matcher_pair(matcher, instr, namesake);
		matcher->paired_by_name[namesake->id] = true;
	}
	return true;
}
