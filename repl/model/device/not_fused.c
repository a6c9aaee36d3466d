#include "repl/model/device/not_fused.h"

#include "history/dump/fusion_notes.h"
#include "ir/graph/label.h"
#include "ir/graph/metadata.h"
#include "ir/graph/query.h"
#include "passes/analysis/fusibility.h"
#include "passes/analysis/kernels.h"
#include "passes/analysis/path.h"
#include "repl/model/source/counterpart.h"
#include "repl/model/words.h"

enum { MOST_NAMED = 4 };

typedef struct {
	RevisionView *view;
	const Revision *first_pass, *last_pass; /* that fuse, or NULL */
	Explanation *why;
	GArray *facts;
} FusionInquiry;

static const HloInstr *
kernel_around(RevisionView *view, const HloInstr *instr)
{
	for (const HloInstr *fusion; (fusion = call_graph_only_fusion(view_calls(view), instr->computation));)
		instr = fusion;
	return instr;
}

static void
find_fusion_passes(FusionInquiry *inquiry)
{
	static const char *const names[] = { "fusion",
		                             "priority-fusion",
		                             "multi_output_fusion",
		                             "cpu_multi_output_fusion",
		                             "tpu_fusion",
		                             "tpu_multi_output_fusion",
		                             NULL };
	for (const Revision *revision = inquiry->view->revision; revision; revision = revision->parent) {
		if (!g_strv_contains(names, revision->pass))
			continue;
		inquiry->first_pass = revision;
		inquiry->last_pass = inquiry->last_pass ? inquiry->last_pass : revision;
	}
}

/* `basis` is "fact", "rule", "xla", "fused" or "unknown". Returns true. */
static bool
conclude(FusionInquiry *inquiry, const char *basis, const HloInstr *instr, const char *words)
{
	static const char *const leads[][2] = { { "fact", "a fact of the module: " },
		                                { "rule", "a rule of the CPU's fusion pass: " },
		                                { "xla", "XLA's own words: " },
		                                { "fused", "" },
		                                { "unknown", "" } };
	size_t i = 0;
	while (!g_str_equal(leads[i][0], basis))
		i++;
	facts_add(inquiry->facts, instr, basis, "%s%s", leads[i][1], words);
	json_object_set_new(fact_at(inquiry->facts, inquiry->facts->len - 1)->fields, "words",
	                    json_of_text(words));
	if (inquiry->facts->len == 1)
		json_object_set_new(inquiry->why->fields, "basis", json_string(basis));
	return true;
}

static const char *
words_instrs(const GPtrArray *instrs, guint from, guint to, const HloInstr *except)
{
	g_autoptr(GString) text = g_string_new(NULL);
	guint count = 0;
	for (guint i = from; i < to; i++)
		if (instrs->pdata[i] != except && count++ < MOST_NAMED)
			g_string_append_printf(text, "%s%s", text->len ? ", " : "",
			                       hlo_instr_label(instrs->pdata[i]));
	if (count > MOST_NAMED)
		g_string_append_printf(text, " and %u more", count - MOST_NAMED);
	return hlo_intern_printf("%s", text->str);
}

/* Only a history knows a clone from a look-alike. */
static const HloInstr *
find_clone(FusionInquiry *inquiry, const HloInstr *instr, const HloInstr *kernel)
{
	const Lineage *lineage =
	    inquiry->first_pass && kernel->op == HLO_FUSION ? view_lineage(inquiry->view, NULL) : NULL;
	while (instr->op == HLO_FUSION)
		instr = instr->called[0]->root;
	InstrName origin = lineage ? lineage_name_at(lineage, instr_name(instr), inquiry->first_pass->parent)
	                           : (InstrName){ 0 };
	for (const HloInstr *inner = origin.instruction ? kernel->called[0]->first : NULL; inner;
	     inner = inner->next) {
		InstrName name = inner->op == instr->op ? lineage_name_at(lineage, instr_name(inner),
		                                                          inquiry->first_pass->parent)
		                                        : (InstrName){ 0 };
		if (name.instruction && instr_name_equal(&name, &origin))
			return inner;
	}
	return NULL;
}

static void
explain_strangers(FusionInquiry *inquiry, const HloInstr *first, const HloInstr *second)
{
	if (first->computation != second->computation) {
		conclude(inquiry, "fact", second,
		         hlo_intern_printf("they are in different computations, %%%s and %%%s",
		                           first->computation->name, second->computation->name));
		return;
	}
	g_autoptr(GPtrArray) path = path_between((HloInstr *)first, (HloInstr *)second);
	if (path && path->len > 2)
		conclude(inquiry, "fact", path->pdata[1],
		         hlo_intern_printf("they are not neighbours: between them %s %s",
		                           path->len == 3 ? "lies" : "lie",
		                           words_instrs(path, 1, path->len - 1, NULL)));
	else
		conclude(inquiry, "fact", second, "neither uses the other's result");
}

static bool
state_unfusible(FusionInquiry *inquiry, const FusionPair *pair)
{
	const HloInstr *sides[] = { pair->producer, pair->consumer },
	               *operations[] = { pair->value, pair->reader };
	for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
		const char *never =
		    sides[i]->op == HLO_PARAMETER     ? "is a parameter, so there is nothing to compute"
		    : sides[i]->op == HLO_OPT_BARRIER ? "is a barrier"
		    : sides[i]->op == HLO_TUPLE       ? "is a tuple, which needs its elements stored"
		                                      : fusion_never(sides[i]);
		if (never)
			return conclude(inquiry, "fact", sides[i],
			                hlo_intern_printf("%s %s", hlo_instr_label(sides[i]), never));
	}
	for (size_t i = 0; inquiry->last_pass && i < G_N_ELEMENTS(sides); i++) {
		bool certain;
		const Revision *creator = view_creator(inquiry->view, operations[i], &certain, NULL);
		if (creator && certain && creator->number > inquiry->last_pass->number &&
		    hlo_instr_is_copy(operations[i]))
			return conclude(inquiry, "fact", sides[i],
			                hlo_intern_printf("%s was made by %s (revision %" PRId64
			                                  "), after the last fusion pass",
			                                  hlo_instr_label(operations[i]), creator->pass,
			                                  creator->number));
	}
	return false;
}

static InstrName
name_before_fusion(FusionInquiry *inquiry, const HloInstr *instr)
{
	const Lineage *lineage = inquiry->first_pass ? view_lineage(inquiry->view, NULL) : NULL;
	return lineage ? lineage_name_at(lineage, instr_name(instr), inquiry->first_pass->parent)
	               : (InstrName){ 0 };
}

static bool
state_barrier(FusionInquiry *inquiry, const FusionPair *pair)
{
	InstrName from = name_before_fusion(inquiry, pair->value),
	          to = name_before_fusion(inquiry, pair->reader);
	g_autoptr(RevisionView) then =
	    from.instruction && to.instruction
	        ? view_of_ancestor(inquiry->view, inquiry->first_pass->parent, NULL)
	        : NULL;
	HloInstr *value = then ? instr_name_find(then->module, from) : NULL,
	         *reader = then ? instr_name_find(then->module, to) : NULL;
	g_autoptr(GPtrArray) path = value && reader ? path_between(value, reader) : NULL;
	for (guint i = 0; path && i < path->len; i++)
		if (((HloInstr *)path->pdata[i])->op == HLO_OPT_BARRIER)
			return conclude(
			    inquiry, "fact", pair->producer,
			    hlo_intern_printf(
			        "the opt-barrier %s stood between them when XLA fused (revision %" PRId64
			        "); jax.checkpoint and optimization_barrier make those",
			        hlo_instr_label(path->pdata[i]), inquiry->first_pass->number));
	return false;
}

static void
add_names(FusionInquiry *inquiry, const HloInstr *instr, GPtrArray *names)
{
	const char *then = name_before_fusion(inquiry, instr).instruction;
	if (then)
		g_ptr_array_add(names, (void *)then);
	g_ptr_array_add(names, (void *)instr->name);
}

/* XLA's notes use the names that held during the pass: a fusion's, or that of anything now inside it. */
static bool
quote_xla(FusionInquiry *inquiry, const FusionPair *pair, bool *has_notes)
{
	g_autoptr(GPtrArray) producers = g_ptr_array_new(), consumers = g_ptr_array_new(),
	                     parts = g_ptr_array_new();
	add_names(inquiry, pair->producer, producers);
	add_names(inquiry, pair->value, producers);
	add_names(inquiry, pair->consumer, consumers);
	kernel_add_parts(pair->consumer, parts);
	for (guint i = 0; i < parts->len; i++)
		add_names(inquiry, parts->pdata[i], consumers);
	for (guint i = 0; inquiry->view->revision && i < producers->len; i++) {
		const char *words =
		    find_fusion_note(workspace_history(inquiry->view->workspace), inquiry->view->revision,
		                     producers->pdata[i], consumers, has_notes);
		if (words)
			return conclude(inquiry, "xla", pair->producer,
			                hlo_intern_printf("\"%s\"%s", words,
			                                  g_str_has_prefix(words, "us_fused")
			                                      ? ", so it expected no gain"
			                                  : view_backend(inquiry->view) == BACKEND_GPU
			                                      ? ", said of the producer and all its users"
			                                      : ""));
	}
	return false;
}

static void
add_obstacles(FusionInquiry *inquiry, const FusionPair *pair)
{
	const HloInstr *reuser = fusion_reuser(pair), *unfusible = fusion_cycle_through(pair);
	const char *lead = "an obstacle, not proof:", *producer = hlo_instr_label(pair->producer);
	if (pair->users->len > 1)
		facts_add(inquiry->facts, pair->producer, "obstacle",
		          "%s %s is also used by %s, so it must be stored anyway or computed twice", lead,
		          producer, words_instrs(pair->users, 0, pair->users->len, pair->consumer));
	else if (hlo_instr_is_root(pair->producer))
		facts_add(inquiry->facts, pair->producer, "obstacle",
		          "%s %s is the root, so it must be stored anyway", lead, producer);
	if (unfusible)
		facts_add(inquiry->facts, unfusible, "obstacle",
		          "%s another path between them leads through %s, which %s", lead,
		          hlo_instr_label(unfusible), fusion_never(unfusible));
	if (reuser)
		facts_add(inquiry->facts, reuser, "obstacle",
		          "%s the %s %s reads each element many times, so the work would be repeated", lead,
		          hlo_instr_opcode_name(reuser), hlo_instr_label(reuser));
}

static void
explain_neighbours(FusionInquiry *inquiry, const HloInstr *producer, const HloInstr *consumer)
{
	FusionPair pair = fusion_pair(producer, consumer);
	g_autoptr(GPtrArray) users G_GNUC_UNUSED = pair.users;
	Backend backend = view_backend(inquiry->view);
	bool has_notes = false, has_fused = inquiry->last_pass ||
	                                    hlo_module_is_scheduled(inquiry->view->module) ||
	                                    hlo_module_next_of(inquiry->view->module, HLO_FUSION, NULL);
	if (state_unfusible(inquiry, &pair) || state_barrier(inquiry, &pair))
		return;
	if (!has_fused) {
		conclude(inquiry, "fact", producer,
		         "nothing is fused in this revision; ask at the last one of a dump");
		return;
	}
	bool is_quoted = quote_xla(inquiry, &pair, &has_notes);
	const char *rule = backend == BACKEND_CPU ? cpu_fusion_refusal(&pair) : NULL;
	if (rule) {
		conclude(inquiry, "rule", producer, rule);
		return;
	}
	if (!is_quoted)
		conclude(inquiry, "unknown", producer, "hlosh cannot tell why");
	add_obstacles(inquiry, &pair);
	if (!is_quoted)
		inquiry->why->advice = g_strdup(
		    backend == BACKEND_TPU ? "the TPU's rules are not public"
		    : has_notes            ? "XLA's notes in this dump say nothing of the pair"
		    : backend == BACKEND_GPU
		        ? "for XLA's own words, dump with --xla_dump_hlo_pass_re=.* and :load the folder"
		        : "for XLA's own words, dump with --xla_dump_fusion_visualization=true on the CPU, "
		          "or --xla_dump_hlo_pass_re=.* on the GPU, and :load the folder");
}

static Explanation *
explain_pair(FusionInquiry inquiry, const HloInstr *a, const HloInstr *b)
{
	const HloInstr *producer = kernel_around(inquiry.view, a), *consumer = kernel_around(inquiry.view, b);
	if (producer->computation == consumer->computation && producer->position > consumer->position)
		return explain_pair(inquiry, b, a);
	inquiry.why = explanation_new(producer);
	inquiry.facts = facts_new();
	json_object_update_new(inquiry.why->fields,
	                       json_pack("{s:o, s:o}", "producer", json_of_instr(producer), "consumer",
	                                 json_of_instr(consumer)));
	g_autoptr(GPtrArray) users = fusion_users(producer);
	bool are_neighbours = g_ptr_array_find(users, consumer, NULL);
	const HloInstr *clone =
	    are_neighbours || producer == consumer ? NULL : find_clone(&inquiry, a, consumer);
	inquiry.why->headline =
	    clone || producer == consumer
	        ? g_strdup_printf("%s and %s were fused", hlo_instr_label(a), hlo_instr_label(b))
	        : g_strdup_printf("%s is not fused into %s", hlo_instr_label(producer),
	                          hlo_instr_label(consumer));
	if (producer == consumer)
		conclude(&inquiry, "fused", producer,
		         hlo_intern_printf("both are in %s", hlo_instr_label(producer)));
	else if (clone)
		conclude(&inquiry, "fused", clone,
		         hlo_intern_printf("%s holds a clone, %s, and the original stays for its other users",
		                           hlo_instr_label(consumer), hlo_instr_label(clone)));
	else if (are_neighbours)
		explain_neighbours(&inquiry, producer, consumer);
	else
		explain_strangers(&inquiry, producer, consumer);
	explanation_add(inquiry.why, (Chain){ "facts", NULL, false, inquiry.facts });
	return inquiry.why;
}

GPtrArray *
why_not_fused(RevisionView *view, const HloInstr *instr, const HloInstr *other, size_t most, size_t *n_left,
              GError **error)
{
	FusionInquiry inquiry = { .view = view };
	find_fusion_passes(&inquiry);
	const HloInstr *kernel = kernel_around(view, instr);
	g_autoptr(GPtrArray) users = fusion_users(kernel);
	if (!other && !users->len)
		return hlo_fail_null(
		    error,
		    "nothing uses %s, so there is nothing to fuse it into; ask about one of its operands",
		    hlo_instr_label(kernel));
	GPtrArray *explanations = g_ptr_array_new_with_free_func((GDestroyNotify)explanation_free);
	for (guint i = 0; i < (other ? 1 : MIN(users->len, most)); i++)
		g_ptr_array_add(explanations, explain_pair(inquiry, instr, other ? other : users->pdata[i]));
	*n_left = other ? 0 : users->len - explanations->len;
	return explanations;
}
