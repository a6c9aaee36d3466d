/* Reads the attribute lists of instructions and of the header, and the names in them. */
#include "ir/text/reader.h"

static inline bool
is_named(HloAttrKey key, HloText name)
{
	const char *spelling = hlo_attr_info[key].name;
	return spelling[0] == name.at[0] && strncmp(spelling, name.at, name.n) == 0 && !spelling[name.n];
}

static HloAttrKey
key_between(HloAttrKey first, HloAttrKey last, HloText name)
{
	for (HloAttrKey key = first; key <= last; key++)
		if (is_named(key, name))
			return key;
	return HLO_ATTR_NONE;
}

static HloAttrKey
own_key(HloOpcode op, HloText name)
{
	for (const HloOpAttr *own = hlo_ops[op].attrs; own->key; own++)
		if (is_named(own->key, name))
			return own->key;
	return HLO_ATTR_NONE;
}

static HloAttrKey
instr_key(const PendingInstr *pending, HloText name)
{
	HloAttrKey key = pending->wrapped ? own_key(pending->wrapped->op, name) : HLO_ATTR_NONE;
	key = key ? key : own_key(pending->instr->op, name);
	return key ? key : key_between(HLO_FIRST_COMMON_ATTR, HLO_LAST_COMMON_ATTR, name);
}

const HloAttr *
pending_attr(const ModuleReader *r, const PendingInstr *pending, HloAttrKey key)
{
	for (size_t i = pending->first_attr; i < r->attrs->len; i++)
		if (((const HloAttr *)r->attrs->pdata[i])->key == key)
			return r->attrs->pdata[i];
	return NULL;
}

void
reader_set_callee(ModuleReader *r, HloInstr *instr, size_t position, HloComputation *callee)
{
	/* Room comes in powers of two, from two. */
	size_t count = instr->n_called;
	if (position >= count && count != 1 && (count & (count - 1)) == 0) {
		HloComputation **called =
		    hlo_arena_new(&r->module->arena, HloComputation *, MAX(2 * count, 2));
		for (size_t i = 0; i < count; i++)
			called[i] = instr->called[i];
		instr->called = called;
	}
	instr->n_called = (uint32_t)MAX(count, position + 1);
	instr->called[position] = callee;
}

/* Until link_module finds it, a computation that is defined later is this one, which counts as removed. */
static HloComputation defined_later = { .removed = true };

static bool
read_callee(ModuleReader *r, PendingInstr *pending, size_t position)
{
	HloInstr *caller = pending->wrapped ? pending->wrapped : pending->instr;
	if (position < caller->n_called && caller->called[position])
		return scan_fail(&r->s, r->s.at, "this instruction has named that computation already");
	HloComputation *callee;
	HloText name;
	if (scan_peek(&r->s) == '{') {
		pending->instr->written |= HLO_WRITTEN_WITH_SUGAR;
		if (!(callee = read_inline_computation(r)))
			return false;
	} else {
		if (!scan_name(&r->s, "a computation's name", &name))
			return false;
		callee = hlo_table_find(&r->module->computation_names, name);
		if (!callee || callee->removed) {
			callee = &defined_later;
			g_array_append_vals(r->callees,
			                    &(NameReference){ caller, (uint32_t)position, name, NULL }, 1);
		}
	}
	reader_set_callee(r, caller, position, callee);
	return true;
}

static bool
read_callees(ModuleReader *r, PendingInstr *pending)
{
	bool ok = scan_expect(&r->s, '{');
	for (size_t count = 0; ok && scan_list_goes_on(&r->s, '}', count == 0, &ok); count++)
		ok = read_callee(r, pending, count);
	return ok;
}

static bool
read_control(ModuleReader *r, HloInstr *instr)
{
	bool ok = scan_expect(&r->s, '{');
	for (size_t count = 0; ok && scan_list_goes_on(&r->s, '}', count == 0, &ok); count++) {
		HloText name;
		ok = scan_name(&r->s, "an instruction's name", &name);
		g_array_append_vals(r->inputs, &(NameReference){ instr, AS_CONTROL, name, NULL }, 1);
		graph_control(instr)->n_predecessors++;
	}
	return ok;
}

static bool
read_unknown(ModuleReader *r, HloText name)
{
	HloAttr *attr = hlo_arena_new(&r->module->arena, HloAttr, 1);
	attr->key = HLO_ATTR_UNKNOWN;
	attr->string = hlo_intern_string(name);
	g_ptr_array_add(r->attrs, attr);
	return scan_raw(&r->s, &attr->text);
}

static bool
read_value(ModuleReader *r, const PendingInstr *pending, HloAttrKey key, HloText name)
{
	if (pending_attr(r, pending, key))
		return scan_fail(&r->s, name.at, "%s is given twice; keep one", hlo_attr_info[key].name);
	const HloAttr *attr = scan_attr(&r->s, &r->module->arena, key);
	g_ptr_array_add(r->attrs, (void *)attr);
	return attr != NULL;
}

static bool
read_attr(ModuleReader *r, PendingInstr *pending, HloText name)
{
	HloAttrKey key = instr_key(pending, name);
	if (!key) {
		bool taken = false;
		bool ok = legacy_read_attr(r, pending, name, &taken);
		if (taken)
			return ok;
		key = instr_key(pending, legacy_key(name));
		if (!key) {
			if (!pending_attr(r, pending, HLO_ATTR_UNKNOWN))
				g_ptr_array_add(r->opaque, pending->instr);
			return read_unknown(r, name);
		}
	}
	switch (hlo_attr_info[key].kind) {
	case HLO_VALUE_COMPUTATION: return read_callee(r, pending, hlo_attr_callee_position(key));
	case HLO_VALUE_COMPUTATIONS: return read_callees(r, pending);
	case HLO_VALUE_INSTRUCTIONS: return read_control(r, pending->instr);
	default: return read_value(r, pending, key, name);
	}
}

/* Takes `, key=`. If no comma follows, the cursor stays at the end of the last token. */
static inline bool
take_key(Scanner *s, HloText *name, bool *ok)
{
	const char *end = s->at;
	if (!scan_take(s, ',')) {
		s->at = end;
		return false;
	}
	*name = scan_take_any_word(s);
	*ok = name->n ? scan_expect(s, '=') : scan_expected(s, "an attribute's name");
	return *ok;
}

bool
read_attrs(ModuleReader *r, PendingInstr *pending)
{
	bool ok = true;
	for (HloText name; ok && take_key(&r->s, &name, &ok);)
		ok = read_attr(r, pending, name);
	return ok;
}

static bool
check_device_count(ModuleReader *r, const PendingInstr *header, HloAttrKey key)
{
	const HloAttr *count = pending_attr(r, header, key);
	if (!count || (count->integer >= 1 && count->integer <= HLO_MAX_DEVICES))
		return true;
	return scan_fail(&r->s, r->s.at - count->text.n, "%s must be from 1 to %d, which is hlosh's limit",
	                 hlo_attr_info[key].name, HLO_MAX_DEVICES);
}

bool
read_header_attrs(ModuleReader *r)
{
	const PendingInstr header = { 0 };
	bool ok = true;
	for (HloText name; ok && take_key(&r->s, &name, &ok);) {
		HloAttrKey key = is_named(HLO_ATTR_FRONTEND_ATTRIBUTES, name)
		                     ? HLO_ATTR_FRONTEND_ATTRIBUTES
		                     : key_between(HLO_FIRST_HEADER_ATTR, HLO_LAST_HEADER_ATTR, name);
		ok = key ? read_value(r, &header, key, name) : read_unknown(r, name);
		if (ok && (key == HLO_ATTR_REPLICA_COUNT || key == HLO_ATTR_NUM_PARTITIONS))
			ok = check_device_count(r, &header, key);
	}
	size_t count = r->attrs->len;
	r->module->attrs =
	    (HloAttrs){ hlo_arena_copy(&r->module->arena, r->attrs->pdata, count * sizeof(HloAttr *)),
		        count };
	r->attrs->len = 0;
	return ok;
}

static bool
is_given(const HloInstr *instr, HloAttrKey key)
{
	if (hlo_attr_info[key].kind != HLO_VALUE_COMPUTATION)
		return hlo_instr_attr(instr, key) != NULL;
	size_t position = hlo_attr_callee_position(key);
	return position < instr->n_called && instr->called[position];
}

bool
reader_check_attrs(ModuleReader *r, const HloInstr *instr, const char *where)
{
	const HloOpInfo *info = &hlo_ops[instr->op];
	for (const HloOpAttr *own = info->attrs; own->key; own++)
		if (own->required && !is_given(instr, own->key))
			return scan_fail(&r->s, where, "%s needs the attribute %s=", info->name,
			                 hlo_attr_info[own->key].name);
	if (instr->op == HLO_CONDITIONAL &&
	    (instr->n_called + 1 != instr->n_operands || !instr->n_called || !instr->called[0]))
		return scan_fail(&r->s, where,
		                 "conditional needs a selector, then an operand for each branch: "
		                 "true_computation= and false_computation=, or branch_computations=");
	return true;
}
