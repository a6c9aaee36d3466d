#include "tests/support/pass_test.h"

#define FOUR ", replica_count=4"

static Trace *
simplify(const char *header, const char *lines)
{
	g_autofree char *text = g_strdup_printf(
	    "HloModule m%s\n"
	    "sum { x = f32[] parameter(0)\n y = f32[] parameter(1)\n ROOT s = f32[] add(x, y) }\n"
	    "most { x = f32[] parameter(0)\n y = f32[] parameter(1)\n ROOT s = f32[] maximum(x, y) }\n"
	    "product { x = f32[] parameter(0)\n y = f32[] parameter(1)\n ROOT s = f32[] multiply(x, y) }\n"
	    "ENTRY e {\n same = f32[] parameter(0), parameter_replication={true}, sharding={replicated}\n"
	    " own = f32[] parameter(1)\n%s\n}",
	    header, lines);
	return test_run_pass("all-reduce-simplifier", text);
}

static void
assert_becomes(const char *header, const char *lines, const char *outline)
{
	g_autoptr(Trace) trace = simplify(header, lines);
	assert_outline(trace, "e", outline);
}

static void
assert_kept(const char *header, const char *lines, const char *words)
{
	g_autoptr(Trace) trace = simplify(header, lines);
	g_assert_cmpuint(trace->n_steps, ==, 0);
	assert_declined(trace, "r", words);
}

TEST(all_reduce_simplifier, replicated_operands)
{
	assert_becomes(FOUR, "r = f32[] all-reduce(same), replica_groups={}, to_apply=sum",
	               "same own constant multiply(same,constant)");
	assert_becomes("",
	               "r = f32[] all-reduce(same), replica_groups={}, to_apply=most\n n = f32[] negate(r)",
	               "same own n(same)");
	assert_becomes(", num_partitions=2",
	               "r = f32[] all-reduce(same), channel_id=1, replica_groups={{0}}, to_apply=most",
	               "same own");
	assert_becomes(FOUR,
	               "r = f32[] all-reduce-start(same), replica_groups={}, to_apply=most\n d = f32[] "
	               "all-reduce-done(r)",
	               "same own");
}

TEST(all_reduce_simplifier, groups_of_one_device)
{
	assert_becomes(", replica_count=2",
	               "r = f32[] all-reduce(own), replica_groups={{0},{1}}, to_apply=product", "same own");
	assert_becomes(", replica_count=1",
	               "w = f32[2] broadcast(own), dimensions={}\n r = f32[2] all-gather(w), dimensions={0}",
	               "same own w(own)");
}

TEST(all_reduce_simplifier, one_operand_of_a_tuple)
{
	assert_becomes(FOUR, "r = (f32[], f32[]) all-reduce(own, same), replica_groups={}, to_apply=most",
	               "same own r.1(own) tuple(r.1,same)");
}

TEST(all_reduce_simplifier, says_why_it_keeps_one)
{
	assert_kept(FOUR, "r = f32[] all-reduce(own), replica_groups={}, to_apply=sum", "%own is unique");
	assert_kept(FOUR, "r = f32[] all-reduce(same), replica_groups={{0},{1,2,3}}, to_apply=sum",
	            "differ in size");
	assert_kept(FOUR, "r = f32[] all-reduce(same), replica_groups={}, to_apply=product",
	            "not a plain add");
	assert_kept(FOUR, "r = f32[] all-reduce(same), channel_id=1, replica_groups={}, to_apply=sum",
	            "another module");
	assert_kept(FOUR,
	            "r = f32[] all-reduce(same), replica_groups={}, to_apply=sum, control-predecessors={own}",
	            "control");
	assert_kept("", "r = f32[] all-reduce(same), replica_groups={}, to_apply=sum", ":set replicas");
	assert_kept("",
	            "p = f32[] collective-permute(own), source_target_pairs={{0,1}}\n"
	            "r = f32[] all-reduce(same), replica_groups={}, to_apply=sum",
	            "a guess");
	assert_kept(", replica_count=257",
	            "b = bf16[] convert(same)\n r = bf16[] all-reduce(b), replica_groups={}, to_apply=sum",
	            "exactly 257");
	assert_kept(
	    ", replica_count=8",
	    "b = f8e5m2[] convert(same)\n r = f8e5m2[] all-reduce(b), replica_groups={}, to_apply=sum",
	    "too coarsely");
	assert_kept(FOUR,
	            "b = f64[] convert(same)\n r = f64[] all-reduce(b), replica_groups={}, to_apply=most",
	            "rounds f64 to f32");
}
