/* Protobuf's wire format, read in place through nanopb's stream functions. No schema is compiled in: each
 * reader names the field numbers that it needs. */
#ifndef HLOSH_IR_PROTO_WIRE_H
#define HLOSH_IR_PROTO_WIRE_H

#include <stdbool.h>
#include <stdint.h>

#include "ir/base/arena.h"

/* Shared by all messages of one file. After a fault, every message reads as ended. */
typedef struct {
	const char *start;
	const char *fault; /* what is wrong, or NULL; interned */
	const char *where;
} ProtoFile;

void proto_fail(ProtoFile *file, const char *where, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Turns a fault into an error; true if there is none. */
bool proto_check(const ProtoFile *file, const char *path, GError **error);

typedef struct {
	uint32_t number;
	bool is_bytes;
	int64_t value; /* a varint, or the bits of a fixed-width number */
	HloText bytes; /* the content of one with a length or a fixed width */
} ProtoField;

/* Takes the next field off `rest`. False at its end, and on a fault. */
bool proto_next(ProtoFile *file, HloText *rest, ProtoField *field);

/* The same for a bare varint, as packed lists hold. */
bool proto_next_varint(ProtoFile *file, HloText *rest, int64_t *value);

enum { PROTO_MOST_FIELDS = 100 };

/* A message, with the place of each field that it has. */
typedef struct {
	ProtoFile *file;
	int depth;
	uint32_t too_high; /* a field number past the table, or 0 */
	uint64_t present[2];
	struct {
		ProtoField last;
		HloText all; /* from its first occurrence to its last */
	} fields[PROTO_MOST_FIELDS];
} Proto;

void proto_open(Proto *message, ProtoFile *file, HloText bytes, int depth);

/* A message within another. Fails the file past HLO_MAX_NESTING. */
void proto_open_within(Proto *message, const Proto *outer, HloText bytes);

static inline bool
proto_has(const Proto *message, uint32_t number)
{
	return message->present[number / 64] >> number % 64 & 1;
}

/* An absent field is 0, or empty. */
static inline int64_t
proto_int(const Proto *message, uint32_t number)
{
	return proto_has(message, number) ? message->fields[number].last.value : 0;
}

static inline HloText
proto_bytes(const Proto *message, uint32_t number)
{
	return proto_has(message, number) && message->fields[number].last.is_bytes
	           ? message->fields[number].last.bytes
	           : (HloText){ "", 0 };
}

double proto_double(int64_t bits);

static inline void
proto_open_field(Proto *message, const Proto *outer, uint32_t number)
{
	proto_open_within(message, outer, proto_bytes(outer, number));
}

/* Walks the occurrences of a repeated field. */
typedef struct {
	ProtoFile *file;
	uint32_t number;
	HloText rest, packed;
	ProtoField field;
	size_t index; /* of `field`, or of the number in `value` */
	int64_t value;
} ProtoList;

ProtoList proto_list(const Proto *message, uint32_t number);
bool proto_list_next(ProtoList *list);

/* For numbers, which may be packed or not. */
bool proto_list_next_int(ProtoList *list);

#define PROTO_EACH(item, message, number)                                                                    \
	for (ProtoList item = proto_list(message, number); proto_list_next(&(item));)
#define PROTO_EACH_INT(item, message, number)                                                                \
	for (ProtoList item = proto_list(message, number); proto_list_next_int(&(item));)

/* Appends "1,2,3", and gives how many. */
size_t proto_append_ints(GString *out, const Proto *message, uint32_t number);

#endif
