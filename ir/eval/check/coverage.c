/* What the trials so far have exercised. The rest has not been checked. */
#include "ir/eval/check/checker.h"

#include "ir/eval/values/summary.h"
#include "ir/graph/leaf.h"

typedef struct {
	const HloModule *module;
	CallGraph *calls;
	bool *ran; /* by instruction id */
} ModuleCoverage;

typedef struct {
	const char *name;
	const HloShape *shape;
	ptrdiff_t leaf;
	bool unequal;    /* in some trial */
	bool compared[]; /* for each number */
} OutputCoverage;

struct CheckCoverage {
	ModuleCoverage modules[2];
	GPtrArray *outputs;
	HloTable by_key;
	HloArena arena;
};

CheckCoverage *
coverage_new(const HloModule *before, const HloModule *after)
{
	CheckCoverage *coverage = g_new0(CheckCoverage, 1);
	coverage->outputs = g_ptr_array_new();
	for (size_t side = 0; side < 2; side++) {
		const HloModule *module = side ? after : before;
		bool *ran = hlo_arena_new(&coverage->arena, bool, hlo_module_instr_ids(module));
		coverage->modules[side] = (ModuleCoverage){ module, call_graph_new(module), ran };
	}
	return coverage;
}

void
coverage_free(CheckCoverage *coverage)
{
	for (size_t side = 0; side < 2; side++)
		call_graph_free(coverage->modules[side].calls);
	g_ptr_array_unref(coverage->outputs);
	hlo_table_clear(&coverage->by_key);
	hlo_arena_clear(&coverage->arena);
	g_free(coverage);
}

static OutputCoverage *
output_coverage(CheckCoverage *coverage, const RunOutput *output)
{
	size_t count = hlo_value_n_numbers(output->array);
	g_autofree char *key = g_strdup_printf("%s %zu %zu", output->name, output->device, count);
	HloSlot *slot = hlo_table_claim(&coverage->by_key, &coverage->arena, hlo_text(key));
	if (slot->value)
		return slot->value;
	OutputCoverage *known = hlo_arena_alloc(&coverage->arena, sizeof *known + count * sizeof(bool));
	known->name = hlo_arena_string(&coverage->arena, hlo_text(output->name));
	known->shape = output->array->shape;
	known->leaf = output->leaf;
	g_ptr_array_add(coverage->outputs, known);
	return slot->value = known;
}

void
coverage_add(CheckCoverage *coverage, const RunRecording *before, const RunRecording *after,
             const ArrayPair *pairs)
{
	for (size_t side = 0; side < 2; side++) {
		ModuleCoverage *covered = &coverage->modules[side];
		for (size_t id = 0; id < hlo_module_instr_ids(covered->module); id++)
			covered->ran[id] |= (side ? after : before)->ran[id];
	}
	for (guint i = 0; i < before->outputs->len; i++) {
		const RunOutput *output = &g_array_index(before->outputs, RunOutput, i);
		/* What goes to the host may change size with the arguments, so an extreme trial could add an
		 * output that no other covers. */
		if (output->array->shape->count == 0 || (output->leaf < 0 && pairs[i].extreme))
			continue;
		OutputCoverage *known = output_coverage(coverage, output);
		array_pair_mark_compared(&pairs[i], known->compared);
		known->unequal |= pairs[i].closeness != ARRAYS_EQUAL;
	}
}

/* What depends on no argument is the same in every run, so one run has shown all that it does. */
static bool
depends_on_arguments(HloLeafWalk *walk)
{
	for (HloLeaf at; hlo_leaf_walk_next(walk, &at);) {
		if (at.instr->op == HLO_PARAMETER || at.instr->op == HLO_RECV_DONE)
			return true;
		hlo_leaf_walk_add_operands(walk, at.instr);
	}
	return false;
}

static const HloInstr *
find_unreached(const ModuleCoverage *covered, const char *which, GString *description)
{
	g_autoptr(HloLeafWalk) walk = hlo_leaf_walk_new(covered->calls, true);
	HLO_EACH_COMPUTATION (computation, covered->module) {
		HLO_EACH_INSTR (instr, computation) {
			bool is_loop = instr->op == HLO_WHILE;
			if (!covered->ran[instr->id] || (!is_loop && instr->op != HLO_CONDITIONAL))
				continue;
			for (size_t i = 0; i < instr->n_called; i++) {
				if (covered->ran[instr->called[i]->root->id])
					continue;
				hlo_leaf_walk_add(walk, is_loop ? instr->called[HLO_WHILE_CONDITION]->root
				                                : instr->operands[0]);
				if (!depends_on_arguments(walk))
					continue;
				g_string_append_printf(
				    description,
				    "%%%s, %s of %%%s in the %s module, never ran; reach it with --args",
				    instr->called[i]->name, is_loop ? "the body" : "a branch", instr->name,
				    which);
				return instr;
			}
		}
	}
	return NULL;
}

static bool
result_is_fixed(const CheckCoverage *coverage, const OutputCoverage *output)
{
	for (size_t side = 0; side < 2; side++) {
		g_autoptr(HloLeafWalk) walk = hlo_leaf_walk_new(coverage->modules[side].calls, true);
		if (output->leaf < 0)
			return false;
		hlo_leaf_walk_add_leaf(
		    walk, (HloLeaf){ coverage->modules[side].module->entry->root, (size_t)output->leaf });
		if (depends_on_arguments(walk))
			return false;
	}
	return true;
}

const HloInstr *
coverage_find_gap(const CheckCoverage *coverage, GString *description)
{
	for (size_t side = 2; side-- > 0;) {
		const HloInstr *caller =
		    find_unreached(&coverage->modules[side], side ? "second" : "first", description);
		if (caller)
			return caller;
	}
	for (guint i = 0; i < coverage->outputs->len; i++) {
		const OutputCoverage *output = coverage->outputs->pdata[i];
		size_t parts = hlo_type_is_complex(output->shape->type) ? 2 : 1;
		const bool *missed = memchr(output->compared, false, (size_t)output->shape->count * parts);
		if (!missed || (!output->unequal && result_is_fixed(coverage, output)))
			continue;
		g_string_append(description, output->name);
		hlo_position_append(description, output->shape, (size_t)(missed - output->compared) / parts);
		g_string_append_printf(
		    description, " was always NaN%s; give arguments that suit it with --args",
		    output->unequal ? ", infinite or swamped by rounding" : " or infinite");
		return coverage->modules[1].module->entry->root;
	}
	return NULL;
}
