#include "repl/model/layout/normalized.h"

#include "ir/graph/metadata.h"
#include "ir/graph/query.h"
#include "passes/analysis/storage.h"
#include "passes/analysis/transposition.h"
#include "passes/layout/record.h"

static const HloInstr *
only_transposition(const HloInstr *instr)
{
	if (instr->op != HLO_FUSION)
		return instr->op == HLO_TRANSPOSE && transposition_of(instr) ? instr : NULL;
	const HloInstr *found = storage_origin(instr->called[0]->root);
	return found->op == HLO_TRANSPOSE ? only_transposition(found) : NULL;
}

/* What it reads, past views and the border of its fusion. */
static const HloInstr *
input_of(RevisionView *view, const HloInstr *transpose)
{
	const HloInstr *input = storage_origin(transpose->operands[0]),
	               *fusion = call_graph_only_fusion(view_calls(view), input->computation);
	bool crosses = input->op == HLO_PARAMETER && fusion && input->parameter_number < fusion->n_operands;
	return crosses ? storage_origin(fusion->operands[input->parameter_number]) : input;
}

static bool
same_operation(const HloInstr *a, const HloInstr *b)
{
	HloMetadata x = hlo_instr_metadata(a), y = hlo_instr_metadata(b);
	return x.op_name == y.op_name && x.frame == y.frame && x.source.line == y.source.line;
}

/* Which of the entry's results it is, past views and fusions; or -1. */
static int64_t
output_number(const HloInstr *instr)
{
	const HloInstr *root = instr->computation->module->entry->root;
	for (size_t i = 0; root->op == HLO_TUPLE && i < root->n_operands; i++)
		if (storage_origin(root->operands[i]) == instr ||
		    only_transposition(storage_origin(root->operands[i])) == instr)
			return (int64_t)i;
	return -1;
}

const HloInstr *
find_normalized_copy(RevisionView *view, const LayoutRun *run, const HloInstr *instr)
{
	const HloInstr *transpose = run->revision == view->revision ? NULL : only_transposition(instr),
	               *best = NULL;
	if (!transpose)
		return NULL;
	const Lineage *lineage = view_lineage(view, NULL);
	InstrName name = lineage
	                     ? lineage_name_at(lineage, instr_name(input_of(view, transpose)), run->revision)
	                     : (InstrName){ 0 };
	const HloInstr *input = name.instruction ? instr_name_find(run->trace->module, name) : NULL;
	const char *movement = transposition_of(transpose);
	int64_t output = output_number(transpose);
	int best_score = 0;
	bool is_tied = false;
	HLO_EACH_OF (copy, run->trace->module, HLO_COPY) {
		if (copy->shape->count != transpose->shape->count || transposition_of(copy) != movement ||
		    !layout_conversion(layout_record(run->trace), copy))
			continue;
		int score = 2 * (output >= 0 && output_number(copy) == output) +
		            2 * (input && storage_origin(copy->operands[0]) == storage_origin(input)) +
		            same_operation(copy, transpose);
		/* XLA merges equal copies of one value, and the first then stands for all. */
		is_tied =
		    score <= best_score &&
		    (is_tied || (score == best_score && best && copy->operands[0] != best->operands[0]));
		best = score > best_score ? copy : best;
		best_score = MAX(score, best_score);
	}
	return is_tied ? NULL : best;
}
