/* The edges around an instruction, and between two. */
#include "ir/graph/query.h"
#include "repl/views/answers/looking.h"

enum { KEPT_AT_EACH_END = 20 };

static void
print_control(Output *out, const char *heading, HloInstr *const *instrs, size_t count)
{
	if (count)
		out_styled(out, STYLE_HEADING, "%s\n", heading);
	for (size_t i = 0; i < count; i++)
		out_instr(out, STYLE_PLAIN, "", instrs[i]);
}

void
out_users(Output *out, LeafChoice leaves)
{
	const HloInstr *instr = leaves.instr;
	g_autoptr(GPtrArray) users = leaves_users(leaves);
	HloControl control = instr->control ? *instr->control : (HloControl){ 0 };
	out_field(out, "users", json_of_instrs((HloInstr **)users->pdata, users->len));
	out_field(out, "control_successors", json_of_instrs(control.successors, control.n_successors));
	out_field(out, "root", json_boolean(hlo_instr_is_root(instr)));

	for (size_t i = 0; i < users->len; i++)
		out_instr(out, STYLE_PLAIN, "", users->pdata[i]);
	if (hlo_instr_is_root(instr))
		out_text(out, "%%%s is the root of %%%s\n", instr->name, instr->computation->name);
	else if (users->len == 0)
		out_text(out, "nothing reads %s\n", leaves_label(leaves));
	print_control(out, "control successors", control.successors, control.n_successors);
}

void
out_operands(Output *out, const HloInstr *instr)
{
	HloControl control = instr->control ? *instr->control : (HloControl){ 0 };
	out_field(out, "operands", json_of_instrs(instr->operands, instr->n_operands));
	out_field(out, "control_predecessors", json_of_instrs(control.predecessors, control.n_predecessors));

	int width = g_snprintf(NULL, 0, "%u", instr->n_operands - 1);
	for (size_t i = 0; i < instr->n_operands; i++) {
		g_autofree char *lead = g_strdup_printf("%*zu  ", width, i);
		out_instr(out, STYLE_PLAIN, lead, instr->operands[i]);
	}
	if (instr->n_operands == 0)
		out_text(out, "%%%s has no operands\n", instr->name);
	print_control(out, "control predecessors", control.predecessors, control.n_predecessors);
}

static bool
reads(const HloInstr *user, const HloInstr *value)
{
	for (size_t i = 0; i < user->n_operands; i++)
		if (user->operands[i] == value)
			return true;
	return false;
}

static void
print_path(Output *out, HloInstr *const *path, size_t length, bool whole)
{
	bool crosses = path[0]->computation != path[length - 1]->computation;
	for (size_t i = 0; i < length; i++) {
		if (!whole && i == KEPT_AT_EACH_END && length > 2 * KEPT_AT_EACH_END + 1) {
			i = length - KEPT_AT_EACH_END;
			out_styled(out, STYLE_FAINT, "  ... %s more; --all lists them\n",
			           words_number((int64_t)i - KEPT_AT_EACH_END).text);
		}
		if (i == 0 ? crosses : path[i]->computation != path[i - 1]->computation)
			out_styled(out, STYLE_HEADING, "in %%%s\n", path[i]->computation->name);
		else if (i > 0 && !reads(path[i], path[i - 1]))
			out_styled(out, STYLE_FAINT, "  (by a control dependency)\n");
		out_instr(out, STYLE_PLAIN, "  ", path[i]);
	}
}

void
out_path(Output *out, const HloInstr *a, const HloInstr *b, const GPtrArray *path, bool whole)
{
	HloInstr **instrs = path ? (HloInstr **)path->pdata : NULL;
	out_field(out, "path", json_of_instrs(instrs, path ? path->len : 0));
	if (!path) {
		out_text(out, "no path leads from %%%s to %%%s, or back\n", a->name, b->name);
		return;
	}
	out_text(out, "%%%s reaches %%%s in %s\n", instrs[0]->name, instrs[path->len - 1]->name,
	         words_count(path->len - 1, "step").text);
	print_path(out, instrs, path->len, whole);
}
