#include "viz/change.h"

#include "ir/graph/query.h"

/* Of a change too large to draw, small samples that stand apart are easier to read than one wide piece. */
enum { SAMPLE_NODES = 7, SAMPLE_FAN = 2 };

typedef struct {
	const Diff *diff;
	Selection *before, *after;
	size_t radius;
	size_t n_nodes; /* a pair of counterparts takes one place */

	bool is_sampled;
	size_t sample_end;  /* the value of n_nodes at which this sample is full */
	GHashTable *fenced; /* the neighbours of earlier samples */
} Region;

typedef struct {
	HloInstr *instr;
	size_t distance; /* from the nearest change */
} Visit;

static bool
is_before(const Diff *diff, const HloComputation *computation)
{
	return computation->module == diff->matching->before;
}

Change
change_of(const Diff *diff, const HloInstr *instr)
{
	if (!matching_other(diff->matching, instr))
		return is_before(diff, instr->computation) ? CHANGE_REMOVED : CHANGE_ADDED;
	return diff_how(diff, instr) ? CHANGE_EDITED : CHANGE_NONE;
}

static Selection *
selection_of(const Region *region, const HloInstr *instr)
{
	return is_before(region->diff, instr->computation) ? region->before : region->after;
}

/* In a body that came or went as a whole, which its caller stands for. */
static bool
is_enclosed(const Diff *diff, const HloInstr *instr)
{
	const HloComputation *computation = instr->computation;
	HloComputation **others = is_before(diff, computation) ? diff->matching->computation_forward
	                                                       : diff->matching->computation_backward;
	return !others[computation->id] && computation->n_callers > 0;
}

static void
choose_counterpart(Region *region, Visit visit, GArray *queue)
{
	HloInstr *other = matching_other(region->diff->matching, visit.instr);
	if (!other || is_enclosed(region->diff, other))
		return;
	Selection *selection = selection_of(region, other);
	if (!selection_has(selection, other) && selection_add(selection, other))
		g_array_append_val(queue, ((Visit){ other, visit.distance }));
}

static void
choose(Region *region, Visit visit, GArray *queue)
{
	Selection *selection = selection_of(region, visit.instr);
	if (selection_has(selection, visit.instr))
		return;
	bool is_apart =
	    region->n_nodes < region->sample_end && !g_hash_table_contains(region->fenced, visit.instr);
	if ((region->is_sampled && !is_apart) || region->n_nodes >= selection->limit ||
	    !selection_add(selection, visit.instr)) {
		region->after->cut = true;
		return;
	}
	region->n_nodes++;
	g_array_append_val(queue, visit);
	choose_counterpart(region, visit, queue);
}

static void
choose_neighbours(Region *region, Visit visit, Direction direction, GArray *queue)
{
	g_autoptr(GPtrArray) neighbours =
	    selection_neighbours(selection_of(region, visit.instr), visit.instr, direction);
	size_t n_changed = 0, fan = region->is_sampled ? SAMPLE_FAN : SELECTION_FAN;
	for (size_t i = 0; i < neighbours->len; i++) {
		HloInstr *neighbour = neighbours->pdata[i];
		if (change_of(region->diff, neighbour) != CHANGE_NONE) {
			if (visit.distance == 0 && n_changed++ < fan)
				choose(region, (Visit){ neighbour, 0 }, queue);
		} else if (visit.distance < region->radius && neighbours->len <= fan) {
			choose(region, (Visit){ neighbour, visit.distance + 1 }, queue);
		}
	}
}

static void
fence_off(Region *region, const HloInstr *instr, Direction direction)
{
	g_autoptr(GPtrArray) neighbours = selection_neighbours(selection_of(region, instr), instr, direction);
	for (size_t i = 0; i < neighbours->len; i++) {
		g_hash_table_add(region->fenced, neighbours->pdata[i]);
		g_hash_table_add(region->fenced,
		                 matching_other(region->diff->matching, neighbours->pdata[i]));
	}
}

static void
spread(Region *region, GArray *queue)
{
	for (size_t i = 0; i < queue->len; i++) {
		Visit visit = g_array_index(queue, Visit, i);
		choose_neighbours(region, visit, TOWARDS_INPUTS, queue);
		choose_neighbours(region, visit, TOWARDS_USERS, queue);
	}
	for (size_t i = 0; region->is_sampled && i < queue->len; i++) {
		fence_off(region, g_array_index(queue, Visit, i).instr, TOWARDS_INPUTS);
		fence_off(region, g_array_index(queue, Visit, i).instr, TOWARDS_USERS);
	}
	g_array_set_size(queue, 0);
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

static void
spread_from_each(Region *region, GPtrArray *changes, GArray *queue)
{
	g_autoptr(GPtrArray) seeds = g_ptr_array_new();
	g_ptr_array_extend(seeds, changes, NULL, NULL);
	g_ptr_array_sort(seeds, compare_seeds);
	for (size_t i = 0; i < seeds->len; i++) {
		if (is_enclosed(region->diff, seeds->pdata[i]))
			continue;
		if (region->is_sampled && region->n_nodes > 0 && region->sample_end > region->after->limit) {
			region->after->cut = true;
			return;
		}
		choose(region, (Visit){ seeds->pdata[i], 0 }, queue);
		spread(region, queue);
	}
}

static void
queue_chosen(Region *region, const Selection *selection, GArray *queue)
{
	for (size_t i = 0; i < selection->instrs->len; i++)
		g_array_append_val(queue, ((Visit){ selection->instrs->pdata[i], 0 }));
	region->n_nodes += selection->instrs->len;
}

static size_t
count_unenclosed(const Diff *diff, const GPtrArray *changes)
{
	size_t count = 0;
	for (size_t i = 0; i < changes->len; i++)
		count += !is_enclosed(diff, changes->pdata[i]);
	return count;
}

void
change_select(const Diff *diff, Selection *before, Selection *after, size_t radius, bool expand)
{
	size_t n_changes = count_unenclosed(diff, diff->added) + count_unenclosed(diff, diff->removed) +
	                   count_unenclosed(diff, diff->changed);
	g_autoptr(GHashTable) fenced = g_hash_table_new(NULL, NULL);
	Region region = { diff,
		          before,
		          after,
		          radius,
		          .is_sampled = n_changes > after->limit,
		          .sample_end = SIZE_MAX,
		          .fenced = fenced };
	g_autoptr(GArray) queue = g_array_new(false, false, sizeof(Visit));
	queue_chosen(&region, before, queue);
	queue_chosen(&region, after, queue);
	for (size_t i = 0, n = queue->len; i < n; i++)
		choose_counterpart(&region, g_array_index(queue, Visit, i), queue);
	spread(&region, queue);

	spread_from_each(&region, diff->added, queue);
	spread_from_each(&region, diff->removed, queue);
	spread_from_each(&region, diff->changed, queue);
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
