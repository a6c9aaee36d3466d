#include "ir/eval/values/npy.h"

#include "ir/eval/values/summary.h"
#include "ir/text/read.h"
#include "tests/support/test.h"

typedef struct {
	const char *dtype, *sizes, *data;
	size_t n_bytes;
	const char *shape, *expected; /* the excerpt, or a part of the error */
} Case;

#define BYTES(text) text, sizeof(text) - 1

/* Makes the bytes that numpy.save would write, and reads them as the case's shape. */
static void
check_cases(const Case *cases, size_t count, const char *fortran_order)
{
	for (const Case *c = cases; c < cases + count; c++) {
		g_autofree char *header =
		    g_strdup_printf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", c->dtype,
		                    fortran_order, c->sizes);
		GString *file = g_string_new_len("\x93NUMPY\1\0", 8);
		g_string_append_c(g_string_append_c(file, (char)strlen(header)), '\0');
		g_string_append_len(g_string_append(file, header), c->data, (gssize)c->n_bytes);
		g_autoptr(GBytes) bytes = g_string_free_to_bytes(file);

		bool untyped = false;
		g_autoptr(GError) error = NULL;
		g_autoptr(HloValue) value =
		    hlo_npy_parse("a.npy", bytes, hlo_read_shape(c->shape, NULL), NULL, &untyped, &error);
		if (!value) {
			assert_contains(error->message, c->expected);
			continue;
		}
		g_autoptr(GString) text = g_string_new(NULL);
		hlo_value_append_excerpt(text, value);
		g_assert_cmpstr(text->str, ==, c->expected);
		g_assert_cmpint(untyped, ==, g_str_has_suffix(c->dtype, "V1"));
	}
}

TEST(npy, orders)
{
	static const Case columns[] = {
		{ "|i1", "2, 3", BYTES("\1\4\2\5\3\6"), "f32[2,3]", "{{1, 2, 3}, {4, 5, 6}}" },
		{ ">u2", "2, 1, 2", BYTES("\0\1\0\3\0\2\0\4"), "s32[2,1,2]", "{{{1, 2}}, {{3, 4}}}" },
	};
	static const Case bytes[] = {
		{ ">i4", "", BYTES("\xff\xff\xff\xfe"), "s32[]", "-2" },
		{ ">c8", "", BYTES("\x3f\x80\0\0\xc0\0\0\0"), "c128[]", "(1, -2)" },
		{ ">V2", "", BYTES("\x3f\x80"), "bf16[]", "1" },
	};
	check_cases(columns, G_N_ELEMENTS(columns), "True");
	check_cases(bytes, G_N_ELEMENTS(bytes), "False");
}

TEST(npy, bits_are_never_taken_for_another_type)
{
	static const Case cases[] = {
		{ "<V2", "2,", BYTES("\x80\x3f\0\xc0"), "bf16[2]", "{1, -2}" },
		{ "<V2", "2,", BYTES("\x80\x3f\0\xc0"), "f16[2]", "{1, -2}" },
		{ "<V2", "2,", BYTES("\x80\x3f\0\xc0"), "f32[2]", "{1, -2}" },
		{ "<f1", "2,", BYTES("\x3c\xc0"), "f8e5m2[2]", "{1, -2}" },
		{ "<f1", "2,", BYTES("\x3c\xc0"), "f8e4m3fn[2]", "{1, -2}" },
		{ "<V1", "2,", BYTES("\x38\xc0"), "f8e4m3fn[2]", "{1, -2}" },
		{ "<V1", "2,", BYTES("\x38\xc0"), "f8e5m2[2]", "cannot become f8e5m2" },
		{ "<V1", "2,", BYTES("\x38\xc0"), "f32[2]", "cannot become f32" },
		{ "<V1", "2,", BYTES("\x38\xc0"), "s8[2]", "cannot become s8" },
		{ "<V1", "2,", BYTES("\x38\xc0"), "f4e2m1fn[2]", "bytes that are not f4e2m1fn" },
		{ "<V1", "2,", BYTES("\x38\xc0"), "s4[2]", "bytes that are not s4" },
		{ "<V1", "3,", BYTES("\x01\x0e\xfe"), "s4[3]", "{1, -2, -2}" },
		{ "|V4", "", BYTES("\0\0\x80\x3f"), "f32[]", "cannot become f32" },
		{ "<u2", "", BYTES("\x80\x3f"), "bf16[]", "may be numbers or the bits of bf16" },
		{ "|O", "", BYTES("12345678"), "f32[]", "cannot become f32" },
	};
	check_cases(cases, G_N_ELEMENTS(cases), "False");
}

TEST(npy, what_does_not_fit_is_refused)
{
	static const Case cases[] = {
		{ "<i8", "1,", BYTES("\0\0\0\x80\0\0\0\0"), "s32[1]",
		  "2147483648 at [0], which does not fit s32" },
		{ "<i8", "", BYTES("\0\0\0\x80\xff\xff\xff\xff"), "s32[]", "-2147483648" },
		{ "<u8", "", BYTES("\0\0\0\0\0\0\0\x80"), "s64[]", "does not fit s64" },
		{ "|i1", "", BYTES("\xff"), "u64[]", "does not fit u64" },
		{ "|i1", "", BYTES("\x08"), "s4[]", "does not fit s4" },
		{ "|i1", "", BYTES("\x02"), "pred[]", "does not fit pred" },
		{ "<i4", "", BYTES("\0\0\1\0"), "f16[]", "65536, which does not fit f16" },
		{ "<i4", "", BYTES("\x01\x08\0\0"), "f16[]", "2048" },
		{ "<i4", "", BYTES("\x64\0\0\0"), "f4e2m1fn[]", "100, which does not fit" },
		{ "<f2", "", BYTES("\0\x7c"), "f8e4m3fn[]", "inf, which does not fit" },
		{ "<f2", "2,", BYTES("\0\x7c\0\x7e"), "bf16[2]", "{inf, nan}" },
		{ "<f2", "", BYTES("\0\x3c"), "s32[]", "cannot become s32" },
	};
	check_cases(cases, G_N_ELEMENTS(cases), "False");
}

TEST(npy, narrow_floats_are_saved_wide_and_devices_stacked)
{
	g_auto(HloArena) arena = { 0 };
	g_autoptr(HloValue) value =
	    hlo_value_of_literal(hlo_literal_filled(&arena, hlo_read_shape("bf16[3]", NULL), 1.5));
	g_autoptr(GBytes) bytes = hlo_npy_bytes((HloValue *[]){ value, value }, 2);
	size_t size;
	const char *file = g_bytes_get_data(bytes, &size);
	const float last = 1.5F;
	assert_contains(file + 10, "{'descr': '<f4', 'fortran_order': False, 'shape': (2,3,)}");
	g_assert_cmpuint(size % 64, ==, 6 * sizeof last);
	g_assert_cmpmem(file + size - sizeof last, sizeof last, &last, sizeof last);
}
