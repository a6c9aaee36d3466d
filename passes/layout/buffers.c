#include "passes/layout/buffers.h"

#include "ir/graph/leaf.h"
#include "ir/graph/query.h"

enum { MOST_LEAVES = 1 << 25 };

/* XLA's layout assignment takes a copy of a tuple as shallow. It gives buffers of their own to both halves
 * of an asynchronous collective, and to a done that binds results. */
static HloLeaf
aliased_leaf(HloLeaf leaf)
{
	const HloInstr *instr = leaf.instr;
	if (instr->op == HLO_COPY && hlo_shape_is_tuple(instr->shape))
		return (HloLeaf){ instr->operands[0], leaf.leaf };
	HloLeaf source = hlo_leaf_aliased(leaf);
	bool is_own = source.instr &&
	              (IS_ONE_OF(instr->op, HLO_ALL_GATHER_START, HLO_ALL_GATHER_DONE, HLO_ALL_REDUCE_DONE,
	                         HLO_COLLECTIVE_PERMUTE_START, HLO_COLLECTIVE_PERMUTE_DONE) ||
	               (instr->op == HLO_ASYNC_DONE &&
	                source.instr->shape->elements[1]->n_leaves != instr->shape->n_leaves));
	return is_own ? (HloLeaf){ 0 } : source;
}

/* Types may differ, as they do in mixed precision; ranks may not. */
static void
share(const Buffers *buffers, HloLeaf leaf, HloLeaf source)
{
	if (!source.instr || source.leaf >= source.instr->shape->n_leaves)
		return;
	InstrBuffers *own = &buffers->instrs[leaf.instr->id];
	LogicalBuffer *buffer = buffer_behind(buffers, source.instr, source.leaf);
	const HloShape *shape = hlo_shape_leaf(leaf.instr->shape, leaf.leaf);
	if (shape->rank == buffer->shape->rank &&
	    hlo_shape_is_array(shape) == hlo_shape_is_array(buffer->shape)) {
		own->leaves[leaf.leaf] = buffer;
		own->aliases = true;
	}
}

static void
share_aliased_outputs(const Buffers *buffers, const HloInstr *fusion)
{
	const HloAttr *attr = hlo_instr_attr(fusion, HLO_ATTR_OUTPUT_TO_OPERAND_ALIASING);
	for (size_t i = 0; attr && i < attr->aliases.n; i++) {
		const HloAlias *alias = &attr->aliases.at[i];
		if ((uint64_t)alias->operand >= fusion->n_operands)
			continue;
		const HloInstr *operand = fusion->operands[alias->operand];
		size_t to = 0, from = 0;
		const HloShape *output = hlo_shape_at(fusion->shape, alias->output, &to);
		const HloShape *input = hlo_shape_at(operand->shape, alias->index, &from);
		bool fits = output && input && output->n_leaves == input->n_leaves;
		for (size_t leaf = 0; fits && leaf < output->n_leaves; leaf++)
			share(buffers, (HloLeaf){ fusion, to + leaf }, (HloLeaf){ operand, from + leaf });
	}
}

static void
add_instr(Buffers *buffers, HloInstr *instr, HloArena *arena)
{
	LogicalBuffer **leaves = hlo_arena_new(arena, LogicalBuffer *, MAX(instr->shape->n_leaves, 1));
	buffers->instrs[instr->id].leaves = leaves;
	if (instr->op == HLO_FUSION)
		share_aliased_outputs(buffers, instr);
	for (uint32_t leaf = 0; leaf < instr->shape->n_leaves; leaf++) {
		share(buffers, (HloLeaf){ instr, leaf }, aliased_leaf((HloLeaf){ instr, leaf }));
		if (leaves[leaf])
			continue;
		leaves[leaf] = hlo_arena_new(arena, LogicalBuffer, 1);
		*leaves[leaf] = (LogicalBuffer){ .creator = instr,
			                         .shape = hlo_shape_leaf(instr->shape, leaf),
			                         .leaf = leaf };
	}
}

bool
buffers_add_computation(Buffers *buffers, const HloComputation *computation, HloArena *arena, GError **error)
{
	HLO_EACH_INSTR (instr, computation) {
		buffers->n_leaves += instr->shape->n_leaves;
		if (buffers->n_leaves > MOST_LEAVES)
			return hlo_fail(error,
			                "at %%%s the module's values pass %d leaves in all, the limit for "
			                "layout assignment; try a part of it, with :extract",
			                instr->name, MOST_LEAVES);
		add_instr(buffers, instr, arena);
	}
	HLO_EACH_INSTR_REVERSED (instr, computation) {
		if (!is_ordered(instr->shape))
			continue;
		LogicalBuffer *buffer = buffer_behind(buffers, instr, 0);
		buffers->instrs[instr->id].next_holder = buffer->first_holder;
		buffer->first_holder = instr;
	}
	return true;
}

bool
buffers_user_aliases(const Buffers *buffers, const HloInstr *user, size_t position)
{
	/* The opcode is at hand and rules most users out; the flag is not. */
	bool computes = hlo_op_is(user->op, HLO_OP_ELEMENTWISE) && user->op != HLO_COPY;
	if (computes || !buffers->instrs[user->id].aliases)
		return false;
	const LogicalBuffer *given =
	    user->op == HLO_FUSION ? buffer_behind(buffers, user->operands[position], 0) : NULL;
	for (size_t leaf = 0; given && leaf < user->shape->n_leaves; leaf++)
		if (buffer_behind(buffers, user, leaf) == given)
			return true;
	return user->op != HLO_FUSION;
}

bool
has_ordered_leaf(const HloShape *shape)
{
	for (size_t i = 0; hlo_shape_is_tuple(shape) && i < shape->n_elements; i++)
		if (has_ordered_leaf(shape->elements[i]))
			return true;
	return is_ordered(shape);
}
