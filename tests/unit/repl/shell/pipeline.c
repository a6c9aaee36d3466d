#include "repl/shell/pipeline.h"
#include "tests/support/test.h"

/* Plays a round of one pass that changed the module from `before` to `after`. */
static bool
play_round(Pipeline *pipeline, const char *before, const char *after, GError **error)
{
	g_autoptr(HloModule) start = test_module(before);
	g_autoptr(HloModule) end = test_module(after);
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(Output) out = out_new(text, (OutputMode){ 0 });
	pipeline_will_start(pipeline, start);
	pipeline_started(pipeline, &(Trace){ .steps = &(TraceStep){ .mark = 1 }, .n_steps = 1 });
	return pipeline_finished(pipeline, end, out, error);
}

TEST(pipeline, reports_a_cycle_whatever_the_names)
{
	const char *first = "ENTRY e { x = f32[] parameter(0)\n ROOT a = f32[] abs(x) }";
	const char *second = "ENTRY e { x = f32[] parameter(0)\n ROOT b = f32[] negate(x) }";
	const char *third = "ENTRY e { x = f32[] parameter(0)\n ROOT c = f32[] abs(x) }";
	g_autoptr(Pipeline) pipeline = g_new0(Pipeline, 1);
	pipeline->passes = g_ptr_array_new();
	g_ptr_array_add(pipeline->passes, (Pass *)pass_find("dce", NULL));
	pipeline->fingerprints = g_array_new(FALSE, FALSE, sizeof(uint64_t));

	g_autoptr(GError) error = NULL;
	g_assert_true(play_round(pipeline, first, second, &error));
	g_assert_nonnull(pipeline_next(pipeline));
	g_assert_false(play_round(pipeline, second, third, &error));
	assert_contains(error->message, "after round 2 the module is as before round 1");
}
