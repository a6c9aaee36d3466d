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
fail_damaged(ProtoFile *file, const char *where)
{
	proto_fail(file, where, "the proto is cut off or damaged");
	return false;
}

static inline bool
take_varint(HloText *rest, uint64_t *value)
{
	const pb_byte_t *at = (const pb_byte_t *)rest->at;
	/* Nearly all have one byte or two, and nanopb reads each byte through a callback. */
	size_t size = rest->n > 0 && at[0] < 0x80 ? 1 : rest->n > 1 && at[1] < 0x80 ? 2 : 0;
	if (size) {
		*value = size == 1 ? at[0] : (at[0] & 0x7fU) | (uint64_t)at[1] << 7;
	} else {
		pb_istream_t stream = pb_istream_from_buffer(at, rest->n);
		if (!pb_decode_varint(&stream, value))
			return false;
		size = rest->n - stream.bytes_left;
	}
	*rest = (HloText){ rest->at + size, rest->n - size };
	return true;
}

bool
proto_next_varint(ProtoFile *file, HloText *rest, int64_t *value)
{
	return rest->n && !file->fault &&
	       (take_varint(rest, (uint64_t *)value) || fail_damaged(file, rest->at));
}

static inline bool
take_field(ProtoFile *file, HloText *rest, ProtoField *field)
{
	if (!rest->n || file->fault)
		return false;
	HloText left = *rest;
	uint64_t tag = 0, value = 0;
	bool ok = take_varint(&left, &tag) && tag >> 3 && tag <= UINT32_MAX;
	pb_wire_type_t type = (pb_wire_type_t)(tag & 7);
	if (ok && (type == PB_WT_VARINT || type == PB_WT_STRING))
		ok = take_varint(&left, &value);
	else
		ok = ok && (type == PB_WT_32BIT || type == PB_WT_64BIT);
	uint64_t size = type == PB_WT_STRING ? value : type == PB_WT_32BIT ? 4 : type == PB_WT_64BIT ? 8 : 0;
	if (!ok || size > left.n)
		return fail_damaged(file, rest->at);
	if (type == PB_WT_STRING) {
		value = 0;
	} else if (size) {
		uint64_t bits = 0;
		memcpy(&bits, left.at, size);
		value = GUINT64_FROM_LE(bits);
	}
	*field =
	    (ProtoField){ (uint32_t)(tag >> 3), type == PB_WT_STRING, (int64_t)value, { left.at, size } };
	*rest = (HloText){ left.at + size, left.n - size };
	return true;
}

bool
proto_next(ProtoFile *file, HloText *rest, ProtoField *field)
{
	return take_field(file, rest, field);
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
	for (const char *start = bytes.at; take_field(file, &bytes, &field); start = bytes.at) {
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
