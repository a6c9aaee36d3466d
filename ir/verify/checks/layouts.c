/* What holds once layouts are assigned. Tiles do not count, and memory spaces only where a buffer is passed
 * on. */
#include "ir/graph/label.h"
#include "ir/graph/layout_rules.h"
#include "ir/library/calls.h"
#include "ir/types/layout_words.h"
#include "ir/verify/checks/checks.h"
#include "ir/verify/infer.h"

/* Where a shape has a layout that it should not. */
typedef struct {
	size_t leaf;
	const HloLayout *expected, *found;
} LayoutMismatch;

/* Shapes of different structure are another check's to report. */
static bool
find_mismatch(const HloShape *expected, const HloShape *found, LayoutMismatch *mismatch)
{
	if (expected->filled == found->filled || expected->n_leaves != found->n_leaves)
		return false;
	for (size_t leaf = 0; leaf < found->n_leaves; leaf++) {
		const HloLayout *a = hlo_shape_leaf(expected, leaf)->layout,
		                *b = hlo_shape_leaf(found, leaf)->layout;
		if (a && b && a->rank == b->rank && a->bare != b->bare) {
			*mismatch = (LayoutMismatch){ leaf, a->bare, b->bare };
			return true;
		}
	}
	return false;
}

/* `value` is laid out as `expected`; `why` completes "expected {1,0}, ...". */
static bool
expect_layout(const HloInstr *value, const HloShape *expected, const char *why, GError **error)
{
	LayoutMismatch mismatch;
	if (!find_mismatch(expected, value->shape, &mismatch))
		return true;
	g_autoptr(GString) where = g_string_new(hlo_shape_is_tuple(value->shape) ? " at index " : "");
	hlo_leaf_index_append(where, value->shape, mismatch.leaf);
	return hlo_fail(error, "layout of %%%s%s: expected %s, %s, found %s", value->name, where->str,
	                mismatch.expected->text, why, mismatch.found->text);
}

static bool
expect_operand_order(const HloInstr *instr, const HloLayout *order, const char *why, GError **error)
{
	return expect_layout(instr->operands[0], hlo_shape_with_layout(operand_shape(instr, 0), order), why,
	                     error);
}

static bool
check_kept_layout(const HloInstr *instr, GError **error)
{
	bool one_each = instr->op == HLO_ALL_REDUCE && hlo_shape_is_tuple(instr->shape);
	for (size_t i = 0; i < instr->n_operands; i++) {
		const HloShape *result = one_each ? instr->shape->elements[i] : instr->shape;
		if (hlo_shape_is_array(result) && hlo_shape_is_array(operand_shape(instr, i)) &&
		    !expect_layout(instr->operands[i], result, "like the result", error))
			return false;
	}
	return true;
}

static bool
check_callee_layouts(const HloInstr *instr, GError **error)
{
	for (size_t k = 0; k < instr->n_called; k++) {
		const HloComputation *callee = instr->called[k];
		size_t first_operand = instr->op == HLO_CONDITIONAL ? 1 + k : 0;
		for (size_t i = 0; i < callee->n_parameters; i++)
			if (!expect_layout(callee->parameters[i], operand_shape(instr, first_operand + i),
			                   "like the operand that it receives", error))
				return false;
		bool is_condition = instr->op == HLO_WHILE && k == HLO_WHILE_CONDITION;
		if (!is_condition &&
		    !expect_layout(callee->root, instr->shape, "like its caller's result", error))
			return false;
	}
	return true;
}

static bool
check_declared_operands(const HloInstr *instr, GError **error)
{
	const HloAttr *fed = hlo_instr_attr(instr, HLO_ATTR_OUTFEED_SHAPE);
	if (fed)
		return expect_layout(instr->operands[0], fed->shape, "as outfeed_shape says", error);
	const HloAttr *constraints = hlo_instr_attr(instr, HLO_ATTR_OPERAND_LAYOUT_CONSTRAINTS);
	for (size_t i = 0; constraints && i < MIN(constraints->shape->n_elements, instr->n_operands); i++)
		if (!expect_layout(instr->operands[i], constraints->shape->elements[i],
		                   "as operand_layout_constraints says", error))
			return false;
	return true;
}

static bool
check_same_buffers(const HloInstr *instr, GError **error)
{
	const HloShape *expected = hlo_infer_shape(instr, NULL);
	for (size_t leaf = 0; expected->filled != instr->shape->filled &&
	                      leaf < MIN(expected->n_leaves, instr->shape->n_leaves);
	     leaf++) {
		const HloLayout *given = hlo_shape_leaf(expected, leaf)->layout,
		                *found = hlo_shape_leaf(instr->shape, leaf)->layout;
		if (given && found && given->extras.memory_space != found->extras.memory_space)
			return hlo_fail(error,
			                "memory space of %s: expected %" PRId64
			                ", like the buffer that it passes on, found %" PRId64,
			                hlo_leaf_label(instr, leaf), given->extras.memory_space,
			                found->extras.memory_space);
	}
	return expect_layout(instr, expected, "like the buffer that it passes on", error);
}

static bool
check_bitcast(const HloInstr *instr, GError **error)
{
	int64_t bytes = hlo_shape_padded_bytes(operand_shape(instr, 0));
	return hlo_shape_padded_bytes(instr->shape) == bytes ||
	       reject_result(instr, error, "the operand's %" PRId64 " bytes", bytes);
}

static bool
calls_library(const HloModule *module)
{
	HLO_EACH_OF (call, module, HLO_CUSTOM_CALL)
		if (hlo_call_scratch(call))
			return true;
	return false;
}

/* Backends later rebuild instructions row-major between bitcasts, and from then on a transpose may move data.
 */
static bool
is_normalized(const HloInstr *transpose)
{
	const HloModule *module = transpose->computation->module;
	return transpose->shape->layout->bare == hlo_layout_row_major(transpose->shape->rank) &&
	       (hlo_module_is_scheduled(module) || hlo_module_next_of(module, HLO_BITCAST, NULL) ||
	        calls_library(module));
}

static bool
check_opcode(const HloInstr *instr, GError **error)
{
	switch (instr->op) {
	case HLO_TUPLE:
	case HLO_GET_TUPLE_ELEMENT:
	case HLO_OPT_BARRIER:
	case HLO_DOMAIN:
	case HLO_ADD_DEPENDENCY:
	case HLO_COPY_DONE:
	case HLO_RECV_DONE: return check_same_buffers(instr, error);
	case HLO_WHILE: return check_same_buffers(instr, error) && check_callee_layouts(instr, error);
	case HLO_CALL:
	case HLO_FUSION:
	case HLO_CONDITIONAL: return check_callee_layouts(instr, error);
	case HLO_OUTFEED:
	case HLO_CUSTOM_CALL: return check_declared_operands(instr, error);
	case HLO_BITCAST: return check_bitcast(instr, error);
	case HLO_BROADCAST:
		return expect_operand_order(instr, hlo_layout_before_broadcast(instr, instr->shape->layout),
		                            "the result's without the added dimensions", error);
	case HLO_TRANSPOSE:
		return is_normalized(instr) ||
		       expect_operand_order(instr, hlo_layout_before_transpose(instr, instr->shape->layout),
		                            "so that the transpose moves no data", error);
	default: return !hlo_instr_keeps_layout(instr) || check_kept_layout(instr, error);
	}
}

/* A header's shape without a layout leaves the choice open. */
static bool
check_entry_layout(const HloInstr *instr, GError **error)
{
	const HloModule *module = instr->computation->module;
	const HloAttr *attr = hlo_attrs_find(module->attrs, HLO_ATTR_ENTRY_COMPUTATION_LAYOUT);
	if (!attr || instr->computation != module->entry)
		return true;
	const char *why = "as entry_computation_layout says";
	HloSignature signature = attr->signature;
	if (instr->op == HLO_PARAMETER &&
	    (size_t)instr->parameter_number < signature.parameters->n_elements) {
		const HloShape *declared = signature.parameters->elements[instr->parameter_number];
		if (declared == declared->filled && !expect_layout(instr, declared, why, error))
			return false;
	}
	return !hlo_instr_is_root(instr) || signature.result != signature.result->filled ||
	       expect_layout(instr, signature.result, why, error);
}

static bool
check_channel(Verifier *verifier, const HloInstr *instr, GError **error)
{
	const HloInstr *first = verifier_first_on_channel(verifier, instr);
	LayoutMismatch mismatch;
	return !hlo_instr_is_channel_end(first) ||
	       !find_mismatch(hlo_channel_payload(first), hlo_channel_payload(instr), &mismatch) ||
	       hlo_fail(error, "layout on channel %" PRId64 ": expected %s, like %%%s, found %s",
	                hlo_instr_int(instr, HLO_ATTR_CHANNEL_ID, 0), mismatch.expected->text, first->name,
	                mismatch.found->text);
}

bool
check_layouts(Verifier *verifier, const HloInstr *instr, GError **error)
{
	if (verifier->fused[instr->computation->id])
		return true;
	return check_opcode(instr, error) && check_entry_layout(instr, error) &&
	       (!hlo_instr_is_channel_end(instr) || check_channel(verifier, instr, error));
}
