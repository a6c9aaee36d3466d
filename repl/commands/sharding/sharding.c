/* :sharding, :why sharding and :why collective. */
#include "repl/views/answers/sharding.h"

#include "repl/shell/command.h"
#include "repl/views/explanation.h"

enum { MOST_LEAVES_SHOWN = 8 };

static bool
show_all(const Call *call, GError **error)
{
	g_auto(ShardingSummary) summary = { 0 };
	const HloMesh *mesh = view_mesh(call->view);
	if (mesh->n_partitions < 2)
		return hlo_fail(
		    error,
		    "the module has one partition, so nothing is split; if it has more, :set partitions");
	if (!ask_shardings(call->view, &summary, error) || !call_cut_table(call, summary.borders, error) ||
	    !call_cut_table(call, summary.unsplit, error))
		return false;
	out_text(call->out, "%s%s%s\n", words_count(mesh->n_partitions, "partition").text,
	         hlo_mesh_text(mesh) ? ", as " : "", hlo_mesh_text(mesh) ? hlo_mesh_text(mesh) : "");
	out_shardings(call->out, &summary);
	return true;
}

static size_t
leaves_shown(const Call *call)
{
	return call_option(call, "--all") || out_is_json(call->out)
	           ? call->leaves.count
	           : MIN(call->leaves.count, MOST_LEAVES_SHOWN);
}

static bool
show_value(const Call *call, GError **error)
{
	json_auto_t *leaves = json_array();
	for (size_t i = 0; i < leaves_shown(call); i++) {
		ValueSharding sharding;
		if (!ask_value_sharding(call->view, (HloLeaf){ call->leaves.instr, call->leaves.first + i },
		                        &sharding, error))
			return false;
		json_array_append_new(leaves, out_value_sharding(call->out, call->view, &sharding));
	}
	out_field(call->out, "leaves", json_incref(leaves));
	if (leaves_shown(call) < call->leaves.count)
		out_styled(
		    call->out, STYLE_FAINT, "... and %s; --all shows them\n",
		    words_count((int64_t)(call->leaves.count - leaves_shown(call)), "more value").text);
	return true;
}

static bool
run_sharding(const Call *call, GError **error)
{
	if (!(call->leaves.instr ? show_value : show_all)(call, error))
		return false;
	out_mesh(call->out, call->view);
	return true;
}

const Command command_sharding = {
	.name = "sharding",
	.usage = ":sharding [%x[{INDEX}]] [--all]",
	.summary = "Show how values are split over the mesh",
	.help = "Gives a value's PartitionSpec, its whole and per-device shapes, its padding, how many times "
	        "it is replicated,\n"
	        "and which partition holds what. Alone, it lists the arguments and results, and then the "
	        "largest values that\n"
	        "several devices hold. Axis names come from the dump, or from :set mesh; :set notation xla "
	        "gives XLA's spelling.",
	.example = ":load examples/split/dump\n:sharding\n:sharding up",
	.args = { ARG_INSTR | ARG_OPTIONAL },
	.options = OPTIONS({ "--all", NULL, "list every value" }),
	.traits = NEEDS_MODULE | TAKES_INSTR,
	.page = { PAGE_TAB, .title = "Sharding" },
	.run = run_sharding,
};

static bool
run_why_sharding(const Call *call, GError **error)
{
	g_autoptr(GPtrArray) explanations = g_ptr_array_new_with_free_func((GDestroyNotify)explanation_free);
	for (size_t i = 0; i < leaves_shown(call); i++) {
		Explanation *why =
		    why_sharding(call->view, (HloLeaf){ call->leaves.instr, call->leaves.first + i }, error);
		if (!why)
			return false;
		g_ptr_array_add(explanations, why);
	}
	if (!explanations->len)
		return hlo_fail(error, "%s is an empty tuple; name a value", call->args[0]);
	out_explanations(call->out, view_sides(call->view, NULL)->whole, "leaves", explanations, true,
	                 call->leaves.count - explanations->len);
	out_mesh(call->out, call->view);
	return true;
}

const Command command_why_sharding = {
	.name = "why sharding",
	.usage = ":why sharding %x[{INDEX}] [--all]",
	.summary = "Trace a sharding to the argument, constraint, shard_map or output that it came from",
	.help = "Walks through operands and users while the same axes split the same dimension, and names "
	        "the nearest sources.\n"
	        "This is inference, since no snapshot records which one propagation followed.",
	.example = ":load examples/split/dump\n:why sharding %all-reduce",
	.args = { ARG_INSTR },
	.options = OPTIONS({ "--all", NULL, "explain every leaf" }),
	.traits = NEEDS_MODULE | TAKES_INSTR,
	.page = { PAGE_PANEL, "Why this sharding", .names_past = true },
	.run = run_why_sharding,
};

static bool
run_why_collective(const Call *call, GError **error)
{
	g_auto(CollectiveAnswer) answer = { 0 };
	if (!why_collective(call->view, call->instr, &answer, error))
		return false;
	out_collective_answer(call->out, call->view, &answer, call_option(call, "--all"));
	out_mesh(call->out, call->view);
	return true;
}

const Command command_why_collective = {
	.name = "why collective",
	.usage = ":why collective %c [--all]",
	.summary = "Say why a collective is there, and where the shardings on both sides came from",
	.help =
	    "The cause is written, reduction, halo, constraint, output or operand. Each operand of a "
	    "combined collective\n"
	    "has its own. The full answer needs a dump with --xla_dump_hlo_pass_re=spmd, or with all passes.",
	.example = ":load examples/split/dump\n:why collective %all-gather",
	.args = { ARG_INSTR },
	.options = OPTIONS({ "--all", NULL, "explain every operand" }),
	.traits = NEEDS_MODULE | TAKES_INSTR,
	.page = { PAGE_PANEL, "Why this collective", .names_past = true },
	.run = run_why_collective,
};
