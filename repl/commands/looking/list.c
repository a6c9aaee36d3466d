/* :list. */
#include "repl/shell/command.h"
#include "repl/views/answers/looking.h"

static bool
run_list(const Call *call, GError **error)
{
	const HloModule *module = call->module;
	bool all = call_option(call, "--all"), names = call_option(call, "--computations");
	if (call->n_args + all + names > 1)
		return hlo_fail(error, "give only one of COMPUTATION, --all and --computations");
	if (names) {
		out_computations(call->out, module);
		return true;
	}
	const HloComputation *only =
	    call->n_args ? resolve_computation(module, call->args[0], error) : module->entry;
	if (!only)
		return false;
	InstrListing listing = {
		.view = call->view,
		.only = all ? NULL : only,
		.layouts = call_option(call, "--layout"),
		.replication = call_option(call, "--replication"),
		.detail = call_option(call, "--full") ? HLO_PRINT_FULL : HLO_PRINT_BRIEF,
	};
	if (listing.replication && !view_replication(call->view, NULL, error))
		return false;
	if (!out_listing(call->out, &listing, error))
		return false;
	if (!all && !call->n_args && module->n_computations > 1)
		out_styled(call->out, STYLE_FAINT, "... and %s; see :list --computations\n",
		           words_count(module->n_computations - 1, "other computation").text);
	return true;
}

const Command command_list = {
	.name = "list",
	.usage = ":list [COMPUTATION] [OPTION]...",
	.summary = "Print the instructions of a computation",
	.help = "Prints COMPUTATION, or else the entry. Metadata and long constants are left out.",
	.example = ":list\n:list body --layout --replication",
	.args = { ARG_COMPUTATION | ARG_OPTIONAL },
	.options = OPTIONS({ "--layout", NULL, "put each instruction's layout beside it, in words" },
	                   { "--replication", NULL, "put each instruction's replication state beside it" },
	                   { "--full", NULL, "keep metadata, backend configs and whole constants" },
	                   { "--all", NULL, "print every computation" },
	                   { "--computations", NULL, "print only the computations' names and sizes" }),
	.traits = NEEDS_MODULE,
	.run = run_list,
};
