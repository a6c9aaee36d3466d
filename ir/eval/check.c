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
	GString *phrase = g_string_new(NULL);
	if (hlo_devices_total(devices) > 1)
		hlo_device_append(g_string_append(phrase, " on "), devices, device);
	return g_string_free(phrase, FALSE);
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

/* The result, then what the device gave to the host. */
static char *
devices_differ(const HloEvaluation *before, const HloEvaluation *after, size_t device, double tolerance)
{
	g_autofree char *how =
	    hlo_values_differ(before->results->pdata[device], after->results->pdata[device], tolerance);
	if (how)
		return g_strconcat("result", how, NULL);
	const GPtrArray *sent = before->outputs->pdata[device], *now_sent = after->outputs->pdata[device];
	if (sent->len != now_sent->len)
		return g_strdup_printf("the host gets %u values, where it got %u", now_sent->len, sent->len);
	for (guint i = 0; i < sent->len; i++)
		if ((how = hlo_values_differ(sent->pdata[i], now_sent->pdata[i], tolerance)))
			return g_strdup_printf("the host's value %u%s", i, how);
	return NULL;
}

static HloVerdict
compare_results(const HloEvaluation *before, const HloEvaluation *after, double tolerance, GError **error)
{
	for (size_t device = 0; device < before->results->len; device++) {
		g_autofree char *how = devices_differ(before, after, device, tolerance);
		if (!how)
			continue;
		g_autofree char *where = hlo_device_phrase(&before->devices, device);
		hlo_set_error(error, "%s%s", how, where);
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
	g_autoptr(GError) cause = NULL;
	g_autoptr(HloEvaluation) expected = hlo_evaluate(before, &options, &cause);
	if (!expected)
		return could_not_run(cause, error);
	g_autoptr(HloEvaluation) actual = hlo_evaluate(after, &options, &cause);
	/* A deadlock or a bad group, where there was a result, is a difference. */
	if (!actual && cause->code == HLO_ERROR_FAILED) {
		hlo_set_error(error, "the second does not run: %s", cause->message);
		return HLO_DIFFERENT;
	}
	if (!actual)
		return could_not_run(cause, error);
	return compare_results(expected, actual, tolerance, error);
}

HloVerdict
hlo_check_matched(const HloModule *before, const HloModule *after, const HloEvalOptions *options,
                  HloCounterpart counterpart, void *data, const HloInstr **culprit, GError **error)
{
	HloEvalOptions run = options ? *options : (HloEvalOptions){ 0 };
	const HloShape *takes = hlo_computation_signature(before->entry).parameters;
	const HloShape *now_takes = hlo_computation_signature(after->entry).parameters;
	run.arguments_of = before;
	*culprit = NULL;
	if (!takes || !now_takes || !hlo_shape_compatible(takes, now_takes))
		return not_checked(
		    error, "their parameters differ in number or shape, as they do across partitioning");
	g_autoptr(GError) cause = NULL;
	if (!settle_devices(before, after, &run, &cause))
		return could_not_run(cause, error);

	double tolerance = MAX(hlo_module_tolerance(before), hlo_module_tolerance(after));
	HloVerdict verdict = run_both(before, after, run, tolerance, &cause);
	if (verdict == HLO_DIFFERENT) {
		g_autofree char *how = NULL;
		*culprit = hlo_find_culprit(before, after, run, counterpart, data, tolerance, &how);
		if (*culprit)
			g_prefix_error(&cause, "%%%s is the first to go wrong\n  %%%s%s\n  ",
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
