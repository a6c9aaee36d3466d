#include "ir/eval/check.h"

#include "ir/eval/compare.h"
#include "ir/eval/culprit.h"
#include "ir/eval/summary.h"
#include "ir/query.h"

const char *
hlo_verdict_name(HloVerdict verdict)
{
	static const char *const names[] = { "same", "different", "not checked" };
	return names[verdict];
}

char *
hlo_device_phrase(const HloDevices *devices, size_t device)
{
	size_t partitions = (size_t)devices->partitions.n;
	if (devices->replicas.n > 1 && partitions > 1)
		return g_strdup_printf(" on replica %zu, partition %zu", device / partitions,
		                       device % partitions);
	if (hlo_devices_total(devices) == 1)
		return g_strdup("");
	return g_strdup_printf(" on %s %zu", partitions > 1 ? "partition" : "replica", device);
}

static HloVerdict not_checked(GError **error, const char *why, ...) G_GNUC_PRINTF(2, 3);

static HloVerdict
not_checked(GError **error, const char *why, ...)
{
	va_list args;
	va_start(args, why);
	g_propagate_error(error, g_error_new_valist(HLO_ERROR, HLO_ERROR_UNDECIDED, why, args));
	va_end(args);
	return HLO_NOT_CHECKED;
}

static HloVerdict
could_not_run(GError *cause, GError **error)
{
	if (cause->code != HLO_ERROR_INTERRUPTED)
		return not_checked(error, "%s", cause->message);
	g_propagate_error(error, g_error_copy(cause));
	return HLO_NOT_CHECKED;
}

/* A pass may remove the last collective that showed the count, so both run on the larger. */
static bool
settle_devices(const HloModule *before, const HloModule *after, HloEvalOptions *options, GError **error)
{
	HloDevices first, second;
	for (int round = 0; round < 2; round++) {
		if (!hlo_module_devices(before, options->replicas, options->partitions, &first, error) ||
		    !hlo_module_devices(after, options->replicas, options->partitions, &second, error))
			return false;
		options->replicas = MAX(first.replicas.n, second.replicas.n);
		options->partitions = MAX(first.partitions.n, second.partitions.n);
	}
	return (first.replicas.n == second.replicas.n && first.partitions.n == second.partitions.n) ||
	       hlo_fail(error, "their headers give different numbers of devices");
}

/* Random arguments follow each module's annotations, so that both got the same must be seen. */
typedef struct {
	GHashTable *first_run; /* device and parameter number, to the value */
	const HloInstr *unequal;
	bool is_second;
} Arguments;

static bool
watch_arguments(const HloEvalEvent *event, void *data)
{
	Arguments *arguments = data;
	const HloComputation *entry = event->instr->computation->module->entry;
	if (event->instr->op != HLO_PARAMETER || event->instr->computation != entry)
		return true;
	void *key =
	    GSIZE_TO_POINTER(event->device * entry->n_parameters + (size_t)event->instr->parameter_number);
	const HloValue *first = g_hash_table_lookup(arguments->first_run, key);
	if (!arguments->is_second)
		g_hash_table_insert(arguments->first_run, key, hlo_value_ref(event->value));
	else if (first && !hlo_value_identical(first, event->value))
		arguments->unequal = event->instr;
	return arguments->unequal == NULL;
}

static bool
says_nothing(const HloEvaluation *evaluation)
{
	size_t n_nan = 0, n_others = 0;
	for (size_t device = 0; device < evaluation->results->len; device++) {
		HloSummary summary = hlo_value_summary(evaluation->results->pdata[device]);
		n_nan += summary.n_nan;
		n_others += summary.n_finite + summary.n_infinite;
	}
	return n_nan > 1 && n_others == 0;
}

static HloVerdict
compare_results(const HloEvaluation *before, const HloEvaluation *after, double tolerance, GError **error)
{
	for (size_t device = 0; device < before->results->len; device++) {
		g_autofree char *how = hlo_values_differ(before->results->pdata[device],
		                                         after->results->pdata[device], tolerance);
		if (!how)
			continue;
		g_autofree char *where = hlo_device_phrase(&before->devices, device);
		hlo_set_error(error, "result%s%s", how, where);
		return HLO_DIFFERENT;
	}
	if (says_nothing(before))
		return not_checked(
		    error, "on these arguments both give nothing but NaN; try --args or another --seed");
	return HLO_SAME;
}

static HloVerdict
run_both(const HloModule *before, const HloModule *after, HloEvalOptions options, double tolerance,
         GError **error)
{
	g_autoptr(GHashTable) first_run =
	    g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)hlo_value_unref);
	Arguments arguments = { .first_run = first_run };
	options.observe = watch_arguments;
	options.data = &arguments;
	g_autoptr(GError) cause = NULL;
	g_autoptr(HloEvaluation) expected = hlo_evaluate(before, &options, &cause);
	if (!expected)
		return could_not_run(cause, error);
	arguments.is_second = true;
	g_autoptr(HloEvaluation) actual = hlo_evaluate(after, &options, &cause);
	/* A deadlock or a bad group, where there was a result, is a difference. */
	if (!actual && cause->code == HLO_ERROR_FAILED) {
		hlo_set_error(error, "the second does not run: %s", cause->message);
		return HLO_DIFFERENT;
	}
	if (!actual)
		return could_not_run(cause, error);
	if (arguments.unequal)
		return not_checked(error, "they disagree on which devices share %%%s; give --args",
		                   arguments.unequal->name);
	return compare_results(expected, actual, tolerance, error);
}

HloVerdict
hlo_check_matched(const HloModule *before, const HloModule *after, const HloEvalOptions *given,
                  HloCounterpart counterpart, void *data, const HloInstr **culprit, GError **error)
{
	HloEvalOptions options = given ? *given : (HloEvalOptions){ 0 };
	const HloShape *takes = hlo_computation_signature(before->entry).parameters;
	const HloShape *now_takes = hlo_computation_signature(after->entry).parameters;
	*culprit = NULL;
	if (!takes || !now_takes || !hlo_shape_compatible(takes, now_takes))
		return not_checked(
		    error, "their parameters differ in number or shape, as they do across partitioning");
	g_autoptr(GError) cause = NULL;
	if (!settle_devices(before, after, &options, &cause))
		return could_not_run(cause, error);

	double tolerance = MAX(hlo_module_tolerance(before), hlo_module_tolerance(after));
	HloVerdict verdict = run_both(before, after, options, tolerance, &cause);
	if (verdict == HLO_DIFFERENT) {
		g_autofree char *how = NULL;
		*culprit = hlo_find_culprit(before, after, options, counterpart, data, tolerance, &how);
		if (*culprit)
			g_prefix_error(&cause, "it first goes wrong at %%%s: %%%s%s; in the end, ",
			               (*culprit)->name, (*culprit)->name, how);
	}
	if (cause)
		g_propagate_error(error, g_steal_pointer(&cause));
	return verdict;
}

static const HloInstr *
namesake(const HloInstr *instr, void *before)
{
	const HloComputation *computation = hlo_module_find_computation(before, instr->computation->name);
	return computation ? hlo_computation_find(computation, instr->name) : NULL;
}

HloVerdict
hlo_check_modules(const HloModule *before, const HloModule *after, const HloEvalOptions *options,
                  GError **error)
{
	const HloInstr *culprit;
	return hlo_check_matched(before, after, options, namesake, (void *)before, &culprit, error);
}
