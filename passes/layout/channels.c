/* All ends of a channel have one layout. Round 0 records it in a table. In round 1 the table locks every
 * end, so no end has to be corrected afterwards. */
#include "ir/graph/layout_rules.h"
#include "ir/text/read.h"
#include "passes/layout/inputs.h"
#include "passes/layout/solver.h"

static bool
is_spmd(const LayoutSolver *s)
{
	return hlo_module_partition_count(s->module) > 1;
}

/* Every device runs each all-reduce of an SPMD module, so two of them never talk to each other. */
bool
channel_binds(const LayoutSolver *s, const HloInstr *instr)
{
	return hlo_instr_is_channel_end(instr) && (hlo_instr_is_transfer(instr) || !is_spmd(s));
}

static Channel *
add_channel(LayoutSolver *s, Channel channel)
{
	HloArena *arena = &rewrite_trace(s->rw)->arena;
	channel.steps = hlo_arena_new(arena, StepNumber, channel.shape->n_leaves);
	Channel *kept = hlo_arena_copy(arena, &channel, sizeof channel);
	g_hash_table_insert(s->record->channels[kept->is_transfer], &kept->id, kept);
	return kept;
}

bool
read_channel_table(LayoutSolver *s, GError **error)
{
	const char *text = rewrite_input(s->rw, LAYOUT_CHANNELS);
	json_auto_t *table = text ? json_loads(text, 0, NULL) : NULL;
	for (size_t i = 0; i < json_array_size(table); i++) {
		json_int_t id;
		int transfer;
		const char *shape, *origin;
		if (json_unpack(json_array_get(table, i), "{sI sb ss ss}", "channel", &id, "transfer",
		                &transfer, "shape", &shape, "origin", &origin) != 0)
			return hlo_fail(error, "the stored channel table is damaged; run the pass anew");
		Channel channel = { .id = id,
			            .is_transfer = transfer,
			            .shape = hlo_read_shape(shape, error) };
		if (!channel.shape)
			return false;
		channel.origin = hlo_arena_string(&rewrite_trace(s->rw)->arena, hlo_text(origin));
		if (!g_hash_table_contains(s->record->channels[channel.is_transfer], &channel.id))
			add_channel(s, channel);
	}
	return true;
}

/* Within a module only the orders must carry over; between modules the dimensions must match too. */
static bool
can_carry(const Channel *channel, const HloShape *payload)
{
	if (!channel->origin && !has_ordered_leaf(payload) && !has_ordered_leaf(channel->shape))
		return true;
	if (channel->shape->n_leaves != payload->n_leaves)
		return false;
	for (size_t leaf = 0; leaf < payload->n_leaves; leaf++) {
		const HloShape *a = hlo_shape_leaf(channel->shape, leaf), *b = hlo_shape_leaf(payload, leaf);
		if (channel->origin ? a->dims != b->dims : a->rank != b->rank)
			return false;
	}
	return true;
}

static void
report_misfit(LayoutSolver *s, const Channel *channel, const HloInstr *end)
{
	if (s->failure || is_spmd(s))
		return;
	hlo_set_error(&s->failure,
	              "channel %" PRId64 " carries %s at %s%s, but %s at %%%s of %s; give them "
	              "different channel ids",
	              channel->id, hlo_shape_text(channel->shape->plain), channel->origin ? "" : "%",
	              channel->origin ? channel->origin : channel->decider->name,
	              hlo_shape_text(hlo_channel_payload(end)->plain), end->name, s->module->name);
}

static void
lock_leaf(LayoutSolver *s, HloInstr *end, uint32_t leaf, LayoutRequest request)
{
	LogicalBuffer *buffer = buffer_behind(s->buffers, end, leaf);
	const Constraint *held = &buffer->constraint;
	bool is_constrained = hlo_instr_flag(end, HLO_ATTR_CONSTRAIN_LAYOUT);
	if (is_constrained && held->layout && held->layout->bare != request.layout->bare) {
		solver_clash(s, held->step, solver_mention(s, place_of_buffer(buffer), request, 0));
		return;
	}
	constrain_buffer(s, buffer, request);
	if (!hlo_instr_is_transfer(end) && leaf < end->n_operands &&
	    end->operands[leaf]->shape->rank == request.layout->rank)
		constrain_operand(s, place_of_operand(end, leaf), request);
}

void
constrain_channel_end(LayoutSolver *s, HloInstr *end)
{
	const Channel *channel = channel_binds(s, end) ? layout_channel(s->record, end) : NULL;
	if (!channel)
		return;
	if (!can_carry(channel, hlo_channel_payload(end))) {
		report_misfit(s, channel, end);
		return;
	}
	for (uint32_t leaf = 0; leaf < channel->shape->n_leaves; leaf++) {
		const HloShape *carried = hlo_shape_leaf(channel->shape, leaf);
		if (!is_ordered(carried))
			continue;
		LayoutRequest request = { .layout = carried->layout, .mandatory = true, .locked = true };
		if (!channel->steps[leaf]) {
			request.rule = RULE_OTHER_MODULE;
			request.note = solver_note(s, "%s", channel->origin);
			channel->steps[leaf] =
			    solver_mention(s, (LayoutPlace){ end, AT_CHANNEL, leaf }, request, 0);
		}
		request.rule = RULE_CHANNEL;
		request.note = solver_note(s, "%" PRId64, channel->id);
		request.cause = channel->steps[leaf];
		lock_leaf(s, end, leaf, request);
	}
}

/* Enters the layouts that an end has now, unless its channel has an entry or a leaf is undecided. */
void
decide_channel(LayoutSolver *s, HloInstr *end)
{
	if (!channel_binds(s, end) || layout_channel(s->record, end))
		return;
	const HloShape *payload = hlo_channel_payload(end);
	Constraint *leaves = layouts_of_shape(s, payload->plain);
	for (size_t leaf = 0; leaf < payload->n_leaves; leaf++) {
		const LogicalBuffer *buffer = buffer_behind(s->buffers, end, leaf);
		if (!is_ordered(buffer->shape))
			continue;
		if (!buffer->constraint.layout)
			return;
		leaves[leaf] = buffer->constraint;
	}
	Channel *channel = add_channel(s, (Channel){ .id = hlo_instr_int(end, HLO_ATTR_CHANNEL_ID, 0),
	                                             .is_transfer = hlo_instr_is_transfer(end),
	                                             .shape = shape_with_layouts(payload, leaves),
	                                             .decider = end });
	for (uint32_t leaf = 0; leaf < payload->n_leaves; leaf++)
		if (leaves[leaf].step)
			channel->steps[leaf] =
			    solver_mention(s, (LayoutPlace){ end, AT_CHANNEL, leaf },
			                   (LayoutRequest){ .layout = leaves[leaf].layout,
			                                    .rule = RULE_DECIDES_CHANNEL,
			                                    .cause = leaves[leaf].step,
			                                    .note = solver_note(s, "%" PRId64, channel->id) },
			                   0);
}

void
record_channels(LayoutSolver *s, const LayoutScope *scope, bool sends_too)
{
	for (size_t i = 0; scope->has_channels && i < scope->orders.n; i++)
		if (sends_too || scope->orders.post[i]->op != HLO_SEND)
			decide_channel(s, scope->orders.post[i]);
}
