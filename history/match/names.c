/* Pairing by name. Within one compilation a name stays with its instruction. Between two, `add.12` may be
 * any add, so names count only where structure confirms them. */
#include "history/match/matcher.h"

/* Names are ignored if more than one in this many has gone to another instruction. */
enum { TOLERANCE = 10 };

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

/* An instruction with no namesake says nothing about names. */
static bool
most_names_agree(const Matcher *matcher, const Namesakes *namesakes, size_t count)
{
	g_auto(Buckets) buckets = { 0 };
	for (size_t i = 0; i < count; i++) {
		for (MatchSide side = BEFORE; side <= AFTER; side++) {
			HloInstr *instr = side == BEFORE ? namesakes[i].before : namesakes[i].after;
			buckets_add(&buckets, side, fingerprint_of(matcher, instr)->upstream, instr);
			buckets_add(&buckets, side, fingerprint_of(matcher, instr)->downstream, instr);
		}
	}
	size_t seen = 0, moved = 0;
	for (const Bucket *bucket = buckets.first; bucket; bucket = bucket->next) {
		if (!bucket_is_pair(bucket))
			continue;
		const HloInstr *a = bucket->items[BEFORE]->data, *b = bucket->items[AFTER]->data;
		seen++;
		moved += strcmp(a->name, b->name) != 0;
	}
	return count && moved * TOLERANCE <= seen;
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
