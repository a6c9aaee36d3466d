#include "passes/replication/analysis.h"
#include "passes/replication/causes.h"
#include "tests/support/random_program.h"
#include "tests/support/test.h"

#define REDUCERS                                                                                             \
	"sum { x = u32[] parameter(0)\n y = u32[] parameter(1)\n ROOT s = u32[] add(x, y) }\n"               \
	"most { x = u32[] parameter(0)\n y = u32[] parameter(1)\n ROOT s = u32[] maximum(x, y) }\n"          \
	"salted { x = u32[] parameter(0)\n y = u32[] parameter(1)\n r = u32[] replica-id()\n"                \
	" ROOT s = u32[] add(x, r) }\n"

#define VALUES                                                                                               \
	"id = u32[] replica-id()\n pid = u32[] partition-id()\n two = u32[] constant(2)\n"                   \
	"half = u32[] divide(id, two)\n pair = u32[2] broadcast(half), dimensions={}\n"                      \
	"same = u32[2] constant({1, 2})\n own = u32[2] broadcast(id), dimensions={}\n"

#define PAIRS "replica_groups={{0,1},{2,3}}"

static Replication *
analyse(const HloModule *module)
{
	g_autoptr(GError) error = NULL;
	static HloMesh mesh;
	ReplicationOptions options = { .mesh = hlo_module_named_mesh(module, NULL, &mesh) ? &mesh : NULL };
	Replication *analysis = replication_analyse(module, &options, &error);
	g_assert_no_error(error);
	return analysis;
}

/* The state of the last of `lines`, along the default axis. */
static void
assert_state_on(const char *header, const char *lines, const char *expected)
{
	g_autofree char *text =
	    g_strdup_printf("HloModule m%s\n" REDUCERS "ENTRY e {\n" VALUES "%s\n}", header, lines);
	g_autoptr(HloModule) module = test_module(text);
	g_autoptr(Replication) analysis = analyse(module);
	const Agreement *state =
	    replication_instr_state(analysis, replication_default_axis(analysis), module->entry->root);
	g_assert_cmpstr(replication_state_text(analysis, state), ==, expected);
}

static void
assert_state(const char *lines, const char *expected)
{
	assert_state_on(", replica_count=4", lines, expected);
}

TEST(replication, integers_from_device_ids)
{
	assert_state("v = u32[] remainder(id, two)", "partial [2,2]<=[2,2]T(1,0)");
	assert_state("v = u32[] subtract(id, id)", "replicated");
	assert_state("v = pred[] compare(id, two), direction=GT", "partial {{0,1,2},{3}}");
	assert_state(
	    "t = s32[4] constant({5, 6, 6, 5})\n v = s32[1] dynamic-slice(t, id), dynamic_slice_sizes={1}",
	    "partial {{0,3},{1,2}}");
	assert_state("t = s32[4] constant({...})\n v = s32[1] dynamic-slice(t, id), dynamic_slice_sizes={1}",
	             "unique");
	assert_state("v = u32[] divide(id, half)", "unique");
}

TEST(replication, an_unknown_count_is_several)
{
	assert_state_on("", "v = u32[] copy(half)", "unique");
	assert_state_on("", "v = u32[] parameter(0)", "unique");
	assert_state_on(", replica_count=1", "v = u32[] parameter(0)", "replicated");
}

TEST(replication, collectives)
{
	assert_state("v = u32[2] all-reduce(pair), replica_groups={{0,2},{1,3}}, to_apply=sum", "replicated");
	assert_state("v = u32[2] all-reduce(same), replica_groups={{0},{1,2,3}}, to_apply=most",
	             "replicated");
	assert_state("v = u32[2] all-reduce(same), replica_groups={}, to_apply=salted", "unique");
	assert_state("v = u32[4] all-gather(pair), replica_groups={{0,2},{3,1}}, dimensions={0}",
	             "partial [2,2]<=[2,2]T(1,0)");
	assert_state("v = u32[1] reduce-scatter(same), " PAIRS ", dimensions={0}, to_apply=sum",
	             "partial [2,2]<=[2,2]T(1,0)");
	assert_state("v = u32[2] all-to-all(same), " PAIRS ", dimensions={0}", "partial [2,2]<=[2,2]T(1,0)");
	assert_state("v = u32[2] collective-permute(same), source_target_pairs={{0,1}}",
	             "partial {{0,2,3},{1}}");
	assert_state("v = u32[2] collective-broadcast(own), " PAIRS, "partial [2,2]<=[4]");
	assert_state("t = (u32[2], u32[2]) all-reduce(own, same), " PAIRS ", to_apply=sum\n"
	             "v = u32[2] get-tuple-element(t), index=1",
	             "replicated");
	assert_state("t = (u32[2], u32[4]) all-gather-start(own), " PAIRS
	             ", dimensions={0}\n v = u32[4] all-gather-done(t)",
	             "partial [2,2]<=[4]");
}

TEST(replication, what_is_not_known_is_unique)
{
	assert_state("v = u32[2] custom-call(same), custom_call_target=\"f\"", "unique");
	assert_state("v = u32[2] custom-call(same), custom_call_target=\"Sharding\"", "replicated");
	assert_state("v = u32[2] next-years-op(same)", "unique");
	assert_state("v = u32[2] negate(same), next_years=1", "unique");
	assert_state("v = u32[] reduce(same, two), dimensions={0}, to_apply=salted", "unique");
	assert_state("v = u32[2] get-tuple-element(same), index=3", "unique");
}

TEST(replication, shardings_and_meshes)
{
	const char *header = ", num_partitions=8";
	assert_state_on(
	    header, "v = f32[8] parameter(0), sharding={devices=[4,2]<=[2,4]T(1,0) last_tile_dim_replicate}",
	    "partial [4,2]<=[2,4]T(1,0)");
	assert_state_on(header,
	                "v = f32[8] parameter(0), sharding={replicated}, parameter_replication={false}",
	                "unique");
	assert_state_on(header, "v = f32[8] parameter(0), sharding={mesh['x'=2,'y'=4], [{'x'}]}",
	                "partial along 'y'");
	assert_state_on(header,
	                "v = f32[8] parameter(0), sharding={mesh['axis_0'=2,'axis_1'=4], [{'axis_0'}]}",
	                "partial [2,4]<=[8]");
	assert_state_on(", num_partitions=8192",
	                "v = u32[] all-reduce(pid), channel_id=1, use_global_device_ids=true, to_apply=sum, "
	                "replica_groups=[512,16]<=[64,16,8]T(0,2,1)",
	                "partial [512,16]<=[64,16,8]T(0,2,1)");
}

static bool
is_partitioned(const char *header, const char *last_line)
{
	g_autofree char *text =
	    g_strdup_printf("HloModule m, num_partitions=2%s\nENTRY e {\n p = f32[4] parameter(0)\n"
	                    "c = f32[4] copy(p), sharding={devices=[2]<=[2]}\n%s\n}",
	                    header, last_line);
	g_autoptr(HloModule) module = test_module(text);
	g_autoptr(Replication) analysis = analyse(module);
	return !replication_unpartitioned(analysis);
}

TEST(replication, a_stray_sharding_does_not_undo_partitioning)
{
	g_assert_false(is_partitioned("", "r = f32[4] negate(c)"));
	g_assert_true(is_partitioned(", is_scheduled=true", "r = f32[4] negate(c)"));
	g_assert_true(is_partitioned("", "r = f32[4] all-to-all(c), channel_id=1, dimensions={0}"));
	g_assert_false(is_partitioned("", "a = f32[4] all-to-all(c), channel_id=1, dimensions={0}\n"
	                                  "r = f32[4] custom-call(a), custom_call_target=\"Sharding\""));
}

/* Each body rotates its state, and runs the next loop on it. */
static char *
nested_loops(int depth)
{
	const char *state = "(u32[], u32[], u32[])";
	GString *text = g_string_new("HloModule m, replica_count=4\n");
	g_string_append_printf(text, "test { s = %s parameter(0)\n ROOT more = pred[] constant(true) }\n",
	                       state);
	for (int level = 0; level < depth; level++) {
		g_string_append_printf(text, "body%d {\n s = %s parameter(0)\n", level, state);
		if (level)
			g_string_append_printf(text, "t = %s while(s), condition=test, body=body%d\n", state,
			                       level - 1);
		else
			g_string_append_printf(text, "t = %s copy(s)\n", state);
		g_string_append_printf(
		    text,
		    "a = u32[] get-tuple-element(t), index=0\n b = u32[] get-tuple-element(t), index=1\n"
		    "id = u32[] replica-id()\n ROOT r = %s tuple(id, a, b)\n}\n",
		    state);
	}
	g_string_append_printf(text,
	                       "ENTRY e {\n z = u32[] constant(0)\n s = %s tuple(z, z, z)\n"
	                       "ROOT loop = %s while(s), condition=test, body=body%d\n}\n",
	                       state, state, depth - 1);
	return g_string_free(text, FALSE);
}

TEST(replication, nested_loops_cost_one_change_a_value)
{
	g_autofree char *text = nested_loops(200);
	g_autoptr(HloModule) module = test_module(text);
	g_autoptr(Replication) analysis = analyse(module);
	g_assert_cmpint(replication_state(analysis, HLO_REPLICAS, module->entry->root, 2)->kind, ==, UNIQUE);
	g_assert_cmpuint(analysis->solution.n_changes - 1, <, analysis->flow.n_nodes);
}

TEST(replication, a_state_that_keeps_falling_becomes_unique)
{
	g_autoptr(GString) text =
	    g_string_new("HloModule m, replica_count=8192\n"
	                 "test { s = u32[] parameter(0)\n ROOT more = pred[] constant(true) }\n"
	                 "body { s = u32[] parameter(0)\n ROOT r = u32[] collective-permute(s), "
	                 "source_target_pairs={{0,1}");
	for (int id = 1; id < 8191; id++)
		g_string_append_printf(text, ",{%d,%d}", id, id + 1);
	g_string_append(
	    text,
	    "} }\nENTRY e { z = u32[] constant(1)\n ROOT loop = u32[] while(z), condition=test, body=body }");
	g_autoptr(HloModule) module = test_module(text->str);
	g_autoptr(Replication) analysis = analyse(module);
	g_assert_cmpint(replication_state(analysis, HLO_REPLICAS, module->entry->root, 0)->kind, ==, UNIQUE);
	g_assert_cmpuint(analysis->solution.n_changes - 1, <, 500);
}

static void
assert_explained(Replication *analysis, HloAxis axis, const HloInstr *instr, size_t leaf)
{
	const Agreement *state = replication_state(analysis, axis, instr, leaf);
	g_autoptr(GArray) chain = replication_causes(analysis, axis, instr, leaf);
	g_autoptr(GArray) supports = replication_supports(analysis, axis, instr, leaf);
	g_assert_cmpint(chain->len == 0, ==, state->kind == REPLICATED);
	g_assert_cmpint(supports->len == 0, ==, state->kind == UNIQUE || state->n_devices == 1);
	if (chain->len) {
		const char *source = fact_at(chain, chain->len - 1)->rule;
		g_assert_true(g_strv_contains(
		    (const char *[]){ "parameter", "device-id", "collective", NULL }, source));
	}
}

TEST(replication, every_state_of_a_random_program_is_explained)
{
	for (guint32 seed = 0; seed < 100; seed++) {
		g_autofree char *text = random_program(seed);
		g_autoptr(HloModule) module = test_module(text);
		g_autoptr(Replication) analysis = analyse(module);
		for (HloAxis axis = HLO_REPLICAS; axis <= HLO_PARTITIONS; axis++)
			for (size_t leaf = 0; leaf < module->entry->root->shape->n_leaves; leaf++)
				assert_explained(analysis, axis, module->entry->root, leaf);
	}
}
