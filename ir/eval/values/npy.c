#include "ir/eval/values/npy.h"

#include <math.h>

#include "ir/base/intern.h"
#include "ir/eval/values/lane.h"
#include "ir/eval/values/strided.h"
#include "ir/eval/values/summary.h"
#include "ir/text/scanner.h"

static const char MAGIC[] = "\x93NUMPY";
enum { MAGIC_BYTES = 6, ALIGNMENT = 64 };

static const struct {
	const char *code;
	HloType type;
} dtypes[] = {
	{ "b1", HLO_PRED_TYPE }, { "i1", HLO_S8_TYPE },    { "i2", HLO_S16_TYPE }, { "i4", HLO_S32_TYPE },
	{ "i8", HLO_S64_TYPE },  { "u1", HLO_U8_TYPE },    { "u2", HLO_U16_TYPE }, { "u4", HLO_U32_TYPE },
	{ "u8", HLO_U64_TYPE },  { "f2", HLO_F16_TYPE },   { "f4", HLO_F32_TYPE }, { "f8", HLO_F64_TYPE },
	{ "c8", HLO_C64_TYPE },  { "c16", HLO_C128_TYPE },
};

static const char BYTE_ORDER_MARK = G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>';

typedef struct {
	HloText dtype;
	bool column_major;
	HloInts dims;
} NpyHeader;

static bool
scan_sizes(Scanner *s, HloInts *dims)
{
	int64_t sizes[HLO_MAX_RANK];
	size_t rank = 0;
	if (!scan_expect(s, '('))
		return false;
	for (; !scan_take(s, ')'); scan_take(s, ','))
		if (rank == HLO_MAX_RANK || !scan_int(s, &sizes[rank++]))
			return false;
	*dims = hlo_intern_ints((HloInts){ sizes, rank });
	return true;
}

/* A Python dictionary of three keys. */
static bool
scan_header(const char *text, NpyHeader *header)
{
	Scanner s = scanner_new(hlo_text(text), NULL, NULL);
	bool ok = scan_expect(&s, '{');
	for (HloText key; ok && !scan_take(&s, '}'); scan_take(&s, ',')) {
		if (!scan_string(&s, &key) || !scan_expect(&s, ':'))
			return false;
		if (hlo_text_is(key, "descr"))
			ok = scan_string(&s, &header->dtype);
		else if (hlo_text_is(key, "shape"))
			ok = scan_sizes(&s, &header->dims);
		else
			ok = (header->column_major = scan_take_word(&s, "True")) ||
			     scan_take_word(&s, "False");
	}
	return ok && header->dtype.n > 1;
}

/* Gives the offset of the data, or 0. */
static size_t
read_header(HloText file, NpyHeader *header)
{
	const unsigned char *bytes = (const unsigned char *)file.at;
	if (file.n < MAGIC_BYTES + 6 || memcmp(bytes, MAGIC, MAGIC_BYTES) != 0)
		return 0;
	size_t width = bytes[MAGIC_BYTES] == 1 ? 2 : 4, start = MAGIC_BYTES + 2 + width, length = 0;
	for (size_t i = width; i-- > 0;)
		length = length << 8 | bytes[MAGIC_BYTES + 2 + i];
	g_autofree char *text = length <= file.n - start ? g_strndup(file.at + start, length) : NULL;
	return text && scan_header(text, header) ? start + length : 0;
}

/* Its own type's row; or for a narrow type, that of the nearest wider one. */
static size_t
dtype_for(HloType type)
{
	if (hlo_type_is_float(type) && type != HLO_F16_TYPE && type != HLO_F64_TYPE)
		type = HLO_F32_TYPE;
	size_t row = 0;
	while (hlo_types[dtypes[row].type].kind != hlo_types[type].kind ||
	       hlo_types[dtypes[row].type].bytes != hlo_types[type].bytes)
		row++;
	return row;
}

/* Such a type comes from ml_dtypes. */
static bool
numpy_lacks(HloType type)
{
	return dtypes[dtype_for(type)].type != type;
}

/* ml_dtypes saves bfloat16 as `V2` and float8_e5m2 as `f1`. All of its other types are `V1`, so only the
 * parameter can tell which of them a file holds. */
static bool
stored_type(HloText dtype, HloType wanted, HloType *type)
{
	const char *code = dtype.at + 1;
	if (!strchr("<>|=", dtype.at[0]))
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(dtypes); i++) {
		*type = dtypes[i].type;
		if (strcmp(code, dtypes[i].code) == 0)
			return true;
	}
	if (strcmp(code, "V1") == 0) {
		*type = wanted;
		return numpy_lacks(wanted) && hlo_types[wanted].bytes == 1 && wanted != HLO_F8E5M2_TYPE;
	}
	*type = strcmp(code, "V2") == 0 ? HLO_BF16_TYPE : HLO_F8E5M2_TYPE;
	return *type == HLO_BF16_TYPE || strcmp(code, "f1") == 0;
}

static bool
converts(HloType from, HloType to)
{
	return hlo_type_is_complex(from) == hlo_type_is_complex(to) &&
	       (hlo_types[from].kind < HLO_CLASS_FLOAT || hlo_types[to].kind >= HLO_CLASS_FLOAT);
}

/* People save the floats that NumPy lacks as integers of the same width. */
static bool
may_be_bits(HloType from, HloType to)
{
	return hlo_type_is_integer(from) && hlo_type_is_float(to) && numpy_lacks(to) &&
	       hlo_types[from].bytes == hlo_types[to].bytes;
}

static bool
check_header(const char *name, const NpyHeader *header, const HloShape *wanted, const HloShape *whole,
             HloType *type, GError **error)
{
	g_autoptr(GString) sizes = g_string_new(NULL);
	hlo_ints_append(sizes, header->dims, ",");
	if (!hlo_shape_is_array(wanted) || wanted->dynamic ||
	    !hlo_ints_equal(header->dims, hlo_shape_dims(wanted)))
		return hlo_fail(
		    error, "%s holds an array of [%s], but the parameter is %s%s", name, sizes->str,
		    hlo_shape_text(wanted->plain),
		    whole ? hlo_intern_printf(" on each device, and %s in all", hlo_shape_text(whole)) : "");
	if (!stored_type(header->dtype, wanted->type, type) || !converts(*type, wanted->type))
		return hlo_fail(error, "%s holds '%s', which cannot become %s; convert it with astype", name,
		                header->dtype.at, hlo_types[wanted->type].name);
	return !may_be_bits(*type, wanted->type) ||
	       hlo_fail(error, "%s holds '%s', which may be numbers or the bits of %s; save it as float32",
	                name, header->dtype.at, hlo_types[wanted->type].name);
}

/* The file's elements, in row-major order and this machine's byte order. */
static HloValue *
stored_array(const char *data, const NpyHeader *header, const HloShape *shape)
{
	/* Column-major data is the row-major data of the transpose. */
	Dims order = { .n = shape->rank };
	for (size_t d = 0; d < order.n; d++)
		order.at[d] = (int64_t)(header->column_major ? order.n - 1 - d : d);
	g_autoptr(HloValue) array = hlo_value_new(shape_transposed(shape, dims_ints(&order)));
	bool swapped = header->dtype.at[0] == (BYTE_ORDER_MARK == '<' ? '>' : '<');
	size_t mirror = swapped ? (size_t)hlo_types[hlo_component_type(shape->type)].bytes - 1 : 0;
	for (size_t byte = 0; byte < (size_t)shape->bytes; byte++)
		((char *)array->data)[byte] = data[byte ^ mirror];
	return value_transposed(array, dims_ints(&order));
}

/* Extends the sign of narrow integers. False if a byte has bits that its narrow type has not. */
static bool
settle_narrow(HloValue *array)
{
	HloType type = array->shape->type;
	uint8_t *bytes = array->data;
	for (size_t i = 0; hlo_types[type].bits < 8 && i < (size_t)array->shape->count; i++) {
		uint8_t stored = bytes[i];
		if (!hlo_type_is_float(type))
			hlo_element_set_int(type, bytes, i, stored);
		if (stored >> hlo_types[type].bits && (hlo_type_is_float(type) || stored != bytes[i]))
			return false;
	}
	return true;
}

/* A float may be rounded, but it may not overflow. */
static bool
survives(const HloValue *stored, const HloValue *converted, size_t i)
{
	HloType from = hlo_component_type(stored->shape->type),
	        to = hlo_component_type(converted->shape->type);
	double given = hlo_element_double(from, stored->data, i),
	       now = hlo_element_double(to, converted->data, i);
	if (given == now)
		return true;
	if (!hlo_type_is_float(to))
		return false;
	if (!isfinite(given) || !isfinite(now))
		return isnan(given) && isnan(now);
	return fabs(given) < 1 || fabs(given - now) <= ldexp(fabs(given), -hlo_types[to].mantissa_bits - 1);
}

static bool
check_range(const char *name, const HloValue *stored, const HloValue *converted, GError **error)
{
	for (size_t i = 0; converted != stored && i < hlo_value_n_numbers(stored); i++) {
		if (survives(stored, converted, i))
			continue;
		size_t position = hlo_type_is_complex(stored->shape->type) ? i / 2 : i;
		g_autoptr(GString) element = g_string_new(NULL);
		hlo_element_append(element, stored->shape->type, stored->data, position);
		hlo_position_append(g_string_append(element, stored->shape->rank ? " at " : ""),
		                    stored->shape, position);
		return hlo_fail(error,
		                "%s holds %s, which does not fit %s; clip it, or convert it with astype",
		                name, element->str, hlo_types[converted->shape->type].name);
	}
	return true;
}

HloValue *
hlo_npy_parse(const char *name, GBytes *bytes, const HloShape *wanted, const HloShape *whole, bool *untyped,
              GError **error)
{
	HloText file = { g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes) };
	NpyHeader header = { 0 };
	HloType type = wanted->type;
	size_t offset = read_header(file, &header);
	if (!offset)
		hlo_set_error(error, "%s is not a .npy file of one array; write it with numpy.save", name);
	if (offset && whole && hlo_ints_equal(header.dims, hlo_shape_dims(whole)))
		wanted = whole;
	if (!offset || !check_header(name, &header, wanted, whole, &type, error))
		return NULL;
	if ((file.n - offset) / (size_t)hlo_types[type].bytes < (size_t)wanted->count)
		return hlo_fail_null(error, "%s is cut off; write it again", name);
	*untyped = strcmp(header.dtype.at + 1, "V1") == 0;
	g_autoptr(HloValue) stored =
	    stored_array(file.at + offset, &header, hlo_shape_array(type, header.dims));
	if (!settle_narrow(stored))
		return hlo_fail_null(error, "%s holds bytes that are not %s; convert it with astype", name,
		                     hlo_types[type].name);
	g_autoptr(HloValue) converted = value_converted(stored, wanted->type);
	return check_range(name, stored, converted, error) ? g_steal_pointer(&converted) : NULL;
}

GBytes *
hlo_npy_bytes(HloValue *const *arrays, size_t count)
{
	const HloShape *shape = arrays[0]->shape;
	size_t row = dtype_for(shape->type), width = (size_t)hlo_types[dtypes[row].type].bytes;
	GString *out = g_string_append_len(g_string_new(MAGIC), "\1\0\0\0", 4);
	size_t start = out->len;
	g_string_append_printf(out, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
	                       width > 1 ? BYTE_ORDER_MARK : '|', dtypes[row].code);
	if (count > 1)
		g_string_append_printf(out, "%zu,", count);
	for (size_t d = 0; d < shape->rank; d++)
		g_string_append_printf(out, "%" PRId64 ",", shape->dims[d]);
	g_string_append(out, ")}");
	g_string_append_printf(out, "%*s\n", (int)(ALIGNMENT - 1 - out->len % ALIGNMENT), "");
	size_t offset = out->len, n_elements = (size_t)shape->count;
	out->str[start - 2] = (char)((offset - start) & 0xff);
	out->str[start - 1] = (char)((offset - start) >> 8);

	for (size_t a = 0; a < count; a++) {
		g_autoptr(HloValue) wide = value_converted(arrays[a], dtypes[row].type);
		g_string_append_len(out, wide->data, (gssize)(n_elements * width));
	}
	return g_string_free_to_bytes(out);
}
