/* Links between two texts, from their diff. XLA edits most instructions in place and keeps their names, so a
 * new name mostly means a new instruction. Some passes rebuild a whole computation, though, and there only
 * structure tells. */
#include "history/diff/diff.h"
#include "history/lineage/links.h"
#include "history/match/buckets.h"
#include "history/match/fingerprint.h"
#include "ir/devices/collective.h"
#include "ir/graph/query.h"

typedef struct {
	const Diff *diff;
	const Matching *matching;
	bool *rebuilt;          /* by computation of `after`: under a quarter of its names are old */
	HloInstr **successor;   /* by instruction of `before`: what its users read now */
	HloInstr **predecessor; /* by instruction of `after`: what its users read before */
	bool *survives;         /* by instruction of `before`: it is still there, perhaps moved or renamed */
	const HloInstr *
	    *earlier_form; /* by instruction of `after`: the collective that it is another form of */
	bool had_opcode[HLO_OPCODE_COUNT];
} LinkSearch;

static bool
same_name(const HloInstr *a, const HloInstr *b)
{
	return strcmp(a->name, b->name) == 0;
}

static bool
is_rebuilt(const Matching *matching, const HloComputation *computation)
{
	size_t paired = 0, kept = 0;
	HLO_EACH_INSTR (instr, computation) {
		const HloInstr *before = matching->backward[instr->id];
		paired += before != NULL;
		kept += before && same_name(before, instr);
	}
	return kept * 4 < paired;
}

static LinkChange
kind_of_move(const LinkSearch *search, const HloInstr *before, const HloInstr *after, bool stays)
{
	bool into_old_computation = search->matching->computation_backward[after->computation->id];
	if (matching_is_called_by(search->matching, after->computation, HLO_FUSION))
		return stays ? LINK_CLONED : LINK_FUSED;
	if (matching_is_called_by(search->matching, before->computation, HLO_CALL) && into_old_computation)
		return LINK_INLINED;
	return stays ? LINK_CLONED : LINK_MOVED;
}

/* With a new name, any other difference makes it a new instruction; in a rebuilt computation, only another
 * opcode does. */
static LinkChange
kind_of_change(const LinkSearch *search, const HloInstr *before, const HloInstr *after, unsigned how)
{
	if (same_name(before, after))
		return how ? LINK_CHANGED : LINK_KEPT;
	unsigned signs_of_new = search->rebuilt[after->computation->id] ? DIFF_OPCODE : DIFF_ANY;
	return how & signs_of_new ? LINK_CREATED : LINK_RENAMED;
}

/* A user of `before` now reads `after`, perhaps through one instruction that adapts it. */
static bool
takes_over_a_user(const Matching *matching, const HloInstr *before, const HloInstr *after)
{
	for (size_t i = 0; i < before->n_uses; i++) {
		const HloInstr *read = counterpart_reads(matching->forward, before->uses[i]);
		if (read && (read == after || (read->n_operands == 1 && read->operands[0] == after)))
			return true;
	}
	return false;
}

/* A diff pairs whatever looks alike, but a new instruction stands for an old one only on better grounds. */
static bool
stands_for(const LinkSearch *search, const HloInstr *before, const HloInstr *after)
{
	if (kind_of_change(search, before, after, diff_how(search->diff, after)) != LINK_CREATED ||
	    matching_is_certain(search->matching, after))
		return true;
	uint64_t origin = fingerprint_metadata(before);
	return before->op == after->op && ((origin && origin == fingerprint_metadata(after)) ||
	                                   takes_over_a_user(search->matching, before, after));
}

static void
note_replacement(LinkSearch *search, HloInstr *before, HloInstr *after)
{
	const HloInstr *counterpart = search->matching->forward[before->id];
	if (!search->successor[before->id])
		search->successor[before->id] = after;
	if (!search->predecessor[after->id] && !(counterpart && stands_for(search, before, counterpart)))
		search->predecessor[after->id] = before;
}

/* Its two operands changed places. */
static bool
swaps_operands(const Matching *matching, const HloInstr *before, const HloInstr *after)
{
	for (size_t i = 0; after->n_operands == 2 && i < 2; i++) {
		const HloInstr *now = matching->forward[before->operands[i]->id];
		if (now == after->operands[1 - i] && now != after->operands[i])
			return before->operands[0] != before->operands[1];
	}
	return false;
}

static void
find_replacements(LinkSearch *search, const HloComputation *computation)
{
	const Matching *matching = search->matching;
	HLO_EACH_INSTR (after, computation) {
		HloInstr *before = matching->backward[after->id];
		if (!before || matching->computation_forward[before->computation->id] != computation ||
		    !stands_for(search, before, after))
			continue;
		search->successor[before->id] = after;
		search->predecessor[after->id] = before;
		if (before->op != after->op || before->n_operands != after->n_operands ||
		    after->op == HLO_FUSION)
			continue;
		bool swapped = swaps_operands(matching, before, after);
		for (size_t i = 0; i < after->n_operands; i++)
			note_replacement(search, before->operands[i], after->operands[swapped ? 1 - i : i]);
	}
	const HloComputation *earlier = matching->computation_backward[computation->id];
	if (earlier)
		note_replacement(search, earlier->root, computation->root);
}

/* Where names stay, a new name is proof enough. */
static bool
is_surely_new(const LinkSearch *search, const HloInstr *after)
{
	uint32_t computation = after->computation->id;
	bool of_new_fusion = after->op == HLO_PARAMETER &&
	                     matching_is_called_by(search->matching, after->computation, HLO_FUSION);
	return !search->rebuilt[computation] || !search->had_opcode[after->op] || of_new_fusion;
}

static uint64_t
hash_of_exchange(const HloInstr *collective)
{
	uint64_t bytes = 0;
	for (size_t i = 0; i < collective->n_operands; i++)
		bytes += (uint64_t)collective->operands[i]->shape->bytes;
	return hlo_hash_mix(hlo_hash_mix(bytes, hlo_collective_family(collective)),
	                    (uint64_t)hlo_instr_int(collective, HLO_ATTR_CHANNEL_ID, -1));
}

/* A collective that is made asynchronous, flattened or rebuilt keeps its kind, its channel and its bytes. One
 * that is combined with others does not. */
static void
find_earlier_forms(LinkSearch *search)
{
	const Matching *matching = search->matching;
	g_auto(Buckets) buckets = { 0 };
	for (MatchSide side = BEFORE; side <= AFTER; side++) {
		HLO_EACH_WITH (instr, side == BEFORE ? matching->before : matching->after,
		               HLO_OP_COLLECTIVE) {
			const HloInstr *other = matching_other(matching, instr);
			if (!other || !same_name(instr, other))
				buckets_add(&buckets, side, hash_of_exchange(instr), instr);
		}
	}
	for (const Bucket *bucket = buckets.first; bucket; bucket = bucket->next)
		if (bucket_is_pair(bucket))
			search->earlier_form[((HloInstr *)bucket->items[AFTER]->data)->id] =
			    bucket->items[BEFORE]->data;
}

static Link
link_to(const LinkSearch *search, const HloInstr *after)
{
	const Matching *matching = search->matching;
	const HloInstr *before = matching->source[after->id];
	Link link = { .change = LINK_CREATED, .to = instr_name(after) };
	if (before) {
		link.from_stays = matching->forward[before->id] != after;
		link.how = diff_how(search->diff, after) & ~(unsigned)(DIFF_FUSED | DIFF_MOVED);
		bool in_place =
		    matching->computation_forward[before->computation->id] == after->computation &&
		    !link.from_stays;
		link.change = in_place ? kind_of_change(search, before, after, link.how)
		                       : kind_of_move(search, before, after, link.from_stays);
	}
	if (link.change == LINK_CREATED && search->earlier_form[after->id]) {
		before = search->earlier_form[after->id];
		link = (Link){ .change = LINK_RENAMED,
			       .to = link.to,
			       .how = before->op == after->op ? 0 : DIFF_OPCODE };
	}
	if (link.change == LINK_CREATED)
		return (Link){ LINK_CREATED, instr_name(search->predecessor[after->id]), link.to,
			       .inferred = !is_surely_new(search, after), .from_stays = true };
	link.from = instr_name(before);
	link.inferred = !same_name(before, after);
	search->survives[before->id] |= !link.from_stays;
	return link;
}

static void
link_present(Links *links, LinkSearch *search, const HloComputation *computation)
{
	search->rebuilt[computation->id] = is_rebuilt(search->matching, computation);
	find_replacements(search, computation);
	HLO_EACH_INSTR (instr, computation) {
		Link link = link_to(search, instr);
		if (link.change != LINK_KEPT || !instr_name_equal(&link.from, &link.to))
			g_array_append_val(links, link);
	}
}

static void
link_removed(Links *links, const LinkSearch *search, const HloComputation *computation)
{
	const HloComputation *later = search->matching->computation_forward[computation->id];
	HLO_EACH_INSTR (instr, computation) {
		if (search->survives[instr->id])
			continue;
		Link link = {
			.change = LINK_REMOVED,
			.from = instr_name(instr),
			.to = instr_name(search->successor[instr->id]),
			.inferred = later && search->rebuilt[later->id],
		};
		g_array_append_val(links, link);
	}
}

Links *
links_by_matching(HloModule *before, HloModule *after)
{
	g_autoptr(Diff) diff = diff_new(before, after);
	HloArena *arena = &diff->matching->arena;
	LinkSearch search = {
		.diff = diff,
		.matching = diff->matching,
		.rebuilt = hlo_arena_new(arena, bool, hlo_module_computation_ids(after)),
		.successor = hlo_arena_new(arena, HloInstr *, hlo_module_instr_ids(before)),
		.predecessor = hlo_arena_new(arena, HloInstr *, hlo_module_instr_ids(after)),
		.survives = hlo_arena_new(arena, bool, hlo_module_instr_ids(before)),
		.earlier_form = hlo_arena_new(arena, const HloInstr *, hlo_module_instr_ids(after)),
	};
	find_earlier_forms(&search);
	HLO_EACH_COMPUTATION (computation, before)
		HLO_EACH_INSTR (instr, computation)
			search.had_opcode[instr->op] = true;

	Links *links = links_new();
	HLO_EACH_COMPUTATION (computation, after)
		link_present(links, &search, computation);
	HLO_EACH_COMPUTATION (computation, before)
		link_removed(links, &search, computation);
	return links;
}
