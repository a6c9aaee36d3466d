#include "ir/proto/wire.h"

#include <pb_decode.h>

#include "ir/base/error.h"
#include "ir/base/intern.h"
#include "ir/base/limits.h"

void
proto_fail(ProtoFile *file, const char *where, const char *format, ...)
{
	if (file->fault)
		return;
	va_list args;
	va_start(args, format);
	g_autofree char *fault = g_strdup_vprintf(format, args);
	va_end(args);
	file->fault = hlo_intern_string(hlo_text(fault));
	file->where = where;
}

bool
proto_check(const ProtoFile *file, const char *path, GError **error)
{
	if (file->fault && file->where)
		return hlo_fail(error, "%s: at byte %td, %s; fetch or dump the file again", path,
		                file->where - file->start, file->fault);
	return !file->fault || hlo_fail(error, "%s: %s; fetch or dump the file again", path, file->fault);
}

static bool
advance(ProtoFile *file, HloText *rest, size_t left, bool ok)
{
	if (!ok) {
		proto_fail(file, rest->at, "the proto is cut off or damaged");
		return false;
	}
	*rest = (HloText){ rest->at + (rest->n - left), left };
	return true;
}

bool
proto_next_varint(ProtoFile *file, HloText *rest, int64_t *value)
{
	if (!rest->n || file->fault)
		return false;
	pb_istream_t stream = pb_istream_from_buffer((const pb_byte_t *)rest->at, rest->n);
	bool ok = pb_decode_varint(&stream, (uint64_t *)value);
	return advance(file, rest, stream.bytes_left, ok);
}

bool
proto_next(ProtoFile *file, HloText *rest, ProtoField *field)
{
	if (!rest->n || file->fault)
		return false;
	pb_istream_t stream = pb_istream_from_buffer((const pb_byte_t *)rest->at, rest->n);
	pb_wire_type_t type;
	uint64_t value = 0;
	bool at_end, ok = pb_decode_tag(&stream, &type, &field->number, &at_end) && field->number;
	if (ok && (type == PB_WT_VARINT || type == PB_WT_STRING))
		ok = pb_decode_varint(&stream, &value);
	else
		ok = ok && (type == PB_WT_32BIT || type == PB_WT_64BIT);
	uint64_t size = type == PB_WT_STRING ? value : type == PB_WT_32BIT ? 4 : type == PB_WT_64BIT ? 8 : 0;
	if (!advance(file, rest, stream.bytes_left - size, ok && size <= stream.bytes_left))
		return false;
	field->is_bytes = type == PB_WT_STRING;
	field->bytes = (HloText){ rest->at - size, size };
	if (size && !field->is_bytes)
		memcpy(&value, field->bytes.at, size);
	field->value = field->is_bytes ? 0 : (int64_t)(size ? GUINT64_FROM_LE(value) : value);
	return true;
}

void
proto_open(Proto *message, ProtoFile *file, HloText bytes, int depth)
{
	message->file = file;
	message->depth = depth;
	message->too_high = 0;
	message->present[0] = message->present[1] = 0;
	if (depth > HLO_MAX_NESTING)
		proto_fail(file, NULL, "messages are nested more than %d deep, which is hlosh's limit",
		           HLO_MAX_NESTING);
	ProtoField field;
	for (const char *start = bytes.at; proto_next(file, &bytes, &field); start = bytes.at) {
		if (field.number >= PROTO_MOST_FIELDS) {
			message->too_high = field.number;
			continue;
		}
		start = proto_has(message, field.number) ? message->fields[field.number].all.at : start;
		message->present[field.number / 64] |= UINT64_C(1) << field.number % 64;
		message->fields[field.number].last = field;
		message->fields[field.number].all = (HloText){ start, (size_t)(bytes.at - start) };
	}
}

void
proto_open_within(Proto *message, const Proto *outer, HloText bytes)
{
	proto_open(message, outer->file, bytes, outer->depth + 1);
}

double
proto_double(int64_t bits)
{
	double value;
	memcpy(&value, &bits, sizeof value);
	return value;
}

ProtoList
proto_list(const Proto *message, uint32_t number)
{
	ProtoList list = { message->file, number, .index = SIZE_MAX };
	if (proto_has(message, number))
		list.rest = message->fields[number].all;
	return list;
}

static bool
next_occurrence(ProtoList *list)
{
	while (proto_next(list->file, &list->rest, &list->field))
		if (list->field.number == list->number)
			return true;
	return false;
}

bool
proto_list_next(ProtoList *list)
{
	list->index++;
	return next_occurrence(list);
}

bool
proto_list_next_int(ProtoList *list)
{
	list->index++;
	while (!list->packed.n) {
		if (!next_occurrence(list))
			return false;
		list->value = list->field.value;
		if (!list->field.is_bytes)
			return true;
		list->packed = list->field.bytes;
	}
	return proto_next_varint(list->file, &list->packed, &list->value);
}

size_t
proto_append_ints(GString *out, const Proto *message, uint32_t number)
{
	size_t count = 0;
	PROTO_EACH_INT (item, message, number) {
		if (count++)
			g_string_append_c(out, ',');
		hlo_int_append(out, item.value);
	}
	return count;
}
