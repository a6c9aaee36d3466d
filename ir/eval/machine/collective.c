/* Collectives over sets of devices. The last member to arrive computes the answers of all. */
#include "ir/eval/kernels/kernel.h"
#include "ir/eval/machine/machine.h"
#include "ir/eval/machine/marks.h"

typedef struct {
	EvalMachine *machine;
	const HloInstr *instr;
	EvalFrame **members; /* in the order of their group */
	size_t size;
	GPtrArray *marks; /* if set, it stands for the operands of one member after another */
} Rendezvous;

/* One operand's result for each member, added to `results`. */
typedef bool CollectiveKernel(const Rendezvous *rendezvous, size_t operand, GPtrArray *results,
                              GError **error);

static HloValue *
given(const Rendezvous *rendezvous, size_t member, size_t operand)
{
	if (rendezvous->marks)
		return rendezvous->marks->pdata[member * rendezvous->instr->n_operands + operand];
	return frame_operands(rendezvous->members[member])[operand];
}

/* The piece that a member gets when an array is split evenly. */
static HloValue *
share_of(const Rendezvous *rendezvous, const HloValue *array, size_t member)
{
	size_t dimension = instr_dimension(rendezvous->instr);
	int64_t size = array->shape->dims[dimension] / (int64_t)rendezvous->size;
	return value_part(array, dimension, (int64_t)member * size, size);
}

static void
give_to_all(const Rendezvous *rendezvous, HloValue *value, GPtrArray *results)
{
	for (size_t member = 0; member < rendezvous->size; member++)
		g_ptr_array_add(results, hlo_value_ref(value));
}

static HloValue *
reduced_values(const Rendezvous *rendezvous, size_t operand, GError **error)
{
	g_autoptr(ScalarFunction) reducer =
	    scalar_function_new(rendezvous->machine, rendezvous->instr->called[0]);
	const HloShape *shape = given(rendezvous, 0, operand)->shape;
	HloType type = shape_result(rendezvous->instr->shape, operand)->type;
	if (hlo_types[type].kind != hlo_types[reducer->computation->root->shape->type].kind)
		return kernel_decline(rendezvous->instr, error, "its reducer is for another kind of element");
	g_autoptr(HloValue) total = hlo_value_new(hlo_shape_with_type(shape, type));
	for (int64_t i = 0; i < shape->count; i++) {
		lanes_load(&reducer->arguments[0], given(rendezvous, 0, operand), i, 1);
		for (size_t member = 1; member < rendezvous->size; member++) {
			lanes_load(&reducer->arguments[1], given(rendezvous, member, operand), i, 1);
			if (!scalar_function_fold(reducer, error))
				return NULL;
		}
		lanes_store(reducer->arguments, total, i, 1);
	}
	return g_steal_pointer(&total);
}

static HloValue *
reduced_marks(const Rendezvous *rendezvous, size_t operand)
{
	HloValue *total = hlo_value_clone(given(rendezvous, 0, operand));
	for (size_t member = 1; member < rendezvous->size; member++)
		for (int64_t i = 0; i < total->shape->count; i++)
			marks_data(total)[i] =
			    MAX(marks_data(total)[i], marks_data(given(rendezvous, member, operand))[i]);
	return total;
}

static bool
exchange_reduce(const Rendezvous *rendezvous, size_t operand, GPtrArray *results, GError **error)
{
	g_autoptr(HloValue) total = rendezvous->marks ? reduced_marks(rendezvous, operand)
	                                              : reduced_values(rendezvous, operand, error);
	if (!total)
		return false;
	if (rendezvous->instr->op != HLO_REDUCE_SCATTER)
		give_to_all(rendezvous, total, results);
	else
		for (size_t member = 0; member < rendezvous->size; member++)
			g_ptr_array_add(results, share_of(rendezvous, total, member));
	return true;
}

static bool
exchange_gather(const Rendezvous *rendezvous, size_t operand, GPtrArray *results,
                G_GNUC_UNUSED GError **error)
{
	g_autofree HloValue **parts = g_new(HloValue *, rendezvous->size);
	for (size_t member = 0; member < rendezvous->size; member++)
		parts[member] = given(rendezvous, member, operand);
	g_autoptr(HloValue) whole = value_joined(parts, rendezvous->size, instr_dimension(rendezvous->instr));
	give_to_all(rendezvous, whole, results);
	return true;
}

static bool
exchange_all_to_all(const Rendezvous *rendezvous, size_t operand, GPtrArray *results, GError **error)
{
	bool splits = hlo_instr_ints(rendezvous->instr, HLO_ATTR_DIMENSIONS).n > 0;
	if (splits ? given(rendezvous, 0, operand)->shape->dims[instr_dimension(rendezvous->instr)] %
	                     (int64_t)rendezvous->size !=
	                 0
	           : rendezvous->instr->n_operands != rendezvous->size)
		return kernel_refuse(rendezvous->instr, error, "its data does not split among %zu devices",
		                     rendezvous->size);
	for (size_t member = 0; member < rendezvous->size; member++) {
		g_autoptr(GPtrArray) parts = hlo_value_list_new();
		for (size_t from = 0; splits && from < rendezvous->size; from++)
			g_ptr_array_add(parts,
			                share_of(rendezvous, given(rendezvous, from, operand), member));
		g_ptr_array_add(results, splits ? value_joined((HloValue **)parts->pdata, parts->len,
		                                               instr_dimension(rendezvous->instr))
		                                : hlo_value_ref(given(rendezvous, operand, member)));
	}
	return true;
}

static bool
exchange_broadcast(const Rendezvous *rendezvous, size_t operand, GPtrArray *results, GError **error)
{
	if (hlo_instr_flag(rendezvous->instr, HLO_ATTR_HAS_DYNAMIC_ROOT))
		return kernel_refuse(rendezvous->instr, error, "hlosh has no broadcast from a dynamic root");
	give_to_all(rendezvous, given(rendezvous, 0, operand), results);
	return true;
}

enum { RAGGED_INPUT, RAGGED_OUTPUT, RAGGED_INPUT_OFFSETS, RAGGED_SEND_SIZES, RAGGED_OUTPUT_OFFSETS };

/* Each sender lists, for one receiver after another, the rows to take and where the receiver puts them. */
static bool
exchange_ragged(const Rendezvous *rendezvous, G_GNUC_UNUSED size_t operand, GPtrArray *results,
                GError **error)
{
	for (size_t member = 0; member < rendezvous->size; member++)
		g_ptr_array_add(results, hlo_value_clone(given(rendezvous, member, RAGGED_OUTPUT)));
	int64_t each = given(rendezvous, 0, RAGGED_SEND_SIZES)->shape->count / (int64_t)rendezvous->size;
	for (size_t from = 0; from < rendezvous->size; from++) {
		HloValue **sent = frame_operands(rendezvous->members[from]);
		for (int64_t i = 0; i < each * (int64_t)rendezvous->size; i++) {
			HloValue *output = results->pdata[i / each];
			int64_t start = value_index(sent[RAGGED_INPUT_OFFSETS], i),
			        size = value_index(sent[RAGGED_SEND_SIZES], i);
			int64_t starts[HLO_MAX_RANK] = { value_index(sent[RAGGED_OUTPUT_OFFSETS], i) };
			if (MIN(start, MIN(size, starts[0])) < 0 ||
			    start + size > sent[RAGGED_INPUT]->shape->dims[0] ||
			    starts[0] + size > output->shape->dims[0])
				return kernel_refuse(rendezvous->instr, error,
				                     "its offsets and sizes reach outside its arrays");
			g_autoptr(HloValue) rows =
			    value_part(given(rendezvous, from, RAGGED_INPUT), 0, start, size);
			value_place(output, rows, starts);
		}
	}
	return true;
}

static CollectiveKernel *const exchanges[HLO_OPCODE_COUNT] = {
	[HLO_ALL_REDUCE] = exchange_reduce,        [HLO_ALL_REDUCE_START] = exchange_reduce,
	[HLO_REDUCE_SCATTER] = exchange_reduce,    [HLO_ALL_GATHER] = exchange_gather,
	[HLO_ALL_GATHER_START] = exchange_gather,  [HLO_ALL_TO_ALL] = exchange_all_to_all,
	[HLO_RAGGED_ALL_TO_ALL] = exchange_ragged, [HLO_COLLECTIVE_BROADCAST] = exchange_broadcast,
};

/* The verifier cannot compare sizes with a device count that it does not know. */
static bool
check_sizes(const Rendezvous *rendezvous, const HloValue *result, const HloShape *declared, GError **error)
{
	if (declared->dynamic || hlo_ints_equal(hlo_shape_dims(result->shape), hlo_shape_dims(declared)))
		return true;
	return kernel_refuse(rendezvous->instr, error,
	                     "its shape does not suit a group of %zu; :set replicas or partitions",
	                     rendezvous->size);
}

static bool
check_operands(const Rendezvous *rendezvous, GError **error)
{
	for (size_t i = 0; i < rendezvous->instr->n_operands; i++)
		for (size_t member = 0; member < rendezvous->size; member++)
			if (given(rendezvous, member, i)->shape != given(rendezvous, 0, i)->shape ||
			    !hlo_shape_is_array(given(rendezvous, 0, i)->shape))
				return kernel_refuse(
				    rendezvous->instr, error,
				    "its operands are not arrays of one size on all devices");
	return true;
}

/* Runs the collective again on the operands' marks, so that a NaN can be traced to another device. */
static bool
exchange_marks(Rendezvous rendezvous, GPtrArray *results, GError **error)
{
	size_t n_operands = rendezvous.instr->n_operands;
	bool any = false;
	for (size_t i = 0; i < rendezvous.size * n_operands; i++)
		any |= given(&rendezvous, i / n_operands, i % n_operands)->marks != NULL;
	if (!any)
		return true;
	g_autoptr(GPtrArray) marks = hlo_value_list_new();
	for (size_t i = 0; i < rendezvous.size * n_operands; i++)
		g_ptr_array_add(marks, marks_of(given(&rendezvous, i / n_operands, i % n_operands)));
	rendezvous.marks = marks;
	g_autoptr(GPtrArray) exchanged = hlo_value_list_new();
	for (size_t i = 0; i < results->len / rendezvous.size; i++)
		if (!exchanges[rendezvous.instr->op](&rendezvous, i, exchanged, error))
			return false;
	for (guint i = 0; i < results->len; i++) {
		HloValue *result = results->pdata[i];
		if (!result->traced && !result->marks)
			result->marks = hlo_value_ref(exchanged->pdata[i]);
	}
	return true;
}

static bool
run_rendezvous(const Rendezvous *rendezvous, GError **error)
{
	const HloInstr *instr = rendezvous->instr;
	const HloShape *shape = instr->op == HLO_ALL_GATHER_START ? instr->shape->elements[1] : instr->shape;
	size_t count = hlo_shape_is_tuple(shape) ? shape->n_elements : 1;
	if (!check_operands(rendezvous, error))
		return false;
	g_autoptr(GPtrArray) results = hlo_value_list_new();
	for (size_t i = 0; i < count; i++)
		if (!exchanges[instr->op](rendezvous, i, results, error) ||
		    !check_sizes(rendezvous, results->pdata[results->len - 1], shape_result(shape, i), error))
			return false;
	if (!exchange_marks(*rendezvous, results, error))
		return false;

	g_autofree HloValue **own = g_new(HloValue *, count);
	for (size_t member = 0; member < rendezvous->size; member++) {
		for (size_t i = 0; i < count; i++)
			own[i] = results->pdata[i * rendezvous->size + member];
		EvalFrame *frame = rendezvous->members[member];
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
	const int32_t *numbers = hlo_device_set_members(sets, set);
	for (size_t member = size; member-- > 0;)
		if (!waits_for(machine->devices[numbers[member]].top, instr))
			return STEP_PENDING;
	g_autofree EvalFrame **members = g_new(EvalFrame *, size);
	for (size_t member = 0; member < size; member++)
		members[member] = machine->devices[numbers[member]].top;
	return run_rendezvous(&(Rendezvous){ machine, instr, members, size, NULL }, error) ? STEP_DONE
	                                                                                   : STEP_FAILED;
}
