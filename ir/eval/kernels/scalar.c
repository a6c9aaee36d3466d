/* A computation on scalars, such as a reducer or a comparator, made ready to be called for every element. */
#include "ir/eval/kernels/kernel.h"

/* The lanes start with the arguments, and go on with one for each other instruction. */
typedef struct {
	LaneOp op;
	const Lane *operands[3];
	Lane *result;
} ScalarStep;

static bool
compile(ScalarFunction *function)
{
	const HloInstr *root = function->computation->root;
	g_autoptr(GHashTable) lanes = g_hash_table_new(NULL, NULL);
	Lane *spare = function->arguments + function->computation->n_parameters;
	HLO_EACH_INSTR (instr, function->computation) {
		if (instr == root && instr->op == HLO_TUPLE && instr->shape->depth <= 1)
			continue;
		if (!hlo_shape_is_scalar(instr->shape) || hlo_instr_is_opaque(instr))
			return false;
		ScalarStep step = { .result = instr->op == HLO_PARAMETER
			                          ? &function->arguments[instr->parameter_number]
			                          : spare++ };
		g_hash_table_insert(lanes, instr, step.result);
		if (instr->op == HLO_CONSTANT && !instr->literal->elided) {
			g_autoptr(HloValue) constant = hlo_value_of_literal(instr->literal);
			lanes_load(step.result, constant, 0, 1);
		} else if (instr->op != HLO_PARAMETER) {
			if (!lane_op_prepare(instr, &step.op))
				return false;
			for (size_t i = 0; i < instr->n_operands; i++)
				step.operands[i] = g_hash_table_lookup(lanes, instr->operands[i]);
			g_array_append_val(function->steps, step);
		}
	}
	for (size_t i = 0; i < function->n_results; i++)
		function->result_lanes[i] =
		    g_hash_table_lookup(lanes, root->op == HLO_TUPLE ? root->operands[i] : root);
	return true;
}

ScalarFunction *
scalar_function_new(EvalMachine *machine, const HloComputation *computation)
{
	size_t n_results = computation->root->shape->n_leaves;
	ScalarFunction *function = g_new(ScalarFunction, 1);
	*function = (ScalarFunction){
		.arguments = g_new0(Lane, (size_t)computation->n_parameters + computation->n_instrs),
		.results = g_new0(Lane, n_results),
		.machine = machine,
		.computation = computation,
		.steps = g_array_new(false, false, sizeof(ScalarStep)),
		.result_lanes = g_new(const Lane *, n_results),
		.n_results = n_results,
	};
	if (!compile(function))
		g_clear_pointer(&function->steps, g_array_unref);
	return function;
}

void
scalar_function_free(ScalarFunction *function)
{
	g_clear_pointer(&function->steps, g_array_unref);
	g_free(function->arguments);
	g_free(function->results);
	g_free(function->result_lanes);
	g_free(function);
}

static bool
call_on_machine(ScalarFunction *function, GError **error)
{
	const HloComputation *computation = function->computation;
	g_autoptr(GPtrArray) arguments = hlo_value_list_new();
	for (size_t i = 0; i < computation->n_parameters; i++) {
		HloValue *argument = hlo_value_new(computation->parameters[i]->shape);
		lanes_store(&function->arguments[i], argument, 0, 1);
		g_ptr_array_add(arguments, argument);
	}
	g_autoptr(HloValue) result =
	    machine_call(function->machine, computation, (HloValue **)arguments->pdata, error);
	for (size_t i = 0; result && i < function->n_results; i++)
		lanes_load(&function->results[i], hlo_value_leaf(result, i), 0, 1);
	return result != NULL;
}

bool
scalar_function_call(ScalarFunction *function, GError **error)
{
	if (!function->steps)
		return call_on_machine(function, error);
	for (guint i = 0; i < function->steps->len; i++) {
		const ScalarStep *step = &g_array_index(function->steps, ScalarStep, i);
		lane_op_apply(&step->op, step->result, step->operands, 1);
		lane_round(step->result, step->op.result_type);
	}
	for (size_t i = 0; i < function->n_results; i++)
		function->results[i] = *function->result_lanes[i];
	return !hlo_interrupted(error);
}

bool
scalar_function_fold(ScalarFunction *reducer, HloValue *const *arrays, int64_t at, GError **error)
{
	lanes_load_each(reducer->arguments + reducer->n_results, arrays, reducer->n_results, at);
	if (!scalar_function_call(reducer, error))
		return false;
	for (size_t i = 0; i < reducer->n_results; i++)
		reducer->arguments[i] = reducer->results[i];
	return true;
}

void
scalar_function_store(const ScalarFunction *reducer, HloValue *result, int64_t at)
{
	for (size_t i = 0; i < reducer->n_results; i++)
		lanes_store(&reducer->arguments[i], value_result(result, i), at, 1);
}
