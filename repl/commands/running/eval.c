/* :eval, which runs the module on all of its devices. */
#include "ir/eval/values/npy.h"
#include "ir/graph/call_graph.h"
#include "ir/verify/verify.h"
#include "repl/commands/running/eval_nan.h"
#include "repl/model/words.h"
#include "repl/shell/files.h"

enum { DISTINCT_RESULTS_SHOWN = 4, DEVICES_LISTED = 8 };

static bool
same_result(const HloValue *a, const HloValue *b)
{
	return a == b || (a && b && hlo_value_identical(a, b));
}

/* Names the devices that hold what `first` does, and marks them. */
static void
out_holders(Output *out, const HloDevices *devices, const GPtrArray *results, size_t first, bool *shown)
{
	size_t count = 0;
	g_autoptr(GString) list = g_string_new(NULL);
	for (size_t device = first; device < results->len; device++) {
		if (shown[device] || !same_result(results->pdata[first], results->pdata[device]))
			continue;
		shown[device] = true;
		if (count++ < DEVICES_LISTED)
			g_string_append_printf(list, "%s%zu", count > 1 ? ", " : "", device);
	}
	const char *noun = hlo_axis_noun(devices->partitions.n > 1 ? HLO_PARTITIONS : HLO_REPLICAS);
	if (devices->partitions.n > 1 && devices->replicas.n > 1)
		noun = "device";
	if (count == results->len)
		out_styled(out, STYLE_HEADING, "on all %s\n", words_count((int64_t)count, noun).text);
	else
		out_styled(out, STYLE_HEADING, "on %s%s %s%s\n", noun, count > 1 ? "s" : "", list->str,
		           count > DEVICES_LISTED ? ", ..." : "");
}

static void
out_results(Output *out, const HloInstr *instr, const HloDevices *devices, const GPtrArray *results)
{
	g_autofree char *name = hlo_instr_label(instr);
	g_autofree bool *shown = g_new0(bool, results->len);
	const char *lead = results->len > 1 ? "  " : "";
	size_t n_distinct = 0;
	int64_t n_left = 0;
	for (size_t device = 0; device < results->len; device++) {
		if (shown[device])
			continue;
		if (n_distinct++ >= DISTINCT_RESULTS_SHOWN) {
			n_left++;
			continue;
		}
		if (results->len > 1)
			out_holders(out, devices, results, device, shown);
		if (results->pdata[device])
			out_value(out, lead, name, results->pdata[device]);
		else
			out_text(out, "%s%s did not run, or runs only inside a reduce or the like\n", lead,
			         name);
	}
	if (n_left)
		out_text(out, "and %s; -o and --json give them all\n",
		         words_count(n_left, "more device").text);
}

static json_t *
json_of_results(const HloDevices *devices, const GPtrArray *results)
{
	json_t *list = json_array();
	for (json_int_t device = 0; device < results->len; device++) {
		json_t *result = json_pack("{s:I, s:I, s:n}", "replica", device / devices->partitions.n,
		                           "partition", device % devices->partitions.n, "literal");
		json_array_append_new(
		    list, results->pdata[device] ? json_with_value(result, results->pdata[device]) : result);
	}
	return list;
}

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

static bool
may_run_again(const HloInstr *instr)
{
	const HloModule *module = instr->computation->module;
	g_autoptr(CallGraph) graph = call_graph_new(module);
	while (instr && instr->computation != module->entry) {
		instr = call_graph_only_caller(graph, instr->computation);
		if (instr && instr->op == HLO_WHILE)
			return true;
	}
	return !instr;
}

/* On one device a collective changes nothing, so its value is not what the program computes. */
static bool
lacks_device_count(const HloModule *module, const HloDevices *devices)
{
	if (hlo_devices_total(devices) > 1 || devices->replicas.origin != HLO_COUNT_UNKNOWN)
		return false;
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			if (hlo_op_is(instr->op, HLO_OP_COLLECTIVE))
				return true;
	return false;
}

static bool
run_eval(Shell *shell, const Call *call, GError **error)
{
	const char *path = call_option(call, "-o");
	if (path && !g_str_has_suffix(path, ".npy"))
		return hlo_fail(error,
		                "-o writes NumPy files, so the name must end in .npy; for text, use > FILE");
	const HloInstr *instr =
	    call->n_args ? resolve_instr(call->module, call->args[0], error) : call->module->entry->root;
	g_auto(RunSetup) setup = { 0 };
	HloDevices devices;
	if (!instr || (path && !check_writable(call, path, error)) ||
	    !hlo_require_valid(call->module, "evaluate", error) ||
	    !run_setup_read(&setup, shell, call, call->module, error) ||
	    !hlo_module_devices(call->module, setup.options.replicas, setup.options.partitions, &devices,
	                        error))
		return false;
	if (lacks_device_count(call->module, &devices))
		out_note(call->out, "nothing gives the number of devices, so the collectives run on one; "
		                    ":set replicas or partitions");
	setup.options.target = call->n_args ? instr : NULL;
	if (call_option(call, "--first-nan"))
		return eval_first_nan(call, &setup.options, &devices, error);

	gint64 start = g_get_monotonic_time();
	g_autoptr(HloEvaluation) evaluation = hlo_evaluate(call->module, &setup.options, error);
	out_add_work(call->out, g_get_monotonic_time() - start);
	if (!evaluation)
		return false;
	const GPtrArray *results = evaluation->results;
	if (out_is_json(call->out))
		out_field(call->out, "results", json_of_results(&devices, results));
	else
		out_results(call->out, instr, &devices, results);
	if (call->n_args && results->pdata[0] && may_run_again(instr))
		out_note(call->out, "%%%s may run more than once; this is its first value", instr->name);
	note_subnormal(call->out, evaluation->subnormal);
	return !path || save(call, instr->shape, results, path, error);
}

const Command command_eval = {
	.name = "eval",
	.topic = TOPIC_RUNNING,
	.usage = ":eval [%x] [--args FILE] [--seed N] [-o FILE.npy] [--first-nan]",
	.summary = "Run the module on all its devices, and show a value",
	.help = "Shows the result, or %x. Arguments are small random values unless --args gives them.\n"
	        "A run that would pass :set eval-memory or eval-work is refused before it starts.",
	.example = ":eval\n:eval %loss --seed 7\n:eval --first-nan",
	.max_args = 1,
	.options = (const CommandOption[]){ OPTION_ARGS,
	                                    OPTION_SEED,
	                                    { "-o", "FILE", "Save the value as a NumPy file" },
	                                    OPTION_FORCE,
	                                    { "--first-nan", NULL,
	                                      "Trace a NaN or an infinity in the result to where it starts" },
	                                    { 0 } },
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR },
	.run = run_eval,
};
