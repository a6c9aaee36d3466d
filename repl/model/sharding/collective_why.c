#include "repl/model/sharding/collective_why.h"

#include "ir/graph/query.h"
#include "repl/model/buffers/donating.h"
#include "repl/model/sharding/sources.h"
#include "repl/model/words.h"

enum { MOST_WRAPPERS = 4 };

/* One reason, on its way into words. */
typedef struct {
	RevisionView *view, *whole;
	const HloMesh *mesh;
	const CollectiveReason *reason;
	const char *axes, *line, *from, *to;
} ReasonWords;

static const HloInstr *
find_collective(const HloInstr *named, GError **error)
{
	const HloInstr *instr = named;
	for (int step = 0; step < MOST_WRAPPERS && instr && !hlo_op_is(instr->op, HLO_OP_COLLECTIVE);
	     step++) {
		if (instr->op == HLO_ASYNC_START || instr->op == HLO_FUSION) {
			for (instr = instr->called[0]->first;
			     instr && !hlo_op_is(instr->op, HLO_OP_COLLECTIVE);)
				instr = instr->next;
		} else {
			instr = instr->n_operands && hlo_instr_is_first_half(instr->operands[0])
			            ? instr->operands[0]
			            : NULL;
		}
	}
	if (instr && hlo_op_is(instr->op, HLO_OP_COLLECTIVE) && instr->n_operands)
		return instr;
	return hlo_fail_null(error, "%%%s is no collective; :collectives lists them", named->name);
}

const char *
words_collective_axes(RevisionView *view, const HloInstr *collective)
{
	HloAxes axes = hlo_collective_axes(view_mesh(view), collective);
	const HloGroups *groups = hlo_collective_groups(collective);
	if (axes && view_notation(view))
		return hlo_intern_printf("over %s", hlo_axes_text(view_mesh(view), axes));
	if (!groups || !groups->n_groups)
		return "over all devices";
	return hlo_collective_is_permute(collective)
	           ? hlo_intern_printf("between %s", words_count((int64_t)groups->n_groups, "pair").text)
	           : hlo_intern_printf("within %s of %zu",
	                               words_count((int64_t)groups->n_groups, "group").text,
	                               hlo_groups_size(groups, 0));
}

static const char *
words_whole_value(const ReasonWords *words, HloLeaf value)
{
	HloArgument argument = hlo_leaf_argument(view_calls(words->whole), value);
	const char *line = hlo_provenance_line(view_provenance(words->whole, value.instr));
	if (argument.parameter.instr && argument.relation == HLO_IS_ARGUMENT)
		return words_argument(argument.parameter);
	return hlo_intern_printf("%s%s%s",
	                         hlo_shape_text(hlo_shape_leaf(value.instr->shape, value.leaf)->plain),
	                         line ? " of " : "", line ? line : "");
}

static const char *
words_owner(const ReasonWords *words)
{
	const HloInstr *owner = words->reason->owner.instr;
	HloProvenance provenance = view_provenance(words->whole, owner);
	return hlo_intern_printf("the %s%s at %s", provenance.phase == HLO_PHASE_BACKWARD ? "backward " : "",
	                         hlo_instr_opcode_name(owner),
	                         hlo_provenance_line(provenance) ? hlo_provenance_line(provenance)
	                                                         : hlo_instr_label(owner));
}

/* `to` says what the owner can work on. An all-to-all gets there by splitting another dimension, which no
 * snapshot names. */
static bool
knows_target(const CollectiveReason *reason)
{
	return !reason->needs_whole ||
	       (!reason->moves_result && hlo_collective_family(reason->made) != HLO_ALL_TO_ALL);
}

static const char *
words_change(const ReasonWords *words, const char *moved)
{
	if (!words->to)
		return hlo_intern_printf("it turns %s from %s into another split", moved, words->from);
	return g_strcmp0(words->from, words->to) == 0
	           ? hlo_intern_printf("it moves %s, in %s, between devices", moved, words->from)
	           : hlo_intern_printf("it turns %s from %s into %s", moved, words->from, words->to);
}

static const char *
words_cause(const ReasonWords *words)
{
	const CollectiveReason *reason = words->reason;
	const char *moved = reason->moved.instr ? words_whole_value(words, reason->moved) : "its operand";
	const char *turns = reason->moved.instr ? words_change(words, moved) : NULL;
	switch (reason->cause) {
	case CAUSE_WRITTEN: return hlo_intern_printf("your program calls it, at %s", words->line);
	case CAUSE_REDUCTION:
		return reason->dim == NO_DIM
		           ? hlo_intern_printf("XLA shares the sum of %s out among %s", words_owner(words),
		                               words->axes)
		           : hlo_intern_printf("%s %s dimension %" PRId64 " of %s, which is split over %s",
		                               words_owner(words),
		                               hlo_op_is(reason->owner.instr->op, HLO_OP_SUMS) ||
		                                       hlo_op_is(reason->owner.instr->op, HLO_OP_REDUCES)
		                                   ? "reduces"
		                                   : "looks up in",
		                               reason->dim, moved, words->axes);
	case CAUSE_HALO:
		return hlo_intern_printf("%s needs neighbours along dimension %" PRId64
		                         " of %s, which is split over %s",
		                         words_owner(words), reason->dim, moved, words->axes);
	case CAUSE_CONSTRAINT: return hlo_intern_printf("%s, for the constraint at %s", turns, words->line);
	case CAUSE_OUTPUT:
		return hlo_intern_printf("%s, for the sharding of the output that %s computes", turns,
		                         words->line);
	default: break;
	}
	if (reason->needs_whole && reason->moves_result)
		return hlo_intern_printf(
		    "it puts together the result of %s, which cannot work on %s as it is split, in %s",
		    words_owner(words), moved, words->from);
	if (reason->rival)
		return hlo_intern_printf("%s, as %s has another operand in %s", turns, words_owner(words),
		                         words_whole_spec(words->view, view_sides(words->view, NULL),
		                                          (HloLeaf){ reason->rival, 0 }));
	return hlo_intern_printf(reason->needs_whole ? "%s, as %s cannot work on that split" : "%s, for %s",
	                         turns, words_owner(words));
}

static const char *
words_guess(CollectiveCause cause)
{
	static const char *const guesses[] = {
		[CAUSE_UNKNOWN] = "hlosh cannot tell why",
		[CAUSE_WRITTEN] = "your program calls it",
		[CAUSE_REDUCTION] = "probably its line sums over a split dimension",
		[CAUSE_HALO] = "probably its line needs neighbours along a split dimension",
		[CAUSE_CONSTRAINT] = "a constraint wants another sharding than its operand has",
	};
	return guesses[cause];
}

static GArray *
source_facts(const ReasonWords *words)
{
	const CollectiveReason *reason = words->reason;
	const PartitionerSides *sides = view_sides(words->view, NULL);
	GArray *facts = facts_new();
	if (!reason->moved.instr)
		return facts;
	bool reshards = reason->cause >= CAUSE_CONSTRAINT;
	HloAxes all = hlo_mesh_all_axes(words->mesh), changing = reshards ? reason->changed : all;
	for (size_t dim = 0; dim < reason->moved.instr->shape->rank; dim++)
		changing |= hlo_spec_dim_axes(&reason->from, dim) ^ hlo_spec_dim_axes(&reason->to, dim);
	add_source_facts(words->view, facts,
	                 (SourceTopic){ reason->moved, changing,
	                                reshards && reason->from.n_parts ? 0 : changing, words->from,
	                                reason->owner.instr });
	HloLeaf rival = { reason->rival, 0 };
	if (reason->rival)
		add_source_facts(words->view, facts,
		                 (SourceTopic){ rival, changing, 0,
		                                words_whole_spec(words->view, sides, rival),
		                                reason->owner.instr });
	const char *result = words_whole_spec(words->view, sides, reason->owner);
	if (reshards && !reason->needs_whole)
		add_source_facts(words->view, facts,
		                 (SourceTopic){ reason->owner, changing, reason->changed,
		                                g_str_equal(result, words->to)
		                                    ? result
		                                    : hlo_intern_printf("the result's %s", result),
		                                reason->moved.instr });
	if (reason->is_involuntary)
		facts_add(facts, reason->owner.instr, "involuntary",
		          "XLA found no direct way: it replicates the array, then slices it (involuntary "
		          "full rematerialization)")
		    ->weight = FACT_ROUTINE;
	return facts;
}

static char *
advice_for(const ReasonWords *words)
{
	const CollectiveReason *reason = words->reason;
	const char *moved = words_whole_value(words, reason->moved);
	switch (reason->cause) {
	case CAUSE_REDUCTION:
		return g_strdup_printf("split another dimension over %s, or split the result over it too, so "
		                       "that a reduce-scatter can do",
		                       words->axes);
	case CAUSE_HALO:
		return g_strdup_printf("split a dimension that has no window over %s, such as the batch",
		                       words->axes);
	case CAUSE_CONSTRAINT:
		return g_strdup_printf("drop the constraint at %s, or make it agree with %s; the next user "
		                       "may need the same change",
		                       words->line, words->from);
	case CAUSE_OUTPUT:
		return g_strdup_printf("leave that output out of out_shardings, or make it agree with %s",
		                       words->from);
	default:
		return reason->needs_whole
		           ? g_strdup_printf("leave dimension %" PRId64 " of %s unsplit", reason->dim, moved)
		           : g_strdup_printf("change one of the sources above, so that %s is made in %s",
		                             moved, words->to);
	}
}

static const char *
words_spec(const ReasonWords *words, const HloSpec *spec)
{
	const HloSpec *result =
	    words->reason->moved.instr
	        ? propagated_spec(view_sides(words->view, NULL)->propagated, words->reason->owner)
	        : NULL;
	if (result && hlo_spec_equal(result, spec) && !view_notation(words->view) &&
	    hlo_mesh_has_names(words->mesh))
		return words_whole_spec(words->view, view_sides(words->view, NULL), words->reason->owner);
	HloMesh nameless = *words->mesh;
	nameless.factors[0].axis = NULL;
	const HloLeaf moved = words->reason->moved;
	return moved.instr ? hlo_spec_text(view_notation(words->view) ? words->mesh : &nameless, spec,
	                                   hlo_shape_leaf(moved.instr->shape, moved.leaf)->rank)
	                   : NULL;
}

static json_t *
json_of_axes(const HloMesh *mesh, HloAxes axes)
{
	g_autoptr(GPtrArray) names = hlo_axes_names(mesh, axes);
	json_t *list = json_array();
	for (guint i = 0; i < names->len; i++)
		json_array_append_new(list, json_of_text(names->pdata[i]));
	return list;
}

static Explanation *
explain_reason(RevisionView *view, const HloInstr *collective, const CollectiveReason *reason)
{
	ReasonWords words = { view, view_sides(view, NULL)->whole, view_mesh(view), reason,
		              .axes = hlo_axes_text(view_mesh(view), reason->axes) };
	HloProvenance blamed =
	    reason->blamed ? view_provenance(words.whole, reason->blamed) : view_provenance(view, collective);
	words.line = hlo_provenance_line(blamed)
	                 ? hlo_provenance_line(blamed)
	                 : hlo_instr_label(reason->blamed ? reason->blamed : collective);
	words.from =
	    reason->moved.instr ? words_whole_spec(view, view_sides(view, NULL), reason->moved) : NULL;
	words.to = !knows_target(reason) ? NULL : words_spec(&words, &reason->to);
	Explanation *why = explanation_new(reason->owner.instr ? reason->owner.instr : collective);
	why->headline =
	    reason->owner.instr
	        ? g_strdup_printf("%s: %s", collective_cause_name(reason->cause), words_cause(&words))
	        : g_strdup_printf("%s: %s (%s)", collective_cause_name(reason->cause),
	                          words_guess(reason->cause), words.line);
	explanation_add(why, (Chain){ "facts", NULL, false, source_facts(&words) });
	json_object_update_new(
	    why->fields,
	    json_pack("{s:s, s:o, s:b, s:o, s:o, s:o, s:b}", "cause", collective_cause_name(reason->cause),
	              "axes", json_of_axes(words.mesh, reason->axes), "involuntary", reason->is_involuntary,
	              "from", json_of_text(words.from), "to", json_of_text(words.to), "owner",
	              json_of_instr(reason->owner.instr), "guessed", !reason->owner.instr));
	json_add_source(why->fields, blamed);
	if (reason->moved.instr) {
		why->goal = "to be rid of it";
		why->remedies = g_ptr_array_new_with_free_func((GDestroyNotify)remedy_free);
		g_ptr_array_add(why->remedies, remedy_new());
		((Remedy *)why->remedies->pdata[0])->advice = advice_for(&words);
	}
	return why;
}

static char *
words_headline(RevisionView *view, const HloInstr *collective)
{
	HloOpcode family = hlo_collective_family(collective);
	const char *verb = family == HLO_ALL_GATHER       ? "gathers"
	                   : family == HLO_ALL_REDUCE     ? "reduces"
	                   : family == HLO_REDUCE_SCATTER ? "reduces and scatters"
	                   : family == HLO_ALL_TO_ALL     ? "exchanges"
	                                                  : "sends";
	int64_t bytes = 0;
	for (size_t i = 0; i < collective->n_operands; i++)
		bytes = saturating_sum(bytes, collective->operands[i]->shape->bytes);
	RunCount runs = view_runs(view)[collective->computation->id];
	return g_strdup_printf("%s %s %s %s: %s from each device, %s", hlo_instr_label(collective), verb,
	                       collective->n_operands > 1
	                           ? words_count(collective->n_operands, "array").text
	                           : hlo_shape_text(collective->operands[0]->shape->plain),
	                       words_collective_axes(view, collective), words_bytes(bytes).text,
	                       bounds_are_exact(runs.bounds) && runs.count == 1
	                           ? "once"
	                           : hlo_intern_printf("in each of %s runs", words_runs(runs).text));
}

bool
why_collective(RevisionView *view, const HloInstr *named, CollectiveAnswer *answer, GError **error)
{
	const HloInstr *collective = find_collective(named, error);
	g_autoptr(GArray) reasons = collective ? view_collective_reasons(view, collective, error) : NULL;
	if (!reasons)
		return false;
	const PartitionerSides *sides = view_sides(view, NULL);
	*answer =
	    (CollectiveAnswer){ collective, view, g_ptr_array_new(), words_headline(view, collective), NULL };
	bool any_guess = false;
	for (guint i = 0; i < reasons->len; i++) {
		const CollectiveReason *reason = &g_array_index(reasons, CollectiveReason, i);
		bool is_again = i && reason->made == reason[-1].made;
		g_ptr_array_add(answer->explanations, is_again ? answer->explanations->pdata[i - 1]
		                                               : explain_reason(view, collective, reason));
		answer->as_of = reason->owner.instr ? sides->whole : answer->as_of;
		any_guess |= !reason->owner.instr && reason->cause != CAUSE_WRITTEN;
		answer->caveat =
		    reason->moved.instr
		        ? "the sources are inferred, since no snapshot records which one propagation followed"
		        : answer->caveat;
	}
	if (any_guess)
		answer->caveat =
		    sides->partitioner
		        ? "hlosh could not trace it to the partitioner, so this goes by its kind and its name"
		        : "this goes by its kind and its name; for the shardings and their sources, dump "
		          "with " SPMD_DUMP_ADVICE;
	return true;
}

void
collective_answer_clear(CollectiveAnswer *answer)
{
	for (guint i = 0; answer->explanations && i < answer->explanations->len; i++)
		if (i + 1 == answer->explanations->len ||
		    answer->explanations->pdata[i] != answer->explanations->pdata[i + 1])
			explanation_free(answer->explanations->pdata[i]);
	g_clear_pointer(&answer->explanations, g_ptr_array_unref);
	g_free(answer->headline);
}
