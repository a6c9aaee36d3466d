/* :show. */
#include "repl/shell/command.h"
#include "repl/views/answers/looking.h"

static bool
run_show(const Call *call, G_GNUC_UNUSED GError **error)
{
	out_show(call->out, call->view, leaves_where_made(call->leaves), call_option(call, "--full"));
	return true;
}

const Command command_show = {
	.name = "show",
	.usage = ":show %x [--full]",
	.summary = "Show an instruction and what is known of it",
	.help =
	    "Gives its operands, users, size, layout, sharding, replication state, argument and call stack.\n"
	    "A bare %x does the same. Long lists are cut: :operands, :users and :layout give them whole.",
	.example = ":show %dot.7\n%dot.7",
	.args = { ARG_INSTR },
	.options =
	    OPTIONS({ "--full", NULL,
	              "print only its text, whole: with metadata, backend config and all of a constant" }),
	.traits = NEEDS_MODULE | TAKES_INSTR,
	.page = { PAGE_PANEL, .title = "Instruction" },
	.run = run_show,
};
