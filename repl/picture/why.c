#include "repl/picture/why.h"

#include "passes/analysis/replication/causes.h"
#include "passes/layout/explain.h"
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

	g_free(link->words);
}

static void
add_cause(GArray *links, const ReplicationCause *cause, const HloInstr *effect)
{
	g_autofree char *index = words_leaf_index(cause->instr->shape, cause->leaf);
	WhyLink link = { (HloInstr *)cause->instr, effect,
		         g_strdup_printf("%%%s%s %s", cause->instr->name, index, cause->reason) };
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

static void
add_decisions(Why *why, const Trace *trace, StepNumber step)
{
	g_autoptr(GArray) chain = layout_chain(trace, step, true);
	const HloInstr *effect = why->subject;
	for (size_t i = 0; i < chain->len; i++) {
		const ChainLink *decision = &g_array_index(chain, ChainLink, i);
		WhyLink link = { (HloInstr *)decision->instr, effect, g_strdup(decision->words) };
		g_array_append_val(why->links, link);
		effect = decision->instr;
	}
}

static bool
add_copy(Why *why, const Trace *trace, GError **error)
{
	const Conversion *conversion = layout_conversion(layout_record(trace), why->subject);
	if (!conversion)
		return hlo_fail(error, "layout assignment did not add %%%s; try :blame %%%s",
		                why->subject->name, why->subject->name);
	if (conversion->wanted) {
		add_decisions(why, trace, conversion->has);
		add_decisions(why, trace, conversion->wanted);
		return true;
	}
	g_autofree char *cause = conversion_cause(trace, conversion);
	WhyLink link = { (HloInstr *)conversion->use.instr, why->subject,
		         g_strdup_printf("%%%s needs it whatever the layouts: %s",
		                         conversion->use.instr->name, cause) };
	g_array_append_val(why->links, link);
	return true;
}

/* Of a tuple, the first leaf that was decided is explained. */
static bool
add_layout(Why *why, const Trace *trace, GError **error)
{
	StepNumber step = 0;
	for (size_t leaf = 0; leaf < why->subject->shape->n_leaves && !step; leaf++)
		step = layout_decision(trace, why->subject, leaf);
	if (!step)
		return hlo_fail(error,
		                "no decision lies behind the layout of %%%s; :why layout %%%s says why",
		                why->subject->name, why->subject->name);
	add_decisions(why, trace, step);
	return true;
}

Why *
why_new(Survey *survey, WhyTopic topic, HloInstr *instr, GError **error)
{
	g_autoptr(Why) why = g_new(Why, 1);
	*why = (Why){ topic, survey->revision, instr, g_array_new(false, false, sizeof(WhyLink)) };
	g_array_set_clear_func(why->links, clear_link);
	if (topic == WHY_REPLICATION)
		return add_replication(why->links, survey, instr, error) ? g_steal_pointer(&why) : NULL;

	why->subject = survey_laid_out(survey, instr, error);
	if (!why->subject)
		return NULL;
	why->revision = survey->layout_run.revision;
	return (topic == WHY_COPY ? add_copy : add_layout)(why, survey->layout_run.trace, error)
	           ? g_steal_pointer(&why)
	           : NULL;
}

void
why_free(Why *why)
{
	if (!why)
		return;
	g_array_unref(why->links);
	g_free(why);
}

/* A long chain loses its middle, unless the sketch has a limit of its own. */
static bool
is_kept(const Sketch *sketch, const GArray *links, size_t i)
{
	size_t kept = sketch->limit ? (size_t)sketch->limit / 2 : KEPT_AT_EACH_END;
	return i < kept || i + kept >= links->len;
}

void
sketch_choose_chain(Sketch *sketch, const Why *why)
{
	HloInstr *subject = why->subject;
	const GArray *links = why->links;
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

		g_autofree char *note = g_strdup_printf("%zu. %s", i + 1, link->words);
		g_ptr_array_add(instrs, link->instr);
		marks_add(sketch->marks, link->instr, note);
		if (link->effect)
			marks_link(sketch->marks, link->instr,
			           g_ptr_array_find(instrs, link->effect, NULL) ? link->effect : last_drawn);
		last_drawn = link->instr;
	}
	sketch->title = why->topic == WHY_COPY ? g_strdup_printf("Why %%%s is there", subject->name)
	                                       : g_strdup_printf("Why %%%s has this %s", subject->name,
	                                                         why_topic_name(why->topic));
	sketch_choose_around(sketch, instrs, 0);
	if (n_skipped)
		sketch_note(sketch, "%s in the middle left out; raise --limit",
		            words_count((int64_t)n_skipped, "link").text);
	sketch->left_out += n_skipped;
}
