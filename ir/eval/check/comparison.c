/* The runs of two modules on one set of arguments, side by side: their outputs, and their inner values. */
#include "ir/eval/check/checker.h"

#include "ir/graph/query.h"

/* One run of an instruction of the second module, whose value is not bit for bit its counterpart's. */
typedef struct {
	const HloInstr *instr;
	size_t device, run;
	const ValueSample *sample;
	bool same_count; /* the two ran equally often */
	ArrayPair pair;
} InnerPair;

static const RunOutput *
output_at(const RunRecording *recording, size_t i)
{
	return &g_array_index(recording->outputs, RunOutput, i);
}

static const ValueSample *
sample_at(const SampleSeries *series, size_t run)
{
	return series && run < series->samples->len ? &g_array_index(series->samples, ValueSample, run)
	                                            : NULL;
}

static InnerPair *
inner_at(const RunComparison *comparison, size_t i)
{
	return &g_array_index(comparison->inner, InnerPair, i);
}

static void
append_device(GString *out, const RunRecording *recording, size_t device)
{
	g_autofree char *where = hlo_device_phrase(&recording->evaluation->devices, device);
	g_string_append(out, where);
}

char *
runs_differ_in_form(const RunRecording *before, const RunRecording *after)
{
	for (size_t device = 0; device < before->n_devices; device++) {
		const GPtrArray *sent = before->evaluation->outputs->pdata[device],
		                *now_sent = after->evaluation->outputs->pdata[device];
		if (sent->len != now_sent->len)
			return g_strdup_printf("the host gets %u values, where it got %u", now_sent->len,
			                       sent->len);
	}
	for (guint i = 0; i < MIN(before->outputs->len, after->outputs->len); i++) {
		const RunOutput *was = output_at(before, i), *is = output_at(after, i);
		if (!g_str_equal(was->name, is->name))
			return g_strdup_printf("there is %s, where there was %s", is->name, was->name);
		if (!hlo_shape_compatible(was->array->shape, is->array->shape))
			return g_strdup_printf("%s is %s, where it was %s", is->name,
			                       hlo_shape_text(is->array->shape->plain),
			                       hlo_shape_text(was->array->shape->plain));
	}
	if (before->outputs->len != after->outputs->len)
		return g_strdup_printf("it gives %u arrays, where it gave %u", after->outputs->len,
		                       before->outputs->len);
	return NULL;
}

static void
pair_series(RunComparison *comparison, const HloInstr *instr, size_t device, bool extreme)
{
	const SampleSeries *was =
	    recording_series(comparison->before, comparison->counterparts[instr->id].was, device);
	const SampleSeries *is = recording_series(comparison->after, instr, device);
	for (size_t run = 0; sample_at(was, run) && sample_at(is, run); run++) {
		const ValueSample *expected = sample_at(was, run), *actual = sample_at(is, run);
		if (expected->shape != actual->shape || expected->hash == actual->hash)
			continue;
		ArrayPair pair = array_pair_new(expected->elements, actual->elements, extreme);
		InnerPair inner = { instr, device, run, actual, was->n_runs == is->n_runs, pair };
		g_array_append_val(comparison->inner, inner);
	}
}

static void
find_worst(RunComparison *comparison)
{
	Closeness worst = ARRAYS_EQUAL;
	for (guint i = 0; i < comparison->before->outputs->len; i++)
		worst = MAX(worst, comparison->outputs[i].closeness);
	comparison->of_outputs = worst;
	for (guint i = 0; i < comparison->inner->len; i++)
		worst = MAX(worst, inner_at(comparison, i)->pair.closeness);
	comparison->of_all = worst;
}

RunComparison
run_comparison_new(const HloModule *after_module, const InstrCounterpart *counterparts,
                   const RunRecording *before, const RunRecording *after, bool extreme)
{
	RunComparison comparison = { after_module, counterparts, before, after,
		                     .inner = g_array_new(FALSE, FALSE, sizeof(InnerPair)) };
	comparison.outputs = hlo_arena_new(&comparison.arena, ArrayPair, before->outputs->len);
	for (guint i = 0; i < before->outputs->len; i++)
		comparison.outputs[i] =
		    array_pair_new(output_at(before, i)->array, output_at(after, i)->array, extreme);
	HLO_EACH_COMPUTATION (computation, after_module)
		HLO_EACH_INSTR (instr, computation)
			for (size_t device = 0; counterparts[instr->id].in_step && device < after->n_devices;
			     device++)
				pair_series(&comparison, instr, device, extreme);
	find_worst(&comparison);
	return comparison;
}

void
run_comparison_clear(RunComparison *comparison)
{
	g_array_unref(comparison->inner);
	hlo_arena_clear(&comparison->arena);
}

void
run_comparison_add_jittered(RunComparison *comparison, const RunRecording *jittered)
{
	for (guint i = 0;
	     jittered->outputs->len == comparison->before->outputs->len && i < jittered->outputs->len; i++)
		array_pair_add_jittered(&comparison->outputs[i], output_at(jittered, i)->array,
		                        &comparison->arena);
	for (guint i = 0; i < comparison->inner->len; i++) {
		InnerPair *inner = inner_at(comparison, i);
		const HloInstr *was = comparison->counterparts[inner->instr->id].was;
		const ValueSample *sample =
		    sample_at(recording_series(jittered, was, inner->device), inner->run);
		if (sample)
			array_pair_add_jittered(&inner->pair, sample->elements, &comparison->arena);
	}
	find_worst(comparison);
}

static void
append_output(GString *out, const RunComparison *comparison, size_t i)
{
	const RunOutput *output = output_at(comparison->after, i);
	array_pair_append(g_string_append(out, output->name), &comparison->outputs[i], output->array->shape,
	                  comparison->outputs[i].element);
	append_device(out, comparison->after, output->device);
}

void
run_comparison_append_output(GString *out, const RunComparison *comparison)
{
	size_t i = 0;
	while (comparison->outputs[i].closeness != comparison->of_outputs)
		i++;
	append_output(out, comparison, i);
}

bool
run_comparison_append_swamped(GString *out, const RunComparison *comparison)
{
	for (guint i = 0; i < comparison->before->outputs->len; i++) {
		if (array_pair_is_swamped(&comparison->outputs[i])) {
			append_output(out, comparison, i);
			return true;
		}
	}
	return false;
}

static const HloInstr *
describe(const RunComparison *comparison, const InnerPair *inner, GString *how)
{
	g_string_append_printf(how, "%%%s", inner->instr->name);
	array_pair_append(how, &inner->pair, inner->sample->shape,
	                  sample_position(inner->sample, inner->pair.element));
	append_device(how, comparison->after, inner->device);
	return inner->instr;
}

/* Another constant, or another operation on the same operands, is no matter of rounding at any size. */
static bool
truly_differs(const RunComparison *comparison, const InnerPair *inner)
{
	const HloInstr *instr = inner->instr;
	const InstrCounterpart *counterpart = &comparison->counterparts[instr->id];
	bool other_meaning = instr->op == HLO_CONSTANT
	                         ? counterpart->was->op == HLO_CONSTANT
	                         : counterpart->same_operands && hlo_instr_is_elementwise(instr) &&
	                               instr->op != counterpart->was->op;
	return (inner->pair.closeness == ARRAYS_DIFFER && inner->pair.n_jittered > 0) ||
	       (other_meaning && inner->pair.closeness != ARRAYS_EQUAL);
}

const HloInstr *
run_comparison_culprit(const RunComparison *comparison, GString *how)
{
	const InnerPair *first = NULL;
	for (guint i = 0; i < comparison->inner->len; i++) {
		const InnerPair *inner = inner_at(comparison, i);
		if (truly_differs(comparison, inner) && (!first || inner->sample->time < first->sample->time))
			first = inner;
	}
	return first && comparison->counterparts[first->instr->id].edited ? describe(comparison, first, how)
	                                                                  : NULL;
}

const HloInstr *
run_comparison_only_edit(const RunComparison *comparison, GString *how)
{
	const HloInstr *edited = NULL;
	HLO_EACH_COMPUTATION (computation, comparison->module) {
		HLO_EACH_INSTR (instr, computation) {
			if (!comparison->after->ran[instr->id] || !comparison->counterparts[instr->id].edited)
				continue;
			if (edited)
				return NULL;
			edited = instr;
		}
	}
	for (guint i = 0; i < comparison->inner->len; i++)
		if (inner_at(comparison, i)->instr == edited &&
		    truly_differs(comparison, inner_at(comparison, i)))
			return describe(comparison, inner_at(comparison, i), how);
	return NULL;
}

/* Two operands that differ may make up for each other, as two signs do in a product. The sign of a
 * zero counts as one of the two. */
static bool
hides(const RunComparison *comparison, const bool *differs, const bool *other_zero, const HloInstr *user)
{
	size_t n_differing = 0;
	for (size_t i = 0; i < user->n_operands; i++)
		n_differing += differs[user->operands[i]->id] || other_zero[user->operands[i]->id];
	return n_differing == 1 && !differs[user->id] && comparison->counterparts[user->id].unchanged &&
	       hlo_shape_is_array(user->shape) && comparison->after->ran[user->id];
}

const HloInstr *
run_comparison_hidden(const RunComparison *comparison, GString *how)
{
	g_autofree bool *differs = g_new0(bool, hlo_module_instr_ids(comparison->module));
	g_autofree bool *other_zero = g_new0(bool, hlo_module_instr_ids(comparison->module));
	const InnerPair *first = NULL;
	for (guint i = 0; i < comparison->inner->len; i++) {
		const InnerPair *inner = inner_at(comparison, i);
		other_zero[inner->instr->id] |=
		    inner->pair.closeness == ARRAYS_EQUAL &&
		    !hlo_value_identical(inner->pair.expected, inner->pair.actual);
		if (!inner->same_count || !truly_differs(comparison, inner))
			continue;
		differs[inner->instr->id] = true;
		first = !first || inner->sample->time < first->sample->time ? inner : first;
	}
	for (guint i = 0; first && i < comparison->inner->len; i++) {
		const HloInstr *instr = inner_at(comparison, i)->instr;
		for (size_t use = 0; differs[instr->id] && use < instr->n_uses; use++) {
			if (!hides(comparison, differs, other_zero, instr->uses[use].user))
				continue;
			describe(comparison, first, how);
			g_string_append_printf(how, ", but the difference never got past %%%s; try --args",
			                       instr->uses[use].user->name);
			return first->instr;
		}
	}
	return NULL;
}
