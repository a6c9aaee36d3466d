#include "ir/devices/collective.h"

#include "tests/support/test.h"

/* A module whose root `c` is the given collective of `p`. */
static HloModule *
module_with(const char *header, const char *collective)
{
	g_autofree char *text = g_strdup_printf(
	    "HloModule m%s\nENTRY e {\n p = f32[4] parameter(0)\n c = f32[4] %s\n}", header, collective);
	return test_module(text);
}

#define GATHER "all-gather(p), dimensions={0}, "
#define GLOBAL "channel_id=1, use_global_device_ids=true, "

static void
assert_counts(const char *header, const char *collective, int64_t replicas, const char *expected)
{
	g_autoptr(HloModule) module = module_with(header, collective);
	HloDevices devices;
	g_assert_true(hlo_module_devices(module, replicas, 0, &devices, NULL));
	g_autofree char *found =
	    g_strdup_printf("%" PRId64 " %s, %" PRId64 " %s", devices.replicas.n,
	                    hlo_count_origin_name(devices.replicas.origin), devices.partitions.n,
	                    hlo_count_origin_name(devices.partitions.origin));
	g_assert_cmpstr(found, ==, expected);
}

TEST(collective, counts_and_their_origins)
{
	assert_counts("", "negate(p)", 0, "1 unknown, 1 unknown");
	assert_counts("", "negate(p)", 3, "3 setting, 1 unknown");
	assert_counts(", replica_count=4", "negate(p)", 3, "4 header, 1 implied");
	assert_counts("", GATHER "replica_groups={{0,1},{2,3}}", 0, "4 groups, 1 unknown");
	assert_counts("", GATHER GLOBAL "replica_groups=[2,4]<=[8]", 0, "1 implied, 8 groups");
	assert_counts("", GATHER GLOBAL "replica_groups=[2,4]<=[8]", 2, "2 setting, 4 groups");
	assert_counts(", num_partitions=2", GATHER GLOBAL "replica_groups=[2,4]<=[8]", 0,
	              "4 groups, 2 header");
	assert_counts("", "collective-permute(p), source_target_pairs={{0,2}}", 0, "3 largest id, 1 unknown");
}

TEST(collective, too_many_devices_are_refused)
{
	g_autoptr(HloModule) module = module_with(", replica_count=4096, num_partitions=4096", "negate(p)");
	g_autoptr(GError) error = NULL;
	HloDevices devices;
	g_assert_false(hlo_module_devices(module, 0, 0, &devices, &error));
	assert_contains(error->message, "past the limit");
}

/* On 2 replicas of 2 partitions: the sets as "0 2|1 3", or the error. */
static void
assert_sets(const char *collective, const char *expected)
{
	g_autoptr(HloModule) module = module_with(", replica_count=2, num_partitions=2", collective);
	g_autoptr(GError) error = NULL;
	HloDevices devices;
	g_assert_true(hlo_module_devices(module, 0, 0, &devices, NULL));
	g_autoptr(HloDeviceSets) sets = hlo_collective_sets(module->entry->root, &devices, &error);
	if (!sets) {
		assert_contains(error->message, ":4:2: %c ");
		assert_contains(error->message, expected);
		return;
	}
	g_autoptr(GString) text = g_string_new(NULL);
	for (size_t set = 0; set < sets->n_sets; set++)
		for (size_t i = 0; i < hlo_device_set_size(sets, set); i++)
			g_string_append_printf(text, "%s%d",
			                       i     ? " "
			                       : set ? "|"
			                             : "",
			                       hlo_device_set_members(sets, set)[i]);
	g_assert_cmpstr(text->str, ==, expected);
}

TEST(collective, all_four_modes)
{
	assert_sets(GATHER "replica_groups={{1,0}}", "2 0|3 1");
	assert_sets("all-to-all(p), dimensions={0}, channel_id=1, replica_groups={}", "0 1|2 3");
	assert_sets(GATHER "channel_id=1, replica_groups={{1,0}}", "2 3 0 1");
	assert_sets(GATHER GLOBAL "replica_groups={{0,3},{2,1}}", "0 3|2 1");
}

TEST(collective, bad_groups_name_the_instruction)
{
	assert_sets(GATHER "replica_groups={{0,1},{1}}", "replica 1 twice");
	assert_sets(GATHER "replica_groups={{0}}", "leaves out replica 1");
	assert_sets(GATHER "replica_groups={{0,1,2}}", "names replica 2");
	assert_sets(GATHER GLOBAL "replica_groups={}", "no replica_groups");
	assert_sets(GATHER "use_global_device_ids=true, replica_groups={{0,1}}", "no channel_id");
	assert_sets("collective-permute(p), source_target_pairs={{0,1},{1,1}}", "twice as a target");
}
