/* A computation's instructions, and a module's computations. */
#include "repl/views/answers/layout.h"
#include "repl/views/answers/looking.h"
#include "repl/views/answers/replication.h"

enum { WIDEST_NOTE_COLUMN = 60 };

/* What stands in the margin beside an instruction. */
static char *
note_of(const InstrListing *listing, const HloInstr *instr)
{
	g_autofree char *layout = listing->layouts ? ask_layout_in_brief(listing->view, instr) : g_strdup("");
	if (!listing->replication)
		return g_steal_pointer(&layout);
	ReplicationQuestion question;
	g_autofree char *state = replication_question(listing->view, NULL, instr, &question, NULL)
	                             ? ask_state_in_brief(&question)
	                             : NULL;
	return g_strconcat(state ? state : "not analysed", *layout ? "; " : "", layout, NULL);
}

static bool
print_computation(Output *out, const InstrListing *listing, const HloComputation *computation, GError **error)
{
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	size_t width = 0;
	HLO_EACH_INSTR (instr, computation) {
		char *note = note_of(listing, instr);
		g_ptr_array_add(notes, note);
		width = MAX(width, MIN(strlen(note), WIDEST_NOTE_COLUMN));
	}
	g_autoptr(GString) line = g_string_new(NULL);
	hlo_computation_append_heading(line, computation);
	out_styled(out, STYLE_HEADING, "%s {\n", line->str);
	char **note = (char **)notes->pdata;
	HLO_EACH_INSTR (instr, computation) {
		if (hlo_interrupted(error))
			return false;
		if (width)
			out_styled(out, STYLE_FAINT, "  %-*s |", (int)width, *note++);
		hlo_instr_append(g_string_truncate(line, 0), instr, listing->detail);
		out_text(out, "%s%s\n", width ? " " : "  ", line->str);
	}
	out_styled(out, STYLE_HEADING, "}\n");
	return true;
}

static bool
add_instrs(const InstrListing *listing, const HloComputation *computation, json_t *list, GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	HLO_EACH_INSTR (instr, computation) {
		if (hlo_interrupted(error))
			return false;
		json_t *object = json_of_instr(instr);
		hlo_instr_append(g_string_truncate(text, 0), instr, HLO_PRINT_FULL);
		json_object_set_new(object, "text", json_of_text(text->str));
		if (listing->layouts)
			json_object_set_new(object, "leaves",
			                    json_of_layouts(listing->view, all_leaves(instr)));
		if (listing->replication)
			json_object_set_new(object, "replication",
			                    json_of_instr_states(listing->view, instr));
		json_array_append_new(list, object);
	}
	return true;
}

void
out_computations(Output *out, const HloModule *module)
{
	json_t *list = json_array();
	out_styled(out, STYLE_HEADING, "instructions  callers  computation\n");
	HLO_EACH_COMPUTATION (computation, module) {
		bool entry = computation == module->entry;
		out_text(out, "%12s  %7s  %%%s%s\n", words_number(computation->n_instrs).text,
		         words_number(computation->n_callers).text, computation->name,
		         entry ? " (the entry)" : "");
		json_array_append_new(list, json_pack("{so sI sI sb}", "computation",
		                                      json_of_text(computation->name), "instructions",
		                                      (json_int_t)computation->n_instrs, "callers",
		                                      (json_int_t)computation->n_callers, "entry", entry));
	}
	out_field(out, "computations", list);
}

bool
out_listing(Output *out, const InstrListing *listing, GError **error)
{
	const HloComputation *only = listing->only;
	json_t *list = json_array();
	out_field(out, "instructions", list);
	HLO_EACH_COMPUTATION (computation, listing->view->module) {
		if (only && computation != only)
			continue;
		if (!only && computation->prev)
			out_text(out, "\n");
		if (!(out_is_json(out) ? add_instrs(listing, computation, list, error)
		                       : print_computation(out, listing, computation, error)))
			return false;
	}
	return true;
}
