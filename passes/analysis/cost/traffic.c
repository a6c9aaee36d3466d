#include <math.h>

#include "ir/graph/query.h"
#include "ir/library/calls.h"
#include "passes/analysis/cost/rules.h"
#include "passes/analysis/storage.h"

static double
size_of(const HloInstr *instr)
{
	return (double)hlo_shape_padded_bytes(instr->shape);
}

static double
operand_bytes(const HloInstr *instr, size_t first)
{
	double bytes = 0;
	for (size_t i = first; i < instr->n_operands; i++)
		bytes += size_of(instr->operands[i]);
	return bytes;
}

/* Of the updates that an instruction writes in place. */
static double
update_bytes(const HloInstr *instr)
{
	if (instr->op == HLO_SCATTER)
		return operand_bytes(instr, instr->n_operands / 2 + 1);
	return size_of(instr->operands[1]);
}

static bool
takes_part_of_operand(const HloInstr *instr)
{
	return instr->op == HLO_SLICE || instr->op == HLO_DYNAMIC_SLICE || instr->op == HLO_GATHER;
}

/* A fusion reads a parameter once, or only those parts that it slices out or scatters to. */
static double
fused_bytes_read(const HloInstr *parameter)
{
	double parts = 0;
	for (size_t i = 0; i < parameter->n_uses; i++) {
		const HloInstr *user = parameter->uses[i].user;
		bool first = parameter->uses[i].index == 0;
		if (first && (takes_part_of_operand(user) || user->op == HLO_GET_TUPLE_ELEMENT))
			parts += size_of(user);
		else if (first && user->op == HLO_SCATTER)
			parts += update_bytes(user);
		else if (!first || user->op != HLO_DYNAMIC_UPDATE_SLICE)
			return size_of(parameter);
	}
	return hlo_instr_is_root(parameter) ? size_of(parameter) : fmin(parts, size_of(parameter));
}

double
fusion_bytes(const HloComputation *body, double *by_id)
{
	double total = 0;
	for (size_t i = 0; i < body->n_parameters; i++) {
		const HloInstr *parameter = body->parameters[i];
		double bytes = fused_bytes_read(parameter);
		total += bytes;
		if (by_id)
			by_id[parameter->n_uses ? parameter->uses[0].user->id : parameter->id] += bytes;
	}
	for (size_t i = 0; i < storage_n_results(body); i++) {
		const HloInstr *result = storage_result(body, i);
		double bytes = storage_updates_in_place(result) ? update_bytes(result) : size_of(result);
		total += bytes;
		if (by_id)
			by_id[result->id] += bytes;
	}
	return total;
}

static double
call_bytes(const HloInstr *instr)
{
	const HloLibraryCall *call = hlo_library_call(instr);
	const HloShape *scratch = hlo_call_scratch(instr);
	return call && call->kind == HLO_CALL_FREE
	           ? 0
	           : operand_bytes(instr, 0) + size_of(instr) - (scratch ? (double)scratch->bytes : 0);
}

double
bytes_accessed(const HloInstr *instr)
{
	if (storage_is_view(instr) || hlo_op_is(instr->op, HLO_OP_FINISHES))
		return 0;
	if (takes_part_of_operand(instr))
		return 2 * size_of(instr) + operand_bytes(instr, 1);
	if (IS_ONE_OF(instr->op, HLO_PARAMETER, HLO_CONSTANT, HLO_TUPLE, HLO_GET_TUPLE_ELEMENT, HLO_SEND_DONE,
	              HLO_RECV_DONE))
		return 0;
	/* Their results hold the operand as well as what they write. */
	if (IS_ONE_OF(instr->op, HLO_ALL_GATHER_START, HLO_COLLECTIVE_PERMUTE_START, HLO_COPY_START,
	              HLO_SEND))
		return size_of(instr);
	switch (instr->op) {
	case HLO_DYNAMIC_UPDATE_SLICE: return update_bytes(instr) + operand_bytes(instr, 1);
	case HLO_SCATTER: return 2 * update_bytes(instr) + operand_bytes(instr, instr->n_operands / 2);
	case HLO_FUSION: return fusion_bytes(instr->called[0], NULL);
	case HLO_CUSTOM_CALL: return call_bytes(instr);
	default: return operand_bytes(instr, 0) + size_of(instr);
	}
}

/* Of its largest group; 0 if that is not known. */
static double
group_size(const HloInstr *instr, const HloDevices *devices, HloSetsCache *cache)
{
	const HloGroups *groups = hlo_collective_groups(instr);
	HloAxis axis = hlo_collective_mode(instr) == HLO_CROSS_PARTITION ? HLO_PARTITIONS : HLO_REPLICAS;
	bool spans_axis = !groups || groups->n_groups == 0;
	if (spans_axis && hlo_devices_along(devices, axis)->origin == HLO_COUNT_UNKNOWN)
		return 0;
	const HloDeviceSets *sets = hlo_sets_cache_get(cache, instr, NULL);
	if (!sets)
		return 0;
	size_t size = sets->set_size;
	for (size_t set = 0; !sets->set_size && set < sets->n_sets; set++)
		size = MAX(size, hlo_device_set_size(sets, set));
	return (double)size;
}

double
bytes_sent(const HloInstr *instr, const HloDevices *devices, HloSetsCache *sets, const char **gap)
{
	if (instr->op == HLO_SEND && !hlo_instr_flag(instr, HLO_ATTR_IS_HOST_TRANSFER))
		return size_of(instr->operands[0]);
	if (!hlo_op_is(instr->op, HLO_OP_COLLECTIVE) || instr->n_operands == 0)
		return 0;
	if (instr->op == HLO_RAGGED_ALL_TO_ALL || hlo_instr_attr(instr, HLO_ATTR_SLICE_SIZE_LISTS)) {
		*gap = "sizes that depend on the data";
		return 0;
	}
	double bytes = operand_bytes(instr, 0);
	if (hlo_collective_is_permute(instr))
		return bytes;
	if (instr->op == HLO_ALL_GATHER)
		return fmax(size_of(instr) - bytes, 0);
	double n = group_size(instr, devices, sets);
	if (n == 0) {
		*gap = "groups of unknown size";
		return 0;
	}
	/* As on a ring, which is the least that each device can send. */
	switch (instr->op) {
	case HLO_ALL_REDUCE:
	case HLO_ALL_REDUCE_START: return ceil(2 * bytes * (n - 1) / n);
	case HLO_ALL_GATHER_START: return bytes * (n - 1);
	case HLO_COLLECTIVE_BROADCAST: return n > 1 ? bytes : 0;
	default: return ceil(bytes * (n - 1) / n);
	}
}
