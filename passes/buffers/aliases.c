/* One sweep in the order of a run gives each leaf its value, and notes each read. A loop first gets merged
 * values for all its state. Those that its body hands back untouched then prove to be the values that it
 * started with. Values that must share memory are tied as they are met, and become buffers at the end. */
#include "passes/buffers/aliases.h"

#include "ir/graph/flaw.h"
#include "ir/graph/label.h"
#include "ir/graph/query.h"
#include "passes/buffers/order.h"
#include "passes/buffers/sharing.h"

enum { MOST_ARRAYS = 1 << 23 };

typedef struct {
	AliasAnalysis *analysis;
	BufferValue ***leaves; /* by instruction id, for the call site that is being followed */
} AliasSweep;

static bool
enters_callees(const HloInstr *instr)
{
	return IS_ONE_OF(instr->op, HLO_CALL, HLO_WHILE, HLO_CONDITIONAL) && !hlo_instr_flaw(instr);
}

/* Calls that share callees at every level double at every level. */
static bool
count_points(const HloModule *module, uint32_t *n_points, GError **error)
{
	struct {
		int64_t points, arrays;
	} *totals = g_malloc0_n(hlo_module_computation_ids(module), sizeof *totals);
	HLO_EACH_COMPUTATION (computation, module) {
		int64_t points = computation->n_instrs, arrays = points;
		HLO_EACH_INSTR (instr, computation) {
			arrays += (int64_t)instr->shape->n_leaves - 1;
			for (size_t i = 0; instr->op != HLO_GET_TUPLE_ELEMENT && i < instr->n_operands; i++)
				arrays += (int64_t)instr->operands[i]->shape->n_leaves -
				          (instr->operands[i]->shape->n_leaves > 0);
			arrays += instr->shape->n_leaves == 0;
			for (size_t i = 0; i < instr->n_called && enters_callees(instr); i++) {
				points += totals[instr->called[i]->id].points;
				arrays += totals[instr->called[i]->id].arrays;
			}
		}
		totals[computation->id].points = MIN(points, MOST_ARRAYS + 1);
		totals[computation->id].arrays = MIN(arrays, MOST_ARRAYS + 1);
	}
	*n_points = (uint32_t)totals[module->entry->id].points;
	bool fits = totals[module->entry->id].arrays <= MOST_ARRAYS;
	g_free(totals);
	return fits ||
	       hlo_fail(
	           error,
	           "the module has over %d arrays at all its call sites, too many to follow; :extract a part",
	           MOST_ARRAYS);
}

static BufferValue *
tie_root(BufferValue *value)
{
	while (value->tied_to) {
		value->tied_to = value->tied_to->tied_to ? value->tied_to->tied_to : value->tied_to;
		value = value->tied_to;
	}
	return value;
}

static void
tie(BufferValue *a, BufferValue *b)
{
	if (a && b && tie_root(a) != tie_root(b))
		tie_root(b)->tied_to = tie_root(a);
}

static void
append_reads(BufferValue *value, BufferRead *first, BufferRead *last, const BufferRead *latest)
{
	if (!first)
		return;
	*(value->reads ? &value->last_read->next : &value->reads) = first;
	value->last_read = last;
	if (!value->latest_read || value->latest_read->at.time <= latest->at.time)
		value->latest_read = latest;
}

static void
append_places(BufferValue *value, BufferRead *first, BufferRead *last)
{
	if (!first)
		return;
	*(value->places ? &value->last_place->next_place : &value->places) = first;
	value->last_place = last;
}

static void
identify(BufferValue *value, BufferValue *with)
{
	with = value_resolved(with);
	if (!value || !with)
		return;
	append_reads(with, g_steal_pointer(&value->reads), value->last_read,
	             g_steal_pointer(&value->latest_read));
	append_places(with, g_steal_pointer(&value->places), value->last_place);
	with->held_until = MAX(with->held_until, value->held_until);
	value->same_as = with;
}

static BufferValue *
add_value(AliasSweep *sweep, HloLeaf at, RunPoint made, BufferValueKind kind)
{
	AliasAnalysis *analysis = sweep->analysis;
	const HloShape *shape = hlo_shape_leaf(at.instr->shape, at.leaf);
	if (!hlo_shape_is_array(shape))
		return NULL;
	BufferValue *value = hlo_arena_new(&analysis->arena, BufferValue, 1);
	*value = (BufferValue){ at, shape, made, kind, .number = analysis->values->len };
	g_ptr_array_add(analysis->values, value);
	return value;
}

/* Gives the instruction an array for its leaves. */
static BufferValue **
add_values(AliasSweep *sweep, const HloInstr *instr, RunPoint made, BufferValueKind kind)
{
	BufferValue **leaves = hlo_arena_new(&sweep->analysis->arena, BufferValue *, instr->shape->n_leaves);
	for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++)
		leaves[leaf] = add_value(sweep, (HloLeaf){ instr, leaf }, made, kind);
	return sweep->leaves[instr->id] = leaves;
}

/* NULL where the shapes do not fit. */
static BufferValue *
leaf_of(BufferValue *const *leaves, const HloInstr *instr, size_t leaf)
{
	return leaf < instr->shape->n_leaves ? value_resolved(leaves[leaf]) : NULL;
}

static BufferRead *
add_read(AliasSweep *sweep, BufferValue *value, RunPoint at, size_t operand, size_t leaf)
{
	if (!value)
		return NULL;
	BufferRead *read = hlo_arena_new(&sweep->analysis->arena, BufferRead, 1);
	*read = (BufferRead){ at, (uint32_t)operand, .leaf = (uint32_t)leaf };
	append_reads(value, read, read, read);
	return read;
}

static void
read_operands(AliasSweep *sweep, const HloInstr *of, RunPoint at)
{
	for (size_t i = 0; i < of->n_operands; i++)
		for (size_t leaf = 0; leaf < of->operands[i]->shape->n_leaves; leaf++)
			add_read(sweep, value_resolved(sweep->leaves[of->operands[i]->id][leaf]), at, i,
			         leaf);
}

/* A value is read where a merge takes it over, and from there on shares the merged one's buffer. */
static void
merge_into(AliasSweep *sweep, BufferValue *merged, BufferValue *value, RunPoint at, size_t leaf, bool changes)
{
	BufferRead *read = add_read(sweep, value_resolved(value), at, 0, leaf);
	if (read && changes) {
		read->needs_own_buffer = true;
		append_places(value_resolved(value), read, read);
	}
	tie(value, merged);
}

static RunPoint
next_point(const AliasSweep *sweep, const BufferFrame *frame, const HloInstr *instr, RunPointKind kind)
{
	return (RunPoint){ frame, instr, sweep->analysis->n_points - (kind == AT_END), kind };
}

static const BufferFrame *
add_frame(AliasSweep *sweep, const BufferFrame *outer, const HloInstr *caller,
          const HloComputation *computation)
{
	BufferFrame *frame = hlo_arena_new(&sweep->analysis->arena, BufferFrame, 1);
	*frame = (BufferFrame){ outer, caller, computation, outer ? outer->depth + 1 : 0,
		                outer && (outer->is_in_branch || caller->op == HLO_CONDITIONAL) };
	return frame;
}

/* What a callee left behind. */
typedef struct {
	BufferValue **parameter, **root;
	const HloInstr *root_instr;
	RunPoint end;
} CalleeRun;

static void sweep_frame(AliasSweep *sweep, const BufferFrame *frame);

/* `operands` are what its parameters get, or NULL for merged values. */
static CalleeRun
run_callee(AliasSweep *sweep, const BufferFrame *outer, const HloInstr *caller, size_t callee,
           HloInstr *const *operands, size_t n_operands)
{
	const HloComputation *computation = caller->called[callee];
	const BufferFrame *frame = add_frame(sweep, outer, caller, computation);
	for (size_t i = 0; i < computation->n_parameters; i++) {
		const HloInstr *parameter = computation->parameters[i];
		if (i < n_operands && operands[i]->shape->n_leaves == parameter->shape->n_leaves)
			sweep->leaves[parameter->id] = sweep->leaves[operands[i]->id];
		else
			add_values(sweep, parameter, next_point(sweep, frame, parameter, AT_START),
			           VALUE_MERGED);
	}
	sweep_frame(sweep, frame);
	return (CalleeRun){ computation->n_parameters ? sweep->leaves[computation->parameters[0]->id] : NULL,
		            sweep->leaves[computation->root->id], computation->root,
		            next_point(sweep, frame, computation->root, AT_END) };
}

static BufferValue *
parameter_leaf(const CalleeRun *run, size_t leaf)
{
	return run->parameter ? leaf_of(run->parameter, run->root_instr->computation->parameters[0], leaf)
	                      : NULL;
}

static void
sweep_loop(AliasSweep *sweep, const BufferFrame *frame, const HloInstr *loop)
{
	RunPoint entry = next_point(sweep, frame, loop, ON_ENTRY);
	CalleeRun test = run_callee(sweep, frame, loop, HLO_WHILE_CONDITION, NULL, 0),
	          body = run_callee(sweep, frame, loop, HLO_WHILE_BODY, NULL, 0);
	add_read(sweep, leaf_of(test.root, test.root_instr, 0), test.end, 0, 0);
	BufferValue **results =
	    add_values(sweep, loop, next_point(sweep, frame, loop, AT_INSTR), VALUE_MERGED);
	for (size_t leaf = 0; leaf < loop->shape->n_leaves; leaf++) {
		BufferValue *start = leaf_of(sweep->leaves[loop->operands[0]->id], loop->operands[0], leaf),
		            *next = leaf_of(body.root, body.root_instr, leaf);
		BufferValue *states[] = { parameter_leaf(&test, leaf), parameter_leaf(&body, leaf),
			                  results[leaf] };
		bool changes = !start || next != states[1];
		merge_into(sweep, results[leaf], start, entry, leaf, changes);
		merge_into(sweep, results[leaf], states[0], test.end, leaf, false);
		merge_into(sweep, results[leaf], next, body.end, leaf, changes);
		tie(results[leaf], states[1]);
		for (size_t i = 0; i < G_N_ELEMENTS(states) && !changes; i++)
			identify(states[i], start);
	}
}

static void
hold_operands(AliasSweep *sweep, const HloInstr *caller)
{
	for (size_t i = 0; i < caller->n_operands; i++) {
		for (size_t leaf = 0; leaf < caller->operands[i]->shape->n_leaves; leaf++) {
			BufferValue *value = value_resolved(sweep->leaves[caller->operands[i]->id][leaf]);
			if (value)
				value->held_until = sweep->analysis->n_points - 1;
		}
	}
}

static void
sweep_conditional(AliasSweep *sweep, const BufferFrame *frame, const HloInstr *instr)
{
	add_read(sweep, leaf_of(sweep->leaves[instr->operands[0]->id], instr->operands[0], 0),
	         next_point(sweep, frame, instr, ON_ENTRY), 0, 0);
	g_autofree CalleeRun *branches = g_new(CalleeRun, instr->n_called);
	for (size_t k = 0; k < instr->n_called; k++)
		branches[k] =
		    run_callee(sweep, frame, instr, k, instr->operands + MIN(k + 1, instr->n_operands),
		               k + 1 < instr->n_operands);
	hold_operands(sweep, instr);
	BufferValue **results =
	    add_values(sweep, instr, next_point(sweep, frame, instr, AT_INSTR), VALUE_MERGED);
	for (size_t leaf = 0; leaf < instr->shape->n_leaves && instr->n_called; leaf++) {
		BufferValue *first = leaf_of(branches[0].root, branches[0].root_instr, leaf);
		bool differ = !first || instr->n_called == 1;
		for (size_t k = 1; k < instr->n_called; k++)
			differ |= leaf_of(branches[k].root, branches[k].root_instr, leaf) != first;
		for (size_t k = 0; k < instr->n_called; k++)
			merge_into(sweep, results[leaf],
			           leaf_of(branches[k].root, branches[k].root_instr, leaf), branches[k].end,
			           leaf, differ);
		if (!differ)
			identify(results[leaf], first);
	}
}

static void
sweep_call(AliasSweep *sweep, const BufferFrame *frame, const HloInstr *call)
{
	CalleeRun run = run_callee(sweep, frame, call, 0, call->operands, call->n_operands);
	if (run.root_instr->shape->n_leaves == call->shape->n_leaves)
		sweep->leaves[call->id] = run.root;
	else
		add_values(sweep, call, next_point(sweep, frame, call, AT_INSTR), VALUE_WRITTEN);
}

/* It has its first operand's leaves, as far as those go. */
static bool
renames_operand(const HloInstr *instr)
{
	if (instr->op == HLO_CUSTOM_CALL)
		return instr->n_operands == 1 &&
		       (hlo_instr_is_custom_call(instr, "Sharding") ||
		        hlo_instr_is_custom_call(instr, "xla.sdy.FuncResultSharding"));
	return IS_ONE_OF(instr->op, HLO_BITCAST, HLO_ASYNC_UPDATE) ||
	       (instr->op == HLO_COPY && hlo_shape_is_tuple(instr->shape));
}

static void
sweep_operation(AliasSweep *sweep, RunPoint now)
{
	const HloInstr *instr = now.instr;
	bool renames = renames_operand(instr),
	     is_done = hlo_op_passes_leaves_on(instr->op) && instr->n_operands &&
	               hlo_instr_is_first_half(instr->operands[0]) &&
	               !IS_ONE_OF(instr->op, HLO_TUPLE, HLO_GET_TUPLE_ELEMENT);
	if (is_done || !(renames || hlo_op_passes_leaves_on(instr->op)))
		read_operands(sweep, instr, now);
	BufferValue **leaves = hlo_arena_new(&sweep->analysis->arena, BufferValue *, instr->shape->n_leaves);
	for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++) {
		HloLeaf source = renames ? (HloLeaf){ instr->operands[0], leaf }
		                         : hlo_leaf_aliased((HloLeaf){ instr, leaf });
		leaves[leaf] = source.instr && source.leaf < source.instr->shape->n_leaves
		                   ? sweep->leaves[source.instr->id][source.leaf]
		                   : add_value(sweep, (HloLeaf){ instr, leaf }, now,
		                               instr->op == HLO_CONSTANT ? VALUE_CONSTANT : VALUE_WRITTEN);
	}
	sweep->leaves[instr->id] = leaves;
	g_autoptr(GArray) pairs = in_place_pairs(instr);
	for (guint i = 0; pairs && i < pairs->len; i++) {
		InPlacePair pair = g_array_index(pairs, InPlacePair, i);
		tie(sweep->leaves[instr->operands[pair.operand]->id][pair.operand_leaf], leaves[pair.leaf]);
	}
	const HloInstr *copied = copied_operand(instr);
	BufferValue *copy = copied ? leaf_of(leaves, instr, 0) : NULL;
	if (copy && copy->at.instr == instr) {
		copy->source = sweep->leaves[copied->id][0];
		copy->next_instance = sweep->analysis->last_made[instr->id];
		sweep->analysis->last_made[instr->id] = copy;
	}
	for (size_t leaf = 0; instr->op == HLO_FUSION && leaf < instr->shape->n_leaves; leaf++) {
		HloLeaf source = leaves[leaf] ? fused_copy_source((HloLeaf){ instr, leaf }) : (HloLeaf){ 0 };
		if (source.instr)
			leaves[leaf]->source = sweep->leaves[source.instr->id][source.leaf];
	}
}

static void
sweep_frame(AliasSweep *sweep, const BufferFrame *frame)
{
	AliasAnalysis *analysis = sweep->analysis;
	HLO_EACH_INSTR (instr, frame->computation) {
		if (enters_callees(instr))
			(instr->op == HLO_WHILE  ? sweep_loop
			 : instr->op == HLO_CALL ? sweep_call
			                         : sweep_conditional)(sweep, frame, instr);
		else if (instr->op != HLO_PARAMETER)
			sweep_operation(sweep, next_point(sweep, frame, instr, AT_INSTR));
		RunPoint now = next_point(sweep, frame, instr, AT_INSTR);
		analysis->points[analysis->n_points++] = now;
		if (!analysis->first_leaves[instr->id])
			analysis->first_leaves[instr->id] = sweep->leaves[instr->id];
	}
}

static void
tie_donated(AliasAnalysis *analysis, GHashTable *untied_shapes, GArray *untied)
{
	const HloComputation *entry = analysis->module->entry;
	const HloAttr *header = hlo_attrs_find(analysis->module->attrs, HLO_ATTR_INPUT_OUTPUT_ALIAS);
	for (size_t i = 0; header && i < header->aliases.n; i++) {
		const HloAlias *alias = &header->aliases.at[i];
		const HloInstr *parameter = alias->operand >= 0 && alias->operand < entry->n_parameters
		                                ? entry->parameters[alias->operand]
		                                : NULL;
		size_t first = 0, output = 0;
		const HloShape *given =
		                   parameter ? hlo_shape_at(parameter->shape, alias->index, &first) : NULL,
		               *part = hlo_shape_at(entry->root->shape, alias->output, &output);
		for (size_t k = 0; given && part && k < MIN(given->n_leaves, part->n_leaves); k++) {
			BufferValue *argument = aliases_value_at(analysis, (HloLeaf){ parameter, first + k });
			if (!argument)
				continue;
			if (untied_shapes && g_hash_table_contains(untied_shapes, argument->shape->plain)) {
				g_array_append_val(untied, argument->at);
				continue;
			}
			argument->is_donated = true;
			analysis->donors->pdata[output + k] = argument;
			tie(argument, analysis->outputs[output + k]);
		}
	}
}

static void
gather_buffers(AliasAnalysis *analysis)
{
	for (guint i = 0; i < analysis->values->len; i++) {
		BufferValue *value = analysis->values->pdata[i], *root = tie_root(value);
		root->buffer = root->buffer ? root->buffer : hlo_arena_new(&analysis->arena, SharedBuffer, 1);
		value->buffer = root->buffer;
		value->buffer->capacity += !value->same_as;
	}
	for (guint i = 0; i < analysis->values->len; i++) {
		BufferValue *value = analysis->values->pdata[i];
		SharedBuffer *buffer = value->buffer;
		if (value->same_as)
			continue;
		buffer->values = buffer->values
		                     ? buffer->values
		                     : hlo_arena_new(&analysis->arena, BufferValue *, buffer->capacity);
		buffer->values[buffer->n_values++] = value;
		buffer->read_only =
		    !buffer->read_only && value_is_read_only(value) ? value : buffer->read_only;
	}
	for (size_t leaf = 0; leaf < analysis->module->entry->root->shape->n_leaves; leaf++)
		if (analysis->outputs[leaf])
			value_resolved(analysis->outputs[leaf])->buffer->n_outputs++;
}

AliasAnalysis *
aliases_new(const HloModule *module, GError **error)
{
	return aliases_new_untying(module, NULL, NULL, error);
}

AliasAnalysis *
aliases_new_untying(const HloModule *module, GHashTable *shapes, GArray *untied, GError **error)
{
	uint32_t n_points;
	if (!count_points(module, &n_points, error))
		return NULL;
	const HloComputation *entry = module->entry;
	g_autoptr(AliasAnalysis) analysis = g_new(AliasAnalysis, 1);
	*analysis = (AliasAnalysis){ module,
		                     g_ptr_array_new(),
		                     g_new(RunPoint, n_points),
		                     .donors = g_ptr_array_new(),
		                     .first_leaves = g_new0(BufferValue **, hlo_module_instr_ids(module)),
		                     .last_made = g_new0(BufferValue *, hlo_module_instr_ids(module)),
		                     .order = order_new(module) };
	g_ptr_array_set_size(analysis->donors, (int)entry->root->shape->n_leaves);
	g_autofree BufferValue ***leaves = g_new0(BufferValue **, hlo_module_instr_ids(module));
	AliasSweep sweep = { analysis, leaves };
	const BufferFrame *frame = add_frame(&sweep, NULL, NULL, entry);
	for (size_t i = 0; i < entry->n_parameters; i++)
		add_values(&sweep, entry->parameters[i],
		           next_point(&sweep, frame, entry->parameters[i], AT_START), VALUE_ARGUMENT);
	sweep_frame(&sweep, frame);
	analysis->outputs = leaves[entry->root->id];
	for (size_t leaf = 0; leaf < entry->root->shape->n_leaves; leaf++)
		merge_into(&sweep, NULL, analysis->outputs[leaf],
		           next_point(&sweep, frame, entry->root, AT_END), leaf, true);
	tie_donated(analysis, shapes, untied);
	gather_buffers(analysis);
	return hlo_interrupted(error) ? NULL : g_steal_pointer(&analysis);
}

void
aliases_free(AliasAnalysis *analysis)
{
	g_ptr_array_unref(analysis->values);
	g_free(analysis->points);
	g_ptr_array_unref(analysis->donors);
	g_free(analysis->first_leaves);
	g_free(analysis->last_made);
	order_free(analysis->order);
	hlo_arena_clear(&analysis->arena);
	g_free(analysis);
}

BufferValue *
aliases_value_at(const AliasAnalysis *analysis, HloLeaf leaf)
{
	BufferValue **leaves = analysis->first_leaves[leaf.instr->id];
	return leaves ? leaf_of(leaves, leaf.instr, leaf.leaf) : NULL;
}

bool
aliases_merges(const AliasAnalysis *analysis, HloLeaf leaf)
{
	const BufferValue *value = aliases_value_at(analysis, leaf);
	return value && value->kind == VALUE_MERGED && value->at.instr == leaf.instr;
}

BufferValue *
aliases_copy_of(const AliasAnalysis *analysis, const HloInstr *instr)
{
	return analysis->last_made[instr->id];
}

const char *
value_label(const BufferValue *value)
{
	return hlo_leaf_label(value->at.instr, value->at.leaf);
}

int
values_by_number(const void *left, const void *right)
{
	const BufferValue *a = *(BufferValue *const *)left, *b = *(BufferValue *const *)right;
	return (a->number > b->number) - (a->number < b->number);
}

uint32_t
buffer_position(const SharedBuffer *buffer, uint32_t number)
{
	uint32_t low = 0, high = buffer->n_values;
	while (low < high) {
		uint32_t middle = (low + high) / 2;
		if (buffer->values[middle]->number < number)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* The larger takes in the smaller, merging from the back. */
static void
join_buffers(AliasAnalysis *analysis, SharedBuffer *a, SharedBuffer *b)
{
	if (a == b)
		return;
	SharedBuffer *large = a->n_values >= b->n_values ? a : b, *small = large == a ? b : a;
	uint32_t total = large->n_values + small->n_values, kept = large->n_values;
	if (total > large->capacity) {
		large->capacity = 2 * total;
		large->values = memcpy(hlo_arena_new(&analysis->arena, BufferValue *, large->capacity),
		                       large->values, kept * sizeof *large->values);
	}
	for (uint32_t i = small->n_values; i-- > 0;) {
		BufferValue *value = small->values[i];
		uint32_t place =
		    buffer_position(&(SharedBuffer){ large->values, .n_values = kept }, value->number);
		memmove(large->values + place + i + 1, large->values + place,
		        (kept - place) * sizeof *large->values);
		large->values[place + i] = value;
		value->buffer = large;
		kept = place;
	}
	large->n_values = total;
	large->n_outputs += small->n_outputs;
	large->read_only = large->read_only ? large->read_only : small->read_only;
}

void
aliases_remove_copy(AliasAnalysis *analysis, BufferValue *copy)
{
	BufferValue *source = value_resolved(copy->source);
	SharedBuffer *buffer = copy->buffer;
	uint32_t place = buffer_position(buffer, copy->number);
	memmove(buffer->values + place, buffer->values + place + 1,
	        (--buffer->n_values - place) * sizeof *buffer->values);
	order_drop_copy(analysis->order, copy->at.instr);
	identify(copy, source);
	join_buffers(analysis, source->buffer, buffer);
}

void
aliases_donate(AliasAnalysis *analysis, BufferValue *argument, size_t output)
{
	SharedBuffer *buffer = argument->buffer;
	argument->is_donated = true;
	analysis->donors->pdata[output] = argument;
	buffer->read_only = NULL;
	for (uint32_t i = 0; i < buffer->n_values && !buffer->read_only; i++)
		buffer->read_only = value_is_read_only(buffer->values[i]) ? buffer->values[i] : NULL;
	join_buffers(analysis, buffer, value_resolved(analysis->outputs[output])->buffer);
}

bool
aliases_read_stands(const AliasAnalysis *analysis, const BufferRead *read)
{
	return read->at.kind != AT_INSTR || !order_has_dropped(analysis->order, read->at.instr);
}
