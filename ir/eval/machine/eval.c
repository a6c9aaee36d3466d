/* A whole run: the budget, and taking the devices in turn. */
#include "ir/eval/machine/machine.h"

enum { MOST_DEVICES_LISTED = 8 };

static void
machine_clear(EvalMachine *machine)
{
	for (size_t i = 0; i < machine->n_devices; i++)
		device_clear(&machine->devices[i]);
	g_free(machine->devices);
	g_clear_pointer(&machine->sets, hlo_sets_cache_free);
	g_clear_pointer(&machine->queues, g_hash_table_unref);
	g_ptr_array_unref(machine->constants);
	plan_clear(&machine->plan);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EvalMachine, machine_clear)

static EvalMachine
machine_new(const HloEvalOptions *options)
{
	HloEvalBudget budget = options->budget;
	return (EvalMachine){
		.options = options,
		.budget = { budget.bytes ? budget.bytes : HLO_DEFAULT_EVAL_BYTES,
		            budget.work ? budget.work : HLO_DEFAULT_EVAL_WORK,
		            budget.iterations ? budget.iterations : HLO_DEFAULT_EVAL_ITERATIONS },
		.plan.options = options,
		.constants = hlo_value_list_new(),
	};
}

static bool
check_budget(EvalMachine *machine, EvalCost cost, size_t n_devices, GError **error)
{
	double bytes = cost.bytes * (double)n_devices, work = cost.work * (double)n_devices;
	machine->expected_work = work;
	bool fits = bytes <= (double)machine->budget.bytes;
	if (fits && work <= (double)machine->budget.work)
		return true;
	g_autofree char *needed = g_format_size_full((guint64)MIN(bytes, 0x1p63), G_FORMAT_SIZE_IEC_UNITS);
	g_autofree char *allowed =
	    g_format_size_full((guint64)machine->budget.bytes, G_FORMAT_SIZE_IEC_UNITS);
	g_set_error(
	    error, HLO_ERROR, HLO_ERROR_UNDECIDED,
	    "too large: about %s and %.3g operations on %zu device%s, against a budget of %s and %.3g; "
	    ":set %s allows more, and :extract cuts out a part",
	    needed, work, n_devices, n_devices == 1 ? "" : "s", allowed, (double)machine->budget.work,
	    fits ? "eval-work" : "eval-memory");
	return false;
}

void
hlo_device_append(GString *out, const HloDevices *devices, size_t device)
{
	int64_t replica = (int64_t)device / devices->partitions.n,
	        partition = (int64_t)device % devices->partitions.n;
	if (devices->replicas.n > 1 || devices->partitions.n == 1)
		g_string_append_printf(out, "replica %" PRId64, replica);
	if (devices->partitions.n > 1)
		g_string_append_printf(out, "%spartition %" PRId64, devices->replicas.n > 1 ? " " : "",
		                       partition);
}

static bool
fail_deadlock(const EvalMachine *machine, GError **error)
{
	g_autoptr(GString) text = g_string_new("deadlock: no device can go on");
	for (size_t i = 0, run; i < machine->n_devices; i += run) {
		const EvalFrame *frame = machine->devices[i].top;
		const HloInstr *instr = frame ? frame_instr(frame) : NULL;
		/* Among many devices, neighbours in one place share a line. */
		for (run = 1; machine->n_devices > MOST_DEVICES_LISTED && i + run < machine->n_devices;
		     run++) {
			const EvalFrame *next = machine->devices[i + run].top;
			if ((next ? frame_instr(next) : NULL) != instr)
				break;
		}
		g_string_append(text, "\n  ");
		hlo_device_append(text, &machine->counts, i);
		if (run > 1)
			g_string_append_printf(text, ", like the next %zu,", run - 1);
		if (instr)
			g_string_append_printf(text, " waits at %%%s (%s) in %%%s", instr->name,
			                       hlo_instr_opcode_name(instr), instr->computation->name);
		else
			g_string_append(text, " has finished");
	}
	return hlo_fail(error, "%s", text->str);
}

static bool
run_devices(EvalMachine *machine, GError **error)
{
	for (;;) {
		uint64_t advances = machine->advances;
		bool all_answered = true;
		for (size_t i = 0; i < machine->n_devices; i++) {
			EvalDevice *device = &machine->devices[i];
			EvalOutcome outcome = device_run(machine, device, error);
			if (outcome == STEP_FAILED || outcome == STEP_STOPPED)
				return outcome == STEP_STOPPED;
			all_answered &= !device->top || device->result;
		}
		if (all_answered)
			return machine->options->target || transfers_check_delivered(machine, error);
		if (machine->advances == advances)
			return fail_deadlock(machine, error);
	}
}

HloMesh
hlo_eval_mesh(const HloModule *module, const HloEvalOptions *options, int64_t n_partitions)
{
	HloMesh mesh;
	if (hlo_mesh_has_names(options->mesh) && options->mesh->n_partitions == n_partitions)
		return *options->mesh;
	return hlo_module_named_mesh(module, NULL, &mesh) && mesh.n_partitions == n_partitions
	           ? mesh
	           : hlo_module_nameless_mesh(module, n_partitions);
}

HloEvaluation *
hlo_evaluate(const HloModule *module, const HloEvalOptions *options, GError **error)
{
	g_auto(EvalMachine) machine = machine_new(options);
	if (!hlo_module_devices(module, options->replicas, options->partitions, &machine.counts, error))
		return NULL;
	size_t n_devices = hlo_devices_total(&machine.counts);
	if (!check_budget(&machine, plan_computation(&machine.plan, module->entry)->cost, n_devices, error))
		return NULL;

	machine.sets = hlo_sets_cache_new(&machine.counts);
	machine.queues = transfers_new();
	machine.mesh = hlo_eval_mesh(module, options, machine.counts.partitions.n);
	machine.devices = g_new(EvalDevice, n_devices);
	for (; machine.n_devices < n_devices; machine.n_devices++) {
		EvalDevice *device = &machine.devices[machine.n_devices];
		*device = (EvalDevice){ .number = machine.n_devices, .outputs = hlo_value_list_new() };
		device_enter(device, plan_computation(&machine.plan, module->entry), NULL);
	}
	if (!run_devices(&machine, error))
		return NULL;

	HloEvaluation *evaluation = g_new(HloEvaluation, 1);
	*evaluation = (HloEvaluation){
		machine.counts,        machine.disagreement,
		hlo_value_list_new(),  g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
		(int64_t)machine.work, machine.subnormal
	};
	for (size_t i = 0; i < n_devices; i++) {
		g_ptr_array_add(evaluation->results, g_steal_pointer(&machine.devices[i].result));
		g_ptr_array_add(evaluation->outputs, g_steal_pointer(&machine.devices[i].outputs));
	}
	return evaluation;
}

void
hlo_evaluation_free(HloEvaluation *evaluation)
{
	g_ptr_array_unref(evaluation->results);
	g_ptr_array_unref(evaluation->outputs);
	g_free(evaluation);
}

HloLiteral *
hlo_evaluate_instr(const HloInstr *instr, const HloLiteral *const *operands, HloEvalBudget budget,
                   HloArena *arena, GError **error)
{
	HloEvalOptions options = { .budget = budget };
	g_auto(EvalMachine) machine = machine_new(&options);
	bool known = instr->op != HLO_PARAMETER;
	for (size_t i = 0; i < instr->n_operands; i++)
		known &= !operands[i]->elided;
	if (!known)
		kernel_decline(instr, error, "the text leaves out a value that it needs");
	if (!known || !kernel_accepts(instr, error) ||
	    !check_budget(&machine, plan_instr_cost(&machine.plan, instr), 1, error))
		return NULL;

	/* A frame of one step, which has its operands already. */
	EvalStep step = { .instr = instr, .last_use = 1 };
	ComputationPlan plan = { .steps = &step, .n_steps = 1 };
	EvalDevice device = { .embedded = true };
	device_enter(&device, &plan, NULL);
	device.top->begun = true;
	for (size_t i = 0; i < instr->n_operands; i++)
		g_ptr_array_add(device.top->operands, hlo_value_of_literal(operands[i]));
	g_autoptr(HloValue) value = device_finish(&machine, &device, error);
	return value ? hlo_value_to_literal(arena, value) : NULL;
}
