/* :users and :operands. */
#include "ir/graph/query.h"
#include "repl/model/words.h"
#include "repl/shell/command.h"

static void
print_control(Output *out, const char *heading, HloInstr *const *instrs, size_t count)
{
	if (count)
		out_styled(out, STYLE_HEADING, "%s\n", heading);
	for (size_t i = 0; i < count; i++)
		out_instr(out, STYLE_PLAIN, "", instrs[i]);
}

static bool
run_users(G_GNUC_UNUSED Shell *shell, const Call *call, GError **error)
{
	const HloInstr *instr = resolve_instr(call->module, call->args[0], error);
	if (!instr)
		return false;
	g_autoptr(GPtrArray) users = hlo_instr_users(instr);
	HloControl control = instr->control ? *instr->control : (HloControl){ 0 };
	out_field(call->out, "users", json_of_instrs((HloInstr **)users->pdata, users->len));
	out_field(call->out, "control_successors", json_of_instrs(control.successors, control.n_successors));
	out_field(call->out, "root", json_boolean(hlo_instr_is_root(instr)));

	for (size_t i = 0; i < users->len; i++)
		out_instr(call->out, STYLE_PLAIN, "", users->pdata[i]);
	if (hlo_instr_is_root(instr))
		out_text(call->out, "%%%s is the root of %%%s\n", instr->name, instr->computation->name);
	else if (users->len == 0)
		out_text(call->out, "nothing reads %%%s\n", instr->name);
	print_control(call->out, "control successors", control.successors, control.n_successors);
	return true;
}

const Command command_users = {
	.name = "users",
	.topic = TOPIC_LOOKING,
	.usage = ":users %x",
	.summary = "List the instructions that read a value",
	.help = "Each is listed once, in the order of the text. Control successors follow.",
	.example = ":users %trained",
	.min_args = 1,
	.max_args = 1,
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR },
	.run = run_users,
};

static bool
run_operands(G_GNUC_UNUSED Shell *shell, const Call *call, GError **error)
{
	const HloInstr *instr = resolve_instr(call->module, call->args[0], error);
	if (!instr)
		return false;
	HloControl control = instr->control ? *instr->control : (HloControl){ 0 };
	out_field(call->out, "operands", json_of_instrs(instr->operands, instr->n_operands));
	out_field(call->out, "control_predecessors",
	          json_of_instrs(control.predecessors, control.n_predecessors));

	int width = g_snprintf(NULL, 0, "%u", instr->n_operands - 1);
	for (size_t i = 0; i < instr->n_operands; i++) {
		g_autofree char *lead = g_strdup_printf("%*zu  ", width, i);
		out_instr(call->out, STYLE_PLAIN, lead, instr->operands[i]);
	}
	if (instr->n_operands == 0)
		out_text(call->out, "%%%s has no operands\n", instr->name);
	print_control(call->out, "control predecessors", control.predecessors, control.n_predecessors);
	return true;
}

const Command command_operands = {
	.name = "operands",
	.topic = TOPIC_LOOKING,
	.usage = ":operands %x",
	.summary = "List the values that an instruction reads",
	.help = "They are numbered from 0. Control predecessors follow.",
	.example = ":operands %squared",
	.min_args = 1,
	.max_args = 1,
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR },
	.run = run_operands,
};
