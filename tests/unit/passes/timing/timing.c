/* From a profile's bytes to the times of a module, on each kind of device. */
#include "passes/timing/timing.h"

#include "tests/support/test.h"
#include "tests/support/xspace.h"

#define LARGE_ID UINT64_C(12190760917235803885)

static const char module_text[] = "HloModule m, is_scheduled=true\n"
                                  "body { p = f32[8] parameter(0)\n ROOT inner = f32[8] sine(p) }\n"
                                  "test { q = f32[8] parameter(0)\n ROOT go = pred[] constant(true) }\n"
                                  "ENTRY e {\n x = f32[8] parameter(0)\n"
                                  " start = (f32[8], f32[8], u32[]) copy-start(x)\n"
                                  " first = f32[8] negate(x)\n done = f32[8] copy-done(start)\n"
                                  " ROOT loop = f32[8] while(first), condition=test, body=body\n}\n";

typedef struct {
	HloModule *module;
	Timing *timing;
} TimedModule;

static void
timed_module_clear(TimedModule *timed)
{
	timing_free(timed->timing);
	hlo_module_unref(timed->module);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TimedModule, timed_module_clear)

static Profile *
read_start_of(const GString *bytes, size_t size, GError **error)
{
	g_autoptr(GBytes) copy = g_bytes_new(bytes->str, size);
	return profile_read(copy, "p", error);
}

static TimedModule
time_module(const GString *bytes)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Profile) profile = read_start_of(bytes, bytes->len, &error);
	g_assert_no_error(error);
	HloModule *module = test_module(module_text);
	g_autoptr(Costs) costs = costs_new(module, NULL, NULL);
	json_auto_t *summary = timing_summarize(profile, profile->programs->pdata[0], module);
	return (TimedModule){ module, timing_read(summary, module, costs) };
}

static InstrTime
time_named(TimedModule timed, const char *name)
{
	return timed.timing->by_id[test_instr(timed.module, name)->id];
}

static GString *
tpu_profile(void)
{
	const XStat *program = XSTATS({ "program_id", .number = LARGE_ID });
	XPlane *plane = xplane_new("/device:TPU:0"), *side = xplane_new("/device:TPU:0 SparseCore 0");
	xplane_line(plane, "XLA Modules", 7);
	xplane_event(plane, "m(12190760917235803885)", 0, 1000, NULL, NULL);
	xplane_line(plane, "XLA Ops", 7);
	xplane_event(plane, "%start = (f32[8]) copy-start(%x)", 0, 5, NULL, program);
	xplane_event(plane, "%first = f32[8] negate(%x)", 5, 95, NULL, program);
	xplane_event(plane, "%done = f32[8] copy-done(%start)", 100, 200, NULL, program);
	xplane_event(plane, "%loop = f32[8] while(%first)", 300, 650, NULL, program);
	for (int64_t trip = 0; trip < 3; trip++)
		xplane_event(plane, "%inner = f32[8] sine(%p)", 300 + 200 * trip, 200, NULL, program);
	xplane_line(plane, "Async XLA Ops", 7);
	xplane_event(plane, "%start = (f32[8]) copy-start(%x)", 0, 300, XSTATS({ "hlo_op", .text = "done" }),
	             program);
	xplane_line(side, "XLA Ops", 7);
	xplane_event(side, "%first = f32[8] negate(%x)", 0, 9999, NULL, program);
	GString *bytes = g_string_new(NULL);
	xplane_finish(plane, bytes);
	xplane_finish(side, bytes);
	return bytes;
}

TEST(timing, neither_a_loop_nor_a_transfer_counts_twice_on_the_tpu)
{
	g_autoptr(GString) bytes = tpu_profile();
	g_auto(TimedModule) timed = time_module(bytes);
	const Timing *timing = timed.timing;
	g_assert_cmpfloat(timing->step, ==, 1000);
	g_assert_cmpfloat(timing->sum, ==, 900);
	g_assert_cmpfloat(timing->parts[STEP_COMPUTING], ==, 695);
	g_assert_cmpfloat(timing->parts[STEP_COPIES], ==, 205);
	g_assert_cmpfloat(timing->parts[STEP_IDLE], ==, 100);
	g_assert_cmpfloat(time_named(timed, "loop").whole, ==, 650);
	g_assert_cmpfloat(time_named(timed, "loop").own, ==, 0);
	g_assert_cmpfloat(time_named(timed, "inner").occurrences, ==, 3);
	g_assert_cmpfloat(time_named(timed, "start").background, ==, 300);
	g_assert_cmpfloat(timing_of(timing, test_instr(timed.module, "start")), ==, 205);
	g_assert_cmpfloat(timing_of(timing, test_instr(timed.module, "x")), ==, 0);
}

TEST(timing, an_event_on_the_cpu_lasts_until_its_own_end)
{
	XPlane *plane = xplane_new("/host:CPU");
	xplane_line(plane, "client", 1);
	for (uint64_t device = 0; device < 2; device++)
		xplane_event(plane, "first", 0, 10,
		             XSTATS({ "hlo_op", .text = "first" }, { "program_id", .number = 4 },
		                    { "device_ordinal", .number = device }, { "_pt", .number = 15 },
		                    { "_p", .number = device }),
		             NULL);
	xplane_line(plane, "pool", 2);
	xplane_event(plane, "end: first", 0, 0, XSTATS({ "_ct", .number = 15 }, { "_c", .number = 1 }), NULL);
	xplane_event(plane, "end: first", 500, 0, XSTATS({ "_ct", .number = 14 }, { "_c", .number = 0 }),
	             NULL);
	xplane_event(plane, "end: first", 2000, 0, XSTATS({ "_ct", .number = 15 }, { "_c", .number = 0 }),
	             NULL);
	g_autoptr(GString) bytes = g_string_new(NULL);
	xplane_finish(plane, bytes);
	g_auto(TimedModule) timed = time_module(bytes);
	g_assert_cmpfloat(time_named(timed, "first").least, ==, 1000);
	g_assert_cmpfloat(time_named(timed, "first").most, ==, 3000);
	double usual;
	g_assert_cmpstr(timing_straggler(timed.timing, &usual)->name, ==, "CPU:0");
}

TEST(timing, an_event_on_the_cpu_ends_when_its_user_starts)
{
	XPlane *plane = xplane_new("/host:CPU");
	xplane_line(plane, "pool", 0);
	xplane_event(plane, "first", 0, 900,
	             XSTATS({ "hlo_op", .text = "first" }, { "program_id", .number = 4 }), NULL);
	xplane_event(plane, "loop", 100, 700,
	             XSTATS({ "hlo_op", .text = "loop" }, { "program_id", .number = 4 }), NULL);
	g_autoptr(GString) bytes = g_string_new(NULL);
	xplane_finish(plane, bytes);
	g_auto(TimedModule) timed = time_module(bytes);
	g_assert_cmpfloat(time_named(timed, "first").own, ==, 100);
	g_assert_cmpfloat(time_named(timed, "first").total, ==, 900);
}

TEST(timing, threads_that_share_a_run_count_once)
{
	XPlane *plane = xplane_new("/host:CPU");
	for (int64_t thread = 0; thread < 2; thread++) {
		xplane_line(plane, "pool", 0);
		xplane_event(plane, "first", 10 * thread, 500,
		             XSTATS({ "hlo_op", .text = "first" }, { "program_id", .number = 4 }), NULL);
	}
	g_autoptr(GString) bytes = g_string_new(NULL);
	xplane_finish(plane, bytes);
	g_auto(TimedModule) timed = time_module(bytes);
	g_assert_cmpfloat(time_named(timed, "first").own, ==, 510);
	g_assert_cmpfloat(time_named(timed, "first").runs, ==, 1);
	g_assert_cmpfloat(time_named(timed, "first").occurrences, ==, 2);
}

static void
add_kernel(XPlane *plane, const char *instr, int64_t start, int64_t duration)
{
	xplane_event(plane, "kernel", start, duration,
	             XSTATS({ "hlo_op", .text = instr }, { "program_id", .number = 4 }), NULL);
}

TEST(timing, steps_on_a_gpu_are_inferred_from_its_streams_alone)
{
	XPlane *host = xplane_new("/host:CPU"), *plane = xplane_new("/device:GPU:0");
	xplane_line(host, "thread", 0);
	add_kernel(host, "first", 0, 9999);
	xplane_line(plane, "Stream #1(Compute)", 0);
	for (int64_t start = 0; start < 4000; start += 1000) {
		add_kernel(plane, "first", start, 100);
		add_kernel(plane, "loop::inner", start + 100, 100);
		add_kernel(plane, "loop", start + 200, 10);
		add_kernel(plane, "inner", start + 300, 100);
	}
	xplane_line(plane, "XLA Ops", 0);
	add_kernel(plane, "first", 0, 100);
	g_autoptr(GString) bytes = g_string_new(NULL);
	xplane_finish(host, bytes);
	xplane_finish(plane, bytes);
	g_auto(TimedModule) timed = time_module(bytes);
	g_assert_true(timed.timing->steps_known);
	g_assert_cmpfloat(timed.timing->steps, ==, 4);
	g_assert_cmpfloat(timed.timing->step, ==, 400);
	g_assert_cmpfloat(timed.timing->between, ==, 600);
	g_assert_cmpfloat(time_named(timed, "first").own, ==, 100);
	g_assert_cmpfloat(time_named(timed, "loop").whole, ==, 210);
}

/* The wire format cannot tell a cut between two planes from an end. */
TEST(timing, a_profile_that_is_cut_within_a_plane_is_refused)
{
	g_autoptr(GString) bytes = tpu_profile();
	size_t n_read = 0;
	for (size_t size = 0; size < bytes->len; size++) {
		g_autoptr(GError) error = NULL;
		g_autoptr(Profile) profile = read_start_of(bytes, size, &error);
		n_read += profile != NULL;
		if (!profile && size > 20)
			g_assert_nonnull(strstr(error->message, "cut off"));
	}
	g_assert_cmpuint(n_read, ==, 1);
}

TEST(timing, a_damaged_summary_gives_no_times)
{
	g_autoptr(HloModule) module = test_module(module_text);
	g_autoptr(Costs) costs = costs_new(module, NULL, NULL);
	json_auto_t *summary = json_loads(
	    "{\"steps\": -1, \"kind\": 99, \"devices\": [1], \"instructions\": [[1], [\"x\"], 2]}", 0, NULL);
	g_autoptr(Timing) timing = timing_read(summary, module, costs);
	g_assert_cmpfloat(timing->sum, ==, 0);
	g_assert_cmpuint(timing->devices->len, ==, 0);
}
