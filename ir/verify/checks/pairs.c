/* Operations in two halves: each start is finished once, by the right kind of done, on the same channel. */
#include "ir/graph/layout_rules.h"
#include "ir/verify/checks/checks.h"

static const HloOpcode done_of[HLO_OPCODE_COUNT] = {
	[HLO_ASYNC_START] = HLO_ASYNC_DONE,
	[HLO_ASYNC_UPDATE] = HLO_ASYNC_DONE,
	[HLO_ALL_GATHER_START] = HLO_ALL_GATHER_DONE,
	[HLO_ALL_REDUCE_START] = HLO_ALL_REDUCE_DONE,
	[HLO_COLLECTIVE_PERMUTE_START] = HLO_COLLECTIVE_PERMUTE_DONE,
	[HLO_COPY_START] = HLO_COPY_DONE,
	[HLO_SEND] = HLO_SEND_DONE,
	[HLO_RECV] = HLO_RECV_DONE,
};

/* An update may stand wherever an async-done may. */
static bool
belong_together(HloOpcode first, HloOpcode second)
{
	return done_of[first] == (second == HLO_ASYNC_UPDATE ? HLO_ASYNC_DONE : second);
}

/* A pipelined loop hands an operation in flight from one iteration to the next. */
static bool
passes_to_next_iteration(const HloInstr *user)
{
	return user->op == HLO_TUPLE || user->op == HLO_OPT_BARRIER || user->op == HLO_WHILE;
}

static bool
comes_from_earlier_iteration(const HloInstr *value)
{
	if (value->op == HLO_PARAMETER)
		return value->computation != value->computation->module->entry;
	return value->op == HLO_GET_TUPLE_ELEMENT || value->op == HLO_OPT_BARRIER || value->op == HLO_WHILE;
}

static bool
check_finished(const HloInstr *start, GError **error)
{
	const char *done = hlo_ops[done_of[start->op]].name;
	if (start->n_uses == 0 && hlo_instr_is_root(start) &&
	    start->computation != start->computation->module->entry)
		return true;
	if (start->n_uses != 1)
		return hlo_fail(error, "users: expected one %s, found %u", done, start->n_uses);
	const HloInstr *user = start->uses[0].user;
	return belong_together(start->op, user->op) || passes_to_next_iteration(user) ||
	       hlo_fail(error, "users: expected one %s, found the %s %%%s", done, hlo_instr_opcode_name(user),
	                user->name);
}

static bool
check_same(const HloInstr *start, const HloInstr *done, HloAttrKey key, GError **error)
{
	return hlo_attr_equal(hlo_instr_attr(start, key), hlo_instr_attr(done, key)) ||
	       reject_attr(done, key, error, "the same as on %%%s", start->name);
}

static bool
check_started(const HloInstr *done, GError **error)
{
	const HloInstr *start = done->operands[0];
	if (!belong_together(start->op, done->op)) {
		HloOpcode expected = HLO_UNKNOWN;
		while (!belong_together(expected, done->op))
			expected++;
		return comes_from_earlier_iteration(start) ||
		       hlo_fail(error, "operand 0 (%%%s): expected %s, found %s", start->name,
		                hlo_ops[expected].name, hlo_instr_opcode_name(start));
	}
	if (start->n_called && done->n_called && start->called[0] != done->called[0])
		return hlo_fail(error, "calls: expected %%%s, as on %%%s, found %%%s", start->called[0]->name,
		                start->name, done->called[0]->name);
	return !hlo_instr_is_transfer(start) || (check_same(start, done, HLO_ATTR_CHANNEL_ID, error) &&
	                                         check_same(start, done, HLO_ATTR_IS_HOST_TRANSFER, error));
}

/* By the done, the start and its updates have bound every operand and the result. */
static bool
check_all_bound(const HloInstr *start, GError **error)
{
	const HloInstr *last = start;
	while (last->n_uses == 1 && last->uses[0].user->op == HLO_ASYNC_UPDATE)
		last = last->uses[0].user;
	if (last->n_uses != 1 || last->uses[0].user->op != HLO_ASYNC_DONE || last->shape->n_elements < 2)
		return true;
	HloSignature bound = { last->shape->elements[0], last->uses[0].user->shape };
	return expect_signature(start->called[0], bound, start->n_operands, error);
}

static void
note_channel_end(Verifier *verifier, const HloInstr *instr)
{
	const HloAttr *channel = hlo_instr_attr(instr, HLO_ATTR_CHANNEL_ID);
	if (!channel || instr->shape->n_elements == 0)
		return;
	const HloInstr *first = verifier_first_on_channel(verifier, instr);
	if (!hlo_instr_is_transfer(first))
		return;
	const HloShape *expected = first->shape->elements[0], *found = instr->shape->elements[0];
	if (!hlo_shapes_match(expected, found, HLO_MATCH_EXACT_TYPES))
		verifier_warn(
		    verifier, instr, "data on channel %" PRId64 ": expected %s, like %%%s, found %s",
		    channel->integer, hlo_shape_brief(expected), first->name, hlo_shape_brief(found));
}

bool
check_pairing(Verifier *verifier, const HloInstr *instr, GError **error)
{
	HloOpcode op = instr->op;
	bool is_second_half = hlo_op_is(op, HLO_OP_FINISHES) || op == HLO_ASYNC_UPDATE ||
	                      op == HLO_SEND_DONE || op == HLO_RECV_DONE;
	if (hlo_instr_is_transfer(instr))
		note_channel_end(verifier, instr);
	if (is_second_half && !check_started(instr, error))
		return false;
	if (hlo_instr_is_first_half(instr) && !check_finished(instr, error))
		return false;
	return instr->op != HLO_ASYNC_START || check_all_bound(instr, error);
}
