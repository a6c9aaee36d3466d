#include "passes/layout/buffers.h"

#include "ir/graph/query.h"

enum { MOST_SLOTS = 1 << 25 };

static const uint32_t NO_BUFFER = UINT32_MAX;

void
buffers_init(Buffers *buffers, const HloModule *module)
{
	buffers->n_ids = hlo_module_instr_ids(module);
	buffers->buffers = g_array_sized_new(FALSE, FALSE, sizeof(Buffer), buffers->n_ids);
	buffers->slots = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), buffers->n_ids);
	g_array_append_val(buffers->slots, NO_BUFFER);
	buffers->first_slot = g_new0(uint32_t, buffers->n_ids);
	buffers->next_holder = g_new0(HloInstr *, buffers->n_ids);
}

void
buffers_clear(Buffers *buffers)
{
	g_clear_pointer(&buffers->buffers, g_array_unref);
	g_clear_pointer(&buffers->slots, g_array_unref);
	g_free(buffers->first_slot);
	g_free(buffers->next_holder);
}

/* Some part of a value: `shape` is NULL if there is no such part. */
typedef struct {
	const HloShape *shape;
	size_t first_slot;
} Part;

static Part
part_at(const Buffers *buffers, const HloInstr *instr, HloInts index)
{
	size_t first = 0;
	const HloShape *shape = hlo_shape_at(instr->shape, index, &first);
	return (Part){ shape, buffers->first_slot[instr->id] + first };
}

static Part
whole(const Buffers *buffers, const HloInstr *instr)
{
	return (Part){ instr->shape, buffers->first_slot[instr->id] };
}

static Part
element(const Buffers *buffers, const HloInstr *instr, int64_t index)
{
	return part_at(buffers, instr, (HloInts){ &index, 1 });
}

/* The part of an operand that the instruction is, if it is no more than that. */
static Part
same_as(const Buffers *buffers, const HloInstr *instr)
{
	switch (instr->op) {
	case HLO_GET_TUPLE_ELEMENT:
		return element(buffers, instr->operands[0], hlo_instr_int(instr, HLO_ATTR_INDEX, 0));
	case HLO_COPY:
		return hlo_shape_is_tuple(instr->shape) ? whole(buffers, instr->operands[0]) : (Part){ 0 };
	case HLO_ADD_DEPENDENCY:
	case HLO_ASYNC_UPDATE:
	case HLO_DOMAIN:
	case HLO_OPT_BARRIER: return whole(buffers, instr->operands[0]);
	case HLO_COPY_DONE: return element(buffers, instr->operands[0], 0);
	case HLO_ASYNC_DONE: return element(buffers, instr->operands[0], 1);
	default: return (Part){ 0 };
	}
}

/* Types may differ, as they do in mixed precision; ranks may not. */
static bool
can_share(const HloShape *a, const HloShape *b)
{
	if (!a || !b || a->n_elements != b->n_elements || a->n_leaves != b->n_leaves)
		return false;
	for (size_t i = 0; a->plain != b->plain && i < a->n_elements; i++)
		if (!can_share(a->elements[i], b->elements[i]))
			return false;
	return a->rank == b->rank && hlo_shape_is_array(a) == hlo_shape_is_array(b);
}

static void
borrow(const Buffers *buffers, Part to, Part from)
{
	uint32_t *slots = &g_array_index(buffers->slots, uint32_t, 0);
	if (can_share(to.shape, from.shape))
		memcpy(slots + to.first_slot, slots + from.first_slot, to.shape->n_leaves * sizeof *slots);
}

static void
borrow_aliased(const Buffers *buffers, const HloInstr *fusion)
{
	const HloAttr *attr = hlo_instr_attr(fusion, HLO_ATTR_OUTPUT_TO_OPERAND_ALIASING);
	for (size_t i = 0; attr && i < attr->aliases.n; i++) {
		const HloAlias *alias = &attr->aliases.at[i];
		if ((uint64_t)alias->operand < fusion->n_operands)
			borrow(buffers, part_at(buffers, fusion, alias->output),
			       part_at(buffers, fusion->operands[alias->operand], alias->index));
	}
}

static void
borrow_parts(const Buffers *buffers, const HloInstr *instr)
{
	HloInstr *const *operands = instr->operands;
	switch (instr->op) {
	case HLO_TUPLE:
		for (int64_t i = 0; i < instr->n_operands; i++)
			borrow(buffers, element(buffers, instr, i), whole(buffers, operands[i]));
		break;
	case HLO_ASYNC_START:
		for (int64_t i = 0; i < instr->n_operands; i++)
			borrow(buffers, part_at(buffers, instr, (HloInts){ (int64_t[]){ 0, i }, 2 }),
			       whole(buffers, operands[i]));
		break;
	case HLO_SEND: borrow(buffers, element(buffers, instr, 0), whole(buffers, operands[0])); break;
	case HLO_RECV_DONE:
		borrow(buffers, element(buffers, instr, 0), element(buffers, operands[0], 0));
		break;
	case HLO_COPY_START: borrow(buffers, element(buffers, instr, 1), whole(buffers, operands[0])); break;
	case HLO_FUSION: borrow_aliased(buffers, instr); break;
	default: break;
	}
}

static void
add_slots(Buffers *buffers, HloInstr *instr)
{
	size_t n_leaves = instr->shape->n_leaves;
	uint32_t first = buffers->first_slot[instr->id] = buffers->slots->len;
	g_array_set_size(buffers->slots, (guint)(first + n_leaves));
	uint32_t *slots = &g_array_index(buffers->slots, uint32_t, first);
	for (size_t leaf = 0; leaf < n_leaves; leaf++)
		slots[leaf] = NO_BUFFER;
	borrow_parts(buffers, instr);
	for (uint32_t leaf = 0; leaf < n_leaves; leaf++) {
		if (slots[leaf] != NO_BUFFER)
			continue;
		slots[leaf] = buffers->buffers->len;
		Buffer created = { .creator = instr,
			           .shape = hlo_shape_leaf(instr->shape, leaf),
			           .leaf = leaf };
		g_array_append_val(buffers->buffers, created);
	}
}

bool
buffers_add_computation(Buffers *buffers, const HloComputation *computation, GError **error)
{
	HLO_EACH_INSTR (instr, computation) {
		Part source = same_as(buffers, instr);
		if (can_share(instr->shape, source.shape))
			buffers->first_slot[instr->id] = (uint32_t)source.first_slot;
		else if (buffers->slots->len + instr->shape->n_leaves <= MOST_SLOTS)
			add_slots(buffers, instr);
		else
			return hlo_fail(error,
			                "at %%%s the module's values pass %d leaves in all, the limit for "
			                "layout assignment; try a part of it, with :extract",
			                instr->name, MOST_SLOTS);
	}
	HLO_EACH_INSTR_REVERSED (instr, computation) {
		if (!is_ordered(instr->shape))
			continue;
		Buffer *buffer = buffer_behind(buffers, instr, 0);
		buffers->next_holder[instr->id] = buffer->first_holder;
		buffer->first_holder = instr;
	}
	return true;
}

bool
buffers_forwards(const Buffers *buffers, const HloInstr *user, size_t position)
{
	switch (user->op) {
	case HLO_TUPLE:
	case HLO_ASYNC_START: return true;
	case HLO_ADD_DEPENDENCY:
	case HLO_COPY_START:
	case HLO_DOMAIN:
	case HLO_OPT_BARRIER:
	case HLO_SEND: return position == 0;
	case HLO_FUSION: break;
	default: return false;
	}
	if (!hlo_instr_attr(user, HLO_ATTR_OUTPUT_TO_OPERAND_ALIASING))
		return false;
	const Buffer *given = buffer_behind(buffers, user->operands[position], 0);
	for (size_t leaf = 0; leaf < user->shape->n_leaves; leaf++)
		if (buffer_behind(buffers, user, leaf) == given)
			return true;
	return false;
}

bool
has_ordered_leaf(const HloShape *shape)
{
	for (size_t i = 0; hlo_shape_is_tuple(shape) && i < shape->n_elements; i++)
		if (has_ordered_leaf(shape->elements[i]))
			return true;
	return is_ordered(shape);
}
