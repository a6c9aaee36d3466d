/* Whatever reads as a module goes on through the printers, the verifier, the analyses and every pass. */
#include "history/diff/diff.h"
#include "ir/source/folding.h"
#include "ir/source/values.h"
#include "ir/text/print.h"
#include "ir/text/read.h"
#include "ir/verify/verify.h"
#include "passes/analysis/cost.h"
#include "passes/buffers/memory.h"
#include "passes/core/pass.h"
#include "passes/replication/replication.h"
#include "tests/fuzz/fuzz.h"

/* More devices or leaves only make a run slow. */
enum { MOST_DEVICES = 256, MOST_LEAVES = 2000 };

static HloModule *
read_back(GBytes *text, const char *writer)
{
	g_autoptr(GError) error = NULL;
	HloModule *module = hlo_read_module(text, writer, &error);
	g_assert_no_error(error);
	g_bytes_unref(text);
	return module;
}

static void
run_pass(const Pass *pass, HloModule *module)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Trace) trace = pass_run(pass, module, NULL, &error);
	if (!trace && strstr(error->message, "a bug in hlosh"))
		g_assert_no_error(error);
	if (!trace)
		return;
	g_autoptr(GString) reason = g_string_new(NULL);
	for (StepNumber step = 1; step <= trace->n_steps; step++)
		trace_append_reason(trace, trace_step(trace, step), g_string_truncate(reason, 0));
	if (hlo_journal_mark(module)) {
		g_autoptr(HloModule) result = read_back(hlo_module_text(module), pass->name);
		hlo_require_valid(result, pass->name, &error);
		g_assert_no_error(error);
	}
	trace_seek(trace, 0);
}

static bool
is_small(const HloModule *module, HloDevices *devices)
{
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			if (instr->shape->n_parts > MOST_LEAVES)
				return false;
	return hlo_module_devices(module, 0, 0, devices, NULL) && hlo_devices_total(devices) <= MOST_DEVICES;
}

static void
trace_sources(const HloModule *module)
{
	g_autoptr(CallGraph) calls = call_graph_new(module);
	g_autoptr(HloProvenances) all = hlo_provenances_new(module, calls);
	g_autoptr(HloFolding) folding = hlo_folding_new();
	HLO_EACH_COMPUTATION (computation, module) {
		HLO_EACH_INSTR (instr, computation) {
			hlo_folding_add(folding, hlo_provenance(all, instr).scope, NULL);
			for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++) {
				hlo_leaf_argument(calls, (HloLeaf){ instr, leaf });
				hlo_leaf_maker(calls, all, (HloLeaf){ instr, leaf });
			}
		}
	}
}

static void
exercise(HloModule *module)
{
	HloDevices devices;
	if (!is_small(module, &devices))
		return;
	g_autoptr(HloModule) modern = read_back(hlo_module_modern_text(module), "--modern");
	G_GNUC_UNUSED g_autoptr(Diff) diff = diff_new(module, modern);
	trace_sources(module);

	G_GNUC_UNUSED g_autoptr(GArray) faults = hlo_verify(module, HLO_VERIFY_LAYOUTS, NULL);
	G_GNUC_UNUSED g_autoptr(Replication) replication =
	    replication_analyse(module, &(ReplicationOptions){ 0 }, NULL);
	if (!hlo_require_valid(module, "go on", NULL))
		return;
	G_GNUC_UNUSED g_autoptr(Costs) costs = costs_new(module, &devices, NULL);
	g_autoptr(AliasAnalysis) aliases = aliases_new(module, NULL);
	G_GNUC_UNUSED g_autoptr(Memory) memory = aliases ? memory_new(aliases, NULL) : NULL;
	for (const Pass *const *pass = pass_all(); *pass; pass++)
		run_pass(*pass, module);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(GBytes) text = hlo_bytes_of((HloText){ (const char *)data, size });
	g_autoptr(GError) error = NULL;
	g_autoptr(GPtrArray) modules = hlo_read_modules(text, "fuzz", &error);
	g_assert((modules == NULL) == (error != NULL));
	for (guint i = 0; modules && i < modules->len; i++)
		exercise(modules->pdata[i]);
	return 0;
}
