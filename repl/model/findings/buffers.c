/* Findings about copies and the peak of memory. */
#include "passes/analysis/copies.h"
#include "repl/model/buffers/checkpoint.h"
#include "repl/model/buffers/copy_cause.h"
#include "repl/model/buffers/donating.h"
#include "repl/model/findings/topics.h"
#include "repl/model/questions/memory.h"

/* Testing a value for a checkpoint reads two modules through. */
enum { MOST_CHECKPOINTS_TESTED = 8 };

static void
add_donation(Findings *all, const CopyCost *cost, const Clash *clash, const Memory *memory)
{
	HloLeaf argument = value_original(clash->value)->at;
	const char *name = argument.instr->op == HLO_PARAMETER ? python_argument(argument.instr) : NULL;
	findings_add(all,
	             (Finding){ FINDING_DONATION,
	                        hlo_intern_printf("%s is copied, since it is not donated",
	                                          name ? hlo_intern_printf("the argument `%s`", name)
	                                               : words_argument(argument)),
	                        command_on(":why copy", cost->copy),
	                        name ? name : hlo_argument_label(argument), IN_BYTES, (double)cost->bytes,
	                        (double)cost->bytes / (double)memory->peak,
	                        .time = timing_of(view_timing(all->view), cost->copy) },
	             cost->copy);
}

/* One inside a fusion moves nothing of its own, unless it is what the fusion gives. */
static bool
has_own_buffer(RevisionView *view, const HloInstr *copy)
{
	return !call_graph_is_fusion_body(view_calls(view), copy->computation) || copy->op == HLO_TRANSPOSE ||
	       hlo_instr_is_root(copy);
}

static void
add_loop_copy(Findings *all, const CopyCost *cost, CopyKind kind, Cost total)
{
	const char *what = kind == COPY_CHANGES_LAYOUT ? "transposed" : "copied";
	findings_add(
	    all,
	    (Finding){ FINDING_LOOP_COPY,
	               hlo_intern_printf("%s is %s inside a loop, %s times", words_bytes(cost->bytes).text,
	                                 what, words_runs(cost->runs).text),
	               command_on(":why copy", cost->copy), NULL, IN_BYTES, (double)cost->total,
	               2 * (double)cost->total / total.of[COST_BYTES],
	               timing_of(view_timing(all->view), cost->copy),
	               .is_small = (double)cost->bytes < 256 * KIB },
	    cost->copy);
}

void
find_in_copies(Findings *all)
{
	RevisionView *view = all->view;
	g_autoptr(GArray) costs = copies_ranked(view->module);
	GError *cause = NULL;
	Cost total;
	if (!costs->len && !hlo_module_is_scheduled(view->module))
		hlo_set_error(&cause, "XLA has not inserted its copies yet");
	const Memory *memory =
	    costs->len && view_total_cost(view, &total, &cause) ? view_memory(view, &cause) : NULL;
	findings_pass_over(all, FINDING_DONATION, FINDING_LOOP_COPY, cause);
	for (guint i = 0; memory && i < costs->len && !hlo_interrupted(NULL); i++) {
		const CopyCost *cost = &g_array_index(costs, CopyCost, i);
		g_auto(CopyCause) why = { 0 };
		if (!cost->bytes || !find_copy_cause(view, cost->copy, false, &why, NULL))
			continue;
		const Clash *clash =
		    why.kind == COPY_AVOIDS_CLASH ? &g_array_index(why.clashes, Clash, 0) : NULL;
		if (clash && clash->cause == CLASH_NOT_DONATED)
			add_donation(all, cost, clash, memory);
		else if (cost->runs.bounds.most > 1 && why.kind != COPY_MOVES &&
		         has_own_buffer(view, cost->copy))
			add_loop_copy(all, cost, why.kind, total);
	}
}

/* Arguments are left out, since it is no surprise that they are large. */
static void
find_heavy_scope(Findings *all, const Memory *memory)
{
	RevisionView *view = all->view;
	HloSourceKinds kinds = hlo_source_kinds(view_provenances(view));
	Grouping by = kinds.scopes && !kinds.scopes_are_functions ? BY_SCOPE : BY_SOURCE;
	g_auto(MemoryAnswer) answer = { 0 };
	if (!(kinds.scopes || kinds.lines) ||
	    !ask_memory(view, -1, groups_choose(view, by, NULL), &answer, NULL) || !answer.groups.rows ||
	    !answer.groups.rows->rows->len)
		return;
	Row *group = table_row(answer.groups.rows, 0);
	const json_t *details = groups_cell(answer.groups.rows, group, GROUPS_DETAILS)->json;
	const char *key = groups_cell(answer.groups.rows, group, GROUPS_KEY)->text,
	           *line = json_string_value(json_object_get(details, "source"));
	double share = group->cells[0].figure / (double)memory->peak;
	if (!key || json_is_true(json_object_get(details, "argument")) || share < 0.5)
		return;
	findings_add(all,
	             (Finding){ FINDING_PEAK,
	                        hlo_intern_printf("%s holds %.0f%% of the peak of %s",
	                                          answer.groups.by == BY_SCOPE ? key : "one line",
	                                          100 * share, words_bytes(memory->peak).text),
	                        command_on(":why alive", group->instr), cell_text(line ? line : key).text,
	                        IN_BYTES, group->cells[0].figure, .share = share },
	             group->instr);
}

static bool
recomputes_anything(RevisionView *view)
{
	HLO_EACH_COMPUTATION (computation, view->module)
		HLO_EACH_INSTR (instr, computation)
			if (hlo_provenance(view_provenances(view), instr).phase == HLO_PHASE_RECOMPUTED)
				return true;
	return false;
}

static void
find_idle_checkpoints(Findings *all, const Memory *memory)
{
	RevisionView *view = all->view;
	g_autoptr(GHashTable) verdicts = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < memory->at_peak->len && !hlo_interrupted(NULL); i++) {
		const MemoryBuffer *buffer = &g_array_index(memory->at_peak, MemoryBuffer, i);
		Holding holding =
		    buffer->kind == BUFFER_TEMPORARY ? holding_of(view, buffer) : (Holding){ 0 };
		if (!holding.is_for_backward && holding.made.phase != HLO_PHASE_RECOMPUTED)
			continue;
		const void *alike[] = { hlo_provenance_line(holding.made), holding.made.primitive,
			                buffer->value->shape->plain };
		void *key = (void *)hlo_intern_bytes((const void *)alike, sizeof alike);
		if (!g_hash_table_contains(verdicts, key) &&
		    g_hash_table_size(verdicts) < MOST_CHECKPOINTS_TESTED)
			g_hash_table_insert(verdicts, key,
			                    (void *)words_idle_checkpoint(view, memory, buffer, &holding));
		const char *verdict = g_hash_table_lookup(verdicts, key);
		if (verdict)
			findings_add(all,
			             (Finding){ FINDING_CHECKPOINT,
			                        hlo_intern_printf("a checkpoint saves nothing: %s", verdict),
			                        command_on(":why alive", buffer->value->at.instr),
			                        words_source(holding.made), IN_BYTES, (double)buffer->bytes,
			                        .share = (double)buffer->bytes / (double)memory->peak },
			             buffer->value->at.instr);
	}
}

void
find_in_memory(Findings *all, RevisionView *first)
{
	GError *cause = NULL;
	const Memory *memory = view_memory(all->view, &cause);
	if (memory && !hlo_module_is_scheduled(all->view->module))
		hlo_set_error(&cause, "XLA has not fused and scheduled this revision yet");
	if (!memory || cause) {
		findings_pass_over(all, FINDING_PEAK, FINDING_CHECKPOINT, cause);
		return;
	}
	find_heavy_scope(all, memory);
	if (recomputes_anything(first))
		find_idle_checkpoints(all, memory);
}
