/* The machine runs a module on all its devices in one thread. Each device has its own stack of frames, one
 * for each computation that it is in. It runs until an instruction must wait for another device, and then
 * the next device takes its turn; if none can go on, that is a deadlock. Calls and loops push frames and
 * do not recurse, so a device can wait anywhere. Values are counted and dropped at their last use, which
 * lets a kernel overwrite an operand that nothing else holds.
 *
 * This file runs one device: frames, control flow, and the step from one instruction to the next. */
#include "ir/eval/machine/machine.h"

#include "ir/devices/partitioning.h"
#include "ir/eval/values/random.h"
#include "ir/eval/values/shards.h"

/* Kernels that call kernels do so on the C stack. */
enum { MOST_EMBEDDED_DEPTH = 64 };

void
device_enter(EvalDevice *device, const ComputationPlan *plan, GPtrArray *arguments)
{
	EvalFrame *caller = device->top,
	          *frame = g_malloc0(sizeof *frame + plan->n_steps * sizeof(HloValue *));
	frame->caller = caller;
	frame->plan = plan;
	frame->arguments = arguments;
	frame->operands = hlo_value_list_new();
	if (caller)
		frame->context_hash =
		    hlo_hash_mix(hlo_hash_mix(caller->context_hash + 1, frame_instr(caller)->id),
		                 (uint64_t)caller->iterations);
	device->top = frame;
}

static void
pop_frame(EvalDevice *device)
{
	EvalFrame *frame = device->top;
	device->top = frame->caller;
	for (size_t i = 0; i < frame->plan->n_steps; i++)
		hlo_value_unref(frame->values[i]);
	g_clear_pointer(&frame->arguments, g_ptr_array_unref);
	g_ptr_array_unref(frame->operands);
	hlo_value_unref(frame->answer);
	g_free(frame);
}

void
device_clear(EvalDevice *device)
{
	while (device->top)
		pop_frame(device);
	hlo_value_unref(device->result);
	g_clear_pointer(&device->outputs, g_ptr_array_unref);
}

/* The current step waits for the callee's result. */
static EvalOutcome
call(EvalMachine *machine, EvalDevice *device, const HloComputation *callee, HloValue *const *arguments)
{
	device_enter(device, plan_computation(&machine->plan, callee),
	             hlo_value_list_of(arguments, callee->n_parameters));
	return STEP_PENDING;
}

static EvalOutcome
answer(EvalFrame *frame, HloValue *value)
{
	frame->answer = value;
	return value ? STEP_DONE : STEP_FAILED;
}

static EvalOutcome
step_while(EvalMachine *machine, EvalDevice *device, GError **error)
{
	EvalFrame *frame = device->top;
	const HloInstr *loop = frame_instr(frame);
	HloValue **state = frame_operands(frame);
	g_autoptr(HloValue) returned = g_steal_pointer(&frame->answer);
	if (!frame->testing) {
		if (returned)
			*state = g_steal_pointer(&returned);
		frame->testing = true;
		return call(machine, device, loop->called[HLO_WHILE_CONDITION], state);
	}
	frame->testing = false;
	if (!value_index(returned, 0))
		return answer(frame, hlo_value_ref(*state));
	if (++frame->iterations > machine->budget.iterations)
		return step_decline(loop, error,
		                    "it is still running after %" PRId64
		                    " iterations; :set eval-iterations allows more",
		                    machine->budget.iterations);
	/* The body alone holds the state, so that it can update it in place. */
	call(machine, device, loop->called[HLO_WHILE_BODY], state);
	g_clear_pointer(state, hlo_value_unref);
	return STEP_PENDING;
}

static EvalOutcome
step_conditional(EvalMachine *machine, EvalDevice *device)
{
	EvalFrame *frame = device->top;
	if (frame->answer)
		return STEP_DONE;
	const HloInstr *instr = frame_instr(frame);
	HloValue **operands = frame_operands(frame);
	int64_t branch = value_index(operands[0], 0);
	if (operands[0]->shape->type == HLO_PRED_TYPE)
		branch = !branch;
	else if (branch < 0 || branch >= instr->n_called)
		branch = instr->n_called - 1;
	return call(machine, device, instr->called[branch], operands + 1 + branch);
}

HloValue *
frame_packed_operands(const EvalFrame *frame, const HloShape *shape)
{
	HloValue **operands = frame_operands(frame);
	bool lone = frame->operands->len == 1 && operands[0]->shape->depth == shape->depth;
	return lone ? value_conformed(hlo_value_ref(operands[0]), shape) : value_packed(shape, operands);
}

HloValue *
frame_in_flight(const EvalFrame *frame, HloValue *result)
{
	const HloShape *shape = frame_instr(frame)->shape;
	HloValue *value = hlo_value_new(shape);
	value->elements[0] = frame_packed_operands(frame, shape->elements[0]);
	value->elements[1] = value_conformed(result, shape->elements[1]);
	for (size_t i = 2; i < shape->n_elements; i++)
		value->elements[i] = hlo_value_zeros(shape->elements[i]);
	return value;
}

static bool
keeps_operands(const EvalMachine *machine)
{
	return machine->options->observe && !machine->options->ignores_operands;
}

static EvalOutcome
step_call(EvalMachine *machine, EvalDevice *device, GError **error)
{
	EvalFrame *frame = device->top;
	const HloInstr *instr = frame_instr(frame);
	const HloComputation *callee = instr->called[0];
	bool async = instr->op == HLO_ASYNC_START;
	if (frame->answer)
		return async ? answer(frame, frame_in_flight(frame, frame->answer)) : STEP_DONE;
	if (async && (instr->n_operands < callee->n_parameters ||
	              instr->shape->elements[1]->n_leaves != callee->root->shape->n_leaves))
		return step_decline(instr, error, "it leaves operands or its result to a later update");
	call(machine, device, callee, frame_operands(frame));
	if (!async && !keeps_operands(machine))
		g_ptr_array_set_size(frame->operands, 0);
	return STEP_PENDING;
}

HloValue *
hlo_eval_argument(const HloInstr *parameter, const HloEvalOptions *options, const HloDevices *devices,
                  size_t device)
{
	size_t number = (size_t)parameter->parameter_number;
	HloValue *given = options->arguments ? options->arguments[number] : NULL;
	if (given && given->shape == hlo_parameter_whole_shape(parameter))
		return hlo_value_tile(hlo_instr_sharding(parameter), given, parameter->shape->plain,
		                      (int64_t)device % devices->partitions.n);
	if (given)
		return hlo_value_ref(given);
	size_t holder = device - (options->arguments_are_whole ? device % (size_t)devices->partitions.n : 0);
	if (options->make_argument)
		return options->make_argument(number, devices, holder, options->argument_data);
	return hlo_random_argument(parameter, devices, holder, options->seed);
}

static HloValue *
take_argument(EvalMachine *machine, const EvalDevice *device, const HloInstr *parameter)
{
	if (device->top->arguments)
		return g_steal_pointer(&device->top->arguments->pdata[parameter->parameter_number]);
	return hlo_eval_argument(parameter, machine->options, &machine->counts, device->number);
}

static HloValue *
constant_value(EvalMachine *machine, EvalStep *step, GError **error)
{
	/* XLA gives a bare number to the first element alone. Only for zero is that what its writer meant. */
	HloText number = hlo_literal_bare_number(step->instr->literal);
	if (hlo_text_is(number, "0") || hlo_text_is(number, "0.0"))
		return hlo_value_zeros(step->instr->shape);
	if (number.n)
		return kernel_decline(step->instr, error,
		                      "one number stands for a whole array; write a broadcast of it");
	if (step->instr->literal->elided)
		return kernel_decline(step->instr, error,
		                      "the text leaves out its value; dump with --xla_dump_large_constants");
	if (!step->constant)
		g_ptr_array_add(machine->constants,
		                step->constant = hlo_value_of_literal(step->instr->literal));
	return hlo_value_ref(step->constant);
}

static HloValue *
device_id(const EvalMachine *machine, const EvalDevice *device, const HloInstr *instr, GError **error)
{
	if (!machine->devices)
		return kernel_decline(instr, error, "it depends on the device");
	int64_t number = (int64_t)device->number, partitions = machine->counts.partitions.n;
	return value_of_int(instr->shape,
	                    instr->op == HLO_REPLICA_ID ? number / partitions : number % partitions);
}

static EvalOutcome
try_step(EvalMachine *machine, EvalDevice *device, GError **error)
{
	EvalFrame *frame = device->top;
	const HloInstr *instr = frame_instr(frame);
	switch (instr->op) {
	case HLO_PARAMETER: return answer(frame, take_argument(machine, device, instr));
	case HLO_CONSTANT:
		return answer(frame, constant_value(machine, &frame->plan->steps[frame->at], error));
	case HLO_REPLICA_ID:
	case HLO_PARTITION_ID: return answer(frame, device_id(machine, device, instr, error));
	case HLO_WHILE: return step_while(machine, device, error);
	case HLO_CONDITIONAL: return step_conditional(machine, device);
	case HLO_CALL:
	case HLO_FUSION:
	case HLO_ASYNC_START: return step_call(machine, device, error);
	default: break;
	}
	bool is_transfer = instr->op == HLO_SEND || instr->op == HLO_SEND_DONE || instr->op == HLO_RECV ||
	                   instr->op == HLO_RECV_DONE || instr->op == HLO_OUTFEED;
	bool is_collective = hlo_op_is(instr->op, HLO_OP_COLLECTIVE);
	bool is_border = instr->n_operands && hlo_instr_border(instr);
	if (device->embedded && (is_transfer || is_collective || is_border))
		return step_decline(instr, error, "it needs other devices, where only one runs");
	if (is_border)
		return step_border(machine, device, error);
	if (is_transfer)
		return step_transfer(machine, device, error);
	if (is_collective)
		return (hlo_collective_is_permute(instr) ? step_permute : step_collective)(machine, device,
		                                                                           error);
	KernelCall op = { machine, instr, NULL, frame_operands(frame), !keeps_operands(machine) };
	return answer(frame, kernel_run(&op, error));
}

/* Moves the values that die here out of the frame, so that a kernel can see that nothing else holds them. */
static void
gather_operands(EvalFrame *frame)
{
	const EvalStep *steps = frame->plan->steps, *step = &steps[frame->at];
	for (size_t i = 0; i < step->instr->n_operands; i++)
		g_ptr_array_add(frame->operands, hlo_value_ref(frame->values[step->operands[i]]));
	for (size_t i = 0; i < step->instr->n_operands; i++)
		if (steps[step->operands[i]].last_use == frame->at)
			g_clear_pointer(&frame->values[step->operands[i]], hlo_value_unref);
}

static bool
begin_step(EvalMachine *machine, EvalFrame *frame, GError **error)
{
	const EvalStep *step = &frame->plan->steps[frame->at];
	if (hlo_interrupted(error) || !kernel_accepts(step->instr, error))
		return false;
	machine->work += step->work;
	bool on_schedule = machine->work <= machine->expected_work;
	hlo_progress("evaluating", (guint64)machine->work, on_schedule ? (guint64)machine->expected_work : 0);
	if (machine->work > (double)machine->budget.work)
		return kernel_refuse(
		    step->instr, error,
		    "loops have used up the budget of %.3g operations; :set eval-work allows more",
		    (double)machine->budget.work);
	gather_operands(frame);
	if (machine->options->jitter)
		frame->from_whole =
		    jitter_operands(step->instr, frame_operands(frame), machine->options->jitter);
	frame->begun = true;
	frame->posted = false;
	frame->iterations = 0;
	machine->advances++;
	return true;
}

/* False if the observer has seen enough. */
static bool
finish_step(EvalMachine *machine, EvalDevice *device)
{
	EvalFrame *frame = device->top;
	const EvalStep *step = &frame->plan->steps[frame->at];
	const HloEvalOptions *options = machine->options;
	HloValue *value = value_conformed(g_steal_pointer(&frame->answer), step->instr->shape);
	if (options->jitter)
		value = jitter_result(step->instr, value, frame->from_whole, options->jitter);
	HloEvalEvent event = { step->instr,           device->number,      value,
		               frame_operands(frame), frame->context_hash, frame };
	bool goes_on = device->embedded || !options->observe || options->observe(&event, options->data);
	if (step->instr == options->target && !device->embedded && !device->result)
		device->result = hlo_value_ref(value);

	if (step->last_use == frame->at)
		hlo_value_unref(value);
	else
		frame->values[frame->at] = value;
	g_ptr_array_set_size(frame->operands, 0);
	frame->begun = false;
	frame->at++;
	machine->advances++;
	return goes_on;
}

static void
leave_frame(const EvalMachine *machine, EvalDevice *device)
{
	EvalFrame *frame = device->top;
	if (frame->caller)
		frame->caller->answer = g_steal_pointer(&frame->values[frame->plan->root]);
	else if (device->embedded || !machine->options->target)
		device->result = g_steal_pointer(&frame->values[frame->plan->root]);
	pop_frame(device);
}

EvalOutcome
device_run(EvalMachine *machine, EvalDevice *device, GError **error)
{
	machine->running = device->number;
	for (EvalFrame *frame; (frame = device->top);) {
		if (frame->at == frame->plan->n_steps) {
			leave_frame(machine, device);
			continue;
		}
		if (!frame->begun && !begin_step(machine, frame, error))
			return STEP_FAILED;
		EvalOutcome outcome = try_step(machine, device, error);
		if (outcome == STEP_PENDING && device->top != frame)
			continue;
		if (outcome != STEP_DONE)
			return outcome;
		bool had_result = device->result != NULL;
		if (!finish_step(machine, device))
			return STEP_STOPPED;
		/* It has reached the target, and goes on only if others need it to. */
		if (device->result && !had_result)
			return STEP_PENDING;
	}
	return STEP_DONE;
}

HloValue *
device_finish(EvalMachine *machine, EvalDevice *device, GError **error)
{
	device_run(machine, device, error);
	HloValue *result = g_steal_pointer(&device->result);
	device_clear(device);
	return result;
}

HloValue *
machine_call(EvalMachine *machine, const HloComputation *callee, HloValue *const *arguments, GError **error)
{
	if (machine->embedded_depth == MOST_EMBEDDED_DEPTH)
		return kernel_decline(callee->root, error, "reducers and the like nest more than %d deep",
		                      MOST_EMBEDDED_DEPTH);
	EvalDevice device = { .number = machine->running, .embedded = true };
	call(machine, &device, callee, arguments);
	machine->embedded_depth++;
	HloValue *result = device_finish(machine, &device, error);
	machine->embedded_depth--;
	return result;
}
