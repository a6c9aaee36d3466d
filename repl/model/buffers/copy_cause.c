#include "repl/model/buffers/copy_cause.h"

#include "ir/graph/query.h"
#include "passes/buffers/sharing.h"

enum { MOST_COPIES_IN_A_ROW = 4 };

static const HloShape *
copied_shape(const HloInstr *copy)
{
	return hlo_shape_leaf(copy->shape, 0);
}

/* Inside a fusion, only a copy that is an output has a buffer. */
static BufferValue *
value_of_fused(const AliasAnalysis *analysis, const HloInstr *copy, const HloInstr *fusion)
{
	if (copied_operand(fusion))
		return aliases_copy_of(analysis, fusion);
	for (size_t i = 0; i < copy->n_uses; i++) {
		BufferValue *output =
		    hlo_instr_is_root(copy->uses[i].user) && copy->uses[i].user->op == HLO_TUPLE
		        ? aliases_value_at(analysis, (HloLeaf){ fusion, copy->uses[i].index })
		        : NULL;
		if (output && output->source)
			return output;
	}
	return NULL;
}

/* A fusion writes what it computes only once, whether or not it ends in a copy. */
static bool
is_part_of_work(const HloInstr *fused_copy)
{
	return !hlo_instr_is_root(fused_copy) ||
	       past_views((HloLeaf){ fused_copy->operands[0], 0 }).instr->op != HLO_PARAMETER;
}

static CopyKind
kind_by_shapes(const HloInstr *copy)
{
	const HloShape *from = copy->operands[0]->shape;
	if (copy->op == HLO_TRANSPOSE)
		return COPY_CHANGES_LAYOUT;
	if (!hlo_shape_is_array(from) || !copy->shape->n_leaves || !hlo_shape_is_array(copied_shape(copy)))
		return copy->op != HLO_COPY || hlo_shape_equal_with_layout(from, copy->shape)
		           ? COPY_NOT_NEEDED
		           : COPY_CHANGES_LAYOUT;
	if (from->layout->extras.memory_space != copied_shape(copy)->layout->extras.memory_space)
		return COPY_MOVES;
	return hlo_shape_equal_with_layout(from, copied_shape(copy)) ? COPY_NOT_NEEDED : COPY_CHANGES_LAYOUT;
}

bool
find_copy_cause(RevisionView *view, const HloInstr *copy, bool all_clashes, CopyCause *cause, GError **error)
{
	*cause = (CopyCause){ kind_by_shapes(copy), .copy = copy };
	if (cause->kind != COPY_NOT_NEEDED || !hlo_shape_is_array(copy->operands[0]->shape))
		return true;
	const Donation *buffers =
	    view_clash_rules(view, &cause->rules, error) ? view_buffers(view, error) : NULL;
	if (!buffers)
		return false;
	cause->rules.stops_at_first = !all_clashes;
	const HloInstr *fusion = call_graph_only_fusion(view_calls(view), copy->computation);
	cause->value = fusion ? value_of_fused(buffers->analysis, copy, fusion)
	                      : aliases_copy_of(buffers->analysis, copy);
	if (!cause->value)
		cause->kind = fusion && is_part_of_work(copy) ? COPY_NOT_NEEDED : COPY_UNKNOWN;
	else if (cause->value->same_as)
		cause->kind = COPY_FREED;
	for (BufferValue *value = cause->value; value && cause->kind == COPY_NOT_NEEDED;
	     value = value->next_instance) {
		g_autoptr(GArray) clashes =
		    value->source ? clashes_without(buffers->analysis, &value, 1, cause->rules) : NULL;
		if (clashes && clashes->len)
			*cause = (CopyCause){ COPY_AVOIDS_CLASH, copy, value, g_steal_pointer(&clashes),
				              cause->rules };
	}
	return true;
}

void
copy_cause_clear(CopyCause *cause)
{
	g_clear_pointer(&cause->clashes, g_array_unref);
}

const char *
copy_cause_name(const CopyCause *cause)
{
	static const char *const names[] = {
		[COPY_MOVES] = "move", "layout", "not-needed", "not-needed", "unknown"
	};
	return cause->kind == COPY_AVOIDS_CLASH
	           ? clash_cause_name(g_array_index(cause->clashes, Clash, 0).cause)
	           : names[cause->kind];
}

/* Where its computation returns it, perhaps after more copies; or NULL. */
static const BufferRead *
find_return(const AliasAnalysis *analysis, const BufferValue *value, int n_copies)
{
	for (const BufferRead *read = value->reads; read; read = read->next) {
		if (read->at.kind == AT_END && read->at.frame == value->made.frame)
			return read;
		const BufferValue *copy =
		    read->at.kind == AT_INSTR && n_copies ? aliases_copy_of(analysis, read->at.instr) : NULL;
		const BufferRead *found =
		    copy && copy_is_plain(copy) ? find_return(analysis, copy, n_copies - 1) : NULL;
		if (found)
			return found;
	}
	return NULL;
}

static const BufferRead *
new_place_of(const AliasAnalysis *analysis, BufferValue *copy)
{
	const BufferValue *original = value_original(copy);
	const BufferRead *end = find_return(analysis, copy, MOST_COPIES_IN_A_ROW);
	if (!end || original->made.kind != AT_START || original->made.frame != end->at.frame)
		return NULL;
	bool moves = original->is_donated ? analysis->donors->pdata[end->leaf] != original
	                                  : end->at.frame->outer && original->at.leaf != end->leaf;
	return moves ? end : NULL;
}

const BufferRead *
find_new_place(const AliasAnalysis *analysis, BufferValue *copy, const Clash *clash)
{
	const BufferRead *place =
	    clash->cause == CLASH_READ_AFTER_WRITE ? new_place_of(analysis, copy) : NULL;
	return !place && clash->cause == CLASH_READ_AFTER_WRITE && copy_is_plain(clash->write)
	           ? new_place_of(analysis, clash->write)
	           : place;
}
