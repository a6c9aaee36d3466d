/* An instruction's attributes. The opcode table says which it has, and the table below where most of them
 * are. */
#include "ir/proto/parts.h"
#include "ir/text/print.h"
#include "ir/types/element.h"

typedef enum {
	AS_OTHER,
	AS_INT,         /* 0 is a value */
	AS_NONZERO_INT, /* 0 means that there is none */
	AS_COUNT,       /* 0 means 1 */
	AS_FLAG,
	AS_INTS,
	AS_FIRST_INT,
	AS_STRING,
	AS_WORD,
	AS_ENUM,
} AttrForm;

static const struct {
	AttrForm form;
	uint32_t field, inner; /* the second is a field of the message in the first, or 0 */
	const char *words;     /* of an enum, by number; "-" prints nothing */
} places[HLO_ATTR_COUNT] = {
	[HLO_ATTR_API_VERSION] = { AS_ENUM, INSTR_API_VERSION, 0,
	                           "API_VERSION_UNSPECIFIED - API_VERSION_STATUS_RETURNING "
	                           "API_VERSION_STATUS_RETURNING_UNIFIED API_VERSION_TYPED_FFI" },
	[HLO_ATTR_BATCH_GROUP_COUNT] = { AS_COUNT, .field = INSTR_BATCH_GROUPS },
	[HLO_ATTR_CHANNEL_ID] = { AS_NONZERO_INT, .field = INSTR_CHANNEL },
	[HLO_ATTR_COLLAPSED_SLICE_DIMS] = { AS_INTS, INSTR_GATHER, .inner = 2 },
	[HLO_ATTR_CONSTRAIN_LAYOUT] = { AS_FLAG, .field = INSTR_CONSTRAIN_LAYOUT },
	[HLO_ATTR_CONVOLUTION_KIND] = { AS_ENUM, INSTR_CONVOLUTION_KIND, 0, "- fprop dgrad wgrad" },
	[HLO_ATTR_CUSTOM_CALL_HAS_SIDE_EFFECT] = { AS_FLAG, .field = INSTR_SIDE_EFFECT },
	[HLO_ATTR_CUSTOM_CALL_TARGET] = { AS_STRING, .field = INSTR_TARGET },
	[HLO_ATTR_DELTA] = { AS_INT, .field = INSTR_DELTA },
	[HLO_ATTR_DIMENSIONS] = { AS_INTS, .field = INSTR_DIMENSIONS },
	[HLO_ATTR_DIRECTION] = { AS_WORD, .field = INSTR_DIRECTION },
	[HLO_ATTR_DISTRIBUTION] = { AS_ENUM, INSTR_DISTRIBUTION, 0, "- rng_uniform rng_normal" },
	[HLO_ATTR_DYNAMIC_SLICE_SIZES] = { AS_INTS, .field = INSTR_DYNAMIC_SLICE_SIZES },
	[HLO_ATTR_EXPONENT_BITS] = { AS_INT, .field = INSTR_EXPONENT_BITS },
	[HLO_ATTR_FEATURE_GROUP_COUNT] = { AS_COUNT, .field = INSTR_FEATURE_GROUPS },
	[HLO_ATTR_FEATURE_INDEX] = { AS_INT, .field = INSTR_FEATURE_INDEX },
	[HLO_ATTR_FFT_LENGTH] = { AS_INTS, .field = INSTR_FFT_LENGTH },
	[HLO_ATTR_FFT_TYPE] = { AS_ENUM, INSTR_FFT_TYPE, 0, "FFT IFFT RFFT IRFFT" },
	[HLO_ATTR_INDEX] = { AS_INT, .field = INSTR_TUPLE_INDEX },
	[HLO_ATTR_INDICES_ARE_SORTED] = { AS_FLAG, .field = INSTR_SORTED },
	[HLO_ATTR_INFEED_CONFIG] = { AS_STRING, .field = INSTR_INFEED_CONFIG },
	[HLO_ATTR_INFERRED_DIMENSION] = { AS_FIRST_INT, .field = INSTR_DIMENSIONS },
	[HLO_ATTR_INPUT_BATCHING_DIMS] = { AS_INTS, INSTR_SCATTER, .inner = 5 },
	[HLO_ATTR_INSERTED_WINDOW_DIMS] = { AS_INTS, INSTR_SCATTER, .inner = 2 },
	[HLO_ATTR_IOTA_DIMENSION] = { AS_FIRST_INT, .field = INSTR_DIMENSIONS },
	[HLO_ATTR_IS_ASSOCIATIVE] = { AS_ENUM, INSTR_ASSOCIATIVE, 0, "- true false" },
	[HLO_ATTR_IS_COMPOSITE] = { AS_FLAG, .field = INSTR_COMPOSITE },
	[HLO_ATTR_IS_HOST_TRANSFER] = { AS_FLAG, .field = INSTR_HOST_TRANSFER },
	[HLO_ATTR_IS_REVERSE] = { AS_FLAG, .field = INSTR_REVERSE },
	[HLO_ATTR_IS_STABLE] = { AS_FLAG, .field = INSTR_STABLE },
	[HLO_ATTR_K] = { AS_INT, .field = INSTR_K },
	[HLO_ATTR_KIND] = { AS_WORD, .field = INSTR_FUSION_KIND },
	[HLO_ATTR_LARGEST] = { AS_ENUM, INSTR_LARGEST, 0, "false true" },
	[HLO_ATTR_LEFT_SIDE] = { AS_FLAG, INSTR_SOLVE, .inner = 1 },
	[HLO_ATTR_LHS_BATCH_DIMS] = { AS_INTS, INSTR_DOT, .inner = 3 },
	[HLO_ATTR_LHS_CONTRACTING_DIMS] = { AS_INTS, INSTR_DOT, .inner = 1 },
	[HLO_ATTR_LHS_RAGGED_DIMS] = { AS_INTS, INSTR_RAGGED_DOT, .inner = 2 },
	[HLO_ATTR_INDEX_VECTOR_DIM] = { AS_INT, INSTR_GATHER, .inner = 4 },
	[HLO_ATTR_LOWER] = { AS_FLAG, INSTR_SOLVE, .inner = 2 },
	[HLO_ATTR_MANTISSA_BITS] = { AS_INT, .field = INSTR_MANTISSA_BITS },
	[HLO_ATTR_NUM_CARRIES] = { AS_INT, .field = INSTR_CARRIES },
	[HLO_ATTR_OFFSET_DIMS] = { AS_INTS, INSTR_GATHER, .inner = 1 },
	[HLO_ATTR_OPERAND_BATCHING_DIMS] = { AS_INTS, INSTR_GATHER, .inner = 5 },
	[HLO_ATTR_OUTFEED_CONFIG] = { AS_STRING, .field = INSTR_OUTFEED_CONFIG },
	[HLO_ATTR_PADDING_TYPE] = { AS_ENUM, INSTR_PADDING_TYPE, 0, "- PADDING_VALID PADDING_SAME" },
	[HLO_ATTR_RHS_BATCH_DIMS] = { AS_INTS, INSTR_DOT, .inner = 4 },
	[HLO_ATTR_RHS_CONTRACTING_DIMS] = { AS_INTS, INSTR_DOT, .inner = 2 },
	[HLO_ATTR_RHS_GROUP_DIMS] = { AS_INTS, INSTR_RAGGED_DOT, .inner = 3 },
	[HLO_ATTR_SCATTER_DIMS_TO_OPERAND_DIMS] = { AS_INTS, INSTR_SCATTER, .inner = 3 },
	[HLO_ATTR_SCATTER_INDICES_BATCHING_DIMS] = { AS_INTS, INSTR_SCATTER, .inner = 6 },
	[HLO_ATTR_SCHEDULE] = { AS_ENUM, INSTR_SCHEDULE, 0, "- SCHEDULE_LATEST SCHEDULE_EARLIEST" },
	[HLO_ATTR_SLICE_SIZES] = { AS_INTS, .field = INSTR_GATHER_SIZES },
	[HLO_ATTR_START_INDEX_MAP] = { AS_INTS, INSTR_GATHER, .inner = 3 },
	[HLO_ATTR_START_INDICES_BATCHING_DIMS] = { AS_INTS, INSTR_GATHER, .inner = 6 },
	[HLO_ATTR_TRANSPOSE_A] = { AS_ENUM, INSTR_SOLVE, 4, "- NO_TRANSPOSE TRANSPOSE ADJOINT" },
	[HLO_ATTR_UNIQUE_INDICES] = { AS_FLAG, .field = INSTR_UNIQUE },
	[HLO_ATTR_UNIT_DIAGONAL] = { AS_FLAG, INSTR_SOLVE, .inner = 3 },
	[HLO_ATTR_UPDATE_WINDOW_DIMS] = { AS_INTS, INSTR_SCATTER, .inner = 1 },
	[HLO_ATTR_USE_GLOBAL_DEVICE_IDS] = { AS_FLAG, .field = INSTR_GLOBAL_IDS },
	[HLO_ATTR_ALGORITHM] = { AS_ENUM, INSTR_PRECISION, 2,
	                         "- dot_any_f8_any_f8_f32 dot_any_f8_any_f8_f32_fast_accum dot_f16_f16_f16 "
	                         "dot_f16_f16_f32 dot_bf16_bf16_bf16 dot_bf16_bf16_f32 dot_bf16_bf16_f32_x3 "
	                         "dot_bf16_bf16_f32_x6 dot_tf32_tf32_f32 dot_tf32_tf32_f32_x3 "
	                         "dot_f32_f32_f32 dot_f64_f64_f64 dot_bf16_bf16_f32_x9" },
};

static void
append_enum(GString *out, ProtoFile *file, HloAttrKey key, const char *words, int64_t number)
{
	for (int64_t i = 0; words && i < number; i++)
		words = strchr(words, ' ') ? strchr(words, ' ') + 1 : NULL;
	if (!words || number < 0)
		proto_fail(file, NULL, "%s is %" PRId64 ", which hlosh does not know",
		           hlo_attr_info[key].name, number);
	else if (*words != '-')
		g_string_append_len(out, words, (gssize)strcspn(words, " "));
}

static void
append_plain(GString *out, const Proto *instr, HloOpcode op, HloOpAttr attr)
{
	uint32_t field = places[attr.key].field, inner = places[attr.key].inner;
	Proto within, ragged;
	const Proto *message = instr;
	if (op == HLO_SCATTER && attr.key == HLO_ATTR_INDEX_VECTOR_DIM)
		field = INSTR_SCATTER;
	if (op == HLO_CHOLESKY) {
		field = INSTR_CHOLESKY;
		inner = 1;
	}
	if (op == HLO_RAGGED_DOT && field == INSTR_DOT) {
		proto_open_field(&ragged, instr, INSTR_RAGGED_DOT);
		message = &ragged;
		field = 1;
	}
	if (attr.key == HLO_ATTR_CHANNEL_ID && !proto_has(instr, field))
		field = INSTR_OLD_CHANNEL;
	if (inner) {
		proto_open_field(&within, message, field);
		message = &within;
		field = inner;
	}
	int64_t value = proto_int(message, field);
	ProtoList list = proto_list(message, field);
	switch (places[attr.key].form) {
	case AS_INT: hlo_int_append(out, value); break;
	case AS_NONZERO_INT:
	case AS_COUNT:
		if (value > (places[attr.key].form == AS_COUNT))
			hlo_int_append(out, value);
		break;
	case AS_FLAG: g_string_append(out, value ? "true" : ""); break;
	case AS_INTS:
		if (!attr.required && !proto_has(message, field) && op != HLO_BROADCAST)
			break;
		proto_append_ints(g_string_append_c(out, '{'), message, field);
		g_string_append_c(out, '}');
		break;
	case AS_FIRST_INT:
		if ((proto_list_next_int(&list) || attr.required) && list.value >= 0)
			hlo_int_append(out, list.value);
		break;
	case AS_STRING:
		if (attr.required || proto_bytes(message, field).n)
			hlo_string_append(out, proto_bytes(message, field));
		break;
	case AS_WORD: proto_append_name(out, proto_bytes(message, field)); break;
	default: append_enum(out, instr->file, attr.key, places[attr.key].words, value);
	}
}

static void
append_each(GString *out, const Proto *holder, uint32_t number, const char *separator,
            void (*append)(GString *out, const Proto *item))
{
	PROTO_EACH (each, holder, number) {
		Proto item;
		proto_open_within(&item, holder, each.field.bytes);
		append(g_string_append(out, each.index ? separator : ""), &item);
	}
}

static void
append_range(GString *out, const Proto *range)
{
	hlo_int_append(g_string_append_c(out, '['), proto_int(range, 1));
	hlo_int_append(g_string_append_c(out, ':'), proto_int(range, 2));
	if (proto_int(range, 3) != 1)
		hlo_int_append(g_string_append_c(out, ':'), proto_int(range, 3));
	g_string_append_c(out, ']');
}

static void
append_padding(GString *out, const Proto *padding)
{
	g_string_append_printf(out, "%" PRId64 "_%" PRId64 "_%" PRId64, proto_int(padding, 1),
	                       proto_int(padding, 2), proto_int(padding, 3));
}

static void
append_pair(GString *out, const Proto *pair)
{
	g_string_append_printf(out, "{%" PRId64 ",%" PRId64 "}", proto_int(pair, 1), proto_int(pair, 2));
}

static void
append_alias(GString *out, const Proto *alias)
{
	proto_append_ints(g_string_append_c(out, '{'), alias, 1);
	g_string_append_printf(out, "}: (%" PRId64 ", {", proto_int(alias, 2));
	proto_append_ints(out, alias, 3);
	g_string_append(out, "})");
}

static void
append_statistic(GString *out, const Proto *statistic)
{
	proto_append_name(out, proto_bytes(statistic, 1));
	g_string_append_printf(out, "=%.17g", proto_double(proto_int(statistic, 2)));
}

static void
append_braced(GString *out, const Proto *holder, uint32_t number, const char *separator,
              void (*append)(GString *out, const Proto *item))
{
	append_each(g_string_append_c(out, '{'), holder, number, separator, append);
	g_string_append_c(out, '}');
}

static void
append_window(GString *out, const Proto *window)
{
	enum { PAD = 3 };
	static const struct {
		uint32_t number;
		const char *key;
		int64_t usual;
	} parts[] = { { 1, "size=", -1 },       { 2, " stride=", 1 },     { PAD, " pad=", 0 },
		      { 6, " lhs_dilate=", 1 }, { 5, " rhs_dilate=", 1 }, { 7, " rhs_reversal=", 0 } };
	for (size_t i = 0; proto_has(window, 1) && i < G_N_ELEMENTS(parts); i++) {
		size_t start = out->len;
		bool is_usual = i > 0;
		g_string_append_printf(out, "%s%s", i ? "" : "{", parts[i].key);
		PROTO_EACH (each, window, 1) {
			Proto dimension;
			proto_open_within(&dimension, window, each.field.bytes);
			int64_t value = proto_int(&dimension, parts[i].number),
			        high = parts[i].number == PAD ? proto_int(&dimension, PAD + 1) : 0;
			is_usual &= value == parts[i].usual && !high;
			hlo_int_append(g_string_append(out, each.index ? "x" : ""), value);
			if (parts[i].number == PAD)
				hlo_int_append(g_string_append_c(out, '_'), high);
		}
		g_string_truncate(out, is_usual ? start : out->len);
	}
	g_string_append(out, proto_has(window, 1) ? "}" : "{}");
}

static void
append_labels(GString *out, const Proto *numbers)
{
	static const struct {
		const char *lead, *letters;
		uint32_t first, second, spatial;
	} arrays[] = { { "", "bf", 7, 8, 11 }, { "_", "io", 3, 4, 6 }, { "->", "bf", 9, 10, 12 } };
	for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
		char labels[HLO_MAX_RANK];
		memset(labels, '?', sizeof labels);
		labels[(uint64_t)proto_int(numbers, arrays[i].first) % HLO_MAX_RANK] = arrays[i].letters[0];
		labels[(uint64_t)proto_int(numbers, arrays[i].second) % HLO_MAX_RANK] = arrays[i].letters[1];
		PROTO_EACH_INT (spatial, numbers, arrays[i].spatial)
			labels[(uint64_t)spatial.value % HLO_MAX_RANK] = (char)('0' + MIN(spatial.index, 9));
		size_t rank = HLO_MAX_RANK;
		while (labels[rank - 1] == '?')
			rank--;
		g_string_append_len(g_string_append(out, arrays[i].lead), labels, (gssize)rank);
	}
}

static void
append_precisions(GString *out, const Proto *config)
{
	size_t start = out->len;
	bool is_default = true;
	PROTO_EACH_INT (item, config, 1) {
		append_enum(g_string_append_c(out, item.index ? ',' : '{'), config->file,
		            HLO_ATTR_OPERAND_PRECISION, "default high highest packed_nibble", item.value);
		is_default &= !item.value;
	}
	g_string_append_c(out, '}');
	g_string_truncate(out, is_default ? start : out->len);
}

static void
append_sparsity(GString *out, const Proto *config)
{
	size_t start = out->len;
	for (uint32_t side = 1; side <= 2; side++) {
		Proto part;
		proto_open_field(&part, config, side);
		if (proto_has(config, side))
			g_string_append_printf(out,
			                       "%c%chs={sparsity=%" PRId64 "x%" PRId64 " dimension=%" PRId64
			                       " stride=%" PRId64 "}",
			                       out->len > start ? ' ' : '{', side == 1 ? 'l' : 'r',
			                       proto_int(&part, 1), proto_int(&part, 2), proto_int(&part, 3),
			                       proto_int(&part, 4));
	}
	g_string_append(out, out->len > start ? "}" : "");
}

/* From `first` on, at most `most` of them. */
static void
append_callees(const ProtoPrinter *printer, const Proto *instr, size_t first, size_t most)
{
	PROTO_EACH_INT (id, instr, INSTR_CALLEES) {
		const char *name = g_hash_table_lookup(printer->computations, &id.value);
		if (!name)
			proto_fail(instr->file, NULL,
			           "an instruction calls computation %" PRId64 ", which is not there",
			           id.value);
		else if (id.index >= first && id.index - first < most)
			proto_put(proto_put(printer->out, id.index > first ? ", %" : "%"), name);
	}
}

static void
append_callee_list(const ProtoPrinter *printer, const Proto *instr)
{
	g_string_append_c(printer->out, '{');
	append_callees(printer, instr, 0, SIZE_MAX);
	g_string_append_c(printer->out, '}');
}

static void
append_calling(const ProtoPrinter *printer, const Proto *instr, HloOpcode op, HloAttrKey key,
               const char *first_shape)
{
	bool is_boolean = g_str_has_prefix(first_shape, "pred[");
	if (IS_ONE_OF(key, HLO_ATTR_BRANCH_COMPUTATIONS, HLO_ATTR_CALLED_COMPUTATIONS)) {
		if (key == HLO_ATTR_BRANCH_COMPUTATIONS ? !is_boolean : proto_has(instr, INSTR_CALLEES))
			append_callee_list(printer, instr);
	} else if (op == HLO_CONDITIONAL
	               ? is_boolean
	               : !IS_ONE_OF(op, HLO_CUSTOM_CALL, HLO_ASYNC_UPDATE, HLO_ASYNC_DONE)) {
		append_callees(
		    printer, instr,
		    IS_ONE_OF(key, HLO_ATTR_CONDITION, HLO_ATTR_SCATTER, HLO_ATTR_FALSE_COMPUTATION), 1);
	}
}

static void
append_comparison_type(GString *out, HloText type, const char *shape)
{
	const char *usual = *shape == 's' ? "SIGNED" : strchr("up", *shape) ? "UNSIGNED" : "FLOAT";
	if (type.n && !hlo_text_is(type, usual))
		proto_append_name(out, type);
}

static void
append_literal(GString *out, const Proto *instr)
{
	g_auto(HloArena) arena = { 0 };
	g_autoptr(HloValue) value = proto_literal(instr, proto_bytes(instr, INSTR_LITERAL));
	if (value)
		hlo_literal_append_shaped(out, hlo_value_to_literal(&arena, value));
}

/* The sizes of all slices stand in one list, and the first operand gives their rank. */
static void
append_size_lists(GString *out, const Proto *instr, const char *shape)
{
	size_t rank = 1;
	for (const char *at = strchr(shape, '['); at && *at && *at != ']'; at++)
		rank += *at == ',';
	PROTO_EACH_INT (size, instr, INSTR_DYNAMIC_SLICE_SIZES)
		hlo_int_append(g_string_append(out, !size.index         ? "{{"
		                                    : size.index % rank ? ","
		                                                        : "},{"),
		               size.value);
	g_string_append(out, proto_has(instr, INSTR_DYNAMIC_SLICE_SIZES) ? "}}" : "");
}

static void
append_message(GString *out, const Proto *instr, uint32_t field,
               void (*append)(GString *out, const Proto *message))
{
	Proto message;
	proto_open_field(&message, instr, field);
	if (proto_has(instr, field))
		append(out, &message);
}

static void
append_paddings(GString *out, const Proto *config)
{
	append_each(out, config, 1, "x", append_padding);
}

static void
append_own(ProtoPrinter *printer, const Proto *instr, HloOpcode op, HloOpAttr attr, const char *first_shape)
{
	GString *out = printer->out;
	FloatBits epsilon = { .bits = (uint32_t)proto_int(instr, INSTR_EPSILON) };
	if (op == HLO_RNG_BIT_GENERATOR) {
		append_enum(out, instr->file, attr.key, "rng_default rng_three_fry rng_philox",
		            proto_int(instr, INSTR_RNG_ALGORITHM));
		return;
	}
	switch (attr.key) {
	case HLO_ATTR_ASYNC_EXECUTION_THREAD:
		if (op == HLO_ASYNC_START && proto_bytes(instr, INSTR_THREAD).n)
			hlo_string_append(out, proto_bytes(instr, INSTR_THREAD));
		break;
	case HLO_ATTR_COMPARISON_TYPE:
		append_comparison_type(out, proto_bytes(instr, INSTR_COMPARISON_TYPE), first_shape);
		break;
	case HLO_ATTR_CROSS_PROGRAM_PREFETCH_INDEX:
		if (proto_has(instr, INSTR_PREFETCH_INDEX) || proto_int(instr, INSTR_OLD_PREFETCH))
			hlo_int_append(out, proto_int(instr, INSTR_PREFETCH_INDEX));
		break;
	case HLO_ATTR_DIM_LABELS: append_message(out, instr, INSTR_CONVOLUTION, append_labels); break;
	case HLO_ATTR_DOMAIN:
		/* The text calls the operand's side the exit, and the proto calls it the entry. */
		append_message(g_string_append(out, "{kind=\"sharding\", entry="), instr, INSTR_DOMAIN_EXIT,
		               proto_append_sharding);
		append_message(g_string_append(out, ", exit="), instr, INSTR_DOMAIN_ENTRY,
		               proto_append_sharding);
		g_string_append_c(out, '}');
		break;
	case HLO_ATTR_EPSILON: hlo_element_append(out, HLO_F32_TYPE, &epsilon.value, 0); break;
	case HLO_ATTR_LITERAL:
		if (proto_has(instr, INSTR_LITERAL))
			append_literal(out, instr);
		break;
	case HLO_ATTR_OPERAND_LAYOUT_CONSTRAINTS:
		g_string_append(out, proto_int(instr, INSTR_CONSTRAIN_LAYOUT) ? "{" : "");
		for (ProtoList shape = proto_list(instr, INSTR_OPERAND_LAYOUTS);
		     proto_int(instr, INSTR_CONSTRAIN_LAYOUT) && proto_list_next(&shape);)
			g_string_append_printf(out, "%s%s", shape.index ? ", " : "",
			                       proto_shape_text(printer, instr, shape.field.bytes));
		g_string_append(out, proto_int(instr, INSTR_CONSTRAIN_LAYOUT) ? "}" : "");
		break;
	case HLO_ATTR_OPERAND_PRECISION:
		append_message(out, instr, INSTR_PRECISION, append_precisions);
		break;
	case HLO_ATTR_OUTFEED_SHAPE:
		g_string_append(out,
		                proto_shape_text(printer, instr, proto_bytes(instr, INSTR_OUTFEED_SHAPE)));
		break;
	case HLO_ATTR_OUTPUT_TO_OPERAND_ALIASING:
		if (proto_has(instr, INSTR_ALIASING))
			append_braced(out, instr, INSTR_ALIASING, ", ", append_alias);
		break;
	case HLO_ATTR_PADDING: append_message(out, instr, INSTR_PADDING, append_paddings); break;
	case HLO_ATTR_REPLICA_GROUPS: proto_append_groups(out, instr); break;
	case HLO_ATTR_SLICE: append_braced(out, instr, INSTR_SLICE, ", ", append_range); break;
	case HLO_ATTR_SLICE_SIZE_LISTS: append_size_lists(out, instr, first_shape); break;
	case HLO_ATTR_SOURCE_TARGET_PAIRS: append_braced(out, instr, INSTR_PAIRS, ",", append_pair); break;
	case HLO_ATTR_SPARSITY_CONFIG: append_message(out, instr, INSTR_SPARSITY, append_sparsity); break;
	case HLO_ATTR_WINDOW: append_message(out, instr, INSTR_WINDOW, append_window); break;
	default:
		if (places[attr.key].form)
			append_plain(out, instr, op, attr);
		else if (attr.key >= HLO_ATTR_BODY && attr.key <= HLO_ATTR_TRUE_COMPUTATION)
			append_calling(printer, instr, op, attr.key, first_shape);
	}
}

static void
append_replication(GString *out, const Proto *replication)
{
	PROTO_EACH_INT (leaf, replication, 1)
		g_string_append_printf(out, "%c%s", leaf.index ? ',' : '{', leaf.value ? "true" : "false");
	g_string_append(out, proto_has(replication, 1) ? "}" : "");
}

static void
append_statistics(GString *out, const Proto *statistics)
{
	if (!proto_has(statistics, 2))
		return;
	g_string_append_printf(out, "{visualizing_index=%" PRId64 ",", proto_int(statistics, 1));
	append_each(out, statistics, 2, ",", append_statistic);
	g_string_append_c(out, '}');
}

static void
append_accuracy(GString *out, const Proto *accuracy)
{
	Proto tolerance;
	proto_open_field(&tolerance, accuracy, 2);
	if (proto_has(accuracy, 2))
		g_string_append_printf(out, "{tolerance={atol=%.17g,rtol=%.17g,ulps=%" PRId64 "}}",
		                       proto_double(proto_int(&tolerance, 1)),
		                       proto_double(proto_int(&tolerance, 2)), proto_int(&tolerance, 3));
	else if (proto_int(accuracy, 1))
		g_string_append(out, "{mode=highest}");
}

static void
append_backend_config(const ProtoPrinter *printer, const Proto *instr)
{
	Proto payload;
	proto_open_field(&payload, instr, INSTR_CONFIG_PAYLOAD);
	uint64_t index = (uint64_t)proto_int(&payload, 2);
	if (proto_has(&payload, 2) && index >= printer->payloads->len) {
		proto_fail(instr->file, NULL, "a backend config is payload %" PRIu64 ", which is not there",
		           index);
		return;
	}
	HloText config = proto_has(&payload, 2)   ? g_array_index(printer->payloads, HloText, index)
	                 : proto_has(&payload, 1) ? proto_bytes(&payload, 1)
	                                          : proto_bytes(instr, INSTR_BACKEND_CONFIG);
	if (config.n)
		proto_append_config(printer->out, config);
}

static void
append_common(const ProtoPrinter *printer, const Proto *instr, HloAttrKey key)
{
	GString *out = printer->out;
	switch (key) {
	case HLO_ATTR_SHARDING: append_message(out, instr, INSTR_SHARDING, proto_append_sharding); break;
	case HLO_ATTR_FRONTEND_ATTRIBUTES:
		append_message(out, instr, INSTR_FRONTEND, proto_append_dictionary);
		break;
	case HLO_ATTR_PARAMETER_REPLICATION:
		append_message(out, instr, INSTR_REPLICATION, append_replication);
		break;
	case HLO_ATTR_STATISTICS: append_message(out, instr, INSTR_STATISTICS, append_statistics); break;
	case HLO_ATTR_RESULT_ACCURACY: append_message(out, instr, INSTR_ACCURACY, append_accuracy); break;
	case HLO_ATTR_ORIGIN: proto_append_origin(out, instr); break;
	case HLO_ATTR_METADATA: append_message(out, instr, INSTR_METADATA, proto_append_metadata); break;
	case HLO_ATTR_BACKEND_CONFIG: append_backend_config(printer, instr); break;
	default:
		PROTO_EACH_INT (id, instr, INSTR_PREDECESSORS) {
			const ProtoInstr *predecessor = proto_find_instr(printer, instr->file, id.value);
			g_string_append_printf(out, "%s%%%s", id.index ? ", " : "{",
			                       predecessor ? predecessor->name : "");
		}
		g_string_append_c(out, '}');
	}
}

static size_t
begin_attribute(GString *out, HloAttrKey key)
{
	return g_string_append_c(proto_put(proto_put(out, ", "), hlo_attr_info[key].name), '=')->len;
}

void
proto_append_attributes(ProtoPrinter *printer, const Proto *instr, HloOpcode op,
                        const char *first_operand_shape)
{
	static const struct {
		HloAttrKey key;
		uint32_t field;
	} common[] = { { HLO_ATTR_SHARDING, INSTR_SHARDING },
		       { HLO_ATTR_FRONTEND_ATTRIBUTES, INSTR_FRONTEND },
		       { HLO_ATTR_CONTROL_PREDECESSORS, INSTR_PREDECESSORS },
		       { HLO_ATTR_PARAMETER_REPLICATION, INSTR_REPLICATION },
		       { HLO_ATTR_STATISTICS, INSTR_STATISTICS },
		       { HLO_ATTR_RESULT_ACCURACY, INSTR_ACCURACY },
		       { HLO_ATTR_ORIGIN, INSTR_ORIGIN },
		       { HLO_ATTR_METADATA, INSTR_METADATA },
		       { HLO_ATTR_BACKEND_CONFIG, INSTR_BACKEND_CONFIG } };
	GString *out = printer->out;
	for (const HloOpAttr *attr = hlo_ops[op].attrs; attr->key != HLO_ATTR_NONE; attr++) {
		size_t start = out->len, value = begin_attribute(out, attr->key);
		append_own(printer, instr, op, *attr, first_operand_shape);
		g_string_truncate(out, out->len == value ? start : out->len);
	}
	if (op == HLO_UNKNOWN && proto_has(instr, INSTR_CALLEES)) {
		begin_attribute(out, HLO_ATTR_CALLED_COMPUTATIONS);
		append_callee_list(printer, instr);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(common); i++) {
		bool has_payload =
		    common[i].key == HLO_ATTR_BACKEND_CONFIG && proto_has(instr, INSTR_CONFIG_PAYLOAD);
		if (!has_payload &&
		    (!proto_has(instr, common[i].field) ||
		     (common[i].key != HLO_ATTR_SHARDING && !proto_bytes(instr, common[i].field).n &&
		      common[i].key != HLO_ATTR_CONTROL_PREDECESSORS)))
			continue;
		size_t start = out->len, value = begin_attribute(out, common[i].key);
		append_common(printer, instr, common[i].key);
		bool is_empty = out->len == value ||
		                (common[i].key == HLO_ATTR_METADATA && out->len == value + strlen("{}"));
		g_string_truncate(out, is_empty ? start : out->len);
	}
}
