#include "repl/model/buffers/alive.h"

#include "repl/model/buffers/checkpoint.h"
#include "repl/model/buffers/donating.h"
#include "repl/model/words.h"

typedef struct {
	RevisionView *view;
	const Memory *memory;
	const MemoryBuffer *range;
	Holding holding;
	Explanation *why;
} AliveQuestion;

static bool
is_at_peak(const Memory *memory, const MemoryBuffer *range)
{
	return range->first <= memory->peak_position && memory->peak_position <= range->last;
}

/* Its buffer may hold a later value by the peak, as after a loop or an update in place. */
static const MemoryBuffer *
find_range(const Memory *memory, LeafChoice leaves)
{
	g_autoptr(GHashTable) buffers = g_hash_table_new(NULL, NULL);
	for (size_t leaf = leaves.first; leaf < leaves.first + leaves.count; leaf++) {
		BufferValue *value = aliases_value_at(memory->analysis, (HloLeaf){ leaves.instr, leaf });
		if (value)
			g_hash_table_insert(buffers, value->buffer, value);
	}
	const MemoryBuffer *best = NULL;
	int best_rank = 0;
	for (guint i = 0; i < memory->ranges->len; i++) {
		const MemoryBuffer *range = &g_array_index(memory->ranges, MemoryBuffer, i);
		const BufferValue *named = g_hash_table_lookup(buffers, range->value->buffer);
		int rank =
		    named || !leaves.instr ? 1 + 2 * is_at_peak(memory, range) + (named == range->value) : 0;
		if (rank > best_rank || (rank && rank == best_rank && range->bytes > best->bytes)) {
			best = range;
			best_rank = rank;
		}
	}
	return best;
}

static bool
is_of_backward(const Holding *holding)
{
	return holding->is_for_backward || holding->made.phase == HLO_PHASE_RECOMPUTED;
}

/* One remedy reaches both: they are of one loop, or else of one scope or line. */
static bool
is_alike(const AliveQuestion *question, const MemoryBuffer *range)
{
	if (range->kind != question->range->kind)
		return false;
	const Holding *own = &question->holding, other = holding_of(question->view, range);
	if (is_of_backward(&other) != is_of_backward(own) || other.loop != own->loop ||
	    other.is_stacked != own->is_stacked)
		return false;
	const HloFolding *scopes = view_scopes(question->view);
	if (own->is_stacked)
		return true;
	if (own->made.scope && is_of_backward(own))
		return hlo_folded(scopes, other.made.scope) == hlo_folded(scopes, own->made.scope);
	return range == question->range ||
	       (own->made.stack && hlo_provenance_line(other.made) == hlo_provenance_line(own->made));
}

/* The whole lives of the buffers at the peak that are like it. */
static GArray *
ranges_alike(const AliveQuestion *question, int64_t *count, int64_t *bytes)
{
	const Memory *memory = question->memory;
	g_autoptr(GHashTable) buffers = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < memory->ranges->len; i++) {
		const MemoryBuffer *range = &g_array_index(memory->ranges, MemoryBuffer, i);
		if (is_at_peak(memory, range) && is_alike(question, range) &&
		    g_hash_table_add(buffers, range->value->buffer))
			*bytes += range->bytes;
	}
	*count = g_hash_table_size(buffers);
	GArray *ranges = g_array_new(FALSE, FALSE, sizeof(MemoryBuffer));
	for (guint i = 0; i < memory->ranges->len; i++) {
		const MemoryBuffer *range = &g_array_index(memory->ranges, MemoryBuffer, i);
		g_array_append_vals(ranges, range, g_hash_table_contains(buffers, range->value->buffer));
	}
	return ranges;
}

/* A narrower type also reaches the values that these are made from or turned into, which mostly have their
 * shape. Without those, the bound would be too low. */
static void
add_ranges_of_its_shape(const AliveQuestion *question, GArray *ranges)
{
	g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < ranges->len; i++)
		g_hash_table_add(taken, g_array_index(ranges, MemoryBuffer, i).value->buffer);
	for (guint i = 0; i < question->memory->ranges->len; i++) {
		const MemoryBuffer *range = &g_array_index(question->memory->ranges, MemoryBuffer, i);
		if (range->kind == BUFFER_TEMPORARY &&
		    range->value->shape->plain == question->range->value->shape->plain &&
		    !g_hash_table_contains(taken, range->value->buffer))
			g_array_append_val(ranges, *range);
	}
}

/* The bound takes these ranges, or that share of them, out of the curve. */
static void
add_remedy(const AliveQuestion *question, const GArray *ranges, double share, const char *advice)
{
	int64_t saved = memory_saved_without(question->memory, ranges, share);
	if (saved <= 0)
		return;
	Remedy *remedy = remedy_new();
	remedy->advice =
	    g_strdup_printf("%s; it saves at most %s of the peak", advice, words_bytes(saved).text);
	remedy->fields = json_pack("{s:I}", "most_saved_bytes", (json_int_t)saved);
	g_ptr_array_add(question->why->remedies, remedy);
}

static const char *
words_work(const AliveQuestion *question)
{
	const HloFolding *scopes = view_scopes(question->view);
	HloProvenance made = question->holding.made;
	const char *scope = hlo_folded_briefly(scopes, hlo_folded(scopes, made.scope)),
	           *line = hlo_provenance_line(made);
	return scope && line ? hlo_intern_printf("%s (%s)", scope, line)
	       : scope       ? scope
	       : line        ? line
	                     : hlo_instr_label(question->holding.maker);
}

static const char *
words_checkpoint(const AliveQuestion *question)
{
	if (question->holding.is_stacked)
		return "jax.checkpoint around the scan's body, which then stacks only its carry";
	return hlo_intern_printf(
	    "jax.checkpoint around %s%s", words_work(question),
	    view_backend(question->view) == BACKEND_CPU
	        ? ", with the layers in a lax.scan, as the CPU's compiler undoes one around unrolled layers"
	        : "");
}

static void
add_temporary_remedies(const AliveQuestion *question, GArray *facts)
{
	const Holding *holding = &question->holding;
	int64_t count = 0, bytes = 0;
	g_autoptr(GArray) alike = ranges_alike(question, &count, &bytes);
	if (count > 1)
		facts_add(facts, holding->maker, "alike", "it is one of %s like it, which hold %s there",
		          words_count(count, "buffer").text, words_bytes(bytes).text)
		    ->weight = FACT_ROUTINE;
	const char *idle =
	    words_idle_checkpoint(question->view, question->memory, question->range, &question->holding);
	json_object_set_new(question->why->fields, "idle_checkpoint", json_boolean(idle));
	if (idle) {
		facts_add(facts, holding->maker, "checkpoint",
		          "the jax.checkpoint around it seems to save nothing: %s", idle)
		    ->weight = FACT_ROUTINE;
		add_remedy(
		    question, alike, 1,
		    "run the layers in a lax.scan with jax.checkpoint around its body, which XLA cannot "
		    "undo");
	} else if (holding->is_for_backward &&
	           is_checkpoint_input(question->view, question->range, holding)) {
		question->why->advice = g_strdup(
		    "a jax.checkpoint recomputes from it, so only one around more work would let it go");
	} else if (holding->is_for_backward) {
		add_remedy(question, alike, 1, words_checkpoint(question));
	} else if (holding->is_stacked) {
		add_remedy(question, alike, 1,
		           "add the results up in the scan's carry, if they are not all needed");
	}
	HloType type = question->range->value->shape->type;
	add_ranges_of_its_shape(question, alike);
	if (type == HLO_F32_TYPE || type == HLO_F64_TYPE)
		add_remedy(question, alike, 0.5,
		           hlo_intern_printf("compute %s in %s", words_work(question),
		                             type == HLO_F32_TYPE ? "bfloat16" : "float32"));
}

static const char *
cause_of(const AliveQuestion *question, const char **words)
{
	const Holding *holding = &question->holding;
	const MemoryBuffer *range = question->range;
	const struct {
		bool holds;
		const char *name, *words;
	} causes[] = {
		{ !is_at_peak(question->memory, range), "not-alive", NULL },
		{ range->value->is_donated, "donated", "it is donated, and an output takes its buffer" },
		{ range->kind == BUFFER_PARAMETER, "not-donated",
		  "it is not donated, so the caller holds it for the whole run" },
		{ range->kind == BUFFER_CONSTANT, "constant",
		  "a constant holds its memory for the whole run" },
		{ range->kind == BUFFER_OUTPUT, "output", "it is an output" },
		{ holding->is_stacked && holding->is_for_backward, "stacked",
		  "a scan stacks it, a part in each trip, for the backward pass" },
		{ holding->is_stacked, "stacked", "a scan stacks it, a part in each trip" },
		{ holding->loop, "carried", "a loop carries it" },
		{ holding->is_for_backward, "backward", "it is kept for the backward pass" },
		{ holding->made.phase == HLO_PHASE_RECOMPUTED, "recomputed",
		  "it was recomputed for the backward pass, which has yet to read it" },
		{ range->first == question->memory->peak_position, "in-use", "it is being written there" },
		{ true, "in-use", "it is still to be read" },
	};
	size_t i = 0;
	while (!causes[i].holds)
		i++;
	*words = causes[i].words;
	return causes[i].name;
}

static GArray *
life_facts(const AliveQuestion *question)
{
	const Holding *holding = &question->holding;
	GArray *facts = facts_new();
	if (question->range->value->kind != VALUE_ARGUMENT)
		facts_add(facts, holding->maker, "made", "%s makes %s", hlo_instr_label(holding->maker),
		          holding->is_stacked ? "each part" : "it");
	if (holding->loop)
		facts_add(facts, holding->loop, "loop", "the loop %s %s it", hlo_instr_label(holding->loop),
		          holding->is_stacked ? "fills" : "changes");
	if (holding->reader)
		facts_add(facts, holding->reader, "read", "%s reads it last",
		          hlo_instr_label(holding->reader));
	return facts;
}

static char *
headline(const AliveQuestion *question, const char *cause)
{
	const MemoryBuffer *range = question->range;
	const BufferValue *value = range->value;
	const char *name = value->kind == VALUE_ARGUMENT ? words_argument(value->at) : value_label(value);
	if (!cause)
		return g_strdup_printf(
		    "%s, %s, is not alive at the peak, which is at position %zu; it lives from %u to %u",
		    name, words_bytes(range->bytes).text, question->memory->peak_position, range->first,
		    range->last);
	return g_strdup_printf("%s, %s, holds %s of the peak of %s, because %s", name,
	                       hlo_shape_text(value->shape->plain), words_bytes(range->bytes).text,
	                       words_bytes(question->memory->peak).text, cause);
}

Explanation *
why_alive(RevisionView *view, LeafChoice leaves, GError **error)
{
	const Memory *memory = view_memory(view, error);
	const MemoryBuffer *range = memory ? find_range(memory, leaves) : NULL;
	if (memory && !range)
		hlo_set_error(error,
		              "%s has no buffer of its own in main memory; :memory lists those that have",
		              leaves.instr ? leaves_label(leaves) : "the module");
	if (!range)
		return NULL;
	g_autoptr(Explanation) why = explanation_new(range->value->at.instr);
	AliveQuestion question = { view, memory, range, holding_of(view, range), why };
	const char *words, *cause = cause_of(&question, &words);
	why->headline = headline(&question, words);
	why->goal = "to hold less";
	why->remedies = g_ptr_array_new_with_free_func((GDestroyNotify)remedy_free);
	json_object_update_new(why->fields, json_of_instr(why->subject));
	json_object_update_new(
	    why->fields, json_pack("{s:o, s:s, s:I, s:I, s:b}", "index",
	                           json_of_index(why->subject->shape, range->value->at.leaf), "cause", cause,
	                           "bytes", (json_int_t)range->bytes, "peak_bytes", (json_int_t)memory->peak,
	                           "for_backward", question.holding.is_for_backward));
	GArray *facts = life_facts(&question);
	explanation_add(why, (Chain){ "facts", NULL, false, facts });
	if (words && range->kind == BUFFER_TEMPORARY)
		add_temporary_remedies(&question, facts);
	if (range->kind == BUFFER_PARAMETER && !range->value->is_donated &&
	    !try_donation(view, range->value->at, NULL, why, error))
		return NULL;
	return g_steal_pointer(&why);
}
