/* Reads one instruction: its name, shape, opcode and operands. */
#include "ir/text/reader.h"
#include "ir/types/shape_match.h"
#include "ir/verify/infer.h"

static HloInstr *read_expression(ModuleReader *r, HloInstr *instr, bool nested);

/* Instructions of one name are chained newest first, so one of an earlier computation ends the search. */
static inline HloInstr *
first_in_scope(const ModuleReader *r, HloInstr *candidate)
{
	for (; candidate && candidate->id >= r->scope->first_id; candidate = candidate->same_name)
		if (candidate->computation == r->scope->computation)
			return candidate;
	return NULL;
}

HloInstr *
reader_find(const ModuleReader *r, HloText name)
{
	return first_in_scope(r, hlo_table_find(&r->module->instr_names, name));
}

void
reader_name_later(ModuleReader *r, HloInstr *instr, const char *stem)
{
	instr->name = stem;
	g_ptr_array_add(r->unnamed, instr);
}

HloInstr *
reader_synthesize(ModuleReader *r, HloOpcode op, const HloShape *shape, HloInstr *operand, const char *stem)
{
	HloInstr *instr = graph_new_instr(r->scope->computation, op);
	instr->shape = shape;
	instr->n_operands = operand != NULL;
	instr->operands = graph_new_operands(r->module, &operand, instr->n_operands);
	reader_name_later(r, instr, stem);
	graph_insert_instr(instr, NULL);
	return instr;
}

/* An old spelling's translation may have given the instruction another shape than the file knows. */
bool
reader_shapes_agree(const HloShape *written, const HloInstr *instr)
{
	return hlo_shapes_match(written, instr->shape, HLO_MATCH_EXACT_TYPES) ||
	       (instr->written & HLO_WRITTEN_WITH_SUGAR);
}

bool
reader_check_operand_shape(ModuleReader *r, const NameReference *reference, const HloInstr *operand)
{
	reference->instr->written |= HLO_WRITTEN_OPERAND_SHAPES;
	return reader_shapes_agree(reference->shape, operand) ||
	       scan_fail(&r->s, reference->name.at, "%%%s is %s, not %s; correct the shape or leave it out",
	                 operand->name, hlo_shape_text(operand->shape), hlo_shape_text(reference->shape));
}

/* `t#1`, after the `#`. */
static HloInstr *
read_access(ModuleReader *r, HloInstr *tuple)
{
	const char *where = r->s.at - 1;
	int64_t index;
	if (!scan_int(&r->s, &index))
		return NULL;
	if (!hlo_shape_is_tuple(tuple->shape) || (uint64_t)index >= tuple->shape->n_elements)
		return scan_fail_null(&r->s, where, "%%%s is %s, which has no element %" PRId64, tuple->name,
		                      hlo_shape_text(tuple->shape), index);
	ReaderScope *scope = r->scope;
	if (!scope->accesses)
		scope->accesses = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	int64_t key = (int64_t)tuple->id * HLO_MAX_LEAVES + index;
	HloInstr *element = g_hash_table_lookup(scope->accesses, &key);
	if (!element) {
		const char *stem = hlo_arena_printf(&r->module->arena, "%s_%" PRId64, tuple->name, index);
		const HloAttr *attr = hlo_attr_of_int(HLO_ATTR_INDEX, index);
		element =
		    reader_synthesize(r, HLO_GET_TUPLE_ELEMENT, tuple->shape->elements[index], tuple, stem);
		element->attrs = graph_attrs_with(r->module, element->attrs, attr->key, attr);
		element->written = HLO_WRITTEN_AS_ACCESS;
		g_hash_table_insert(scope->accesses, g_memdup2(&key, sizeof key), element);
	}
	r->seen_access = true;
	return element;
}

/* In a lone instruction, each unknown operand becomes the next parameter. */
static HloInstr *
parameter_for(ModuleReader *r, HloText name, const HloShape *shape)
{
	if (!shape)
		return scan_fail_null(
		    &r->s, name.at,
		    "%%%.*s is not defined; outside a computation, write its shape before it: f32[2] %%%.*s",
		    HLO_TEXT_ARGS(name), HLO_TEXT_ARGS(name));
	HloInstr *parameter = graph_new_instr(r->scope->computation, HLO_PARAMETER);
	parameter->shape = shape;
	parameter->parameter_number = (int64_t)r->scope->n_parameters++;
	graph_name_instr(parameter, name);
	graph_insert_instr(parameter, NULL);
	return parameter;
}

static HloInstr *
read_nested(ModuleReader *r, HloInstr *user, const HloShape *shape)
{
	if (!scan_descend(&r->s))
		return NULL;
	user->written |= HLO_WRITTEN_WITH_SUGAR;
	HloInstr *instr = graph_new_instr(r->scope->computation, HLO_UNKNOWN);
	instr->shape = shape;
	instr->name = "anon";
	if (!read_expression(r, instr, true))
		return NULL;
	reader_name_later(r, instr,
	                  hlo_arena_printf(&r->module->arena, "%s.anon", hlo_instr_opcode_name(instr)));
	r->s.depth--;
	return instr;
}

/* A name that is not defined yet gives a NULL, which link_computation fills. The scanner tells of a fault. */
static HloInstr *
read_operand(ModuleReader *r, HloInstr *user, uint32_t position)
{
	Scanner *s = &r->s;
	const HloShape *shape = scan_peek(s) != '%' && scan_at_shape(s) ? scan_shape(s) : NULL;
	if (!r->seen_operand)
		r->module->style.operand_shapes = shape != NULL;
	r->seen_operand = true;

	HloText name;
	bool marked = scan_peek(s) == '%';
	if (s->failed || !scan_name(s, "an operand", &name))
		return NULL;
	if (!marked && scan_peek(s) == '(') {
		s->at = name.at;
		return read_nested(r, user, shape);
	}
	HloInstr *operand = reader_find(r, name);
	if (!operand && r->module->lone && r->scope->computation == r->module->entry)
		return parameter_for(r, name, shape);
	if (!operand && *s->at == '#')
		return scan_fail_null(s, name.at, "%%%.*s is not defined before this line",
		                      HLO_TEXT_ARGS(name));
	while (operand && scan_take(s, '#'))
		operand = read_access(r, operand);
	NameReference reference = { user, position, name, shape };
	if (!operand)
		g_array_append_val(r->inputs, reference);
	else if (shape)
		reader_check_operand_shape(r, &reference, operand);
	return operand;
}

static bool
read_operands(ModuleReader *r, PendingInstr *pending)
{
	Scanner *s = &r->s;
	HloInstr *instr = pending->instr;
	if (scan_peek(s) != '(')
		return scan_expected(s, "'(' after the opcode");
	if (instr->op == HLO_PARAMETER) {
		r->scope->n_parameters++;
		return scan_take(s, '(') && scan_int(s, &instr->parameter_number) && scan_expect(s, ')');
	}
	if (instr->op == HLO_CONSTANT)
		return scan_take(s, '(') &&
		       (instr->literal = scan_literal(s, &r->module->arena, instr->shape)) &&
		       scan_expect(s, ')');

	for (uint32_t count = 0; scan_list_goes_on(s, "()", count); count++) {
		HloInstr *operand = read_operand(r, instr, count);
		pending->lacks_operand |= !operand;
		g_ptr_array_add(r->operands, operand);
	}
	return !s->failed;
}

static bool
read_opcode(ModuleReader *r, PendingInstr *pending)
{
	HloInstr *instr = pending->instr;
	pending->opcode = scan_take_any_word(&r->s);
	if (pending->opcode.n == 0)
		return scan_expected(&r->s, instr->shape ? "an opcode" : "a shape or an opcode");
	instr->op = hlo_opcode_from_name(pending->opcode);
	if (instr->op == HLO_UNKNOWN)
		async_read_opcode(r, pending);
	if ((instr->op == HLO_UNKNOWN || *r->s.at == ':') && !legacy_read_opcode(r, pending))
		return false;
	if (instr->op == HLO_UNKNOWN || pending->continued)
		g_ptr_array_add(r->attrs, (void *)hlo_attr_intern((HloAttr){ .key = HLO_ATTR_OPCODE_SPELLING,
		                                                             .bytes = pending->opcode }));
	if (!instr->shape && hlo_op_is(instr->op, HLO_OP_NEEDS_SHAPE))
		return scan_fail(&r->s, pending->opcode.at,
		                 "expected the result's shape, such as f32[2,3], before '%.*s'",
		                 HLO_TEXT_ARGS(pending->opcode));
	return true;
}

/* Without a shape, a broadcast's `dimensions` are also the sizes of new leading dimensions. */
static const HloShape *
shapeless_broadcast(const HloInstr *instr, GError **error)
{
	const HloShape *operand = instr->operands[0]->shape;
	HloInts sizes = hlo_instr_ints(instr, HLO_ATTR_DIMENSIONS);
	g_autoptr(GArray) dims = g_array_new(FALSE, FALSE, sizeof(int64_t));
	g_array_append_vals(dims, sizes.at, (guint)sizes.n);
	g_array_append_vals(dims, operand->dims, (guint)operand->rank);
	const HloShape *shape = NULL;
	if (hlo_shape_is_array(operand))
		shape = hlo_shape_array(operand->type, (HloInts){ (const void *)dims->data, dims->len });
	if (!shape)
		hlo_set_error(error, "it needs an array and sizes that are not negative");
	return shape;
}

static bool
infer_shape(ModuleReader *r, const PendingInstr *pending)
{
	HloInstr *instr = pending->instr;
	bool known = !pending->lacks_operand;
	for (size_t i = 0; i < instr->n_called; i++)
		known = known && instr->called[i] && !instr->called[i]->removed;
	if (!known)
		return scan_fail(
		    &r->s, pending->opcode.at,
		    "this names something that is not defined before it, so its shape must be written");
	g_autoptr(GError) why = NULL;
	instr->shape =
	    instr->op == HLO_BROADCAST ? shapeless_broadcast(instr, &why) : hlo_infer_shape(instr, &why);
	/* The shape would change with the operands', so its text is stale when theirs is. */
	instr->written |= HLO_WRITTEN_OPERAND_SHAPES;
	return instr->shape ||
	       scan_fail(&r->s, pending->opcode.at, "cannot work out this shape: %s", why->message);
}

static const HloShape *
first_element(const HloShape *shape)
{
	return shape && hlo_shape_is_tuple(shape) && shape->n_elements ? shape->elements[0] : NULL;
}

/* For the opcodes that pass tokens, XLA infers the shape and ignores the written one. NULL for others. */
static const HloShape *
token_opcode_shape(const HloInstr *instr)
{
	switch (instr->op) {
	case HLO_AFTER_ALL:
	case HLO_OUTFEED:
	case HLO_SEND_DONE: return hlo_shape_scalar(HLO_TOKEN_TYPE);
	case HLO_INFEED:
	case HLO_RECV: return hlo_infer_shape(instr, NULL);
	case HLO_ADD_DEPENDENCY:
	case HLO_SEND:
	case HLO_RECV_DONE: return instr->operands[0] ? hlo_infer_shape(instr, NULL) : NULL;
	default: return NULL;
	}
}

/* A written shape that differs only in the layouts of its context stays, so that edits keep those. */
static void
fix_token_shape(HloInstr *instr)
{
	const HloShape *fixed = token_opcode_shape(instr), *data = first_element(fixed);
	if (!fixed)
		return;
	if (instr->shape && !hlo_shape_compatible(fixed, instr->shape))
		instr->written |= HLO_WRITTEN_WITH_SUGAR;
	else if (instr->shape && data && hlo_shape_equal_with_layout(data, first_element(instr->shape)))
		return;
	instr->shape = fixed;
}

bool
reader_check_operand_count(ModuleReader *r, const HloInstr *instr, const char *where)
{
	const HloOpInfo *info = &hlo_ops[instr->op];
	if (instr->n_operands >= info->min_operands && instr->n_operands <= info->max_operands)
		return true;
	return scan_fail(&r->s, where, "%s takes %s%u operand%s, not %u", info->name,
	                 info->max_operands > info->min_operands ? "at least " : "", info->min_operands,
	                 info->min_operands == 1 ? "" : "s", instr->n_operands);
}

void
pending_commit(ModuleReader *r, PendingInstr *pending)
{
	HloInstr *instr = pending->instr;
	instr->n_operands = r->operands->len - (uint32_t)pending->first_operand;
	if (instr->n_operands)
		instr->operands = graph_new_operands(
		    r->module, (HloInstr **)r->operands->pdata + pending->first_operand, instr->n_operands);
	r->operands->len = (guint)pending->first_operand;
	instr->attrs = reader_pop_attrs(r, pending->first_attr);
	if (pending->wrapped)
		async_split_attrs(r, pending);
}

/* All from the opcode on. Gives the instruction that the name stands for. */
static HloInstr *
read_expression(ModuleReader *r, HloInstr *instr, bool nested)
{
	PendingInstr pending = { .instr = instr,
		                 .first_operand = r->operands->len,
		                 .first_attr = r->attrs->len };
	if (!read_opcode(r, &pending) || !read_operands(r, &pending) ||
	    !(nested || read_attrs(r, &pending)) || !legacy_complete(r, &pending))
		return NULL;
	pending_commit(r, &pending);
	if (!reader_check_operand_count(r, instr, pending.opcode.at) ||
	    !reader_check_attrs(r, instr, pending.opcode.at))
		return NULL;

	fix_token_shape(instr);
	if (!instr->shape && !infer_shape(r, &pending))
		return NULL;
	graph_insert_instr(instr, NULL);
	return instr;
}

/* Outside a computation, `name =` may be left out. */
static bool
read_name(ModuleReader *r, HloText *name)
{
	Scanner *s = &r->s;
	if (!r->seen_instr)
		r->module->style.percent = scan_peek(s) == '%';
	r->seen_instr = true;
	if (!r->module->lone)
		return scan_name(s, "an instruction's name", name) &&
		       (scan_take(s, '=') || scan_expected(s, "'=' after the instruction's name"));
	Scanner start = *s;
	scan_take(s, '%');
	*name = scan_take_any_word(s);
	if (name->n && scan_take(s, '='))
		return true;
	name->n = 0;
	*s = start;
	return scan_at_shape(s) || (scan_take_any_word(&start).n && *start.at == '(') ||
	       scan_expected(s, "HloModule, a computation or an instruction");
}

static bool
bind_name(ModuleReader *r, HloInstr *instr, HloText name)
{
	if (name.n == 0) {
		reader_name_later(r, instr, hlo_instr_opcode_name(instr));
		return true;
	}
	graph_name_instr(instr, name);
	return !first_in_scope(r, instr->same_name) ||
	       scan_fail(&r->s, name.at, "%%%s is defined twice in this computation; rename one",
	                 instr->name);
}

bool
read_instr(ModuleReader *r, const char *start)
{
	Scanner *s = &r->s;
	HloComputation *computation = r->scope->computation;
	const char *lead = s->at;
	s->at = start;
	bool is_root = *start == 'R' && scan_take_word(s, "ROOT");
	if (is_root && computation->root)
		return scan_fail(s, start, "a second ROOT, after %%%s; a computation has one",
		                 computation->root->name);

	HloText name;
	HloInstr *instr = graph_new_instr(computation, HLO_UNKNOWN);
	if (!read_name(r, &name))
		return false;
	hlo_table_prefetch(&r->module->instr_names, name);
	if (!scan_shape_if_any(s, &instr->shape) || !read_expression(r, instr, false) ||
	    !bind_name(r, instr, name))
		return false;
	if (is_root) {
		computation->root = instr;
		instr->written |= HLO_WRITTEN_ROOT;
	}
	instr->span = reader_span(r, lead, start);
	return true;
}
