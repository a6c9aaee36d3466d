#include "repl/model/questions/why.h"

#include "repl/model/questions/replication.h"

const char *
why_topic_name(WhyTopic topic)
{
	static const char *const names[N_WHY_TOPICS] = { "copy", "layout", "replication" };
	return names[topic];
}

/* Of a tuple, the leaf that is least replicated is explained. */
static Explanation *
explain_replication(RevisionView *view, const HloInstr *instr, GError **error)
{
	ReplicationQuestion question;
	if (!replication_question(view, NULL, instr, &question, error))
		return NULL;
	if (instr->shape->n_leaves == 0)
		return hlo_fail_null(error, "%%%s is an empty tuple; name a value", instr->name);
	size_t leaf = 0;
	for (size_t i = 1; i < instr->shape->n_leaves; i++)
		if (ask_leaf_state(&question, instr, i).state->kind >
		    ask_leaf_state(&question, instr, leaf).state->kind)
			leaf = i;
	return why_replication(&question, leaf);
}

/* Of a tuple, the first leaf with more than one order is explained. */
static Explanation *
explain_layout(RevisionView *view, const HloInstr *instr, LayoutOrigin *origin, GError **error)
{
	size_t n_left;
	g_autoptr(GPtrArray) all = why_layout(view, all_leaves(instr), 1, origin, &n_left, error);
	if (all && all->len && g_array_index(((Explanation *)all->pdata[0])->chains, Chain, 0).facts->len)
		return g_ptr_array_steal_index(all, 0);
	if (all)
		hlo_set_error(error, "no decision lies behind the layout of %%%s; :why layout %%%s says why",
		              instr->name, instr->name);
	return NULL;
}

Explanation *
why_instr(RevisionView *view, WhyTopic topic, const HloInstr *instr, const Revision **as_of, GError **error)
{
	LayoutOrigin origin = { 0 };
	Explanation *why = topic == WHY_COPY     ? why_copy(view, instr, false, &origin, error)
	                   : topic == WHY_LAYOUT ? explain_layout(view, instr, &origin, error)
	                                         : explain_replication(view, instr, error);
	*as_of = origin.run.revision ? origin.run.revision : view->revision;
	return why;
}
