#include "repl/shell/command.h"
#include "repl/views/answers/passes.h"

static bool
run_verify(const Call *call, GError **error)
{
	bool layouts = call_option(call, "--layouts");
	VerifyAnswer answer;
	if (!ask_verify(call->view, layouts ? HLO_VERIFY_LAYOUTS : HLO_VERIFY_BASICS, &answer, error))
		return false;
	out_end_work(call->out);
	out_verify(call->out, &answer);
	table_free(answer.faults);
	return !answer.n_errors ||
	       hlo_fail(error, "the module has %s%s%s; %s", words_count(answer.n_errors, "error").text,
	                answer.n_warnings ? ", " : "",
	                answer.n_warnings ? words_count(answer.n_warnings, "warning").text : "",
	                layouts ? ":run layout-assignment makes layouts agree"
	                        : ":edit changes an instruction");
}

const Command command_verify = {
	.name = "verify",
	.usage = ":verify [--layouts]",
	.summary = "List every fault in the module",
	.help =
	    "Checks shapes, attributes, called computations, shardings, groups, asynchronous pairs, aliases\n"
	    "and the schedule. It fails on errors, which passes refuse too, and not on warnings.\n"
	    "--layouts also warns where a finished module overwrites a value that it still reads.",
	.example = ":verify\n:run layout-assignment\n:verify --layouts",
	.options = OPTIONS({ "--layouts", NULL, "also check what must hold after layout assignment" }),
	.traits = NEEDS_MODULE,
	.run = run_verify,
};
