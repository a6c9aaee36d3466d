#include "ir/eval/npy.h"

#include "ir/element.h"
#include "ir/intern.h"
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
} Header;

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
scan_header(const char *text, Header *header)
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
read_header(HloText file, Header *header)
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

/* NumPy saves bfloat16 and the 8-bit floats as raw bytes, `V2` and `V1`. */
static bool
stored_type(HloText dtype, HloType wanted, HloType *type)
{
	if (dtype.at[0] != BYTE_ORDER_MARK && dtype.at[0] != '|')
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(dtypes); i++) {
		*type = dtypes[i].type;
		if (strcmp(dtype.at + 1, dtypes[i].code) == 0)
			return hlo_type_is_complex(*type) == hlo_type_is_complex(wanted) &&
			       (hlo_types[*type].kind < HLO_CLASS_FLOAT ||
			        hlo_types[wanted].kind >= HLO_CLASS_FLOAT);
	}
	*type = wanted;
	return dtype.at[1] == 'V' && hlo_type_is_float(wanted) &&
	       g_ascii_strtoll(dtype.at + 2, NULL, 10) == hlo_types[wanted].bytes;
}

static size_t
column_major_position(const HloShape *shape, size_t position)
{
	size_t moved = 0;
	for (size_t d = shape->rank; d-- > 0; position /= (size_t)shape->dims[d])
		moved = moved * (size_t)shape->dims[d] + position % (size_t)shape->dims[d];
	return moved;
}

static void
copy_element(HloType to, void *out, size_t at, HloType from, const void *in, size_t source)
{
	size_t parts = hlo_type_is_complex(to) ? 2 : 1, width = (size_t)hlo_types[to].bytes;
	if (to == from && to != HLO_PRED_TYPE)
		memcpy((char *)out + at * width, (const char *)in + source * width, width);
	else if (hlo_types[to].kind < HLO_CLASS_FLOAT)
		hlo_element_set_int(to, out, at, hlo_element_int(from, in, source));
	else
		for (size_t part = 0; part < parts; part++)
			hlo_element_set_double(
			    hlo_component_type(to), out, at * parts + part,
			    hlo_element_double(hlo_component_type(from), in, source * parts + part));
}

static bool
check_header(const char *path, const Header *header, const HloShape *wanted, HloType *type, GError **error)
{
	g_autoptr(GString) sizes = g_string_new(NULL);
	hlo_ints_append(sizes, header->dims, ",");
	if (!hlo_shape_is_array(wanted) || wanted->dynamic ||
	    !hlo_ints_equal(header->dims, hlo_shape_dims(wanted)))
		return hlo_fail(error, "%s holds an array of [%s], but the parameter is %s", path, sizes->str,
		                hlo_shape_text(wanted->plain));
	return stored_type(header->dtype, wanted->type, type) ||
	       hlo_fail(error, "%s holds '%s', which cannot become %s; convert it with astype", path,
	                header->dtype.at, hlo_types[wanted->type].name);
}

HloValue *
hlo_npy_read(const char *path, const HloShape *wanted, GError **error)
{
	g_autoptr(GMappedFile) mapped = g_mapped_file_new(path, FALSE, error);
	if (!mapped)
		return NULL;
	HloText file = { g_mapped_file_get_contents(mapped), g_mapped_file_get_length(mapped) };
	Header header = { 0 };
	HloType type = wanted->type;
	size_t offset = read_header(file, &header);
	if (!offset)
		hlo_set_error(error, "%s is not a .npy file of one array; write it with numpy.save", path);
	if (!offset || !check_header(path, &header, wanted, &type, error))
		return NULL;
	size_t count = (size_t)wanted->count, width = (size_t)hlo_types[type].bytes;
	if ((file.n - offset) / width < count) {
		hlo_set_error(error, "%s is cut off; write it again", path);
		return NULL;
	}
	g_autofree void *aligned = g_memdup2(file.at + offset, count * width);
	HloValue *value = hlo_value_new(wanted->plain);
	for (size_t i = 0; i < count; i++)
		copy_element(wanted->type, value->data, i, type, aligned,
		             header.column_major ? column_major_position(wanted, i) : i);
	return value;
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

	g_string_set_size(out, offset + count * n_elements * width);
	for (size_t a = 0; a < count; a++)
		for (size_t i = 0; i < n_elements; i++)
			copy_element(dtypes[row].type, out->str + offset, a * n_elements + i, shape->type,
			             arrays[a]->data, i);
	return g_string_free_to_bytes(out);
}
