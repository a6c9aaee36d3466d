/* The memory estimate is a sum over live ranges. One sweep of a computation gives each leaf a buffer, a
 * new one unless the leaf aliases an operand, and notes where each buffer is last read. A buffer that is
 * updated in place, or that becomes a loop's state, ends just before its successor begins. A callee is
 * planned once, and its peak is added wherever it runs. peak.c then adds up what is alive at each
 * instruction. */
#include "ir/graph/flaw.h"
#include "ir/graph/leaf.h"
#include "ir/graph/query.h"
#include "passes/analysis/memory/plan.h"
#include "passes/analysis/storage.h"

enum { HOST_MEMORY_SPACE = 5, MOST_LEAVES = 1 << 24 };

#define NO_BUFFER UINT32_MAX

/* One computation's sweep. */
typedef struct {
	Planner *planner;
	MemoryPlan *plan;
	PlanRole role;
	uint32_t now;
	GArray *handovers;
} PlanSweep;

/* A result that takes over a buffer, if that is read no later than `when`. */
typedef struct {
	uint32_t buffer, when;
} Handover;

static LiveRange *
buffer_at(const PlanSweep *sweep, uint32_t number)
{
	return &g_array_index(sweep->plan->buffers, LiveRange, number);
}

static uint32_t *
leaves_of(const PlanSweep *sweep, const HloInstr *instr)
{
	return sweep->planner->leaves[instr->id];
}

static uint32_t
add_buffer(PlanSweep *sweep, const HloInstr *instr, size_t leaf)
{
	const HloShape *shape = hlo_shape_leaf(instr->shape, leaf);
	bool on_host = shape->layout && shape->layout->extras.memory_space == HOST_MEMORY_SPACE;
	bool borrowed = instr->op == HLO_PARAMETER && sweep->role != ROLE_ENTRY;
	sweep->planner->n_on_host += on_host && !borrowed;
	sweep->planner->n_unbounded += shape->count == HLO_UNBOUNDED && !borrowed;
	LiveRange buffer = {
		.shown = { instr, leaf, on_host ? 0 : hlo_shape_padded_bytes(shape),
		           instr->op == HLO_CONSTANT ? BUFFER_CONSTANT : BUFFER_TEMPORARY, instr },
		.first = sweep->now,
		.last = sweep->now,
		.parameter_leaf = FRESH_RESULT,
		.writable = instr->op != HLO_CONSTANT,
	};
	g_array_append_val(sweep->plan->buffers, buffer);
	return sweep->plan->buffers->len - 1;
}

static void
keep_to_end(const PlanSweep *sweep, LiveRange *buffer)
{
	buffer->last = sweep->plan->n_points - 1;
	buffer->shown.last_user = NULL;
	buffer->writable = false;
}

static void
read_operands(PlanSweep *sweep, const HloInstr *reader, const HloInstr *of)
{
	for (size_t i = 0; i < of->n_operands; i++) {
		const HloInstr *operand = of->operands[i];
		for (size_t leaf = 0; leaf < operand->shape->n_leaves; leaf++) {
			LiveRange *buffer = buffer_at(sweep, leaves_of(sweep, operand)[leaf]);
			buffer->last = sweep->now;
			buffer->shown.last_user = reader;
		}
	}
}

/* A view, and an async-update that binds more values, keep their operand's leaves as far as those go. */
static void
share_aliased_leaves(PlanSweep *sweep, const HloInstr *instr)
{
	bool keeps_numbers = storage_is_view(instr) || instr->op == HLO_ASYNC_UPDATE;
	for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++) {
		HloLeaf source = keeps_numbers ? (HloLeaf){ instr->operands[0], leaf }
		                               : hlo_leaf_aliased((HloLeaf){ instr, leaf });
		if (source.instr && source.leaf < source.instr->shape->n_leaves)
			leaves_of(sweep, instr)[leaf] = leaves_of(sweep, source.instr)[source.leaf];
	}
}

static void
allow_reuse(PlanSweep *sweep, uint32_t buffer)
{
	Handover handover = { buffer, sweep->now };
	g_array_append_val(sweep->handovers, handover);
}

static void
allow_reuse_of_part(PlanSweep *sweep, const HloInstr *instr, int64_t operand, HloInts index)
{
	if (operand < 0 || operand >= instr->n_operands)
		return;
	size_t first = 0;
	const HloShape *part = hlo_shape_at(instr->operands[operand]->shape, index, &first);
	for (size_t i = 0; part && i < part->n_leaves; i++)
		allow_reuse(sweep, leaves_of(sweep, instr->operands[operand])[first + i]);
}

/* A scatter updates the first half of its operands. */
static size_t
n_updated(const HloInstr *instr)
{
	if (!storage_updates_in_place(instr))
		return 0;
	return instr->op == HLO_SCATTER ? instr->n_operands / 2 : 1;
}

static void
allow_updates_in_place(PlanSweep *sweep, const HloInstr *instr)
{
	for (size_t i = 0; i < n_updated(instr); i++)
		allow_reuse_of_part(sweep, instr, (int64_t)i, (HloInts){ 0 });
	const HloAttr *aliasing = hlo_instr_attr(instr, HLO_ATTR_OUTPUT_TO_OPERAND_ALIASING);
	for (size_t i = 0; aliasing && i < aliasing->aliases.n; i++)
		allow_reuse_of_part(sweep, instr, aliasing->aliases.at[i].operand,
		                    aliasing->aliases.at[i].index);
	for (size_t r = 0; instr->op == HLO_FUSION && r < storage_n_results(instr->called[0]); r++) {
		const HloInstr *result = storage_result(instr->called[0], r);
		for (size_t i = 0; i < n_updated(result); i++) {
			const HloInstr *updated = storage_origin(result->operands[i]);
			if (updated->op == HLO_PARAMETER)
				allow_reuse_of_part(sweep, instr, updated->parameter_number, (HloInts){ 0 });
		}
	}
}

/* Results that the callee only hands back are the operands' own buffers. */
static void
share_through_callee(PlanSweep *sweep, const HloInstr *instr, const MemoryPlan *callee)
{
	g_autoptr(GArray) arguments = g_array_new(false, false, sizeof(uint32_t));
	for (size_t i = 0; i < instr->n_operands; i++)
		g_array_append_vals(arguments, leaves_of(sweep, instr->operands[i]),
		                    (guint)instr->operands[i]->shape->n_leaves);
	for (size_t leaf = 0; leaf < MIN(callee->n_results, instr->shape->n_leaves); leaf++) {
		int64_t source = callee->result_sources[leaf];
		bool unchanged = instr->op == HLO_WHILE ? source == (int64_t)leaf : source != FRESH_RESULT;
		if (unchanged && source < arguments->len)
			leaves_of(sweep, instr)[leaf] = g_array_index(arguments, uint32_t, source);
	}
}

/* The state that a loop changes moves into its body, unless the loop also reads that buffer unchanged. */
static void
allow_reuse_of_state(PlanSweep *sweep, const HloInstr *loop)
{
	g_autoptr(GHashTable) unchanged = g_hash_table_new(NULL, NULL);
	for (size_t leaf = 0; leaf < loop->shape->n_leaves; leaf++)
		if (leaves_of(sweep, loop)[leaf] != NO_BUFFER)
			g_hash_table_add(unchanged, buffer_at(sweep, leaves_of(sweep, loop)[leaf]));
	for (size_t leaf = 0; leaf < loop->operands[0]->shape->n_leaves; leaf++) {
		uint32_t buffer = leaves_of(sweep, loop->operands[0])[leaf];
		if (!g_hash_table_contains(unchanged, buffer_at(sweep, buffer)))
			allow_reuse(sweep, buffer);
	}
}

static bool
enter_callees(PlanSweep *sweep, const HloInstr *instr, GError **error)
{
	SchedulePoint *point = &sweep->plan->points[sweep->now];
	for (size_t i = 0; i < instr->n_called; i++) {
		bool is_body = instr->op == HLO_WHILE && i == HLO_WHILE_BODY;
		const MemoryPlan *callee =
		    plan_of(sweep->planner, instr->called[i], is_body ? ROLE_LOOP_BODY : ROLE_CALLEE, error);
		if (!callee)
			return false;
		if (is_body || instr->op == HLO_CALL)
			share_through_callee(sweep, instr, callee);
		if (!point->callee || callee->peak > point->callee->peak) {
			point->callee = callee;
			point->callee_holds_results = is_body || instr->op != HLO_WHILE;
		}
	}
	if (instr->op == HLO_WHILE)
		allow_reuse_of_state(sweep, instr);
	return true;
}

static bool
connect_leaves(PlanSweep *sweep, const HloInstr *instr, GError **error)
{
	share_aliased_leaves(sweep, instr);
	if (instr->op == HLO_GET_TUPLE_ELEMENT || instr->op == HLO_TUPLE || storage_is_view(instr))
		return true;
	read_operands(sweep, instr, instr);
	/* An all-reduce-start does not hold its operands in its result, yet reads them until it is done. */
	if (instr->op == HLO_ALL_REDUCE_DONE)
		read_operands(sweep, instr, instr->operands[0]);
	if (instr->op == HLO_CALL || instr->op == HLO_CONDITIONAL ||
	    (instr->op == HLO_WHILE && !hlo_instr_flaw(instr)))
		return enter_callees(sweep, instr, error);
	allow_updates_in_place(sweep, instr);
	return true;
}

static size_t
leaves_touched(const HloInstr *instr)
{
	size_t count = instr->shape->n_leaves;
	for (size_t i = 0; instr->op != HLO_GET_TUPLE_ELEMENT && i < instr->n_operands; i++)
		count += instr->operands[i]->shape->n_leaves;
	return count;
}

static bool
visit(PlanSweep *sweep, const HloInstr *instr, GError **error)
{
	Planner *planner = sweep->planner;
	size_t n_leaves = instr->shape->n_leaves;
	planner->n_leaves += leaves_touched(instr);
	if (planner->n_leaves > MOST_LEAVES)
		return hlo_fail(
		    error, "the module makes and reads over %d arrays, too many to follow; :extract a part",
		    MOST_LEAVES);
	uint32_t *leaves = planner->leaves[instr->id] = hlo_arena_new(&planner->arena, uint32_t, n_leaves);
	for (size_t leaf = 0; leaf < n_leaves; leaf++)
		leaves[leaf] = NO_BUFFER;
	sweep->plan->points[sweep->now].instr = instr;
	if (hlo_interrupted(error) || !connect_leaves(sweep, instr, error))
		return false;
	for (size_t leaf = 0; leaf < n_leaves; leaf++)
		if (leaves[leaf] == NO_BUFFER)
			leaves[leaf] = add_buffer(sweep, instr, leaf);
	return true;
}

static void
mark_donated(PlanSweep *sweep, const HloComputation *entry, HloAttrKey key)
{
	const HloAttr *attr = hlo_attrs_find(entry->module->attrs, key);
	for (size_t i = 0; attr && i < attr->aliases.n; i++) {
		const HloAlias *alias = &attr->aliases.at[i];
		if (alias->operand < 0 || alias->operand >= entry->n_parameters)
			continue;
		const HloInstr *parameter = entry->parameters[alias->operand];
		size_t first = 0;
		const HloShape *part = hlo_shape_at(parameter->shape, alias->index, &first);
		for (size_t leaf = 0; part && leaf < part->n_leaves; leaf++)
			buffer_at(sweep, leaves_of(sweep, parameter)[first + leaf])->writable = true;
	}
}

static void
settle_parameters(PlanSweep *sweep, const HloComputation *computation)
{
	int64_t n_seen = 0;
	for (size_t i = 0; i < computation->n_parameters; i++) {
		const HloInstr *parameter = computation->parameters[i];
		for (size_t leaf = 0; leaf < parameter->shape->n_leaves; leaf++) {
			LiveRange *buffer = buffer_at(sweep, leaves_of(sweep, parameter)[leaf]);
			buffer->first = 0;
			buffer->parameter_leaf = n_seen++;
			buffer->writable = sweep->role == ROLE_LOOP_BODY;
			if (sweep->role == ROLE_ENTRY)
				buffer->shown.kind = BUFFER_PARAMETER;
			if (sweep->role == ROLE_CALLEE)
				buffer->shown.bytes = 0;
		}
	}
	if (sweep->role != ROLE_ENTRY)
		return;
	mark_donated(sweep, computation, HLO_ATTR_INPUT_OUTPUT_ALIAS);
	mark_donated(sweep, computation, HLO_ATTR_BUFFER_DONOR);
	for (guint i = 0; i < sweep->plan->buffers->len; i++)
		if (buffer_at(sweep, i)->shown.kind == BUFFER_PARAMETER && !buffer_at(sweep, i)->writable)
			keep_to_end(sweep, buffer_at(sweep, i));
}

static void
settle_results(PlanSweep *sweep, const HloInstr *root)
{
	MemoryPlan *plan = sweep->plan;
	plan->n_results = root->shape->n_leaves;
	plan->result_sources = hlo_arena_new(&sweep->planner->arena, int64_t, plan->n_results);
	for (size_t leaf = 0; leaf < plan->n_results; leaf++) {
		LiveRange *buffer = buffer_at(sweep, leaves_of(sweep, root)[leaf]);
		keep_to_end(sweep, buffer);
		plan->result_sources[leaf] = buffer->parameter_leaf;
		if (sweep->role == ROLE_LOOP_BODY && buffer->parameter_leaf == (int64_t)leaf)
			buffer->shown.bytes = 0;
		if (sweep->role == ROLE_ENTRY && buffer->shown.kind == BUFFER_TEMPORARY)
			buffer->shown.kind = BUFFER_OUTPUT;
	}
}

static void
settle_handovers(PlanSweep *sweep)
{
	for (guint i = 0; i < sweep->handovers->len; i++) {
		Handover handover = g_array_index(sweep->handovers, Handover, i);
		LiveRange *buffer = buffer_at(sweep, handover.buffer);
		if (buffer->writable && buffer->last == handover.when)
			buffer->last--;
	}
}

const MemoryPlan *
plan_of(Planner *planner, const HloComputation *computation, PlanRole role, GError **error)
{
	MemoryPlan **slot = &planner->plans[(size_t)computation->id * N_ROLES + role];
	if (*slot)
		return *slot;
	MemoryPlan *plan = *slot = hlo_arena_new(&planner->arena, MemoryPlan, 1);
	plan->n_points = computation->n_instrs;
	plan->points = hlo_arena_new(&planner->arena, SchedulePoint, plan->n_points);
	plan->buffers = g_array_new(false, false, sizeof(LiveRange));

	g_autoptr(GArray) handovers = g_array_new(false, false, sizeof(Handover));
	PlanSweep sweep = { .planner = planner, .plan = plan, .role = role, .handovers = handovers };
	HLO_EACH_INSTR (instr, computation) {
		if (!visit(&sweep, instr, error))
			return NULL;
		sweep.now++;
	}
	settle_parameters(&sweep, computation);
	settle_results(&sweep, computation->root);
	settle_handovers(&sweep);
	return plan_measure(plan, error) ? plan : NULL;
}

Planner
planner_new(const HloModule *module)
{
	return (Planner){
		.module = module,
		.plans = g_new0(MemoryPlan *, (size_t)hlo_module_computation_ids(module) * N_ROLES),
		.leaves = g_new0(uint32_t *, hlo_module_instr_ids(module)),
	};
}

void
planner_clear(Planner *planner)
{
	for (size_t i = 0; i < (size_t)hlo_module_computation_ids(planner->module) * N_ROLES; i++)
		if (planner->plans[i])
			g_array_unref(planner->plans[i]->buffers);
	g_free(planner->plans);
	g_free(planner->leaves);
	hlo_arena_clear(&planner->arena);
}
