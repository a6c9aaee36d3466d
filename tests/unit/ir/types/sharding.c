#include "ir/text/read.h"
#include "tests/support/test.h"

static const HloAttr *
attr(HloAttrKey key, const char *text)
{
	g_autoptr(GError) error = NULL;
	const HloAttr *read = hlo_read_attr(key, text, &error);
	g_assert_no_error(error);
	return read;
}

static const HloSharding *
sharding(const char *text)
{
	return attr(HLO_ATTR_SHARDING, text)->sharding;
}

TEST(groups, forms_expand)
{
	static const char *const cases[][2] = {
		{ "[3,2]<=[2,3]T(1,0)", "{{0,3},{1,4},{2,5}}" },
		{ "mesh['x'=2,'y'=3] {'x'}", "{{0,3},{1,4},{2,5}}" },
		{ "mesh['x'=8] {'x':(2)2}", "{{0,2},{1,3},{4,6},{5,7}}" },
		{ "mesh['x'=2,'o'=1,'y'=2] {'y','0'}", "{{0,2,1,3}}" },
		{ "mesh['x'=2,'y'=2], device_ids=(3,1,2,0) {'y'}", "{{3,1},{2,0}}" },
		{ "mesh['x'=2,'y'=2], device_ids=([2,2]T(1,0)) {'y'}", "{{0,2},{1,3}}" },
	};
	const HloGroups *uneven = attr(HLO_ATTR_REPLICA_GROUPS, "{ {0}, /* c */ {1, 2, 3} }")->groups;
	g_assert_cmpstr(uneven->text, ==, "{{0},{1,2,3}}");
	g_assert_cmpint(hlo_groups_member(uneven, 1, 2), ==, 3);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		const HloGroups *groups = attr(HLO_ATTR_REPLICA_GROUPS, cases[i][0])->groups;
		g_assert_cmpstr(groups->text, ==, cases[i][0]);
		g_assert_true(hlo_groups_equal(groups, attr(HLO_ATTR_REPLICA_GROUPS, cases[i][1])->groups));
		g_assert_false(hlo_groups_equal(groups, uneven));
	}
}

TEST(sharding, compares_by_meaning)
{
	static const struct {
		const char *a, *b;
		bool equal;
	} cases[] = {
		{ "{devices=[4,2]<=[2,4]T(1,0)}", "{devices=[4,2]0,4,1,5,2,6,3,7}", true },
		{ "{devices=[2,1]0,1}", "{devices=[2,1]1,0}", false },
		{ "{devices=[2,2]1,0,3,2 last_tile_dim_replicate}",
		  "{devices=[2,2]<=[4] last_tile_dims={replicated}}", true },
		{ "{devices=[1,2,2]0,2,1,3 last_tile_dims={replicated, manual}}",
		  "{devices=[1,2,2]<=[4] last_tile_dims={manual, replicated}}", true },
		{ "{devices=[1,4]<=[4] last_tile_dim_replicate}", "{replicated metadata={op_name=\"a\"}}",
		  true },
		{ "{mesh['x'=2,'y'=2], [{'y'}, {?}]}", "{devices=[2,1,2]0,2,1,3 last_tile_dim_replicate}",
		  true },
		{ "{mesh['x'=2] [{}], unreduced={'x'}}", "{unreduced}", true },
		{ "{mesh['x'=2], unreduced=max}", "{unreduced}", false },
		{ "{maximal_mesh[device_id=3]}", "{maximal device=3}", true },
		{ "{maximal device=2}", "{maximal device=3}", false },
		{ "{f32[2,3] devices=[2,1]0,1}", "{devices=[2,1]<=[2]}", true },
		{ "{replicated shard_as 1}", "{replicated}", false },
		{ "{{manual}, {manual}}", "{manual}", true },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		const HloSharding *a = sharding(cases[i].a);
		g_assert_cmpint(hlo_sharding_equal(a, sharding(cases[i].b)), ==, cases[i].equal);
		g_assert_true(sharding(a->text) == a);
	}
}

TEST(sharding, an_empty_tuple_takes_an_entry)
{
	const HloShape *shape = hlo_read_shape("((), f32[], (f32[], f32[]))", NULL);
	const HloSharding *whole = sharding("{{replicated}, {manual}, {maximal device=1}, {unknown}}");
	g_assert_cmpstr(hlo_sharding_leaf(whole, shape, 1)->text, ==, "{maximal device=1}");
	const HloSharding *elements[3];
	for (size_t i = 0; i < 3; i++)
		elements[i] = hlo_sharding_element(whole, shape, i);
	g_assert_cmpstr(elements[2]->text, ==, "{{maximal device=1}, {unknown}}");
	g_assert_true(hlo_sharding_tuple(shape, elements) == whole);
	g_assert_null(hlo_sharding_element(sharding("{{manual}}"), shape, 2));
}

TEST(sharding, refuses_bad_devices)
{
	static const char *const cases[][2] = {
		{ "{devices=[2,2]0,1,2}", "has 3 devices" },
		{ "{devices=[4]<=[2,2]}", "order of the axes" },
		{ "{devices=[4]<=[2,2]T(1,1)}", "list each once" },
		{ "{devices=[4294967296,4294967296]<=[1]}", "limit" },
		{ "{devices=[0]<=[0]}", "no devices" },
		{ "{maximal}", "device=" },
		{ "{mesh['x'=4], [{'y'}]}", "no such axis" },
		{ "{mesh['x'=4], [{'x'}, {'x':(2)2}]}", "overlap" },
		{ "{mesh['x'=4], [{'x':(3)2}]}", "no part" },
		{ "{{replicated}", "expected" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(GError) error = NULL;
		g_assert_null(hlo_read_attr(HLO_ATTR_SHARDING, cases[i][0], &error));
		assert_contains(error->message, cases[i][1]);
	}
}
