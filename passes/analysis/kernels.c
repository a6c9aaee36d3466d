#include "passes/analysis/kernels.h"

#include "ir/graph/call_graph.h"
#include "ir/graph/metadata.h"
#include "ir/graph/query.h"
#include "ir/library/calls.h"
#include "ir/library/config.h"
#include "passes/analysis/storage.h"

enum { MOST_CONTENTS_NAMED = 4 };

static const HloInstr *
wrapped_by(const HloInstr *instr)
{
	return instr->op == HLO_ASYNC_START ? instr->called[0]->root : instr;
}

static bool
runs_its_callees(const HloInstr *instr)
{
	return IS_ONE_OF(wrapped_by(instr)->op, HLO_CALL, HLO_WHILE, HLO_CONDITIONAL);
}

static bool
only_arranges(const HloInstr *instr)
{
	return IS_ONE_OF(instr->op, HLO_PARAMETER, HLO_CONSTANT, HLO_TUPLE, HLO_GET_TUPLE_ELEMENT,
	                 HLO_AFTER_ALL) ||
	       storage_is_view(instr);
}

Launch
launch_of(const HloInstr *instr)
{
	const HloLibraryCall *call = hlo_library_call(instr);
	if (only_arranges(instr) || runs_its_callees(instr) || hlo_op_is(instr->op, HLO_OP_FINISHES) ||
	    IS_ONE_OF(instr->op, HLO_ASYNC_UPDATE, HLO_SEND_DONE, HLO_RECV_DONE) ||
	    (call && call->kind == HLO_CALL_FREE))
		return LAUNCH_NOTHING;
	bool fetches_part =
	    instr->op == HLO_ASYNC_START && IS_ONE_OF(wrapped_by(instr)->op, HLO_SLICE, HLO_DYNAMIC_SLICE);
	return instr->op == HLO_COPY_START || fetches_part ? LAUNCH_TRANSFER : LAUNCH_KERNEL;
}

GPtrArray *
launches_in_order(const HloModule *module)
{
	GPtrArray *launches = g_ptr_array_new();
	g_autofree bool *entered = g_new0(bool, hlo_module_computation_ids(module));
	g_autoptr(GPtrArray) resume = g_ptr_array_new();
	g_ptr_array_add(resume, module->entry->first);
	while (resume->len) {
		HloInstr *instr = g_ptr_array_steal_index(resume, resume->len - 1);
		if (instr->next)
			g_ptr_array_add(resume, instr->next);
		if (launch_of(instr) != LAUNCH_NOTHING)
			g_ptr_array_add(launches, instr);
		/* What is pushed last comes first, and a loop's condition is its last callee. */
		for (size_t i = 0; i < instr->n_called && runs_its_callees(instr); i++) {
			const HloComputation *callee =
			    instr->called[instr->op == HLO_WHILE ? i : instr->n_called - 1 - i];
			if (!entered[callee->id])
				g_ptr_array_add(resume, callee->first);
			entered[callee->id] = true;
		}
	}
	return launches;
}

void
kernel_add_parts(const HloInstr *kernel, GPtrArray *parts)
{
	g_autoptr(GPtrArray) open = g_ptr_array_new();
	g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
	g_ptr_array_add(open, (void *)kernel);
	for (guint i = 0; i < open->len; i++) {
		const HloInstr *instr = open->pdata[i];
		if (!IS_ONE_OF(instr->op, HLO_FUSION, HLO_ASYNC_START))
			g_ptr_array_add(parts, (void *)instr);
		else if (g_hash_table_add(entered, instr->called[0]))
			HLO_EACH_INSTR (inner, instr->called[0])
				if (!only_arranges(inner))
					g_ptr_array_add(open, inner);
	}
}

/* How much an operation says about the kernel that holds it. */
static int
weight_of(const HloInstr *instr)
{
	if (hlo_op_is(instr->op, HLO_OP_COLLECTIVE) || instr->op == HLO_CUSTOM_CALL)
		return 6;
	if (IS_ONE_OF(instr->op, HLO_DOT, HLO_SCALED_DOT, HLO_RAGGED_DOT, HLO_CONVOLUTION))
		return 5;
	if (hlo_op_is(instr->op, HLO_OP_REDUCES) || instr->op == HLO_SORT)
		return 4;
	if (IS_ONE_OF(instr->op, HLO_BROADCAST, HLO_RESHAPE, HLO_IOTA))
		return 0;
	return !hlo_instr_is_elementwise(instr) || instr->op == HLO_COPY
	           ? 3
	           : 1 + hlo_op_is(instr->op, HLO_OP_TRANSCENDENTAL);
}

static int
by_weight(const void *left, const void *right)
{
	const HloInstr *a = *(HloInstr *const *)left, *b = *(HloInstr *const *)right;
	if (weight_of(a) == weight_of(b) && (a->op == HLO_TRANSPOSE) != (b->op == HLO_TRANSPOSE))
		return a->op == HLO_TRANSPOSE ? -1 : 1;
	return weight_of(a) != weight_of(b) ? weight_of(b) - weight_of(a)
	                                    : strcmp(hlo_instr_opcode_name(a), hlo_instr_opcode_name(b));
}

static GPtrArray *
parts_by_weight(const HloInstr *kernel)
{
	GPtrArray *parts = g_ptr_array_new();
	kernel_add_parts(kernel, parts);
	g_ptr_array_sort(parts, by_weight);
	return parts;
}

const char *
kernel_contents(const HloInstr *kernel)
{
	if (wrapped_by(kernel)->op != HLO_FUSION)
		return NULL;
	g_autoptr(GPtrArray) parts = parts_by_weight(kernel);
	g_autoptr(GString) text = g_string_new(NULL);
	guint at = 0;
	for (int n_named = 0; at < parts->len && n_named < MOST_CONTENTS_NAMED; n_named++) {
		guint first = at;
		while (at < parts->len && by_weight(&parts->pdata[first], &parts->pdata[at]) == 0)
			at++;
		g_string_append(text, first ? ", " : "");
		if (at - first > 1)
			g_string_append_printf(text, "%u ", at - first);
		g_string_append(text, hlo_instr_opcode_name(parts->pdata[first]));
	}
	if (at < parts->len)
		g_string_append_printf(text, ", %u more", parts->len - at);
	return hlo_intern_printf("%s", text->str);
}

/* The TPU writes a dot as a convolution whose window is a single element. */
static bool
is_matrix_product(const HloInstr *instr)
{
	const HloAttr *window = instr->op == HLO_CONVOLUTION ? hlo_instr_attr(instr, HLO_ATTR_WINDOW) : NULL;
	const char *op_name = hlo_instr_metadata(instr).op_name;
	return weight_of(instr) == 5 &&
	       (!window || !window->window.rank || (op_name && g_str_has_suffix(op_name, "dot_general")));
}

static const char *
kind_of_operation(const HloInstr *instr)
{
	const HloLibraryCall *call = hlo_library_call(instr);
	if (call)
		return call->words;
	if (instr->op == HLO_CUSTOM_CALL)
		return hlo_intern_printf("a call to %s",
		                         hlo_instr_attr(instr, HLO_ATTR_CUSTOM_CALL_TARGET)->string);
	if (hlo_op_is(instr->op, HLO_OP_COLLECTIVE))
		return "a collective";
	if (is_matrix_product(instr))
		return "a matrix product";
	if (IS_ONE_OF(instr->op, HLO_REDUCE, HLO_REDUCE_WINDOW))
		return "a reduction";
	if (instr->op != HLO_COPY && weight_of(instr) < 3)
		return "a loop over its output";
	const char *name = hlo_instr_opcode_name(instr);
	return hlo_intern_printf("%s %s", strchr("aeio", *name) || instr->op == HLO_FFT ? "an" : "a", name);
}

static const char *
kind_of_fusion(const HloInstr *fusion)
{
	static const char *const makers[][2] = {
		{ "__triton", "Triton" }, { "__cudnn", "cuDNN" },   { "__ynn", "YNNPACK" },
		{ "__xnn", "XNNPACK" },   { "__onednn", "oneDNN" }, { "__custom_fusion", "a custom kernel" }
	};
	g_autoptr(GPtrArray) parts = parts_by_weight(fusion);
	const HloInstr *main = parts->len ? parts->pdata[0] : NULL;
	bool is_loop = hlo_instr_int(fusion, HLO_ATTR_KIND, 0) == HLO_FUSION_LOOP && parts->len > 1;
	const char *kind =
	    !main || (is_loop && weight_of(main) < 4) ? "a loop over its output" : kind_of_operation(main);
	json_auto_t *config =
	    hlo_instr_int(fusion, HLO_ATTR_KIND, 0) == HLO_FUSION_CUSTOM ? hlo_backend_config(fusion) : NULL;
	for (size_t i = 0; config && i < G_N_ELEMENTS(makers); i++)
		if (g_str_has_prefix(hlo_config_text(config, "kind"), makers[i][0]))
			return hlo_intern_printf("%s, by %s", kind, makers[i][1]);
	return kind;
}

const char *
kernel_kind(const HloInstr *kernel)
{
	const HloInstr *wrapped = wrapped_by(kernel);
	return hlo_intern_printf("%s", launch_of(kernel) == LAUNCH_TRANSFER ? "a transfer"
	                               : wrapped->op == HLO_FUSION          ? kind_of_fusion(wrapped)
	                                                                    : kind_of_operation(wrapped));
}

double
kernel_estimated_cycles(const HloInstr *kernel)
{
	json_auto_t *config = hlo_backend_config(kernel);
	double cycles = hlo_config_number(hlo_config_find(config, "estimated_cycles"), -1);
	/* The largest 64-bit number stands for no estimate. */
	return cycles > 0 && cycles < 0x1p62 ? cycles : -1;
}

const HloInstr *
async_done_of(const HloInstr *start)
{
	const HloInstr *at = start;
	while (at->n_uses && at->uses[0].user->op == HLO_ASYNC_UPDATE)
		at = at->uses[0].user;
	return at->n_uses && hlo_op_is(at->uses[0].user->op, HLO_OP_FINISHES) ? at->uses[0].user : NULL;
}

Overlap
overlap_of(const HloInstr *start)
{
	bool is_pair = hlo_op_is(start->op, HLO_OP_STARTS);
	json_auto_t *config = is_pair ? hlo_backend_config(start) : NULL;
	Overlap overlap = { is_pair ? async_done_of(start) : start,
		            !is_pair || json_is_true(hlo_config_find(config, "is_sync")), g_ptr_array_new() };
	for (HloInstr *instr = start->next; !overlap.blocks && instr && instr != overlap.done;
	     instr = instr->next)
		if (runs_its_callees(instr) || (launch_of(instr) == LAUNCH_KERNEL &&
		                                !hlo_op_is(wrapped_by(instr)->op, HLO_OP_COLLECTIVE)))
			g_ptr_array_add(overlap.work, instr);
	return overlap;
}
