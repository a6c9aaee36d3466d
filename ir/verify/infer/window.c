/* Sliding windows. */
#include "ir/verify/infer/result.h"

bool
expect_window(const HloInstr *instr, size_t rank, HloWindow *window, GError **error)
{
	const HloAttr *attr = hlo_instr_attr(instr, HLO_ATTR_WINDOW);
	*window = attr ? attr->window : (HloWindow){ 0 };
	if (window->rank != rank)
		return reject_attr(instr, HLO_ATTR_WINDOW, error, "rank %zu", rank);
	for (size_t d = 0; d < rank; d++) {
		const HloWindowDim *dim = &window->dims[d];
		if (dim->size < 1 || dim->stride < 1 || dim->lhs_dilate < 1 || dim->rhs_dilate < 1)
			return reject_attr(instr, HLO_ATTR_WINDOW, error,
			                   "a size, stride and dilations of at least 1 in dimension %zu", d);
	}
	return true;
}

static WideSize
dilated(WideSize size, WideSize dilation)
{
	return size == 0 ? 0 : (size - 1) * dilation + 1;
}

void
sizes_add_window_places(InferredDims *sizes, const HloWindowDim *window, const HloShape *array,
                        size_t dimension)
{
	WideSize room =
	    dilated(array->dims[dimension], window->lhs_dilate) + window->pad_low + window->pad_high;
	WideSize span = dilated(window->size, window->rhs_dilate);
	sizes_derive(sizes, span > room ? 0 : (room - span) / window->stride + 1, array, dimension);
}
