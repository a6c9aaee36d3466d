#include "ir/cut/extract.h"

#include "ir/verify/verify.h"
#include "repl/shell/command.h"

/* Sets one of the two. */
static bool
resolve_target(const Call *call, HloInstr **instr, HloComputation **computation, GError **error)
{
	if (!resolve_instr_or_computation(call->module, call->args[0], instr, computation, error))
		return false;
	if (call_option(call, "--body")) {
		if (!*instr || (*instr)->n_called == 0)
			return hlo_fail(error,
			                "%s calls no computation; --body takes a while, a call or a fusion",
			                call->args[0]);
		*computation = (*instr)->called[HLO_WHILE_BODY];
		*instr = NULL;
	}
	if (*computation && call_option(call, "--height"))
		return hlo_fail(error, "--height counts from an instruction; try :extract %s:%%%s --height N",
		                (*computation)->name, (*computation)->root->name);
	return true;
}

static HloModule *
extract(const Call *call, HloInstr *instr, HloComputation *computation, GError **error)
{
	HloDevices devices;
	g_autofree char *name =
	    g_strconcat(call->module->name, "_", instr ? instr->name : computation->name, NULL);
	HloExtraction how = { .name = name, .devices = &devices, .height = INT64_MAX };
	if (!call_option_int(call, "--height", 0, INT32_MAX, &how.height, error) ||
	    !view_devices(call->view, &devices, error))
		return NULL;
	return instr ? hlo_extract_instr(instr, &how, error)
	             : hlo_extract_computation(computation, &how, error);
}

static void
report(Output *out, const char *name, const HloModule *module)
{
	const HloComputation *entry = module->entry;
	out_styled(out, STYLE_NAME, "%s", name);
	out_text(out, ": %s, %s, %s\n", words_count(module->n_computations, "computation").text,
	         words_count(module->n_instrs, "instruction").text,
	         words_count(entry->n_parameters, "parameter").text);
	json_t *parameters = json_array();
	for (size_t i = 0; i < entry->n_parameters; i++)
		json_array_append_new(parameters, json_of_text(entry->parameters[i]->name));
	out_field(out, "module", json_of_text(name));
	out_field(out, "computations", json_integer(module->n_computations));
	out_field(out, "instructions", json_integer(module->n_instrs));
	out_field(out, "parameters", parameters);
}

static bool
run_extract(const Call *call, GError **error)
{
	HloInstr *instr = NULL;
	HloComputation *computation = NULL;
	if (!resolve_target(call, &instr, &computation, error) ||
	    !hlo_require_valid(call->module, "extract", error))
		return false;
	gint64 start = g_get_monotonic_time();
	g_autoptr(HloModule) module = extract(call, instr, computation, error);
	out_add_work(call->out, g_get_monotonic_time() - start);
	Workspace *workspace = call->workspace;
	if (!module || !workspace_add(workspace, module, workspace_backend(workspace, call->view->revision),
	                              call_option(call, "--as"), NULL, error))
		return false;

	if (instr && hlo_extracted_value(instr) != instr)
		out_note(call->out, "%%%s only starts an operation, so the module ends at %%%s", instr->name,
		         hlo_extracted_value(instr)->name);
	g_autoptr(GArray) faults = hlo_verify(module, HLO_VERIFY_BASICS, NULL);
	if (faults && hlo_count_errors(faults))
		out_note(call->out, "this part does not stand on its own; :verify says why");
	report(call->out, workspace_current(workspace)->module->name, module);
	return true;
}

const Command command_extract = {
	.name = "extract",
	.usage = ":extract %x|COMPUTATION [--height N] [--body] [--as NAME]",
	.summary = "Make a new module that computes one value",
	.help =
	    "The new module becomes current, and :use goes back. It has the computations, shardings and\n"
	    "device counts that it needs. What lies beyond --height becomes parameters of the same names.",
	.example = ":extract %loss --height 2\n:extract %loop --body",
	.args = { ARG_INSTR | ARG_COMPUTATION },
	.options = OPTIONS({ "--height", "N", "keep operands only this far from %x; 0 keeps %x alone" },
	                   { "--body", NULL, "take the body of the while, call or fusion %x" },
	                   { "--as", "NAME", "the name that :use and revisions know it by" }),
	.traits = NEEDS_MODULE,
	.run = run_extract,
};
