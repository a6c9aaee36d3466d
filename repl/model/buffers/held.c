#include "repl/model/buffers/held.h"

#include "ir/graph/query.h"
#include "passes/buffers/sharing.h"
#include "repl/model/source/groups.h"

/* A longer buffer is a chain of updates, which says no more further on. */
enum { MOST_VALUES_READ = 64, MOST_BANDS = 6, THINNEST_BAND = 200 };

/* Its only reader updates it in place. */
static bool
is_only_filled(const BufferValue *state)
{
	for (const BufferRead *read = state->reads; read; read = read->next) {
		g_autoptr(GArray) pairs = read->at.kind == AT_INSTR ? in_place_pairs(read->at.instr) : NULL;
		bool updates = read->at.kind == ON_ENTRY;
		for (guint i = 0; pairs && i < pairs->len; i++)
			updates |= g_array_index(pairs, InPlacePair, i).operand == read->operand;
		if (!updates)
			return false;
	}
	return true;
}

Holding
holding_of(RevisionView *view, const MemoryBuffer *range)
{
	const BufferValue *own = range->value;
	Holding holding = { .maker = hlo_leaf_maker(view_calls(view), view_provenances(view), own->at) };
	holding.made = view_provenance(view, holding.maker);
	uint32_t place = buffer_position(own->buffer, own->number), last_time = 0;
	for (uint32_t i = place - MIN(place, MOST_VALUES_READ);
	     i < MIN(own->buffer->n_values, place + MOST_VALUES_READ); i++) {
		const BufferValue *value = own->buffer->values[i];
		const BufferFrame *frame = value->made.frame;
		if (!holding.loop && value->kind == VALUE_MERGED && value->made.kind == AT_START &&
		    frame->caller->op == HLO_WHILE &&
		    frame->computation == frame->caller->called[HLO_WHILE_BODY]) {
			holding.loop = frame->caller;
			holding.is_stacked = is_only_filled(value);
		}
		for (const BufferRead *read = i >= place ? value->reads : NULL; read; read = read->next) {
			if (read->at.kind == AT_INSTR && read->at.time >= last_time) {
				last_time = read->at.time;
				holding.reader = read->at.instr;
			}
		}
	}
	holding.is_for_backward = holding.made.phase == HLO_PHASE_FORWARD &&
	                          range->kind == BUFFER_TEMPORARY && holding.reader &&
	                          view_provenance(view, own->at.instr).phase < HLO_PHASE_BACKWARD &&
	                          view_provenance(view, holding.reader).phase >= HLO_PHASE_BACKWARD;
	return holding;
}

typedef struct {
	const char *label;
	GArray *ranges;
	int64_t at_peak, total;
	const MemoryBuffer *largest;
} BandParts;

static void
band_parts_free(void *parts)
{
	g_array_unref(((BandParts *)parts)->ranges);
	g_free(parts);
}

static const char *
band_label(RevisionView *view, const MemoryBuffer *range, Grouping by)
{
	if (range->kind == BUFFER_PARAMETER || range->kind == BUFFER_CONSTANT)
		return range->kind == BUFFER_PARAMETER ? "arguments" : "constants";
	const HloInstr *maker = hlo_leaf_maker(view_calls(view), view_provenances(view), range->value->at);
	HloProvenance made = view_provenance(view, maker);
	const HloFolding *scopes = view_scopes(view);
	const char *scope =
	    by == BY_SCOPE ? hlo_folded_briefly(scopes, hlo_folded(scopes, made.scope)) : NULL;
	return scope                  ? scope
	       : by == BY_INSTRUCTION ? hlo_instr_opcode_name(maker)
	                              : hlo_provenance_line(made);
}

static int
most_at_peak_first(const void *left, const void *right)
{
	const BandParts *a = *(BandParts *const *)left, *b = *(BandParts *const *)right;
	return !a->label != !b->label ? !a->label - !b->label
	                              : (a->at_peak < b->at_peak) - (a->at_peak > b->at_peak);
}

static GPtrArray *
part_by_label(RevisionView *view, const Memory *memory)
{
	HloSourceKinds kinds = hlo_source_kinds(view_provenances(view));
	Grouping by = kinds.scopes && !kinds.scopes_are_functions ? BY_SCOPE
	              : kinds.lines                               ? BY_SOURCE
	                                                          : BY_INSTRUCTION;
	g_autoptr(GHashTable) by_label = g_hash_table_new(NULL, NULL);
	GPtrArray *all = g_ptr_array_new_with_free_func(band_parts_free);
	for (guint i = 0; i < memory->ranges->len; i++) {
		const MemoryBuffer *range = &g_array_index(memory->ranges, MemoryBuffer, i);
		const char *label = band_label(view, range, by);
		BandParts *parts = g_hash_table_lookup(by_label, label);
		if (!parts) {
			parts = g_memdup2(
			    &(BandParts){ label, .ranges = g_array_new(FALSE, FALSE, sizeof *range) },
			    sizeof *parts);
			g_hash_table_insert(by_label, (void *)label, parts);
			g_ptr_array_add(all, parts);
		}
		g_array_append_vals(parts->ranges, range, 1);
		parts->total += range->bytes;
		if (range->first > memory->peak_position || range->last < memory->peak_position)
			continue;
		parts->at_peak += range->bytes;
		parts->largest =
		    parts->largest && parts->largest->bytes >= range->bytes ? parts->largest : range;
	}
	g_ptr_array_sort(all, most_at_peak_first);
	return all;
}

static void
band_clear(void *band)
{
	g_free(((MemoryBand *)band)->curve);
}

static const char *
words_buffer(const MemoryBuffer *range)
{
	HloLeaf at = range->value->at;
	return hlo_intern_printf("%s %s",
	                         range->kind == BUFFER_PARAMETER ? hlo_argument_label(at)
	                                                         : hlo_leaf_label(at.instr, at.leaf),
	                         hlo_shape_text(range->value->shape->plain));
}

GArray *
memory_bands(RevisionView *view, const Memory *memory)
{
	g_autoptr(GPtrArray) all = part_by_label(view, memory);
	GArray *bands = g_array_new(FALSE, FALSE, sizeof(MemoryBand));
	g_array_set_clear_func(bands, band_clear);
	g_autoptr(GArray) rest = g_array_new(FALSE, FALSE, sizeof(MemoryBuffer));
	for (guint i = 0; i < all->len; i++) {
		const BandParts *parts = all->pdata[i];
		if (bands->len >= MOST_BANDS || !parts->label ||
		    parts->total < memory->peak / THINNEST_BAND) {
			g_array_append_vals(rest, parts->ranges->data, parts->ranges->len);
			continue;
		}
		MemoryBand band = { parts->label, parts->largest ? words_buffer(parts->largest) : NULL,
			            memory_curve_of(memory, parts->ranges) };
		g_array_insert_val(bands, g_str_equal(band.label, "arguments") ? 0 : bands->len, band);
	}
	if (rest->len)
		g_array_append_vals(bands, &(MemoryBand){ "the rest", NULL, memory_curve_of(memory, rest) },
		                    1);
	return bands;
}
