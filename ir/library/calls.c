#include "ir/library/calls.h"

#include <fnmatch.h>

#include "ir/graph/query.h"

/* The first that matches counts. */
static const HloLibraryCall library_calls[] = {
	{ "__cublas$gemm", HLO_CALL_MATMUL, true, "a cuBLAS matrix product" },
	{ "__cublas$lt$matmul$f8", HLO_CALL_MATMUL, true,
	  "a cuBLASLt matrix product of scaled 8-bit floats" },
	{ "__cublas$lt$matmul*", HLO_CALL_MATMUL, true, "a cuBLASLt matrix product" },
	{ "__cublas$triangularSolve", HLO_CALL_SOLVE, true, "a cuBLAS triangular solve" },
	{ "__cudnn$convBackwardInput", HLO_CALL_CONVOLUTION, true,
	  "a cuDNN convolution, for the input's gradient" },
	{ "__cudnn$convBackwardFilter", HLO_CALL_CONVOLUTION, true,
	  "a cuDNN convolution, for the filter's gradient" },
	{ "__cudnn$convBiasActivationForward", HLO_CALL_CONVOLUTION, true,
	  "a cuDNN convolution with a bias and an activation" },
	{ "__cudnn$convForward*", HLO_CALL_CONVOLUTION, true, "a cuDNN convolution" },
	{ "__cudnn$fmha*Backward*", HLO_CALL_ATTENTION, true, "cuDNN's fused attention, backward" },
	{ "__cudnn$fmha*", HLO_CALL_ATTENTION, true, "cuDNN's fused attention" },
	{ "__cudnn$norm", HLO_CALL_OPAQUE, true, "a cuDNN layer norm" },
	{ "__cudnn$batchNormalization*", HLO_CALL_OPAQUE, false, "a cuDNN batch norm" },
	{ "xla.gpu.ext.cub_sort_*", HLO_CALL_SORT, true, "a cub radix sort" },
	{ "__cub$DeviceRadixSort*", HLO_CALL_SORT, true, "a cub radix sort" },
	{ "TopK", HLO_CALL_TOPK, false, "a search for the k largest" },
	{ "__gpu$TopK", HLO_CALL_TOPK, false, "a search for the k largest" },
	{ "__onednn$matmul*", HLO_CALL_MATMUL, true, "a oneDNN matrix product" },
	{ "__onednn$convolution", HLO_CALL_CONVOLUTION, true, "a oneDNN convolution" },
	{ "__onednn$*", HLO_CALL_OPAQUE, true, "a oneDNN kernel" },
	{ "lapack_?potrf*", HLO_CALL_CHOLESKY, false, "a LAPACK Cholesky factorization" },
	{ "lapack_?trsm*", HLO_CALL_SOLVE, false, "a LAPACK triangular solve" },
	{ "lapack_*", HLO_CALL_OPAQUE, false, "a LAPACK routine" },
	{ "__gpu$xla.gpu.triton", HLO_CALL_OPAQUE, false, "a Pallas kernel, through Triton" },
	{ "triton_kernel_call*", HLO_CALL_OPAQUE, false, "a Triton kernel" },
	{ "mosaic_gpu*", HLO_CALL_OPAQUE, false, "a Pallas kernel, through Mosaic" },
	{ "tpu_custom_call", HLO_CALL_OPAQUE, false, "a Pallas kernel" },
	{ "ConcatBitcast", HLO_CALL_FREE, false, "parts that were fetched side by side, joined for nothing" },
	{ "AllocateBuffer", HLO_CALL_FREE, false, "a buffer that is set aside and not filled" },
};

static const char *
target_of(const HloInstr *instr)
{
	const HloAttr *target =
	    instr->op == HLO_CUSTOM_CALL ? hlo_instr_attr(instr, HLO_ATTR_CUSTOM_CALL_TARGET) : NULL;
	return target ? target->string : NULL;
}

const HloLibraryCall *
hlo_library_call(const HloInstr *instr)
{
	const char *target = target_of(instr);
	for (size_t i = 0; target && i < G_N_ELEMENTS(library_calls); i++)
		if (fnmatch(library_calls[i].target, target, 0) == 0)
			return &library_calls[i];
	return NULL;
}

const HloShape *
hlo_call_scratch(const HloInstr *instr)
{
	const HloLibraryCall *call = instr->shape->n_leaves > 1 ? hlo_library_call(instr) : NULL;
	const HloShape *last =
	    call && call->has_scratch ? hlo_shape_leaf(instr->shape, instr->shape->n_leaves - 1) : NULL;
	return last && last->rank == 1 && (last->type == HLO_U8_TYPE || last->type == HLO_S8_TYPE) ? last
	                                                                                           : NULL;
}

static const HloShape *
first_result(const HloInstr *instr)
{
	const HloShape *first = instr->shape->n_leaves ? hlo_shape_leaf(instr->shape, 0) : NULL;
	return first && hlo_shape_is_array(first) && first->count >= 0 ? first : NULL;
}

static bool
has_two_arrays(const HloInstr *instr, HloCallKind kind)
{
	const HloLibraryCall *call = hlo_library_call(instr);
	for (size_t i = 0; i < MIN(instr->n_operands, 2); i++)
		if (!hlo_shape_is_array(instr->operands[i]->shape) || instr->operands[i]->shape->count < 0)
			return false;
	return call && call->kind == kind && instr->n_operands >= 2 && first_result(instr);
}

/* Its batches come first, and the last two dimensions are the matrix. */
static void
read_onednn_side(const HloShape *shape, const json_t *config, size_t side, HloMatmulCall *call)
{
	bool is_transposed = json_is_true(hlo_config_find(config, side ? "transpose_b" : "transpose_a"));
	for (size_t d = 0; d + 2 < shape->rank; d++)
		call->sides[side].batch[call->sides[side].n_batch++] = (int64_t)d;
	call->sides[side].contracting[0] = MAX((int64_t)shape->rank - (is_transposed == side ? 1 : 2), 0);
	call->sides[side].n_contracting = 1;
}

/* Adds the sizes of its other dimensions to the result's. */
static bool
add_free_sizes(const HloShape *shape, const HloMatmulCall *call, size_t side, GArray *sizes)
{
	HloInts batch = { call->sides[side].batch, call->sides[side].n_batch },
	        contracting = { call->sides[side].contracting, call->sides[side].n_contracting };
	size_t n_listed = 0;
	for (int64_t d = 0; d < (int64_t)shape->rank; d++) {
		bool is_listed = hlo_ints_find(batch, d) >= 0 || hlo_ints_find(contracting, d) >= 0;
		n_listed += is_listed;
		g_array_append_vals(sizes, &shape->dims[d], !is_listed);
	}
	return n_listed == batch.n + contracting.n;
}

bool
hlo_matmul_call(const HloInstr *instr, const json_t *config, HloMatmulCall *call)
{
	static const char *const keys[2][2] = { { "lhs_batch_dimensions", "lhs_contracting_dimensions" },
		                                { "rhs_batch_dimensions", "rhs_contracting_dimensions" } };
	const json_t *numbers = hlo_config_find(config, "dot_dimension_numbers");
	if (!has_two_arrays(instr, HLO_CALL_MATMUL) ||
	    !(numbers || g_str_has_prefix(target_of(instr), "__onednn")))
		return false;
	const HloShape *left = instr->operands[0]->shape, *right = instr->operands[1]->shape;
	g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(int64_t));
	for (size_t side = 0; side < 2; side++) {
		call->sides[side].n_batch = hlo_config_ints(hlo_config_find(numbers, keys[side][0]),
		                                            call->sides[side].batch, HLO_MAX_RANK);
		call->sides[side].n_contracting = hlo_config_ints(
		    hlo_config_find(numbers, keys[side][1]), call->sides[side].contracting, HLO_MAX_RANK);
		if (!numbers)
			read_onednn_side(side ? right : left, config, side, call);
		if (!add_free_sizes(side ? right : left, call, side, sizes))
			return false;
	}
	bool fits = call->sides[0].n_batch == call->sides[1].n_batch &&
	            call->sides[0].n_contracting == call->sides[1].n_contracting;
	for (size_t i = 0; fits && i < call->sides[0].n_contracting; i++)
		fits =
		    left->dims[call->sides[0].contracting[i]] == right->dims[call->sides[1].contracting[i]];
	for (size_t i = call->sides[0].n_batch; fits && i-- > 0;) {
		fits = left->dims[call->sides[0].batch[i]] == right->dims[call->sides[1].batch[i]];
		g_array_prepend_vals(sizes, &left->dims[call->sides[0].batch[i]], 1);
	}
	return fits && hlo_ints_equal((HloInts){ (int64_t *)(void *)sizes->data, sizes->len },
	                              (HloInts){ first_result(instr)->dims, first_result(instr)->rank });
}

bool
hlo_convolution_call(const HloInstr *instr, HloConvolutionCall *call)
{
	const HloAttr *labels =
	                  instr->op == HLO_CUSTOM_CALL ? hlo_instr_attr(instr, HLO_ATTR_DIM_LABELS) : NULL,
	              *window = hlo_instr_attr(instr, HLO_ATTR_WINDOW);
	if (!labels || !has_two_arrays(instr, HLO_CALL_CONVOLUTION))
		return false;
	int made = g_str_has_suffix(target_of(instr), "BackwardInput")    ? 0
	           : g_str_has_suffix(target_of(instr), "BackwardFilter") ? 1
	                                                                  : 2;
	*call = (HloConvolutionCall){ labels->labels,
		                      { made ? 0 : HLO_IS_RESULT, made == 1 ? HLO_IS_RESULT : 1,
		                        made == 2 ? HLO_IS_RESULT : made },
		                      .window = window ? window->window : (HloWindow){ 0 } };
	const HloDimRoles *roles[] = { &call->labels->input, &call->labels->kernel, &call->labels->output };
	for (size_t part = 0; part < G_N_ELEMENTS(roles); part++) {
		call->shapes[part] = call->operands[part] == HLO_IS_RESULT
		                         ? first_result(instr)
		                         : instr->operands[call->operands[part]]->shape;
		if (roles[part]->rank != call->shapes[part]->rank ||
		    roles[part]->spatial.n != call->window.rank)
			return false;
	}
	for (size_t d = 0; d < call->window.rank; d++) {
		const HloWindowDim *dim = &call->window.dims[d];
		if (dim->size != call->shapes[1]->dims[roles[1]->spatial.at[d]] ||
		    MIN(dim->stride, MIN(dim->lhs_dilate, dim->rhs_dilate)) < 1)
			return false;
	}
	return true;
}

json_t *
hlo_declared_cost(const json_t *config)
{
	const char *text = hlo_config_text(config, "cost_estimate_json");
	return *text ? json_loads(text, 0, NULL) : json_incref(hlo_config_find(config, "cost_estimate"));
}
