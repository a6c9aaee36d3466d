#include "repl/model/pipeline.h"
#include "tests/support/test.h"

/* Plays a round of one pass whose result is `text`. */
static bool
play_round(Pipeline *pipeline, const char *text, GError **error)
{
	g_autoptr(HloModule) result = test_module(text);
	pipeline_started(pipeline, &(Trace){ .steps = &(TraceStep){ .mark = 1 }, .n_steps = 1 });
	g_assert_null(pipeline_next(pipeline));
	return pipeline_next_round(pipeline, result, error);
}

TEST(pipeline, reports_a_cycle_whatever_the_names)
{
	const char *first = "ENTRY e { x = f32[] parameter(0)\n ROOT a = f32[] abs(x) }";
	const char *second = "ENTRY e { x = f32[] parameter(0)\n ROOT b = f32[] negate(x) }";
	const char *third = "ENTRY e { x = f32[] parameter(0)\n ROOT c = f32[] abs(x) }";
	g_autoptr(HloModule) start = test_module(first);
	g_autoptr(Pipeline) pipeline = pipeline_new("dce", start, NULL);

	g_autoptr(GError) error = NULL;
	g_assert_true(play_round(pipeline, second, &error));
	g_assert_nonnull(pipeline_next(pipeline));
	g_assert_false(play_round(pipeline, third, &error));
	assert_contains(error->message, "after round 2 the module is as before round 1");
}
