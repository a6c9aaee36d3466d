/* What the parts of the proto reader share. Private to ir/proto/. Field numbers are those of XLA's hlo.proto
 * and xla_data.proto; where a small message is read in one place, they stand there as plain numbers in its
 * order. */
#ifndef HLOSH_IR_PROTO_PARTS_H
#define HLOSH_IR_PROTO_PARTS_H

#include "ir/base/intern.h"
#include "ir/graph/opcode.h"
#include "ir/proto/proto.h"
#include "ir/proto/wire.h"

enum {
	INSTR_NAME = 1,
	INSTR_OPCODE = 2,
	INSTR_SHAPE = 3,
	INSTR_METADATA = 7,
	INSTR_LITERAL = 8,
	INSTR_PARAMETER_NUMBER = 9,
	INSTR_FUSION_KIND = 11,
	INSTR_TUPLE_INDEX = 13,
	INSTR_DIMENSIONS = 14,
	INSTR_WINDOW = 15,
	INSTR_CONVOLUTION = 16,
	INSTR_SLICE = 17,
	INSTR_EXPONENT_BITS = 18,
	INSTR_MANTISSA_BITS = 19,
	INSTR_DYNAMIC_SLICE_SIZES = 20,
	INSTR_PADDING = 21,
	INSTR_OUTFEED_CONFIG = 22,
	INSTR_DISTRIBUTION = 23,
	INSTR_EPSILON = 24,
	INSTR_FEATURE_INDEX = 25,
	INSTR_CHANNEL = 26,
	INSTR_INFEED_CONFIG = 27,
	INSTR_TARGET = 28,
	INSTR_OUTFEED_SHAPE = 29,
	INSTR_DOT = 30,
	INSTR_FFT_TYPE = 31,
	INSTR_FFT_LENGTH = 32,
	INSTR_GATHER = 33,
	INSTR_GATHER_SIZES = 34,
	INSTR_ID = 35,
	INSTR_OPERANDS = 36,
	INSTR_PREDECESSORS = 37,
	INSTR_CALLEES = 38,
	INSTR_SHARDING = 40,
	INSTR_BACKEND_CONFIG = 43,
	INSTR_OLD_CHANNEL = 45,
	INSTR_HOST_TRANSFER = 47,
	INSTR_SCATTER = 48,
	INSTR_OLD_GROUPS = 49,
	INSTR_FEATURE_GROUPS = 50,
	INSTR_PRECISION = 51,
	INSTR_PAIRS = 52,
	INSTR_DOMAIN_ENTRY = 54,
	INSTR_DOMAIN_EXIT = 55,
	INSTR_CONSTRAIN_LAYOUT = 56,
	INSTR_OPERAND_LAYOUTS = 57,
	INSTR_BATCH_GROUPS = 58,
	INSTR_SOLVE = 59,
	INSTR_STABLE = 60,
	INSTR_REPLICATION = 61,
	INSTR_CHOLESKY = 62,
	INSTR_DIRECTION = 63,
	INSTR_SIDE_EFFECT = 65,
	INSTR_DELTA = 66,
	INSTR_SORTED = 67,
	INSTR_FRONTEND = 68,
	INSTR_UNIQUE = 69,
	INSTR_RNG_ALGORITHM = 70,
	INSTR_GLOBAL_IDS = 71,
	INSTR_COMPARISON_TYPE = 72,
	INSTR_OLD_PREFETCH = 73,
	INSTR_ALIASING = 74,
	INSTR_PADDING_TYPE = 75,
	INSTR_SCHEDULE = 76,
	INSTR_API_VERSION = 77,
	INSTR_THREAD = 79,
	INSTR_PREFETCH_INDEX = 80,
	INSTR_K = 81,
	INSTR_STATISTICS = 82,
	INSTR_LARGEST = 85,
	INSTR_DEVICE_LIST = 87,
	INSTR_ORIGIN = 88,
	INSTR_COMPOSITE = 89,
	INSTR_RAGGED_DOT = 90,
	INSTR_ACCURACY = 91,
	INSTR_IOTA_GROUPS = 92,
	INSTR_MESH_GROUPS = 93,
	INSTR_REVERSE = 94,
	INSTR_CARRIES = 95,
	INSTR_ASSOCIATIVE = 96,
	INSTR_CONVOLUTION_KIND = 97,
	INSTR_SPARSITY = 98,
	INSTR_CONFIG_PAYLOAD = 99,
};

enum { PROTO_TUPLE_TYPE = 13 };
enum { SHAPE_TYPE = 2, SHAPE_DIMENSIONS = 3, SHAPE_ELEMENTS = 4, SHAPE_LAYOUT = 5, SHAPE_DYNAMIC = 6 };

typedef struct {
	GString *out;
	HloArena arena;
	HloTable shapes;          /* from their bytes to their text: nearly all repeat */
	GHashTable *computations; /* from an id to a name */
	GHashTable *instrs;       /* from the low half of an id to a ProtoInstr, within one computation */
	GArray *payloads;         /* of HloText */
	char *warning;
} ProtoPrinter;

typedef struct {
	const char *name;
	const char *shape;
	size_t start, end; /* of its line in the text */
	bool is_placed;
} ProtoInstr;

/* GLib's own is inline only from 2.76, and its calls were a fifth of the time on a large module. */
static inline GString *
proto_put(GString *out, const char *string)
{
	size_t size = strlen(string);
	if (out->len + size >= out->allocated_len)
		return g_string_append(out, string);
	memcpy(out->str + out->len, string, size + 1);
	out->len += size;
	return out;
}

/* values.c */
const char *proto_shape_text(ProtoPrinter *printer, const Proto *outer, HloText bytes);

/* NULL after a fault. */
const HloShape *proto_shape(const Proto *outer, HloText bytes);
HloValue *proto_literal(const Proto *outer, HloText bytes);

/* Raw elements in the order of the shape's layout, which it takes off `data`. With `is_packed`, narrow ones
 * share bytes. */
HloValue *proto_raw_array(ProtoFile *file, const HloShape *shape, HloText *data, bool is_packed);

/* annotations.c: each appends a value, without its key. */
void proto_append_name(GString *out, HloText name);
void proto_append_sharding(GString *out, const Proto *sharding);
void proto_append_metadata(GString *out, const Proto *metadata);
void proto_append_dictionary(GString *out, const Proto *attributes);
void proto_append_groups(GString *out, const Proto *instr);
void proto_append_origin(GString *out, const Proto *instr);

/* The field after the name is the index. */
void proto_append_original_array(GString *out, const Proto *array, uint32_t name_field);

/* Bare if it is one group in braces, and otherwise quoted. */
void proto_append_config(GString *out, HloText config);

/* attributes.c: all that follows the operands. */
void proto_append_attributes(ProtoPrinter *printer, const Proto *instr, HloOpcode op,
                             const char *first_operand_shape);

/* module.c */
/* `warning` is set if it is NULL and a field was left out. A module within another is not `is_outermost`. */
GString *proto_module_text(const Proto *module, bool is_outermost, char **warning);

/* The instruction of that id, or NULL after a fault. */
const ProtoInstr *proto_find_instr(const ProtoPrinter *printer, ProtoFile *file, int64_t id);

#endif
