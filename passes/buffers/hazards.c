#include "passes/buffers/hazards.h"

#include "ir/graph/label.h"
#include "ir/graph/query.h"
#include "ir/types/element.h"
#include "passes/buffers/clash.h"
#include "passes/buffers/sharing.h"

/* Where a window starts in one dimension: at a number, or else where an instruction says. */
typedef struct {
	const HloInstr *index;
	int64_t start, size;
} Stretch;

static Stretch
stretch_at(const HloInstr *index, int64_t size, int64_t whole)
{
	bool is_constant = index->op == HLO_CONSTANT && !index->literal->elided && index->shape->count == 1,
	     is_known = is_constant || size >= whole;
	int64_t start = is_constant ? hlo_element_int(index->shape->type, index->literal->data, 0) : 0;
	return (Stretch){ is_known ? NULL : index, CLAMP(start, 0, MAX(whole - size, 0)), size };
}

static Stretch
stretch_read(const HloInstr *read, size_t dim)
{
	if (read->op == HLO_DYNAMIC_SLICE)
		return stretch_at(read->operands[1 + dim], read->shape->dims[dim],
		                  read->operands[0]->shape->dims[dim]);
	const int64_t *range = hlo_instr_ints(read, HLO_ATTR_SLICE).at + 3 * dim;
	return (Stretch){ NULL, range[0], range[1] - range[0] };
}

/* How many elements lie between neighbours along a dimension. A bitcast may add, drop and reorder dimensions,
 * but keeps this. */
static int64_t
stride_of(const HloShape *shape, size_t dim)
{
	int64_t stride = 1;
	HloInts order = hlo_layout_order(shape->layout);
	for (size_t i = 0; i < order.n && order.at[i] != (int64_t)dim; i++)
		stride = saturating_product(stride, shape->dims[order.at[i]]);
	return stride;
}

/* The dimension of `view` that runs over the same elements as that of `shape`, or -1. */
static int64_t
same_dimension(const HloShape *shape, size_t dim, const HloShape *view)
{
	if (view->dims == shape->dims && view->layout == shape->layout)
		return (int64_t)dim;
	for (size_t d = 0; d < view->rank; d++)
		if (view->dims[d] == shape->dims[dim] && stride_of(view, d) == stride_of(shape, dim))
			return (int64_t)d;
	return -1;
}

/* It may take some of the elements that the update puts back, without taking just those. Two stretches of one
 * element are always the same or apart. Where a bitcast cuts across the windows, nothing is claimed. */
static bool
is_shifted_read(const HloInstr *read, const HloInstr *update)
{
	const HloShape *whole = update->shape, *part = update->operands[1]->shape,
	               *view = read->operands[0]->shape;
	if ((read->op != HLO_SLICE &&
	     (read->op != HLO_DYNAMIC_SLICE || read->n_operands != view->rank + 1U)) ||
	    update->n_operands != whole->rank + 2U)
		return part->count != 1;
	bool is_shifted = false;
	for (size_t dim = 0; dim < whole->rank; dim++) {
		int64_t other = same_dimension(whole, dim, view);
		if (other < 0 && part->dims[dim] < whole->dims[dim])
			return false;
		if (other < 0)
			continue;
		Stretch a = stretch_read(read, (size_t)other),
		        b = stretch_at(update->operands[2 + dim], part->dims[dim], whole->dims[dim]);
		if (!a.index && !b.index && (a.start + a.size <= b.start || b.start + b.size <= a.start))
			return false;
		is_shifted |= a.size != b.size || (a.size > 1 && (a.index != b.index || a.start != b.start));
	}
	return is_shifted;
}

/* Searches back from the update for a read of the target. */
static const HloInstr *
shifted_read_for(const HloInstr *update, const HloInstr *target)
{
	g_autoptr(GPtrArray) queue = g_ptr_array_new();
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	g_ptr_array_add(queue, update->operands[1]);
	for (guint i = 0; i < queue->len; i++) {
		const HloInstr *instr = queue->pdata[i];
		for (size_t k = 0; k < instr->n_operands; k++) {
			const HloInstr *operand = instr->operands[k];
			bool is_target = past_views((HloLeaf){ operand, 0 }).instr == target;
			if (!is_target && g_hash_table_add(seen, (void *)operand))
				g_ptr_array_add(queue, (void *)operand);
			else if (is_target && !hlo_instr_is_elementwise(instr) && instr->op != HLO_BITCAST &&
			         is_shifted_read(instr, update))
				return instr;
		}
	}
	return NULL;
}

/* In a fusion that updates an operand in place, an instruction that reads other elements of it for the
 * update. */
static const HloInstr *
find_shifted_read(const HloInstr *fusion)
{
	const HloInstr *root = fusion->called[0]->root, *found = NULL;
	for (size_t leaf = 0; leaf < root->shape->n_leaves && !found; leaf++) {
		const HloInstr *update = past_views((HloLeaf){ root, leaf }).instr;
		const HloInstr *target = update->op == HLO_DYNAMIC_UPDATE_SLICE
		                             ? past_views((HloLeaf){ update->operands[0], 0 }).instr
		                             : NULL;
		found = target && target->op == HLO_PARAMETER ? shifted_read_for(update, target) : NULL;
	}
	return found;
}

static void
warn(GArray *faults, const HloInstr *instr, const char *message)
{
	g_array_append_vals(
	    faults, &(HloFault){ false, instr, g_strdup_printf("%%%s: %s", instr->name, message) }, 1);
}

void
add_buffer_hazards(const HloModule *module, GArray *faults)
{
	HLO_EACH_OF (fusion, module, HLO_FUSION) {
		const HloInstr *read = find_shifted_read(fusion);
		if (read)
			warn(faults, fusion,
			     hlo_intern_printf("it overwrites in place an array that %s reads at other "
			                       "positions, so it may read what it has already replaced",
			                       hlo_instr_label(read)));
	}
	/* Before it has a schedule, copy insertion may be yet to come. */
	if (!hlo_module_is_scheduled(module))
		return;
	g_autoptr(GError) error = NULL;
	g_autoptr(AliasAnalysis) analysis = aliases_new(module, &error);
	if (!analysis) {
		warn(faults, module->entry->root,
		     hlo_intern_printf("buffers were not checked: %s", error->message));
		return;
	}
	g_autoptr(GArray) clashes = clashes_of_module(analysis, (ClashRules){ .by_schedule = true });
	for (guint i = 0; i < clashes->len; i++) {
		const Clash *clash = &g_array_index(clashes, Clash, i);
		warn(faults, (clash->write ? clash->write : clash->value)->at.instr,
		     hlo_intern_printf("a copy is missing: %s", clash_words(clash)));
	}
}
