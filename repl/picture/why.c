#include "repl/picture/why.h"

#include "passes/analysis/replication/causes.h"
#include "repl/leaves.h"
#include "repl/words.h"

enum { MOST_SUPPORTS = 8, KEPT_AT_EACH_END = 8 };

const char *
why_topic_name(WhyTopic topic)
{
	static const char *const names[N_WHY_TOPICS] = { "copy", "layout", "replication" };
	return names[topic];
}

static void
clear_link(void *data)
{
	WhyLink *link = data;
	g_free(link->name);
	g_free(link->words);
}

static void
add_cause(GArray *links, const ReplicationCause *cause, const HloInstr *effect)
{
	g_autofree char *index = words_leaf_index(cause->instr->shape, cause->leaf);
	WhyLink link = { (HloInstr *)cause->instr, effect, g_strconcat("%", cause->instr->name, index, NULL),
		         g_strdup(cause->reason) };
	g_array_append_val(links, link);
}

/* Of a tuple, the leaf that is least replicated is explained. */
static bool
add_replication(GArray *links, Survey *survey, const HloInstr *instr, GError **error)
{
	Replication *analysis = survey_replication(survey, error);
	if (!analysis)
		return false;
	if (!replication_covers(analysis, instr->computation) || instr->shape->n_leaves == 0)
		return hlo_fail(error,
		                "%%%s has no replication state; ask about an array that the entry computes",
		                instr->name);
	HloAxis axis = replication_default_axis(analysis);
	size_t leaf = 0;
	for (size_t i = 1; i < instr->shape->n_leaves; i++)
		if (replication_state(analysis, axis, instr, i)->kind >
		    replication_state(analysis, axis, instr, leaf)->kind)
			leaf = i;

	g_autoptr(GArray) causes = replication_causes(analysis, axis, instr, leaf);
	for (size_t i = 0; i < causes->len; i++) {
		const ReplicationCause *cause = &g_array_index(causes, ReplicationCause, i);
		add_cause(links, cause, i ? cause[-1].instr : NULL);
	}
	g_autoptr(GArray) supports = replication_supports(analysis, axis, instr, leaf);
	for (size_t i = 0; i < MIN(supports->len, MOST_SUPPORTS); i++)
		add_cause(links, &g_array_index(supports, ReplicationCause, i), instr);
	return true;
}

GArray *
why_links(Survey *survey, WhyTopic topic, const HloInstr *instr, GError **error)
{
	g_autoptr(GArray) links = g_array_new(false, false, sizeof(WhyLink));
	g_array_set_clear_func(links, clear_link);
	bool found = topic == WHY_REPLICATION
	                 ? add_replication(links, survey, instr, error)
	                 : hlo_fail(error, "no layout assignment explains %%%s", instr->name);
	return found ? g_steal_pointer(&links) : NULL;
}

/* A long chain loses its middle, unless the sketch has a limit of its own. */
static bool
is_kept(const Sketch *sketch, const GArray *links, size_t i)
{
	size_t kept = sketch->limit ? (size_t)sketch->limit / 2 : KEPT_AT_EACH_END;
	return i < kept || i + kept >= links->len;
}

void
sketch_choose_chain(Sketch *sketch, HloInstr *subject, WhyTopic topic, const GArray *links)
{
	g_autoptr(GPtrArray) instrs = g_ptr_array_new();
	g_ptr_array_add(instrs, subject);
	marks_add(sketch->marks, subject, NULL);
	size_t n_skipped = 0;
	const HloInstr *last_drawn = subject;
	for (size_t i = 0; i < links->len; i++) {
		const WhyLink *link = &g_array_index(links, WhyLink, i);
		if (!is_kept(sketch, links, i)) {
			n_skipped++;
			continue;
		}
		if (!link->instr) {
			sketch_note(sketch, "%zu. %s %s", i + 1, link->name, link->words);
			continue;
		}
		g_autofree char *note = g_strdup_printf("%zu. %s", i + 1, link->words);
		g_ptr_array_add(instrs, link->instr);
		marks_add(sketch->marks, link->instr, note);
		if (link->effect)
			marks_link(sketch->marks, link->instr,
			           g_ptr_array_find(instrs, link->effect, NULL) ? link->effect : last_drawn);
		last_drawn = link->instr;
	}
	sketch->title = g_strdup_printf("Why %%%s %s this %s", subject->name,
	                                topic == WHY_COPY ? "is" : "has", why_topic_name(topic));
	sketch_choose_around(sketch, instrs, 0);
	if (n_skipped)
		sketch_note(sketch, "%s in the middle left out; raise --limit",
		            words_count((int64_t)n_skipped, "link").text);
	sketch->left_out += n_skipped;
}
