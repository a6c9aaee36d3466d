#include "repl/views/device/device.h"

#include "repl/views/source/groups.h"

static void
out_tiny(Output *out, const KernelsAnswer *answer)
{
	json_t *list = json_array();
	for (guint i = 0; i < answer->tiny->len; i++) {
		const TinyKernels *tiny = &g_array_index(answer->tiny, TinyKernels, i);
		HloProvenance provenance = view_provenance(answer->view, tiny->loop);
		const char *source = words_source_aside(provenance);
		out_styled(out, STYLE_WARNING,
		           "each of the %s trips of %s%s launches %s, of which %s touch less than %s; "
		           "starting them may take longer than their work\n",
		           words_runs(tiny->trips).text, hlo_instr_label(tiny->loop),
		           source ? hlo_intern_printf(" (%s)", source) : "",
		           words_count(tiny->n_kernels, "kernel").text, words_number(tiny->n_tiny).text,
		           words_bytes(TINY_KERNEL_BYTES).text);
		json_t *fields = json_of_instr(tiny->loop);
		json_add_source(fields, provenance);
		json_object_update_new(fields, json_pack("{s:I, s:I}", "kernels", (json_int_t)tiny->n_kernels,
		                                         "tiny", (json_int_t)tiny->n_tiny));
		json_array_append_new(list, fields);
	}
	out_field(out, "tiny_loops", list);
}

void
out_kernels(Output *out, const KernelsAnswer *answer)
{
	const UsualLength usual = { 40, "--all" };
	guint n_transfers = answer->transfers->rows->len;
	out_text(out, "%s", words_count(answer->count, "kernel").text);
	if (answer->launches.bounds.most != (double)answer->count)
		out_text(out, ", launched %s times", words_cell(COLUMN_RUNS, answer->launches).text);
	if (n_transfers)
		out_text(out, ", and %s", words_count(n_transfers, "transfer").text);
	out_text(out, "\n");
	if (!answer->is_final)
		out_styled(out, STYLE_WARNING,
		           "this module has no schedule yet, so XLA may still fuse and reorder these; the "
		           "last revision of a dump has the real ones\n");
	out_field(out, "count", json_integer(answer->count));
	json_add_cell(out_object(out), &(Column){ "launches", .type = COLUMN_COUNT, .bounded = true },
	              answer->launches);
	out_field(out, "scheduled", json_boolean(answer->is_final));
	bool grouped = out_groups(out, &answer->groups, usual);
	if (!grouped)
		out_table(out, "kernels", answer->kernels, usual);
	if (!grouped && (!answer->groups.open || out_is_json(out))) {
		out_text(out, "%s", n_transfers ? "\n" : "");
		out_table(out, "transfers", answer->transfers, usual);
	}
	out_tiny(out, answer);
}

void
out_padding(Output *out, const PaddingAnswer *answer)
{
	const UsualLength usual = { 10, "--all" };
	if (answer->count)
		out_text(out, "%s padded; of the peak of %s, padding is %s\n",
		         words_count(answer->count, "value").text, words_bytes(answer->peak).text,
		         words_bytes(answer->wasted_at_peak).text);
	else
		out_text(out, "nothing is padded%s\n",
		         answer->has_tiles
		             ? ""
		             : ": no layout here has tiles, which only the TPU's compiler assigns");
	out_field(out, "count", json_integer(answer->count));
	out_field(out, "peak_bytes", json_integer(answer->peak));
	out_field(out, "wasted_at_peak", json_integer(answer->wasted_at_peak));
	if (!out_groups(out, &answer->groups, usual))
		out_table(out, "values", answer->rows, usual);
}
