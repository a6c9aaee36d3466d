/* Reads `OP-start`, `OP-update` and `OP-done`: async instructions around a hidden computation that holds OP.
 */
#include "ir/text/reader.h"

/* Those with starts and dones of their own cannot be wrapped, nor those with no operand list. */
static bool
can_be_wrapped(HloOpcode op)
{
	return op != HLO_ALL_REDUCE && op != HLO_ALL_GATHER && op != HLO_COLLECTIVE_PERMUTE &&
	       op != HLO_COPY && op != HLO_SEND && op != HLO_RECV && op != HLO_PARAMETER &&
	       op != HLO_CONSTANT;
}

static HloOpcode
opcode_before(HloText name, const char *suffix)
{
	size_t length = strlen(suffix);
	if (name.n <= length || memcmp(name.at + name.n - length, suffix, length) != 0)
		return HLO_UNKNOWN;
	HloOpcode op = hlo_opcode_from_name((HloText){ name.at, name.n - length });
	return can_be_wrapped(op) ? op : HLO_UNKNOWN;
}

void
async_read_opcode(ModuleReader *r, PendingInstr *pending)
{
	HloInstr *instr = pending->instr;
	HloOpcode started = opcode_before(pending->opcode, "-start");
	if (started) {
		HloComputation *body = graph_new_computation(r->module);
		body->async_sugar = true;
		body->name = "async_wrapped";
		g_ptr_array_add(r->unnamed_computations, body);
		body->root = pending->wrapped = graph_new_instr(body, started);
		instr->op = HLO_ASYNC_START;
		reader_set_callee(r, instr, 0, body);
		r->scope->has_async_sugar = true;
		return;
	}
	HloOpcode updated = opcode_before(pending->opcode, "-update");
	pending->continued = updated ? updated : opcode_before(pending->opcode, "-done");
	if (pending->continued)
		instr->op = updated ? HLO_ASYNC_UPDATE : HLO_ASYNC_DONE;
}

void
async_split_attrs(ModuleReader *r, const PendingInstr *pending)
{
	HloInstr *start = pending->instr, *wrapped = pending->wrapped;
	for (const HloOpAttr *own = hlo_ops[wrapped->op].attrs; own->key; own++) {
		wrapped->attrs =
		    graph_attrs_with(r->module, wrapped->attrs, own->key, hlo_instr_attr(start, own->key));
		start->attrs = graph_attrs_with(r->module, start->attrs, own->key, NULL);
	}
}

static bool
is_async_state(const HloShape *shape)
{
	return hlo_shape_is_tuple(shape) && shape->n_elements >= 2 && hlo_shape_is_tuple(shape->elements[0]);
}

static const HloInstr *
next_in_chain(const HloInstr *instr)
{
	for (size_t i = 0; i < instr->n_uses; i++) {
		const HloInstr *user = instr->uses[i].user;
		if (instr->uses[i].index == 0 && (user->op == HLO_ASYNC_UPDATE || user->op == HLO_ASYNC_DONE))
			return user;
	}
	return NULL;
}

/* Operands and the result may be bound late, by an update or the done. */
static HloSignature
wrapped_signature(const HloInstr *start)
{
	HloSignature signature = { start->shape->elements[0], start->shape->elements[1] };
	const HloInstr *link = next_in_chain(start);
	for (; link && link->op == HLO_ASYNC_UPDATE && is_async_state(link->shape);
	     link = next_in_chain(link)) {
		if (link->shape->elements[0]->n_elements > signature.parameters->n_elements)
			signature.parameters = link->shape->elements[0];
		if (signature.result->n_leaves == 0)
			signature.result = link->shape->elements[1];
	}
	if (link && link->op == HLO_ASYNC_DONE && signature.result->n_leaves == 0)
		signature.result = link->shape;
	return signature;
}

static bool
finish_body(ModuleReader *r, const HloInstr *start)
{
	const char *where = reader_place(r, start);
	if (!is_async_state(start->shape))
		return scan_fail(&r->s, where,
		                 "an asynchronous start has the shape ((operands), result, context), not %s",
		                 hlo_shape_text(start->shape));
	HloComputation *body = start->called[0];
	HloInstr *wrapped = body->root;
	HloSignature signature = wrapped_signature(start);
	for (size_t i = 0; i < signature.parameters->n_elements; i++) {
		HloInstr *parameter = graph_new_instr(body, HLO_PARAMETER);
		parameter->shape = signature.parameters->elements[i];
		parameter->parameter_number = (int64_t)i;
		reader_name_later(r, parameter, "async_param");
		graph_insert_instr(parameter, NULL);
		graph_connect_parameter(parameter, true);
	}
	wrapped->shape = signature.result;
	wrapped->n_operands = body->n_parameters;
	wrapped->operands = graph_new_operands(r->module, body->parameters, body->n_parameters);
	reader_name_later(r, wrapped, hlo_ops[wrapped->op].name);
	graph_insert_instr(wrapped, NULL);
	graph_rebuild_uses(body);
	g_ptr_array_add(r->callers, wrapped);

	const HloAttr *thread = hlo_instr_attr(start, HLO_ATTR_ASYNC_EXECUTION_THREAD);
	body->thread = thread && !thread->is_default ? thread->string : NULL;
	graph_insert_computation(body, NULL);
	return reader_check_operand_count(r, wrapped, where) && reader_check_attrs(r, wrapped, where);
}

bool
async_finish_bodies(ModuleReader *r)
{
	HLO_EACH_INSTR (instr, r->scope->computation)
		if (instr->op == HLO_ASYNC_START && instr->called[0]->async_sugar && !finish_body(r, instr))
			return false;
	return true;
}

void
async_assign_threads(HloModule *module)
{
	HLO_EACH_COMPUTATION (body, module) {
		for (size_t i = 0; body->async_sugar && i < body->root->n_called; i++) {
			HloComputation *callee = body->root->called[i];
			if (callee->thread && g_strcmp0(callee->thread, body->thread) != 0) {
				callee->thread = body->thread;
				callee->closing = (HloSpan){ 0 };
			}
		}
	}
}
