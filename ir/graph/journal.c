/* The journal: the list of all edits since the module was read, and a mark that says how many are in
 * force. An edit holds the value that the module does not. Doing and undoing are then the same: a swap.
 * Nothing is freed on undo, so pointers stay valid while the mark moves. Steps, diffs, history rows and
 * lineage all read this one list. */

#include "ir/graph/graph.h"

#define SWAP(Type, a, b)                                                                                     \
	do {                                                                                                 \
		Type held = (a);                                                                             \
		(a) = (b);                                                                                   \
		(b) = held;                                                                                  \
	} while (0)

static void
swap_presence(JournalEdit *edit)
{
	HloInstr *instr = edit->instr;
	bool on = instr->removed;
	if (on) {
		graph_insert_instr(instr, edit->value.instr);
	} else {
		edit->value.instr = instr->next;
		graph_unlink_instr(instr);
	}
	graph_connect_operands(instr, on);
	graph_connect_control(instr, on);
	graph_connect_callees(instr, on);
	graph_connect_parameter(instr, on);
}

static void
swap_place(JournalEdit *edit)
{
	HloInstr *follower = edit->instr->next;
	graph_unlink_instr(edit->instr);
	graph_insert_instr(edit->instr, edit->value.instr);
	edit->value.instr = follower;
}

static void
swap_computation_presence(JournalEdit *edit)
{
	HloComputation *computation = edit->computation;
	bool on = computation->removed;
	if (on) {
		graph_insert_computation(computation, edit->value.computation);
	} else {
		edit->value.computation = computation->next;
		graph_unlink_computation(computation);
	}
	HLO_EACH_INSTR (instr, computation)
		graph_connect_callees(instr, on);
}

static void
swap_computation_place(JournalEdit *edit)
{
	HloComputation *follower = edit->computation->next;
	graph_unlink_computation(edit->computation);
	graph_insert_computation(edit->computation, edit->value.computation);
	edit->value.computation = follower;
}

static void
swap_attrs(JournalEdit *edit, HloAttrs *attrs)
{
	HloAttrs other = { edit->value.attrs, edit->number };
	edit->value.attrs = attrs->at;
	edit->number = (uint32_t)attrs->n;
	*attrs = other;
}

/* The edits that change an instruction's own text. */
static void
swap_field(JournalEdit *edit)
{
	HloInstr *instr = edit->instr;
	switch (edit->kind) {
	case EDIT_OPERAND:
		graph_connect_operand(instr, edit->number, false);
		SWAP(HloInstr *, instr->operands[edit->number], edit->value.instr);
		graph_connect_operand(instr, edit->number, true);
		break;
	case EDIT_OPERANDS:
		graph_connect_operands(instr, false);
		SWAP(HloInstr **, instr->operands, edit->value.instrs);
		SWAP(uint32_t, instr->n_operands, edit->number);
		graph_connect_operands(instr, true);
		break;
	case EDIT_SHAPE:
		SWAP(const HloShape *, instr->shape, edit->value.shape);
		SWAP(bool, instr->shape_edited, edit->number);
		break;
	case EDIT_CALLEE:
		instr->called[edit->number]->n_callers--;
		SWAP(HloComputation *, instr->called[edit->number], edit->value.computation);
		instr->called[edit->number]->n_callers++;
		break;
	case EDIT_CONTROL:
		graph_connect_control(instr, false);
		SWAP(HloInstr **, graph_control(instr)->predecessors, edit->value.instrs);
		SWAP(uint32_t, instr->control->n_predecessors, edit->number);
		graph_connect_control(instr, true);
		break;
	case EDIT_PARAMETER_NUMBER:
		graph_connect_parameter(instr, false);
		SWAP(int64_t, instr->parameter_number, edit->value.number);
		graph_connect_parameter(instr, true);
		break;
	case EDIT_ATTRS: swap_attrs(edit, &instr->attrs); break;
	default: g_assert_not_reached();
	}
}

/* The counts of edits in force tell the printer which text has gone stale. */
static void
swap(HloModule *module, JournalEdit *edit, bool forward)
{
	uint32_t change = forward ? 1 : (uint32_t)-1;
	switch (edit->kind) {
	case EDIT_SUCCESSION: return;
	case EDIT_COMPUTATION_PRESENCE: swap_computation_presence(edit); return;
	case EDIT_COMPUTATION_PLACE: swap_computation_place(edit); return;
	case EDIT_HEADER:
		swap_attrs(edit, &module->attrs);
		module->n_header_edits += change;
		return;
	case EDIT_PRESENCE: swap_presence(edit); break;
	case EDIT_PLACE: swap_place(edit); break;
	case EDIT_ROOT: edit->instr->computation->root = forward ? edit->instr : edit->related; break;
	default: swap_field(edit); edit->instr->n_edits += change;
	}
	edit->instr->computation->n_edits += change;
}

void
journal_add(HloModule *module, JournalEdit edit)
{
	swap(module, &edit, true);
	if (module->journal->len > module->n_applied)
		g_array_set_size(module->journal, (guint)module->n_applied);
	g_array_append_val(module->journal, edit);
	module->n_applied++;
}

size_t
hlo_journal_mark(const HloModule *module)
{
	return module->n_applied;
}

void
hlo_journal_seek(HloModule *module, size_t mark)
{
	g_assert(mark <= module->journal->len);
	while (module->n_applied > mark)
		swap(module, &g_array_index(module->journal, JournalEdit, --module->n_applied), false);
	while (module->n_applied < mark)
		swap(module, &g_array_index(module->journal, JournalEdit, module->n_applied++), true);
}

void
hlo_journal_reset(HloModule *module)
{
	if (module->journal->len == 0)
		return;
	hlo_journal_seek(module, 0);
	g_array_set_size(module->journal, 0);

	/* Frees the names of what the edits added. Each was unique in the module. */
	for (uint32_t id = module->n_read_instrs; id < hlo_module_instr_ids(module); id++) {
		HloText name = hlo_text(hlo_module_instr(module, id)->name);
		hlo_table_claim(&module->instr_names, &module->arena, name)->value = NULL;
	}
	for (uint32_t id = module->n_read_computations; id < hlo_module_computation_ids(module); id++) {
		const HloComputation *added = g_ptr_array_index(module->computations, id);
		hlo_table_claim(&module->computation_names, &module->arena, hlo_text(added->name))->value =
		    NULL;
	}
	module->n_instr_ids = module->n_read_instrs;
	g_ptr_array_set_size(module->computations, (gint)module->n_read_computations);
	hlo_table_clear(&module->name_counters);

	HLO_EACH_COMPUTATION (computation, module) {
		graph_rebuild_uses(computation);
		HLO_EACH_INSTR (instr, computation) {
			if (instr->control)
				instr->control->n_successors = 0;
			graph_connect_control(instr, true);
		}
	}
}
