#include "ir/verify/infer/rules.h"

static bool
expect_labels(const HloInstr *instr, const HloDimLabels *labels, GError **error)
{
	size_t rank = labels->input.spatial.n + 2;
	const HloDimRoles *parts[] = { &labels->input, &labels->kernel, &labels->output };
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
		if (parts[i]->rank != rank || parts[i]->spatial.n + 2 != rank)
			return reject_attr(instr, HLO_ATTR_DIM_LABELS, error, "a role for every dimension");
	return expect_rank(instr, 0, rank, error) && expect_rank(instr, 1, rank, error);
}

static bool
expect_divides(const HloInstr *instr, HloAttrKey key, int64_t size, const char *what, GError **error)
{
	return size == HLO_UNBOUNDED || size % hlo_instr_int(instr, key, 1) == 0 ||
	       reject_attr(instr, key, error, "a divisor of the %" PRId64 " %s", size, what);
}

static bool
expect_groups(const HloInstr *instr, const HloDimLabels *labels, GError **error)
{
	const HloAttrKey by_feature = HLO_ATTR_FEATURE_GROUP_COUNT, by_batch = HLO_ATTR_BATCH_GROUP_COUNT;
	const HloShape *input = operand_shape(instr, 0), *kernel = operand_shape(instr, 1);
	int64_t features = input->dims[labels->input.feature], outputs = kernel->dims[labels->kernel.batch];
	if (!expect_at_least(instr, by_feature, 1, error) || !expect_at_least(instr, by_batch, 1, error) ||
	    !expect_divides(instr, by_feature, features, "input features", error) ||
	    !expect_divides(instr, by_feature, outputs, "output features", error) ||
	    !expect_divides(instr, by_batch, outputs, "output features", error) ||
	    !expect_divides(instr, by_batch, input->dims[labels->input.batch], "inputs in the batch", error))
		return false;
	int64_t n_groups = hlo_instr_int(instr, by_feature, 1);
	if (n_groups > 1 && hlo_instr_int(instr, by_batch, 1) > 1)
		return reject_attr(instr, by_batch, error, "1, since the features are grouped");
	return features == HLO_UNBOUNDED ||
	       hlo_sizes_match(features / n_groups, kernel->dims[labels->kernel.feature]) ||
	       reject_operand(instr, 1, error, "%" PRId64 " input features in dimension %" PRId64,
	                      features / n_groups, labels->kernel.feature);
}

static bool
expect_kernel_window(const HloInstr *instr, const HloDimRoles *roles, HloWindow *window, GError **error)
{
	const HloShape *kernel = operand_shape(instr, 1);
	if (!expect_window(instr, roles->spatial.n, window, error))
		return false;
	for (size_t i = 0; i < window->rank; i++)
		if (!hlo_sizes_match(window->dims[i].size, kernel->dims[roles->spatial.at[i]]))
			return reject_attr(instr, HLO_ATTR_WINDOW, error,
			                   "the spatial sizes of the kernel, %s", hlo_shape_brief(kernel));
	return true;
}

const HloShape *
infer_convolution(const HloInstr *instr, GError **error)
{
	/* A sparse operand is stored smaller than it is, by a configuration that is only kept as text. */
	if (instr->shape && hlo_instr_attr(instr, HLO_ATTR_SPARSITY_CONFIG))
		return instr->shape;
	const HloDimLabels *labels = hlo_instr_attr(instr, HLO_ATTR_DIM_LABELS)->labels;
	HloWindow window;
	if (!expect_operand_count(instr, 2, error) || !expect_labels(instr, labels, error) ||
	    !expect_groups(instr, labels, error) ||
	    !expect_kernel_window(instr, &labels->kernel, &window, error))
		return NULL;
	const HloShape *input = operand_shape(instr, 0);
	size_t batch = (size_t)labels->input.batch;
	int64_t n_batch_groups = hlo_instr_int(instr, HLO_ATTR_BATCH_GROUP_COUNT, 1);
	InferredDims sizes = { 0 };
	for (int64_t d = 0; d < (int64_t)labels->output.rank; d++) {
		int64_t spatial = hlo_ints_find(labels->output.spatial, d);
		if (d == labels->output.feature)
			sizes_copy(&sizes, operand_shape(instr, 1), (size_t)labels->kernel.batch);
		else if (d == labels->output.batch)
			sizes_derive(&sizes, input->dims[batch] / n_batch_groups, input, batch);
		else
			sizes_add_window_places(&sizes, &window.dims[spatial], input,
			                        (size_t)labels->input.spatial.at[spatial]);
	}
	return result_array(result_product_type(instr), &sizes, error);
}
