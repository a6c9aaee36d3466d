#include "repl/model/questions/layout_why.h"

#include "ir/graph/query.h"
#include "passes/layout/describe.h"
#include "passes/layout/explain.h"
#include "repl/model/layout/normalized.h"
#include "repl/model/layout/remedies.h"
#include "repl/model/layout/run.h"
#include "repl/model/words.h"

static bool
find_origin(RevisionView *view, const HloInstr *instr, LayoutOrigin *origin, GError **error)
{
	*origin = (LayoutOrigin){ .instr = instr };
	if (!view_layout_run(view, &origin->run, error))
		return false;
	origin->is_elsewhere =
	    origin->run.revision->kind == REVISION_DUMP || origin->run.revision != view->revision;
	origin->then = layout_run_counterpart(view, &origin->run, instr, error);
	origin->is_normalized =
	    origin->then && origin->then == find_normalized_copy(view, &origin->run, instr);
	return origin->then != NULL;
}

static bool
check_unchanged(const LayoutRun *run, const HloInstr *instr, const HloInstr *then, GError **error)
{
	bool same = instr->shape->n_leaves == then->shape->n_leaves;
	for (size_t leaf = 0; same && leaf < instr->shape->n_leaves; leaf++) {
		const HloShape *now = hlo_shape_leaf(instr->shape, leaf),
		               *was = hlo_shape_leaf(then->shape, leaf);
		same = now->rank == was->rank && (!is_ordered(now) || now->layout->bare == was->layout->bare);
	}
	return same ||
	       hlo_fail(error,
	                "%%%s was %s after layout assignment (revision %" PRId64 "), and has changed since; "
	                "try :blame %%%s",
	                instr->name, hlo_shape_text(then->shape), run->revision->number, instr->name);
}

static Explanation *
explain_leaf(const Trace *trace, const HloInstr *instr, size_t leaf)
{
	StepNumber step = layout_decision(trace, instr, leaf);
	const LayoutEvent *event = layout_event(trace, step);
	g_autoptr(GString) name = g_string_new(NULL);
	layout_append_leaf_name(name, instr, leaf);
	Explanation *why = explanation_new(instr);
	if (!step)
		why->headline = g_strdup_printf("%s is undecided so far; :step goes on", name->str);
	else if (trace_step(trace, step)->subject != instr || event->position != AT_BUFFER)
		why->headline = g_strdup_printf("%s is %s, because", name->str, event->layout->text);
	json_object_update_new(why->fields,
	                       json_pack("{s:o, s:o, s:b}", "index", json_of_index(instr->shape, leaf),
	                                 "layout", json_of_text(step ? event->layout->text : NULL), "derived",
	                                 step && layout_is_derived(trace, step)));
	explanation_add(why, (Chain){ "chain", NULL, true, layout_chain(trace, step) });
	return why;
}

GPtrArray *
why_layout(RevisionView *view, LeafChoice leaves, size_t most, LayoutOrigin *origin, size_t *n_left,
           GError **error)
{
	if (!find_origin(view, leaves.instr, origin, error) ||
	    !(origin->is_normalized || check_unchanged(&origin->run, leaves.instr, origin->then, error)))
		return NULL;
	const HloInstr *then = origin->then;
	if (!buffers_cover(&layout_record(origin->run.trace)->buffers, then->computation->first))
		return hlo_fail_null(
		    error,
		    "%%%s is inside a fusion, where the pass decides nothing; ask about the fusion "
		    "or its operands",
		    then->name);
	GPtrArray *explanations = g_ptr_array_new_with_free_func((GDestroyNotify)explanation_free);
	*n_left = 0;
	for (size_t leaf = leaves.first; leaf < leaves.first + leaves.count; leaf++) {
		if (!is_ordered(hlo_shape_leaf(then->shape, leaf)))
			continue;
		if (explanations->len < most)
			g_ptr_array_add(explanations, explain_leaf(origin->run.trace, then, leaf));
		else
			++*n_left;
	}
	return explanations;
}

static Explanation *
explain_conversion(const Trace *trace, const Conversion *conversion, RunCount runs)
{
	const HloInstr *copy = conversion->copy;
	g_autofree char *cause = conversion_cause(trace, conversion);
	g_autofree char *how_often = bounds_are_exact(runs.bounds) && runs.count <= 1
	                                 ? g_strdup("")
	                                 : g_strdup_printf(" in each of %s runs", words_runs(runs).text);
	Explanation *why = explanation_new(copy);
	if (conversion->wanted)
		why->headline = g_strdup_printf(
		    "%%%s turns %s from %s into %s, %s%s, because", copy->name,
		    hlo_shape_text(copy->shape->plain), layout_event(trace, conversion->has)->layout->text,
		    copy->shape->layout->text, words_bytes(copy->shape->bytes).text, how_often);
	else
		why->headline = g_strdup_printf("%%%s is for %%%s, whatever the layouts: %s", copy->name,
		                                conversion->use.instr->name, cause);
	json_object_update_new(why->fields, json_pack("{s:o, s:I, s:b}", "cause", json_of_text(cause),
	                                              "bytes", (json_int_t)copy->shape->bytes, "derived",
	                                              conversion_is_derived(trace, conversion)));
	explanation_add(why, (Chain){ "value", NULL, true, layout_chain(trace, conversion->has) });
	explanation_add(why, (Chain){ "use", NULL, true, layout_chain(trace, conversion->wanted) });
	return why;
}

Explanation *
explain_layout_copy(RevisionView *view, const HloInstr *copy, bool with_remedies, LayoutOrigin *origin,
                    GError **error)
{
	if (!find_origin(view, copy, origin, error))
		return NULL;
	const Conversion *conversion = layout_conversion(layout_record(origin->run.trace), origin->then);
	if (!conversion)
		return hlo_fail_null(
		    error,
		    "layout assignment (revision %" PRId64
		    ") did not add %%%s, which was there before; try :blame %%%s, or :why layout %%%s",
		    origin->run.revision->number, copy->name, copy->name, copy->name);
	g_autoptr(Explanation) why =
	    explain_conversion(origin->run.trace, conversion, view_runs(view)[copy->computation->id]);
	if (with_remedies &&
	    !(why->remedies = layout_remedies(view->workspace, &origin->run, conversion, error)))
		return NULL;
	if (with_remedies && why->remedies->len == 0 && conversion->wanted)
		why->advice = g_strdup("hlosh could confirm no way to remove it");
	return g_steal_pointer(&why);
}
