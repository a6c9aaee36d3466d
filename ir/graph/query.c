#include "ir/graph/query.h"
#include "ir/graph/flaw.h"

int
hlo_instr_compare_order(const void *a, const void *b)
{
	const HloInstr *x = *(HloInstr *const *)a, *y = *(HloInstr *const *)b;
	if (x->computation != y->computation)
		return x->computation->position < y->computation->position ? -1 : 1;
	return (x->position > y->position) - (x->position < y->position);
}

const char *
hlo_instr_opcode_name(const HloInstr *instr)
{
	if (instr->op == HLO_UNKNOWN)
		return hlo_instr_attr(instr, HLO_ATTR_OPCODE_SPELLING)->string;
	return hlo_ops[instr->op].name;
}

const char *
hlo_instr_short_async_name(const HloInstr *instr)
{
	const HloInstr *start = instr;
	while (IS_ONE_OF(start->op, HLO_ASYNC_UPDATE, HLO_ASYNC_DONE) && start->n_operands)
		start = start->operands[0];
	return start->op != HLO_ASYNC_START
	           ? NULL
	           : hlo_intern_printf("%s%s", hlo_instr_opcode_name(start->called[0]->root),
	                               strchr(hlo_ops[instr->op].name, '-'));
}

bool
hlo_instr_is_custom_call(const HloInstr *instr, const char *target)
{
	return instr->op == HLO_CUSTOM_CALL &&
	       hlo_text_is(hlo_instr_attr(instr, HLO_ATTR_CUSTOM_CALL_TARGET)->bytes, target);
}

const char *
hlo_instr_frontend_attribute(const HloInstr *instr, const char *key)
{
	const HloAttr *attr = hlo_instr_attr(instr, HLO_ATTR_FRONTEND_ATTRIBUTES);
	for (size_t i = 0; attr && i < attr->dictionary.n; i++)
		if (strcmp(attr->dictionary.at[i].key, key) == 0)
			return attr->dictionary.at[i].value;
	return NULL;
}

bool
hlo_instr_is_elementwise(const HloInstr *instr)
{
	if (instr->op == HLO_BITCAST_CONVERT)
		return hlo_types[instr->shape->type].bits == hlo_types[instr->operands[0]->shape->type].bits;
	return hlo_op_is(instr->op, HLO_OP_ELEMENTWISE);
}

bool
hlo_instr_is_opaque(const HloInstr *instr)
{
	return instr->op == HLO_UNKNOWN || hlo_instr_attr(instr, HLO_ATTR_UNKNOWN) || hlo_instr_flaw(instr);
}

bool
hlo_instr_has_own_side_effect(const HloInstr *instr)
{
	if (hlo_op_is(instr->op, HLO_OP_SIDE_EFFECT) || hlo_instr_is_opaque(instr))
		return true;
	if (instr->op == HLO_CUSTOM_CALL)
		return hlo_instr_flag(instr, HLO_ATTR_CUSTOM_CALL_HAS_SIDE_EFFECT);
	if (!hlo_op_is(instr->op, HLO_OP_COLLECTIVE))
		return false;
	/* Outside SPMD, a channel's other end is in another module, which would wait forever. */
	return hlo_instr_flag(instr, HLO_ATTR_CONSTRAIN_LAYOUT) ||
	       (hlo_instr_attr(instr, HLO_ATTR_CHANNEL_ID) &&
	        hlo_module_partition_count(instr->computation->module) <= 1);
}

bool
hlo_attr_only_annotates(HloAttrKey key)
{
	return key == HLO_ATTR_METADATA || key == HLO_ATTR_ORIGIN || key == HLO_ATTR_STATISTICS;
}

static bool
defines_operation(const HloInstr *instr, const HloAttr *attr)
{
	if (attr->key == HLO_ATTR_OPCODE_SPELLING)
		return instr->op == HLO_UNKNOWN;
	return !attr->is_default && !hlo_attr_only_annotates(attr->key) && attr->key != HLO_ATTR_SHARDING &&
	       attr->key != HLO_ATTR_FRONTEND_ATTRIBUTES;
}

static bool
has_attrs_of(const HloInstr *instr, const HloInstr *model)
{
	for (size_t i = 0; i < model->attrs.n; i++) {
		bool found = !defines_operation(model, model->attrs.at[i]);
		for (size_t j = 0; !found && j < instr->attrs.n; j++)
			found = hlo_attr_equal(model->attrs.at[i], instr->attrs.at[j]);
		if (!found)
			return false;
	}
	return true;
}

bool
hlo_instr_same_operation(const HloInstr *a, const HloInstr *b)
{
	if (a->op != b->op || !has_attrs_of(a, b) || !has_attrs_of(b, a))
		return false;
	if (a->op == HLO_PARAMETER)
		return a->parameter_number == b->parameter_number;
	return a->op != HLO_CONSTANT || hlo_literal_equal(a->literal, b->literal);
}

/* Values that can be equal under different spellings count by their key alone. */
static uint64_t
attr_hash(const HloAttr *attr)
{
	HloValueKind kind = hlo_attr_info[attr->key].kind;
	if (kind == HLO_VALUE_GROUPS || kind == HLO_VALUE_SHAPE || kind == HLO_VALUE_SHAPES)
		return hlo_hash_mix(0, attr->key);
	HloText text = attr->canonical ? attr->canonical->text : attr->text;
	return hlo_hash_mix(hlo_hash_bytes(text.at, text.n), attr->key);
}

uint64_t
hlo_instr_operation_hash(const HloInstr *instr)
{
	uint64_t sum = 0;
	for (size_t i = 0; i < instr->attrs.n; i++)
		if (defines_operation(instr, instr->attrs.at[i]))
			sum += attr_hash(instr->attrs.at[i]);
	if (instr->op == HLO_PARAMETER)
		sum += (uint64_t)instr->parameter_number;
	if (instr->op == HLO_CONSTANT)
		sum += hlo_literal_hash(instr->literal);
	return hlo_hash_mix(hlo_hash_mix(0, instr->op), sum);
}

GPtrArray *
hlo_instr_users(const HloInstr *instr)
{
	GPtrArray *users = g_ptr_array_sized_new(instr->n_uses);
	for (size_t i = 0; i < instr->n_uses; i++)
		g_ptr_array_add(users, instr->uses[i].user);
	g_ptr_array_sort(users, hlo_instr_compare_order);
	guint distinct = 0;
	for (guint i = 0; i < users->len; i++)
		if (distinct == 0 || users->pdata[distinct - 1] != users->pdata[i])
			users->pdata[distinct++] = users->pdata[i];
	g_ptr_array_set_size(users, (gint)distinct);
	return users;
}

static int64_t
header_int(const HloModule *module, HloAttrKey key)
{
	const HloAttr *attr = hlo_attrs_find(module->attrs, key);
	return attr ? attr->integer : 0;
}

bool
hlo_module_is_scheduled(const HloModule *module)
{
	return header_int(module, HLO_ATTR_IS_SCHEDULED) != 0;
}

int64_t
hlo_module_replica_count(const HloModule *module)
{
	return header_int(module, HLO_ATTR_REPLICA_COUNT);
}

int64_t
hlo_module_partition_count(const HloModule *module)
{
	return header_int(module, HLO_ATTR_NUM_PARTITIONS);
}

HloSignature
hlo_computation_signature(const HloComputation *computation)
{
	g_autofree const HloShape **shapes = g_new(const HloShape *, computation->n_parameters + 1);
	for (size_t i = 0; i < computation->n_parameters; i++)
		shapes[i] = computation->parameters[i]->shape;
	return (HloSignature){ hlo_shape_tuple(shapes, computation->n_parameters), computation->root->shape };
}

HloSignature
hlo_module_entry_layout(const HloModule *module)
{
	const HloAttr *attr = hlo_attrs_find(module->attrs, HLO_ATTR_ENTRY_COMPUTATION_LAYOUT);
	return attr ? attr->signature : hlo_computation_signature(module->entry);
}

const HloIndexingKeys *
hlo_indexing_keys(const HloInstr *gather_or_scatter)
{
	static const HloIndexingKeys gather = { HLO_ATTR_OFFSET_DIMS, HLO_ATTR_COLLAPSED_SLICE_DIMS,
		                                HLO_ATTR_START_INDEX_MAP, HLO_ATTR_OPERAND_BATCHING_DIMS,
		                                HLO_ATTR_START_INDICES_BATCHING_DIMS };
	static const HloIndexingKeys scatter = { HLO_ATTR_UPDATE_WINDOW_DIMS, HLO_ATTR_INSERTED_WINDOW_DIMS,
		                                 HLO_ATTR_SCATTER_DIMS_TO_OPERAND_DIMS,
		                                 HLO_ATTR_INPUT_BATCHING_DIMS,
		                                 HLO_ATTR_SCATTER_INDICES_BATCHING_DIMS };
	return gather_or_scatter->op == HLO_GATHER ? &gather : &scatter;
}

bool
hlo_instr_is_missing(const HloInstr *instr)
{
	return instr->op == HLO_UNKNOWN && g_str_equal(hlo_instr_opcode_name(instr), HLO_MISSING_OPCODE);
}

const HloInstr *
hlo_module_missing_part(const HloModule *module)
{
	HLO_EACH_OF (instr, module, HLO_UNKNOWN)
		if (hlo_instr_is_missing(instr))
			return instr;
	return NULL;
}
