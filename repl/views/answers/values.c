/* The values of a run. */
#include "ir/eval/machine/passed_over.h"
#include "ir/eval/values/summary.h"
#include "repl/views/answers/running.h"

enum { LEAVES_SHOWN = 12, DISTINCT_RESULTS_SHOWN = 4, DEVICES_LISTED = 8 };

void
out_run_notes(Output *out, const HloModule *module, const HloInstr *untyped)
{
	if (untyped)
		out_note(
		    out,
		    "NumPy's files do not name a one-byte type, so the bytes for %%%s are taken to be %s",
		    untyped->name, hlo_types[untyped->shape->type].name);
	g_autoptr(GPtrArray) calls = hlo_module_passed_over(module);
	if (calls->len == 0)
		return;
	const char *name = hlo_instr_label(calls->pdata[0]);
	if (calls->len == 1)
		out_note(out, "%s returns nothing, so it is passed over", name);
	else
		out_note(out, "%s and %s return nothing, so they are passed over", name,
		         words_count(calls->len - 1, "other call").text);
}

void
note_subnormal(Output *out, const HloInstr *instr)
{
	const char *name = instr ? hlo_instr_label(instr) : NULL;
	if (name)
		out_note(out, "%s holds a subnormal number, which a device may flush to zero", name);
}

static void
out_figures(Output *out, const char *lead, const HloValue *array)
{
	HloSummary summary = hlo_value_summary(array);
	out_text(out, "%s  ", lead);
	if (summary.n_finite)
		out_styled(out, STYLE_FAINT, "min %.6g  max %.6g  mean %.6g  ", summary.least, summary.most,
		           summary.mean);
	out_styled(out, summary.n_nan || summary.n_infinite ? STYLE_WARNING : STYLE_FAINT,
	           "%s NaN  %s infinite\n", words_number((int64_t)summary.n_nan).text,
	           words_number((int64_t)summary.n_infinite).text);
}

void
out_value(Output *out, const char *lead, const char *name, HloValue *value)
{
	size_t n_leaves = value->shape->n_leaves;
	if (n_leaves == 0)
		out_text(out, "%s%s = ()\n", lead, name);
	for (size_t leaf = 0; leaf < MIN(n_leaves, LEAVES_SHOWN); leaf++) {
		const HloValue *array = hlo_value_leaf(value, leaf);
		g_autofree char *index = words_leaf_index(value->shape, leaf);
		g_autoptr(GString) excerpt = g_string_new(NULL);
		if (hlo_shape_is_array(array->shape))
			hlo_value_append_excerpt(g_string_append_c(excerpt, ' '), array);
		out_styled(out, STYLE_NAME, "%s%s%s", lead, name, index);
		out_text(out, " = %s%s\n", hlo_shape_text(array->shape), excerpt->str);
		if (array->shape->count > 1)
			out_figures(out, lead, array);
	}
	if (n_leaves > LEAVES_SHOWN)
		out_text(out, "%sand %s more; -o and --json give them all\n", lead,
		         words_number((int64_t)(n_leaves - LEAVES_SHOWN)).text);
}

json_t *
json_with_value(json_t *object, const HloValue *value)
{
	g_auto(HloArena) arena = { 0 };
	g_autoptr(GString) literal = g_string_new(NULL);
	hlo_literal_append_shaped(literal, hlo_value_to_literal(&arena, value));
	HloSummary summary = hlo_value_summary(value);
	bool any = summary.n_finite > 0;
	json_object_update_new(object, json_pack("{s:s, s:o?, s:o?, s:o?, s:I, s:I}", "literal", literal->str,
	                                         "min", any ? json_real(summary.least) : NULL, "max",
	                                         any ? json_real(summary.most) : NULL, "mean",
	                                         any ? json_real(summary.mean) : NULL, "nan",
	                                         (json_int_t)summary.n_nan, "infinite",
	                                         (json_int_t)summary.n_infinite));
	return object;
}

static bool
same_result(const HloValue *a, const HloValue *b)
{
	return a == b || (a && b && hlo_value_identical(a, b));
}

/* Names the devices that hold what `first` does, and marks them. */
static void
out_holders(Output *out, const HloDevices *devices, const GPtrArray *results, size_t first, bool *shown)
{
	size_t count = 0;
	g_autoptr(GString) list = g_string_new(NULL);
	for (size_t device = first; device < results->len; device++) {
		if (shown[device] || !same_result(results->pdata[first], results->pdata[device]))
			continue;
		shown[device] = true;
		if (count++ < DEVICES_LISTED)
			g_string_append_printf(list, "%s%zu", count > 1 ? ", " : "", device);
	}
	const char *noun = hlo_axis_noun(devices->partitions.n > 1 ? HLO_PARTITIONS : HLO_REPLICAS);
	if (devices->partitions.n > 1 && devices->replicas.n > 1)
		noun = "device";
	if (count == results->len)
		out_styled(out, STYLE_HEADING, "on all %s\n", words_count((int64_t)count, noun).text);
	else
		out_styled(out, STYLE_HEADING, "on %s%s %s%s\n", noun, count > 1 ? "s" : "", list->str,
		           count > DEVICES_LISTED ? ", ..." : "");
}

static void
out_results(Output *out, const char *name, const HloDevices *devices, const GPtrArray *results)
{
	g_autofree bool *shown = g_new0(bool, results->len);
	const char *lead = results->len > 1 ? "  " : "";
	size_t n_distinct = 0;
	int64_t n_left = 0;
	for (size_t device = 0; device < results->len; device++) {
		if (shown[device])
			continue;
		if (n_distinct++ >= DISTINCT_RESULTS_SHOWN) {
			n_left++;
			continue;
		}
		if (results->len > 1)
			out_holders(out, devices, results, device, shown);
		if (results->pdata[device])
			out_value(out, lead, name, results->pdata[device]);
		else
			out_text(out, "%s%s did not run, or runs only inside a reduce or the like\n", lead,
			         name);
	}
	if (n_left)
		out_text(out, "and %s; -o and --json give them all\n",
		         words_count(n_left, "more device").text);
}

static json_t *
json_of_results(const HloDevices *devices, const GPtrArray *results)
{
	json_t *list = json_array();
	for (json_int_t device = 0; device < results->len; device++) {
		json_t *result = json_pack("{s:I, s:I, s:n}", "replica", device / devices->partitions.n,
		                           "partition", device % devices->partitions.n, "literal");
		json_array_append_new(
		    list, results->pdata[device] ? json_with_value(result, results->pdata[device]) : result);
	}
	return list;
}

void
out_evaluation(Output *out, const ValueAnswer *answer)
{
	const HloEvaluation *evaluation = answer->evaluation;
	if (out_is_json(out))
		out_field(out, "results", json_of_results(&evaluation->devices, evaluation->results));
	else
		out_results(out, leaves_label(answer->leaves), &evaluation->devices, evaluation->results);
	if (answer->may_run_again)
		out_note(out, "%%%s may run more than once; this is its first value",
		         answer->leaves.instr->name);
	note_subnormal(out, evaluation->subnormal);
	const HloDisagreement *disagreement = &evaluation->disagreement;
	if (disagreement->border)
		out_note(out,
		         "at %s the partitions differ along %s, though out_specs says that they agree; the "
		         "first one's values are taken",
		         hlo_instr_label(disagreement->border), disagreement->axes);
}
