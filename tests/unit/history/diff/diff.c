/* Matching across fusions, calls and clones, and the links that follow from it. */
#include "history/diff/diff.h"
#include "history/diff/text_diff.h"
#include "history/lineage/links.h"
#include "ir/text/read.h"
#include "tests/support/test.h"

/* The links between two texts as "change from>to", with `?` if inferred. Parameters are left out. */
static void
assert_links(const char *before_text, const char *after_text, const char *expected)
{
	g_autoptr(HloModule) before = test_module(before_text);
	g_autoptr(HloModule) after = test_module(after_text);
	g_autoptr(Links) links = links_by_matching(before, after);
	g_autoptr(GString) found = g_string_new(NULL);
	for (guint i = 0; i < links->len; i++) {
		const Link *link = &g_array_index(links, Link, i);
		const HloInstr *instr = link->change == LINK_REMOVED ? instr_name_find(before, link->from)
		                                                     : instr_name_find(after, link->to);
		if (instr->op != HLO_PARAMETER)
			g_string_append_printf(
			    found, "%s%s %s>%s%s", found->len ? ", " : "", link_change_name(link->change),
			    link->from.instruction ? link->from.instruction : "",
			    link->to.instruction ? link->to.instruction : "", link->inferred ? "?" : "");
	}
	g_assert_cmpstr(found->str, ==, expected);
}

TEST(diff, twins_are_told_apart_inside_fusions)
{
	assert_links("ENTRY e { x = f32[2] parameter(0)  c1 = f32[2] copy(x)  c2 = f32[2] copy(x)"
	             " a = f32[2] sine(c1)  b = f32[2] cosine(c2)  ROOT t = (f32[2], f32[2]) tuple(a, b) }",
	             "f { p = f32[2] parameter(0)  c3 = f32[2] copy(p)  ROOT b1 = f32[2] cosine(c3) }"
	             "g { q = f32[2] parameter(0)  c4 = f32[2] copy(q)  ROOT a1 = f32[2] sine(c4) }"
	             "ENTRY e { x = f32[2] parameter(0)  u = f32[2] fusion(x), kind=kLoop, calls=g"
	             " v = f32[2] fusion(x), kind=kLoop, calls=f  ROOT t = (f32[2], f32[2]) tuple(u, v) }",
	             "fused c2>c3?, fused b>b1?, fused c1>c4?, fused a>a1?, created >u, created >v");
}

TEST(diff, a_fusion_with_several_outputs_may_hold_a_clone)
{
	assert_links(
	    "ENTRY e { x = f32[2] parameter(0)  n = f32[2] negate(x)  a = f32[2] sine(n)  b = f32[2] "
	    "cosine(x)"
	    " ROOT t = (f32[2], f32[2], f32[2]) tuple(a, b, n) }",
	    "f { p = f32[2] parameter(0)  n1 = f32[2] negate(p)  a1 = f32[2] sine(n1)  b1 = f32[2] cosine(p)"
	    " ROOT both = (f32[2], f32[2]) tuple(a1, b1) }"
	    "ENTRY e { x = f32[2] parameter(0)  n = f32[2] negate(x)  u = (f32[2], f32[2]) fusion(x), "
	    "kind=kLoop, calls=f"
	    " u0 = f32[2] get-tuple-element(u), index=0  u1 = f32[2] get-tuple-element(u), index=1"
	    " ROOT t = (f32[2], f32[2], f32[2]) tuple(u0, u1, n) }",
	    "cloned n>n1?, fused a>a1?, fused b>b1?, created >both?, created >u, created >u0, created >u1, "
	    "changed t>t");
}

TEST(diff, each_inlined_call_leads_to_the_callee)
{
	assert_links("f { p = f32[2] parameter(0)  ROOT s = f32[2] sine(p) }"
	             "ENTRY e { x = f32[2] parameter(0)  c1 = f32[2] call(x), to_apply=f  c2 = f32[2] "
	             "call(c1), to_apply=f"
	             " ROOT n = f32[2] negate(c2) }",
	             "ENTRY e { x = f32[2] parameter(0)  s1 = f32[2] sine(x)  s2 = f32[2] sine(s1)  ROOT n = "
	             "f32[2] negate(s2) }",
	             "inlined s>s1?, inlined s>s2?, removed c1>, removed c2>s2");
}

TEST(diff, a_copy_after_a_fused_copy_is_new)
{
#define FUSED_COPY                                                                                           \
	"f { p = f32[2] parameter(0)  ROOT c = f32[2] copy(p) }"                                             \
	"ENTRY e { x = f32[2] parameter(0)  u = f32[2] fusion(x), kind=kLoop, calls=f "
	assert_links(FUSED_COPY "ROOT n = f32[2] negate(u) }",
	             FUSED_COPY "d = f32[2] copy(u)  ROOT n = f32[2] negate(d) }", "created >d, changed n>n");
#undef FUSED_COPY
}

TEST(diff, elided_constants_and_metadata_are_no_difference)
{
	g_autoptr(HloModule) before =
	    test_module("ENTRY e { ROOT c = f32[99] constant({...}), metadata={op_name=\"a\"} }");
	g_autoptr(HloModule) after = test_module("ENTRY e { ROOT k = f32[99] constant({...}) }");
	g_autoptr(Diff) diff = diff_new(before, after);
	g_assert_true(diff_is_empty(diff));
}

TEST(diff, nested_calls_that_pass_a_value_on_end_quickly)
{
	g_autoptr(GString) nested = g_string_new("f0 { ROOT p = f32[] parameter(0) }\n");
	for (int i = 1; i <= 100; i++)
		g_string_append_printf(nested,
		                       "f%d { p = f32[] parameter(0)  a = f32[] call(p), to_apply=f%d  ROOT "
		                       "b = f32[] call(a), to_apply=f%d }\n",
		                       i, i - 1, i - 1);
	g_autoptr(HloModule) before = test_module(nested->str);
	g_autoptr(HloModule) after = test_module("e { p = f32[] parameter(0)  ROOT n = f32[] negate(p) }");
	g_autoptr(Diff) diff = diff_new(before, after);
	g_assert_cmpuint(diff->added->len, ==, 1);
}

static void
assert_text_diff(const char *before, const char *after, const char *expected)
{
	g_autoptr(GBytes) old = hlo_bytes_of(hlo_text(before));
	g_autoptr(GBytes) new = hlo_bytes_of(hlo_text(after));
	g_autoptr(GString) found = g_string_new(NULL);
	text_diff_append(found, old, new, NULL);
	g_assert_cmpstr(found->str, ==, expected);
}

TEST(diff, text_comes_in_unified_hunks)
{
	assert_text_diff("a\nb\n", "a\nb\n", "");
	assert_text_diff("", "a\n", "@@ -0,0 +1,1 @@\n+a\n");
	assert_text_diff("a\nb\nc\n", "c\na\nb",
	                 "@@ -1,3 +1,3 @@\n-a\n-b\n c\n+a\n+b\n\\ No newline at end of file\n");
	assert_text_diff("x\n1\n2\n3\n4\n5\n6\n7\ny\n", "1\n2\n3\n4\n5\n6\n7\n",
	                 "@@ -1,4 +1,3 @@\n-x\n 1\n 2\n 3\n@@ -6,4 +5,3 @@\n 5\n 6\n 7\n-y\n");
}
