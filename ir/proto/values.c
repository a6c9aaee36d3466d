/* Shapes and literals. */
#include "ir/base/limits.h"
#include "ir/eval/values/strided.h"
#include "ir/proto/parts.h"
#include "ir/text/read.h"
#include "ir/types/element.h"

/* An empty array is still written with a pair of braces for each row. */
enum { MOST_EMPTY_ROWS = 1 << 20 };

enum { LITERAL_SHAPE = 1, LITERAL_ELEMENTS = 10, LITERAL_DYNAMIC_SIZES = 34 };

/* By XLA's number for the type: ours, and the field of a literal that holds its elements. */
static const struct {
	HloType type;
	uint32_t field;
} types[] = {
	[1] = { HLO_PRED_TYPE, 2 },
	[2] = { HLO_S8_TYPE, 15 },
	[3] = { HLO_S16_TYPE, 17 },
	[4] = { HLO_S32_TYPE, 4 },
	[5] = { HLO_S64_TYPE, 5 },
	[6] = { HLO_U8_TYPE, 3 },
	[7] = { HLO_U16_TYPE, 16 },
	[8] = { HLO_U32_TYPE, 6 },
	[9] = { HLO_U64_TYPE, 7 },
	[10] = { HLO_F16_TYPE, 11 },
	[11] = { HLO_F32_TYPE, 8 },
	[12] = { HLO_F64_TYPE, 9 },
	[13] = { HLO_TUPLE_TYPE, 0 },
	[14] = { HLO_OPAQUE_TYPE, 0 },
	[15] = { HLO_C64_TYPE, 12 },
	[16] = { HLO_BF16_TYPE, 13 },
	[17] = { HLO_TOKEN_TYPE, 0 },
	[18] = { HLO_C128_TYPE, 18 },
	[19] = { HLO_F8E5M2_TYPE, 19 },
	[20] = { HLO_F8E4M3FN_TYPE, 20 },
	[21] = { HLO_S4_TYPE, 21 },
	[22] = { HLO_U4_TYPE, 22 },
	[23] = { HLO_F8E4M3B11FNUZ_TYPE, 23 },
	[24] = { HLO_F8E5M2FNUZ_TYPE, 24 },
	[25] = { HLO_F8E4M3FNUZ_TYPE, 25 },
	[26] = { HLO_S2_TYPE, 26 },
	[27] = { HLO_U2_TYPE, 27 },
	[28] = { HLO_F8E4M3_TYPE, 28 },
	[29] = { HLO_F8E3M4_TYPE, 29 },
	[30] = { HLO_S1_TYPE, 30 },
	[31] = { HLO_U1_TYPE, 31 },
	[32] = { HLO_F4E2M1FN_TYPE, 32 },
	[33] = { HLO_F8E8M0FNU_TYPE, 33 },
	[34] = { HLO_BUFFER_TYPE, 0 },
	[35] = { HLO_F6E3M2FN_TYPE, 35 },
	[36] = { HLO_F6E2M3FN_TYPE, 36 },
};

static HloType
type_numbered(ProtoFile *file, int64_t number)
{
	if (number > 0 && number < (int64_t)G_N_ELEMENTS(types))
		return types[number].type;
	proto_fail(file, NULL, "a shape has the element type %" PRId64 ", which hlosh does not know", number);
	return HLO_TOKEN_TYPE;
}

static void append_shape(GString *out, const Proto *outer, HloText bytes);

static void
append_number_part(GString *out, char letter, int64_t value)
{
	if (value)
		g_string_append_printf(out, "%c(%" PRId64 ")", letter, value);
}

static void
append_layout_extras(GString *out, const Proto *layout)
{
	enum {
		TILES = 6,
		ELEMENT_BITS,
		MEMORY_SPACE,
		PHYSICAL_SHAPE = 10,
		INDEX_TYPE,
		POINTER_TYPE,
		METADATA_BYTES = 15,
		TAIL_PADDING,
		SPLITS
	};
	Proto part;
	PROTO_EACH (tile, layout, TILES) {
		proto_open_within(&part, layout, tile.field.bytes);
		g_string_append(out, tile.index ? "(" : "T(");
		PROTO_EACH_INT (size, &part, 1)
			g_string_append_printf(out, size.value == INT64_MIN ? "%s*" : "%s%" PRId64,
			                       size.index ? "," : "", size.value);
		g_string_append_c(out, ')');
	}
	append_number_part(out, 'L',
	                   proto_int(layout, TAIL_PADDING) == 1 ? 0 : proto_int(layout, TAIL_PADDING));
	for (uint32_t field = INDEX_TYPE; field <= POINTER_TYPE; field++)
		if (proto_int(layout, field))
			g_string_append_printf(
			    out, "%c(%s)", field == INDEX_TYPE ? '#' : '*',
			    hlo_types[type_numbered(layout->file, proto_int(layout, field))].name);
	append_number_part(out, 'E', proto_int(layout, ELEMENT_BITS));
	append_number_part(out, 'S', proto_int(layout, MEMORY_SPACE));
	PROTO_EACH (split, layout, SPLITS) {
		proto_open_within(&part, layout, split.field.bytes);
		g_string_append_printf(out, "%s(%" PRId64 ":", split.index ? "" : "SC", proto_int(&part, 1));
		proto_append_ints(out, &part, 2);
		g_string_append_c(out, ')');
	}
	if (proto_has(layout, PHYSICAL_SHAPE)) {
		append_shape(g_string_append(out, "P("), layout, proto_bytes(layout, PHYSICAL_SHAPE));
		g_string_append_c(out, ')');
	}
	append_number_part(out, 'M', proto_int(layout, METADATA_BYTES));
}

static void
append_layout(GString *out, const Proto *shape)
{
	Proto layout;
	proto_open_field(&layout, shape, SHAPE_LAYOUT);
	size_t start = out->len, rank = proto_append_ints(g_string_append_c(out, '{'), &layout, 1),
	       colon = out->len;
	append_layout_extras(g_string_append_c(out, ':'), &layout);
	bool is_bare = out->len == colon + 1;
	g_string_truncate(out, !is_bare ? out->len : rank ? colon : start);
	if (rank || !is_bare)
		g_string_append_c(out, '}');
}

static void
append_shape(GString *out, const Proto *outer, HloText bytes)
{
	Proto shape;
	proto_open_within(&shape, outer, bytes);
	HloType type = type_numbered(shape.file, proto_int(&shape, SHAPE_TYPE));
	if (type == HLO_TUPLE_TYPE || type == HLO_BUFFER_TYPE) {
		g_string_append(out, type == HLO_BUFFER_TYPE ? "b(" : "(");
		PROTO_EACH (element, &shape, SHAPE_ELEMENTS)
			append_shape(g_string_append(out, element.index ? ", " : ""), &shape,
			             element.field.bytes);
		g_string_append_c(out, ')');
		return;
	}
	g_string_append_printf(out, "%s[", hlo_types[type].name);
	ProtoList dynamic = proto_list(&shape, SHAPE_DYNAMIC);
	PROTO_EACH_INT (size, &shape, SHAPE_DIMENSIONS) {
		bool is_dynamic = proto_list_next_int(&dynamic) && dynamic.value;
		g_string_append(out, size.index ? "," : "");
		if (size.value == INT64_MIN)
			g_string_append_c(out, '?');
		else
			hlo_int_append(g_string_append(out, is_dynamic ? "<=" : ""), size.value);
	}
	append_layout(g_string_append_c(out, ']'), &shape);
}

const char *
proto_shape_text(ProtoPrinter *printer, const Proto *outer, HloText bytes)
{
	HloSlot *slot = hlo_table_claim(&printer->shapes, &printer->arena, bytes);
	if (!slot->value) {
		g_autoptr(GString) text = g_string_new(NULL);
		append_shape(text, outer, bytes);
		slot->value = hlo_arena_string(&printer->arena, (HloText){ text->str, text->len });
	}
	return slot->value;
}

const HloShape *
proto_shape(const Proto *outer, HloText bytes)
{
	g_autoptr(GString) text = g_string_new(NULL);
	append_shape(text, outer, bytes);
	const HloShape *shape = outer->file->fault ? NULL : hlo_read_shape(text->str, NULL);
	if (!shape)
		proto_fail(outer->file, NULL, "a literal has the shape %.60s, which is not valid", text->str);
	return shape;
}

/* Room for its elements as they lie in memory, if that many are `available`. */
static HloValue *
new_in_memory_order(ProtoFile *file, const HloShape *array, size_t available, int64_t *order)
{
	int64_t n_rows = 1;
	for (size_t d = 0; d < array->rank; d++) {
		order[d] = array->layout->order[array->rank - 1 - d];
		n_rows = saturating_product(n_rows, MAX(array->dims[d], 1));
	}
	if (array->count < 0 || (uint64_t)array->count > available ||
	    (!array->count && n_rows > MOST_EMPTY_ROWS)) {
		proto_fail(file, NULL, "a literal of the shape %s lacks its elements", hlo_shape_text(array));
		return NULL;
	}
	return hlo_value_zeros(shape_transposed(hlo_shape_array(array->type, hlo_shape_dims(array)),
	                                        (HloInts){ order, array->rank }));
}

static void
set_bits(HloValue *array, size_t i, uint64_t bits)
{
	HloType type = hlo_component_type(array->shape->type);
	if (hlo_type_is_float(type))
		hlo_element_set_bits(type, array->data, i,
		                     hlo_types[type].bits < 8 ? bits & ((1U << hlo_types[type].bits) - 1)
		                                              : bits);
	else
		hlo_element_set_int(type, array->data, i, type == HLO_PRED_TYPE ? bits != 0 : (int64_t)bits);
}

HloValue *
proto_raw_array(ProtoFile *file, const HloShape *shape, HloText *data, bool is_packed)
{
	HloType part = hlo_component_type(shape->type);
	size_t bits = !is_packed                 ? 8 * (size_t)hlo_types[part].bytes
	              : part == HLO_PRED_TYPE    ? 1
	              : 8 % hlo_types[part].bits ? 8 * (size_t)hlo_types[part].bytes
	                                         : (size_t)hlo_types[part].bits;
	size_t n_parts = part == shape->type ? 1 : 2;
	int64_t order[HLO_MAX_RANK];
	g_autoptr(HloValue) array = new_in_memory_order(file, shape, data->n * 8 / bits / n_parts, order);
	if (!array)
		return NULL;
	size_t count = (size_t)shape->count * n_parts, size = (count * bits + 7) / 8;
	for (size_t i = 0; i < count; i++) {
		uint64_t word = 0;
		memcpy(&word, data->at + i * bits / 8, (bits + 7) / 8);
		word = GUINT64_FROM_LE(word);
		set_bits(array, i, bits < 8 ? word >> i * bits % 8 & ((1U << bits) - 1) : word);
	}
	*data = (HloText){ data->at + size, data->n - size };
	return value_untransposed(array, (HloInts){ order, shape->rank });
}

static HloValue *
read_varints(const Proto *literal, const HloShape *shape, uint32_t field)
{
	size_t count = 0;
	PROTO_EACH_INT (item, literal, field)
		count++;
	int64_t order[HLO_MAX_RANK];
	g_autoptr(HloValue) array = new_in_memory_order(literal->file, shape, count, order);
	PROTO_EACH_INT (item, literal, field)
		if (array && item.index < (size_t)shape->count)
			set_bits(array, item.index, (uint64_t)item.value);
	return array ? value_untransposed(array, (HloInts){ order, shape->rank }) : NULL;
}

static HloValue *
read_array(const Proto *literal, const HloShape *shape)
{
	size_t row = 1;
	while (types[row].type != shape->type)
		row++;
	PROTO_EACH_INT (size, literal, LITERAL_DYNAMIC_SIZES)
		if (size.index < shape->rank && size.value != shape->dims[size.index])
			proto_fail(
			    literal->file, NULL,
			    "a literal of the shape %s is smaller than its bound, which hlosh does not read",
			    hlo_shape_text(shape));
	if (shape->type == HLO_PRED_TYPE ||
	    (hlo_type_is_integer(shape->type) && hlo_types[shape->type].bits > 16))
		return read_varints(literal, shape, types[row].field);
	g_autoptr(GString) joined = g_string_new(NULL);
	PROTO_EACH (part, literal, types[row].field)
		g_string_append_len(joined, part.field.bytes.at, (gssize)part.field.bytes.n);
	return proto_raw_array(literal->file, shape, &(HloText){ joined->str, joined->len }, false);
}

HloValue *
proto_literal(const Proto *outer, HloText bytes)
{
	Proto literal;
	proto_open_within(&literal, outer, bytes);
	const HloShape *shape = proto_shape(&literal, proto_bytes(&literal, LITERAL_SHAPE));
	if (!shape || hlo_shape_is_array(shape))
		return shape ? read_array(&literal, shape) : NULL;
	if (!hlo_shape_is_tuple(shape))
		return hlo_value_zeros(hlo_shape_scalar(HLO_TOKEN_TYPE));
	g_autoptr(GPtrArray) elements = hlo_value_list_new();
	g_autoptr(GPtrArray) shapes = g_ptr_array_new();
	PROTO_EACH (item, &literal, LITERAL_ELEMENTS) {
		HloValue *element = proto_literal(&literal, item.field.bytes);
		if (!element)
			return NULL;
		g_ptr_array_add(elements, element);
		g_ptr_array_add(shapes, (void *)element->shape);
	}
	shape = elements->len == shape->n_elements
	            ? hlo_shape_tuple((const HloShape *const *)shapes->pdata, shapes->len)
	            : NULL;
	if (!shape) {
		proto_fail(literal.file, NULL, "a literal of a tuple lacks its elements");
		return NULL;
	}
	HloValue *tuple = hlo_value_new(shape);
	for (guint i = 0; i < elements->len; i++)
		tuple->elements[i] = hlo_value_ref(elements->pdata[i]);
	return tuple;
}
