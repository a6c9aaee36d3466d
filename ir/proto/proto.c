/* Tells the forms apart, and reads what stands around the module. */
#include "ir/proto/proto.h"

#include "ir/base/error.h"
#include "ir/proto/parts.h"

/* The tags of fields 1, 2 and 3 with a length. */
enum { FIRST_FIELD = 0x0a, SECOND_FIELD = 0x12, THIRD_FIELD = 0x1a };

typedef struct {
	HloText outer;    /* the whole message */
	HloText streamed; /* what follows it */
	int n_wrappers;   /* around the module: a HloProto and an unoptimized snapshot have one, a HloSnapshot
	                     two */
} ProtoForm;

/* There is no magic number. Field 1 leads down to the module, whose own is a name, followed by its entry's or
 * its computations. A file that is cut off has lengths past its end, so those are not held against it here.
 */
static bool
find_form_at(HloText bytes, ProtoForm *form)
{
	ProtoFile file = { 0 };
	int64_t size;
	for (form->n_wrappers = 0; form->n_wrappers <= 2; form->n_wrappers++) {
		if (bytes.n < 2 || *bytes.at != FIRST_FIELD)
			return false;
		bytes = (HloText){ bytes.at + 1, bytes.n - 1 };
		if (!proto_next_varint(&file, &bytes, &size) || !bytes.n || size <= 0)
			return false;
		if (*bytes.at != FIRST_FIELD)
			return g_ascii_isprint(*bytes.at) && (uint64_t)size < bytes.n &&
			       (bytes.at[size] == SECOND_FIELD || bytes.at[size] == THIRD_FIELD);
	}
	return false;
}

static bool
find_form(HloText bytes, ProtoForm *form)
{
	*form = (ProtoForm){ .outer = bytes, .streamed = { bytes.at + bytes.n, 0 } };
	if (find_form_at(bytes, form))
		return true;
	ProtoFile file = { 0 };
	int64_t size;
	if (!proto_next_varint(&file, &bytes, &size) || size < 0)
		return false;
	form->outer = (HloText){ bytes.at, MIN((uint64_t)size, bytes.n) };
	form->streamed = (HloText){ bytes.at + form->outer.n, bytes.n - form->outer.n };
	return find_form_at(form->outer, form) && form->n_wrappers == 1;
}

bool
hlo_is_proto(HloText bytes)
{
	ProtoForm form;
	return find_form(bytes, &form);
}

static void
read_allocations(GArray *allocations, const Proto *hlo)
{
	enum { SIZE = 2, THREAD_LOCAL, PARAMETER = 5, LIVE_OUT = 7, COLOR, CONSTANT = 12 };
	Proto assignment, each;
	proto_open_field(&assignment, hlo, 3);
	PROTO_EACH (item, &assignment, 3) {
		proto_open_within(&each, &assignment, item.field.bytes);
		HloAllocation allocation = { MAX(proto_int(&each, SIZE), 0), proto_int(&each, PARAMETER),
			                     proto_int(&each, CONSTANT), proto_int(&each, LIVE_OUT),
			                     .is_elsewhere = proto_int(&each, COLOR) };
		allocation.is_temporary = !allocation.is_parameter && !allocation.is_constant &&
		                          !allocation.is_output && !proto_int(&each, THREAD_LOCAL);
		g_array_append_val(allocations, allocation);
	}
}

bool
hlo_read_proto(HloText bytes, const char *path, HloProtoModule *result, GError **error)
{
	*result = (HloProtoModule){ .allocations = g_array_new(FALSE, FALSE, sizeof(HloAllocation)) };
	ProtoForm form;
	if (!find_form(bytes, &form))
		return hlo_fail(error, "%s is no proto of a module; dump it with --xla_dump_hlo_as_proto",
		                path);
	ProtoFile file = { .start = bytes.at };
	Proto message, inner;
	proto_open(&message, &file, form.outer, 0);
	result->has_values = form.n_wrappers == 2 || (form.n_wrappers == 1 && proto_has(&message, 2));
	for (int level = form.n_wrappers; level > 0; level--) {
		if (level == 1 && (form.n_wrappers == 2 || !result->has_values))
			read_allocations(result->allocations, &message);
		proto_open_field(&inner, &message, 1);
		message = inner;
	}
	result->text = g_string_free_to_bytes(proto_module_text(&message, true, &result->warning));
	return !hlo_interrupted(error) && proto_check(&file, path, error);
}

void
hlo_proto_module_clear(HloProtoModule *result)
{
	g_clear_pointer(&result->text, g_bytes_unref);
	g_clear_pointer(&result->allocations, g_array_unref);
	g_clear_pointer(&result->warning, g_free);
}

static HloValue *
read_streamed_leaves(ProtoFile *file, const HloShape *shape, HloText *data)
{
	if (hlo_shape_is_array(shape))
		return proto_raw_array(file, shape, data, true);
	if (!hlo_shape_is_tuple(shape))
		return hlo_value_zeros(hlo_shape_scalar(HLO_TOKEN_TYPE));
	g_autoptr(HloValue) tuple = hlo_value_new(shape->plain);
	for (size_t i = 0; i < shape->n_elements; i++)
		if (!(tuple->elements[i] = read_streamed_leaves(file, shape->elements[i], data)))
			return NULL;
	return g_steal_pointer(&tuple);
}

/* The length of a shape, the shape, and raw elements. */
static HloValue *
read_streamed(const Proto *partition, HloText *rest)
{
	uint64_t size = UINT64_MAX;
	if (rest->n >= sizeof size)
		memcpy(&size, rest->at, sizeof size);
	size = GUINT64_FROM_LE(size);
	if (size > rest->n || size + sizeof size > rest->n) {
		proto_fail(partition->file, rest->at, "the arguments are cut off");
		return NULL;
	}
	const HloShape *shape = proto_shape(partition, (HloText){ rest->at + sizeof size, size });
	*rest = (HloText){ rest->at + sizeof size + size, rest->n - sizeof size - size };
	if (shape && strstr(hlo_shape_text(shape), "<="))
		proto_fail(partition->file, rest->at,
		           "an argument has a dynamic shape, which hlosh does not read in this form");
	return shape && !partition->file->fault ? read_streamed_leaves(partition->file, shape, rest) : NULL;
}

static GPtrArray *
read_arguments(const Proto *holder, uint32_t number, HloText *streamed)
{
	GPtrArray *arguments = hlo_value_list_new();
	PROTO_EACH (item, holder, number)
		g_ptr_array_add(arguments, streamed ? read_streamed(holder, streamed)
		                                    : proto_literal(holder, item.field.bytes));
	return arguments;
}

bool
hlo_read_snapshot(HloText bytes, const char *path, HloSnapshot *snapshot, GError **error)
{
	*snapshot =
	    (HloSnapshot){ .partitions = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref) };
	ProtoForm form;
	if (!find_form(bytes, &form))
		return hlo_fail(error, "%s is no snapshot; dump one with --xla_dump_hlo_snapshots", path);
	ProtoFile file = { .start = bytes.at };
	Proto message, partition;
	proto_open(&message, &file, form.outer, 0);
	if (form.n_wrappers == 2) {
		g_ptr_array_add(snapshot->partitions, read_arguments(&message, 2, NULL));
		snapshot->result =
		    proto_has(&message, 3) ? proto_literal(&message, proto_bytes(&message, 3)) : NULL;
	}
	for (ProtoList item = proto_list(&message, 2); form.n_wrappers == 1 && proto_list_next(&item);) {
		proto_open_within(&partition, &message, item.field.bytes);
		bool is_streamed = proto_has(&partition, 2);
		g_ptr_array_add(snapshot->partitions, read_arguments(&partition, is_streamed ? 2 : 1,
		                                                     is_streamed ? &form.streamed : NULL));
	}
	return proto_check(&file, path, error);
}

void
hlo_snapshot_clear(HloSnapshot *snapshot)
{
	g_clear_pointer(&snapshot->partitions, g_ptr_array_unref);
	g_clear_pointer(&snapshot->result, hlo_value_unref);
}
