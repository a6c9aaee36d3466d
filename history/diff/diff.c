#include "history/diff/diff.h"

#include "ir/graph/query.h"

static const char *const how_names[] = {
	"opcode", "shape",   "layout", "sharding", "operand", "attribute",
	"callee", "control", "root",   "fused",    "moved",
};

static bool
is_compared(const HloAttr *attr)
{
	return attr->key != HLO_ATTR_SHARDING && attr->key != HLO_ATTR_UNKNOWN &&
	       !hlo_attr_only_annotates(attr->key);
}

static bool
attrs_found_in(HloAttrs attrs, HloAttrs others)
{
	for (size_t i = 0; i < attrs.n; i++) {
		const HloAttr *attr = attrs.at[i];
		if (is_compared(attr) && !hlo_attr_equal(attr, hlo_attrs_find(others, attr->key)))
			return false;
	}
	return true;
}

static bool
same_attrs(HloAttrs a, HloAttrs b)
{
	return attrs_found_in(a, b) && attrs_found_in(b, a);
}

/* What an elided constant holds is unknown, but its text did not change. */
static bool
same_operation(const HloInstr *a, const HloInstr *b)
{
	if (a->op == HLO_CONSTANT && a->literal->elided && b->literal->elided)
		return hlo_text_equal(a->literal->text, b->literal->text);
	return hlo_instr_same_operation(a, b);
}

static const HloInstr *
innermost_root(const HloInstr *instr)
{
	while (instr_wraps_computation(instr))
		instr = instr->called[0]->root;
	return instr;
}

/* An operand that was fused or inlined is still the same value. */
static bool
same_operand(const Matching *matching, const HloInstr *before, const HloInstr *after)
{
	if (matching->forward[before->id] && matching->backward[after->id])
		return matching->forward[before->id] == after;
	return matching->source[innermost_root(after)->id] == innermost_root(before);
}

static bool
same_operands(const Matching *matching, const HloInstr *before, const HloInstr *after)
{
	if (before->n_operands != after->n_operands)
		return false;
	for (size_t i = 0; i < before->n_operands; i++)
		if (!same_operand(matching, before->operands[i], after->operands[i]))
			return false;
	return true;
}

static bool
same_callees(const Matching *matching, const HloInstr *before, const HloInstr *after)
{
	if (before->n_called != after->n_called)
		return false;
	for (size_t i = 0; i < before->n_called; i++)
		if (matching->computation_forward[before->called[i]->id] != after->called[i])
			return false;
	return true;
}

/* Control predecessors are a set. */
static bool
same_control(const Matching *matching, const HloInstr *before, const HloInstr *after)
{
	size_t count = hlo_instr_n_inputs(before) - before->n_operands;
	if (count != hlo_instr_n_inputs(after) - after->n_operands)
		return false;
	if (count == 0)
		return true;
	g_autoptr(GHashTable) predecessors = g_hash_table_new(NULL, NULL);
	for (size_t i = 0; i < count; i++)
		g_hash_table_add(predecessors, after->control->predecessors[i]);
	for (size_t i = 0; i < count; i++)
		if (!g_hash_table_contains(predecessors,
		                           matching_other(matching, before->control->predecessors[i])))
			return false;
	return true;
}

unsigned
diff_shapes(const HloShape *before, const HloShape *after)
{
	if (!hlo_shape_compatible(before, after))
		return DIFF_SHAPE;
	return hlo_shape_equal_with_layout(before, after) ? 0 : DIFF_LAYOUT;
}

static unsigned
compare_contents(const HloInstr *before, const HloInstr *after)
{
	unsigned how = diff_shapes(before->shape, after->shape);
	if (before->op != after->op)
		how |= DIFF_OPCODE;
	else if (!same_operation(before, after) || !same_attrs(before->attrs, after->attrs))
		how |= DIFF_ATTRIBUTE;
	if (!hlo_attr_equal(hlo_instr_attr(before, HLO_ATTR_SHARDING),
	                    hlo_instr_attr(after, HLO_ATTR_SHARDING)))
		how |= DIFF_SHARDING;
	return how;
}

static unsigned
compare_edges(const Matching *matching, const HloInstr *before, const HloInstr *after)
{
	unsigned how = 0;
	if (!same_operands(matching, before, after))
		how |= DIFF_OPERAND;
	if (!same_callees(matching, before, after))
		how |= DIFF_CALLEE;
	if (!same_control(matching, before, after))
		how |= DIFF_CONTROL;
	if (hlo_instr_is_root(before) != hlo_instr_is_root(after))
		how |= DIFF_ROOT;
	return how;
}

/* The edges of an instruction that moved always differ, so they are not compared. */
static unsigned
compare_instrs(const Matching *matching, const HloInstr *before, const HloInstr *after)
{
	unsigned how = compare_contents(before, after);
	if (matching->computation_forward[before->computation->id] == after->computation)
		return how | compare_edges(matching, before, after);
	return how |
	       (matching_is_called_by(matching, after->computation, HLO_FUSION) ? DIFF_FUSED : DIFF_MOVED);
}

static Diff *
diff_of(Matching *matching)
{
	const HloModule *before = matching->before, *after = matching->after;
	Diff *diff = g_new(Diff, 1);
	*diff = (Diff){
		.matching = matching,
		.added = g_ptr_array_new(),
		.removed = g_ptr_array_new(),
		.changed = g_ptr_array_new(),
		.how = g_new0(uint16_t, hlo_module_instr_ids(after)),
		.header_changed = !same_attrs(before->attrs, after->attrs),
	};
	HLO_EACH_COMPUTATION (computation, before)
		HLO_EACH_INSTR (instr, computation)
			if (!diff->matching->forward[instr->id])
				g_ptr_array_add(diff->removed, instr);
	HLO_EACH_COMPUTATION (computation, after) {
		HLO_EACH_INSTR (instr, computation) {
			const HloInstr *earlier = diff->matching->backward[instr->id];
			if (!earlier)
				g_ptr_array_add(diff->added, instr);
			else if ((diff->how[instr->id] =
			              (uint16_t)compare_instrs(diff->matching, earlier, instr)))
				g_ptr_array_add(diff->changed, instr);
		}
	}
	return diff;
}

Diff *
diff_new(HloModule *before, HloModule *after)
{
	return diff_of(matching_new(before, after));
}

size_t
diff_size(const Diff *diff)
{
	return (size_t)diff->added->len + diff->removed->len + diff->changed->len;
}

Diff *
diff_new_of_runs(HloModule *before, HloModule *after)
{
	g_autoptr(Diff) by_name = diff_new(before, after);
	if (diff_size(by_name) == 0)
		return g_steal_pointer(&by_name);
	g_autoptr(Diff) by_structure = diff_of(matching_new_by_structure(before, after));
	return diff_size(by_structure) < diff_size(by_name) ? g_steal_pointer(&by_structure)
	                                                    : g_steal_pointer(&by_name);
}

void
diff_free(Diff *diff)
{
	if (!diff)
		return;
	matching_free(diff->matching);
	g_ptr_array_unref(diff->added);
	g_ptr_array_unref(diff->removed);
	g_ptr_array_unref(diff->changed);
	g_free(diff->how);
	g_free(diff);
}

bool
diff_is_empty(const Diff *diff)
{
	return !diff->added->len && !diff->removed->len && !diff->changed->len && !diff->header_changed;
}

unsigned
diff_how(const Diff *diff, const HloInstr *instr)
{
	if (instr->computation->module == diff->matching->before)
		instr = diff->matching->forward[instr->id];
	return instr ? diff->how[instr->id] : 0;
}

const char *
diff_how_name(DiffHow flag)
{
	return how_names[g_bit_nth_lsf(flag, -1)];
}

void
diff_how_append(GString *out, unsigned how)
{
	const char *separator = "";
	for (unsigned flag = 1; flag <= how; flag <<= 1) {
		if (how & flag) {
			g_string_append_printf(out, "%s%s", separator, diff_how_name(flag));
			separator = ", ";
		}
	}
}
