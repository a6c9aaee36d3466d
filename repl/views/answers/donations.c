#include "repl/model/assumptions.h"
#include "repl/views/answers/looking.h"

enum { MOST_COPIES_NAMED = 6 };

static void
out_freed(Output *out, const DonationEffect *effect)
{
	const GPtrArray *freed = effect->donation->freed;
	json_t *copies = json_array();
	if (freed->len)
		out_text(out, "  %s would go, moving %s:", words_count(freed->len, "copy").text,
		         words_bytes(effect->freed_bytes).text);
	for (guint i = 0; i < freed->len; i++) {
		const HloInstr *copy = ((const BufferValue *)freed->pdata[i])->at.instr;
		if (i <= MOST_COPIES_NAMED)
			out_text(out, " %s", i < MOST_COPIES_NAMED ? hlo_instr_label(copy) : "...");
		json_array_append_new(copies, json_of_instr(copy));
	}
	out_text(out, freed->len ? "\n" : "  no copy would go\n");
	out_field(out, "copies_removed", copies);
}

void
out_donations(Output *out, const RevisionView *view, const DonationEffect *effect, json_t *assumptions)
{
	const Donation *donation = effect->donation;
	g_autoptr(GArray) leaves = donations_assumed(view);
	for (guint i = 0; i < leaves->len; i++) {
		HloLeaf leaf = g_array_index(leaves, HloLeaf, i);
		json_t *object = json_of_instr(leaf.instr);
		json_object_set_new(object, "state", json_string("donated"));
		json_object_set_new(object, "index", json_of_index(leaf.instr->shape, leaf.leaf));
		json_array_append_new(assumptions, object);
	}
	out_text(out, "assuming the donation of %s\n", words_assumed_donations(view));
	out_freed(out, effect);
	if (effect->peak_after == effect->peak_before)
		out_text(out, "  the peak would stay at %s\n", words_bytes(effect->peak_before).text);
	else
		out_text(out, "  the peak would go from %s to %s\n", words_bytes(effect->peak_before).text,
		         words_bytes(effect->peak_after).text);
	if (donation->n_unpaired)
		out_styled(out, STYLE_WARNING,
		           "  for %s, no output of the same size is free to take the buffer\n",
		           words_count(donation->n_unpaired, "array").text);
	if (donation->clashes)
		out_styled(out, STYLE_WARNING, "  XLA may add a copy, as %s\n",
		           clash_words(&donation->clash));
	out_fields(out,
	           json_pack("{s:I, s:I, s:I, s:b}", "peak_bytes_before", (json_int_t)effect->peak_before,
	                     "peak_bytes", (json_int_t)effect->peak_after, "unpaired",
	                     (json_int_t)donation->n_unpaired, "clash_remains", donation->clashes));
}
