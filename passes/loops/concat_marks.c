#include "passes/loops/concat_groups.h"

/* An instruction joins another group only after its last was given up. */
typedef struct Membership Membership;
struct Membership {
	const ConcatGroup *group;
	size_t position;
	const Membership *earlier;
};

void
concat_mark_formed(Trace *trace, const ConcatGroup *group)
{
	if (!trace->state) {
		trace->state = g_hash_table_new(NULL, NULL);
		trace->free_state = (GDestroyNotify)g_hash_table_unref;
	}
	for (size_t i = 0; i < group->count; i++) {
		Membership *membership = hlo_arena_new(&trace->arena, Membership, 1);
		*membership = (Membership){ group, i, g_hash_table_lookup(trace->state, group->members[i]) };
		g_hash_table_insert(trace->state, group->members[i], membership);
	}
}

bool
concat_mark(const Trace *trace, const HloInstr *instr, GString *group, GString *text)
{
	const Membership *membership = trace->state ? g_hash_table_lookup(trace->state, instr) : NULL;
	while (membership && membership->group->step > trace->cursor)
		membership = membership->earlier;
	if (!membership || (membership->group->dropped && membership->group->dropped <= trace->cursor))
		return false;
	g_string_append_printf(group, "group of step %u", membership->group->step);
	g_string_append_printf(text, "piece %zu of %zu", membership->position + 1, membership->group->count);
	return true;
}
