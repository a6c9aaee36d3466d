/* :list: the instructions of a computation, or the computations of the module. */
#include "ir/graph/query.h"
#include "ir/text/print.h"
#include "repl/model/layout/run.h"
#include "repl/model/questions/layout.h"
#include "repl/model/questions/replication.h"
#include "repl/model/words.h"
#include "repl/shell/command.h"
#include "repl/views/answers/layout.h"
#include "repl/views/answers/replication.h"

enum { WIDEST_NOTE_COLUMN = 60 };

typedef struct {
	RevisionView *view;
	Output *out;
	bool layouts, replication;
	HloPrintDetail detail;
} Listing;

/* What stands in the margin beside an instruction. */
static char *
note_of(const Listing *listing, const HloInstr *instr)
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
print_computation(const Listing *listing, const HloComputation *computation, GError **error)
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
	out_styled(listing->out, STYLE_HEADING, "%s {\n", line->str);
	char **note = (char **)notes->pdata;
	HLO_EACH_INSTR (instr, computation) {
		if (hlo_interrupted(error))
			return false;
		if (width)
			out_styled(listing->out, STYLE_FAINT, "  %-*s |", (int)width, *note++);
		hlo_instr_append(g_string_truncate(line, 0), instr, listing->detail);
		out_text(listing->out, "%s%s\n", width ? " " : "  ", line->str);
	}
	out_styled(listing->out, STYLE_HEADING, "}\n");
	return true;
}

static bool
add_instrs(const Listing *listing, const HloComputation *computation, json_t *list, GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	HLO_EACH_INSTR (instr, computation) {
		if (hlo_interrupted(error))
			return false;
		json_t *object = json_of_instr(instr);
		hlo_instr_append(g_string_truncate(text, 0), instr, HLO_PRINT_FULL);
		json_object_set_new(object, "text", json_of_text(text->str));
		if (listing->layouts)
			json_object_set_new(object, "leaves", json_of_layouts(listing->view, instr));
		if (listing->replication)
			json_object_set_new(object, "replication",
			                    json_of_instr_states(listing->view, instr));
		json_array_append_new(list, object);
	}
	return true;
}

static void
list_computations(Output *out, const HloModule *module)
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

/* `only` is NULL for all computations. */
static bool
list_instrs(const Listing *listing, const HloModule *module, const HloComputation *only, GError **error)
{
	json_t *list = json_array();
	out_field(listing->out, "instructions", list);
	HLO_EACH_COMPUTATION (computation, module) {
		if (only && computation != only)
			continue;
		if (!only && computation->prev)
			out_text(listing->out, "\n");
		if (!(out_is_json(listing->out) ? add_instrs(listing, computation, list, error)
		                                : print_computation(listing, computation, error)))
			return false;
	}
	return true;
}

static bool
run_list(G_GNUC_UNUSED Shell *shell, const Call *call, GError **error)
{
	const HloModule *module = call->module;
	bool all = call_option(call, "--all"), names = call_option(call, "--computations");
	if (call->n_args + all + names > 1)
		return hlo_fail(error, "give only one of COMPUTATION, --all and --computations");
	if (names) {
		list_computations(call->out, module);
		return true;
	}
	const HloComputation *only =
	    call->n_args ? resolve_computation(module, call->args[0], error) : module->entry;
	if (!only)
		return false;
	Listing listing = {
		.view = call->view,
		.out = call->out,
		.layouts = call_option(call, "--layout"),
		.replication = call_option(call, "--replication"),
		.detail = call_option(call, "--full") ? HLO_PRINT_FULL : HLO_PRINT_BRIEF,
	};
	if (listing.replication && !view_replication(call->view, NULL, error))
		return false;
	if (!list_instrs(&listing, module, all ? NULL : only, error))
		return false;
	if (!all && !call->n_args && module->n_computations > 1)
		out_styled(call->out, STYLE_FAINT, "... and %s; see :list --computations\n",
		           words_count(module->n_computations - 1, "other computation").text);
	return true;
}

const Command command_list = {
	.name = "list",
	.topic = TOPIC_LOOKING,
	.usage = ":list [COMPUTATION] [OPTION]...",
	.summary = "Print the instructions of a computation",
	.help = "Prints COMPUTATION, or else the entry. Metadata and long constants are left out.",
	.example = ":list\n:list body --layout --replication",
	.max_args = 1,
	.options =
	    (const CommandOption[]){
	        { "--layout", NULL, "put each instruction's layout beside it, in words" },
	        { "--replication", NULL, "put each instruction's replication state beside it" },
	        { "--full", NULL, "keep metadata, backend configs and whole constants" },
	        { "--all", NULL, "print every computation" },
	        { "--computations", NULL, "print only the computations' names and sizes" },
	        { 0 } },
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_COMPUTATION },
	.run = run_list,
};
