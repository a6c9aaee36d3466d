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

/* One computation's sweep. */
typedef struct {
	Planner *planner;
	MemoryPlan *plan;
	PlanRole role;
	uint32_t now;
	LiveRange **end; /* of the plan's list of buffers */
} PlanSweep;

static LiveRange **
leaves_of(const PlanSweep *sweep, const HloInstr *instr)
{
	return sweep->planner->leaves[instr->id];
}

static LiveRange *
add_buffer(PlanSweep *sweep, const HloInstr *instr, size_t leaf)
{
	const HloShape *shape = hlo_shape_leaf(instr->shape, leaf);
	bool on_host = shape->layout && shape->layout->extras.memory_space == HOST_MEMORY_SPACE;
	bool borrowed = instr->op == HLO_PARAMETER && sweep->role != ROLE_ENTRY;
	sweep->planner->n_on_host += on_host && !borrowed;
	sweep->planner->n_unbounded += shape->count == HLO_UNBOUNDED && !borrowed;
	LiveRange *buffer = hlo_arena_new(sweep->planner->arena, LiveRange, 1);
	*buffer = (LiveRange){
		.shown = { instr, leaf, on_host ? 0 : hlo_shape_padded_bytes(shape),
		           instr->op == HLO_CONSTANT ? BUFFER_CONSTANT : BUFFER_TEMPORARY, instr },
		.first = sweep->now,
		.last = sweep->now,
		.parameter_leaf = FRESH_RESULT,
		.writable = instr->op != HLO_CONSTANT,
	};
	*sweep->end = buffer;
	sweep->end = &buffer->next;
	return buffer;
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
			LiveRange *buffer = leaves_of(sweep, operand)[leaf];
			buffer->last = sweep->now;
			buffer->shown.last_user = reader;
			buffer->handed_over = false;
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
allow_reuse_of_part(PlanSweep *sweep, const HloInstr *instr, int64_t operand, HloInts index)
{
	if (operand < 0 || operand >= instr->n_operands)
		return;
	size_t first = 0;
	const HloShape *part = hlo_shape_at(instr->operands[operand]->shape, index, &first);
	for (size_t i = 0; part && i < part->n_leaves; i++)
		leaves_of(sweep, instr->operands[operand])[first + i]->handed_over = true;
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
share_through_callee(PlanSweep *sweep, const HloInstr *instr, const HloInstr *root, const MemoryPlan *callee)
{
	g_autoptr(GArray) arguments = g_array_new(false, false, sizeof(LiveRange *));
	for (size_t i = 0; i < instr->n_operands; i++)
		g_array_append_vals(arguments, leaves_of(sweep, instr->operands[i]),
		                    (guint)instr->operands[i]->shape->n_leaves);
	for (size_t leaf = 0; leaf < MIN(root->shape->n_leaves, instr->shape->n_leaves); leaf++) {
		int64_t source = callee->results[leaf]->parameter_leaf;
		bool unchanged = instr->op == HLO_WHILE ? source == (int64_t)leaf : source != FRESH_RESULT;
		if (unchanged && source < arguments->len)
			leaves_of(sweep, instr)[leaf] = g_array_index(arguments, LiveRange *, source);
	}
}

/* The state that a loop changes moves into its body, unless the loop also reads that buffer unchanged. */
static void
allow_reuse_of_state(PlanSweep *sweep, const HloInstr *loop)
{
	allow_reuse_of_part(sweep, loop, 0, (HloInts){ 0 });
	for (size_t leaf = 0; leaf < loop->shape->n_leaves; leaf++)
		if (leaves_of(sweep, loop)[leaf])
			leaves_of(sweep, loop)[leaf]->handed_over = false;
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
			share_through_callee(sweep, instr, instr->called[i]->root, callee);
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

static bool
visit(PlanSweep *sweep, const HloInstr *instr, GError **error)
{
	Planner *planner = sweep->planner;
	size_t n_leaves = instr->shape->n_leaves;
	planner->n_leaves += n_leaves;
	for (size_t i = 0; instr->op != HLO_GET_TUPLE_ELEMENT && i < instr->n_operands; i++)
		planner->n_leaves += instr->operands[i]->shape->n_leaves;
	if (planner->n_leaves > MOST_LEAVES)
		return hlo_fail(
		    error, "the module makes and reads over %d arrays, too many to follow; :extract a part",
		    MOST_LEAVES);
	LiveRange **leaves = planner->leaves[instr->id] =
	    hlo_arena_new(planner->arena, LiveRange *, n_leaves);
	sweep->plan->points[sweep->now].instr = instr;
	if (hlo_interrupted(error) || !connect_leaves(sweep, instr, error))
		return false;
	for (size_t leaf = 0; leaf < n_leaves; leaf++)
		if (!leaves[leaf])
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
			leaves_of(sweep, parameter)[first + leaf]->writable = true;
	}
}

static void
settle_parameters(PlanSweep *sweep, const HloComputation *computation)
{
	int64_t n_seen = 0;
	for (size_t i = 0; i < computation->n_parameters; i++) {
		const HloInstr *parameter = computation->parameters[i];
		for (size_t leaf = 0; leaf < parameter->shape->n_leaves; leaf++) {
			LiveRange *buffer = leaves_of(sweep, parameter)[leaf];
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
	for (LiveRange *buffer = sweep->plan->buffers; buffer; buffer = buffer->next)
		if (buffer->shown.kind == BUFFER_PARAMETER && !buffer->writable)
			keep_to_end(sweep, buffer);
}

static void
settle_results(PlanSweep *sweep, const HloInstr *root)
{
	sweep->plan->results = leaves_of(sweep, root);
	for (size_t leaf = 0; leaf < root->shape->n_leaves; leaf++) {
		LiveRange *buffer = leaves_of(sweep, root)[leaf];
		keep_to_end(sweep, buffer);
		if (sweep->role == ROLE_LOOP_BODY && buffer->parameter_leaf == (int64_t)leaf)
			buffer->shown.bytes = 0;
		if (sweep->role == ROLE_ENTRY && buffer->shown.kind == BUFFER_TEMPORARY)
			buffer->shown.kind = BUFFER_OUTPUT;
	}
}

const MemoryPlan *
plan_of(Planner *planner, const HloComputation *computation, PlanRole role, GError **error)
{
	MemoryPlan **slot = &planner->plans[(size_t)computation->id * N_ROLES + role];
	if (*slot)
		return *slot;
	MemoryPlan *plan = *slot = hlo_arena_new(planner->arena, MemoryPlan, 1);
	plan->n_points = computation->n_instrs;
	plan->points = hlo_arena_new(planner->arena, SchedulePoint, plan->n_points);
	PlanSweep sweep = { .planner = planner, .plan = plan, .role = role, .end = &plan->buffers };
	HLO_EACH_INSTR (instr, computation) {
		if (!visit(&sweep, instr, error))
			return NULL;
		sweep.now++;
	}
	settle_parameters(&sweep, computation);
	settle_results(&sweep, computation->root);
	for (LiveRange *buffer = plan->buffers; buffer; buffer = buffer->next)
		buffer->last -= buffer->writable && buffer->handed_over;
	return plan_measure(plan, error) ? plan : NULL;
}
