#include "history/dump/allocations.h"

#include "ir/graph/trip_count.h"
#include "ir/text/read.h"

static void
add_allocation(int64_t *totals, HloAllocation each)
{
	const bool counts[N_ALLOCATED] = {
		[ALLOCATED_TOTAL] = true,
		[ALLOCATED_ARGUMENTS] = !each.is_elsewhere && each.is_parameter,
		[ALLOCATED_CONSTANTS] = !each.is_elsewhere && each.is_constant,
		[ALLOCATED_TEMPORARIES] = !each.is_elsewhere && each.is_temporary,
		[ALLOCATED_OUTPUTS] = !each.is_elsewhere && each.is_output,
		[ALLOCATED_ELSEWHERE] = each.is_elsewhere,
	};
	for (AllocatedPart part = 0; part < N_ALLOCATED; part++)
		totals[part] = saturating_sum(totals[part], counts[part] ? each.bytes : 0);
}

void
attach_allocation_list(History *history, const Revision *revision, const GArray *allocations)
{
	int64_t totals[N_ALLOCATED] = { 0 };
	for (guint i = 0; i < allocations->len; i++)
		add_allocation(totals, g_array_index(allocations, HloAllocation, i));
	for (AllocatedPart part = 0; totals[ALLOCATED_TOTAL] > 0 && part < N_ALLOCATED; part++)
		history_set_allocated(history, revision, part, totals[part]);
}

/* A line is "allocation 3: size 64, color 1, parameter 0, shape |f32[16]| at ShapeIndex {}, maybe-live-out:".
 */
static HloAllocation
read_allocation(const char *line)
{
	const char *size = strstr(line, ": size ");
	return (HloAllocation){ size ? MAX(g_ascii_strtoll(size + strlen(": size "), NULL, 10), 0) : 0,
		                strstr(line, ", parameter "),
		                strstr(line, ", constant"),
		                strstr(line, ", maybe-live-out"),
		                strstr(line, ", preallocated-temp"),
		                strstr(line, ", color ") };
}

/* The list of values gives the total alone. */
static int64_t
stated_total(const DumpModule *dump)
{
	const GPtrArray *paths = dump->side_files;
	static const char label[] = "Total bytes used: ";
	for (guint i = 0; i < paths->len; i++) {
		g_autoptr(GBytes) text = strstr(paths->pdata[i], "-buffer-assignment")
		                             ? dump_file_bytes(dump, paths->pdata[i], NULL)
		                             : NULL;
		const char *found = text ? strstr(g_bytes_get_data(text, NULL), label) : NULL;
		if (found)
			return g_ascii_strtoll(found + strlen(label), NULL, 10);
	}
	return 0;
}

void
attach_allocations(History *history, const Revision *revision, const DumpModule *dump)
{
	g_autoptr(GArray) allocations = g_array_new(FALSE, FALSE, sizeof(HloAllocation));
	g_autoptr(GBytes) text = dump_side_file(dump, "-buffer-assignment.txt");
	for (const char *at = text ? g_bytes_get_data(text, NULL) : ""; (at = strstr(at, "\nallocation "));) {
		at++;
		g_autofree char *line = g_strndup(at, strcspn(at, "\n"));
		HloAllocation allocation = read_allocation(line);
		g_array_append_val(allocations, allocation);
	}
	attach_allocation_list(history, revision, allocations);
	int64_t total = allocations->len ? 0 : stated_total(dump);
	if (total > 0)
		history_set_allocated(history, revision, ALLOCATED_TOTAL, total);
}
