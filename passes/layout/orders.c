#include "passes/layout/orders.h"

#include "ir/query.h"

static void
visit_computation(HloComputation *computation, bool is_fused, bool *seen, GPtrArray *order)
{
	if (seen[computation->id])
		return;
	seen[computation->id] = true;
	HLO_EACH_INSTR (instr, computation)
		for (size_t i = 0; i < instr->n_called; i++)
			visit_computation(instr->called[i], instr->op == HLO_FUSION, seen, order);
	if (!is_fused)
		g_ptr_array_add(order, computation);
}

GPtrArray *
order_of_computations(const HloModule *module)
{
	GPtrArray *order = g_ptr_array_new();
	g_autofree bool *seen = g_new0(bool, hlo_module_computation_ids(module));
	HLO_EACH_COMPUTATION (computation, module)
		if (computation->n_callers == 0)
			visit_computation(computation, false, seen, order);
	return order;
}

typedef enum { UNSEEN, ENTERED, FINISHED } Mark;

typedef struct {
	HloInstr *instr;
	uint32_t next_input;
} Frame;

typedef struct {
	uint8_t *marks;
	Frame *stack; /* an instruction enters it once */
	HloInstr **order;
	size_t n;
	bool is_post;
	GHashTable *peers; /* from a channel id to its unfinished collectives, in list order; may be NULL */
} Walk;

static const HloAttr *
channel_of(const HloInstr *instr)
{
	return hlo_op_is(instr->op, HLO_OP_COLLECTIVE) ? hlo_instr_attr(instr, HLO_ATTR_CHANNEL_ID) : NULL;
}

static void
note_peer(Walk *walk, HloInstr *instr)
{
	const HloAttr *channel = channel_of(instr);
	if (!channel)
		return;
	if (!walk->peers)
		walk->peers =
		    g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_queue_free);
	if (!g_hash_table_contains(walk->peers, &channel->integer))
		g_hash_table_insert(walk->peers, (void *)&channel->integer, g_queue_new());
	g_queue_push_tail(g_hash_table_lookup(walk->peers, &channel->integer), instr);
}

/* The last other collective of its channel that is not finished, or NULL. */
static HloInstr *
next_peer(const Walk *walk, const HloInstr *instr)
{
	const HloAttr *channel = walk->peers ? channel_of(instr) : NULL;
	GQueue *peers = channel ? g_hash_table_lookup(walk->peers, &channel->integer) : NULL;
	for (GList *link = peers ? peers->tail : NULL, *before; link; link = before) {
		HloInstr *peer = link->data;
		before = link->prev;
		if (walk->marks[peer->id] == FINISHED)
			g_queue_delete_link(peers, link);
		else if (peer != instr)
			return peer;
	}
	return NULL;
}

static HloInstr *
next_input(const Walk *walk, Frame *frame)
{
	const HloInstr *instr = frame->instr;
	size_t n_inputs = hlo_instr_n_inputs(instr), n_control = n_inputs - instr->n_operands;
	if (frame->next_input == n_inputs)
		return NULL;
	size_t i = frame->next_input++;
	if (!walk->is_post)
		return hlo_instr_input(instr, i);
	return hlo_instr_input(instr, i < n_control ? n_inputs - 1 - i : i - n_control);
}

static void
finish(Walk *walk, HloInstr *instr)
{
	if (walk->marks[instr->id] != FINISHED)
		walk->order[walk->n++] = instr;
	walk->marks[instr->id] = FINISHED;
}

static void
walk_from(Walk *walk, HloInstr *start)
{
	if (walk->marks[start->id] != UNSEEN)
		return;
	walk->marks[start->id] = ENTERED;
	walk->stack[0] = (Frame){ start, 0 };
	for (size_t depth = 1; depth > 0;) {
		Frame *top = &walk->stack[depth - 1];
		HloInstr *next = next_input(walk, top);
		if (!next && depth > 1)
			next = next_peer(walk, top->instr);
		if (!next) {
			finish(walk, top->instr);
			depth--;
		} else if (walk->marks[next->id] == UNSEEN) {
			walk->marks[next->id] = ENTERED;
			walk->stack[depth++] = (Frame){ next, 0 };
		} else {
			/* Only the channel rule leads back to what is still entered. */
			finish(walk, next);
		}
	}
}

InstrOrders
order_instrs(const HloComputation *computation, uint32_t first_new_id, uint8_t *marks, HloArena *arena)
{
	size_t n = computation->n_instrs, n_listed = 0;
	HloInstr **all = hlo_arena_new(arena, HloInstr *, 3 * n);
	InstrOrders orders = { all, all + n, all + 2 * n, n };
	HLO_EACH_INSTR (instr, computation)
		if (instr->id < first_new_id)
			orders.listed[n_listed++] = instr;
	for (HloInstr *instr = computation->first; n_listed < n; instr = instr->next)
		if (instr->id >= first_new_id)
			orders.listed[n_listed++] = instr;

	g_autofree Frame *stack = g_new(Frame, n);
	Walk post = { .marks = marks, .stack = stack, .order = orders.post, .is_post = true };
	for (size_t i = 0; i < n; i++)
		note_peer(&post, orders_visit(&orders, orders.listed, i));
	for (size_t i = 0; i < n; i++)
		if (orders_visit(&orders, orders.listed, i)->n_uses == 0)
			walk_from(&post, orders.listed[i]);
	g_clear_pointer(&post.peers, g_hash_table_unref);

	for (size_t i = 0; i < n; i++)
		marks[orders_visit(&orders, orders.listed, i)->id] = UNSEEN;
	Walk defaults = { .marks = marks, .stack = stack, .order = orders.defaults };
	for (size_t i = 0; i < n; i++)
		if (orders_visit(&orders, orders.listed, i)->n_uses == 0 &&
		    orders.listed[i] != computation->root)
			walk_from(&defaults, orders.listed[i]);
	walk_from(&defaults, computation->root);
	return orders;
}
