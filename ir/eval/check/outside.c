/* Holds results from elsewhere, XLA's or a snapshot's, to the evaluator's. Only outputs can be compared. */
#include "ir/eval/check/checker.h"

enum {
	WORK_FOR_SPARE_TRIALS = 200 * 1000 * 1000,
	WORK_FOR_JITTER = 1000 * 1000 * 1000,
	LEAST_JITTERED_RUNS = 4,
	MOST_JITTERED_RUNS = 48
};

typedef struct {
	const HloModule *module;
	const HloOutside *outside;
	CheckCoverage *coverage;
	HloCheck check;
	GError *doubt; /* the first reason not to say "same" */
	int64_t spent;
} OutsideChecker;

static const RunOutput *
output_at(const RunRecording *recording, size_t i)
{
	return &g_array_index(recording->outputs, RunOutput, i);
}

GPtrArray *
hlo_arguments_by_device(const HloModule *module, const HloEvalOptions *options, const HloDevices *devices)
{
	GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	for (size_t device = 0; device < hlo_devices_total(devices); device++) {
		GPtrArray *values = hlo_value_list_new();
		for (size_t i = 0; i < module->entry->n_parameters; i++)
			g_ptr_array_add(values, hlo_eval_argument(module->entry->parameters[i], options,
			                                          devices, device));
		g_ptr_array_add(all, values);
	}
	return all;
}

static size_t
find_worst(const ArrayPair *pairs, size_t count)
{
	size_t worst = 0;
	for (size_t i = 0; i < count; i++)
		worst = pairs[i].closeness > pairs[worst].closeness ? i : worst;
	return worst;
}

static char *
describe(const OutsideChecker *checker, const RunRecording *expected, const ArrayPair *pairs, size_t i)
{
	const RunOutput *output = output_at(expected, i);
	g_autofree char *where = hlo_device_phrase(&expected->evaluation->devices, output->device);
	GString *text = g_string_new(NULL);
	g_string_printf(text, "%s %s", checker->outside->whose, output->name);
	array_pair_append(text, &pairs[i], output->array->shape, pairs[i].element);
	g_string_replace(text, "where it was", "where hlosh computes", 1);
	return g_string_free(g_string_append(text, where), FALSE);
}

static bool
pair_outputs(const OutsideChecker *checker, const RunRecording *expected, const GPtrArray *results,
             bool is_extreme, ArrayPair *pairs, GError **error)
{
	for (guint i = 0; i < expected->outputs->len; i++) {
		const RunOutput *output = output_at(expected, i);
		const GPtrArray *leaves =
		    output->device < results->len ? results->pdata[output->device] : NULL;
		const HloValue *theirs = output->leaf < 0 || !hlo_shape_is_array(output->array->shape)
		                             ? output->array
		                         : leaves && output->leaf < leaves->len ? leaves->pdata[output->leaf]
		                                                                : NULL;
		if (!theirs || !hlo_shape_compatible(theirs->shape, output->array->shape)) {
			g_set_error(error, HLO_ERROR, HLO_ERROR_UNDECIDED,
			            "%s %s is %s, where the module gives %s", checker->outside->whose,
			            output->name, theirs ? hlo_shape_text(theirs->shape) : "missing",
			            hlo_shape_text(output->array->shape));
			return false;
		}
		pairs[i] = array_pair_new(output->array, theirs, is_extreme);
	}
	return true;
}

/* Says whether any run with other rounding ended. */
static bool
measure_rounding(OutsideChecker *checker, HloEvalOptions options, const RunRecording *expected,
                 ArrayPair *pairs, HloArena *arena)
{
	int64_t work = expected->evaluation->work,
	        most = CLAMP(WORK_FOR_JITTER / MAX(work, 1), LEAST_JITTERED_RUNS, MOST_JITTERED_RUNS);
	size_t count = expected->outputs->len;
	bool any = false;
	options.budget.work = 4 * work + WORK_FOR_SPARE_TRIALS;
	for (options.jitter = 1;
	     options.jitter <= (uint64_t)most && pairs[find_worst(pairs, count)].closeness > ARRAYS_CLOSE;
	     options.jitter++) {
		g_autoptr(RunRecording) jittered = recording_new(checker->module, options, 1, NULL);
		for (size_t i = 0; jittered && jittered->outputs->len == count && i < count; i++)
			array_pair_add_jittered(&pairs[i], output_at(jittered, i)->array, arena);
		any |= jittered != NULL;
		checker->spent += work;
	}
	return any;
}

static void
leave_undecided(OutsideChecker *checker, const char *how, const char *why)
{
	if (!checker->doubt)
		g_set_error(&checker->doubt, HLO_ERROR, HLO_ERROR_UNDECIDED, "%s%s", how, why);
}

/* False once the check is over. */
static bool
run_trial(OutsideChecker *checker, const Trial *trial, HloEvalOptions options, GError **error)
{
	if (trial->kind != TRIAL_GIVEN) {
		options.make_argument = trial_argument;
		options.argument_data = trial;
	}
	g_autoptr(GError) cause = NULL;
	g_autoptr(RunRecording) expected = recording_new(checker->module, options, 1, &cause);
	if (!expected) {
		checker->spent += WORK_FOR_SPARE_TRIALS;
		if (!checker->check.n_trials)
			leave_undecided(checker, cause->message, "");
		return !hlo_interrupted(error);
	}
	checker->spent += expected->evaluation->work;
	g_autoptr(GPtrArray) arguments =
	    hlo_arguments_by_device(checker->module, &options, &expected->evaluation->devices);
	g_autoptr(GPtrArray) results = checker->outside->run(arguments, checker->outside->data, error);
	size_t count = expected->outputs->len;
	g_auto(HloArena) arena = { 0 };
	ArrayPair *pairs = hlo_arena_new(&arena, ArrayPair, count + 1);
	if (!results || !pair_outputs(checker, expected, results, trial_is_extreme(trial), pairs, error))
		return false;
	bool is_measured = measure_rounding(checker, options, expected, pairs, &arena);
	if (hlo_interrupted(error))
		return false;
	size_t worst = find_worst(pairs, count);
	g_autofree char *how =
	    pairs[worst].closeness == ARRAYS_EQUAL ? NULL : describe(checker, expected, pairs, worst);
	if (pairs[worst].closeness == ARRAYS_DIFFER && is_measured) {
		checker->check.verdict = HLO_DIFFERENT;
		return hlo_fail(error, "%s\n  on %s", how, trial_describe(trial));
	}
	if (pairs[worst].closeness > ARRAYS_CLOSE)
		leave_undecided(checker, how, "; rounding may or may not explain that");
	for (size_t i = 0; i < count && !checker->doubt; i++) {
		g_autofree char *swamped =
		    array_pair_is_swamped(&pairs[i]) ? describe(checker, expected, pairs, i) : NULL;
		if (swamped)
			leave_undecided(checker, swamped,
			                "; rounding can explain that, but it is too much to call the same");
	}
	coverage_add(checker->coverage, expected, expected, pairs);
	checker->check.rounded |= how != NULL;
	checker->check.n_trials++;
	return true;
}

HloCheck
hlo_check_outside(const HloModule *module, const HloEvalOptions *options, const HloOutside *outside,
                  GError **error)
{
	g_autoptr(CheckCoverage) coverage = coverage_new(module, module);
	g_autoptr(GPtrArray) roles = argument_roles_new(module, module);
	g_autoptr(GString) gap = g_string_new(NULL);
	OutsideChecker checker = { module, outside, coverage, .check.verdict = HLO_NOT_CHECKED };
	Trial trial = { options->arguments ? TRIAL_GIVEN : TRIAL_FITTED, 0, module->entry, roles,
		        options->seed };
	bool goes_on;
	/* Backends differ at the edges of a type's range, so extreme arguments serve only to reach what usual
	 * ones did not. */
	do {
		goes_on = run_trial(&checker, &trial, *options, error);
		checker.check.unchecked = goes_on && !options->arguments
		                              ? coverage_find_gap(coverage, g_string_truncate(gap, 0))
		                              : NULL;
	} while (goes_on && !options->arguments && checker.spent < WORK_FOR_SPARE_TRIALS &&
	         trial_advance(&trial) && (checker.check.unchecked || !trial_is_extreme(&trial)));
	if (checker.check.unchecked)
		leave_undecided(&checker, gap->str, "");
	if (goes_on && checker.doubt)
		g_propagate_error(error, g_steal_pointer(&checker.doubt));
	else if (goes_on)
		checker.check.verdict = HLO_SAME;
	g_clear_error(&checker.doubt);
	return checker.check;
}
