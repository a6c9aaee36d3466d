#include "ir/verify/verify.h"

#include "repl/model/words.h"
#include "repl/shell/command.h"

static json_t *
json_of_fault(const HloFault *fault)
{
	json_t *object = fault->instr ? json_of_instr(fault->instr) : json_object();
	json_object_set_new(object, "severity", json_string(fault->is_error ? "error" : "warning"));
	json_object_set_new(object, "message", json_of_text(fault->message));
	uint32_t line, column;
	if (fault->instr && hlo_instr_place(fault->instr, &line, &column)) {
		json_object_set_new(object, "line", json_integer(line));
		json_object_set_new(object, "column", json_integer(column));
	}
	return object;
}

static void
print_fault(Output *out, const HloModule *module, const HloFault *fault)
{
	g_autofree char *place = hlo_fault_place(module, fault);
	out_text(out, "%s: ", place);
	out_styled(out, fault->is_error ? STYLE_ERROR : STYLE_WARNING, fault->is_error ? "error" : "warning");
	out_text(out, ": %s%s\n", fault->instr ? "" : "header: ", fault->message);
	if (fault->instr)
		out_instr(out, STYLE_FAINT, "  ", fault->instr);
}

static bool
run_verify(G_GNUC_UNUSED Shell *shell, const Call *call, GError **error)
{
	HloVerifyScope scope = call_option(call, "--layouts") ? HLO_VERIFY_LAYOUTS : HLO_VERIFY_BASICS;
	gint64 start = g_get_monotonic_time();
	g_autoptr(GArray) faults = hlo_verify(call->module, scope, error);
	out_add_work(call->out, g_get_monotonic_time() - start);
	if (!faults)
		return false;

	json_t *listed = json_array();
	for (guint i = 0; i < faults->len; i++) {
		const HloFault *fault = &g_array_index(faults, HloFault, i);
		if (out_is_json(call->out))
			json_array_append_new(listed, json_of_fault(fault));
		else
			print_fault(call->out, call->module, fault);
	}
	int64_t n_errors = (int64_t)hlo_count_errors(faults), n_warnings = faults->len - n_errors;
	out_field(call->out, "errors", json_integer(n_errors));
	out_field(call->out, "warnings", json_integer(n_warnings));
	out_field(call->out, "faults", listed);

	g_autofree char *warnings =
	    n_warnings ? g_strconcat(", ", words_count(n_warnings, "warning").text, NULL) : g_strdup("");
	if (n_errors)
		return hlo_fail(error, "the module has %s%s; %s", words_count(n_errors, "error").text,
		                warnings,
		                scope == HLO_VERIFY_LAYOUTS ? ":run layout-assignment makes layouts agree"
		                                            : ":edit changes an instruction");
	out_text(call->out, "no errors in %s%s\n", words_count(call->module->n_instrs, "instruction").text,
	         warnings);
	return true;
}

const Command command_verify = {
	.name = "verify",
	.topic = TOPIC_MODULES,
	.usage = ":verify [--layouts]",
	.summary = "List every fault in the module",
	.help =
	    "Checks shapes, attributes, called computations, shardings, groups, asynchronous pairs, aliases\n"
	    "and the schedule. It fails on errors, which passes refuse too, and not on warnings.",
	.example = ":verify\n:run layout-assignment\n:verify --layouts",
	.options =
	    (const CommandOption[]){
	        { "--layouts", NULL, "also check what must hold after layout assignment" },
	        { NULL, NULL, NULL },
	    },
	.traits = NEEDS_MODULE,
	.run = run_verify,
};
