/* Findings about the program as it was written: its types, its size, how often it is compiled, and its
 * faults. */
#include "passes/analysis/unrolled.h"
#include "repl/model/findings/topics.h"
#include "repl/model/questions/verify.h"
#include "repl/model/source/compiles.h"
#include "repl/model/source/dtype.h"

/* With fewer repeats, a Python loop is most likely over layers, and meant. */
enum { LEAST_UNROLLED_REPEATS = 100 };

/* A cast is meant; a promotion seldom is. */
static void
find_widening(Findings *all, RevisionView *first)
{
	g_auto(DtypeAnswer) answer = { 0 };
	Cost total;
	if (!view_total_cost(first, &total, NULL) || !why_dtype(first, (LeafChoice){ 0 }, &answer, NULL) ||
	    !answer.promotion)
		return;
	double flops = json_number_value(json_object_get(answer.why->fields, "flops"));
	findings_add(
	    all,
	    (Finding){ FINDING_DTYPE, answer.promotion, ":why dtype",
	               cell_text(json_string_value(json_object_get(answer.why->fields, "source"))).text,
	               IN_FLOPS, flops, .share = flops / total.of[COST_FLOPS] },
	    NULL);
}

static void
find_bulk(Findings *all, RevisionView *first, bool has_dump)
{
	const Memory *memory = view_memory(all->view, NULL);
	g_autoptr(GPtrArray) constants = find_large_constants(first->module);
	for (guint i = 0; i < constants->len; i++) {
		const HloInstr *constant = constants->pdata[i];
		double bytes = (double)constant->shape->bytes;
		findings_add(all,
		             (Finding){ FINDING_CONSTANT,
		                        hlo_intern_printf(
		                            "%s is captured as a constant, and not passed as an argument",
		                            hlo_shape_text(constant->shape->plain)),
		                        has_dump ? ":compiles" : ":find op=constant --sort size",
		                        words_source(view_provenance(first, constant)), IN_BYTES, bytes,
		                        .share = memory ? bytes / (double)memory->peak : 0 },
		             first == all->view ? constant : NULL);
	}
	g_autoptr(GArray) loops = find_unrolled_loops(first->module, view_provenances(first));
	for (guint i = 0; i < loops->len; i++) {
		const UnrolledLoop *loop = &g_array_index(loops, UnrolledLoop, i);
		findings_add(
		    all,
		    (Finding){ FINDING_UNROLLED,
		               hlo_intern_printf(
		                   "a Python loop seems to be unrolled %s times, which slows compiling",
		                   words_number(loop->repeats).text),
		               has_dump ? ":compiles" : ":find name=* --by source",
		               words_source(view_provenance(first, loop->instr)), IN_INSTRUCTIONS,
		               (double)loop->n_instrs, (double)loop->n_instrs / first->module->n_instrs,
		               .is_small = loop->repeats < LEAST_UNROLLED_REPEATS },
		    NULL);
	}
}

/* JAX's own small programs are compiled for every shape, so only this one counts as large. Reading the others
 * takes a while. */
static void
find_recompiling(Findings *all, const char *folder)
{
	const char *name = all->view->module->name;
	g_autoptr(GPtrArray) dumps = dump_scan(folder, NULL);
	guint count = 0;
	for (guint i = 0; dumps && i < dumps->len; i++)
		count += g_str_equal(((DumpModule *)dumps->pdata[i])->name, name) &&
		         !((DumpModule *)dumps->pdata[i])->runs_ago;
	if (!dumps)
		all->unsought[FINDING_RECOMPILED] = "the folder of its dump is gone";
	g_auto(CompilesAnswer) answer = { 0 };
	if ((count < 2 && !all->wants_small) || !ask_compiles(all->view->workspace, folder, &answer, NULL))
		return;
	for (guint i = 0; i < answer.remarks->len; i++) {
		const CompileRemark *remark = &g_array_index(answer.remarks, CompileRemark, i);
		if (remark->kind == REMARK_RECOMPILED)
			findings_add(all,
			             (Finding){ FINDING_RECOMPILED, hlo_intern_printf("it %s", remark->text),
			                        ":compiles", remark->program, IN_COMPILATIONS,
			                        (double)remark->figure, 1 - 1 / (double)remark->figure,
			                        .is_small = !g_str_equal(remark->program, name) },
			             NULL);
	}
}

static void
find_faults(Findings *all)
{
	bool has_layouts = hlo_module_is_scheduled(all->view->module);
	VerifyAnswer answer;
	if (!ask_verify(all->view, has_layouts ? HLO_VERIFY_LAYOUTS : HLO_VERIFY_BASICS, &answer, NULL))
		return;
	g_autoptr(Table) faults = answer.faults;
	for (guint i = 0; i < faults->rows->len; i++) {
		const Row *row = table_row(faults, i);
		const char *message = table_text(faults, row, FAULT_MESSAGE);
		findings_add(all,
		             (Finding){ FINDING_VERIFIER,
		                        hlo_intern_printf("the verifier says: %s%s%s",
		                                          row->instr && *message != '%' ? row_label(row) : "",
		                                          row->instr && *message != '%' ? ": " : "", message),
		                        has_layouts ? ":verify --layouts" : ":verify", NULL, IN_FAULTS, 1,
		                        .share = 1 },
		             row->instr);
	}
}

void
find_in_program(Findings *all, RevisionView *first)
{
	const char *folder = workspace_dump_folder(all->view->workspace, NULL);
	find_faults(all);
	find_widening(all, first);
	find_bulk(all, first, folder);
	if (folder)
		find_recompiling(all, folder);
	else
		all->unsought[FINDING_RECOMPILED] = "that takes a dump's folder";
}
