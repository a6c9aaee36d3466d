#include "repl/views/explanation.h"
#include "repl/views/picture/drawing.h"

/* `number` counts the facts of all chains. Gives how many it left out. */
static size_t
add_chain(Picture *picture, const Chain *chain, GPtrArray *instrs, size_t *number)
{
	const HloInstr *subject = instrs->pdata[0], *effect = subject;
	size_t n_left_out = 0;
	g_autoptr(GArray) lines =
	    chain_lines(chain, picture->limit >= (int64_t)chain->facts->len && picture->limit > 0);
	for (guint i = 0; i < lines->len; i++) {
		const ChainLine *line = &g_array_index(lines, ChainLine, i);
		n_left_out += line->n_left_out;
		*number += line->fact ? 1 : line->n_left_out;
		if (!line->fact)
			continue;
		const HloInstr *instr = line->fact->instr;
		g_autofree char *note = g_strdup_printf("%zu. %s", *number, line->text);
		g_ptr_array_add(instrs, (void *)instr);
		picture_mark(picture, instr, note);
		if (instr != effect)
			picture_link(picture, instr, effect);
		effect = chain->linked ? instr : subject;
	}
	return n_left_out;
}

void
picture_choose_explanation(Picture *picture, const Explanation *why, WhyTopic topic)
{
	const HloInstr *subject = why->subject;
	g_autoptr(GPtrArray) instrs = g_ptr_array_new();
	g_ptr_array_add(instrs, (void *)subject);
	picture_mark(picture, subject, NULL);
	size_t number = 0, n_left_out = 0;
	for (guint i = 0; i < why->chains->len; i++)
		n_left_out += add_chain(picture, &g_array_index(why->chains, Chain, i), instrs, &number);
	if (number == 0)
		scene_add_note(picture->scene, "%.*s", (int)strcspn(why->headline, "\n"), why->headline);
	picture->scene->title =
	    topic == WHY_COPY
	        ? scene_text(picture->scene, "Why %%%s is there", subject->name)
	        : scene_text(picture->scene, "Why %%%s has this %s", subject->name, why_topic_name(topic));
	picture_choose_around(picture, instrs, 0);
	if (n_left_out)
		scene_add_note(picture->scene, "%s in the middle left out; raise --limit",
		               words_count((int64_t)n_left_out, "fact").text);
	picture->left_out += n_left_out;
}
