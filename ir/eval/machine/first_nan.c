/* The first run marks every NaN and infinity with its origin, and keeps only the origins' event numbers. The
 * second stops at the events that turned out to matter, and keeps their values. */
#include "ir/eval/machine/first_nan.h"

#include <math.h>

#include "ir/eval/machine/machine.h"
#include "ir/eval/machine/marks.h"
#include "ir/graph/query.h"

typedef struct {
	const HloInstr *instr;
	uint64_t event;
	uint64_t
	    site; /* a hash of the instruction, its callers and its cause's site; equal across iterations */
	NanMark cause;   /* the infinity that this NaN was made from, or 0 */
	NanMark earlier; /* the mark of the same site from an earlier iteration of the loop, or 0 */
} MarkOrigin;

typedef struct {
	HloEvalBudget budget;
	uint64_t n_events;
	GArray *origins;     /* by the number of their mark */
	GHashTable *made;    /* the marks made for the current array, by their kind and cause */
	GHashTable *carried; /* for a run of a loop and a site, the first mark that the loop carried */
	NanMark greatest_made;

	NanMark nan, infinity; /* to be explained by the second run */
	HloNanTrail *trail;
} NanTracer;

static MarkOrigin *
origin_of(const NanTracer *tracer, NanMark mark)
{
	return &g_array_index(tracer->origins, MarkOrigin, mark_number(mark));
}

static bool
is_given(const HloInstr *instr)
{
	return instr->op == HLO_CONSTANT || hlo_instr_is_argument(instr);
}

static NanMark
make_mark(NanTracer *tracer, const HloEvalEvent *event, bool is_nan, NanMark cause)
{
	void *key = GINT_TO_POINTER(2 * cause + is_nan);
	NanMark mark = GPOINTER_TO_INT(g_hash_table_lookup(tracer->made, key));
	if (mark || tracer->origins->len == MOST_MARKS)
		return mark;
	const HloInstr *instr = event->instr;
	if (is_nan)
		mark =
		    mark_new(instr->op == HLO_CONSTANT ? MARK_CONSTANT_NAN : MARK_NAN, tracer->origins->len);
	else
		mark = mark_new(is_given(instr) ? MARK_GIVEN_INFINITY : MARK_INFINITY, tracer->origins->len);
	MarkOrigin origin = { instr, tracer->n_events, cause ? origin_of(tracer, cause)->site : is_nan, cause,
		              0 };
	for (const EvalFrame *frame = event->frame; frame; frame = frame->caller)
		origin.site = hlo_hash_mix(origin.site + 1, frame_instr(frame)->id);
	g_array_append_val(tracer->origins, origin);
	g_hash_table_insert(tracer->made, key, GINT_TO_POINTER(mark));
	if (!is_given(instr))
		tracer->greatest_made = MAX(tracer->greatest_made, mark);
	return mark;
}

static NanMark
mark_element(NanTracer *tracer, const HloEvalEvent *event, bool is_nan, NanMark inherited)
{
	/* JAX reports a bad index or a failed factorization by selecting a constant NaN. */
	bool reports = event->instr->op == HLO_SELECT && mark_kind(inherited) == MARK_CONSTANT_NAN;
	if (inherited && mark_is_nan(inherited) == is_nan && !reports)
		return inherited;
	return make_mark(tracer, event, is_nan, mark_is_nan(inherited) ? 0 : inherited);
}

static void
mark_leaf(NanTracer *tracer, const HloEvalEvent *event, size_t leaf)
{
	HloValue *array = hlo_value_leaf(event->value, leaf), *marks = NULL;
	/* Given arguments may hold the marks of another run. */
	if (hlo_instr_is_argument(event->instr))
		g_clear_pointer(&array->marks, hlo_value_unref);
	else if (array->traced)
		return;
	g_autoptr(HloValue) inherited = NULL;
	g_hash_table_remove_all(tracer->made);
	for (int64_t i = 0; is_inexact(array->shape->type) && i < array->shape->count; i++) {
		int class = element_class(array, i);
		if (class == FP_NORMAL)
			continue;
		if (!marks) {
			inherited = marks_inherited(event, leaf, tracer->budget);
			marks = hlo_value_zeros(inherited->shape);
		}
		marks_data(marks)[i] = mark_element(tracer, event, class == FP_NAN, marks_data(inherited)[i]);
	}
	hlo_value_unref(array->marks);
	array->marks = marks;
	array->traced = true;
}

/* A loop may make its NaN anew in each iteration, so that the result holds only the last. The trouble starts
 * with the first one that the loop carried on. */
static void
note_carried(NanTracer *tracer, const HloEvalEvent *event, const HloValue *state)
{
	const EvalFrame *loop = event->frame->caller;
	uint64_t run =
	    hlo_hash_mix(hlo_hash_mix(loop->context_hash + 1, frame_instr(loop)->id), event->device);
	NanMark previous = 0;
	for (int64_t i = 0; state->marks && i < state->shape->count; i++) {
		NanMark mark = marks_data(state->marks)[i];
		if (!mark || mark == previous)
			continue;
		previous = mark;
		MarkOrigin *origin = origin_of(tracer, mark);
		uint64_t key = hlo_hash_mix(run, origin->site);
		NanMark first = GPOINTER_TO_INT(g_hash_table_lookup(tracer->carried, &key));
		if (!first)
			g_hash_table_insert(tracer->carried, g_memdup2(&key, sizeof key),
			                    GINT_TO_POINTER(mark));
		else if (first > mark)
			origin->earlier = first;
	}
}

static bool
mark_event(const HloEvalEvent *event, void *data)
{
	NanTracer *tracer = data;
	const EvalFrame *caller = event->frame->caller;
	bool ends_iteration =
	    caller && frame_instr(caller)->op == HLO_WHILE && hlo_instr_is_root(event->instr);
	for (size_t leaf = 0; leaf < event->value->shape->n_leaves; leaf++) {
		mark_leaf(tracer, event, leaf);
		if (ends_iteration)
			note_carried(tracer, event, hlo_value_leaf(event->value, leaf));
	}
	tracer->n_events++;
	return tracer->origins->len < MOST_MARKS;
}

static NanMark
greatest_mark(const GPtrArray *values, NanMark greatest)
{
	for (guint k = 0; k < values->len; k++) {
		HloValue *value = values->pdata[k];
		for (size_t leaf = 0; value && leaf < value->shape->n_leaves; leaf++) {
			NanMark mark = marks_greatest_below(hlo_value_leaf(value, leaf), INT32_MAX);
			greatest = MAX(greatest, mark);
		}
	}
	return greatest;
}

/* The first run. Gives the mark to explain, or 0. */
static NanMark
find_mark(NanTracer *tracer, const HloModule *module, const HloEvalOptions *options, HloNanTrail *trail)
{
	g_autoptr(HloEvaluation) evaluation = hlo_evaluate(module, options, &trail->stopped);
	if (evaluation && tracer->origins->len == MOST_MARKS)
		g_set_error(&trail->stopped, HLO_ERROR, HLO_ERROR_UNDECIDED,
		            "NaNs and infinities were made %d times, and hlosh follows no more", MOST_MARKS);
	if (trail->stopped)
		return tracer->greatest_made;
	trail->subnormal = evaluation->subnormal;
	NanMark mark = greatest_mark(evaluation->results, 0);
	for (guint device = 0; device < evaluation->outputs->len; device++)
		mark = greatest_mark(evaluation->outputs->pdata[device], mark);
	while (mark && origin_of(tracer, mark)->earlier)
		mark = origin_of(tracer, mark)->earlier;
	trail->reaches_result = mark != 0;
	return mark ? mark : tracer->greatest_made;
}

/* False if the mark's event is still to come. */
static bool
keep_origin(const NanTracer *tracer, NanMark mark, const HloEvalEvent *event, HloNanOrigin *origin)
{
	if (!mark || origin_of(tracer, mark)->event != tracer->n_events)
		return !mark || origin->instr;
	*origin = (HloNanOrigin){
		.instr = event->instr,
		.is_nan = mark_is_nan(mark),
		.is_given = is_given(event->instr),
		.device = event->device,
		.callers = g_array_new(false, false, sizeof(HloCaller)),
		.value = hlo_value_ref(event->value),
		.operands = hlo_value_list_of(event->operands, event->instr->n_operands),
	};
	for (const EvalFrame *frame = event->frame->caller; frame; frame = frame->caller) {
		HloCaller caller = { frame_instr(frame), frame->iterations + frame->testing };
		g_array_prepend_val(origin->callers, caller);
	}
	return true;
}

static bool
replay_event(const HloEvalEvent *event, void *data)
{
	NanTracer *tracer = data;
	bool has_nan = keep_origin(tracer, tracer->nan, event, &tracer->trail->nan);
	bool has_infinity = keep_origin(tracer, tracer->infinity, event, &tracer->trail->infinity);
	tracer->n_events++;
	return !has_nan || !has_infinity;
}

HloNanTrail *
hlo_trace_nan(const HloModule *module, const HloEvalOptions *options, GError **error)
{
	g_autoptr(GArray) origins = g_array_new(false, false, sizeof(MarkOrigin));
	g_autoptr(GHashTable) made = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) carried = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	g_autoptr(HloNanTrail) trail = g_new0(HloNanTrail, 1);
	NanTracer tracer = { .budget = options->budget,
		             .origins = origins,
		             .made = made,
		             .carried = carried,
		             .trail = trail };
	HloEvalOptions run = *options;
	run.observe = mark_event;
	run.data = &tracer;
	NanMark mark = find_mark(&tracer, module, &run, trail);
	if (trail->stopped && (!mark || trail->stopped->code == HLO_ERROR_INTERRUPTED)) {
		g_propagate_error(error, g_steal_pointer(&trail->stopped));
		return NULL;
	}
	if (!mark)
		return g_steal_pointer(&trail);

	tracer.nan = mark_is_nan(mark) ? mark : 0;
	tracer.infinity = tracer.nan ? origin_of(&tracer, mark)->cause : mark;
	tracer.n_events = 0;
	run.observe = replay_event;
	g_autoptr(HloEvaluation) again = hlo_evaluate(module, &run, error);
	return again ? g_steal_pointer(&trail) : NULL;
}

static void
origin_clear(HloNanOrigin *origin)
{
	g_clear_pointer(&origin->callers, g_array_unref);
	g_clear_pointer(&origin->operands, g_ptr_array_unref);
	hlo_value_unref(origin->value);
}

void
hlo_nan_trail_free(HloNanTrail *trail)
{
	origin_clear(&trail->nan);
	origin_clear(&trail->infinity);
	g_clear_error(&trail->stopped);
	g_free(trail);
}

const HloNanOrigin *
hlo_nan_trail_start(const HloNanTrail *trail)
{
	if (trail->nan.instr && (!trail->infinity.instr || trail->infinity.is_given))
		return &trail->nan;
	return trail->infinity.instr ? &trail->infinity : NULL;
}
