/* XLA's binary forms of a module. A proto becomes HLO text, so that all else works on it unchanged. */
#ifndef HLOSH_IR_PROTO_PROTO_H
#define HLOSH_IR_PROTO_PROTO_H

#include "ir/eval/values/value.h"

/* By its content: a bare module, a HloProto, or a snapshot of any kind. One that is cut off counts too. */
bool hlo_is_proto(HloText bytes);

/* One allocation of XLA's buffer assignment. */
typedef struct {
	int64_t bytes;
	bool is_parameter, is_constant, is_output, is_temporary, is_elsewhere;
} HloAllocation;

typedef struct {
	GBytes *text;        /* followed by a NUL */
	GArray *allocations; /* of HloAllocation; empty without a buffer assignment */
	char *warning;       /* or NULL */
	bool has_values;     /* it is a snapshot */
} HloProtoModule;

/* Clear the result in any case. */
bool hlo_read_proto(HloText bytes, const char *path, HloProtoModule *result, GError **error);
void hlo_proto_module_clear(HloProtoModule *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HloProtoModule, hlo_proto_module_clear)

/* What a snapshot recorded of one run. */
typedef struct {
	GPtrArray *partitions; /* for each, a list of HloValue: its arguments */
	HloValue *result;      /* or NULL */
} HloSnapshot;

/* Clear the snapshot in any case. */
bool hlo_read_snapshot(HloText bytes, const char *path, HloSnapshot *snapshot, GError **error);
void hlo_snapshot_clear(HloSnapshot *snapshot);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HloSnapshot, hlo_snapshot_clear)

#endif
