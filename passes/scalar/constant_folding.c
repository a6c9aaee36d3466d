/* Replaces an instruction of constant operands by its value, after XLA's HloConstantFolding. Broadcasts and
 * iotas stay as they are, since they stand for a large array in little space. */
#include <math.h>

#include "ir/eval/machine/eval.h"
#include "ir/graph/call_graph.h"
#include "ir/types/element.h"
#include "passes/core/pass.h"
#include "passes/core/replace.h"

enum { USUAL_MOST_ELEMENTS = 1 << 16, LARGEST_MOST_ELEMENTS = 1 << 24 };

static const HloEvalBudget budget = { .bytes = 1 << 29, .work = 1 << 27, .iterations = 1000 };

/* The constant that it is, or that it broadcasts; or NULL. */
static const HloInstr *
constant_behind(const HloInstr *operand)
{
	if (operand->op == HLO_BROADCAST && !hlo_instr_is_opaque(operand))
		operand = operand->operands[0];
	return operand->op == HLO_CONSTANT && !hlo_instr_is_opaque(operand) ? operand : NULL;
}

/* The first that has no constant behind it, or NULL. */
static const HloInstr *
variable_operand(const HloInstr *instr)
{
	for (size_t i = 0; i < instr->n_operands; i++)
		if (!constant_behind(instr->operands[i]))
			return instr->operands[i];
	return NULL;
}

/* HLO_UNBOUNDED if a constant cannot have this shape. */
static int64_t
count_elements(const HloShape *shape)
{
	int64_t count = 0;
	for (size_t i = 0; i < shape->n_leaves; i++) {
		const HloShape *leaf = hlo_shape_leaf(shape, i);
		if (!hlo_shape_is_array(leaf) || leaf->dynamic)
			return HLO_UNBOUNDED;
		count = MIN(count + leaf->count, HLO_MAX_ELEMENTS);
	}
	return count;
}

static bool
require_worth_folding(Rewrite *rw, const HloInstr *instr, int64_t most_elements)
{
	int64_t largest_constant = -1;
	for (size_t i = 0; i < instr->n_operands; i++) {
		const HloInstr *constant = constant_behind(instr->operands[i]);
		if (constant->literal->elided)
			return rewrite_decline(rw, "the text leaves out the value of %%%s", constant->name);
		if (constant == instr->operands[i])
			largest_constant = MAX(largest_constant, MAX(count_elements(constant->shape), 0));
	}
	if (largest_constant < 0)
		return rewrite_decline(rw,
		                       "it reads only broadcasts, which are smaller than its value would be");
	int64_t count = count_elements(instr->shape);
	if (count == HLO_UNBOUNDED)
		return rewrite_decline(rw, "a constant cannot hold a token or a dynamic size");
	if (count > MAX(most_elements, largest_constant))
		return rewrite_decline(rw,
		                       "its value has %" PRId64 " elements, and --max-elements is %" PRId64,
		                       count, most_elements);
	return true;
}

static const HloLiteral *
evaluate(const HloInstr *instr, GError **error)
{
	g_auto(HloArena) scratch = { 0 };
	g_autofree const HloLiteral **operands = g_new(const HloLiteral *, instr->n_operands);
	int64_t spread_bytes = 0;
	for (size_t i = 0; i < instr->n_operands; i++) {
		const HloInstr *operand = instr->operands[i];
		operands[i] = constant_behind(operand)->literal;
		if (operand->op != HLO_BROADCAST)
			continue;
		HloEvalBudget left = budget;
		left.bytes = MAX(budget.bytes - spread_bytes, 1);
		operands[i] = hlo_evaluate_instr(operand, &operands[i], left, &scratch, error);
		if (!operands[i])
			return NULL;
		spread_bytes += operand->shape->bytes;
	}
	return hlo_evaluate_instr(instr, operands, budget, &instr->computation->module->arena, error);
}

/* XLA's parser gives a NaN real part to the imaginary part too. */
static bool
is_misread_by_xla(double real, double imaginary)
{
	return isnan(real) && !isnan(imaginary);
}

static bool
is_not_finite(double real, double imaginary)
{
	return !isfinite(real) || !isfinite(imaginary);
}

static bool
holds_complex(const HloLiteral *value, bool (*test)(double real, double imaginary))
{
	const HloShape *shape = value->shape;
	for (size_t i = 0; hlo_shape_is_tuple(shape) && i < shape->n_elements; i++)
		if (holds_complex(value->elements[i], test))
			return true;
	HloType part = hlo_component_type(shape->type);
	for (size_t i = 0; hlo_type_is_complex(shape->type) && i < (size_t)shape->count; i++)
		if (test(hlo_element_double(part, value->data, 2 * i),
		         hlo_element_double(part, value->data, 2 * i + 1)))
			return true;
	return false;
}

/* It may compute with both parts of a complex number at once, by a formula of the backend's choice. */
static bool
mixes_complex_parts(const HloInstr *instr)
{
	return instr->n_called || hlo_op_is(instr->op, HLO_OP_TRANSCENDENTAL) ||
	       IS_ONE_OF(instr->op, HLO_MULTIPLY, HLO_DIVIDE, HLO_ABS, HLO_SIGN, HLO_DOT, HLO_CONVOLUTION,
	                 HLO_FFT, HLO_CHOLESKY, HLO_TRIANGULAR_SOLVE);
}

/* Why backends may give another value than the evaluator's, or NULL. */
static const char *
why_unportable(const HloInstr *instr, const HloLiteral *value)
{
	if (holds_complex(value, is_misread_by_xla))
		return "XLA would read its (nan, y) as (nan, nan)";
	HloType type = instr->shape->type;
	if (instr->op == HLO_BITCAST_CONVERT) {
		int from = hlo_types[instr->operands[0]->shape->type].bits, to = hlo_types[type].bits;
		return from != to && MIN(from, to) < 8 ? "its value depends on how narrow elements are packed"
		                                       : NULL;
	}
	if (!mixes_complex_parts(instr))
		return NULL;
	bool not_finite = holds_complex(value, is_not_finite);
	for (size_t i = 0; i < instr->n_operands; i++)
		not_finite |= holds_complex(constant_behind(instr->operands[i])->literal, is_not_finite);
	return not_finite ? "backends differ on complex arithmetic that is not finite" : NULL;
}

static bool
fold(Rewrite *rw, HloInstr *instr, int64_t most_elements)
{
	bool stays = instr->op == HLO_TUPLE || instr->op == HLO_BROADCAST || instr->n_operands == 0;
	if (stays || variable_operand(instr) || (!instr->n_uses && !hlo_instr_is_root(instr)))
		return false;
	rewrite_begin(rw, "fold", instr);
	if (!why_must_stay(instr) &&
	    (is_async_part(instr) || IS_ONE_OF(instr->op, HLO_OPT_BARRIER, HLO_DOMAIN, HLO_CUSTOM_CALL)))
		return rewrite_decline(rw, "it means more to the compiler than its value");
	if (!require_pure(rw, instr) || !require_worth_folding(rw, instr, most_elements))
		return false;
	g_autoptr(GError) failure = NULL;
	const HloLiteral *value = evaluate(instr, &failure);
	if (!value)
		return rewrite_decline(rw, "%s", failure->message);
	if (value->shape != instr->shape->plain)
		return rewrite_decline(rw, "its value does not have the shape that it declares");
	if (!require_no_objection(rw, why_unportable(instr, value)))
		return false;

	HloInstr *constant =
	    hlo_add(instr->computation, instr,
	            &(HloNewInstr){ .op = HLO_CONSTANT,
	                            .shape = instr->shape,
	                            .literal = value,
	                            .origin = instr,
	                            HLO_WITH_ATTRS(hlo_instr_attr(instr, HLO_ATTR_METADATA)) });
	replace_and_clean(rw, instr, constant);
	return rewrite_done(rw, "its operands are constants, so %%%s holds its value", constant->name);
}

static bool
fold_constants(Rewrite *rw, GError **error)
{
	g_autoptr(CallGraph) calls = call_graph_new(rewrite_module(rw));
	int64_t most_elements = USUAL_MOST_ELEMENTS;
	if (!rewrite_input_int(rw, "max-elements", 0, LARGEST_MOST_ELEMENTS, &most_elements, error))
		return false;
	HLO_EACH_COMPUTATION (computation, rewrite_module(rw)) {
		/* A fusion's emitter cannot take array constants. */
		if (call_graph_is_fusion_body(calls, computation))
			continue;
		for (HloInstr *instr = computation->first; instr; instr = instr->next) {
			fold(rw, instr, most_elements);
			if (hlo_interrupted(error))
				return false;
		}
	}
	return true;
}

static const PassOption options[] = {
	{ "max-elements", "N",
	  "make no constant larger than this, or than its largest operand (default 65536)" },
	{ 0 },
};

static char *
explain(const HloInstr *instr)
{
	if (variable_operand(instr))
		return g_strdup_printf("its operand %%%s is not a constant", variable_operand(instr)->name);
	if (instr->op == HLO_BROADCAST || instr->op == HLO_IOTA)
		return g_strdup("it is smaller than its value would be");
	if (instr->op == HLO_TUPLE || instr->n_operands == 0)
		return NULL;
	return g_strdup(instr->n_uses || hlo_instr_is_root(instr) ? "it is in the body of a fusion"
	                                                          : "nothing reads it");
}

const Pass pass_constant_folding = {
	.name = "constant_folding",
	.summary = "Replace instructions of constant operands by their values",
	.options = options,
	.run = fold_constants,
	.explain = explain,
};
