/* Kernels that move elements to places known beforehand. */
#include "ir/eval/kernels/kernel.h"

HloValue *
kernel_broadcast(const KernelCall *op, G_GNUC_UNUSED GError **error)
{
	HloInts dimensions = hlo_instr_ints(op->instr, HLO_ATTR_DIMENSIONS);
	const HloValue *operand = op->operands[0];
	Strided plain = strided_of(operand), from = { .array = operand };
	for (size_t d = 0; d < dimensions.n; d++)
		from.strides[dimensions.at[d]] = operand->shape->dims[d] == 1 ? 0 : plain.strides[d];
	return strided_gather(&from, hlo_shape_dims(op->shape));
}

HloValue *
kernel_reverse(const KernelCall *op, G_GNUC_UNUSED GError **error)
{
	HloInts dimensions = hlo_instr_ints(op->instr, HLO_ATTR_DIMENSIONS);
	Strided from = strided_of(op->operands[0]);
	for (size_t i = 0; i < dimensions.n; i++) {
		int64_t d = dimensions.at[i];
		from.offset += (op->shape->dims[d] - 1) * from.strides[d];
		from.strides[d] = -from.strides[d];
	}
	return strided_gather(&from, hlo_shape_dims(op->shape));
}

HloValue *
kernel_slice(const KernelCall *op, G_GNUC_UNUSED GError **error)
{
	const int64_t *ranges = hlo_instr_ints(op->instr, HLO_ATTR_SLICE).at;
	Strided from = strided_of(op->operands[0]);
	for (size_t d = 0; d < op->shape->rank; d++) {
		int64_t start = ranges[3 * d], stride = ranges[3 * d + 2];
		from.offset += start * from.strides[d];
		from.strides[d] *= op->shape->dims[d] > 1 ? stride : 1;
	}
	return strided_gather(&from, hlo_shape_dims(op->shape));
}

/* How many of the operand's positions, `step` apart, a negative padding cuts off. */
static int64_t
positions_cut(int64_t padding, int64_t step)
{
	return padding < 0 ? -(padding + 1) / step + 1 : 0;
}

HloValue *
kernel_pad(const KernelCall *op, G_GNUC_UNUSED GError **error)
{
	g_autoptr(HloValue) operand = value_converted(op->operands[0], op->shape->type);
	g_autoptr(HloValue) fill = value_converted(op->operands[1], op->shape->type);
	HloValue *result = strided_gather(&(Strided){ .array = fill }, hlo_shape_dims(op->shape));

	const int64_t *padding = hlo_instr_ints(op->instr, HLO_ATTR_PADDING).at;
	Strided to = strided_of(result), from = strided_of(operand);
	Dims kept = { .n = op->shape->rank };
	for (size_t d = 0; d < kept.n; d++) {
		int64_t size = operand->shape->dims[d];
		int64_t low = padding[3 * d], high = padding[3 * d + 1],
		        step = size > 1 ? padding[3 * d + 2] + 1 : 1;
		int64_t skipped = MIN(positions_cut(low, step), size);
		kept.at[d] = size - skipped - MIN(positions_cut(high, step), size);
		if (kept.at[d] <= 0)
			return result;
		from.offset += skipped * from.strides[d];
		to.offset += (low + skipped * step) * to.strides[d];
		to.strides[d] *= kept.at[d] > 1 ? step : 1;
	}
	strided_copy(&to, &from, dims_ints(&kept));
	return result;
}

static Dims
major_to_minor(const HloShape *shape)
{
	Dims order = { .n = shape->rank };
	for (size_t k = 0; k < order.n; k++)
		order.at[k] = shape->layout->order[order.n - 1 - k];
	return order;
}

/* Tiles make no difference if both sides cut the same sizes in the same way. */
static bool
tiles_cancel(const HloShape *a, const HloShape *b)
{
	const HloLayoutExtras *of_a = &a->layout->extras, *of_b = &b->layout->extras;
	bool same = of_a->n_tiles == of_b->n_tiles;
	for (size_t i = 0; same && i < of_a->n_tiles; i++)
		same = hlo_ints_equal(of_a->tiles[i], of_b->tiles[i]);
	for (size_t k = 0; same && of_a->n_tiles && k < of_a->tiles[0].n; k++)
		same = k < a->rank && k < b->rank &&
		       a->dims[a->layout->order[k]] == b->dims[b->layout->order[k]];
	return same;
}

/* The only instruction whose value depends on layouts. */
HloValue *
kernel_bitcast(const KernelCall *op, GError **error)
{
	const HloShape *from = op->instr->operands[0]->shape, *to = op->instr->shape;
	if (!hlo_shape_is_array(from) || !hlo_shape_is_array(to) || to->bytes > from->bytes)
		return kernel_decline(op->instr, error, "it reads more than its operand's elements");
	if (to->count > 1 && !tiles_cancel(from, to))
		return kernel_decline(op->instr, error, "it reinterprets a tiled layout");
	if (from->type != to->type && MIN(hlo_types[from->type].bits, hlo_types[to->type].bits) < 8 &&
	    hlo_types[from->type].bits != hlo_types[to->type].bits)
		return kernel_decline(op->instr, error, "it depends on how narrow elements are packed");

	Dims stored_order = major_to_minor(from), order = major_to_minor(to);
	g_autoptr(HloValue) stored = value_transposed(op->operands[0], dims_ints(&stored_order));
	g_autoptr(HloValue) seen = hlo_value_view(stored, shape_transposed(to, dims_ints(&order)));
	return value_untransposed(seen, dims_ints(&order));
}
