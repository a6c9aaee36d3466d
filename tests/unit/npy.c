#include "ir/eval/npy.h"

#include "ir/eval/summary.h"
#include "ir/text/read.h"
#include "tests/support/test.h"

/* Writes a file as numpy.save would, and reads it as `shape`. Gives the excerpt or the error. */
static char *
read_as(const char *header, const void *data, size_t size, const char *shape)
{
	g_autoptr(GString) file = g_string_new_len("\x93NUMPY\1\0", 8);
	g_string_append_c(g_string_append_c(file, (char)strlen(header)), '\0');
	g_string_append_len(g_string_append(file, header), data, (gssize)size);
	g_autofree char *path = g_build_filename(test_folder(), "a.npy", NULL);
	g_assert_true(g_file_set_contents(path, file->str, (gssize)file->len, NULL));

	g_autoptr(GError) error = NULL;
	g_autoptr(HloValue) value = hlo_npy_read(path, hlo_read_shape(shape, NULL), &error);
	GString *text = g_string_new(error ? error->message : "");
	if (value)
		hlo_value_append_excerpt(text, value);
	return g_string_free(text, FALSE);
}

TEST(npy, orders_and_types)
{
	const double columns[] = { 1, 4, 2, 5, 3, 6 };
	const uint16_t raw[] = { 0x3f80, 0xc000 };
	g_autofree char *turned = read_as("{'descr': '<f8', 'fortran_order': True, 'shape': (2, 3), }\n",
	                                  columns, sizeof columns, "f32[2,3]");
	g_autofree char *bfloat = read_as("{'descr': '<V2', 'fortran_order': False, 'shape': (2,), }\n", raw,
	                                  sizeof raw, "bf16[2]");
	g_autofree char *lossy = read_as("{'descr': '<f8', 'fortran_order': False, 'shape': (), }\n", columns,
	                                 sizeof columns, "s32[]");
	g_autofree char *pickled =
	    read_as("{'descr': '|O', 'fortran_order': False, 'shape': (), }\n", raw, sizeof raw, "f32[]");
	g_assert_cmpstr(turned, ==, "{{1, 2, 3}, {4, 5, 6}}");
	g_assert_cmpstr(bfloat, ==, "{1, -2}");
	assert_contains(lossy, "cannot become s32");
	assert_contains(pickled, "cannot become f32");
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
