#include "ir/verify/infer/expect.h"

enum { MOST_VALUE_BYTES_SHOWN = 80 };

static const char *
describe_types(HloTypeSet types)
{
	switch (types) {
	case TYPES_PRED: return "an array of pred";
	case TYPES_UNSIGNED: return "an array of unsigned integers";
	case TYPES_INTEGER: return "an array of integers";
	case TYPES_BITS: return "an array of pred or integers";
	case TYPES_FLOAT: return "a floating-point array";
	case TYPES_COMPLEX: return "a complex array";
	case TYPES_INEXACT: return "a floating-point or complex array";
	case TYPES_WITH_SIGN: return "an array of signed numbers";
	case TYPES_NUMERIC: return "an array of numbers";
	default: return "an array";
	}
}

static bool
is_array_of(const HloShape *shape, HloTypeSet types)
{
	return (types >> hlo_types[shape->type].kind & 1) != 0;
}

void *
reject_operand(const HloInstr *instr, size_t operand, GError **error, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	g_autofree char *expected = g_strdup_vprintf(format, args);
	va_end(args);
	return hlo_fail_null(error, "operand %zu (%%%s): expected %s, found %s", operand,
	                     instr->operands[operand]->name, expected,
	                     hlo_shape_brief(operand_shape(instr, operand)));
}

void *
reject_result(const HloInstr *instr, GError **error, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	g_autofree char *expected = g_strdup_vprintf(format, args);
	va_end(args);
	return hlo_fail_null(error, "result: expected %s, found %s", expected, hlo_shape_brief(instr->shape));
}

void *
reject_attr(const HloInstr *instr, HloAttrKey key, GError **error, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	g_autofree char *expected = g_strdup_vprintf(format, args);
	va_end(args);
	const HloAttr *attr = hlo_instr_attr(instr, key);
	g_autoptr(GString) found = g_string_new(attr ? NULL : "none");
	if (attr)
		hlo_attr_append_value(found, attr);
	if (found->len > MOST_VALUE_BYTES_SHOWN)
		g_string_append(g_string_truncate(found, MOST_VALUE_BYTES_SHOWN), "...");
	return hlo_fail_null(error, "%s: expected %s, found %s", hlo_attr_info[key].name, expected,
	                     found->str);
}

bool
expect_operand_count(const HloInstr *instr, size_t count, GError **error)
{
	return instr->n_operands == count ||
	       hlo_fail(error, "operands: expected %zu, found %u", count, instr->n_operands);
}

bool
expect_some_operand(const HloInstr *instr, GError **error)
{
	return instr->n_operands > 0 || hlo_fail(error, "operands: expected at least 1, found 0");
}

bool
expect_array(const HloInstr *instr, size_t operand, HloTypeSet types, GError **error)
{
	return is_array_of(operand_shape(instr, operand), types) ||
	       reject_operand(instr, operand, error, "%s", describe_types(types));
}

bool
expect_arrays(const HloInstr *instr, HloTypeSet types, GError **error)
{
	for (size_t i = 0; i < instr->n_operands; i++)
		if (!expect_array(instr, i, types, error))
			return false;
	return true;
}

bool
expect_array_result(const HloInstr *instr, HloTypeSet types, GError **error)
{
	return is_array_of(instr->shape, types) || reject_result(instr, error, "%s", describe_types(types));
}

bool
expect_tuple_result(const HloInstr *instr, size_t least_elements, GError **error)
{
	return (hlo_shape_is_tuple(instr->shape) && instr->shape->n_elements >= least_elements) ||
	       reject_result(instr, error, "a tuple of %zu or more", least_elements);
}

bool
expect_operand(const HloInstr *instr, size_t operand, const HloShape *expected, HloMatch match,
               GError **error)
{
	const HloShape *found = operand_shape(instr, operand);
	if (hlo_shapes_match(expected, found, match))
		return true;
	if (match == HLO_MATCH_ANY_TYPES && hlo_shape_is_array(expected) && hlo_shape_is_array(found))
		expected = hlo_shape_with_type(expected, found->type);
	g_autofree char *mismatch = hlo_describe_mismatch(expected, found, match);
	return hlo_fail(error, "operand %zu (%%%s): %s", operand, instr->operands[operand]->name, mismatch);
}

bool
expect_scalar(const HloInstr *instr, size_t operand, HloType type, GError **error)
{
	return expect_operand(instr, operand, hlo_shape_scalar(type), HLO_MATCH_MIXED_PRECISION, error);
}

bool
expect_elements(const HloInstr *instr, size_t operand, HloType type, GError **error)
{
	return hlo_types_match(operand_shape(instr, operand)->type, type, HLO_MATCH_MIXED_PRECISION) ||
	       reject_operand(instr, operand, error, "an array of %s", hlo_types[type].name);
}

bool
expect_rank(const HloInstr *instr, size_t operand, size_t rank, GError **error)
{
	const HloShape *shape = operand_shape(instr, operand);
	return (hlo_shape_is_array(shape) && shape->rank == rank) ||
	       reject_operand(instr, operand, error, "an array of rank %zu", rank);
}

bool
expect_tuple(const HloInstr *instr, size_t operand, size_t least_elements, GError **error)
{
	const HloShape *shape = operand_shape(instr, operand);
	return (hlo_shape_is_tuple(shape) && shape->n_elements >= least_elements) ||
	       reject_operand(instr, operand, error, "a tuple of %zu or more", least_elements);
}

bool
expect_same_sizes(const HloInstr *instr, size_t first, size_t count, GError **error)
{
	for (size_t i = first; i < first + count; i++)
		if (!expect_array(instr, i, TYPES_ANY, error) ||
		    !expect_operand(instr, i, operand_shape(instr, first), HLO_MATCH_ANY_TYPES, error))
			return false;
	return true;
}

bool
expect_at_least(const HloInstr *instr, HloAttrKey key, int64_t least, GError **error)
{
	return hlo_instr_int(instr, key, least) >= least ||
	       reject_attr(instr, key, error, "at least %" PRId64, least);
}

bool
expect_length(const HloInstr *instr, HloAttrKey key, size_t count, GError **error)
{
	return hlo_instr_ints(instr, key).n == count ||
	       reject_attr(instr, key, error, "%zu %s", count, count == 1 ? "entry" : "entries");
}

bool
expect_triples(const HloInstr *instr, HloAttrKey key, const HloShape *array, GError **error)
{
	return hlo_instr_ints(instr, key).n == 3 * array->rank ||
	       reject_attr(instr, key, error, "an entry for each dimension of %s", hlo_shape_brief(array));
}

bool
expect_sizes_within(const HloInstr *instr, HloAttrKey key, const HloShape *array, GError **error)
{
	if (!expect_length(instr, key, array->rank, error))
		return false;
	HloInts sizes = hlo_instr_ints(instr, key);
	for (size_t d = 0; d < sizes.n; d++)
		if (sizes.at[d] < 0 || !size_fits(sizes.at[d], array->dims[d]))
			return reject_attr(instr, key, error, "sizes that fit in %s", hlo_shape_brief(array));
	return true;
}

static bool
reject_dimension(const HloInstr *instr, HloAttrKey key, size_t rank, GError **error)
{
	if (rank == 0)
		return reject_attr(instr, key, error, "no dimension, since a scalar has none");
	return reject_attr(instr, key, error, "dimension numbers from 0 to %zu", rank - 1);
}

bool
expect_dimensions(const HloInstr *instr, HloAttrKey key, size_t rank, DimSet *used, GError **error)
{
	HloInts dimensions = hlo_instr_ints(instr, key);
	for (size_t i = 0; i < dimensions.n; i++) {
		int64_t dimension = dimensions.at[i];
		if ((uint64_t)dimension >= rank)
			return reject_dimension(instr, key, rank, error);
		if (*used & dim_bit(dimension))
			return reject_attr(instr, key, error, "dimension %" PRId64 " to be used once",
			                   dimension);
		*used |= dim_bit(dimension);
	}
	return true;
}

bool
expect_dimension(const HloInstr *instr, HloAttrKey key, size_t rank, size_t *dimension, GError **error)
{
	bool listed = hlo_attr_info[key].kind == HLO_VALUE_INTS;
	if (listed && !expect_length(instr, key, 1, error))
		return false;
	int64_t value = listed ? hlo_instr_ints(instr, key).at[0] : hlo_instr_int(instr, key, -1);
	if ((uint64_t)value >= rank)
		return reject_dimension(instr, key, rank, error);
	*dimension = (size_t)value;
	return true;
}

bool
expect_parameter_count(const HloComputation *callee, size_t count, GError **error)
{
	return callee->n_parameters == count || hlo_fail(error, "parameters of %%%s: expected %zu, found %u",
	                                                 callee->name, count, callee->n_parameters);
}

bool
expect_parameter(const HloComputation *callee, size_t number, const HloShape *expected, HloMatch match,
                 GError **error)
{
	const HloShape *found = callee->parameters[number]->shape;
	if (hlo_shapes_match(expected, found, match))
		return true;
	g_autofree char *mismatch = hlo_describe_mismatch(expected, found, match);
	return hlo_fail(error, "parameter %zu of %%%s: %s", number, callee->name, mismatch);
}

bool
expect_root(const HloComputation *callee, const HloShape *expected, GError **error)
{
	if (hlo_shapes_match(expected, callee->root->shape, HLO_MATCH_EXACT_TYPES))
		return true;
	g_autofree char *mismatch =
	    hlo_describe_mismatch(expected, callee->root->shape, HLO_MATCH_EXACT_TYPES);
	return hlo_fail(error, "root of %%%s: %s", callee->name, mismatch);
}

bool
expect_signature(const HloComputation *callee, HloSignature signature, size_t first, GError **error)
{
	const HloShape *tuple = signature.parameters;
	bool valid = expect_parameter_count(callee, tuple->n_elements, error);
	for (size_t i = first; valid && i < tuple->n_elements; i++)
		valid = expect_parameter(callee, i, tuple->elements[i], HLO_MATCH_EXACT_TYPES, error);
	return valid && expect_root(callee, signature.result, error);
}
