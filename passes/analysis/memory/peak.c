/* From live ranges to the curve, the peak, and what is alive there. */
#include "ir/graph/trip_count.h"
#include "passes/analysis/memory/plan.h"

enum { LONGEST_CURVE = 1 << 20 };

#define AT_PEAK SIZE_MAX

const char *
buffer_kind_name(BufferKind kind)
{
	static const char *const names[N_BUFFER_KINDS] = { "parameter", "constant", "temporary", "output" };
	return names[kind];
}

static bool
fail_too_large(GError **error)
{
	return hlo_fail(error,
	                "the module's buffers add up to over 8 EiB, too much to count; check its shapes");
}

static int64_t
callee_peak(const SchedulePoint *point)
{
	return point->callee ? point->callee->peak : 0;
}

/* While a callee runs, the buffers that it returns are counted there. A branch may return more than it makes.
 */
static void
leave_results_to_callee(SchedulePoint *point, int64_t result_bytes)
{
	if (!point->callee_holds_results)
		return;
	if (point->callee->peak >= result_bytes)
		point->bytes -= result_bytes;
	else
		*point = (SchedulePoint){ .instr = point->instr, .bytes = point->bytes };
}

bool
plan_measure(MemoryPlan *plan, GError **error)
{
	g_autofree int64_t *born = g_new0(int64_t, plan->n_points);
	g_autofree int64_t *freed = g_new0(int64_t, plan->n_points);
	int64_t all = 0;
	for (const LiveRange *buffer = plan->buffers; buffer; buffer = buffer->next) {
		all = saturating_sum(all, buffer->shown.bytes);
		if (all == INT64_MAX)
			return fail_too_large(error);
		born[buffer->first] += buffer->shown.bytes;
		freed[buffer->last] += buffer->shown.bytes;
	}
	int64_t alive = 0;
	size_t n_positions = plan->n_points;
	for (uint32_t now = 0; now < plan->n_points; now++) {
		SchedulePoint *point = &plan->points[now];
		point->bytes = alive += born[now];
		alive -= freed[now];
		leave_results_to_callee(point, born[now]);
		n_positions += point->callee ? point->callee->n_positions : 0;
		int64_t bytes = saturating_sum(point->bytes, callee_peak(point));
		if (bytes > plan->peak) {
			plan->peak = bytes;
			plan->peak_point = now;
		}
	}
	plan->folded = n_positions > LONGEST_CURVE;
	plan->n_positions = plan->folded ? plan->n_points : n_positions;
	return plan->peak < INT64_MAX || fail_too_large(error);
}

static void
add_position(Memory *memory, const HloInstr *instr, int64_t bytes)
{
	if (bytes > memory->curve[memory->peak_position])
		memory->peak_position = memory->n_positions;
	memory->instrs[memory->n_positions] = instr;
	memory->curve[memory->n_positions++] = bytes;
}

/* `outside` is what the callers hold meanwhile. */
static void
draw_curve(Memory *memory, const MemoryPlan *plan, int64_t outside)
{
	for (uint32_t now = 0; now < plan->n_points; now++) {
		const SchedulePoint *point = &plan->points[now];
		int64_t bytes = outside + point->bytes;
		if (point->callee && !plan->folded) {
			draw_curve(memory, point->callee, bytes);
			add_position(memory, point->instr, memory->curve[memory->n_positions - 1]);
		} else {
			add_position(memory, point->instr, bytes + callee_peak(point));
		}
	}
}

/* Leaves in `position` the place within that point's callee, or AT_PEAK. */
static uint32_t
point_at(const MemoryPlan *plan, size_t *position)
{
	uint32_t now = *position == AT_PEAK ? plan->peak_point : 0;
	for (; *position != AT_PEAK; now++) {
		const MemoryPlan *callee = plan->folded ? NULL : plan->points[now].callee;
		size_t n_inside = callee ? callee->n_positions : 0;
		if (*position <= n_inside) {
			*position = callee ? MIN(*position, n_inside - 1) : AT_PEAK;
			break;
		}
		*position -= n_inside + 1;
	}
	return now;
}

static void
collect_buffers(Memory *memory, const MemoryPlan *plan, size_t position)
{
	while (plan) {
		uint32_t now = point_at(plan, &position);
		const SchedulePoint *point = &plan->points[now];
		g_ptr_array_add(memory->path, (HloInstr *)point->instr);
		for (const LiveRange *buffer = plan->buffers; buffer; buffer = buffer->next) {
			bool in_callee = point->callee_holds_results && buffer->first == now;
			if (buffer->first <= now && now <= buffer->last && buffer->shown.bytes && !in_callee)
				g_array_append_val(memory->buffers, buffer->shown);
		}
		plan = point->callee;
	}
}

static int
larger_first(const void *left, const void *right)
{
	const MemoryBuffer *a = left, *b = right;
	return (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

Memory *
memory_estimate(const HloModule *module, GError **error)
{
	return memory_estimate_at(module, AT_PEAK, error);
}

Memory *
memory_estimate_at(const HloModule *module, size_t position, GError **error)
{
	g_auto(HloArena) arena = { 0 };
	Planner planner = { .plans = hlo_arena_new(&arena, MemoryPlan *,
		                                   (size_t)hlo_module_computation_ids(module) * N_ROLES),
		            .leaves = hlo_arena_new(&arena, LiveRange **, hlo_module_instr_ids(module)),
		            .arena = &arena };
	const MemoryPlan *plan = plan_of(&planner, module->entry, ROLE_ENTRY, error);
	if (!plan)
		return NULL;
	Memory *memory = g_new(Memory, 1);
	*memory = (Memory){
		.peak = plan->peak,
		.bounds = planner.n_unbounded ? bounds_at_least((double)plan->peak)
		                              : bounds_exactly((double)plan->peak),
		.buffers = g_array_new(false, false, sizeof(MemoryBuffer)),
		.path = g_ptr_array_new(),
		.curve = g_new0(int64_t, plan->n_positions),
		.instrs = g_new0(const HloInstr *, plan->n_positions),
		.n_unbounded = planner.n_unbounded,
		.n_on_host = planner.n_on_host,
	};
	draw_curve(memory, plan, 0);
	memory->position = position == AT_PEAK ? memory->peak_position : position;
	collect_buffers(memory, plan, position);
	g_array_sort(memory->buffers, larger_first);
	return memory;
}

void
memory_free(Memory *memory)
{
	g_array_unref(memory->buffers);
	g_ptr_array_unref(memory->path);
	g_free(memory->curve);
	g_free(memory->instrs);
	g_free(memory);
}
