/* One run of a module, with what it gave and samples of the values that it computed on the way. */
#include "ir/eval/check/checker.h"

#include "ir/eval/values/random.h"

enum { FIRST_RUNS_SAMPLED = 8, BYTES_FOR_SAMPLES = 256 << 20, BYTES_OF_A_SAMPLE = 256 };

size_t
sample_position(const ValueSample *sample, size_t element)
{
	/* The offset varies, or a stride that equals a row's length would see one column alone. */
	size_t stride = (size_t)(sample->shape->count / sample->elements->shape->count);
	return element * stride + hlo_random_branch(0, element) % stride;
}

static ValueSample
sample_of(HloValue *array, size_t most, size_t time)
{
	const HloShape *shape = array->shape;
	ValueSample sample = { NULL, shape, hlo_hash_bytes(array->data, (size_t)shape->bytes), time };
	int64_t count = (int64_t)most;
	/* A copy, since to hold the array itself would keep the next instruction from updating it in place.
	 */
	if (shape->count <= count) {
		sample.elements = hlo_value_clone(array);
		return sample;
	}
	sample.elements = hlo_value_new(hlo_shape_array(shape->type, (HloInts){ &count, 1 }));
	for (size_t i = 0; i < most; i++)
		hlo_value_copy_element(sample.elements, (int64_t)i, array,
		                       (int64_t)sample_position(&sample, i));
	return sample;
}

static void
series_free(void *data)
{
	SampleSeries *series = data;
	for (guint i = 0; i < series->samples->len; i++)
		hlo_value_unref(g_array_index(series->samples, ValueSample, i).elements);
	g_array_unref(series->samples);
}

static void *
series_key(const RunRecording *recording, const HloInstr *instr, size_t device)
{
	return GSIZE_TO_POINTER(instr->id * recording->n_devices + device);
}

const SampleSeries *
recording_series(const RunRecording *recording, const HloInstr *instr, size_t device)
{
	return g_hash_table_lookup(recording->series, series_key(recording, instr, device));
}

static bool
record(const HloEvalEvent *event, void *data)
{
	RunRecording *recording = data;
	size_t time = recording->times[event->device]++;
	recording->ran[event->instr->id] = true;
	if (event->value->shape->count == 0)
		return true;
	SampleSeries *series = (SampleSeries *)recording_series(recording, event->instr, event->device);
	if (!series && recording->room > 0) {
		series = hlo_arena_new(&recording->arena, SampleSeries, 1);
		series->samples = g_array_new(FALSE, FALSE, sizeof(ValueSample));
		g_hash_table_insert(recording->series, series_key(recording, event->instr, event->device),
		                    series);
	}
	size_t run = series ? series->n_runs++ : 0;
	if (recording->room > 0 && series && (run < FIRST_RUNS_SAMPLED || (run & (run - 1)) == 0)) {
		ValueSample sample = sample_of(event->value, recording->sample_size, time);
		g_array_append_val(series->samples, sample);
		recording->room -= BYTES_OF_A_SAMPLE + sample.elements->shape->bytes;
	}
	return true;
}

static void
add_outputs(RunRecording *recording, const char *name, size_t device, HloValue *value, bool to_host)
{
	for (size_t leaf = 0; leaf < value->shape->n_leaves; leaf++) {
		int64_t index[HLO_MAX_NESTING];
		g_autoptr(GString) path = g_string_new(name);
		for (size_t i = 0, depth = hlo_shape_leaf_index(value->shape, leaf, index); i < depth; i++)
			hlo_int_append(g_string_append_c(path, '#'), index[i]);
		RunOutput output = { hlo_arena_string(&recording->arena, hlo_text(path->str)), device,
			             hlo_value_leaf(value, leaf), to_host ? -1 : (ptrdiff_t)leaf };
		g_array_append_val(recording->outputs, output);
	}
}

RunRecording *
recording_new(const HloModule *module, HloEvalOptions options, size_t sample_size, GError **error)
{
	HloDevices devices;
	if (!hlo_module_devices(module, options.replicas, options.partitions, &devices, error))
		return NULL;
	g_autoptr(RunRecording) recording = g_new(RunRecording, 1);
	*recording = (RunRecording){ .outputs = g_array_new(FALSE, FALSE, sizeof(RunOutput)),
		                     .series = g_hash_table_new_full(NULL, NULL, NULL, series_free),
		                     .n_devices = hlo_devices_total(&devices),
		                     .trimmed = hlo_value_list_new(),
		                     .sample_size = sample_size,
		                     .room = BYTES_FOR_SAMPLES };
	recording->ran = hlo_arena_new(&recording->arena, bool, hlo_module_instr_ids(module));
	recording->times = hlo_arena_new(&recording->arena, size_t, recording->n_devices);
	options.observe = record;
	options.ignores_operands = true;
	options.data = recording;
	if (!(recording->evaluation = hlo_evaluate(module, &options, error)))
		return NULL;
	for (size_t device = 0; device < recording->n_devices; device++) {
		add_outputs(recording, "result", device, recording->evaluation->results->pdata[device],
		            false);
		const GPtrArray *sent = recording->evaluation->outputs->pdata[device];
		for (guint i = 0; i < sent->len; i++)
			add_outputs(recording, hlo_arena_printf(&recording->arena, "the host's value %u", i),
			            device, sent->pdata[i], true);
	}
	return g_steal_pointer(&recording);
}

void
recording_free(RunRecording *recording)
{
	g_array_unref(recording->outputs);
	g_ptr_array_unref(recording->trimmed);
	g_clear_pointer(&recording->evaluation, hlo_evaluation_free);
	g_hash_table_unref(recording->series);
	hlo_arena_clear(&recording->arena);
	g_free(recording);
}
