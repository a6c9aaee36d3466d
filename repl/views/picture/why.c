#include "repl/views/picture/why.h"

#include "repl/views/explanation.h"

/* `number` counts the facts of all chains. Gives how many it left out. */
static size_t
add_chain(Drawing *drawing, const Chain *chain, GPtrArray *instrs, size_t *number)
{
	const HloInstr *subject = instrs->pdata[0], *effect = subject;
	size_t n_left_out = 0;
	g_autoptr(GArray) lines =
	    chain_lines(chain, drawing->limit >= (int64_t)chain->facts->len && drawing->limit > 0);
	for (guint i = 0; i < lines->len; i++) {
		const ChainLine *line = &g_array_index(lines, ChainLine, i);
		n_left_out += line->n_left_out;
		*number += line->fact ? 1 : line->n_left_out;
		if (!line->fact)
			continue;
		const HloInstr *instr = line->fact->instr;
		g_autofree char *note = g_strdup_printf("%zu. %s", *number, line->text);
		g_ptr_array_add(instrs, (void *)instr);
		marks_add(drawing->marks, instr, note);
		if (instr != effect)
			marks_link(drawing->marks, instr, effect);
		effect = chain->linked ? instr : subject;
	}
	return n_left_out;
}

void
drawing_choose_explanation(Drawing *drawing, const Explanation *why, WhyTopic topic)
{
	const HloInstr *subject = why->subject;
	g_autoptr(GPtrArray) instrs = g_ptr_array_new();
	g_ptr_array_add(instrs, (void *)subject);
	marks_add(drawing->marks, subject, NULL);
	size_t number = 0, n_left_out = 0;
	for (guint i = 0; i < why->chains->len; i++)
		n_left_out += add_chain(drawing, &g_array_index(why->chains, Chain, i), instrs, &number);
	if (number == 0)
		drawing_note(drawing, "%.*s", (int)strcspn(why->headline, "\n"), why->headline);
	drawing->title = topic == WHY_COPY
	                     ? g_strdup_printf("Why %%%s is there", subject->name)
	                     : g_strdup_printf("Why %%%s has this %s", subject->name, why_topic_name(topic));
	drawing_choose_around(drawing, instrs, 0);
	if (n_left_out)
		drawing_note(drawing, "%s in the middle left out; raise --limit",
		             words_count((int64_t)n_left_out, "fact").text);
	drawing->left_out += n_left_out;
}
