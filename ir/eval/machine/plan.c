#include "ir/eval/machine/plan.h"

#include <math.h>

#include "ir/eval/kernels/kernel.h"
#include "ir/graph/query.h"
#include "ir/graph/trip_count.h"

/* What running any instruction costs, in operations on one element. */
enum { INSTR_OVERHEAD = 64 };

void
plan_clear(EvalPlan *plan)
{
	hlo_table_clear(&plan->computations);
	hlo_arena_clear(&plan->arena);
}

bool
instr_enters_callee(const HloInstr *instr)
{
	return instr->op == HLO_CALL || instr->op == HLO_FUSION || instr->op == HLO_WHILE ||
	       instr->op == HLO_CONDITIONAL || instr->op == HLO_ASYNC_START;
}

static double
count_elements(const HloShape *shape)
{
	double count = (double)MAX(shape->count, 0);
	for (size_t i = 0; i < shape->n_elements; i++)
		count += count_elements(shape->elements[i]);
	return count;
}

/* Its result is made of its operands' data. */
static bool
shares_data(const HloInstr *instr)
{
	return instr->op == HLO_TUPLE || instr->op == HLO_GET_TUPLE_ELEMENT || instr->op == HLO_OPT_BARRIER ||
	       instr->op == HLO_PARAMETER || instr->op == HLO_RESHAPE || instr->op == HLO_COPY;
}

static double
window_size(const HloInstr *instr)
{
	const HloAttr *attr = hlo_instr_attr(instr, HLO_ATTR_WINDOW);
	double size = 1;
	for (size_t d = 0; attr && d < attr->window.rank; d++)
		size *= (double)attr->window.dims[d].size;
	return size;
}

/* The sum of its prime factors, or more. */
static double
fft_steps(int64_t length)
{
	double steps = 0;
	for (int64_t factor = 2; factor < 1000 && length > 1; factor++)
		for (; length % factor == 0; length /= factor)
			steps += (double)factor;
	return steps + (double)length;
}

static double
call_steps(const HloInstr *instr)
{
	const HloShape *scratch = hlo_call_scratch(instr);
	double steps = count_elements(instr->shape) - (scratch ? (double)scratch->count : 0);
	HloConvolutionCall convolution;
	if (hlo_convolution_call(instr, &convolution))
		return count_elements(convolution.shapes[2]) * window_size(instr) *
		       (double)(1 + convolution.shapes[1]->dims[convolution.labels->kernel.feature]);
	const HloLibraryCall *call = hlo_library_call(instr);
	const HloShape *matrix = instr->n_operands ? instr->operands[0]->shape : instr->shape;
	if (call && g_str_has_prefix(call->target, "lapack_") && matrix->rank >= 2)
		return steps * (double)(1 + matrix->dims[matrix->rank - 1]);
	json_auto_t *config = call ? hlo_backend_config(instr) : NULL;
	HloMatmulCall matmul;
	return hlo_matmul_call(instr, config, &matmul)
	           ? steps * (1 + (double)dims_product(instr->operands[0]->shape,
	                                               (HloInts){ matmul.sides[0].contracting,
	                                                          matmul.sides[0].n_contracting }))
	           : steps;
}

/* How often its innermost loop runs. */
static double
count_steps(const HloInstr *instr)
{
	double elements = count_elements(instr->shape);
	const HloShape *first = instr->n_operands ? instr->operands[0]->shape : instr->shape;
	switch (instr->op) {
	case HLO_DOT:
	case HLO_SCALED_DOT:
	case HLO_RAGGED_DOT:
		return elements * (1 + fabs((double)dims_product(
		                           first, hlo_instr_ints(instr, HLO_ATTR_LHS_CONTRACTING_DIMS))));
	case HLO_CONVOLUTION: {
		const HloDimRoles *kernel = &hlo_instr_attr(instr, HLO_ATTR_DIM_LABELS)->labels->kernel;
		return elements * window_size(instr) *
		       (double)(1 + instr->operands[1]->shape->dims[kernel->feature]);
	}
	case HLO_CUSTOM_CALL: return call_steps(instr);
	case HLO_REDUCE_WINDOW: return elements * window_size(instr);
	case HLO_SELECT_AND_SCATTER:
		return elements + count_elements(instr->operands[1]->shape) * window_size(instr);
	case HLO_REDUCE: return elements + count_elements(first);
	case HLO_SCATTER: return count_elements(instr->operands[instr->n_operands - 1]->shape);
	case HLO_DYNAMIC_UPDATE_SLICE: return count_elements(instr->operands[1]->shape);
	case HLO_SCAN: return (double)first->dims[instr_dimension(instr)];
	case HLO_TOPK:
	case HLO_SORT: return count_elements(first) * log2(2 + count_elements(first));
	case HLO_CHOLESKY:
	case HLO_TRIANGULAR_SOLVE: return elements * (double)first->dims[first->rank - 1];
	case HLO_FFT: {
		HloInts lengths = hlo_instr_ints(instr, HLO_ATTR_FFT_LENGTH);
		double steps = 0;
		for (size_t i = 0; i < lengths.n; i++)
			steps += fft_steps(lengths.at[i]);
		return elements * steps;
	}
	default:
		return shares_data(instr) || instr_enters_callee(instr) ? (double)instr->n_operands
		                                                        : elements;
	}
}

/* What its kernel holds beside operands and result: transposed copies, or lanes for every element. */
static double
scratch_bytes(const HloInstr *instr)
{
	double bytes = 0, elements = 0;
	for (size_t i = 0; i < instr->n_operands; i++) {
		bytes += (double)instr->operands[i]->shape->bytes;
		elements += (double)MAX(instr->operands[i]->shape->count, 0);
	}
	switch (instr->op) {
	case HLO_DOT:
	case HLO_RAGGED_DOT:
	case HLO_REDUCE:
	case HLO_BITCAST: return bytes;
	case HLO_SCALED_DOT:
	case HLO_CONVOLUTION:
	case HLO_CHOLESKY:
	case HLO_TRIANGULAR_SOLVE:
	case HLO_SORT:
	case HLO_TOPK: return 2 * bytes + elements * sizeof(Lane);
	case HLO_FFT: return 4 * elements * sizeof(Lane);
	default: return 0;
	}
}

static double
own_work(EvalPlan *plan, const HloInstr *instr)
{
	double each = 1;
	for (size_t i = 0; !instr_enters_callee(instr) && i < instr->n_called; i++) {
		const ComputationPlan *callee = plan_computation(plan, instr->called[i]);
		/* A scalar function is spared most of the overhead. */
		each += instr->op == HLO_SCAN ? callee->cost.work : callee->cost.work / INSTR_OVERHEAD;
	}
	return INSTR_OVERHEAD + count_steps(instr) * each;
}

/* What it needs while it runs, beyond its operands. */
static EvalCost
running_cost(EvalPlan *plan, const HloInstr *instr)
{
	EvalCost cost = { own_work(plan, instr),
		          shares_data(instr) ? 0 : (double)instr->shape->bytes + scratch_bytes(instr) };
	/* A run stops at the first value of its target, so a loop around that is not run to its end. */
	bool counted =
	    instr->op == HLO_WHILE &&
	    !(plan->options->target && plan_computation(plan, instr->called[HLO_WHILE_BODY])->matters);
	double trips = counted ? (double)MAX(loop_trip_count(instr), 1) : 1;
	for (size_t i = 0; i < instr->n_called; i++) {
		EvalCost callee = plan_computation(plan, instr->called[i])->cost;
		cost.work += instr_enters_callee(instr) ? callee.work * trips : 0;
		cost.bytes = MAX(cost.bytes, callee.bytes);
	}
	return cost;
}

EvalCost
plan_instr_cost(EvalPlan *plan, const HloInstr *instr)
{
	EvalCost cost = running_cost(plan, instr);
	for (size_t i = 0; i < instr->n_operands; i++)
		cost.bytes += (double)instr->operands[i]->shape->bytes;
	return cost;
}

static bool
matters(EvalPlan *plan, const HloInstr *instr)
{
	const HloEvalOptions *options = plan->options;
	/* A run to a target skips side effects, except a send, which another device may wait for. */
	if (options->target ? instr == options->target || instr->op == HLO_SEND
	                    : hlo_instr_has_own_side_effect(instr))
		return true;
	for (size_t i = 0; instr_enters_callee(instr) && i < instr->n_called; i++)
		if (plan_computation(plan, instr->called[i])->matters)
			return true;
	return false;
}

/* Gives the instructions to run as the keys of a table. */
static GHashTable *
choose_instrs(EvalPlan *plan, const HloComputation *computation, ComputationPlan *result)
{
	GHashTable *chosen = g_hash_table_new(NULL, NULL);
	if (!plan->options->target || computation != computation->module->entry)
		g_hash_table_add(chosen, computation->root);
	HLO_EACH_INSTR_REVERSED (instr, computation) {
		bool wanted = matters(plan, instr);
		result->matters |= wanted;
		if (wanted || plan->options->everything)
			g_hash_table_add(chosen, instr);
		for (size_t i = 0; g_hash_table_contains(chosen, instr) && i < instr->n_operands; i++)
			g_hash_table_add(chosen, instr->operands[i]);
	}
	return chosen;
}

static void
lay_out_steps(EvalPlan *plan, const HloComputation *computation, ComputationPlan *result)
{
	g_autoptr(GHashTable) positions = choose_instrs(plan, computation, result);
	result->steps = hlo_arena_new(&plan->arena, EvalStep, g_hash_table_size(positions));
	result->root = UINT32_MAX;
	HLO_EACH_INSTR (instr, computation) {
		if (!g_hash_table_contains(positions, instr))
			continue;
		uint32_t position = result->n_steps++;
		g_hash_table_insert(positions, instr, GUINT_TO_POINTER(position));
		uint32_t *operands = hlo_arena_new(&plan->arena, uint32_t, instr->n_operands);
		for (size_t i = 0; i < instr->n_operands; i++) {
			operands[i] = GPOINTER_TO_UINT(g_hash_table_lookup(positions, instr->operands[i]));
			result->steps[operands[i]].last_use = position;
		}
		result->steps[position] =
		    (EvalStep){ instr, operands, position, own_work(plan, instr), NULL };
		if (instr == computation->root)
			result->root = position;
	}
	if (result->root < result->n_steps)
		result->steps[result->root].last_use = result->n_steps;
}

static EvalCost
estimate(EvalPlan *plan, const ComputationPlan *computation)
{
	/* Data lives for as long as anything that shares it. */
	g_autofree uint32_t *end = g_new0(uint32_t, computation->n_steps + 1);
	g_autofree double *freed = g_new0(double, computation->n_steps + 1);
	for (uint32_t at = computation->n_steps; at-- > 0;) {
		const EvalStep *step = &computation->steps[at];
		end[at] = MAX(end[at], step->last_use);
		for (size_t i = 0; shares_data(step->instr) && i < step->instr->n_operands; i++)
			end[step->operands[i]] = MAX(end[step->operands[i]], end[at]);
	}

	EvalCost total = { 0 };
	double alive = 0;
	for (uint32_t at = 0; at < computation->n_steps; at++) {
		const HloInstr *instr = computation->steps[at].instr;
		EvalCost cost = running_cost(plan, instr);
		bool is_argument = hlo_instr_is_argument(instr);
		double bytes = shares_data(instr) && !is_argument ? 0 : (double)instr->shape->bytes;
		total.work += cost.work + (is_argument ? count_elements(instr->shape) : 0);
		total.bytes = MAX(total.bytes, alive + MAX(cost.bytes, bytes));
		freed[end[at]] += bytes;
		alive += bytes - freed[at];
	}
	return total;
}

const ComputationPlan *
plan_computation(EvalPlan *plan, const HloComputation *computation)
{
	HloSlot *slot = hlo_table_claim(&plan->computations, &plan->arena,
	                                (HloText){ (const char *)&computation->id, sizeof computation->id });
	if (slot->value)
		return slot->value;
	ComputationPlan *result = slot->value = hlo_arena_new(&plan->arena, ComputationPlan, 1);
	lay_out_steps(plan, computation, result);
	result->cost = estimate(plan, result);
	return result;
}
