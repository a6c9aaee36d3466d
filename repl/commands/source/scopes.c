/* :scopes. */
#include "repl/shell/command.h"
#include "repl/views/source/answers.h"

static bool
run_scopes(const Call *call, GError **error)
{
	g_autoptr(Table) scopes =
	    ask_scopes(call->view, call_option_choice(call, "--sort", FIGURE_TIME), error);
	if (!scopes || !call_cut_table(call, scopes, error))
		return false;
	for (guint i = 0; i < scopes->rows->len && call_option(call, "--all"); i++)
		table_row(scopes, i)->minor = false;
	g_auto(Groups) groups = groups_choose(call->view, BY_SCOPE, NULL);
	out_scopes(call->out, scopes, &groups);
	return true;
}

const Command command_scopes = {
	.name = "scopes",
	.usage = ":scopes [--sort MEASURE] [--all]",
	.summary = "Show the model as a tree of scopes and lines",
	.help = "Each scope has the time, flops, bytes accessed, memory at the peak, copies and collectives "
	        "of all "
	        "that is\n"
	        "inside it. Repeated layers share a row. Parts with under 1% of everything are left out.",
	.example = ":scopes --sort memory",
	.options = OPTIONS({ "--sort", "time|flops|bytes|memory", "what orders the parts of a scope" },
	                   { "--all", NULL, "list every part" }),
	.traits = NEEDS_MODULE,
	.page = { .place = PAGE_HELPER },
	.run = run_scopes,
};
