/* Collectives over sets of devices. The last member to arrive computes the answers of all. */
#include "ir/eval/kernels/kernel.h"
#include "ir/eval/machine/machine.h"
#include "ir/eval/machine/marks.h"

typedef struct {
	Machine *machine;
	const HloInstr *instr;
	Frame **members; /* in the order of their group */
	size_t size;
	GPtrArray *marks; /* if set, it stands for the operands of one member after another */
} Meeting;

/* One operand's result for each member, added to `results`. */
typedef bool Exchange(const Meeting *meeting, size_t operand, GPtrArray *results, GError **error);

static HloValue *
given(const Meeting *meeting, size_t member, size_t operand)
{
	if (meeting->marks)
		return meeting->marks->pdata[member * meeting->instr->n_operands + operand];
	return frame_operands(meeting->members[member])[operand];
}

/* The piece that a member gets when an array is split evenly. */
static HloValue *
share_of(const Meeting *meeting, const HloValue *array, size_t member)
{
	size_t dimension = instr_dimension(meeting->instr);
	int64_t size = array->shape->dims[dimension] / (int64_t)meeting->size;
	return value_part(array, dimension, (int64_t)member * size, size);
}

static void
give_to_all(const Meeting *meeting, HloValue *value, GPtrArray *results)
{
	for (size_t member = 0; member < meeting->size; member++)
		g_ptr_array_add(results, hlo_value_ref(value));
}

static HloValue *
reduced_values(const Meeting *meeting, size_t operand, GError **error)
{
	g_autoptr(ScalarFunction) reducer = scalar_function_new(meeting->machine, meeting->instr->called[0]);
	const HloShape *shape = given(meeting, 0, operand)->shape;
	HloType type = shape_result(meeting->instr->shape, operand)->type;
	if (hlo_types[type].kind != hlo_types[reducer->computation->root->shape->type].kind)
		return kernel_decline(meeting->instr, error, "its reducer is for another kind of element");
	g_autoptr(HloValue) total = hlo_value_new(hlo_shape_with_type(shape, type));
	for (int64_t i = 0; i < shape->count; i++) {
		lanes_load(&reducer->arguments[0], given(meeting, 0, operand), i, 1);
		for (size_t member = 1; member < meeting->size; member++) {
			lanes_load(&reducer->arguments[1], given(meeting, member, operand), i, 1);
			if (!scalar_function_fold(reducer, error))
				return NULL;
		}
		lanes_store(reducer->arguments, total, i, 1);
	}
	return g_steal_pointer(&total);
}

static HloValue *
reduced_marks(const Meeting *meeting, size_t operand)
{
	HloValue *total = hlo_value_clone(given(meeting, 0, operand));
	for (size_t member = 1; member < meeting->size; member++)
		for (int64_t i = 0; i < total->shape->count; i++)
			marks_data(total)[i] =
			    MAX(marks_data(total)[i], marks_data(given(meeting, member, operand))[i]);
	return total;
}

static bool
exchange_reduce(const Meeting *meeting, size_t operand, GPtrArray *results, GError **error)
{
	g_autoptr(HloValue) total =
	    meeting->marks ? reduced_marks(meeting, operand) : reduced_values(meeting, operand, error);
	if (!total)
		return false;
	if (meeting->instr->op != HLO_REDUCE_SCATTER)
		give_to_all(meeting, total, results);
	else
		for (size_t member = 0; member < meeting->size; member++)
			g_ptr_array_add(results, share_of(meeting, total, member));
	return true;
}

static bool
exchange_gather(const Meeting *meeting, size_t operand, GPtrArray *results, G_GNUC_UNUSED GError **error)
{
	g_autofree HloValue **parts = g_new(HloValue *, meeting->size);
	for (size_t member = 0; member < meeting->size; member++)
		parts[member] = given(meeting, member, operand);
	g_autoptr(HloValue) whole = value_joined(parts, meeting->size, instr_dimension(meeting->instr));
	give_to_all(meeting, whole, results);
	return true;
}

static bool
exchange_all_to_all(const Meeting *meeting, size_t operand, GPtrArray *results, GError **error)
{
	bool splits = hlo_instr_ints(meeting->instr, HLO_ATTR_DIMENSIONS).n > 0;
	if (splits ? given(meeting, 0, operand)->shape->dims[instr_dimension(meeting->instr)] %
	                     (int64_t)meeting->size !=
	                 0
	           : meeting->instr->n_operands != meeting->size)
		return kernel_refuse(meeting->instr, error, "its data does not split among %zu devices",
		                     meeting->size);
	for (size_t member = 0; member < meeting->size; member++) {
		g_autoptr(GPtrArray) parts = hlo_value_list_new();
		for (size_t from = 0; splits && from < meeting->size; from++)
			g_ptr_array_add(parts, share_of(meeting, given(meeting, from, operand), member));
		g_ptr_array_add(results, splits ? value_joined((HloValue **)parts->pdata, parts->len,
		                                               instr_dimension(meeting->instr))
		                                : hlo_value_ref(given(meeting, operand, member)));
	}
	return true;
}

static bool
exchange_broadcast(const Meeting *meeting, size_t operand, GPtrArray *results, GError **error)
{
	if (hlo_instr_flag(meeting->instr, HLO_ATTR_HAS_DYNAMIC_ROOT))
		return kernel_refuse(meeting->instr, error, "hlosh has no broadcast from a dynamic root");
	give_to_all(meeting, given(meeting, 0, operand), results);
	return true;
}

enum { RAGGED_INPUT, RAGGED_OUTPUT, RAGGED_INPUT_OFFSETS, RAGGED_SEND_SIZES, RAGGED_OUTPUT_OFFSETS };

/* Each sender lists, for one receiver after another, the rows to take and where the receiver puts them. */
static bool
exchange_ragged(const Meeting *meeting, G_GNUC_UNUSED size_t operand, GPtrArray *results, GError **error)
{
	for (size_t member = 0; member < meeting->size; member++)
		g_ptr_array_add(results, hlo_value_clone(given(meeting, member, RAGGED_OUTPUT)));
	int64_t each = given(meeting, 0, RAGGED_SEND_SIZES)->shape->count / (int64_t)meeting->size;
	for (size_t from = 0; from < meeting->size; from++) {
		HloValue **sent = frame_operands(meeting->members[from]);
		for (int64_t i = 0; i < each * (int64_t)meeting->size; i++) {
			HloValue *output = results->pdata[i / each];
			int64_t start = value_index(sent[RAGGED_INPUT_OFFSETS], i),
			        size = value_index(sent[RAGGED_SEND_SIZES], i);
			int64_t starts[HLO_MAX_RANK] = { value_index(sent[RAGGED_OUTPUT_OFFSETS], i) };
			if (MIN(start, MIN(size, starts[0])) < 0 ||
			    start + size > sent[RAGGED_INPUT]->shape->dims[0] ||
			    starts[0] + size > output->shape->dims[0])
				return kernel_refuse(meeting->instr, error,
				                     "its offsets and sizes reach outside its arrays");
			g_autoptr(HloValue) rows =
			    value_part(given(meeting, from, RAGGED_INPUT), 0, start, size);
			value_place(output, rows, starts);
		}
	}
	return true;
}

static Exchange *const exchanges[HLO_OPCODE_COUNT] = {
	[HLO_ALL_REDUCE] = exchange_reduce,        [HLO_ALL_REDUCE_START] = exchange_reduce,
	[HLO_REDUCE_SCATTER] = exchange_reduce,    [HLO_ALL_GATHER] = exchange_gather,
	[HLO_ALL_GATHER_START] = exchange_gather,  [HLO_ALL_TO_ALL] = exchange_all_to_all,
	[HLO_RAGGED_ALL_TO_ALL] = exchange_ragged, [HLO_COLLECTIVE_BROADCAST] = exchange_broadcast,
};

/* The verifier cannot compare sizes with a device count that it does not know. */
static bool
check_sizes(const Meeting *meeting, const HloValue *result, const HloShape *declared, GError **error)
{
	if (declared->dynamic || hlo_ints_equal(hlo_shape_dims(result->shape), hlo_shape_dims(declared)))
		return true;
	return kernel_refuse(meeting->instr, error,
	                     "its shape does not suit a group of %zu; :set replicas or partitions",
	                     meeting->size);
}

static bool
check_operands(const Meeting *meeting, GError **error)
{
	for (size_t i = 0; i < meeting->instr->n_operands; i++)
		for (size_t member = 0; member < meeting->size; member++)
			if (given(meeting, member, i)->shape != given(meeting, 0, i)->shape ||
			    !hlo_shape_is_array(given(meeting, 0, i)->shape))
				return kernel_refuse(
				    meeting->instr, error,
				    "its operands are not arrays of one size on all devices");
	return true;
}

/* Holds the meeting again on the operands' marks, so that a NaN can be traced to another device. */
static bool
exchange_marks(Meeting meeting, GPtrArray *results, GError **error)
{
	size_t n_operands = meeting.instr->n_operands;
	bool any = false;
	for (size_t i = 0; i < meeting.size * n_operands; i++)
		any |= given(&meeting, i / n_operands, i % n_operands)->marks != NULL;
	if (!any)
		return true;
	g_autoptr(GPtrArray) marks = hlo_value_list_new();
	for (size_t i = 0; i < meeting.size * n_operands; i++)
		g_ptr_array_add(marks, marks_of(given(&meeting, i / n_operands, i % n_operands)));
	meeting.marks = marks;
	g_autoptr(GPtrArray) exchanged = hlo_value_list_new();
	for (size_t i = 0; i < results->len / meeting.size; i++)
		if (!exchanges[meeting.instr->op](&meeting, i, exchanged, error))
			return false;
	for (guint i = 0; i < results->len; i++) {
		HloValue *result = results->pdata[i];
		if (!result->traced && !result->marks)
			result->marks = hlo_value_ref(exchanged->pdata[i]);
	}
	return true;
}

static bool
hold_meeting(const Meeting *meeting, GError **error)
{
	const HloInstr *instr = meeting->instr;
	const HloShape *shape = instr->op == HLO_ALL_GATHER_START ? instr->shape->elements[1] : instr->shape;
	size_t count = hlo_shape_is_tuple(shape) ? shape->n_elements : 1;
	if (!check_operands(meeting, error))
		return false;
	g_autoptr(GPtrArray) results = hlo_value_list_new();
	for (size_t i = 0; i < count; i++)
		if (!exchanges[instr->op](meeting, i, results, error) ||
		    !check_sizes(meeting, results->pdata[results->len - 1], shape_result(shape, i), error))
			return false;
	if (!exchange_marks(*meeting, results, error))
		return false;

	g_autofree HloValue **own = g_new(HloValue *, count);
	for (size_t member = 0; member < meeting->size; member++) {
		for (size_t i = 0; i < count; i++)
			own[i] = results->pdata[i * meeting->size + member];
		Frame *frame = meeting->members[member];
		HloValue *value = value_packed(shape, own);
		frame->answer = instr->op == HLO_ALL_GATHER_START ? frame_in_flight(frame, value) : value;
	}
	return true;
}

/* Devices in different branches meet at different instructions, if those say the same. */
static bool
waits_for(const Frame *frame, const HloInstr *instr)
{
	if (!frame || !frame->begun || frame->answer)
		return false;
	const HloInstr *other = frame_instr(frame);
	return other == instr ||
	       (hlo_instr_same_operation(other, instr) && other->n_operands == instr->n_operands &&
	        hlo_shape_compatible(other->shape, instr->shape));
}

StepOutcome
step_collective(Machine *machine, Device *device, GError **error)
{
	Frame *frame = device->top;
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
	g_autofree Frame **members = g_new(Frame *, size);
	for (size_t member = 0; member < size; member++)
		members[member] = machine->devices[numbers[member]].top;
	return hold_meeting(&(Meeting){ machine, instr, members, size, NULL }, error) ? STEP_DONE
	                                                                              : STEP_FAILED;
}
