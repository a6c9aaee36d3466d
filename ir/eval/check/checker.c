/* A check runs both modules on one set of arguments after another; each set is a trial. Where results
 * differ, the first module runs again with its rounding perturbed (jitter), which measures how much of the
 * difference rounding can explain. Coverage records what the trials reached, so that "same" is never said
 * of a branch that did not run. This file decides how many trials and jittered runs are worth the wait. */
#include "ir/eval/check/checker.h"

#include "ir/eval/machine/plan.h"
#include "ir/eval/values/lane.h"

/* Work is in the units of HloEvalBudget; a second is about 10^9 of them. */
enum {
	WORK_FOR_SPARE_TRIALS = 200 * 1000 * 1000, /* once nothing is left out */
	WORK_FOR_JITTER = 1000 * 1000 * 1000,      /* beyond the least number of runs */
	WORK_OF_A_LONGER_RUN = 20 * 1000 * 1000,   /* other arguments may make a loop endless */
	LEAST_JITTERED_RUNS = 4,
	MOST_JITTERED_RUNS = 24,
	MOST_FAILED_RUNS = 4,
	ELEMENTS_SAMPLED = 1 << 24,
};

typedef struct {
	const HloModule *before, *after;
	HloEvalOptions options;
	HloCounterpartOf match;
	void *data;
	Crossing *crossing; /* or NULL */
	InstrCounterpart *counterparts;
	CheckCoverage *coverage;
	size_t sample_size, n_failed;
	int64_t spent, usual_work;
	HloCheck check;
	char *doubt;     /* the first reason not to say "same"; coverage is asked last */
	GError *failure; /* of the latest run of the first module that did not end */
	GError **error;
} ModuleChecker;

static void
checker_clear(ModuleChecker *checker)
{
	g_free(checker->counterparts);
	coverage_free(checker->coverage);
	g_free(checker->doubt);
	g_clear_error(&checker->failure);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ModuleChecker, checker_clear)

static RunRecording *
run(ModuleChecker *checker, const HloModule *module, HloEvalOptions options, int64_t usual_work,
    GError **error)
{
	if (usual_work)
		options.budget.work = MIN(options.budget.work, 4 * usual_work + WORK_OF_A_LONGER_RUN);
	if (checker->crossing && module == checker->after)
		options = crossing_options(checker->crossing, options);
	RunRecording *recording = recording_new(module, options, checker->sample_size, error);
	if (recording && checker->crossing)
		crossing_trim_outputs(checker->crossing, recording->outputs, module == checker->before,
		                      recording->trimmed);
	checker->spent += recording ? recording->evaluation->work : usual_work + WORK_OF_A_LONGER_RUN;
	return recording;
}

static void
leave_undecided(ModuleChecker *checker, const HloInstr *part, const char *why)
{
	if (checker->doubt)
		return;
	checker->doubt = g_strdup(why);
	checker->check.unchecked = part;
}

/* False if it was Ctrl-C, which ends the check. */
static bool
unless_interrupted(ModuleChecker *checker, const GError *cause)
{
	if (cause->code == HLO_ERROR_INTERRUPTED)
		g_propagate_error(checker->error, g_error_copy(cause));
	return cause->code != HLO_ERROR_INTERRUPTED;
}

static bool
differ(ModuleChecker *checker, const Trial *trial, const char *how)
{
	checker->check.verdict = HLO_DIFFERENT;
	return hlo_fail(checker->error, "%s\n  on %s", how, trial_describe(trial));
}

static bool
has_floats(const HloModule *module)
{
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			if (hlo_shape_is_array(instr->shape) && is_inexact(instr->shape->type))
				return true;
	return false;
}

/* More jittered runs can only widen the tolerance, so this stops as soon as all values are close. */
static bool
measure_rounding(ModuleChecker *checker, HloEvalOptions options, RunComparison *comparison, size_t *n_runs)
{
	int64_t work = comparison->before->evaluation->work;
	int64_t most = CLAMP(WORK_FOR_JITTER / MAX(work, 1), LEAST_JITTERED_RUNS, MOST_JITTERED_RUNS);
	most = has_floats(checker->before) ? most : 1;
	for (options.jitter = 1; options.jitter <= (uint64_t)most && comparison->of_all > ARRAYS_CLOSE;
	     options.jitter++) {
		g_autoptr(GError) cause = NULL;
		g_autoptr(RunRecording) jittered = run(checker, checker->before, options, work, &cause);
		if (!jittered && !unless_interrupted(checker, cause))
			return false;
		if (jittered)
			run_comparison_add_jittered(comparison, jittered);
		*n_runs += jittered != NULL;
	}
	return true;
}

static bool
compare_runs(ModuleChecker *checker, const Trial *trial, HloEvalOptions options, const RunRecording *expected,
             const RunRecording *actual)
{
	g_autofree char *form = runs_differ_in_form(expected, actual);
	if (form)
		return differ(checker, trial, form);
	if (!checker->counterparts)
		checker->counterparts = counterparts_new(checker->after, checker->match, checker->data);
	g_auto(RunComparison) comparison = run_comparison_new(checker->after, checker->counterparts, expected,
	                                                      actual, trial_is_extreme(trial));
	g_autoptr(GString) how = g_string_new(NULL);
	bool unequal = comparison.of_outputs != ARRAYS_EQUAL;
	const HloInstr *edit = unequal ? run_comparison_only_edit(&comparison, how) : NULL;
	size_t n_jittered = 0;
	if (!edit && !measure_rounding(checker, options, &comparison, &n_jittered))
		return false;
	if (!edit && unequal)
		edit = run_comparison_only_edit(&comparison, how);

	Closeness closeness = comparison.of_outputs;
	if (edit || (closeness == ARRAYS_DIFFER && n_jittered)) {
		const HloInstr *culprit = edit ? edit : run_comparison_culprit(&comparison, how);
		g_autoptr(GString) text = g_string_new(NULL);
		if (culprit)
			g_string_printf(text, "%%%s is the first to go wrong\n  %s\n  ", culprit->name,
			                how->str);
		run_comparison_append_output(text, &comparison);
		checker->check.culprit = culprit;
		return differ(checker, trial, text->str);
	}
	if (closeness == ARRAYS_DIFFER) {
		run_comparison_append_output(how, &comparison);
		g_string_append(how, ", but a loop stops or not by rounding alone, so no tolerance is known");
		leave_undecided(checker, NULL, how->str);
		return true;
	}
	if (run_comparison_append_swamped(how, &comparison)) {
		g_string_append(
		    how,
		    "; the first module's rounding can explain that, but it is too much to call the same");
		leave_undecided(checker, NULL, how->str);
	}
	const HloInstr *hidden = run_comparison_hidden(&comparison, g_string_truncate(how, 0));
	if (hidden)
		leave_undecided(checker, hidden, how->str);
	coverage_add(checker->coverage, expected, actual, comparison.outputs);
	checker->check.rounded |= closeness != ARRAYS_EQUAL;
	checker->check.n_trials++;
	return true;
}

/* False once the check is over. */
static bool
run_trial(ModuleChecker *checker, const Trial *trial)
{
	HloEvalOptions options = checker->options;
	if (trial->kind != TRIAL_GIVEN) {
		options.arguments = NULL;
		options.make_argument = trial_argument;
		options.argument_data = trial;
	}
	g_autoptr(GError) cause = NULL;
	g_autoptr(RunRecording) expected =
	    run(checker, checker->before, options, checker->usual_work, &cause);
	/* The first module need not end on all arguments. */
	if (!expected) {
		checker->n_failed += checker->check.n_trials == 0;
		g_clear_error(&checker->failure);
		checker->failure = g_error_copy(cause);
		return unless_interrupted(checker, cause);
	}
	if (checker->check.n_trials == 0)
		checker->usual_work = MAX(checker->usual_work, expected->evaluation->work);
	HloDisagreement disagreement = expected->evaluation->disagreement;
	if (checker->crossing && disagreement.border && !trial_is_extreme(trial)) {
		checker->check.border = disagreement.border;
		return differ(checker, trial,
		              hlo_intern_printf("result %zu of the shard_map differs along %s, though its "
		                                "out_specs say that it is the same there; is a psum missing?",
		                                disagreement.operand, disagreement.axes));
	}
	g_autoptr(RunRecording) actual = run(checker, checker->after, options, 0, &cause);
	if (actual)
		return compare_runs(checker, trial, options, expected, actual);
	/* A deadlock or a bad group, where there was a result, is a difference. */
	if (cause->code == HLO_ERROR_FAILED) {
		g_autofree char *how = g_strconcat("the second does not run: ", cause->message, NULL);
		return differ(checker, trial, how);
	}
	checker->n_failed = MOST_FAILED_RUNS;
	leave_undecided(checker, NULL, cause->message);
	return unless_interrupted(checker, cause);
}

static bool
wants_more(const ModuleChecker *checker)
{
	/* Without a loop, a run that failed would fail in the same place again. */
	bool loops = checker->usual_work && hlo_module_next_of(checker->before, HLO_WHILE, NULL);
	if (checker->n_failed >= (loops ? MOST_FAILED_RUNS : 1))
		return false;
	g_autoptr(GString) gap = g_string_new(NULL);
	if (checker->check.n_trials && !checker->doubt && !coverage_find_gap(checker->coverage, gap))
		return !checker->options.arguments && checker->spent < WORK_FOR_SPARE_TRIALS;
	return checker->spent < checker->options.budget.work;
}

/* `usual_work` is what a run is expected to take, or 0 to give it the whole budget. False once the check is
 * over. */
static bool
run_trials(ModuleChecker *checker, Trial trial, int64_t usual_work)
{
	checker->usual_work = usual_work;
	checker->n_failed = 0;
	do {
		if (!run_trial(checker, &trial))
			return false;
	} while (wants_more(checker) && trial_advance(&trial));
	return true;
}

static int64_t
estimated_work(const HloModule *module, const HloEvalOptions *options)
{
	g_auto(EvalPlan) plan = { .options = options };
	double work = plan_computation(&plan, module->entry)->cost.work *
	              (double)(options->replicas * options->partitions);
	return (int64_t)CLAMP(work, 1, (double)options->budget.work);
}

HloCheck
check_by_trials(const HloModule *before, const HloModule *after, const HloEvalOptions *options,
                HloCounterpartOf match, void *data, Crossing *crossing, GError **error)
{
	size_t n_values = (size_t)MAX(before->n_instrs, after->n_instrs) *
	                  (size_t)(options->replicas * options->partitions);
	g_auto(ModuleChecker) checker = { .before = before,
		                          .after = after,
		                          .options = *options,
		                          .match = match,
		                          .data = data,
		                          .crossing = crossing,
		                          .coverage = coverage_new(before, after),
		                          .sample_size = CLAMP(ELEMENTS_SAMPLED / n_values, 64, 1 << 16),
		                          .check.verdict = HLO_NOT_CHECKED,
		                          .error = error };
	if (!checker.options.budget.work)
		checker.options.budget.work = HLO_DEFAULT_EVAL_WORK;
	g_autoptr(GPtrArray) roles = argument_roles_new(before, crossing ? before : after);
	Trial first = { options->arguments ? TRIAL_GIVEN : TRIAL_FITTED, 0, before->entry, roles,
		        options->seed };

	/* Arguments on which a loop goes on and on are passed over, unless it does so on all of them. */
	bool undecided =
	    options->arguments || run_trials(&checker, first, estimated_work(before, &checker.options));
	if (undecided && !checker.check.n_trials && !checker.doubt)
		undecided = run_trials(&checker, first, 0);
	if (!undecided) {
		checker.check.unchecked = NULL;
		return checker.check;
	}
	g_autoptr(GString) gap = g_string_new(NULL);
	const HloInstr *left_out = coverage_find_gap(checker.coverage, gap);
	if (left_out)
		leave_undecided(&checker, left_out, gap->str);
	if (!checker.check.n_trials && checker.failure)
		leave_undecided(&checker, NULL, checker.failure->message);
	if (checker.doubt)
		g_set_error_literal(error, HLO_ERROR, HLO_ERROR_UNDECIDED, checker.doubt);
	else
		checker.check.verdict = HLO_SAME;
	return checker.check;
}
