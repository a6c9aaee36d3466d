/* Collectives over sets of devices. The last member to arrive computes the answers of all. */
#include "ir/eval/machine/machine.h"
#include "ir/eval/machine/marks.h"

typedef struct {
	EvalMachine *machine;
	const HloInstr *instr;
	size_t size;
	HloValue **operands; /* each one from all members, in the order of their group */
	bool of_marks;       /* marks stand in for the data */
} Rendezvous;

enum { RAGGED_INPUT, RAGGED_OUTPUT, RAGGED_INPUT_OFFSETS, RAGGED_SEND_SIZES, RAGGED_OUTPUT_OFFSETS };

/* By member. */
static HloValue **
given(const Rendezvous *r, size_t operand)
{
	return r->operands + operand * r->size;
}

/* The piece that a member gets when an array is split evenly. */
static HloValue *
share_of(const Rendezvous *r, const HloValue *array, size_t member)
{
	size_t dimension = instr_dimension(r->instr);
	int64_t size = array->shape->dims[dimension] / (int64_t)r->size;
	return value_part(array, dimension, (int64_t)member * size, size);
}

static HloValue *
reduced_values(const Rendezvous *r, size_t operand, GError **error)
{
	HloValue **parts = given(r, operand);
	g_autoptr(ScalarFunction) reducer = scalar_function_new(r->machine, r->instr->called[0]);
	HloType type = shape_result(r->instr->shape, operand)->type;
	if (hlo_types[type].kind != hlo_types[reducer->computation->root->shape->type].kind)
		return kernel_decline(r->instr, error, "its reducer is for another kind of element");
	g_autoptr(HloValue) total = hlo_value_new(hlo_shape_with_type(parts[0]->shape, type));
	for (int64_t i = 0; i < total->shape->count; i++) {
		lanes_load(reducer->arguments, parts[0], i, 1);
		for (size_t member = 1; member < r->size; member++)
			if (!scalar_function_fold(reducer, &parts[member], i, error))
				return NULL;
		scalar_function_store(reducer, total, i);
	}
	return g_steal_pointer(&total);
}

static HloValue *
reduced_marks(HloValue *const *parts, size_t count)
{
	HloValue *total = hlo_value_clone(parts[0]);
	for (size_t member = 1; member < count; member++)
		for (int64_t i = 0; i < total->shape->count; i++)
			marks_data(total)[i] = MAX(marks_data(total)[i], marks_data(parts[member])[i]);
	return total;
}

/* What all members get, or get a share of. */
static HloValue *
pooled(const Rendezvous *r, size_t operand, GError **error)
{
	HloValue **parts = given(r, operand);
	if (hlo_op_is(r->instr->op, HLO_OP_REDUCES))
		return r->of_marks ? reduced_marks(parts, r->size) : reduced_values(r, operand, error);
	if (r->instr->op != HLO_COLLECTIVE_BROADCAST)
		return value_joined(parts, r->size, instr_dimension(r->instr));
	if (hlo_instr_flag(r->instr, HLO_ATTR_HAS_DYNAMIC_ROOT))
		return kernel_decline(r->instr, error, "hlosh has no broadcast from a dynamic root");
	return hlo_value_ref(parts[0]);
}

static HloValue *
all_to_all_result(const Rendezvous *r, size_t operand, size_t member, GError **error)
{
	bool splits = hlo_instr_ints(r->instr, HLO_ATTR_DIMENSIONS).n > 0;
	if (splits ? given(r, operand)[0]->shape->dims[instr_dimension(r->instr)] % (int64_t)r->size != 0
	           : r->instr->n_operands != r->size)
		return kernel_decline(r->instr, error, "its data does not split among %zu devices", r->size);
	if (!splits)
		return hlo_value_ref(given(r, member)[operand]);
	g_autoptr(GPtrArray) parts = hlo_value_list_new();
	for (size_t from = 0; from < r->size; from++)
		g_ptr_array_add(parts, share_of(r, given(r, operand)[from], member));
	return value_joined((HloValue **)parts->pdata, r->size, instr_dimension(r->instr));
}

/* Each sender lists, for one receiver after another, the rows to take and where the receiver puts them. */
static HloValue *
ragged_result(const Rendezvous *r, size_t member, GError **error)
{
	g_autoptr(HloValue) output = hlo_value_clone(given(r, RAGGED_OUTPUT)[member]);
	int64_t each = given(r, RAGGED_SEND_SIZES)[0]->shape->count / (int64_t)r->size;
	for (size_t from = 0; from < r->size; from++) {
		const HloValue *input = given(r, RAGGED_INPUT)[from];
		for (int64_t i = each * (int64_t)member; i < each * (int64_t)(member + 1); i++) {
			int64_t start = value_index(given(r, RAGGED_INPUT_OFFSETS)[from], i);
			int64_t size = value_index(given(r, RAGGED_SEND_SIZES)[from], i);
			int64_t to[HLO_MAX_RANK] = { value_index(given(r, RAGGED_OUTPUT_OFFSETS)[from], i) };
			if (MIN(start, MIN(size, to[0])) < 0 || size > input->shape->dims[0] - start ||
			    size > output->shape->dims[0] - to[0])
				return kernel_decline(r->instr, error,
				                      "its offsets and sizes reach outside its arrays");
			g_autoptr(HloValue) rows = value_part(input, 0, start, size);
			value_place(output, rows, to);
		}
	}
	return g_steal_pointer(&output);
}

/* Adds one operand's result for each member to `results`. */
static bool
exchange(const Rendezvous *r, size_t operand, GPtrArray *results, GError **error)
{
	HloOpcode op = r->instr->op;
	g_autoptr(HloValue) pool = NULL;
	if (op != HLO_ALL_TO_ALL && op != HLO_RAGGED_ALL_TO_ALL && !(pool = pooled(r, operand, error)))
		return false;
	for (size_t member = 0; member < r->size; member++) {
		HloValue *result = op == HLO_ALL_TO_ALL ? all_to_all_result(r, operand, member, error)
		                   : op == HLO_RAGGED_ALL_TO_ALL ? ragged_result(r, member, error)
		                   : op == HLO_REDUCE_SCATTER    ? share_of(r, pool, member)
		                                                 : hlo_value_ref(pool);
		if (!result)
			return false;
		g_ptr_array_add(results, result);
	}
	return true;
}

/* Runs the collective again on the operands' marks, so that a NaN can be traced to another device. */
static bool
exchange_marks(const Rendezvous *r, GPtrArray *results, GError **error)
{
	size_t count = r->size * r->instr->n_operands;
	bool any = false;
	for (size_t i = 0; i < count; i++)
		any |= r->operands[i]->marks != NULL;
	if (!any)
		return true;
	g_autoptr(GPtrArray) marks = hlo_value_list_new();
	for (size_t i = 0; i < count; i++) {
		bool is_data = r->instr->op != HLO_RAGGED_ALL_TO_ALL || i / r->size <= RAGGED_OUTPUT;
		g_ptr_array_add(marks, is_data ? marks_of(r->operands[i]) : hlo_value_ref(r->operands[i]));
	}
	Rendezvous again = { r->machine, r->instr, r->size, (HloValue **)marks->pdata, true };
	g_autoptr(GPtrArray) exchanged = hlo_value_list_new();
	for (size_t i = 0; i < results->len / r->size; i++)
		if (!exchange(&again, i, exchanged, error))
			return false;
	for (guint i = 0; i < results->len; i++) {
		HloValue *result = results->pdata[i];
		if (!result->traced && !result->marks)
			result->marks = hlo_value_ref(exchanged->pdata[i]);
	}
	return true;
}

static bool
run_rendezvous(EvalMachine *machine, const HloInstr *instr, const int32_t *members, size_t size,
               GError **error)
{
	g_autofree HloValue **operands = g_new(HloValue *, size * instr->n_operands);
	for (size_t i = 0; i < size * instr->n_operands; i++) {
		operands[i] = frame_operands(machine->devices[members[i % size]].top)[i / size];
		if (operands[i]->shape != operands[i - i % size]->shape ||
		    !hlo_shape_is_array(operands[i]->shape))
			return kernel_refuse(instr, error,
			                     "its operands are not arrays of one size on all devices");
	}
	Rendezvous r = { machine, instr, size, operands, false };
	const HloShape *shape = instr->op == HLO_ALL_GATHER_START ? instr->shape->elements[1] : instr->shape;
	size_t count = hlo_shape_is_tuple(shape) ? shape->n_elements : 1;
	g_autoptr(GPtrArray) results = hlo_value_list_new();
	for (size_t i = 0; i < count; i++) {
		if (!exchange(&r, i, results, error))
			return false;
		/* The verifier cannot compare sizes with a device count that it does not know. */
		const HloShape *declared = shape_result(shape, i);
		const HloValue *result = results->pdata[results->len - 1];
		if (!declared->dynamic &&
		    !hlo_ints_equal(hlo_shape_dims(result->shape), hlo_shape_dims(declared)))
			return kernel_refuse(
			    instr, error,
			    "its shape does not suit a group of %zu; :set replicas or partitions", size);
	}
	if (!exchange_marks(&r, results, error))
		return false;

	g_autofree HloValue **own = g_new(HloValue *, count);
	for (size_t member = 0; member < size; member++) {
		for (size_t i = 0; i < count; i++)
			own[i] = results->pdata[i * size + member];
		EvalFrame *frame = machine->devices[members[member]].top;
		HloValue *value = value_packed(shape, own);
		frame->answer = instr->op == HLO_ALL_GATHER_START ? frame_in_flight(frame, value) : value;
	}
	return true;
}

/* Devices in different branches meet at different instructions, if those are the same operation. */
static bool
waits_for(const EvalFrame *frame, const HloInstr *instr)
{
	if (!frame || !frame->begun || frame->answer)
		return false;
	const HloInstr *other = frame_instr(frame);
	return other == instr ||
	       (hlo_instr_same_operation(other, instr) && other->n_operands == instr->n_operands &&
	        hlo_shape_compatible(other->shape, instr->shape));
}

EvalOutcome
step_collective(EvalMachine *machine, EvalDevice *device, GError **error)
{
	EvalFrame *frame = device->top;
	const HloInstr *instr = frame_instr(frame);
	if (frame->answer)
		return STEP_DONE;
	const HloDeviceSets *sets = hlo_sets_cache_get(machine->sets, instr, error);
	if (!sets)
		return STEP_FAILED;
	if (sets->set_of[device->number] == HLO_NO_DEVICE) {
		frame->answer = hlo_value_zeros(instr->shape);
		return STEP_DONE;
	}

	size_t set = (size_t)sets->set_of[device->number], size = hlo_device_set_size(sets, set);
	const int32_t *members = hlo_device_set_members(sets, set);
	for (size_t member = size; member-- > 0;)
		if (!waits_for(machine->devices[members[member]].top, instr))
			return STEP_PENDING;
	return run_rendezvous(machine, instr, members, size, error) ? STEP_DONE : STEP_FAILED;
}
