/* The custom calls that backends make to their libraries. calls.c has the table. These take modules that do
 * not verify. */
#ifndef HLOSH_IR_LIBRARY_CALLS_H
#define HLOSH_IR_LIBRARY_CALLS_H

#include "ir/library/config.h"

typedef enum {
	HLO_CALL_MATMUL,
	HLO_CALL_CONVOLUTION,
	HLO_CALL_ATTENTION,
	HLO_CALL_SORT,
	HLO_CALL_TOPK,
	HLO_CALL_CHOLESKY,
	HLO_CALL_SOLVE,
	HLO_CALL_OPAQUE, /* it has a cost only if it declares one */
	HLO_CALL_FREE,   /* it launches nothing */
} HloCallKind;

typedef struct {
	const char *target; /* a pattern */
	HloCallKind kind;
	bool has_scratch;
	const char *words; /* "a cuBLAS matrix product" */
} HloLibraryCall;

/* NULL for any other instruction. */
const HloLibraryCall *hlo_library_call(const HloInstr *instr);

/* The last leaf of its result, if that is only working memory; otherwise NULL. */
const HloShape *hlo_call_scratch(const HloInstr *instr);

typedef struct {
	struct {
		int64_t batch[HLO_MAX_RANK], contracting[HLO_MAX_RANK];
		size_t n_batch, n_contracting;
	} sides[2];
} HloMatmulCall;

/* False unless it is a matrix product whose dimensions its config gives, and they fit its shapes. */
bool hlo_matmul_call(const HloInstr *instr, const json_t *config, HloMatmulCall *call);

enum { HLO_IS_RESULT = -1 };

/* Its attributes describe the forward convolution, whichever part it computes. */
typedef struct {
	const HloDimLabels *labels;
	int operands[3]; /* that hold the input, the filter and the output; one is HLO_IS_RESULT */
	const HloShape *shapes[3];
	HloWindow window;
} HloConvolutionCall;

/* False unless it is a convolution whose labels and window fit its shapes. */
bool hlo_convolution_call(const HloInstr *instr, HloConvolutionCall *call);

/* What its kernel says that it costs, with `flops`, `transcendentals` and `bytes_accessed`; or NULL. The
 * caller drops the reference. */
json_t *hlo_declared_cost(const json_t *config);

#endif
