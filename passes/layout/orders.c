/* The orders in which layout assignment visits things. It is greedy, so they decide its answer. */
#include "passes/layout/solver.h"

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

typedef enum { UNSEEN, ENTERED, FINISHED } OrderMark;

typedef struct {
	HloInstr *instr;
	uint32_t next_input;
} OrderFrame;

typedef struct {
	uint8_t *marks;
	OrderFrame *stack; /* an instruction enters it once */
	HloInstr **order;
	size_t n;
	bool is_post;
	bool has_own_order; /* control edges or shared channels set it apart from a plain walk */
	GHashTable *peers;  /* from a channel id to its unfinished collectives, in list order; may be NULL */
} OrderWalk;

static const HloAttr *
channel_of(const HloInstr *instr)
{
	return hlo_op_is(instr->op, HLO_OP_COLLECTIVE) ? hlo_instr_attr(instr, HLO_ATTR_CHANNEL_ID) : NULL;
}

static void
note_peer(OrderWalk *walk, HloInstr *instr)
{
	const HloAttr *channel = channel_of(instr);
	if (!channel)
		return;
	if (!walk->peers)
		walk->peers =
		    g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_queue_free);
	if (g_hash_table_contains(walk->peers, &channel->integer))
		walk->has_own_order = true;
	else
		g_hash_table_insert(walk->peers, (void *)&channel->integer, g_queue_new());
	g_queue_push_tail(g_hash_table_lookup(walk->peers, &channel->integer), instr);
}

/* The last other collective of its channel that is not finished, or NULL. */
static HloInstr *
next_peer(const OrderWalk *walk, const HloInstr *instr)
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
next_input(const OrderWalk *walk, OrderFrame *frame)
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
finish(OrderWalk *walk, HloInstr *instr)
{
	if (walk->marks[instr->id] != FINISHED)
		walk->order[walk->n++] = instr;
	walk->marks[instr->id] = FINISHED;
}

static void
walk_from(OrderWalk *walk, HloInstr *start)
{
	if (walk->marks[start->id] != UNSEEN)
		return;
	walk->marks[start->id] = ENTERED;
	walk->stack[0] = (OrderFrame){ start, 0 };
	for (size_t depth = 1; depth > 0;) {
		OrderFrame *top = &walk->stack[depth - 1];
		HloInstr *next = next_input(walk, top);
		if (!next && depth > 1)
			next = next_peer(walk, top->instr);
		if (!next) {
			finish(walk, top->instr);
			depth--;
		} else if (walk->marks[next->id] == UNSEEN) {
			walk->marks[next->id] = ENTERED;
			walk->stack[depth++] = (OrderFrame){ next, 0 };
			/* On a large module, this walk would mostly wait for memory. */
			for (size_t i = 0; i < MIN(next->n_operands, 4); i++)
				__builtin_prefetch(next->operands[i]);
		} else {
			/* Only a peer on the same channel can lead back to an instruction that is still on
			 * the stack. */
			finish(walk, next);
		}
	}
}

/* The walks start from the instructions that nothing reads. */
static void
enlist(HloInstr *instr, InstrOrders *orders, OrderWalk *post, GPtrArray *unread)
{
	orders->listed[orders->n++] = instr;
	note_peer(post, instr);
	post->has_own_order |= hlo_instr_n_inputs(instr) > instr->n_operands;
	if (instr->n_uses == 0)
		g_ptr_array_add(unread, instr);
}

InstrOrders
order_instrs(const HloComputation *computation, uint32_t first_new_id, uint8_t *marks, HloArena *arena)
{
	size_t n = computation->n_instrs;
	HloInstr **all = hlo_arena_new(arena, HloInstr *, 2 * n);
	InstrOrders orders = { all, all + n, NULL, 0 };
	g_autofree OrderFrame *stack = g_new(OrderFrame, n);
	g_autoptr(GPtrArray) unread = g_ptr_array_new();
	OrderWalk post = { .marks = marks, .stack = stack, .order = orders.post, .is_post = true };
	HLO_EACH_INSTR (instr, computation)
		if (instr->id < first_new_id)
			enlist(instr, &orders, &post, unread);
	for (HloInstr *instr = computation->first; orders.n < n; instr = instr->next)
		if (instr->id >= first_new_id)
			enlist(instr, &orders, &post, unread);

	for (guint i = 0; i < unread->len; i++)
		walk_from(&post, unread->pdata[i]);
	g_clear_pointer(&post.peers, g_hash_table_unref);

	if (!post.has_own_order && unread->pdata[unread->len - 1] == computation->root) {
		orders.defaults = orders.post;
		return orders;
	}
	orders.defaults = hlo_arena_new(arena, HloInstr *, n);
	OrderWalk defaults = { .marks = marks + hlo_module_instr_ids(computation->module),
		               .stack = stack,
		               .order = orders.defaults };
	for (guint i = 0; i < unread->len; i++)
		if (unread->pdata[i] != computation->root)
			walk_from(&defaults, unread->pdata[i]);
	walk_from(&defaults, computation->root);
	return orders;
}
