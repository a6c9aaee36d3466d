/* Data that goes from one device to one other, or to the host: collective-permute, send, recv and outfeed. */
#include "ir/eval/machine/machine.h"
#include "ir/eval/machine/passed_over.h"
#include "ir/text/read.h"

typedef struct {
	int64_t source, target, channel, is_permute;
} TransferKey;

/* What is under way between two devices on one channel, oldest first. */
typedef struct {
	TransferKey key;
	GQueue values;
	const HloInstr *sender;
	int64_t open_receives; /* begun, and not yet used by a send-done */
} TransferQueue;

static void
queue_free(void *data)
{
	TransferQueue *queue = data;
	g_queue_clear_full(&queue->values, (GDestroyNotify)hlo_value_unref);
	g_free(queue);
}

GHashTable *
transfers_new(void)
{
	return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, queue_free);
}

static gboolean
holds_values(G_GNUC_UNUSED void *key, void *queue, G_GNUC_UNUSED void *data)
{
	return ((TransferQueue *)queue)->values.length > 0;
}

bool
transfers_check_delivered(const EvalMachine *machine, GError **error)
{
	const TransferQueue *queue = g_hash_table_find(machine->queues, holds_values, NULL);
	if (!queue)
		return true;
	g_autoptr(GString) text = g_string_new("deadlock: ");
	hlo_device_append(text, &machine->counts, (size_t)queue->key.source);
	g_string_append_printf(text, " sends at %%%s, but ", queue->sender->name);
	hlo_device_append(text, &machine->counts, (size_t)queue->key.target);
	return hlo_fail(error, "%s finishes without receiving it", text->str);
}

static TransferQueue *
queue_between(EvalMachine *machine, const HloInstr *instr, int64_t source, int64_t target)
{
	TransferKey key = { source, target, hlo_instr_int(instr, HLO_ATTR_CHANNEL_ID, -1),
		            hlo_op_is(instr->op, HLO_OP_COLLECTIVE) };
	g_autoptr(GBytes) bytes = g_bytes_new(&key, sizeof key);
	TransferQueue *queue = g_hash_table_lookup(machine->queues, bytes);
	if (!queue) {
		queue = g_memdup2(&(TransferQueue){ .key = key }, sizeof *queue);
		g_hash_table_insert(machine->queues, g_steal_pointer(&bytes), queue);
	}
	return queue;
}

static void
post(EvalMachine *machine, const HloInstr *instr, int64_t source, int64_t target, HloValue *value)
{
	TransferQueue *queue = queue_between(machine, instr, source, target);
	queue->sender = instr;
	g_queue_push_tail(&queue->values, hlo_value_ref(value));
}

/* A device without a source gets zeros. */
static EvalOutcome
receive(EvalMachine *machine, const EvalDevice *device, int64_t source, const HloShape *shape,
        HloValue **value, GError **error)
{
	const HloInstr *instr = frame_instr(device->top);
	if (source == HLO_NO_DEVICE) {
		*value = hlo_value_zeros(shape);
		return STEP_DONE;
	}
	TransferQueue *queue = queue_between(machine, instr, source, (int64_t)device->number);
	const HloValue *next = g_queue_peek_head(&queue->values);
	if (!next)
		return STEP_PENDING;
	if (next->shape != shape->plain && !shape->dynamic) {
		hlo_set_error(
		    error,
		    "%%%s expects %s, but the next thing sent to it is %s; check the order of the transfers",
		    instr->name, hlo_shape_text(shape->plain), hlo_shape_text(next->shape));
		return STEP_FAILED;
	}
	*value = g_queue_pop_head(&queue->values);
	return STEP_DONE;
}

EvalOutcome
step_permute(EvalMachine *machine, EvalDevice *device, GError **error)
{
	EvalFrame *frame = device->top;
	const HloInstr *instr = frame_instr(frame);
	if (hlo_instr_attr(instr, HLO_ATTR_SLICE_SIZE_LISTS))
		return step_decline(instr, error, "hlosh has no permute of slices in place");
	const HloDeviceSets *sets = hlo_sets_cache_get(machine->sets, instr, error);
	if (!sets)
		return STEP_FAILED;
	bool starts = instr->op == HLO_COLLECTIVE_PERMUTE_START;
	const HloShape *shape = starts ? instr->shape->elements[1] : instr->shape;
	if (!frame->posted) {
		g_autoptr(HloValue) sent = frame_packed_operands(frame, shape);
		for (size_t target = 0; target < sets->n_devices; target++)
			if (sets->source[target] == (int64_t)device->number)
				post(machine, instr, (int64_t)device->number, (int64_t)target, sent);
		frame->posted = true;
	}
	HloValue *value;
	EvalOutcome outcome = receive(machine, device, sets->source[device->number], shape, &value, error);
	if (outcome == STEP_DONE)
		frame->answer = starts ? frame_in_flight(frame, value) : value;
	return outcome;
}

/* The device that a send goes to or a recv comes from, or HLO_NO_DEVICE. */
static bool
find_peer(const EvalMachine *machine, const EvalDevice *device, int64_t *peer, GError **error)
{
	const HloInstr *instr = frame_instr(device->top);
	const char *text = hlo_instr_frontend_attribute(instr, "_xla_send_recv_source_target_pairs");
	const HloAttr *attr = text ? hlo_read_attr(HLO_ATTR_SOURCE_TARGET_PAIRS, text, NULL) : NULL;
	*peer = (int64_t)device->number;
	if (!attr)
		return (!text && machine->n_devices == 1) ||
		       kernel_refuse(instr, error, "no _xla_send_recv_source_target_pairs name its peers");

	int64_t n_partitions = machine->counts.partitions.n;
	bool partitions = hlo_instr_int(instr, HLO_ATTR_CHANNEL_ID, 0) > 0 && n_partitions > 1;
	int64_t stride = partitions ? 1 : n_partitions,
	        count = partitions ? n_partitions : machine->counts.replicas.n;
	int64_t own = (int64_t)device->number / stride % count;
	size_t side = instr->op == HLO_SEND ? 0 : 1;
	*peer = HLO_NO_DEVICE;
	for (size_t pair = 0; pair < attr->groups->n_groups; pair++) {
		int64_t other = hlo_groups_size(attr->groups, pair) == 2
		                    ? hlo_groups_member(attr->groups, pair, 1 - side)
		                    : -1;
		if (other < 0 || other >= count)
			return kernel_refuse(instr, error,
			                     "its pairs do not suit %" PRId64
			                     " device%s; :set replicas or partitions",
			                     count, count == 1 ? "" : "s");
		if (hlo_groups_member(attr->groups, pair, side) == own)
			*peer = (int64_t)device->number + (other - own) * stride;
	}
	return true;
}

/* The context tells the second half who the peer is, since it may lie in another iteration of a loop.
 * Zero stands for none. */
static EvalOutcome
begin_transfer(EvalMachine *machine, EvalDevice *device, GError **error)
{
	EvalFrame *frame = device->top;
	const HloInstr *instr = frame_instr(frame);
	bool to_host = instr->op == HLO_OUTFEED || hlo_instr_flag(instr, HLO_ATTR_IS_HOST_TRANSFER);
	int64_t peer = HLO_NO_DEVICE, own = (int64_t)device->number;
	frame->answer = hlo_value_zeros(instr->shape);
	if (hlo_instr_is_passed_over(instr))
		return STEP_DONE;
	if (to_host && instr->op == HLO_RECV)
		return step_decline(instr, error, "its data comes from the host");
	if (to_host)
		g_ptr_array_add(device->outputs, hlo_value_ref(frame_operands(frame)[0]));
	else if (!find_peer(machine, device, &peer, error))
		return STEP_FAILED;
	if (peer == HLO_NO_DEVICE)
		return STEP_DONE;
	HloValue *context = frame->answer->elements[1];
	hlo_element_set_int(context->shape->type, context->data, 0, peer + 1);
	if (instr->op == HLO_SEND)
		post(machine, instr, own, peer, frame_operands(frame)[0]);
	else
		queue_between(machine, instr, peer, own)->open_receives++;
	return STEP_DONE;
}

EvalOutcome
step_transfer(EvalMachine *machine, EvalDevice *device, GError **error)
{
	EvalFrame *frame = device->top;
	const HloInstr *instr = frame_instr(frame);
	if (instr->op != HLO_SEND_DONE && instr->op != HLO_RECV_DONE)
		return begin_transfer(machine, device, error);

	const HloValue *begun = frame_operands(frame)[0];
	if (begun->shape->n_elements != 3 || !hlo_shape_is_scalar(begun->shape->elements[1]) ||
	    (uint64_t)value_index(begun->elements[1], 0) > machine->n_devices)
		return step_decline(instr, error, "its operand is no transfer that has begun");
	int64_t peer = value_index(begun->elements[1], 0) - 1;
	if (instr->op == HLO_RECV_DONE) {
		g_autoptr(HloValue) data = NULL;
		EvalOutcome outcome = receive(machine, device, peer, instr->shape->elements[0], &data, error);
		if (outcome == STEP_DONE)
			frame->answer =
			    value_packed(instr->shape, (HloValue *[]){ data, begun->elements[2] });
		return outcome;
	}
	if (peer != HLO_NO_DEVICE) {
		TransferQueue *queue = queue_between(machine, instr, (int64_t)device->number, peer);
		if (queue->open_receives == 0)
			return STEP_PENDING;
		queue->open_receives--;
	}
	frame->answer = hlo_value_zeros(instr->shape);
	return STEP_DONE;
}
