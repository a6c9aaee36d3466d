/* :show. */
#include "repl/shell/command.h"
#include "repl/views/answers/looking.h"

static bool
run_show(G_GNUC_UNUSED Shell *shell, const Call *call, GError **error)
{
	const HloInstr *instr = resolve_instr(call->module, call->args[0], error);
	if (instr)
		out_show(call->out, call->view, instr, call_option(call, "--full"));
	return instr != NULL;
}

const Command command_show = {
	.name = "show",
	.topic = TOPIC_LOOKING,
	.usage = ":show %x [--full]",
	.summary = "Show an instruction and what is known of it",
	.help = "Gives its operands, users, size, layout, sharding, replication state and source line.\n"
	        "A bare %x does the same. Long lists are cut: :operands, :users and :layout give them whole.",
	.example = ":show %dot.7\n%dot.7",
	.min_args = 1,
	.max_args = 1,
	.options =
	    (const CommandOption[]){
	        { "--full", NULL,
	          "print only its text, whole: with metadata, backend config and all of a constant" },
	        { 0 } },
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR },
	.run = run_show,
};
