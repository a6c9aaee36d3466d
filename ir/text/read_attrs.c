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

HloAttrs
reader_pop_attrs(ModuleReader *r, size_t first)
{
	uint32_t count = r->attrs->len - (uint32_t)first;
	r->attrs->len = (guint)first;
	if (count == 0)
		return (HloAttrs){ 0 };
	return (HloAttrs){
		hlo_arena_copy(&r->module->arena, r->attrs->pdata + first, count * sizeof(HloAttr *)), count
	};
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

static void
read_control(ModuleReader *r, HloInstr *instr)
{
	for (size_t n = 0; scan_list_goes_on(&r->s, "{}", n); n++) {
		HloText name;
		scan_name(&r->s, "an instruction's name", &name);
		g_array_append_vals(r->inputs, &(NameReference){ instr, AS_CONTROL, name, NULL }, 1);
		graph_control(instr)->n_predecessors++;
	}
}

static void
read_unknown(ModuleReader *r, HloText name)
{
	HloAttr *attr = hlo_arena_new(&r->module->arena, HloAttr, 1);
	attr->key = HLO_ATTR_UNKNOWN;
	attr->string = hlo_intern_string(name);
	g_ptr_array_add(r->attrs, attr);
	r->seen_unknown_attr = true;
	scan_raw(&r->s, &attr->text);
}

static const HloAttr *
read_value(ModuleReader *r, const PendingInstr *pending, HloAttrKey key, HloText name)
{
	if (pending_attr(r, pending, key))
		return scan_fail_null(&r->s, name.at, "%s is given twice; keep one", hlo_attr_info[key].name);
	const HloAttr *attr = scan_attr(&r->s, &r->module->arena, key);
	g_ptr_array_add(r->attrs, (void *)attr);
	return attr;
}

static void
read_attr(ModuleReader *r, PendingInstr *pending, HloText name)
{
	HloAttrKey key = instr_key(pending, name);
	if (!key && legacy_take_attr(r, pending, name))
		return;
	key = key ? key : instr_key(pending, legacy_key(name));
	HloValueKind kind = hlo_attr_info[key].kind;
	if (!key)
		read_unknown(r, name);
	else if (kind == HLO_VALUE_COMPUTATION)
		read_callee(r, pending, hlo_attr_callee_position(key));
	else if (kind == HLO_VALUE_COMPUTATIONS)
		for (size_t n = 0; scan_list_goes_on(&r->s, "{}", n); n++)
			read_callee(r, pending, n);
	else if (kind == HLO_VALUE_INSTRUCTIONS)
		read_control(r, pending->instr);
	else
		read_value(r, pending, key, name);
}

/* Takes `, key=`. If no comma follows, the cursor stays at the end of the last token. */
static inline bool
take_key(Scanner *s, HloText *name)
{
	const char *comma = scan_next_token(s->at);
	if (s->failed || *comma != ',')
		return false;
	s->at = comma + 1;
	*name = scan_take_any_word(s);
	return name->n ? scan_expect(s, '=') : scan_expected(s, "an attribute's name");
}

bool
read_attrs(ModuleReader *r, PendingInstr *pending)
{
	for (HloText name; take_key(&r->s, &name);)
		read_attr(r, pending, name);
	return !r->s.failed;
}

bool
read_header_attrs(ModuleReader *r)
{
	for (HloText name; take_key(&r->s, &name);) {
		HloAttrKey key = is_named(HLO_ATTR_FRONTEND_ATTRIBUTES, name)
		                     ? HLO_ATTR_FRONTEND_ATTRIBUTES
		                     : key_between(HLO_FIRST_HEADER_ATTR, HLO_LAST_HEADER_ATTR, name);
		if (!key) {
			read_unknown(r, name);
			continue;
		}
		const HloAttr *attr = read_value(r, &(PendingInstr){ 0 }, key, name);
		bool counts_devices = key == HLO_ATTR_REPLICA_COUNT || key == HLO_ATTR_NUM_PARTITIONS;
		if (attr && counts_devices && (attr->integer < 1 || attr->integer > HLO_MAX_DEVICES))
			return scan_fail(&r->s, r->s.at - attr->text.n,
			                 "%s must be from 1 to %d, which is hlosh's limit",
			                 hlo_attr_info[key].name, HLO_MAX_DEVICES);
	}
	r->module->attrs = reader_pop_attrs(r, 0);
	return !r->s.failed;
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
