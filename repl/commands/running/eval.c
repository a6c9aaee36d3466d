/* :eval, which runs the module on all of its devices. */
#include "ir/devices/partitioning.h"
#include "ir/eval/values/npy.h"
#include "ir/verify/verify.h"
#include "repl/commands/running/setup.h"
#include "repl/model/questions/recorded.h"
#include "repl/shell/files.h"

static bool
save_leaf(const Call *call, const GPtrArray *results, size_t leaf, const char *path, GError **error)
{
	g_autofree HloValue **arrays = g_new(HloValue *, results->len);
	for (size_t device = 0; device < results->len; device++) {
		arrays[device] = results->pdata[device] ? hlo_value_leaf(results->pdata[device], leaf) : NULL;
		if (!arrays[device] || arrays[device]->shape != arrays[0]->shape)
			return hlo_fail(error, "the devices do not all hold an array of one shape, so there "
			                       "is none to save; use --json");
	}
	if (!hlo_shape_is_array(arrays[0]->shape))
		return true;
	g_autoptr(GBytes) bytes = hlo_npy_bytes(arrays, results->len);
	if (!write_file(call, path, bytes, error))
		return false;
	out_text(call->out, "wrote %s%s\n", path,
	         results->len > 1 ? "; its first dimension is the device" : "");
	return true;
}

/* A tuple's leaves go to FILE.0.npy, FILE.1.npy and so on. */
static bool
save(const Call *call, const HloShape *shape, const GPtrArray *results, const char *path, GError **error)
{
	if (!hlo_shape_is_tuple(shape))
		return save_leaf(call, results, 0, path, error);
	for (size_t leaf = 0; leaf < shape->n_leaves; leaf++) {
		g_autofree char *numbered =
		    g_strdup_printf("%.*s%zu.npy", (int)(strlen(path) - strlen("npy")), path, leaf);
		if (!save_leaf(call, results, leaf, numbered, error))
			return false;
	}
	return true;
}

static void
compare_with_recorded(const Call *call, const HloEvalOptions *options, HloValue *result)
{
	g_autoptr(GError) how = NULL;
	HloCheck check = check_recorded_result(call->module, options, result, &how);
	out_field(call->out, "recorded", json_string(hlo_verdict_name(check.verdict)));
	if (how)
		out_styled(call->out, STYLE_WARNING, "%s from the snapshot: %s\n",
		           check.verdict == HLO_DIFFERENT ? "this differs" : "this cannot be told",
		           hlo_error_line(how));
	else
		out_text(call->out, "the snapshot recorded the same result%s\n",
		         check.rounded ? ", within rounding" : "");
}

static bool
run_eval(const Call *call, GError **error)
{
	const char *path = call_option(call, "-o");
	if (path && !g_str_has_suffix(path, ".npy"))
		return hlo_fail(error,
		                "-o writes NumPy files, so the name must end in .npy; for text, use > FILE");
	LeafChoice leaves = call->instr ? call->leaves : all_leaves(call->module->entry->root);
	g_auto(HloArguments) given = { 0 };
	HloEvalOptions options;
	HloDevices devices;
	if ((path && !check_writable(call, path, error)) ||
	    !hlo_require_valid(call->module, "evaluate", error) ||
	    !read_run_options(call, call->module, &given, &options, error) ||
	    !view_devices(call->view, &devices, error))
		return false;
	if (lacks_device_count(call->module, &devices))
		out_note(call->out, "nothing gives the number of devices, so the collectives run on one; "
		                    ":set replicas or partitions");
	options.target = call->leaves.instr;
	options.arguments_are_whole = hlo_find_unpartitioned(call->module);
	options.mesh = view_mesh(call->view);
	if (call_option(call, "--first-nan")) {
		if (call->instr && !(options.target = leaves_as_instr(leaves, error)))
			return false;
		g_autoptr(HloNanTrail) trail = hlo_trace_nan(call->module, &options, error);
		if (trail)
			out_nan_trail(call->out, call->view, trail, &devices);
		return trail != NULL;
	}

	gint64 start = g_get_monotonic_time();
	g_auto(ValueAnswer) answer = { 0 };
	if (!ask_value(call->view, leaves, &options, &answer, error))
		return false;
	out_add_work(call->out, g_get_monotonic_time() - start);
	out_evaluation(call->out, &answer);
	if (given.result && !call->instr)
		compare_with_recorded(call, &options, given.result);
	return !path || save(call, leaves.shape, answer.evaluation->results, path, error);
}

const Command command_eval = {
	.name = "eval",
	.usage = ":eval [%x] [--args FILE] [--seed N] [-o FILE.npy] [--first-nan]",
	.summary = "Run the module on all its devices, and show a value",
	.help = "Shows the result, or %x. Arguments are small random values unless --args gives them.\n"
	        "A run that would pass :set eval-memory or eval-work is refused before it starts.",
	.example = ":eval\n:eval %loss --seed 7\n:eval --first-nan",
	.args = { ARG_INSTR | ARG_OPTIONAL },
	.options = OPTIONS(
	    OPTION_ARGS, OPTION_SEED, { "-o", "FILE", "Save the value as a NumPy file" }, OPTION_FORCE,
	    { "--first-nan", NULL, "Trace a NaN or an infinity in the result to where it starts" }),
	.traits = NEEDS_MODULE | TAKES_INSTR,
	.run = run_eval,
};
