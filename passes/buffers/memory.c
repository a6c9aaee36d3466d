/* A buffer counts once while any of its values is alive. Before copy insertion its values may clash, and XLA
 * will then copy: so there each counts on its own, unless it takes the place of the last. */
#include "passes/buffers/memory.h"

#include "ir/devices/partitioning.h"
#include "ir/graph/query.h"
#include "ir/graph/trip_count.h"
#include "passes/buffers/clash.h"
#include "passes/buffers/sharing.h"

enum { MOST_SPACES = 16, MOST_REUSING_LEAVES = 32 };

typedef struct {
	Memory *memory;
	AliasAnalysis *analysis;
	int64_t *shares;   /* by value: into how many parts its sharding splits it; NULL if the module is
	                      partitioned */
	GArray *elsewhere; /* of MemoryBuffer, in other spaces */
	uint32_t
	    *reused; /* by position: a bit for each leaf of the result that has taken an operand's place */
} MemoryCount;

const char *
buffer_kind_name(BufferKind kind)
{
	static const char *const names[N_BUFFER_KINDS] = { "parameter", "constant", "temporary", "output" };
	return names[kind];
}

static int64_t
space_of(const BufferValue *value)
{
	return value->shape->layout->extras.memory_space;
}

static int64_t
parts_of(const HloSharding *sharding, const HloShape *shape)
{
	int64_t count = 1;
	for (size_t d = 0; sharding->kind == HLO_SHARDING_TILED && d < MIN(shape->rank, sharding->tiles.n);
	     d++)
		count = saturating_product(count, CLAMP(sharding->tiles.at[d], 1, MAX(shape->dims[d], 1)));
	return count;
}

/* A value without a sharding is taken to be split as an operand of its shape is, or as an annotation after it
 * says. */
static int64_t *
find_shares(const AliasAnalysis *analysis)
{
	int64_t *shares = g_new0(int64_t, analysis->values->len);
	for (uint32_t time = 0; time < analysis->n_points; time++) {
		const HloInstr *instr = analysis->points[time].instr;
		for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++) {
			const BufferValue *value = aliases_value_at(analysis, (HloLeaf){ instr, leaf });
			const HloSharding *sharding =
			    value ? hlo_sharding_leaf(hlo_instr_sharding(instr), instr->shape, leaf) : NULL;
			if (sharding && (!shares[value->number] || value->kind != VALUE_ARGUMENT))
				shares[value->number] = parts_of(sharding, value->shape);
			for (size_t i = 0; value && !shares[value->number] && i < instr->n_operands; i++) {
				bool is_state =
				    instr->op == HLO_WHILE && leaf < instr->operands[i]->shape->n_leaves;
				const BufferValue *given = aliases_value_at(
				    analysis, (HloLeaf){ instr->operands[i], is_state ? leaf : 0 });
				shares[value->number] = given && given->shape->dims == value->shape->dims
				                            ? shares[given->number]
				                            : 0;
			}
		}
	}
	for (guint i = 0; i < analysis->values->len; i++) {
		const BufferValue *value = analysis->values->pdata[i];
		shares[i] =
		    shares[i] || value->same_as ? shares[i] : shares[value->buffer->values[0]->number];
	}
	return shares;
}

static int64_t
bytes_of(const MemoryCount *count, const BufferValue *value)
{
	int64_t bytes = hlo_shape_padded_bytes(value->shape),
	        parts = count->shares ? MAX(count->shares[value->number], 1) : 1;
	return bytes / parts + (bytes % parts != 0);
}

static MemoryBuffer
range_of(const MemoryCount *count, BufferValue *value, BufferKind kind)
{
	MemoryBuffer range = {
		value, bytes_of(count, value), kind, value->made.time, value->made.time, value->at.instr
	};
	for (const BufferRead *read = value->reads; read; read = read->next) {
		if (read->at.time < range.last || !aliases_read_stands(count->analysis, read))
			continue;
		range.last = read->at.time;
		range.last_user = read->at.kind != AT_END               ? read->at.instr
		                  : read->at.frame == value->made.frame ? NULL
		                                                        : read->at.frame->caller;
	}
	range.last = MAX(range.last, value->held_until);
	return range;
}

static MemoryBuffer
for_whole_run(const MemoryCount *count, BufferValue *value)
{
	return (MemoryBuffer){ value,
		               bytes_of(count, value),
		               value->kind == VALUE_CONSTANT ? BUFFER_CONSTANT : BUFFER_PARAMETER,
		               0,
		               count->analysis->n_points - 1,
		               NULL };
}

static bool
may_take_place(const MemoryBuffer *range, const BufferValue *result)
{
	/* Among temporaries, XLA reuses only a buffer that holds one value. */
	if (result->kind != VALUE_WRITTEN || result->buffer->n_values > 1 ||
	    (range->value->buffer->n_values > 1 && !result->buffer->n_outputs))
		return false;
	for (const BufferRead *read = range->value->reads; read; read = read->next)
		if (read->at.time == range->last &&
		    (read->at.kind != AT_INSTR ||
		     !may_overwrite(result->at.instr,
		                    (InPlacePair){ result->at.leaf, read->operand, read->leaf })))
			return false;
	return true;
}

/* XLA lets each array of a result take the place of one operand that dies there. */
static bool
gives_place_away(MemoryCount *count, const MemoryBuffer *range)
{
	const HloInstr *user = range->last_user;
	if (!user || range->last == range->first || count->analysis->points[range->last].instr != user ||
	    hlo_instr_is_copy(user))
		return false;
	for (size_t leaf = 0; leaf < MIN(user->shape->n_leaves, MOST_REUSING_LEAVES); leaf++) {
		const BufferValue *result = aliases_value_at(count->analysis, (HloLeaf){ user, leaf });
		if (result && result->at.instr == user && !(count->reused[range->last] >> leaf & 1) &&
		    may_take_place(range, result)) {
			count->reused[range->last] |= 1U << leaf;
			return true;
		}
	}
	return false;
}

static void
add_range(MemoryCount *count, MemoryBuffer range)
{
	if (range.first <= range.last && range.bytes)
		g_array_append_val(space_of(range.value) ? count->elsewhere : count->memory->ranges, range);
}

static bool
clashes_as_written(const MemoryCount *count, const SharedBuffer *buffer)
{
	g_autoptr(GArray) clashes =
	    buffer->n_values > 1 ? clashes_in(count->analysis, buffer,
	                                      (ClashRules){ .by_schedule = true, .stops_at_first = true })
	                         : NULL;
	return clashes && clashes->len;
}

/* The first value of a donated argument's buffer that is written after all before it are dead, or `n_values`.
 * XLA puts temporaries there in between. `range`, which is the argument's, then ends where that gap begins.
 */
static uint32_t
find_gap(const MemoryCount *count, const SharedBuffer *buffer, MemoryBuffer *range)
{
	MemoryBuffer used = range_of(count, buffer->values[0], BUFFER_PARAMETER);
	for (uint32_t i = 1; i < buffer->n_values; i++) {
		MemoryBuffer next = range_of(count, buffer->values[i], BUFFER_PARAMETER);
		if (next.first > used.last + 1) {
			range->last = used.last;
			range->last_user = used.last_user;
			return i;
		}
		used = next.last > used.last ? next : used;
	}
	return buffer->n_values;
}

static void
count_buffer(MemoryCount *count, const SharedBuffer *buffer)
{
	BufferValue *first = buffer->values[0];
	count->memory->n_unbounded += first->shape->count == HLO_UNBOUNDED;
	count->memory->n_on_host += space_of(first) == HOST_MEMORY_SPACE;
	bool clashes = clashes_as_written(count, buffer), is_open = false;
	MemoryBuffer open = { 0 };
	for (uint32_t i = 0; i < buffer->n_values; i++) {
		BufferValue *value = buffer->values[i];
		if (value->kind == VALUE_ARGUMENT || value->kind == VALUE_CONSTANT) {
			MemoryBuffer given = for_whole_run(count, value);
			uint32_t next = clashes                       ? i + 1
			                : i == 0 && value->is_donated ? find_gap(count, buffer, &given)
			                                              : buffer->n_values;
			add_range(count, given);
			i = next - 1;
			continue;
		}
		MemoryBuffer range =
		    range_of(count, value, buffer->n_outputs ? BUFFER_OUTPUT : BUFFER_TEMPORARY);
		bool takes_over =
		    is_open && open.last >= range.first && (!clashes || open.last == range.first);
		range.last = takes_over ? MAX(range.last, open.last) : range.last;
		if (takes_over && open.first == range.first)
			open.bytes = 0;
		open.last = takes_over ? range.first - 1 : open.last;
		add_range(count, open);
		open = range;
		is_open = true;
	}
	open.last -= is_open && gives_place_away(count, &open);
	add_range(count, open);
}

/* A negative `kind` takes all. */
static int64_t *
draw_curve(const GArray *ranges, size_t n_positions, int kind, int64_t space)
{
	int64_t *curve = g_new0(int64_t, n_positions + 1);
	for (guint i = 0; i < ranges->len; i++) {
		const MemoryBuffer *range = &g_array_index(ranges, MemoryBuffer, i);
		if ((kind < 0 || (int)range->kind == kind) && space_of(range->value) == space) {
			curve[range->first] += range->bytes;
			curve[range->last + 1] -= range->bytes;
		}
	}
	for (size_t i = 1; i < n_positions; i++)
		curve[i] += curve[i - 1];
	return curve;
}

static size_t
highest_position(const int64_t *curve, size_t n_positions)
{
	size_t highest = 0;
	for (size_t i = 1; i < n_positions; i++)
		highest = curve[i] > curve[highest] ? i : highest;
	return highest;
}

static int64_t
peak_of(const GArray *ranges, size_t n_positions, int kind, int64_t space)
{
	g_autofree int64_t *curve = draw_curve(ranges, n_positions, kind, space);
	return curve[highest_position(curve, n_positions)];
}

static int64_t
total_bytes(const GArray *ranges, int kind)
{
	int64_t total = 0;
	for (guint i = 0; i < ranges->len; i++)
		if (kind < 0 || (int)g_array_index(ranges, MemoryBuffer, i).kind == kind)
			total = saturating_sum(total, g_array_index(ranges, MemoryBuffer, i).bytes);
	return total;
}

static void
add_totals(const MemoryCount *count)
{
	Memory *memory = count->memory;
	memory->totals[BUFFER_PARAMETER] = total_bytes(memory->ranges, BUFFER_PARAMETER);
	memory->totals[BUFFER_CONSTANT] = total_bytes(memory->ranges, BUFFER_CONSTANT);
	memory->totals[BUFFER_TEMPORARY] = peak_of(memory->ranges, memory->n_positions, BUFFER_TEMPORARY, 0);
	for (guint leaf = 0; leaf < count->analysis->donors->len; leaf++) {
		const BufferValue *output = value_resolved(count->analysis->outputs[leaf]);
		int64_t bytes = output && !space_of(output) ? bytes_of(count, output) : 0;
		memory->totals[BUFFER_OUTPUT] = saturating_sum(memory->totals[BUFFER_OUTPUT], bytes);
		memory->donated_bytes =
		    saturating_sum(memory->donated_bytes, count->analysis->donors->pdata[leaf] ? bytes : 0);
	}
	for (int64_t space = 1; space < MOST_SPACES && count->elsewhere->len; space++) {
		MemorySpace other = { space, peak_of(count->elsewhere, memory->n_positions, -1, space) };
		g_array_append_vals(memory->other_spaces, &other, other.peak > 0);
	}
}

Memory *
memory_new(AliasAnalysis *analysis, GError **error)
{
	g_autoptr(Memory) memory = g_new(Memory, 1);
	*memory = (Memory){ analysis, .ranges = g_array_new(FALSE, FALSE, sizeof(MemoryBuffer)),
		            .n_positions = analysis->n_points,
		            .other_spaces = g_array_new(FALSE, FALSE, sizeof(MemorySpace)),
		            .is_unpartitioned = hlo_module_seems_unpartitioned(analysis->module) };
	g_autofree int64_t *shares = memory->is_unpartitioned ? find_shares(analysis) : NULL;
	g_autofree uint32_t *reused = g_new0(uint32_t, analysis->n_points);
	g_autoptr(GArray) elsewhere = g_array_new(FALSE, FALSE, sizeof(MemoryBuffer));
	MemoryCount count = { memory, analysis, shares, elsewhere, reused };
	for (guint i = 0; i < analysis->values->len && !hlo_interrupted(NULL); i++) {
		const BufferValue *value = analysis->values->pdata[i];
		if (!value->same_as && value == value->buffer->values[0])
			count_buffer(&count, value->buffer);
	}
	if (hlo_interrupted(error))
		return NULL;
	if (saturating_sum(total_bytes(memory->ranges, -1), total_bytes(elsewhere, -1)) == INT64_MAX)
		return hlo_fail_null(
		    error, "the module's buffers add up to over 8 EiB, too much to count; check its shapes");
	memory->curve = draw_curve(memory->ranges, memory->n_positions, -1, 0);
	memory->peak_position = highest_position(memory->curve, memory->n_positions);
	memory->peak = memory->curve[memory->peak_position];
	memory->bounds = memory->n_unbounded || hlo_module_missing_part(memory->analysis->module)
	                     ? bounds_at_least((double)memory->peak)
	                     : bounds_exactly((double)memory->peak);
	memory->at_peak = memory_alive_at(memory, memory->peak_position);
	add_totals(&count);
	return g_steal_pointer(&memory);
}

void
memory_free(Memory *memory)
{
	g_array_unref(memory->ranges);
	g_array_unref(memory->other_spaces);
	g_clear_pointer(&memory->at_peak, g_array_unref);
	g_free(memory->curve);
	g_free(memory);
}

static int
larger_first(const void *left, const void *right)
{
	const MemoryBuffer *a = left, *b = right;
	return (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

GArray *
memory_alive_at(const Memory *memory, size_t position)
{
	GArray *alive = g_array_new(FALSE, FALSE, sizeof(MemoryBuffer));
	for (guint i = 0; i < memory->ranges->len; i++) {
		const MemoryBuffer *range = &g_array_index(memory->ranges, MemoryBuffer, i);
		if (range->first <= position && position <= range->last)
			g_array_append_vals(alive, range, 1);
	}
	g_array_sort(alive, larger_first);
	return alive;
}

GPtrArray *
memory_path_at(const Memory *memory, size_t position)
{
	RunPoint point = memory->analysis->points[position];
	GPtrArray *path = g_ptr_array_new();
	g_ptr_array_set_size(path, (int)point.frame->depth + 1);
	path->pdata[point.frame->depth] = (void *)point.instr;
	for (const BufferFrame *frame = point.frame; frame->outer; frame = frame->outer)
		path->pdata[frame->depth - 1] = (void *)frame->caller;
	return path;
}

int64_t *
memory_curve_of(const Memory *memory, const GArray *ranges)
{
	return draw_curve(ranges, memory->n_positions, -1, 0);
}

int64_t
memory_saved_without(const Memory *memory, const GArray *ranges, double share)
{
	g_autofree int64_t *curve = memory_curve_of(memory, ranges);
	int64_t peak = 0;
	for (size_t i = 0; i < memory->n_positions; i++)
		peak = MAX(peak,
		           memory->curve[i] - (share < 1 ? (int64_t)(share * (double)curve[i]) : curve[i]));
	return memory->peak - peak;
}
