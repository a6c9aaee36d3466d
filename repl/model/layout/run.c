#include "repl/model/layout/run.h"

#include "ir/verify/verify.h"
#include "passes/layout/inputs.h"
#include "repl/model/layout/normalized.h"
#include "repl/model/words.h"
#include "repl/model/workspace/state.h"

/* XLA's pass ran on it and changed nothing. */
static bool
kept_its_layouts(const Revision *revision)
{
	const Tag *tag = revision->kind == REVISION_DUMP && revision->module->tags->len
	                     ? history_find_tag(revision->module, layout_pass_tag(revision))
	                     : NULL;
	return tag && tag->revision == revision->number;
}

bool
revision_assigns_layouts(const Revision *revision)
{
	if (kept_its_layouts(revision))
		return true;
	/* Pipelines and runs of passes are also named after it: "simplification_after_layout_assignment". */
	const char *pass = revision->pass;
	return revision->parent && !strstr(pass, "before") && !strstr(pass, "after") &&
	       (g_str_has_suffix(pass, "layout-assignment") || g_str_has_suffix(pass, "layout_assignment"));
}

const Revision *
layout_run_before(const Revision *revision)
{
	bool interrupted = false;
	for (; revision && (interrupted || !revision_assigns_layouts(revision)); revision = revision->parent)
		interrupted = revision_interrupts_parent(revision);
	return revision;
}

static void
add_gpu_inputs(Workspace *ws, const Revision *revision, json_t *inputs)
{
	const Revision *first = revision_origin(revision);
	g_autoptr(GBytes) capability = history_attachment(ws->history, first, ATTACHED_BACKEND,
	                                                  ATTACHED_CAPABILITY, NULL),
	                  flags = history_attachment(ws->history, first, ATTACHED_FLAGS, "", NULL);
	if (capability)
		json_object_set_new(inputs, LAYOUT_CAPABILITY,
		                    json_of_text(g_bytes_get_data(capability, NULL)));
	const char *const formats[] = { "nhwc", "nchw" };
	for (size_t i = 0; flags && i < G_N_ELEMENTS(formats); i++)
		if (strstr(g_bytes_get_data(flags, NULL),
		           hlo_intern_printf("xla_gpu_force_conv_%s: true", formats[i])))
			json_object_set_new(inputs, LAYOUT_CONVOLUTIONS, json_string(formats[i]));
}

static Trace *
replay_dump(Workspace *ws, const Revision *revision, GError **error)
{
	g_autoptr(HloModule) before = kept_its_layouts(revision) ? workspace_read(ws, revision, error)
	                                                         : workspace_read_start(ws, revision, error);
	g_autoptr(GBytes) after = before ? workspace_text_at(ws, revision, revision->steps, error) : NULL;
	if (!after)
		return NULL;
	json_auto_t *inputs = json_pack("{so}", LAYOUT_GUIDE, json_of_text(g_bytes_get_data(after, NULL)));
	Backend backend = workspace_backend(ws, revision);
	const char *name = backend == BACKEND_CPU   ? "cpu-layout-assignment"
	                   : backend == BACKEND_GPU ? "gpu-layout-assignment"
	                                            : "layout-assignment";
	if (backend == BACKEND_GPU)
		add_gpu_inputs(ws, revision, inputs);
	bool valid = hlo_require_valid(before, "run a pass", error);
	Trace *trace = valid ? pass_run(pass_find(name, NULL), before, inputs, error) : NULL;
	g_prefix_error(error,
	               "cannot replay XLA's layout assignment (revision %" PRId64 "): ", revision->number);
	return trace;
}

bool
view_layout_run(RevisionView *view, LayoutRun *run, GError **error)
{
	Workspace *ws = view->workspace;
	const Revision *revision = layout_run_before(view->revision);
	*run = (LayoutRun){ .revision = revision };
	if (!revision)
		return hlo_fail(
		    error, "no layout assignment leads to this revision, so its layouts are as they were "
		           "written; try :run layout-assignment, or :load XLA's dump folder");
	if (revision == workspace_current(ws) && revision->kind == REVISION_PASS)
		return (run->trace = workspace_trace(ws, error)) != NULL;

	if (g_error_matches(view->layout_failure, HLO_ERROR, HLO_ERROR_INTERRUPTED))
		g_clear_error(&view->layout_failure);
	if (!view->layout_failure && (ws->replay.revision != revision || !ws->replay.trace)) {
		g_clear_pointer(&ws->replay.trace, trace_free);
		ws->replay = (LayoutRun){ revision->kind == REVISION_PASS
			                      ? workspace_rerun(ws, revision, &view->layout_failure)
			                      : replay_dump(ws, revision, &view->layout_failure),
			                  revision };
	}
	if (view->layout_failure)
		g_propagate_error(error, g_error_copy(view->layout_failure));
	else
		run->trace = ws->replay.trace;
	return run->trace != NULL;
}

const HloInstr *
layout_run_counterpart(RevisionView *view, const LayoutRun *run, const HloInstr *instr, GError **error)
{
	const HloInstr *copy = find_normalized_copy(view, run, instr);
	if (copy)
		return copy;
	InstrName then = instr_name(instr);
	if (run->revision != view->revision) {
		const Lineage *lineage = view_lineage(view, error);
		if (!lineage)
			return NULL;
		then = lineage_name_at(lineage, then, run->revision);
	}
	const HloInstr *found = then.instruction ? instr_name_find(run->trace->module, then) : NULL;
	const Revision *creator = found ? NULL : view_creator(view, instr, NULL, error);
	if (creator && then.instruction)
		hlo_set_error(error,
		              "the replay of revision %" PRId64
		              " has no %%%s, so hlosh cannot explain it; try :blame %%%s",
		              run->revision->number, then.instruction, instr->name);
	else if (creator)
		hlo_set_error(error,
		              "%%%s was made by %s (revision %" PRId64
		              "), after layout assignment; try :blame %%%s",
		              instr->name, creator->pass, creator->number, instr->name);
	return found;
}

const Trace *
view_layout_under_way(const RevisionView *view)
{
	Workspace *ws = view->workspace;
	bool is_shown = view->module == workspace_module(ws, NULL);
	return is_shown && workspace_is_stepping(ws) && revision_assigns_layouts(view->revision)
	           ? workspace_trace(ws, NULL)
	           : NULL;
}
