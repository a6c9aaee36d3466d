/* layout-assignment and its variants for the CPU and the GPU, after XLA's passes of those names. Every
 * logical buffer and every operand can hold one constraint: a layout, which is mandatory or optional. The
 * entry layout, control flow, pins and the backend give the first constraints. These are propagated along the
 * instructions through a work list, and what is still free then becomes row-major. Where an operand's
 * constraint differs from its buffer's, a copy is added.
 *
 * The method is greedy, so the order of every visit is part of the answer. Callees are solved before their
 * callers, and all is solved a second time with the signatures of the first round. Each decision is a step
 * that names its cause, which is all that `:why layout` reads. The call graph is flattened first, and
 * nothing is cleaned up afterwards. */
#include "ir/base/huge_pages.h"
#include "passes/core/pass.h"
#include "passes/layout/describe.h"
#include "passes/layout/inputs.h"
#include "passes/layout/solver.h"
#include "passes/layout/state.h"

enum { USUAL_STEPS_AN_INSTR = 8, USUAL_CAPABILITY = 9, MOST_CAPABILITY = 99 };

extern const Pass pass_cpu_layout_assignment, pass_gpu_layout_assignment, pass_flatten_call_graph;

static void
clear_solver(LayoutSolver *s)
{
	g_clear_pointer(&s->guide, hlo_module_unref);
	g_clear_error(&s->failure);
	g_ptr_array_unref(s->computations);
	g_array_unref(s->queued);
	g_array_unref(s->eager);
	g_array_unref(s->lazy);
	hlo_arena_clear(&s->arena);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LayoutSolver, clear_solver)

/* Without this, page faults under the growing trace add a tenth to the pass's time. */
static void
make_room_for_steps(Trace *trace)
{
	trace->capacity += USUAL_STEPS_AN_INSTR * trace->module->n_instrs;
	trace->steps = g_renew(TraceStep, trace->steps, trace->capacity);
	hlo_prefer_huge_pages(trace->steps, trace->capacity * sizeof(TraceStep));
}

static bool
assign_layouts(Rewrite *rw, GError **error)
{
	if (!rewrite_run_pass(rw, &pass_flatten_call_graph, error))
		return false;
	make_room_for_steps(rewrite_trace(rw));
	LayoutRecord *record = layout_record_new(rewrite_trace(rw));
	g_auto(LayoutSolver) s = {
		.rw = rw,
		.module = rewrite_module(rw),
		.record = record,
		.buffers = &record->buffers,
		.for_cpu = rewrite_trace(rw)->pass == &pass_cpu_layout_assignment,
		.for_gpu = rewrite_trace(rw)->pass == &pass_gpu_layout_assignment,
		.capability = USUAL_CAPABILITY,
		.convolution_format = rewrite_input(rw, LAYOUT_CONVOLUTIONS),
		.queued = g_array_new(FALSE, FALSE, sizeof(WorkEntry)),
		.eager = g_array_new(FALSE, FALSE, sizeof(WorkEntry)),
		.lazy = g_array_new(FALSE, FALSE, sizeof(WorkEntry)),
		.computations = order_of_computations(rewrite_module(rw)),
	};
	if (s.convolution_format && !g_str_equal(s.convolution_format, "nchw") &&
	    !g_str_equal(s.convolution_format, "nhwc"))
		return hlo_fail(error, "'%s' is no format for convolutions; give nchw or nhwc",
		                s.convolution_format);
	if (!rewrite_input_int(rw, LAYOUT_CAPABILITY, 0, MOST_CAPABILITY, &s.capability, error) ||
	    !solve_layouts(&s, error) || !write_layouts(&s, error))
		return false;
	guint n_copies = record->conversions->len;
	rewrite_summary(rw, "%" PRId64 " layout%s changed, %u %s added", record->n_changed,
	                record->n_changed == 1 ? "" : "s", n_copies, n_copies == 1 ? "copy" : "copies");
	return true;
}

static const PassOption options[] = {
	{ "guide", "FILE", "replay along the layouts in FILE, the module after XLA's own pass" },
	{ 0 },
};

const Pass pass_layout_assignment = {
	.name = "layout-assignment",
	.summary = "Give every array a layout, and add the copies that this takes",
	.options = options,
	.run = assign_layouts,
	.describe = layout_describe,
	.mark = layout_mark,
};

const Pass pass_cpu_layout_assignment = {
	.name = "cpu-layout-assignment",
	.summary = "Layout assignment with the CPU backend's constraints",
	.options = options,
	.run = assign_layouts,
	.describe = layout_describe,
	.mark = layout_mark,
};

const Pass pass_gpu_layout_assignment = {
	.name = "gpu-layout-assignment",
	.summary = "Layout assignment with the GPU backend's constraints",
	.options =
	    (const PassOption[]){
	        { "guide", "FILE", "replay along the layouts in FILE, the module after XLA's own pass" },
	        { LAYOUT_CAPABILITY, "N", "the GPU's major compute capability, instead of 9; 0 for ROCm" },
	        { LAYOUT_CONVOLUTIONS, "FORMAT", "force nchw or nhwc on cuDNN's convolutions" },
	        { 0 },
	    },
	.run = assign_layouts,
	.describe = layout_describe,
	.mark = layout_mark,
};
