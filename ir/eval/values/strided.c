#include "ir/eval/values/strided.h"

#include "ir/eval/values/lane.h"

Strided
strided_of(const HloValue *array)
{
	Strided view;
	view.array = array;
	view.offset = 0;
	int64_t stride = array->shape->count > 0; /* the other sizes of an empty array may be huge */
	for (size_t d = array->shape->rank; d-- > 0;) {
		view.strides[d] = stride;
		stride *= array->shape->dims[d];
	}
	return view;
}

/* One loop of a copy; the steps are in bytes. */
typedef struct {
	int64_t size, to_step, from_step;
} CopyLoop;

/* Inlined with a constant width, so that each memcpy is one move. */
static inline void
copy_elements(char *to, const char *from, CopyLoop loop, size_t width)
{
	for (int64_t i = 0; i < loop.size; i++)
		memcpy(to + i * loop.to_step, from + i * loop.from_step, width);
}

static void
run_loops(char *to, const char *from, const CopyLoop *loops, size_t depth, int width)
{
	CopyLoop loop = loops[0];
	if (depth > 1)
		for (int64_t i = 0; i < loop.size; i++)
			run_loops(to + i * loop.to_step, from + i * loop.from_step, loops + 1, depth - 1,
			          width);
	else if (loop.to_step == width && loop.from_step == width)
		memcpy(to, from, (size_t)(loop.size * width));
	else if (width == 2)
		copy_elements(to, from, loop, 2);
	else if (width == 4)
		copy_elements(to, from, loop, 4);
	else
		copy_elements(to, from, loop, (size_t)width);
}

void
strided_copy(const Strided *to, const Strided *from, HloInts sizes)
{
	if (hlo_ints_find(sizes, 0) >= 0)
		return;
	int width = hlo_types[to->array->shape->type].bytes;
	CopyLoop loops[HLO_MAX_RANK + 1];
	loops[0] = (CopyLoop){ 1, 0, 0 };
	size_t depth = 1;
	for (size_t d = 0; d < sizes.n; d++) {
		if (sizes.at[d] == 1)
			continue;
		CopyLoop loop = { sizes.at[d], to->strides[d] * width, from->strides[d] * width };
		CopyLoop outer = loops[depth - 1];
		if (outer.to_step == loop.to_step * loop.size &&
		    outer.from_step == loop.from_step * loop.size)
			loop.size *= loops[--depth].size;
		loops[depth++] = loop;
	}
	run_loops((char *)to->array->data + to->offset * width,
	          (const char *)from->array->data + from->offset * width, loops, depth, width);
}

HloValue *
strided_gather(const Strided *from, HloInts sizes)
{
	HloValue *result = hlo_value_new(hlo_shape_array(from->array->shape->type, sizes));
	Strided to = strided_of(result);
	strided_copy(&to, from, sizes);
	return result;
}

void
dims_extend(Dims *dims, HloInts more)
{
	for (size_t i = 0; i < more.n; i++)
		dims->at[dims->n++] = more.at[i];
}

Dims
dims_of_shape(const HloShape *array)
{
	Dims sizes = { .n = 0 };
	dims_extend(&sizes, hlo_shape_dims(array));
	return sizes;
}

Dims
dims_other(size_t rank, HloInts some, HloInts more)
{
	Dims other = { .n = 0 };
	for (int64_t d = 0; d < (int64_t)rank; d++)
		if (hlo_ints_find(some, d) < 0 && hlo_ints_find(more, d) < 0)
			other.at[other.n++] = d;
	return other;
}

int64_t
dims_product(const HloShape *shape, HloInts dimensions)
{
	uint64_t product = 1;
	for (size_t i = 0; i < dimensions.n; i++)
		product *= (uint64_t)shape->dims[dimensions.at[i]];
	return (int64_t)product;
}

bool
index_next(int64_t *index, HloInts sizes)
{
	for (size_t d = sizes.n; d-- > 0;) {
		if (++index[d] < sizes.at[d])
			return true;
		index[d] = 0;
	}
	return false;
}

const HloShape *
shape_transposed(const HloShape *array, HloInts order)
{
	Dims sizes = { .n = order.n };
	for (size_t k = 0; k < order.n; k++)
		sizes.at[k] = array->dims[order.at[k]];
	return hlo_shape_array(array->type, dims_ints(&sizes));
}

HloValue *
value_transposed(HloValue *array, HloInts order)
{
	Strided plain = strided_of(array), from = plain;
	bool moves = false;
	for (size_t k = 0; k < order.n; k++) {
		from.strides[k] = plain.strides[order.at[k]];
		moves |= order.at[k] != (int64_t)k;
	}
	return moves ? strided_gather(&from, hlo_shape_dims(shape_transposed(array->shape, order)))
	             : hlo_value_ref(array);
}

HloValue *
value_untransposed(HloValue *array, HloInts order)
{
	Dims inverse = { .n = order.n };
	for (size_t k = 0; k < order.n; k++)
		inverse.at[order.at[k]] = (int64_t)k;
	return value_transposed(array, dims_ints(&inverse));
}

HloValue *
value_part(const HloValue *array, size_t dimension, int64_t start, int64_t size)
{
	Strided from = strided_of(array);
	from.offset = start * from.strides[dimension];
	Dims sizes = dims_of_shape(array->shape);
	sizes.at[dimension] = size;
	return strided_gather(&from, dims_ints(&sizes));
}

void
value_place(HloValue *array, HloValue *part, const int64_t *starts)
{
	g_autoptr(HloValue) converted = value_converted(part, array->shape->type);
	Strided to = strided_of(array), from = strided_of(converted);
	to.offset = strided_offset(&to, starts, array->shape->rank);
	strided_copy(&to, &from, hlo_shape_dims(part->shape));
}

HloValue *
value_joined(HloValue *const *parts, size_t count, size_t dimension)
{
	Dims sizes = dims_of_shape(parts[0]->shape);
	HloType type = parts[0]->shape->type;
	for (size_t i = 1; i < count; i++) {
		sizes.at[dimension] += parts[i]->shape->dims[dimension];
		if (parts[i]->shape->type != type)
			type = HLO_F64_TYPE;
	}
	HloValue *result = hlo_value_new(hlo_shape_array(type, dims_ints(&sizes)));
	int64_t starts[HLO_MAX_RANK] = { 0 };
	for (size_t i = 0; i < count; i++) {
		value_place(result, parts[i], starts);
		starts[dimension] += parts[i]->shape->dims[dimension];
	}
	return result;
}
