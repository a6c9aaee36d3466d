/* Links from the journal of one of hlosh's passes. */
#include "history/diff/diff.h"
#include "history/lineage/links.h"
#include "ir/graph/changes.h"
#include "ir/graph/edit.h"
#include "ir/graph/query.h"

/* Enough of an instruction to tell later how it changed. */
typedef struct {
	const HloShape *shape;
	const HloAttr *sharding;
	uint64_t operands, callees, control, other_attrs;
	bool is_root;
} InstrDigest;

static InstrDigest
digest_of(const HloInstr *instr)
{
	InstrDigest digest = {
		.shape = instr->shape,
		.sharding = hlo_instr_attr(instr, HLO_ATTR_SHARDING),
		.other_attrs = instr->op == HLO_PARAMETER ? (uint64_t)instr->parameter_number : 0,
		.is_root = hlo_instr_is_root(instr),
	};
	for (size_t i = 0; i < hlo_instr_n_inputs(instr); i++) {
		uint64_t *hash = i < instr->n_operands ? &digest.operands : &digest.control;
		*hash = hlo_hash_mix(*hash, (uintptr_t)hlo_instr_input(instr, i));
	}
	for (size_t i = 0; i < instr->n_called; i++)
		digest.callees = hlo_hash_mix(digest.callees, (uintptr_t)instr->called[i]);
	for (size_t i = 0; i < instr->attrs.n; i++)
		if (instr->attrs.at[i] != digest.sharding)
			digest.other_attrs += hlo_hash_mix(0, (uintptr_t)instr->attrs.at[i]);
	return digest;
}

static unsigned
compare_digests(InstrDigest before, InstrDigest after)
{
	unsigned how = diff_shapes(before.shape, after.shape);
	how |= before.sharding != after.sharding ? DIFF_SHARDING : 0;
	how |= before.operands != after.operands ? DIFF_OPERAND : 0;
	how |= before.other_attrs != after.other_attrs ? DIFF_ATTRIBUTE : 0;
	how |= before.callees != after.callees ? DIFF_CALLEE : 0;
	how |= before.control != after.control ? DIFF_CONTROL : 0;
	how |= before.is_root != after.is_root ? DIFF_ROOT : 0;
	return how;
}

/* What the module was like before the pass. */
typedef struct {
	InstrDigest *digests;     /* by position among the changes */
	const HloInstr **callers; /* by computation id */
	bool *was_there;          /* likewise */
	bool *survives;           /* by instruction id: removed, but living on as a clone */
} JournalStart;

static JournalStart
look_at_start(HloModule *module, const GArray *changes, HloArena *arena)
{
	size_t mark = hlo_journal_mark(module);
	hlo_journal_seek(module, 0);
	JournalStart start = {
		.digests = hlo_arena_new(arena, InstrDigest, changes->len),
		.callers = computation_callers(module, arena),
		.was_there = hlo_arena_new(arena, bool, hlo_module_computation_ids(module)),
		.survives = hlo_arena_new(arena, bool, hlo_module_instr_ids(module)),
	};
	HLO_EACH_COMPUTATION (computation, module)
		start.was_there[computation->id] = true;
	for (guint i = 0; i < changes->len; i++) {
		const HloChange *change = &g_array_index(changes, HloChange, i);
		if (change->instr && change->kind == HLO_CHANGED)
			start.digests[i] = digest_of(change->instr);
	}
	hlo_journal_seek(module, mark);
	return start;
}

static Link
link_of_addition(JournalStart *start, const HloInstr *instr, const HloInstr *origin)
{
	Link link = { .change = LINK_CREATED,
		      .from = instr_name(origin),
		      .to = instr_name(instr),
		      .from_stays = true };
	if (!origin || !hlo_instr_same_operation(origin, instr) ||
	    !hlo_shape_compatible(origin->shape, instr->shape))
		return link;
	link.from_stays = hlo_instr_is_live(origin) || start->survives[origin->id];
	start->survives[origin->id] = true;
	bool moved = origin->computation != instr->computation;
	const HloInstr *caller = start->callers[origin->computation->id];
	if (moved && caller && caller->op == HLO_CALL && start->was_there[instr->computation->id])
		link.change = LINK_INLINED;
	else if (link.from_stays)
		link.change = LINK_CLONED;
	else
		link.change = moved ? LINK_MOVED : LINK_RENAMED;
	return link;
}

Links *
links_from_journal(HloModule *module, const GArray *changes)
{
	Links *links = links_new();
	g_auto(HloArena) arena = { 0 };
	JournalStart start = look_at_start(module, changes, &arena);
	for (guint i = 0; i < changes->len; i++) {
		const HloChange *change = &g_array_index(changes, HloChange, i);
		if (!change->instr || change->kind == HLO_REMOVED)
			continue;
		Link link = { .change = LINK_CHANGED,
			      .from = instr_name(change->instr),
			      .to = instr_name(change->instr) };
		if (change->kind == HLO_ADDED)
			link = link_of_addition(&start, change->instr, change->origin);
		else
			link.how = compare_digests(start.digests[i], digest_of(change->instr));
		g_array_append_val(links, link);
	}
	for (guint i = 0; i < changes->len; i++) {
		const HloChange *change = &g_array_index(changes, HloChange, i);
		if (change->kind != HLO_REMOVED || start.survives[change->instr->id])
			continue;
		Link link = { .change = LINK_REMOVED,
			      .from = instr_name(change->instr),
			      .to = instr_name(change->successor) };
		g_array_append_val(links, link);
	}
	return links;
}
