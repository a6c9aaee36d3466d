#include "ir/text/read.h"
#include "tests/support/evaluate.h"
#include "tests/support/test.h"

/* Two replicas of two partitions, whose %x hold 0, 1, 10 and 11. */
static char *
on_four_devices(const char *body)
{
	g_autofree char *text = g_strconcat(
	    "HloModule m, replica_count=2, num_partitions=2\n"
	    "sum { a = u32[] parameter(0) b = u32[] parameter(1) r = add(a, b) }\n"
	    "summed { p = u32[1] parameter(0) total = u32[1] all-reduce(p), to_apply=sum }\n"
	    "also_summed { q = u32[1] parameter(0) same = u32[1] all-reduce(q), to_apply=sum }\n"
	    "kept { k = u32[1] parameter(0) }\n"
	    "ENTRY main { replica = replica-id() first = compare(replica, u32[] constant(0)), direction=EQ\n"
	    "x = u32[1] reshape(add(multiply(replica, u32[] constant(10)), partition-id()))\n"
	    "pair = concatenate(x, add(x, u32[1] constant({100}))), dimensions={0} go = after-all()\n",
	    body, "\n}", NULL);
	return test_evaluated(text, NULL);
}

#define ONE_TO_ZERO "channel_id=1, frontend_attributes={_xla_send_recv_source_target_pairs={{1,0}}} "
#define BOTH_WAYS "channel_id=1, frontend_attributes={_xla_send_recv_source_target_pairs={{1,0},{0,1}}} "

TEST(eval, collectives_in_every_mode)
{
	static const char *const cases[][2] = {
		{ "r = u32[1] all-reduce(x), to_apply=sum", "{10} | {12} | {10} | {12}" },
		{ "r = u32[1] all-reduce(x), channel_id=1, replica_groups={{0},{1}}, to_apply=sum",
		  "{1} | {1} | {21} | {21}" },
		{ "r = u32[2] all-gather(x), channel_id=1, replica_groups={{3,0},{1,2}}, "
		  "use_global_device_ids=true, dimensions={0}",
		  "{11, 0} | {1, 10} | {1, 10} | {11, 0}" },
		{ "r = u32[2] all-to-all(pair), channel_id=1, dimensions={0}",
		  "{0, 1} | {100, 101} | {10, 11} | {110, 111}" },
		{ "r = (u32[1], u32[1]) all-to-all(x, x), replica_groups={{1,0}}",
		  "( {10}, {0} ) | ( {11}, {1} ) | ( {10}, {0} ) | ( {11}, {1} )" },
		{ "r = u32[1] reduce-scatter(pair), dimensions={0}, to_apply=sum",
		  "{10} | {12} | {210} | {212}" },
		{ "r = u32[1] collective-permute(x), source_target_pairs={{1,0}}",
		  "{10} | {11} | {0} | {0}" },
		{ "r = u32[1] collective-broadcast(x), replica_groups={{1,0}}", "{10} | {11} | {10} | {11}" },
		{ "s = (u32[1], u32[2]) all-gather-start(x), dimensions={0} r = u32[2] all-gather-done(s)",
		  "{0, 10} | {1, 11} | {0, 10} | {1, 11}" },
		{ "s = (u32[1], u32[1], u32[], u32[]) collective-permute-start(x), channel_id=1, "
		  "source_target_pairs={{0,1},{1,0}} "
		  "r = u32[1] collective-permute-done(s)",
		  "{1} | {0} | {11} | {10}" },
		{ "s = ((u32[2]), u32[1]) reduce-scatter-start(pair), dimensions={0}, to_apply=sum r = "
		  "u32[1] reduce-scatter-done(s)",
		  "{10} | {12} | {210} | {212}" },
		{ "r = u32[3] ragged-all-to-all(pair, u32[3] constant({7, 7, 7}), s32[2] constant({1, 0}), "
		  "s32[2] constant({1, 0}), "
		  "u32[2] broadcast(replica), s32[2] constant({1, 1})), replica_groups={{0,1}}",
		  "{100, 110, 7} | {101, 111, 7} | {7, 7, 7} | {7, 7, 7}" },
		{ "r = conditional(first, x, x), true_computation=summed, false_computation=also_summed",
		  "{10} | {12} | {10} | {12}" },
		{ "in = (u32[1], u32[], token[]) recv(go), " ONE_TO_ZERO "out = send(x, go), " ONE_TO_ZERO
		  "sent = send-done(out), channel_id=1 got = (u32[1], token[]) recv-done(in), channel_id=1 "
		  "r = get-tuple-element(got), index=0",
		  "{1} | {0} | {11} | {0}" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *results = on_four_devices(cases[i][0]);
		g_assert_cmpstr(results, ==, cases[i][1]);
	}
}

TEST(eval, a_ragged_exchange_past_its_arrays_is_refused_even_where_the_end_overflows)
{
	g_autofree char *refusal = on_four_devices(
	    "far = s64[2] constant({4611686018427387904, 4611686018427387904}) "
	    "r = u32[3] ragged-all-to-all(pair, u32[3] constant({7, 7, 7}), far, far, far, far), "
	    "replica_groups={{0,1}}");
	assert_contains(refusal, "reach outside its arrays");
}

TEST(eval, a_deadlock_says_where_each_device_stands)
{
	g_autofree char *branches =
	    on_four_devices("r = conditional(first, x, x), true_computation=summed, false_computation=kept");
	assert_contains(branches, "replica 0 partition 1 waits at %total (all-reduce) in %summed");
	assert_contains(branches, "replica 1 partition 0 has finished");

	g_autofree char *sends =
	    on_four_devices("out = send(x, go), " BOTH_WAYS "sent = send-done(out), channel_id=1 "
	                    "in = (u32[1], u32[], token[]) recv(sent), " BOTH_WAYS
	                    "got = (u32[1], token[]) recv-done(in), channel_id=1");
	assert_contains(sends, "waits at %sent (send-done)");
}

TEST(eval, random_arguments_agree_where_they_are_said_to)
{
	static const char *const cases[][2] = {
		{ "", "abcdefgh" },
		{ ", parameter_replication={true}", "abcdabcd" },
		{ ", sharding={replicated}", "aaaaeeee" },
		{ ", sharding={devices=[2,2]0,2,1,3 last_tile_dim_replicate}", "ababefef" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *text = g_strdup_printf(
		    "HloModule m, replica_count=2, num_partitions=4 ENTRY e { p = f32[8] parameter(0)%s }",
		    cases[i][0]);
		g_autofree char *joined = test_evaluated(text, NULL);
		g_auto(GStrv) results = g_strsplit(joined, " | ", 0);
		for (size_t a = 0; a < 8; a++)
			for (size_t b = 0; b < a; b++)
				g_assert_cmpint(g_str_equal(results[a], results[b]), ==,
				                cases[i][1][a] == cases[i][1][b]);
	}
}

static const char counting[] =
    "more { a = s32[] parameter(0) c = compare(a, s32[] constant(50)), direction=LT }\n"
    "next { b = s32[] parameter(0) inner = add(b, s32[] constant(1)) }\n"
    "ENTRY e { loop = while(s32[] constant(0)), condition=more, body=next }";

TEST(eval, budgets)
{
	g_autofree char *whole = test_evaluated(counting, &(HloEvalOptions){ .budget.iterations = 50 });
	g_assert_cmpstr(whole, ==, "50");
	g_autofree char *endless = test_evaluated(counting, &(HloEvalOptions){ .budget.iterations = 49 });
	assert_contains(endless, "%loop: it is still running after 49 iterations");
	g_autofree char *laborious = test_evaluated(counting, &(HloEvalOptions){ .budget.work = 2000 });
	assert_contains(laborious, "too large");
	g_auto(GStrv) halves = g_strsplit(counting, "s32[] constant(50)", 2);
	g_autofree char *hidden = g_strjoinv("opt-barrier(s32[] constant(50))", halves);
	g_autofree char *uncounted = test_evaluated(hidden, &(HloEvalOptions){ .budget.work = 2000 });
	assert_contains(uncounted, "used up the budget");
	g_autofree char *large = test_evaluated("ENTRY e { p = f32[1048576,1048576] parameter(0) }", NULL);
	assert_contains(large, "too large");
}

TEST(eval, stops_when_interrupted)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(HloModule) module = test_module(counting);
	hlo_set_interrupted(true);
	g_assert_null(hlo_evaluate(module, &(HloEvalOptions){ 0 }, &error));
	hlo_set_interrupted(false);
	g_assert_error(error, HLO_ERROR, HLO_ERROR_INTERRUPTED);
}

TEST(eval, a_target_gives_its_first_value)
{
	g_autoptr(HloModule) module = test_module(counting);
	HloEvalOptions options = { .target = test_instr(module, "inner"), .budget.iterations = 2 };
	g_autoptr(HloEvaluation) evaluation = hlo_evaluate(module, &options, NULL);
	const HloValue *value = evaluation->results->pdata[0];
	g_assert_cmpint(*(const int32_t *)value->data, ==, 1);
}

TEST(eval, says_what_it_cannot_run)
{
	static const char *const cases[][2] = {
		{ "c = f32[20] constant({...})", "leaves out its value" },
		{ "c = f32[3] constant(0)", "{0, 0, 0}" },
		{ "c = f32[3] constant(2)", "write a broadcast" },
		{ "c = f32[] custom-call(), custom_call_target=\"mystery\"", "\"mystery\" is unknown" },
		{ "c = f32[] frobnicate()", "is unknown" },
		{ "z = f32[] constant(0) c = f32[2] rng(z, z), distribution=rng_uniform", "random" },
		{ "dead = f32[20] constant({...}) c = f32[] constant(7)", "7" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *text = g_strdup_printf("ENTRY e { %s }", cases[i][0]);
		g_autofree char *answer = test_evaluated(text, NULL);
		assert_contains(answer, cases[i][1]);
	}
}

TEST(eval, one_instruction_on_literals)
{
	g_autoptr(HloModule) module = test_module(counting);
	g_auto(HloArena) arena = { 0 };
	const HloLiteral *start = hlo_literal_filled(&arena, hlo_read_shape("s32[]", NULL), 60);
	const HloLiteral *end =
	    hlo_evaluate_instr(test_instr(module, "loop"), &start, (HloEvalBudget){ 0 }, &arena, NULL);
	g_assert_true(hlo_literal_equal(start, end));

	g_autoptr(HloModule) varying = test_module("ENTRY e { id = replica-id() }");
	g_autoptr(GError) error = NULL;
	g_assert_null(
	    hlo_evaluate_instr(test_instr(varying, "id"), NULL, (HloEvalBudget){ 0 }, &arena, &error));
	g_assert_error(error, HLO_ERROR, HLO_ERROR_UNDECIDED);
}
