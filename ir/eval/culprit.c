#include "ir/eval/culprit.h"

#include "ir/eval/compare.h"

enum { BYTES_OF_AN_ENTRY = 128 };

typedef struct {
	HloDevices devices;
	GHashTable
	    *values; /* for an instruction of `before` on a device, a GQueue of what it gave each time */
	int64_t room;
	double tolerance;
	HloCounterpart counterpart;
	void *data;

	/* Devices take turns, so "first" goes by how far a device had come. */
	size_t *progress, culprit_progress;
	const HloInstr *culprit;
	char *how;
} Hunt;

static void
free_values(void *queue)
{
	g_queue_free_full(queue, (GDestroyNotify)hlo_value_unref);
}

static void *
key_of(const Hunt *hunt, const HloInstr *instr, size_t device)
{
	return GSIZE_TO_POINTER(instr->id * hlo_devices_total(&hunt->devices) + device);
}

static bool
keep_value(const HloEvalEvent *event, void *data)
{
	Hunt *hunt = data;
	void *key = key_of(hunt, event->instr, event->device);
	if (!g_hash_table_contains(hunt->values, key))
		g_hash_table_insert(hunt->values, key, g_queue_new());
	g_queue_push_tail(g_hash_table_lookup(hunt->values, key), hlo_value_ref(event->value));
	hunt->room -=
	    BYTES_OF_AN_ENTRY + (hlo_shape_is_array(event->value->shape) ? event->value->shape->bytes : 0);
	return hunt->room > 0;
}

static bool
compare_value(const HloEvalEvent *event, void *data)
{
	Hunt *hunt = data;
	size_t progress = hunt->progress[event->device]++;
	if (hunt->culprit && progress >= hunt->culprit_progress)
		return true;
	const HloInstr *was = hunt->counterpart(event->instr, hunt->data);
	GQueue *values = was ? g_hash_table_lookup(hunt->values, key_of(hunt, was, event->device)) : NULL;
	g_autoptr(HloValue) expected = values ? g_queue_pop_head(values) : NULL;
	if (!expected || !hlo_shape_compatible(was->shape, event->instr->shape))
		return true;
	g_autofree char *how = hlo_values_differ(expected, event->value, hunt->tolerance);
	if (how) {
		g_autofree char *where = hlo_device_phrase(&hunt->devices, event->device);
		g_free(hunt->how);
		hunt->how = g_strconcat(how, where, NULL);
		hunt->culprit = event->instr;
		hunt->culprit_progress = progress;
	}
	return true;
}

static void
watch(const HloModule *module, HloEvalOptions options, bool (*observe)(const HloEvalEvent *, void *),
      Hunt *hunt)
{
	options.observe = observe;
	options.data = hunt;
	HloEvaluation *evaluation = hlo_evaluate(module, &options, NULL);
	if (evaluation)
		hlo_evaluation_free(evaluation);
}

const HloInstr *
hlo_find_culprit(const HloModule *before, const HloModule *after, HloEvalOptions options,
                 HloCounterpart counterpart, void *data, double tolerance, char **how)
{
	g_autoptr(GHashTable) values = g_hash_table_new_full(NULL, NULL, NULL, free_values);
	Hunt hunt = { .values = values,
		      .room = options.budget.bytes ? options.budget.bytes : HLO_DEFAULT_EVAL_BYTES,
		      .tolerance = tolerance,
		      .counterpart = counterpart,
		      .data = data };
	if (!hlo_module_devices(before, options.replicas, options.partitions, &hunt.devices, NULL))
		return NULL;
	g_autofree size_t *progress = g_new0(size_t, hlo_devices_total(&hunt.devices));
	hunt.progress = progress;
	watch(before, options, keep_value, &hunt);
	if (hunt.room > 0)
		watch(after, options, compare_value, &hunt);
	*how = hunt.how;
	return hunt.culprit;
}
