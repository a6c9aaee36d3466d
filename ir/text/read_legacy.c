/* Reads the spellings that XLA has dropped since 2018, as the instructions that replaced them. */
#include "ir/text/read.h"
#include "ir/text/reader.h"

static void
add_attr(ModuleReader *r, const HloAttr *attr)
{
	g_ptr_array_add(r->attrs, (void *)attr);
}

static bool
was_written(const PendingInstr *pending, const char *opcode)
{
	return hlo_text_is(pending->opcode, opcode);
}

bool
legacy_read_opcode(ModuleReader *r, PendingInstr *pending)
{
	static const struct {
		const char *old;
		HloOpcode op;
	} renamed[] = {
		{ "cross-replica-sum", HLO_ALL_REDUCE }, { "all-reduce-scatter", HLO_REDUCE_SCATTER },
		{ "generate-token", HLO_AFTER_ALL },     { "tuple-select", HLO_CONDITIONAL },
		{ "broadcast-dim-one", HLO_BROADCAST },
	};
	static const char *const comparisons[] = {
		[HLO_EQ] = "equal-to",     [HLO_NE] = "not-equal-to",
		[HLO_LT] = "less-than",    [HLO_LE] = "less-than-or-equal-to",
		[HLO_GT] = "greater-than", [HLO_GE] = "greater-than-or-equal-to",
	};
	if (pending->instr->op == HLO_FUSION && scan_take(&r->s, ':')) {
		const HloAttr *kind = scan_attr(&r->s, NULL, HLO_ATTR_KIND);
		add_attr(r, kind);
		pending->body_follows = true;
		return kind != NULL;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(renamed); i++)
		if (was_written(pending, renamed[i].old))
			pending->instr->op = renamed[i].op;
	for (HloDirection direction = HLO_EQ; direction <= HLO_GE; direction++) {
		if (was_written(pending, comparisons[direction])) {
			pending->instr->op = HLO_COMPARE;
			add_attr(r, hlo_attr_of_int(HLO_ATTR_DIRECTION, direction));
		}
	}
	return true;
}

HloText
legacy_key(HloText key)
{
	static const char *const renamed[][2] = {
		{ "all_reduce_id", "channel_id" },
		{ "output_window_dims", "offset_dims" },
		{ "elided_window_dims", "collapsed_slice_dims" },
		{ "gather_dims_to_operand_dims", "start_index_map" },
		{ "window_bounds", "slice_sizes" },
		{ "opaque", "backend_config" },
		{ "has_side_effect", "custom_call_has_side_effect" },
		{ "async_thread_name", "async_execution_thread" },
		{ "original_value", "origin" },
		{ "conv_kind", "convolution_kind" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(renamed); i++)
		if (hlo_text_is(key, renamed[i][0]))
			return hlo_text(renamed[i][1]);
	return key;
}

static bool
is_dropped(const PendingInstr *pending, HloText key)
{
	static const char *const dropped[] = { "barrier", "async_group_id", "outer_dimension_partitions",
		                               "operation_queue_id", "wait_on_operation_queues" };
	for (size_t i = 0; i < G_N_ELEMENTS(dropped); i++)
		if (hlo_text_is(key, dropped[i]))
			return true;
	/* Until 2024, an `OP-done` repeated OP's attributes. */
	for (const HloOpAttr *own = hlo_ops[pending->continued].attrs; own->key; own++)
		if (hlo_text_is(key, hlo_attr_info[own->key].name))
			return true;
	return false;
}

/* Entry k is the group of replica k. */
static bool
read_group_ids(ModuleReader *r)
{
	const char *where = r->s.at;
	HloInts ids;
	if (!scan_ints(&r->s, '{', '}', &ids))
		return false;
	g_autofree size_t *first = g_new0(size_t, ids.n + 1); /* of each group, counting members from 1 */
	g_autofree size_t *next = g_new0(size_t, ids.n + 1);
	for (size_t member = ids.n; member > 0; member--) {
		uint64_t group = (uint64_t)ids.at[member - 1];
		if (group >= ids.n)
			return scan_fail(&r->s, where, "group ids must count from 0");
		next[member] = first[group];
		first[group] = member;
	}
	g_autoptr(GString) text = g_string_new("{");
	for (size_t group = 0; group < ids.n; group++) {
		const char *separator = text->len > 1 ? ",{" : "{";
		for (size_t member = first[group]; member; member = next[member]) {
			g_string_append_printf(text, "%s%zu%s", separator, member - 1,
			                       next[member] ? "" : "}");
			separator = ",";
		}
	}
	const HloAttr *attr =
	    hlo_read_attr(HLO_ATTR_REPLICA_GROUPS, g_string_append_c(text, '}')->str, r->s.error);
	add_attr(r, attr);
	return attr != NULL;
}

/* Until 2023 a comparator said which end a topk takes. */
static bool
read_topk_comparator(ModuleReader *r)
{
	HloText name;
	if (!scan_name(&r->s, "a computation's name", &name))
		return false;
	const HloComputation *comparator = hlo_table_find(&r->module->computation_names, name);
	if (!comparator || comparator->removed || comparator->root->op != HLO_COMPARE)
		return scan_fail(
		    &r->s, name.at,
		    "this must name an earlier computation that ends in a compare; or write largest=");
	int64_t direction = hlo_instr_int(comparator->root, HLO_ATTR_DIRECTION, HLO_GT);
	add_attr(r, hlo_attr_of_int(HLO_ATTR_LARGEST, direction == HLO_GT || direction == HLO_GE));
	return true;
}

bool
legacy_take_attr(ModuleReader *r, PendingInstr *pending, HloText key)
{
	HloOpcode op = pending->instr->op;
	HloText ignored;
	int64_t flag;
	if (op != HLO_UNKNOWN && is_dropped(pending, key)) {
		scan_raw(&r->s, &ignored);
	} else if (hlo_op_is(op, HLO_OP_COLLECTIVE) && hlo_text_is(key, "replica_group_ids")) {
		r->s.failed |= !read_group_ids(r); /* which reads with a second scanner */
	} else if (op == HLO_TOPK && hlo_text_is(key, "to_apply")) {
		/* Its text names a computation that is no longer called, and that a pass may remove. */
		pending->instr->written |= HLO_WRITTEN_WITH_SUGAR;
		read_topk_comparator(r);
	} else if (op == HLO_SCATTER && hlo_text_is(key, "use_atomic")) {
		if (scan_bool(&r->s, &flag))
			add_attr(r, hlo_attr_of_int(HLO_ATTR_UNIQUE_INDICES, !flag));
	} else if (op == HLO_COPY_START && hlo_text_is(key, "is_cross_program_prefetch")) {
		if (scan_bool(&r->s, &flag) && flag)
			add_attr(r, hlo_attr_of_int(HLO_ATTR_CROSS_PROGRAM_PREFETCH_INDEX, 0));
	} else {
		return false;
	}
	return true;
}

static size_t
operand_count(const ModuleReader *r, const PendingInstr *pending)
{
	return r->operands->len - pending->first_operand;
}

static HloInstr **
operands_of(const ModuleReader *r, const PendingInstr *pending)
{
	return (HloInstr **)r->operands->pdata + pending->first_operand;
}

/* Makes a callee from the text of its instructions. It is renamed if the file uses its names. */
static bool
synthesize_callee(ModuleReader *r, PendingInstr *pending, size_t position, const char *body)
{
	Scanner source = r->s;
	r->s = scanner_new(hlo_text(body), NULL, NULL);
	HloComputation *callee = read_inline_computation(r);
	r->s = source;
	if (!callee)
		return scan_fail(&r->s, pending->opcode.at, "these operands do not fit this old form of %s",
		                 hlo_ops[pending->instr->op].name);
	reader_set_callee(r, pending->instr, position, callee);
	pending->instr->written |= HLO_WRITTEN_WITH_SUGAR;
	return true;
}

static bool
synthesize_sum(ModuleReader *r, PendingInstr *pending)
{
	const char *type = hlo_types[operands_of(r, pending)[0]->shape->type].name;
	g_autofree char *body = g_strdup_printf(
	    "{ x = %s[] parameter(0) y = %s[] parameter(1) sum = %s[] add(x, y) }", type, type, type);
	return synthesize_callee(r, pending, 0, body);
}

static bool
synthesize_comparator(ModuleReader *r, PendingInstr *pending)
{
	int64_t last = (int64_t)operands_of(r, pending)[0]->shape->rank - 1;
	if (!pending_attr(r, pending, HLO_ATTR_DIMENSIONS))
		add_attr(r, hlo_attr_of_ints(HLO_ATTR_DIMENSIONS, (HloInts){ &last, 1 }));
	g_autoptr(GString) body = g_string_new("{");
	for (size_t i = 0; i < 2 * operand_count(r, pending); i++)
		g_string_append_printf(body, " p%zu = %s[] parameter(%zu)", i,
		                       hlo_types[operands_of(r, pending)[i / 2]->shape->type].name, i);
	return synthesize_callee(
	    r, pending, 0, g_string_append(body, " less = pred[] compare(p0, p1), direction=LT }")->str);
}

static bool
synthesize_branches(ModuleReader *r, PendingInstr *pending)
{
	g_autofree char *body = g_strdup_printf("{ chosen = %s parameter(0) }",
	                                        hlo_shape_text(operands_of(r, pending)[1]->shape));
	return synthesize_callee(r, pending, 0, body) && synthesize_callee(r, pending, 1, body);
}

/* Dimensions of size 1 grow: so drop those, then broadcast the rest. */
static void
squeeze_operand(ModuleReader *r, PendingInstr *pending)
{
	HloInstr *operand = operands_of(r, pending)[0];
	const HloShape *result = pending->instr->shape;
	int64_t sizes[HLO_MAX_RANK], kept[HLO_MAX_RANK];
	size_t count = 0;
	if (!result || !hlo_shape_is_array(operand->shape) || operand->shape->rank != result->rank ||
	    operand->shape->dynamic)
		return;
	for (size_t d = 0; d < result->rank; d++) {
		sizes[count] = operand->shape->dims[d];
		kept[count] = (int64_t)d;
		count += sizes[count] == result->dims[d];
	}
	const HloShape *squeezed = hlo_shape_array(operand->shape->type, (HloInts){ sizes, count });
	operands_of(r, pending)[0] = reader_synthesize(r, HLO_RESHAPE, squeezed, operand, "reshape");
	add_attr(r, hlo_attr_of_ints(HLO_ATTR_DIMENSIONS, (HloInts){ kept, count }));
	pending->instr->written |= HLO_WRITTEN_WITH_SUGAR;
}

/* Its address tells these tokens from those of the file. */
static const char SYNTHESIZED_TOKEN[] = "after-all";

static void
add_token(ModuleReader *r, PendingInstr *pending)
{
	g_ptr_array_add(r->operands, reader_synthesize(r, HLO_AFTER_ALL, hlo_shape_scalar(HLO_TOKEN_TYPE),
	                                               NULL, SYNTHESIZED_TOKEN));
	pending->instr->written |= HLO_WRITTEN_WITH_SUGAR;
}

/* The result was the data alone. So the operation becomes a new instruction, and the named one a
 * get-tuple-element of it. */
static bool
unwrap_result(ModuleReader *r, PendingInstr *pending)
{
	HloInstr *named = pending->instr;
	const HloShape *pair =
	    hlo_shape_tuple((const HloShape *[]){ named->shape, hlo_shape_scalar(HLO_TOKEN_TYPE) }, 2);
	if (!pair)
		return scan_fail(&r->s, pending->opcode.at, "this shape is past hlosh's limits for a tuple");
	pending->instr = reader_synthesize(r, named->op, pair, NULL, hlo_ops[named->op].name);
	pending_commit(r, pending);
	g_ptr_array_add(r->operands, pending->instr);
	add_attr(r, hlo_attr_of_int(HLO_ATTR_INDEX, 0));
	pending->instr = named;
	named->op = HLO_GET_TUPLE_ELEMENT;
	named->written |= HLO_WRITTEN_WITH_SUGAR;
	return true;
}

/* Before mid 2018 there were no tokens. */
static bool
complete_transfer(ModuleReader *r, PendingInstr *pending)
{
	HloOpcode op = pending->instr->op;
	size_t count = operand_count(r, pending);
	if (op == HLO_RECV_DONE) {
		const HloInstr *start = count == 1 ? operands_of(r, pending)[0] : NULL;
		const HloInstr *token = start && start->op == HLO_RECV ? start->operands[0] : NULL;
		return !(token && token->name == SYNTHESIZED_TOKEN) || unwrap_result(r, pending);
	}
	if (count + 1 != hlo_ops[op].min_operands)
		return true;
	add_token(r, pending);
	return op != HLO_INFEED || unwrap_result(r, pending);
}

/* In 2017 a fusion's body stood below it. */
static bool
read_following_body(ModuleReader *r, PendingInstr *pending)
{
	HloComputation *body = read_inline_computation(r);
	if (body && pending->instr->n_called == 0)
		reader_set_callee(r, pending->instr, 0, body);
	pending->instr->written |= HLO_WRITTEN_WITH_SUGAR;
	return body != NULL;
}

bool
legacy_complete(ModuleReader *r, PendingInstr *pending)
{
	bool lacks_callee = pending->instr->n_called == 0;
	bool has_operands = operand_count(r, pending) > 0 && !pending->lacks_operand;
	switch (pending->instr->op) {
	case HLO_INFEED:
	case HLO_OUTFEED:
	case HLO_SEND:
	case HLO_RECV:
	case HLO_RECV_DONE: return complete_transfer(r, pending);
	case HLO_FUSION:
		return !(pending->body_follows && reader_at_computation(r)) ||
		       read_following_body(r, pending);
	case HLO_ALL_REDUCE:
		return !(lacks_callee && was_written(pending, "cross-replica-sum") && has_operands) ||
		       synthesize_sum(r, pending);
	case HLO_SORT: return !(lacks_callee && has_operands) || synthesize_comparator(r, pending);
	case HLO_CONDITIONAL:
		return !(was_written(pending, "tuple-select") && operand_count(r, pending) == 3 &&
		         has_operands) ||
		       synthesize_branches(r, pending);
	case HLO_BROADCAST:
		if (was_written(pending, "broadcast-dim-one") && has_operands)
			squeeze_operand(r, pending);
		return true;
	default: return true;
	}
}
