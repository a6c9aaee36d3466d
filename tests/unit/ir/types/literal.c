#include <math.h>

#include "ir/text/read.h"
#include "ir/text/scanner.h"
#include "ir/types/element.h"
#include "tests/support/test.h"

static HloLiteral *
read_literal(HloArena *arena, const char *shape, const char *text, GError **error)
{
	Scanner s = scanner_new(hlo_text(text), NULL, error);
	return scan_literal(&s, arena, hlo_read_shape(shape, NULL));
}

TEST(element, every_narrow_float_reads_back)
{
	for (HloType type = HLO_F4E2M1FN_TYPE; type <= HLO_BF16_TYPE; type++) {
		g_auto(HloArena) arena = { 0 };
		g_autofree char *shape = g_strconcat(hlo_types[type].name, "[]", NULL);
		for (uint64_t bits = 0; bits < UINT64_C(1) << hlo_types[type].bits; bits++) {
			char element[2];
			g_autoptr(GString) text = g_string_new(NULL);
			hlo_element_set_bits(type, element, 0, bits);
			hlo_element_append(text, type, element, 0);
			const HloLiteral *literal = read_literal(&arena, shape, text->str, NULL);
			g_assert_nonnull(literal);
			g_assert_cmphex(hlo_element_bits(type, literal->data, 0), ==, bits);
		}
	}
}

TEST(element, rounding_and_overflow)
{
	static const struct {
		HloType type;
		double value, rounded;
	} cases[] = {
		{ HLO_F16_TYPE, 2049, 2048 },
		{ HLO_F16_TYPE, 2051, 2052 },
		{ HLO_F16_TYPE, 65519, 65504 },
		{ HLO_F16_TYPE, 65520, INFINITY },
		{ HLO_F16_TYPE, 0x1p-25, 0 },
		{ HLO_F16_TYPE, 0x1.1p-25, 0x1p-24 },
		{ HLO_BF16_TYPE, 257, 256 },
		{ HLO_F8E4M3FN_TYPE, 464, 448 },
		{ HLO_F8E4M3FN_TYPE, 465, NAN },
		{ HLO_F8E4M3FNUZ_TYPE, 240, 240 },
		{ HLO_F8E4M3FNUZ_TYPE, 256, NAN },
		{ HLO_F8E4M3B11FNUZ_TYPE, 30, 30 },
		{ HLO_F8E5M2_TYPE, -1e6, -INFINITY },
		{ HLO_F4E2M1FN_TYPE, INFINITY, 6 },
		{ HLO_F4E2M1FN_TYPE, 2.5, 2 },
		{ HLO_F6E2M3FN_TYPE, -9, -7.5 },
		{ HLO_F8E8M0FNU_TYPE, 0, NAN },
		{ HLO_F8E8M0FNU_TYPE, 5, 4 },
		{ HLO_F8E8M0FNU_TYPE, 1e-60, 0x1p-127 },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		double found =
		    hlo_float_from_bits(cases[i].type, hlo_float_to_bits(cases[i].type, cases[i].value));
		if (isnan(cases[i].rounded))
			g_assert_true(isnan(found));
		else
			g_assert_cmpfloat(found, ==, cases[i].rounded);
	}
}

TEST(literal, prints_in_modern_spelling)
{
	static const char *const cases[][3] = {
		{ "f32[3]", "{ -0 /* c */ 1.50, nan(0x1), }", "{-0, 1.50, nan(0x1)}" },
		{ "f32[2]", "{+1, -0}", "{1, -0.0}" },
		{ "s4[2,1]", "{{-8},{7}}", "{ {-8}, {7} }" },
		{ "u64[]", "-1", "-1" },
		{ "f32[1000000000000,0]", "{ }", "{}" },
		{ "f32[2,0]", "{}", "{ {}, {} }" },
		{ "f32[0,2]", "{}", "{  }" },
		{ "s8[1,1,1,2]", "{{{{1,2}}}}", "{ { /*i0=0*/ { /*i1=0*/ { 1, 2 } } } }" },
		{ "c64[2]", "{(1,-inf),(2,3)}", "{(1, -inf), (2, 3)}" },
		{ "pred[4]", "{1001}", "{1, 0, 0, 1}" },
		{ "pred[]", "1", "true" },
		{ "f32[2]", "f32[2] {1,2}", "{1, 2}" },
		{ "(f32[2,1], s32[])", "(f32[2,1], s32[]) (f32[2,1] {{1},{2}}, 3)", "( { {1}, {2} }, 3 )" },
		{ "f32[3]", "{1: 2}", "{0, 2, 0}" },
		{ "s32[2,2]", "{[1, 0]: 5}", "{ { 0, 0 }, { 5, 0 } }" },
		{ "f32[1000000000000]", "{...}", "{...}" },
		{ "f32[1000000000000]", "0", "0" },
		{ "(f32[20], s32[])", "({...}, 3)", "( {...}, 3 )" },
		{ "(f32[], s32[])", "{...}", "{...}" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_auto(HloArena) arena = { 0 };
		g_autoptr(GError) error = NULL;
		const HloLiteral *literal = read_literal(&arena, cases[i][0], cases[i][1], &error);
		g_assert_no_error(error);
		g_autoptr(GString) text = g_string_new(NULL);
		hlo_literal_append(text, literal);
		g_assert_cmpstr(text->str, ==, cases[i][2]);
	}
}

TEST(literal, refuses_bad_values)
{
	static const char *const cases[][3] = {
		{ "s8[]", "128", "out of range" },
		{ "u32[]", "-1", "out of range" },
		{ "f16[]", "1e5", "out of range" },
		{ "s32[]", "1.0", "whole number" },
		{ "f32[]", "nan(0x0)", "NaN payload" },
		{ "f32[2]", "{1,2,3}", "too many" },
		{ "f32[1000000000000]", "{1}", "too few" },
		{ "f32[?]", "{1}", "no fixed size" },
		{ "f32[3]", "{3: 1}", "outside" },
		{ "f32[1000000000]", "{0: 1}", "at most" },
		{ "f32[2]", "{1,", "expected" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_auto(HloArena) arena = { 0 };
		g_autoptr(GError) error = NULL;
		g_assert_null(read_literal(&arena, cases[i][0], cases[i][1], &error));
		assert_contains(error->message, cases[i][2]);
	}
}

TEST(literal, equality_is_by_bits)
{
	g_auto(HloArena) arena = { 0 };
	const HloLiteral *zeros = hlo_literal_filled(&arena, hlo_read_shape("f32[2]{0}", NULL), 0);
	const HloLiteral *read = read_literal(&arena, "f32[2]", "{0, 0.0}", NULL);
	g_assert_true(hlo_literal_equal(zeros, read));
	g_assert_cmpuint(hlo_literal_hash(zeros), ==, hlo_literal_hash(read));
	g_assert_false(hlo_literal_equal(zeros, read_literal(&arena, "f32[2]", "{0, -0}", NULL)));
	g_assert_false(hlo_literal_equal(read_literal(&arena, "f32[2]", "{...}", NULL),
	                                 read_literal(&arena, "f32[2]", "{...}", NULL)));
}

TEST(literal, shapes_before_values)
{
	g_auto(HloArena) arena = { 0 };
	Scanner s = scanner_new(hlo_text("(f32[] 1, s32[1] {7}, (u8[1,2]{0,1} {{1,2}}))"), NULL, NULL);
	g_autoptr(GString) text = g_string_new(NULL);
	hlo_literal_append_shaped(text, scan_shaped_literal(&s, &arena));
	g_assert_cmpstr(text->str, ==, "( f32[] 1, s32[1]{0} {7}, ( u8[1,2]{1,0} { { 1, 2 } } ) )");
}
