#include "repl/commands/running/evaluation.h"

#include "ir/eval/machine/passed_over.h"
#include "ir/eval/values/arguments.h"
#include "ir/eval/values/summary.h"
#include "repl/model/words.h"

enum { LEAVES_SHOWN = 12 };

const Setting setting_eval_memory = {
	.name = "eval-memory",
	.initial = "4096",
	.help = "The MiB that the values of a run may take, on all devices together",
	.least = 1,
	.most = (int64_t)1 << 30,
};

const Setting setting_eval_work = {
	.name = "eval-work",
	.initial = "100000",
	.help = "The millions of operations that a run may take, on all devices together",
	.least = 1,
	.most = (int64_t)1 << 40,
};

const Setting setting_eval_iterations = {
	.name = "eval-iterations",
	.initial = "1000000",
	.help = "The iterations after which a loop is taken to be endless",
	.least = 1,
	.most = INT64_MAX,
};

void
run_setup_clear(RunSetup *setup)
{
	g_clear_pointer(&setup->arguments, g_ptr_array_unref);
}

/* A dump does not name its backend, but the CPU's passes and last snapshot do. */
static bool
is_from_cpu_dump(const Shell *shell)
{
	const Revision *here = workspace_here(shell->workspace, NULL);
	for (guint i = 0; here && i < here->module->revisions->len; i++) {
		const Revision *revision = here->module->revisions->pdata[i];
		g_autofree char *file = g_path_get_basename(revision->path ? revision->path : "");
		if (g_strcmp0(revision->pipeline, DUMP_CPU_PIPELINE) == 0 ||
		    strstr(file, ".cpu_after_optimizations"))
			return true;
	}
	return false;
}

static void
note_assumptions(Output *out, const HloModule *module, const HloInstr *untyped)
{
	if (untyped)
		out_note(
		    out,
		    "NumPy's files do not name a one-byte type, so the bytes for %%%s are taken to be %s",
		    untyped->name, hlo_types[untyped->shape->type].name);
	g_autoptr(GPtrArray) calls = hlo_module_passed_over(module);
	if (calls->len == 0)
		return;
	g_autofree char *name = hlo_instr_label(calls->pdata[0]);
	if (calls->len == 1)
		out_note(out, "%s returns nothing, so it is passed over", name);
	else
		out_note(out, "%s and %s return nothing, so they are passed over", name,
		         words_count(calls->len - 1, "other call").text);
}

bool
run_setup_read(RunSetup *setup, const Shell *shell, const Call *call, const HloModule *module, GError **error)
{
	int64_t seed = 0;
	const char *source = call ? call_option(call, "--args") : NULL;
	g_auto(HloArguments) given = { 0 };
	if ((call && !call_option_int(call, "--seed", 0, INT64_MAX, &seed, error)) ||
	    (source && !hlo_read_arguments(source, module->entry, &given, error)))
		return false;
	if (call)
		note_assumptions(call->out, module, given.untyped);
	setup->arguments = g_steal_pointer(&given.values);
	setup->options = (HloEvalOptions){
		.replicas = workspace_setting_int(shell->workspace, "replicas", 0),
		.partitions = workspace_setting_int(shell->workspace, "partitions", 0),
		.seed = (uint64_t)seed,
		.arguments = source ? (HloValue **)setup->arguments->pdata : NULL,
		.flush_subnormals = is_from_cpu_dump(shell),
		.budget = { .bytes = workspace_setting_int(shell->workspace, "eval-memory", 0) << 20,
		            .work = workspace_setting_int(shell->workspace, "eval-work", 0) * 1000 * 1000,
		            .iterations = workspace_setting_int(shell->workspace, "eval-iterations", 0) },
	};
	return true;
}

void
note_subnormal(Output *out, const HloInstr *instr)
{
	g_autofree char *name = instr ? hlo_instr_label(instr) : NULL;
	if (name)
		out_note(out, "%s holds a subnormal number, which a device may flush to zero", name);
}

static void
out_figures(Output *out, const char *lead, const HloValue *array)
{
	HloSummary summary = hlo_value_summary(array);
	out_text(out, "%s  ", lead);
	if (summary.n_finite)
		out_styled(out, STYLE_FAINT, "min %.6g  max %.6g  mean %.6g  ", summary.least, summary.most,
		           summary.mean);
	out_styled(out, summary.n_nan || summary.n_infinite ? STYLE_WARNING : STYLE_FAINT,
	           "%s NaN  %s infinite\n", words_number((int64_t)summary.n_nan).text,
	           words_number((int64_t)summary.n_infinite).text);
}

void
out_value(Output *out, const char *lead, const char *name, HloValue *value)
{
	size_t n_leaves = value->shape->n_leaves;
	if (n_leaves == 0)
		out_text(out, "%s%s = ()\n", lead, name);
	for (size_t leaf = 0; leaf < MIN(n_leaves, LEAVES_SHOWN); leaf++) {
		const HloValue *array = hlo_value_leaf(value, leaf);
		g_autofree char *index = words_leaf_index(value->shape, leaf);
		g_autoptr(GString) excerpt = g_string_new(NULL);
		if (hlo_shape_is_array(array->shape))
			hlo_value_append_excerpt(g_string_append_c(excerpt, ' '), array);
		out_styled(out, STYLE_NAME, "%s%s%s", lead, name, index);
		out_text(out, " = %s%s\n", hlo_shape_text(array->shape), excerpt->str);
		if (array->shape->count > 1)
			out_figures(out, lead, array);
	}
	if (n_leaves > LEAVES_SHOWN)
		out_text(out, "%sand %s more; -o and --json give them all\n", lead,
		         words_number((int64_t)(n_leaves - LEAVES_SHOWN)).text);
}

json_t *
json_with_value(json_t *object, const HloValue *value)
{
	g_auto(HloArena) arena = { 0 };
	g_autoptr(GString) literal = g_string_new(NULL);
	hlo_literal_append_shaped(literal, hlo_value_to_literal(&arena, value));
	HloSummary summary = hlo_value_summary(value);
	bool any = summary.n_finite > 0;
	json_object_update_new(object, json_pack("{s:s, s:o?, s:o?, s:o?, s:I, s:I}", "literal", literal->str,
	                                         "min", any ? json_real(summary.least) : NULL, "max",
	                                         any ? json_real(summary.most) : NULL, "mean",
	                                         any ? json_real(summary.mean) : NULL, "nan",
	                                         (json_int_t)summary.n_nan, "infinite",
	                                         (json_int_t)summary.n_infinite));
	return object;
}
