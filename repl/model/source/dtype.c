/* The optimised module has lost the casts, and a backend may compute in a wider type than the program asks
 * for. So the question is put to the first revision, and the compiler is to blame only if the type is not
 * there. */
#include "repl/model/source/dtype.h"

#include "ir/graph/query.h"
#include "ir/text/print.h"
#include "ir/verify/verify.h"
#include "passes/analysis/dtype.h"
#include "repl/model/source/counterpart.h"
#include "repl/model/words.h"

enum { OTHERS_NAMED = 4 };

static const char *const cause_names[] = {
	[DTYPE_SCALAR] = "scalar", [DTYPE_CONSTANT] = "constant",   [DTYPE_ARGUMENT] = "argument",
	[DTYPE_CAST] = "cast",     [DTYPE_OPERATION] = "operation", [DTYPE_COMPILER] = "compiler",
};

static const char *
type_name(HloLeaf leaf)
{
	return hlo_types[hlo_shape_leaf(leaf.instr->shape, leaf.leaf)->type].name;
}

static const char *
type_before(const HloInstr *instr)
{
	return hlo_types[instr->operands[0]->shape->type].name;
}

static const char *
at_line(HloProvenance source)
{
	const char *place = words_source(source);
	return place ? hlo_intern_printf(strchr(place, ':') ? " at %s" : " in %s", place) : "";
}

/* "a NumPy scalar at model.py:15" */
static const char *
words_cause(const DtypeEntry *entry)
{
	const char *place = at_line(entry->source);
	switch (entry->cause) {
	case DTYPE_SCALAR:
		return hlo_intern_printf("a NumPy scalar or another %s scalar%s%s", type_name(entry->value),
		                         entry->certain ? "" : ", or a cast,", place);
	case DTYPE_CONSTANT: return hlo_intern_printf("a constant array%s", place);
	case DTYPE_ARGUMENT:
		return hlo_intern_printf("%s%s%s%s", hlo_argument_name(entry->instr) ? "the argument " : "",
		                         hlo_argument_label(entry->value), *place ? ", used" : "", place);
	case DTYPE_CAST: return hlo_intern_printf("a cast from %s%s", type_before(entry->instr), place);
	case DTYPE_OPERATION:
		return hlo_intern_printf("the result of the %s%s", hlo_instr_opcode_name(entry->instr),
		                         place);
	default:
		return hlo_intern_printf("the compiler, which converts from %s%s", type_before(entry->instr),
		                         place);
	}
}

static const char *
words_entry(const DtypeEntry *entry)
{
	const HloInstr *instr = entry->instr;
	const char *name = hlo_leaf_label(instr, entry->value.leaf),
	           *shape = hlo_shape_text(hlo_shape_leaf(instr->shape, entry->value.leaf)->plain);
	if (instr->op == HLO_CONVERT)
		return hlo_intern_printf("%s converts %s to %s", name,
		                         hlo_shape_text(instr->operands[0]->shape->plain),
		                         type_name(entry->value));
	if (instr->op == HLO_CONSTANT && entry->cause == DTYPE_SCALAR) {
		g_autoptr(GString) text = g_string_new(NULL);
		hlo_literal_append_shaped(text, instr->literal);
		return hlo_intern_printf("%s is the constant %s", name, text->str);
	}
	return hlo_intern_printf("%s is %s %s, of %s", name,
	                         strchr("aeio", *hlo_instr_opcode_name(instr)) ? "an" : "a",
	                         hlo_instr_opcode_name(instr), shape);
}

static void
add_fact(GArray *facts, const HloInstr *instr, const char *rule, const char *text, FactWeight weight)
{
	Fact fact = { instr, rule, g_strdup(text), .weight = weight,
		      .fields = json_pack("{s:o}", "reason", json_of_text(text)) };
	g_array_append_val(facts, fact);
}

static const char *
advice_on(const DtypeEntry *entry)
{
	const char *narrow = entry->promoted ? type_before(entry->promoted) : NULL;
	if (entry->cause == DTYPE_SCALAR)
		return "make the scalar a Python number, as with float(...) or math.sqrt, which takes the "
		       "type of the array";
	if (entry->cause == DTYPE_CONSTANT && narrow)
		return hlo_intern_printf("give the array the dtype of the %s value that it meets", narrow);
	if (entry->cause == DTYPE_ARGUMENT && narrow)
		return hlo_intern_printf("pass %s as %s, or cast it with .astype where it is used",
		                         hlo_argument_label(entry->value), narrow);
	if (entry->cause == DTYPE_CAST && hlo_type_is_float(entry->instr->operands[0]->shape->type))
		return "cast back with .astype once the precision is no longer needed; if the line has no "
		       "cast, give a dtype to the jnp.zeros or jnp.ones that it uses";
	return NULL;
}

static void
add_consequences(Explanation *why, RevisionView *view, const DtypeEntry *entry)
{
	Cost total = { 0 };
	view_total_cost(view, &total, NULL);
	g_autoptr(GString) lead = g_string_new(NULL);
	g_string_printf(lead, "%s of %s follow%s from %s, with %s and %s flops",
	                words_count(entry->n_values, "value").text, type_name(entry->value),
	                entry->n_values == 1 ? "s" : "",
	                entry->cause == DTYPE_COMPILER ? hlo_instr_label(entry->instr) : "it",
	                words_size(entry->bytes).text, words_operations(entry->flops).text);
	if (total.of[COST_FLOPS] > 0 && !cost_has_gap(total))
		g_string_append_printf(lead, ", %.0f%% of all",
		                       fmin(100 * entry->flops / total.of[COST_FLOPS], 100));
	explanation_add(why, (Chain){ NULL, hlo_intern_printf("%s", lead->str), false, facts_new() });
	json_object_update_new(
	    why->fields, json_pack("{s:I, s:o, s:o}", "values", (json_int_t)entry->n_values, "bytes",
	                           json_of_figure(entry->bytes), "flops", json_of_figure(entry->flops)));
}

static void
explain_entries(Explanation *why, RevisionView *view, const GArray *entries)
{
	const DtypeEntry *entry = &g_array_index(entries, DtypeEntry, 0);
	GArray *facts = facts_new(), *others = facts_new();
	add_fact(facts, entry->instr, cause_names[entry->cause], words_entry(entry),
	         entry->cause == DTYPE_SCALAR ? FACT_ROUTINE : FACT_KEY);
	if (entry->promoter)
		add_fact(facts, entry->promoter, "promotion",
		         hlo_intern_printf("%s combines it with a value of %s, which is promoted to match",
		                           hlo_instr_label(entry->promoter), type_before(entry->promoted)),
		         FACT_KEY);
	explanation_add(why, (Chain){ "chain", NULL, false, facts });
	add_consequences(why, view, entry);
	for (guint i = 1; i < entries->len; i++) {
		const DtypeEntry *other = &g_array_index(entries, DtypeEntry, i);
		add_fact(others, other->instr, cause_names[other->cause], words_cause(other),
		         i <= OTHERS_NAMED ? FACT_ROUTINE : FACT_DETAIL);
	}
	const char *lead = entries->len > 1 + OTHERS_NAMED
	                       ? "it also enters through these, and more that --all lists"
	                       : "it also enters through";
	explanation_add(why, (Chain){ "others", others->len ? lead : NULL, false, others });
	json_add_source(why->fields, entry->source);
	json_object_update_new(
	    why->fields,
	    json_pack("{s:s, s:b, s:o, s:n}", "cause", cause_names[entry->cause], "certain", entry->certain,
	              "argument",
	              json_of_text(entry->cause == DTYPE_ARGUMENT ? hlo_argument_label(entry->value) : NULL),
	              "pass"));
	if (!advice_on(entry))
		return;
	why->remedies = g_ptr_array_new_with_free_func((GDestroyNotify)remedy_free);
	g_ptr_array_add(why->remedies, remedy_new());
	((Remedy *)why->remedies->pdata[0])->advice = g_strdup(advice_on(entry));
}

static GArray *
entries_for(RevisionView *view, HloLeaf leaf, GError **error)
{
	const Costs *costs =
	    hlo_require_valid(view->module, "follow a type", error) ? view_costs(view, error) : NULL;
	g_autoptr(ValueGraph) graph = costs ? value_graph_new(view_calls(view), leaf, error) : NULL;
	g_autoptr(GArray) entries = graph ? dtype_entries(graph, view_provenances(view), costs) : NULL;
	return entries && !hlo_interrupted(error) ? g_steal_pointer(&entries) : NULL;
}

static HloType
first_type(const HloInstr *instr)
{
	return instr->shape->n_leaves ? hlo_shape_leaf(instr->shape, 0)->type : HLO_TUPLE_TYPE;
}

/* The first revision in which its counterpart has its type. Passes seldom narrow again, so halving will do.
 */
static const Revision *
find_widening(RevisionView *view, const HloInstr *instr, GError **error)
{
	g_autoptr(GPtrArray) ancestry =
	    revision_ancestry(history_revision(view->revision->module, view->revision->number));
	guint narrow = 0, wide = ancestry->len - 1;
	while (wide - narrow > 1) {
		guint middle = (narrow + wide) / 2;
		g_autoptr(RevisionView) then = view_of_ancestor(view, ancestry->pdata[middle], error);
		if (!then)
			return NULL;
		const HloInstr *other = find_counterpart(view, instr, then);
		*(other && first_type(other) == first_type(instr) ? &wide : &narrow) = middle;
	}
	return ancestry->pdata[wide];
}

static void
blame_compiler(Explanation *why, const char *subject, const char *type, const char *written,
               HloProvenance source, const Revision *revision)
{
	bool is_one_pass = revision && revision_is_one_pass(revision);
	const char *pass = is_one_pass ? hlo_intern_printf(": %s (revision %" PRId64 ") widened it",
	                                                   revision->pass, revision->number)
	                               : "";
	why->headline = g_strdup_printf("%s is %s because of the compiler%s\n  your program has %s%s",
	                                subject, type, pass, written, at_line(source));
	why->advice =
	    g_strdup(is_one_pass ? "a backend does that where it has no arithmetic of the narrow type"
	                         : "to see which pass, dump with " DUMP_FLAGS_ADVICE);
	g_clear_pointer(&why->remedies, g_ptr_array_unref);
	json_add_source(why->fields, source);
	json_object_update_new(why->fields,
	                       json_pack("{s:s, s:b, s:n, s:o}", "cause", cause_names[DTYPE_COMPILER],
	                                 "certain", true, "argument", "pass",
	                                 json_of_text(is_one_pass ? revision->pass : NULL)));
}

static bool
is_wider(HloType type, HloType than)
{
	return hlo_type_is_float(type) && hlo_type_is_float(than) &&
	       hlo_types[type].bits > hlo_types[than].bits;
}

/* Of 16 bits or more, since narrower floats are only ever a few operands. */
static HloType
narrowest_float(const HloModule *module)
{
	HloType narrowest = HLO_F64_TYPE;
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			if (is_wider(narrowest, instr->shape->type) &&
			    hlo_types[instr->shape->type].bits >= 16)
				narrowest = instr->shape->type;
	return narrowest;
}

/* The instruction with most flops among those wider than the module's narrowest float. NULL if none has over
 * `least_share` of all. */
static const HloInstr *
costliest_wide(RevisionView *view, double least_share)
{
	HloType narrowest = narrowest_float(view->module);
	const HloComputation *entry = view->module->entry;
	const Costs *costs = view_costs(view, NULL);
	g_autoptr(GArray) shares = costs ? costs_shares(costs, entry, FUSIONS_KEEP_BYTES) : NULL;
	const CostShare *best = NULL;
	for (guint i = 0; shares && i < shares->len; i++) {
		const CostShare *share = &g_array_index(shares, CostShare, i);
		if (is_wider(share->instr->shape->type, narrowest) && share->instr->op != HLO_CONVERT &&
		    share->cost.of[COST_FLOPS] > (best ? best->cost.of[COST_FLOPS] : 0))
			best = share;
	}
	Cost total = { 0 };
	view_total_cost(view, &total, NULL);
	return best && best->cost.of[COST_FLOPS] > least_share * total.of[COST_FLOPS] ? best->instr : NULL;
}

/* The value as its instruction computes it, past fusions and views. */
static HloLeaf
where_computed(RevisionView *view, HloLeaf leaf)
{
	HloArgument argument = hlo_leaf_argument(view_calls(view), leaf);
	if (argument.parameter.instr && argument.relation != HLO_STARTS_AS_ARGUMENT)
		return argument.parameter;
	const HloInstr *maker = hlo_leaf_maker(view_calls(view), view_provenances(view), leaf);
	bool same_type =
	    maker != leaf.instr && first_type(maker) == hlo_shape_leaf(leaf.instr->shape, leaf.leaf)->type;
	return same_type ? (HloLeaf){ maker, 0 } : leaf;
}

static bool
explain_in(RevisionView *view, HloLeaf leaf, const char *subject, DtypeAnswer *answer, GError **error)
{
	g_autoptr(GArray) entries = entries_for(view, leaf, error);
	if (!entries)
		return false;
	answer->as_of = view_ref(view);
	answer->why = explanation_new(leaf.instr);
	DtypeEntry *entry = &g_array_index(entries, DtypeEntry, 0);
	/* Where there is no metadata to tell, the history still knows which converts a pass added. */
	const Revision *creator = entry->instr->op == HLO_CONVERT && view->revision->parent
	                              ? view_creator(view, entry->instr, NULL, NULL)
	                              : NULL;
	if (creator && creator->parent && !hlo_source_kinds(view_provenances(view)).lines)
		entry->cause = DTYPE_COMPILER;
	explain_entries(answer->why, view, entries);
	if (entry->promoted && entry->cause <= DTYPE_ARGUMENT)
		answer->promotion =
		    hlo_intern_printf("%s is widened to %s by %s", type_before(entry->promoted),
		                      type_name(leaf), words_cause(entry));
	if (entry->cause == DTYPE_COMPILER)
		blame_compiler(answer->why, subject, type_name(leaf), type_before(entry->instr),
		               entry->source, creator);
	else
		answer->why->headline =
		    g_strdup_printf("%s is %s because of %s", subject, type_name(leaf), words_cause(entry));
	return true;
}

static bool
explain_leaf(RevisionView *view, RevisionView *first, HloLeaf leaf, const char *subject, DtypeAnswer *answer,
             GError **error)
{
	HloLeaf computed = where_computed(view, leaf);
	const HloInstr *instr = computed.instr;
	bool is_compilers = instr->op == HLO_CONVERT && !hlo_instr_metadata(instr).op_name;
	const HloInstr *written = is_compilers ? NULL : find_counterpart(view, instr, first);
	if (!written || first == view || computed.leaf >= written->shape->n_leaves)
		return explain_in(view, leaf, subject, answer, error);
	HloLeaf there = { written, computed.leaf };
	if (type_name(there) == type_name(leaf))
		return explain_in(first, there, subject, answer, error);
	const Revision *widening = find_widening(view, instr, error);
	g_autoptr(GArray) entries = widening ? entries_for(view, leaf, error) : NULL;
	if (!entries)
		return false;
	answer->as_of = view_ref(view);
	answer->why = explanation_new(instr);
	blame_compiler(answer->why, subject, type_name(leaf), type_name(there),
	               view_provenance(first, written), widening);
	add_consequences(answer->why, view, &g_array_index(entries, DtypeEntry, 0));
	return true;
}

static bool
explain_costliest(RevisionView *view, RevisionView *first, DtypeAnswer *answer, GError **error)
{
	/* A trifle in the program should not hide what the compiler widened. */
	const HloInstr *written = costliest_wide(first, 0.001),
	               *instr = written ? written : costliest_wide(view, 0);
	if (!instr)
		return hlo_fail(error,
		                "all its arithmetic is in its narrowest float type; name a value, as in "
		                ":why dtype %%%s",
		                view->module->entry->root->name);
	RevisionView *within = written ? first : view;
	const char *subject =
	    hlo_intern_printf("the costliest wide operation is the %s %s%s\nit", hlo_instr_opcode_name(instr),
	                      hlo_instr_label(instr), at_line(view_provenance(within, instr)));
	return explain_leaf(within, first, (HloLeaf){ instr, 0 }, subject, answer, error);
}

/* Of several leaves, the first of the widest type is explained. */
static HloLeaf
widest_leaf(LeafChoice leaves)
{
	HloLeaf widest = { 0 };
	int most = 0;
	for (size_t leaf = leaves.first; leaf < leaves.first + leaves.count; leaf++) {
		const HloShape *shape = hlo_shape_leaf(leaves.instr->shape, leaf);
		int bits = hlo_shape_is_array(shape)
		               ? hlo_types[shape->type].bits + hlo_type_is_float(shape->type)
		               : 0;
		widest = bits > most ? (HloLeaf){ leaves.instr, leaf } : widest;
		most = MAX(most, bits);
	}
	return widest;
}

bool
why_dtype(RevisionView *view, LeafChoice leaves, DtypeAnswer *answer, GError **error)
{
	HloLeaf leaf = widest_leaf(leaves);
	if (leaves.instr && !leaf.instr)
		return hlo_fail(error, "%s holds no array, so it has no element type; name a value",
		                leaves_label(leaves));
	g_autoptr(RevisionView) first = view_of_first(view, error);
	if (!first || !(leaf.instr ? explain_leaf(view, first, leaf, hlo_leaf_label(leaf.instr, leaf.leaf),
	                                          answer, error)
	                           : explain_costliest(view, first, answer, error)))
		return false;
	answer->is_elsewhere = answer->as_of != view;
	json_object_update_new(answer->why->fields,
	                       json_pack("{s:o, s:I}", "then", json_of_instr(answer->why->subject),
	                                 "revision", (json_int_t)answer->as_of->revision->number));
	return true;
}

void
dtype_answer_clear(DtypeAnswer *answer)
{
	g_clear_pointer(&answer->why, explanation_free);
	g_clear_pointer(&answer->as_of, view_unref);
}
