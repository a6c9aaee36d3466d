/* Settles how many devices a check runs on. */
#include "ir/eval/check/checker.h"
#include "ir/graph/query.h"

/* With two, a sum over all devices could not be told from one over a pair. */
enum { ASSUMED_DEVICES = 3 };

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

static HloCheck
not_checked(GError **error, const char *why)
{
	g_set_error_literal(error, HLO_ERROR, HLO_ERROR_UNDECIDED, why);
	return (HloCheck){ .verdict = HLO_NOT_CHECKED };
}

/* A pass may remove the last collective that showed the count, so both run on the larger. */
static bool
choose_device_counts(const HloModule *before, const HloModule *after, HloEvalOptions *options, GError **error)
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

/* An instruction whose value goes by the number of devices along the axis, or NULL. */
static const HloInstr *
find_count_reader(const HloModule *module, HloAxis axis)
{
	HLO_EACH_WITH (instr, module, HLO_OP_COLLECTIVE) {
		HloGroupMode mode = hlo_collective_mode(instr);
		if (mode != (axis == HLO_REPLICAS ? HLO_CROSS_PARTITION : HLO_CROSS_REPLICA))
			return instr;
	}
	return hlo_module_next_of(module, axis == HLO_REPLICAS ? HLO_REPLICA_ID : HLO_PARTITION_ID, NULL);
}

/* Such an instruction in either module, if neither gives that number. */
static const HloInstr *
find_unknown_count(const HloModule *const modules[2], const HloEvalOptions *options, HloAxis axis)
{
	const HloInstr *reader = NULL;
	for (size_t i = 0; i < 2; i++) {
		HloDevices devices;
		if (!hlo_module_devices(modules[i], options->replicas, options->partitions, &devices, NULL) ||
		    hlo_devices_along(&devices, axis)->origin != HLO_COUNT_UNKNOWN)
			return NULL;
		reader = reader ? reader : find_count_reader(modules[i], axis);
	}
	return reader;
}

static const HloInstr *
match_by_name(const HloInstr *instr, void *before)
{
	const HloComputation *computation = hlo_module_find_computation(before, instr->computation->name);
	return computation ? hlo_computation_find(computation, instr->name) : NULL;
}

static const HloInstr *
match_none(G_GNUC_UNUSED const HloInstr *instr, G_GNUC_UNUSED void *data)
{
	return NULL;
}

static HloCheck
check_across_partitioner(const HloModule *whole, const HloModule *sharded, HloEvalOptions run, GError **error)
{
	g_auto(Crossing) crossing = { 0 };
	g_autoptr(GError) cause = NULL;
	if (!choose_device_counts(whole, sharded, &run, &cause) ||
	    !crossing_init(&crossing, whole, sharded, &run, &cause))
		return not_checked(error, cause->message);
	run.arguments_are_whole = true;
	return check_by_trials(whole, sharded, &run, match_none, NULL, &crossing, error);
}

bool
hlo_check_crosses_partitioner(const HloModule *before, const HloModule *after)
{
	return hlo_module_is_partitioned(after) && !hlo_module_is_partitioned(before) &&
	       hlo_module_seems_unpartitioned(before);
}

HloCheck
hlo_check_modules(const HloModule *before, const HloModule *after, const HloEvalOptions *options,
                  HloCounterpartOf match, void *data, GError **error)
{
	HloEvalOptions run = options ? *options : (HloEvalOptions){ 0 };
	if (hlo_check_crosses_partitioner(before, after))
		return check_across_partitioner(before, after, run, error);
	if (hlo_check_crosses_partitioner(after, before))
		return not_checked(error,
		                   "only the first is partitioned; name the one with whole arrays first");
	run.arguments_are_whole = hlo_find_unpartitioned(before) || hlo_find_unpartitioned(after);
	const HloShape *takes = hlo_computation_signature(before->entry).parameters;
	const HloShape *now_takes = hlo_computation_signature(after->entry).parameters;
	if (!takes || !now_takes || !hlo_shape_compatible(takes, now_takes))
		return not_checked(error, "their parameters differ in number or shape");
	data = match ? data : (void *)before;
	match = match ? match : match_by_name;

	const HloModule *modules[] = { before, after };
	const HloInstr *by_replicas = find_unknown_count(modules, &run, HLO_REPLICAS);
	const HloInstr *by_partitions = find_unknown_count(modules, &run, HLO_PARTITIONS);
	g_autoptr(GError) cause = NULL;
	if (!choose_device_counts(before, after, &run, &cause))
		return not_checked(error, cause->message);
	HloCheck check = check_by_trials(before, after, &run, match, data, NULL, error);
	if (check.verdict != HLO_SAME || (!by_replicas && !by_partitions))
		return check;

	/* On one device a collective does nothing, so that alone has not checked it. */
	run.replicas = by_replicas ? ASSUMED_DEVICES : run.replicas;
	run.partitions = by_partitions ? ASSUMED_DEVICES : run.partitions;
	check = check_by_trials(before, after, &run, match, data, NULL, &cause);
	check.assumed_devices = (size_t)(run.replicas * run.partitions);
	if (!cause || cause->code == HLO_ERROR_INTERRUPTED) {
		if (cause)
			g_propagate_error(error, g_steal_pointer(&cause));
		return check;
	}
	const HloInstr *reader = by_replicas ? by_replicas : by_partitions;
	const char *noun = hlo_axis_noun(by_replicas ? HLO_REPLICAS : HLO_PARTITIONS);
	g_set_error(error, HLO_ERROR, HLO_ERROR_UNDECIDED,
	            "nothing says on how many %ss %%%s runs; they agree on one, but %s on %d; give the count "
	            "with :set %ss",
	            noun, reader->name, check.verdict == HLO_DIFFERENT ? "differ" : "cannot be compared",
	            ASSUMED_DEVICES, noun);
	return (HloCheck){ .verdict = HLO_NOT_CHECKED, .unchecked = reader };
}
