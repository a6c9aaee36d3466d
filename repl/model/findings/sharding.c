/* Findings about collectives and shardings. */
#include "repl/model/sharding/sharding.h"

#include "passes/analysis/effects.h"
#include "passes/replication/collectives.h"
#include "repl/model/findings/topics.h"
#include "repl/model/questions/replication.h"
#include "repl/model/sharding/collective_why.h"
#include "repl/model/sharding/sides.h"

/* The async-start or fusion around it, or itself. */
static const HloInstr *
outermost(RevisionView *view, const HloInstr *collective)
{
	const HloInstr *caller = call_graph_only_caller(view_calls(view), collective->computation);
	return caller && IS_ONE_OF(caller->op, HLO_ASYNC_START, HLO_FUSION) ? outermost(view, caller)
	                                                                    : collective;
}

/* Marks, by id, what is the same in every trip of its loop. Operands come before their users. */
static void
mark_invariants(const HloComputation *body, Effects *effects, bool *is_invariant)
{
	const HloInstr *root = body->root;
	HLO_EACH_INSTR (instr, body) {
		bool holds = instr->op != HLO_PARAMETER && instr->op != HLO_CUSTOM_CALL &&
		             !effects_of_instr(effects, instr);
		for (size_t i = 0; i < instr->n_operands; i++)
			holds &= is_invariant[instr->operands[i]->id];
		if (instr->op == HLO_GET_TUPLE_ELEMENT && instr->operands[0]->op == HLO_PARAMETER) {
			int64_t index = hlo_instr_int(instr, HLO_ATTR_INDEX, -1);
			holds = root->op == HLO_TUPLE && index >= 0 && index < root->n_operands &&
			        root->operands[index] == instr;
		}
		is_invariant[instr->id] = holds;
	}
}

static bool
has_invariant_operands(const HloInstr *instr, const bool *is_invariant)
{
	for (size_t i = 0; i < instr->n_operands; i++)
		if (!is_invariant[instr->operands[i]->id])
			return false;
	return instr->n_operands > 0;
}

static void
add_collective(Findings *all, FindingKind kind, const CollectiveRow *row, double part, double whole,
               const char *text, const char *source)
{
	const HloInstr *outer = outermost(all->view, row->instr),
	               *named = row->instr->computation->async_sugar ? outer : row->instr;
	double bytes = part * (double)row->bytes * (double)row->runs.count;
	findings_add(
	    all,
	    (Finding){
	        kind, text,
	        command_on(kind == FINDING_REDUNDANT ? ":why replication" : ":why collective",
	                   kind == FINDING_REDUNDANT && named == row->instr ? named->operands[0] : named),
	        source, IN_BYTES, bytes, bytes / whole,
	        .time = part * timing_of(view_timing(all->view), outer) },
	    named);
}

static void
find_involuntary(Findings *all, const CollectiveRow *row, double whole)
{
	g_autoptr(GArray) reasons = view_collective_reasons(all->view, row->instr, NULL);
	for (guint i = 0; reasons && i < reasons->len; i++) {
		const CollectiveReason *reason = &g_array_index(reasons, CollectiveReason, i);
		if (reason->is_involuntary)
			add_collective(
			    all, FINDING_INVOLUNTARY, row, 1.0 / reasons->len, whole,
			    hlo_intern_printf(
			        "%s is gathered whole and then sliced (involuntary full rematerialization)",
			        hlo_shape_text(
			            hlo_shape_leaf(reason->moved.instr->shape, reason->moved.leaf)->plain)),
			    words_source(
			        view_provenance(view_sides(all->view, NULL)->whole, reason->blamed)));
	}
}

static double
redundant_part(Replication *analysis, const HloInstr *collective)
{
	double redundant = 0, total = 0;
	for (size_t i = 0; i < collective->n_operands; i++) {
		double bytes = (double)MAX(collective->operands[i]->shape->bytes, 1);
		redundant += collective_is_redundant(analysis, collective, i) ? bytes : 0;
		total += bytes;
	}
	return redundant / total;
}

void
find_in_collectives(Findings *all)
{
	RevisionView *view = all->view;
	GError *cause = NULL;
	ReplicationQuestion question;
	if (hlo_module_seems_unpartitioned(view->module))
		hlo_set_error(&cause, "XLA has not partitioned this revision yet");
	if (cause || !hlo_module_next_with(view->module, HLO_OP_COLLECTIVE, NULL) ||
	    !replication_question(view, NULL, NULL, &question, &cause)) {
		findings_pass_over(all, FINDING_INVOLUNTARY, FINDING_INVARIANT, cause);
		return;
	}
	const PartitionerSides *sides = view_sides(view, NULL);
	if (view_mesh(view)->n_partitions > 1 && !(sides && sides->partitioner))
		all->unsought[FINDING_INVOLUNTARY] = "that takes a dump with " SPMD_DUMP_ADVICE;
	g_autofree bool *is_invariant = g_new0(bool, hlo_module_instr_ids(view->module));
	g_autoptr(Effects) effects = effects_new();
	HLO_EACH_OF (loop, view->module, HLO_WHILE)
		mark_invariants(loop->called[HLO_WHILE_BODY], effects, is_invariant);

	g_autoptr(GArray) rows = collectives_list(question.analysis, question.axis);
	double whole = 0;
	for (guint i = 0; i < rows->len; i++)
		whole += (double)g_array_index(rows, CollectiveRow, i).bytes *
		         (double)g_array_index(rows, CollectiveRow, i).runs.count;
	for (guint i = 0; i < rows->len && !hlo_interrupted(NULL); i++) {
		const CollectiveRow *row = &g_array_index(rows, CollectiveRow, i);
		const char *what = hlo_intern_printf("the %s %s", hlo_instr_opcode_name(row->instr),
		                                     words_collective_axes(view, row->instr));
		if (sides && sides->partitioner)
			find_involuntary(all, row, whole);
		/* On groups of one device, nothing is sent. */
		if (row->n_redundant && collective_sets(question.analysis, row->instr)->set_size > 1)
			add_collective(
			    all, FINDING_REDUNDANT, row, redundant_part(question.analysis, row->instr), whole,
			    hlo_intern_printf("%s sends what is already the same on those devices", what),
			    NULL);
		else if (row->runs.bounds.most > 1 &&
		         has_invariant_operands(outermost(view, row->instr), is_invariant))
			add_collective(all, FINDING_INVARIANT, row, 1, whole,
			               hlo_intern_printf("%s sends the same data in each of %s trips", what,
			                                 words_runs(row->runs).text),
			               NULL);
	}
}

/* Data parallelism replicates the weights on purpose, and with them their gradients and updates. */
static GHashTable *
replicated_arguments(const HloComputation *entry)
{
	GHashTable *counts = g_hash_table_new(NULL, NULL);
	for (size_t i = 0; i < entry->n_parameters; i++) {
		const HloSharding *sharding = hlo_instr_sharding(entry->parameters[i]);
		if (!sharding || sharding->kind == HLO_SHARDING_REPLICATED)
			g_hash_table_add(counts, GSIZE_TO_POINTER(entry->parameters[i]->shape->count));
	}
	return counts;
}

void
find_replicated(Findings *all)
{
	RevisionView *view = all->view;
	int64_t n_devices = view_mesh(view)->n_partitions;
	g_auto(ShardingSummary) summary = { 0 };
	const Memory *memory =
	    n_devices > 1 && ask_shardings(view, &summary, NULL) ? view_memory(view, NULL) : NULL;
	if (n_devices > 1 && !(memory && summary.unsplit))
		all->unsought[FINDING_REPLICATED] = "that takes a dump with " SPMD_DUMP_ADVICE;
	if (!memory || !summary.unsplit)
		return;
	RevisionView *whole = summary.unsplit->view;
	g_autoptr(GHashTable) meant = replicated_arguments(whole->module->entry),
	                      held = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < memory->ranges->len; i++)
		g_hash_table_add(
		    held,
		    GSIZE_TO_POINTER(g_array_index(memory->ranges, MemoryBuffer, i).value->shape->count));
	for (guint i = 0; i < summary.unsplit->rows->len; i++) {
		const Row *row = table_row(summary.unsplit, i);
		const HloShape *shape = row->instr->shape;
		void *count = GSIZE_TO_POINTER(shape->count);
		/* Values of one size are mostly one chain of operations, which is named once. */
		if (row->cells[SHARDING_COPIES].figure < (double)n_devices ||
		    !g_hash_table_remove(held, count))
			continue;
		findings_add(all,
		             (Finding){ FINDING_REPLICATED,
		                        hlo_intern_printf("each of %s holds all of %s",
		                                          words_count(n_devices, "device").text,
		                                          hlo_shape_text(shape->plain)),
		                        ":sharding", words_source(row_provenance(row)), IN_BYTES,
		                        (double)shape->bytes, (double)shape->bytes / (double)memory->peak,
		                        .is_small = g_hash_table_contains(meant, count) },
		             NULL);
	}
}
