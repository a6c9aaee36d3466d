/* Links between two texts, from their diff. */
#include "history/diff/diff.h"
#include "history/lineage/links.h"
#include "history/match/fingerprint.h"

typedef struct {
	const Diff *diff;
	const Matching *matching;
	HloOpcode *callers_before, *callers_after;
	bool *rebuilt;       /* by computation of `after`: next to none of its names are old */
	HloInstr **heir;     /* by instruction of `before`: what its users read now */
	HloInstr **forebear; /* by instruction of `after`: what its users read before */
	bool *carried_on;    /* by instruction of `before` */
	bool had_opcode[HLO_OPCODE_COUNT];
} Comparison;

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
kind_of_move(const Comparison *comparison, const HloInstr *before, const HloInstr *after, bool stays)
{
	bool into_old_computation = comparison->matching->computation_backward[after->computation->id];
	if (comparison->callers_after[after->computation->id] == HLO_FUSION)
		return stays ? LINK_CLONED : LINK_FUSED;
	if (comparison->callers_before[before->computation->id] == HLO_CALL && into_old_computation)
		return LINK_INLINED;
	return stays ? LINK_CLONED : LINK_MOVED;
}

/* XLA edits an instruction in place or makes a new one. So among names that stay, one that differs in name
 * and in anything else is new; where a pass rebuilt the computation, that takes another opcode. */
static LinkChange
kind_of_change(const Comparison *comparison, const HloInstr *before, const HloInstr *after, unsigned how)
{
	if (same_name(before, after))
		return how ? LINK_CHANGED : LINK_KEPT;
	unsigned signs_of_new = comparison->rebuilt[after->computation->id] ? DIFF_OPCODE : DIFF_ANY;
	return how & signs_of_new ? LINK_CREATED : LINK_RENAMED;
}

/* A user of `before` now reads `after`, perhaps through one instruction that adapts it. */
static bool
takes_over_a_user(const Matching *matching, const HloInstr *before, const HloInstr *after)
{
	for (size_t i = 0; i < before->n_uses; i++) {
		const HloInstr *user = matching->forward[before->uses[i].user->id];
		const HloInstr *read = user && before->uses[i].index < user->n_operands
		                           ? user->operands[before->uses[i].index]
		                           : NULL;
		if (read && (read == after || (read->n_operands == 1 && read->operands[0] == after)))
			return true;
	}
	return false;
}

/* A diff pairs whatever looks alike, but a new instruction stands for an old one only on better grounds. */
static bool
stands_for(const Comparison *comparison, const HloInstr *before, const HloInstr *after)
{
	if (matching_is_certain(comparison->matching, after) ||
	    kind_of_change(comparison, before, after, diff_how(comparison->diff, after)) != LINK_CREATED)
		return true;
	uint64_t origin = fingerprint_metadata(before);
	return before->op == after->op && ((origin && origin == fingerprint_metadata(after)) ||
	                                   takes_over_a_user(comparison->matching, before, after));
}

static void
note_replacement(Comparison *comparison, HloInstr *before, HloInstr *after)
{
	const HloInstr *counterpart = comparison->matching->forward[before->id];
	if (!comparison->heir[before->id])
		comparison->heir[before->id] = after;
	if (!comparison->forebear[after->id] && !(counterpart && stands_for(comparison, before, counterpart)))
		comparison->forebear[after->id] = before;
}

/* One of two operands went to the other side. */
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
find_replacements(Comparison *comparison, const HloComputation *computation)
{
	const Matching *matching = comparison->matching;
	HLO_EACH_INSTR (after, computation) {
		HloInstr *before = matching->backward[after->id];
		if (!before || matching->computation_forward[before->computation->id] != computation ||
		    !stands_for(comparison, before, after))
			continue;
		comparison->heir[before->id] = after;
		comparison->forebear[after->id] = before;
		if (before->op != after->op || before->n_operands != after->n_operands ||
		    after->op == HLO_FUSION)
			continue;
		bool swapped = swaps_operands(matching, before, after);
		for (size_t i = 0; i < after->n_operands; i++)
			note_replacement(comparison, before->operands[i],
			                 after->operands[swapped ? 1 - i : i]);
	}
	const HloComputation *earlier = matching->computation_backward[computation->id];
	if (earlier)
		note_replacement(comparison, earlier->root, computation->root);
}

/* Where names stay, a new name is proof enough. */
static bool
is_surely_new(const Comparison *comparison, const HloInstr *after)
{
	uint32_t computation = after->computation->id;
	bool of_new_fusion =
	    after->op == HLO_PARAMETER && comparison->callers_after[computation] == HLO_FUSION;
	return !comparison->rebuilt[computation] || !comparison->had_opcode[after->op] || of_new_fusion;
}

static Link
link_to(const Comparison *comparison, const HloInstr *after)
{
	const Matching *matching = comparison->matching;
	const HloInstr *before = matching->source[after->id];
	Link link = { .change = LINK_CREATED, .to = instr_name(after) };
	if (before) {
		link.from_stays = matching->forward[before->id] != after;
		link.how = diff_how(comparison->diff, after) & ~(unsigned)(DIFF_FUSED | DIFF_MOVED);
		bool in_place =
		    matching->computation_forward[before->computation->id] == after->computation &&
		    !link.from_stays;
		link.change = in_place ? kind_of_change(comparison, before, after, link.how)
		                       : kind_of_move(comparison, before, after, link.from_stays);
	}
	if (link.change == LINK_CREATED) {
		bool inferred = !is_surely_new(comparison, after);
		return (Link){ LINK_CREATED, instr_name(comparison->forebear[after->id]),
			       link.to,      0,
			       inferred,     true };
	}
	link.from = instr_name(before);
	link.inferred = !same_name(before, after);
	comparison->carried_on[before->id] |= !link.from_stays;
	return link;
}

static void
add_arrivals(Links *links, Comparison *comparison, const HloComputation *computation)
{
	comparison->rebuilt[computation->id] = is_rebuilt(comparison->matching, computation);
	find_replacements(comparison, computation);
	HLO_EACH_INSTR (instr, computation) {
		Link link = link_to(comparison, instr);
		if (link.change != LINK_KEPT || !instr_name_equal(&link.from, &link.to))
			g_array_append_val(links->all, link);
	}
}

static void
add_departures(Links *links, const Comparison *comparison, const HloComputation *computation)
{
	const HloComputation *later = comparison->matching->computation_forward[computation->id];
	HLO_EACH_INSTR (instr, computation) {
		if (comparison->carried_on[instr->id])
			continue;
		Link link = {
			.change = LINK_REMOVED,
			.from = instr_name(instr),
			.to = instr_name(comparison->heir[instr->id]),
			.inferred = later && comparison->rebuilt[later->id],
		};
		g_array_append_val(links->all, link);
	}
}

Links *
links_by_matching(HloModule *before, HloModule *after)
{
	g_autoptr(Diff) diff = diff_new(before, after);
	g_autofree HloOpcode *callers_before = caller_opcodes(before);
	g_autofree HloOpcode *callers_after = caller_opcodes(after);
	g_autofree bool *rebuilt = g_new0(bool, hlo_module_computation_ids(after));
	g_autofree HloInstr **heir = g_new0(HloInstr *, hlo_module_instr_ids(before));
	g_autofree HloInstr **forebear = g_new0(HloInstr *, hlo_module_instr_ids(after));
	g_autofree bool *carried_on = g_new0(bool, hlo_module_instr_ids(before));
	Comparison comparison = { diff, diff->matching, callers_before, callers_after, rebuilt,
		                  heir, forebear,       carried_on,     { false } };
	HLO_EACH_COMPUTATION (computation, before)
		HLO_EACH_INSTR (instr, computation)
			comparison.had_opcode[instr->op] = true;

	Links *links = links_new();
	HLO_EACH_COMPUTATION (computation, after)
		add_arrivals(links, &comparison, computation);
	HLO_EACH_COMPUTATION (computation, before)
		add_departures(links, &comparison, computation);
	return links;
}
