/* Selecting a change. From each changed instruction in turn, a breadth-first search takes the changes that
 * touch it and then their context, until there is no room. What both modules have is selected in both.
 *
 * Of a change too large to draw, small samples that stand apart are easier to read than one wide piece. */
#include "ir/graph/query.h"
#include "viz/selection.h"

enum { SAMPLE_NODES = 7, SAMPLE_FAN = 2 };

typedef struct {
	const Diff *diff;
	Selection *before, *after;
	size_t radius;
	GArray *queue;        /* of ChangeVisit */
	GHashTable *excluded; /* the neighbours of earlier samples */
	bool is_sampled;
	size_t sample_end; /* the value of n_nodes at which this sample is full */
	size_t n_nodes;    /* a pair of counterparts takes one place */
} ChangeRegion;

typedef struct {
	HloInstr *instr;
	size_t distance; /* from the nearest change */
} ChangeVisit;

Change
change_of(const Diff *diff, const HloInstr *instr)
{
	if (!matching_other(diff->matching, instr))
		return instr->computation->module == diff->matching->before ? CHANGE_REMOVED : CHANGE_ADDED;
	return diff_how(diff, instr) ? CHANGE_EDITED : CHANGE_NONE;
}

static Selection *
selection_of(const ChangeRegion *region, const HloInstr *instr)
{
	return instr->computation->module == region->before->module ? region->before : region->after;
}

/* In a body that came or went as a whole, which its caller stands for. */
static bool
is_in_unmatched_body(const Diff *diff, const HloInstr *instr)
{
	return !matching_other_computation(diff->matching, instr->computation) &&
	       instr->computation->n_callers > 0;
}

static void
choose_counterpart(ChangeRegion *region, ChangeVisit visit)
{
	HloInstr *other = matching_other(region->diff->matching, visit.instr);
	if (!other || is_in_unmatched_body(region->diff, other))
		return;
	Selection *selection = selection_of(region, other);
	if (!selection_has(selection, other) && selection_add(selection, other))
		g_array_append_val(region->queue, ((ChangeVisit){ other, visit.distance }));
}

static void
choose(ChangeRegion *region, ChangeVisit visit)
{
	Selection *selection = selection_of(region, visit.instr);
	if (selection_has(selection, visit.instr))
		return;
	bool is_apart =
	    region->n_nodes < region->sample_end && !g_hash_table_contains(region->excluded, visit.instr);
	if ((region->is_sampled && !is_apart) || region->n_nodes >= selection->limit ||
	    !selection_add(selection, visit.instr)) {
		region->after->cut = true;
		return;
	}
	region->n_nodes++;
	g_array_append_val(region->queue, visit);
	choose_counterpart(region, visit);
}

static void
choose_neighbours(ChangeRegion *region, ChangeVisit visit, Direction direction)
{
	g_autoptr(GPtrArray) neighbours =
	    selection_neighbours(selection_of(region, visit.instr), visit.instr, direction);
	size_t n_changed = 0, fan = region->is_sampled ? SAMPLE_FAN : SELECTION_FAN;
	for (size_t i = 0; i < neighbours->len; i++) {
		HloInstr *neighbour = neighbours->pdata[i];
		if (change_of(region->diff, neighbour) != CHANGE_NONE) {
			if (visit.distance == 0 && n_changed++ < fan)
				choose(region, (ChangeVisit){ neighbour, 0 });
		} else if (visit.distance < region->radius && neighbours->len <= fan) {
			choose(region, (ChangeVisit){ neighbour, visit.distance + 1 });
		}
	}
}

static void
exclude_neighbours(ChangeRegion *region, const HloInstr *instr, Direction direction)
{
	g_autoptr(GPtrArray) neighbours = selection_neighbours(selection_of(region, instr), instr, direction);
	for (size_t i = 0; i < neighbours->len; i++) {
		g_hash_table_add(region->excluded, neighbours->pdata[i]);
		g_hash_table_add(region->excluded,
		                 matching_other(region->diff->matching, neighbours->pdata[i]));
	}
}

static void
spread(ChangeRegion *region)
{
	for (size_t i = 0; i < region->queue->len; i++) {
		ChangeVisit visit = g_array_index(region->queue, ChangeVisit, i);
		choose_neighbours(region, visit, TOWARDS_INPUTS);
		choose_neighbours(region, visit, TOWARDS_USERS);
	}
	for (size_t i = 0; region->is_sampled && i < region->queue->len; i++) {
		const HloInstr *instr = g_array_index(region->queue, ChangeVisit, i).instr;
		exclude_neighbours(region, instr, TOWARDS_INPUTS);
		exclude_neighbours(region, instr, TOWARDS_USERS);
	}
	g_array_set_size(region->queue, 0);
	region->sample_end = region->n_nodes + SAMPLE_NODES;
}

/* Callers before their callees, so that the entry's changes come first. */
static int
compare_seeds(const void *a, const void *b)
{
	const HloInstr *first = *(HloInstr *const *)a, *second = *(HloInstr *const *)b;
	int order = hlo_instr_compare_order(a, b);
	return first->computation == second->computation ? order : -order;
}

/* The changes to start from: the added instructions, then the removed, then the changed. */
static GPtrArray *
find_seeds(const Diff *diff)
{
	const GPtrArray *lists[] = { diff->added, diff->removed, diff->changed };
	GPtrArray *seeds = g_ptr_array_new();
	for (size_t k = 0; k < G_N_ELEMENTS(lists); k++) {
		GPtrArray *some = g_ptr_array_new();
		for (size_t i = 0; i < lists[k]->len; i++)
			if (!is_in_unmatched_body(diff, lists[k]->pdata[i]))
				g_ptr_array_add(some, lists[k]->pdata[i]);
		g_ptr_array_sort(some, compare_seeds);
		g_ptr_array_extend_and_steal(seeds, some);
	}
	return seeds;
}

void
change_select(const Diff *diff, Selection *before, Selection *after, size_t radius, bool expand)
{
	g_autoptr(GPtrArray) seeds = find_seeds(diff);
	g_autoptr(GHashTable) excluded = g_hash_table_new(NULL, NULL);
	g_autoptr(GArray) queue = g_array_new(false, false, sizeof(ChangeVisit));
	bool is_sampled = seeds->len > after->limit;
	ChangeRegion region = { diff, before, after, radius, queue, excluded, is_sampled, SIZE_MAX, 0 };
	for (size_t i = 0; i < before->instrs->len; i++)
		g_array_append_val(queue, ((ChangeVisit){ before->instrs->pdata[i], 0 }));
	for (size_t i = 0; i < after->instrs->len; i++)
		g_array_append_val(queue, ((ChangeVisit){ after->instrs->pdata[i], 0 }));
	region.n_nodes = queue->len;
	for (size_t i = 0; i < region.n_nodes; i++)
		choose_counterpart(&region, g_array_index(queue, ChangeVisit, i));
	spread(&region);

	for (size_t i = 0; i < seeds->len; i++) {
		if (region.is_sampled && region.n_nodes > 0 && region.sample_end > after->limit) {
			after->cut = true;
			break;
		}
		choose(&region, (ChangeVisit){ seeds->pdata[i], 0 });
		spread(&region);
	}
	if (expand) {
		/* The region may have taken all the room there was. */
		before->limit *= 3;
		after->limit *= 3;
		selection_expand(before);
		selection_expand(after);
	}
}

size_t
change_count_shown(const Diff *diff, const Selection *before, const Selection *after)
{
	size_t count = 0;
	for (size_t i = 0; i < after->instrs->len; i++)
		count += change_of(diff, after->instrs->pdata[i]) != CHANGE_NONE;
	for (size_t i = 0; i < before->instrs->len; i++) {
		const HloInstr *instr = before->instrs->pdata[i];
		count += change_of(diff, instr) != CHANGE_NONE &&
		         !selection_has(after, matching_other(diff->matching, instr));
	}
	return count;
}
