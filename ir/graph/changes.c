#include "ir/graph/changes.h"

#include "ir/graph/graph.h"
#include "ir/graph/query.h"
#include "ir/text/print.h"

typedef struct {
	GQueue changes;       /* of HloChange, in the order in which they began */
	GHashTable *by_instr; /* owns them; the header's is under NULL */
} ChangeCollector;

static void
clear_change(void *data)
{
	HloChange *change = data;
	g_free(change->before);
	g_free(change->after);
}

static HloChange *
note(ChangeCollector *collector, HloInstr *instr, size_t edit)
{
	HloChange *change = g_hash_table_lookup(collector->by_instr, instr);
	if (!change) {
		change = g_memdup2(&(HloChange){ .instr = instr }, sizeof *change);
		g_hash_table_insert(collector->by_instr, instr, change);
		g_queue_push_tail(&collector->changes, change);
	}
	change->last_edit = edit;
	return change;
}

static void
gather(ChangeCollector *collector, const JournalEdit *edit, size_t position)
{
	switch (edit->kind) {
	case EDIT_PLACE:
	case EDIT_COMPUTATION_PLACE: break;
	case EDIT_HEADER: note(collector, NULL, position); break;
	case EDIT_SUCCESSION: note(collector, edit->instr, position)->successor = edit->related; break;
	case EDIT_COMPUTATION_PRESENCE:
		HLO_EACH_INSTR (instr, edit->computation)
			note(collector, instr, position);
		break;
	case EDIT_ROOT:
		if (edit->related)
			note(collector, edit->related, position);
		note(collector, edit->instr, position);
		break;
	default: {
		HloChange *change = note(collector, edit->instr, position);
		if (edit->related)
			change->origin = edit->related;
	}
	}
}

static char *
text_now(const HloModule *module, const HloInstr *instr)
{
	if (instr && !hlo_instr_is_live(instr))
		return NULL;
	GString *text = g_string_new(NULL);
	if (instr)
		hlo_instr_append(text, instr, HLO_PRINT_FULL);
	else
		hlo_module_append_header(text, module);
	return g_string_free(text, FALSE);
}

/* Follows origins back to one that existed before the edits. Those of earlier changes are resolved already.
 */
static const HloInstr *
live_origin(const ChangeCollector *collector, const HloInstr *origin)
{
	while (origin && !hlo_instr_is_live(origin)) {
		const HloChange *change = g_hash_table_lookup(collector->by_instr, origin);
		origin = change ? change->origin : NULL;
	}
	return origin;
}

/* Two instructions may succeed each other in turn, so the walk is bounded. */
static const HloInstr *
live_successor(const ChangeCollector *collector, const HloInstr *successor)
{
	for (size_t hops = collector->changes.length; successor && !hlo_instr_is_live(successor); hops--) {
		const HloChange *change = g_hash_table_lookup(collector->by_instr, successor);
		successor = change && hops ? change->successor : NULL;
	}
	return successor;
}

GArray *
hlo_journal_changes(HloModule *module, size_t from, size_t to)
{
	size_t mark = hlo_journal_mark(module);
	g_autoptr(GHashTable) by_instr = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	ChangeCollector collector = { G_QUEUE_INIT, by_instr };

	hlo_journal_seek(module, to);
	for (size_t position = from; position < to; position++)
		gather(&collector, journal_edit(module, position), position);
	for (const GList *link = collector.changes.tail; link; link = link->prev) {
		HloChange *change = link->data;
		change->after = text_now(module, change->instr);
		change->successor = live_successor(&collector, change->successor);
	}

	hlo_journal_seek(module, from);
	GArray *net = g_array_new(FALSE, FALSE, sizeof(HloChange));
	g_array_set_clear_func(net, clear_change);
	for (HloChange *change; (change = g_queue_pop_head(&collector.changes));) {
		change->before = text_now(module, change->instr);
		change->origin = change->before ? NULL : live_origin(&collector, change->origin);
		change->kind = !change->after ? HLO_REMOVED : change->before ? HLO_CHANGED : HLO_ADDED;
		if (g_strcmp0(change->before, change->after) == 0)
			clear_change(change);
		else
			g_array_append_val(net, *change);
	}
	hlo_journal_seek(module, mark);
	return net;
}

bool
hlo_journal_edits_any(const HloModule *module, size_t from, size_t to,
                      bool (*test)(const HloInstr *instr, const void *data), const void *data)
{
	for (size_t position = from; position < to; position++) {
		const JournalEdit *edit = journal_edit(module, position);
		if (edit->kind < EDIT_SUCCESSION && edit->kind != EDIT_PLACE && test(edit->instr, data))
			return true;
		if (edit->kind != EDIT_COMPUTATION_PRESENCE)
			continue;
		HLO_EACH_INSTR (instr, edit->computation)
			if (test(instr, data))
				return true;
	}
	return false;
}

typedef struct {
	GPtrArray *instrs; /* removed ones too */
	bool *instr_seen, *new_signature;
} TouchedSet;

static void
touch_instr(TouchedSet *touched, HloInstr *instr)
{
	if (!touched->instr_seen[instr->id])
		g_ptr_array_add(touched->instrs, instr);
	touched->instr_seen[instr->id] = true;
}

static void
touch_first_halves(TouchedSet *touched, HloInstr *const *values, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (values[i] && hlo_instr_is_first_half(values[i]))
			touch_instr(touched, values[i]);
}

static void
touch_edit(TouchedSet *touched, const JournalEdit *edit)
{
	HloInstr *instr = edit->instr;
	touch_instr(touched, instr);
	for (size_t i = 0; edit->kind == EDIT_SHAPE && i < instr->n_uses; i++)
		touch_instr(touched, instr->uses[i].user);
	if (edit->kind == EDIT_OPERAND)
		touch_first_halves(touched, &edit->value.instr, 1);
	if (edit->kind == EDIT_OPERANDS)
		touch_first_halves(touched, edit->value.instrs, edit->number);
	if (edit->kind == EDIT_ROOT)
		touch_first_halves(touched, &edit->related, 1);
	bool new_result = edit->kind == EDIT_ROOT || (edit->kind == EDIT_SHAPE && hlo_instr_is_root(instr));
	if (new_result || instr->op == HLO_PARAMETER)
		touched->new_signature[instr->computation->id] = true;
}

GPtrArray *
hlo_journal_touched(const HloModule *module, size_t from, bool *new_signature)
{
	g_autofree bool *instr_seen = g_new0(bool, hlo_module_instr_ids(module));
	g_autoptr(GPtrArray) reached = g_ptr_array_new();
	TouchedSet touched = { reached, instr_seen, new_signature };
	for (size_t position = from; position < hlo_journal_mark(module); position++) {
		const JournalEdit *edit = journal_edit(module, position);
		if (edit->kind == EDIT_HEADER)
			new_signature[module->entry->id] = true;
		else if (edit->kind == EDIT_COMPUTATION_PRESENCE)
			new_signature[edit->computation->id] = true;
		else if (edit->kind < EDIT_SUCCESSION)
			touch_edit(&touched, edit);
	}
	GPtrArray *instrs = g_ptr_array_new();
	/* The list grows meanwhile, so a chain of updates is followed to its start. */
	for (guint i = 0; i < reached->len; i++) {
		HloInstr *instr = reached->pdata[i];
		touch_first_halves(&touched, instr->operands, instr->n_operands);
		if (hlo_instr_is_live(instr))
			g_ptr_array_add(instrs, instr);
	}
	return instrs;
}
