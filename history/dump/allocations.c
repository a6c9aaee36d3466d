#include "history/dump/allocations.h"

#include "ir/graph/trip_count.h"
#include "ir/text/read.h"

/* A line is "allocation 3: size 64, color 1, parameter 0, shape |f32[16]| at ShapeIndex {}, maybe-live-out:".
 */
static void
add_allocation(int64_t *totals, const char *line)
{
	const char *size = strstr(line, ": size ");
	int64_t bytes = size ? MAX(g_ascii_strtoll(size + strlen(": size "), NULL, 10), 0) : 0;
	bool is_parameter = strstr(line, ", parameter "), is_output = strstr(line, ", maybe-live-out"),
	     is_elsewhere = strstr(line, ", color ");
	const bool counts[N_ALLOCATED] = {
		[ALLOCATED_TOTAL] = true,
		[ALLOCATED_ARGUMENTS] = !is_elsewhere && is_parameter,
		[ALLOCATED_CONSTANTS] = !is_elsewhere && strstr(line, ", constant"),
		[ALLOCATED_TEMPORARIES] = !is_elsewhere && strstr(line, ", preallocated-temp"),
		[ALLOCATED_OUTPUTS] = !is_elsewhere && is_output,
		[ALLOCATED_ELSEWHERE] = is_elsewhere,
	};
	for (AllocatedPart part = 0; part < N_ALLOCATED; part++)
		totals[part] = saturating_sum(totals[part], counts[part] ? bytes : 0);
}

/* The list of values gives the total alone. */
static int64_t
stated_total(const GPtrArray *paths)
{
	static const char label[] = "Total bytes used: ";
	for (guint i = 0; i < paths->len; i++) {
		g_autoptr(GBytes) text = hlo_read_bytes(paths->pdata[i], NULL);
		const char *found = text ? strstr(g_bytes_get_data(text, NULL), label) : NULL;
		if (found)
			return g_ascii_strtoll(found + strlen(label), NULL, 10);
	}
	return 0;
}

void
attach_allocations(History *history, const Revision *revision, const GPtrArray *paths)
{
	int64_t totals[N_ALLOCATED] = { 0 };
	for (guint i = 0; i < paths->len && !totals[ALLOCATED_TOTAL]; i++) {
		g_autoptr(GBytes) text = g_str_has_suffix(paths->pdata[i], "buffer-assignment.txt")
		                             ? hlo_read_bytes(paths->pdata[i], NULL)
		                             : NULL;
		for (const char *at = text ? g_bytes_get_data(text, NULL) : "";
		     (at = strstr(at, "\nallocation "));) {
			at++;
			g_autofree char *line = g_strndup(at, strcspn(at, "\n"));
			add_allocation(totals, line);
		}
	}
	bool has_parts = totals[ALLOCATED_TOTAL] > 0;
	totals[ALLOCATED_TOTAL] = has_parts ? totals[ALLOCATED_TOTAL] : stated_total(paths);
	for (AllocatedPart part = 0; totals[ALLOCATED_TOTAL] > 0 && part < (has_parts ? N_ALLOCATED : 1);
	     part++)
		history_set_allocated(history, revision, part, totals[part]);
}
