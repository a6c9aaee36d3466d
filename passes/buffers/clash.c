/* A buffer's values are taken in the order of the text. Each write is checked against the values before it,
 * back to the last write that certainly precedes it; that one was checked against the rest. So a buffer costs
 * about one check for each read. To test a removal, only the stretch that it changes is checked. */
#include "passes/buffers/clash.h"

#include "ir/graph/label.h"
#include "ir/graph/query.h"
#include "passes/buffers/order.h"
#include "passes/buffers/sharing.h"

enum { MOST_CLASHES = 64, MOST_COPIES_FOLLOWED = 16 };

typedef struct {
	AliasAnalysis *analysis;
	ClashRules rules;
	OrderRules order;
	BufferValue *const *copies; /* that are taken to be gone */
	size_t n_copies;
	const SharedBuffer *buffers[2];
	GArray *found;
} ClashSearch;

const char *
clash_cause_name(ClashCause cause)
{
	static const char *const names[] = { "not-donated", "constant", "shared", "read-after-write" };
	return names[cause];
}

const char *
clash_firmness_name(ClashFirmness firmness)
{
	static const char *const names[] = { "after", "same", "unordered" };
	return names[firmness];
}

bool
copy_is_plain(const BufferValue *copy)
{
	const HloInstr *copied = copy->source ? copied_operand(copy->at.instr) : NULL;
	return copy->source &&
	       hlo_shape_equal_with_layout(copy->shape, copied ? copied->shape : copy->source->shape);
}

BufferValue *
value_original(BufferValue *value)
{
	for (int i = 0; i < MOST_COPIES_FOLLOWED && copy_is_plain(value); i++)
		value = value_resolved(value->source);
	return value;
}

static bool
is_gone(const ClashSearch *search, const HloInstr *instr)
{
	for (size_t i = 0; i < search->n_copies; i++)
		if (search->copies[i]->at.instr == instr ||
		    (instr->op == HLO_COPY_DONE && search->copies[i]->at.instr == instr->operands[0]))
			return true;
	return false;
}

static bool
is_searched(const ClashSearch *search, BufferValue *value)
{
	return value && (value_resolved(value)->buffer == search->buffers[0] ||
	                 value_resolved(value)->buffer == search->buffers[1]);
}

static bool
trusts_copy(const HloInstr *copy, const void *data)
{
	const ClashSearch *search = data;
	BufferValue *made = aliases_copy_of(search->analysis, copy);
	return !is_gone(search, copy) && (!search->rules.is_for_removal || !made ||
	                                  is_searched(search, made) || is_searched(search, made->source));
}

static bool
is_before(const ClashSearch *search, RunPoint first, RunPoint second)
{
	return order_before(search->analysis->order, search->order, first, second);
}

static bool
is_done(const ClashSearch *search)
{
	return search->found->len >= (search->rules.stops_at_first ? 1 : MOST_CLASHES);
}

static void
add_clash(ClashSearch *search, Clash clash)
{
	g_array_append_val(search->found, clash);
}

/* The value that it is once the copies are gone. */
static BufferValue *
without_copies(const ClashSearch *search, BufferValue *value)
{
	for (size_t round = 0; round < search->n_copies; round++)
		for (size_t i = 0; i < search->n_copies; i++)
			value = value == search->copies[i] ? value_resolved(value->source) : value;
	return value;
}

static bool
still_reads(const ClashSearch *search, const BufferRead *read)
{
	return aliases_read_stands(search->analysis, read) &&
	       !(read->at.kind == AT_INSTR && is_gone(search, read->at.instr));
}

/* A value has its own reads, and those of the copies that it stands in for. `i` goes up to `n_copies`. */
static const BufferValue *
holder_of_reads(const ClashSearch *search, BufferValue *value, size_t i)
{
	BufferValue *holder = i < search->n_copies ? search->copies[i] : value;
	return without_copies(search, holder) == value ? holder : NULL;
}

static void
gather_reads(const ClashSearch *search, BufferValue *value, GPtrArray *reads)
{
	g_ptr_array_set_size(reads, 0);
	for (size_t i = 0; i <= search->n_copies; i++) {
		const BufferValue *holder = holder_of_reads(search, value, i);
		for (BufferRead *read = holder ? holder->reads : NULL; read; read = read->next)
			if (still_reads(search, read))
				g_ptr_array_add(reads, read);
	}
}

static void
check_reads(ClashSearch *search, BufferValue *value, BufferValue *write, const GPtrArray *reads)
{
	for (guint i = 0; i < reads->len && !is_done(search); i++) {
		const BufferRead *read = reads->pdata[i];
		bool is_same = points_coincide(read->at, write->made);
		if (is_same
		        ? may_overwrite(read->at.instr,
		                        (InPlacePair){ write->at.leaf, read->operand, read->leaf })
		        : points_exclude(read->at, write->made) || is_before(search, read->at, write->made))
			continue;
		bool is_after = !is_same && order_before(search->analysis->order,
		                                         (OrderRules){ false, trusts_copy, search },
		                                         write->made, read->at);
		add_clash(search, (Clash){ CLASH_READ_AFTER_WRITE, value, write, read,
		                           .firmness = is_same    ? FIRM_SAME
		                                       : is_after ? FIRM_AFTER
		                                                  : FIRM_UNORDERED });
	}
}

static void
check_write(ClashSearch *search, BufferValue *const *values, size_t index, GPtrArray *reads)
{
	BufferValue *write = values[index];
	for (size_t i = index; i-- > 0 && !is_done(search);) {
		BufferValue *value = values[i];
		if (points_exclude(value->made, write->made))
			continue;
		gather_reads(search, value, reads);
		check_reads(search, value, write, reads);
		if (value->kind == VALUE_MERGED)
			continue;
		if (is_before(search, value->made, write->made))
			return;
		if (reads->len == 0)
			add_clash(search, (Clash){ CLASH_READ_AFTER_WRITE, write, value, write->reads,
			                           .firmness = FIRM_UNORDERED });
	}
}

/* A value cannot be two leaves of one result, or of one state. */
static void
check_places(ClashSearch *search, BufferValue *value)
{
	g_autoptr(GHashTable) places = NULL;
	for (size_t i = 0; i <= search->n_copies; i++) {
		const BufferValue *holder = holder_of_reads(search, value, i);
		for (const BufferRead *read = holder ? holder->places : NULL; read && !is_done(search);
		     read = read->next_place) {
			places = places ? places : g_hash_table_new(NULL, NULL);
			const void *place =
			    read->at.kind == AT_END ? (const void *)read->at.frame : read->at.instr;
			const BufferRead *first = g_hash_table_lookup(places, place);
			if (first && points_coincide(first->at, read->at))
				add_clash(search,
				          (Clash){ CLASH_SHARED, value, .read = first, .other = read });
			g_hash_table_insert(places, (void *)place, (void *)read);
		}
	}
}

/* The reads at the end of the entry, of any of the values. */
static GPtrArray *
find_outputs(const ClashSearch *search)
{
	GPtrArray *outputs = g_ptr_array_new();
	for (size_t k = 0; k < 1U + (search->buffers[0] != search->buffers[1]); k++)
		for (uint32_t i = 0; search->buffers[k]->n_outputs && i < search->buffers[k]->n_values; i++)
			for (BufferRead *read = search->buffers[k]->values[i]->places; read;
			     read = read->next_place)
				if (read->at.kind == AT_END && !read->at.frame->outer)
					g_ptr_array_add(outputs, read);
	return outputs;
}

/* The first that is written, rather one that is no copy. */
static BufferValue *
find_writer(const ClashSearch *search, const BufferValue *read_only)
{
	BufferValue *writer = NULL;
	for (size_t k = 0; k < G_N_ELEMENTS(search->buffers); k++) {
		for (uint32_t i = 0; i < search->buffers[k]->n_values && !(writer && !writer->source); i++) {
			BufferValue *value = search->buffers[k]->values[i];
			if (value != read_only && value->kind != VALUE_MERGED &&
			    without_copies(search, value) == value && (!writer || !value->source))
				writer = value;
		}
	}
	return writer;
}

static void
check_whole(ClashSearch *search)
{
	const SharedBuffer *a = search->buffers[0], *b = search->buffers[1];
	uint32_t n_outputs = a->n_outputs + (a == b ? 0 : b->n_outputs);
	BufferValue *read_only = search->rules.ignores_read_only ? NULL
	                         : a->read_only                  ? a->read_only
	                                                         : b->read_only;
	g_autoptr(GPtrArray) outputs = n_outputs && read_only ? find_outputs(search) : NULL;
	BufferValue *writer = read_only ? find_writer(search, read_only) : NULL;
	if (writer || (read_only && n_outputs))
		add_clash(search,
		          (Clash){ read_only->kind == VALUE_CONSTANT ? CLASH_CONSTANT : CLASH_NOT_DONATED,
		                   read_only, writer, .read = writer ? NULL : outputs->pdata[0] });
}

/* The other checks find one value at two outputs, and a write between two. This finds a merge between them.
 */
static void
check_outputs(ClashSearch *search)
{
	g_autoptr(GPtrArray) outputs = find_outputs(search);
	if (outputs->len < 2)
		return;
	const BufferRead *first = outputs->pdata[0], *second = outputs->pdata[1];
	BufferValue *one = without_copies(search, value_resolved(search->analysis->outputs[first->leaf])),
	            *other = without_copies(search, value_resolved(search->analysis->outputs[second->leaf]));
	if (one != other && (one->number > other->number ? one : other)->kind == VALUE_MERGED)
		add_clash(search, (Clash){ CLASH_SHARED, one, .read = first, .other = second });
}

static uint32_t
last_time(const BufferValue *value)
{
	return MAX(value->made.time, value->latest_read ? value->latest_read->at.time : 0);
}

/* It is written on every path, so what lies beyond it does not matter. */
static bool
ends_stretch(const ClashSearch *search, BufferValue *value)
{
	return value->kind != VALUE_MERGED && !value->made.frame->is_in_branch &&
	       without_copies(search, value) == value;
}

/* All of the smaller buffer, and of the larger those values that are alive with any of it or with the copies.
 */
static GPtrArray *
changed_stretch(const ClashSearch *search)
{
	const SharedBuffer *a = search->buffers[0], *b = search->buffers[1],
	                   *large = a->n_values >= b->n_values ? a : b, *small = large == a ? b : a;
	GPtrArray *values = g_ptr_array_new();
	uint32_t first_number = search->n_copies ? UINT32_MAX : 0,
	         end_time = search->n_copies ? 0 : UINT32_MAX;
	for (size_t i = 0; i < search->n_copies; i++) {
		first_number = MIN(first_number, value_resolved(search->copies[i]->source)->number);
		end_time = MAX(end_time, MAX(last_time(search->copies[i]),
		                             last_time(value_resolved(search->copies[i]->source))));
	}
	for (uint32_t i = 0; small != large && i < small->n_values; i++) {
		first_number = MIN(first_number, small->values[i]->number);
		end_time = MAX(end_time, last_time(small->values[i]));
		if (without_copies(search, small->values[i]) == small->values[i])
			g_ptr_array_add(values, small->values[i]);
	}
	uint32_t at = buffer_position(large, first_number);
	while (at > 0 && !ends_stretch(search, large->values[--at]))
		continue;
	for (bool is_past = false; at < large->n_values && !is_past; at++) {
		BufferValue *value = large->values[at];
		is_past = value->made.time > end_time && ends_stretch(search, value);
		if (without_copies(search, value) == value)
			g_ptr_array_add(values, value);
	}
	g_ptr_array_sort(values, values_by_number);
	return values;
}

static int
n_copies_in(const Clash *clash)
{
	return (clash->write && clash->write->source) +
	       (clash->read && clash->read->at.kind == AT_INSTR && copied_operand(clash->read->at.instr));
}

static int
most_telling_first(const void *left, const void *right)
{
	const Clash *a = left, *b = right;
	if (a->cause != b->cause)
		return (int)a->cause - (int)b->cause;
	return a->firmness != b->firmness ? (int)a->firmness - (int)b->firmness
	                                  : n_copies_in(a) - n_copies_in(b);
}

/* Whether the next write to the buffer of `before` comes ahead of the latest read of `holder`. */
static void
check_next_write(ClashSearch *search, const BufferValue *before, const BufferValue *holder)
{
	BufferValue *source = value_resolved(search->copies[0]->source), *write = NULL;
	const SharedBuffer *buffer = before->buffer;
	for (uint32_t i = buffer_position(buffer, before->number) + 1; !write && i < buffer->n_values; i++)
		if (buffer->values[i]->kind != VALUE_MERGED && buffer->values[i] != search->copies[0])
			write = buffer->values[i];
	const BufferRead *read = holder->latest_read;
	if (write && read && still_reads(search, read) && !points_exclude(source->made, write->made))
		check_reads(search, source, write, &(GPtrArray){ (void *[]){ (void *)read }, 1 });
}

/* Most copies are needed because one side is written while the other is still to be read. Trying that first
 * keeps the work linear where a value has many copies, or a buffer many values that are copied. */
static void
check_likely_clashes(ClashSearch *search)
{
	const BufferValue *copy = search->copies[0], *source = value_resolved(copy->source);
	check_next_write(search, copy, source);
	if (!search->found->len)
		check_next_write(search, source, copy);
}

static void
check_stretch(ClashSearch *search)
{
	g_autoptr(GPtrArray) values = changed_stretch(search), reads = g_ptr_array_new();
	for (guint i = 0; i < values->len && !search->n_copies && !is_done(search); i++)
		check_places(search, values->pdata[i]);
	for (guint i = 0; i < values->len && !is_done(search); i++)
		if (((BufferValue *)values->pdata[i])->kind != VALUE_MERGED)
			check_write(search, (BufferValue **)values->pdata, i, reads);
}

/* The one or two values that the copies would become. */
static void
check_joined_places(ClashSearch *search)
{
	BufferValue *checked = NULL;
	for (size_t i = 0; i < search->n_copies && !is_done(search); i++) {
		BufferValue *joined = without_copies(search, search->copies[i]);
		if (joined != checked)
			check_places(search, checked = joined);
	}
}

/* The checks come in the order of their causes, so the first clash that is found has the right one. */
static GArray *
search_clashes(ClashSearch search)
{
	search.found = g_array_new(FALSE, FALSE, sizeof(Clash));
	search.order = (OrderRules){ search.rules.by_schedule, trusts_copy, &search };
	check_whole(&search);
	check_joined_places(&search);
	if (search.rules.stops_at_first && search.n_copies == 1 && !is_done(&search))
		check_likely_clashes(&search);
	if (!is_done(&search))
		check_stretch(&search);
	if (!search.found->len &&
	    search.buffers[0]->n_outputs +
	            (search.buffers[0] == search.buffers[1] ? 0 : search.buffers[1]->n_outputs) >
	        1)
		check_outputs(&search);
	g_array_sort(search.found, most_telling_first);
	return search.found;
}

GArray *
clashes_without(AliasAnalysis *analysis, BufferValue *const *copies, size_t n_copies, ClashRules rules)
{
	return search_clashes(
	    (ClashSearch){ analysis, rules, .copies = copies, .n_copies = n_copies,
	                   .buffers = { value_resolved(copies[0]->source)->buffer, copies[0]->buffer } });
}

GArray *
clashes_in(AliasAnalysis *analysis, const SharedBuffer *buffer, ClashRules rules)
{
	return search_clashes((ClashSearch){ analysis, rules, .buffers = { buffer, buffer } });
}

GArray *
clashes_of_module(AliasAnalysis *analysis, ClashRules rules)
{
	GArray *all = g_array_new(FALSE, FALSE, sizeof(Clash));
	for (guint i = 0; i < analysis->values->len && !hlo_interrupted(NULL); i++) {
		const BufferValue *value = analysis->values->pdata[i];
		if (value->same_as || value != value->buffer->values[0] ||
		    (value->buffer->n_values == 1 && !value->buffer->n_outputs))
			continue;
		g_autoptr(GArray) found = clashes_in(analysis, value->buffer, rules);
		g_array_append_vals(all, found->data, MIN(found->len, 1));
	}
	return all;
}

bool
clash_rules_of(const HloModule *module, ClashRules *rules, GError **error)
{
	*rules = (ClashRules){ 0 };
	if (!hlo_module_is_scheduled(module))
		return true;
	g_autoptr(AliasAnalysis) analysis = aliases_new(module, error);
	if (!analysis)
		return false;
	g_autoptr(GArray) clashes = clashes_of_module(analysis, (ClashRules){ .ignores_read_only = true });
	for (guint i = 0; i < clashes->len; i++)
		rules->by_schedule |= g_array_index(clashes, Clash, i).firmness == FIRM_UNORDERED;
	return !hlo_interrupted(error);
}

BufferValue *
find_partner(const BufferValue *copy)
{
	const SharedBuffer *from = value_resolved(copy->source)->buffer;
	/* The one that is met first, going on from the copy or else back. */
	uint32_t start = buffer_position(from, copy->number);
	for (uint32_t step = 0; from != copy->buffer && step < MIN(from->n_values, MOST_CLASHES); step++) {
		BufferValue *other =
		    from->values[start + step < from->n_values ? start + step : from->n_values - 1 - step];
		if (copy_is_plain(other) && value_resolved(other->source)->buffer == copy->buffer)
			return other;
	}
	return NULL;
}

static const char *
place_label(const BufferRead *read)
{
	return read->at.kind == AT_END ? hlo_leaf_label(read->at.instr, read->leaf)
	                               : hlo_leaf_label(read->at.instr->operands[0], read->leaf);
}

const char *
clash_words(const Clash *clash)
{
	const char *value = value_label(clash->value),
	           *write = clash->write ? value_label(clash->write) : NULL;
	if (clash->cause == CLASH_SHARED)
		return hlo_intern_printf("%s is both %s and %s, which each need a buffer", value,
		                         place_label(clash->read), place_label(clash->other));
	if (clash->cause != CLASH_READ_AFTER_WRITE)
		return hlo_intern_printf("%s is %s, and %s", value,
		                         clash->cause == CLASH_CONSTANT ? "a constant" : "not donated",
		                         write ? hlo_intern_printf("%s writes over it", write)
		                               : "the result needs a buffer of its own");
	if (!clash->read)
		return hlo_intern_printf("nothing orders %s and %s, which share a buffer", write, value);
	if (clash->firmness == FIRM_SAME)
		return hlo_intern_printf("%s writes over %s while it still reads it", write, value);
	if (clash->read->at.kind == AT_END)
		return hlo_intern_printf("%s writes over %s, which is needed at the end of %%%s", write,
		                         value, clash->read->at.frame->computation->name);
	return hlo_intern_printf(
	    "%s writes over %s, which %s %s", write, value, hlo_instr_label(clash->read->at.instr),
	    clash->firmness == FIRM_AFTER ? "reads afterwards" : "may not have read yet");
}
