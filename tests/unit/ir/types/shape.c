#include "ir/text/read.h"
#include "tests/support/test.h"

static const HloShape *
shape(const char *text)
{
	g_autoptr(GError) error = NULL;
	const HloShape *read = hlo_read_shape(text, &error);
	g_assert_no_error(error);
	return read;
}

TEST(shape, spellings_come_back)
{
	static const char *const spellings[] = {
		"f32[]",
		"f32[]{:S(1)}",
		"pred[0,3]{0,1}",
		"f32[<=8,?]",
		"s4[8,256]{1,0:T(8,128)(2,1)E(4)S(1)}",
		"bf16[2,3,4]{2,1,0:T(*,2,2)L(4)#(u32)*(u64)SC(0:2,4)(1:3)M(8)}",
		"(f32[2]{0}, (s32[], token[]), (), opaque[])",
		"b(f32[8]{0})",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
		g_assert_cmpstr(hlo_shape_text(shape(spellings[i])), ==, spellings[i]);
}

TEST(shape, equal_shapes_are_one_pointer)
{
	g_assert_true(shape("f32[2,3]{1,0}") == shape("f32[ 2, /* c */ 3 ] { 1, 0 }"));
	g_assert_true(shape("f32[2]{0:D(C)}") == shape("f32[2]{0}"));
	g_assert_true(hlo_shape_equal_with_layout(shape("(f32[2,3])"), shape("(f32[2,3]{1,0})")));
	g_assert_false(hlo_shape_equal_with_layout(shape("f32[2,3]"), shape("f32[2,3]{0,1}")));
	g_assert_true(hlo_shape_compatible(shape("(f32[2,3])"), shape("(f32[2,3]{0,1:S(1)})")));
	g_assert_true(shape("f32[2,3]{0,1:S(1)}")->layout->bare == shape("s8[5,5]{0,1}")->layout);
}

TEST(shape, leaves_pass_over_empty_tuples)
{
	const HloShape *tuple = shape("((), f32[1], ((), s32[2], u8[3]), ())");
	int64_t index[HLO_MAX_NESTING];
	size_t first;
	g_assert_cmpuint(tuple->n_leaves, ==, 3);
	g_assert_cmpint(tuple->bytes, ==, 4 + 8 + 3);
	g_assert_true(hlo_shape_leaf(tuple, 0) == shape("f32[1]"));
	g_assert_cmpuint(hlo_shape_leaf_index(tuple, 2, index), ==, 2);
	g_assert_true(hlo_shape_at(tuple, (HloInts){ index, 2 }, &first) == shape("u8[3]"));
	g_assert_cmpuint(first, ==, 2);
	g_assert_null(hlo_shape_at(tuple, (HloInts){ (int64_t[]){ 1, 0 }, 2 }, NULL));
}

TEST(shape, tiles_pad)
{
	g_assert_cmpint(hlo_shape_padded_bytes(shape("f32[3,5]{1,0:T(2,2)}")), ==, 96);
	g_assert_cmpint(hlo_shape_padded_bytes(shape("u8[3,130]{0,1:T(8,128)}")), ==, 17408); /* 136 by 128 */
	g_assert_cmpint(hlo_shape_padded_bytes(shape("f32[]{:T(256)}")), ==, 1024);
	g_assert_cmpint(hlo_shape_padded_bytes(shape("u8[3,3,3]{2,1,0:T(*,2,2)}")), ==, 40);
	g_assert_cmpint(hlo_shape_padded_bytes(shape("s4[7]{0:E(4)}")), ==, 4);
	g_assert_cmpint(hlo_shape_padded_bytes(shape("(u8[5]{0:L(4)}, u8[1])")), ==, 9);
}

TEST(shape, impossible_ones_are_refused)
{
	static const char *const cases[][2] = {
		{ "f32[2,3]{0,0}", "each dimension once" },
		{ "f32[2,3]{0}", "does not fit" },
		{ "f33[2]", "expected a shape" },
		{ "f32[-1]", "a dimension's size" },
		{ "token[2]", "no dimensions" },
		{ "f32[4294967296,4294967296]", "limit" },
		{ "f32[99999999999999999999]", "64 bits" },
		{ "f32[2]{0:S(1)T(2)}", "in the order" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(GError) error = NULL;
		g_assert_null(hlo_read_shape(cases[i][0], &error));
		assert_contains(error ? error->message : NULL, cases[i][1]);
	}
}
