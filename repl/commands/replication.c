#include "repl/replication.h"

static bool
run_replication(Shell *shell, const Call *call, GError **error)
{
	const HloInstr *instr = resolve_instr(call->module, call->args[0], error);
	g_autofree char *state = instr ? replication_brief(shell, instr, error) : NULL;
	if (!state)
		return false;
	Replication *analysis = shell_replication(shell, error);
	g_autoptr(GString) devices = g_string_new(NULL);
	hlo_devices_append(devices, replication_devices(analysis), replication_default_axis(analysis));
	out_text(call->out, "%%%s is %s across %s\n", instr->name, state, devices->str);
	out_field(call->out, "values", replication_json(shell, instr));
	return true;
}

const Command command_replication = {
	.name = "replication",
	.topic = TOPIC_REPLICATION,
	.usage = ":replication %x",
	.summary = "Show which devices hold the same value",
	.help = "A value is replicated, the same within groups of devices (partial), or unique.",
	.example = ":replication %trained",
	.min_args = 1,
	.max_args = 1,
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR },
	.run = run_replication,
};
