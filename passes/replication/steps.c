/* The replication analysis played like a pass: a step for each state that falls. It edits nothing. */
#include "passes/replication/causes.h"
#include "passes/replication/input.h"

typedef struct {
	Replication *analysis;
	HloAxis axis;
} Playing;

static void
playing_free(void *state)
{
	replication_free(((Playing *)state)->analysis);
	g_free(state);
}

static bool
choose_axis(Rewrite *rw, Playing *playing, GError **error)
{
	const char *across = rewrite_input(rw, "across");
	playing->axis = replication_default_axis(playing->analysis);
	return !across || hlo_axis_from_name(across, &playing->axis, error);
}

static void
record_falls(Rewrite *rw, const Playing *playing)
{
	size_t n_falls = replication_n_falls(playing->analysis);
	g_autofree StepNumber *step_of = g_new0(StepNumber, n_falls + 1);
	for (size_t number = 1; number <= n_falls; number++) {
		ReplicationFall fall;
		if (replication_fall(playing->analysis, playing->axis, number, &fall))
			step_of[number] =
			    rewrite_event(rw, fall.rule, hlo_module_instr(rewrite_module(rw), fall.instr->id),
			                  step_of[fall.cause], number);
	}
}

static bool
play_replication(Rewrite *rw, GError **error)
{
	Replication *analysis = replication_for_pass(rw, error);
	if (!analysis)
		return false;
	Playing *playing = g_new0(Playing, 1);
	playing->analysis = analysis;
	Trace *trace = rewrite_trace(rw);
	trace->state = playing;
	trace->free_state = playing_free;
	if (!choose_axis(rw, playing, error))
		return false;
	record_falls(rw, playing);
	g_autoptr(GString) count = g_string_new(NULL);
	hlo_devices_append(count, replication_devices(analysis), playing->axis);
	rewrite_summary(rw, "%s across %s", trace->n_steps ? "a fixed point" : "all is replicated",
	                count->str);
	return true;
}

static void
describe_fall(const Trace *trace, const TraceStep *step, GString *out)
{
	const Playing *playing = trace->state;
	replication_append_fall(out, playing->analysis, playing->axis, step->detail);
}

const Pass pass_replication = {
	.name = "replication",
	.summary = "Play the replication analysis: each step lowers one state, and nothing is edited",
	.options = (const PassOption[]){ { "across", "replicas|partitions", "the axis whose states to show" },
	                                 { 0 } },
	.settings = replication_settings,
	.run = play_replication,
	.describe = describe_fall,
};
