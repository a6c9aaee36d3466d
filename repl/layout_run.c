#include "repl/layout_run.h"

#include "ir/verify/verify.h"
#include "passes/layout/inputs.h"
#include "repl/words.h"

typedef struct {
	const Revision *replayed;
	Trace *trace;
	uint64_t generation;
	Lineage *lineage;
} Cache;

static void
free_cache(void *slot)
{
	Cache *cache = slot;
	g_clear_pointer(&cache->trace, trace_free);
	g_clear_pointer(&cache->lineage, lineage_free);
	g_free(cache);
}

static Cache *
cache_of(Shell *shell)
{
	void **slot = shell_slot(shell, "layout run", free_cache);
	if (!*slot)
		*slot = g_new0(Cache, 1);
	return *slot;
}

/* XLA's pass ran on it and changed nothing. */
static bool
kept_its_layouts(const Revision *revision)
{
	const Tag *tag = history_find_tag(revision->module, DUMP_LAYOUT_PASS);
	return revision->kind == REVISION_DUMP && tag && tag->revision == revision->number;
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

/* A dump does not name its backend, but the CPU's passes and last snapshot do. */
static bool
is_cpu_dump(const LoadedModule *module)
{
	for (guint i = 0; i < module->revisions->len; i++) {
		const Revision *revision = module->revisions->pdata[i];
		g_autofree char *file = g_path_get_basename(revision->path ? revision->path : "");
		if (g_strcmp0(revision->pipeline, DUMP_CPU_PIPELINE) == 0 ||
		    strstr(file, ".cpu_after_optimizations"))
			return true;
	}
	return false;
}

static Trace *
replay_dump(Workspace *ws, const Revision *revision, GError **error)
{
	RevisionRef ref = revision_ref(revision);
	g_autoptr(HloModule) before = kept_its_layouts(revision) ? workspace_read(ws, ref, error)
	                                                         : workspace_read_start(ws, ref, error);
	g_autoptr(GBytes) after = before ? workspace_text_at(ws, revision, revision->steps, error) : NULL;
	if (!after)
		return NULL;
	json_auto_t *inputs = json_pack("{so}", LAYOUT_GUIDE, json_of_text(g_bytes_get_data(after, NULL)));
	const char *name = is_cpu_dump(revision->module) ? "cpu-layout-assignment" : "layout-assignment";
	bool valid = hlo_require_valid(before, "run a pass", error);
	Trace *trace = valid ? pass_run(pass_find(name, NULL), before, inputs, error) : NULL;
	g_prefix_error(error,
	               "cannot replay XLA's layout assignment (revision %" PRId64 "): ", revision->number);
	return trace;
}

bool
layout_run_latest(Shell *shell, LayoutRun *run, GError **error)
{
	const Revision *here = workspace_here(shell_workspace(shell), error);
	return here && layout_run_behind(shell, here, run, error);
}

bool
layout_run_behind(Shell *shell, const Revision *shown, LayoutRun *run, GError **error)
{
	Workspace *ws = shell_workspace(shell);
	const Revision *here = workspace_here(ws, NULL), *revision = layout_run_before(shown);
	if (!revision)
		return hlo_fail(
		    error, "no layout assignment leads to this revision, so its layouts are as they were "
		           "written; try :run layout-assignment, or :load XLA's dump folder");
	*run = (LayoutRun){ .revision = revision };
	if (revision == here && revision->kind == REVISION_PASS)
		return (run->trace = workspace_trace(ws, error)) != NULL;
	Cache *cache = cache_of(shell);
	if (cache->replayed != revision || !cache->trace) {
		g_clear_pointer(&cache->trace, trace_free);
		cache->replayed = revision;
		cache->trace = revision->kind == REVISION_PASS ? workspace_rerun(ws, revision, error)
		                                               : replay_dump(ws, revision, error);
	}
	return (run->trace = cache->trace) != NULL;
}

static const Lineage *
lineage_here(Shell *shell, GError **error)
{
	Workspace *ws = shell_workspace(shell);
	Cache *cache = cache_of(shell);
	if (!cache->lineage || cache->generation != workspace_generation(ws)) {
		g_clear_pointer(&cache->lineage, lineage_free);
		cache->lineage = workspace_lineage(ws, workspace_here(ws, NULL), error);
		cache->generation = workspace_generation(ws);
	}
	return cache->lineage;
}

const Revision *
layout_run_creator(Shell *shell, const HloInstr *instr, GError **error)
{
	const Lineage *lineage = lineage_here(shell, error);
	if (!lineage)
		return NULL;
	g_autoptr(GArray) events =
	    lineage_past(lineage, workspace_here(shell_workspace(shell), NULL), instr_name(instr));
	return lineage_event(events, 0)->revision;
}

const HloInstr *
layout_run_counterpart(Shell *shell, const LayoutRun *run, const HloInstr *instr, GError **error)
{
	InstrName then = instr_name(instr);
	if (run->revision != workspace_here(shell_workspace(shell), NULL)) {
		const Lineage *lineage = lineage_here(shell, error);
		if (!lineage)
			return NULL;
		then = lineage_name_at(lineage, then, run->revision);
	}
	const HloInstr *found = then.instruction ? instr_name_find(run->trace->module, then) : NULL;
	const Revision *creator = found ? NULL : layout_run_creator(shell, instr, error);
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
layout_run_under_way(Shell *shell)
{
	Workspace *ws = shell_workspace(shell);
	return workspace_is_stepping(ws) && revision_assigns_layouts(workspace_here(ws, NULL))
	           ? workspace_trace(ws, NULL)
	           : NULL;
}
