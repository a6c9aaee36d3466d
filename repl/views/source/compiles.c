#include "repl/views/source/answers.h"

static json_t *
out_remark(Output *out, const CompileRemark *remark)
{
	static const char *const kinds[][2] = {
		[REMARK_RECOMPILED] = { "recompiled", "count" },
		[REMARK_UNROLLED] = { "unrolled-loop", "repeats" },
		[REMARK_CONSTANT] = { "large-constant", "bytes" },
	};
	out_styled(out, STYLE_NAME, "%s", remark->program);
	out_text(out, " %s\n", remark->text);
	out_styled(out, STYLE_FAINT, "  the usual remedy: %s [untried]\n", remark->advice);
	json_t *fields =
	    json_pack("{s:s, s:o, s:I, s:o, s:s}", "kind", kinds[remark->kind][0], "program",
	              json_of_text(remark->program), kinds[remark->kind][1], (json_int_t)remark->figure,
	              "text", json_of_text(remark->text), "advice", remark->advice);
	json_add_source(fields, remark->source);
	return fields;
}

void
out_compiles(Output *out, const CompilesAnswer *answer)
{
	json_t *remarks = json_array(), *skipped = json_array();
	for (guint i = 0; i < answer->skipped->len; i++) {
		out_note(out, "skipped %s", (char *)answer->skipped->pdata[i]);
		json_array_append_new(skipped, json_of_text(answer->skipped->pdata[i]));
	}
	if (answer->n_earlier)
		out_note(out, "left out %s of earlier runs into this folder",
		         words_count(answer->n_earlier, "compilation").text);
	out_text(out, "%s: %s of %s\n", answer->folder,
	         words_count(answer->n_compilations, "compilation").text,
	         words_count(answer->programs->rows->len, "program").text);
	out_table(out, "programs", answer->programs, (UsualLength){ 10, "--all" });
	for (guint i = 0; i < answer->remarks->len; i++)
		json_array_append_new(remarks,
		                      out_remark(out, &g_array_index(answer->remarks, CompileRemark, i)));
	if (answer->remarks->len == 0)
		out_text(out, "no program was compiled again and again, or holds an unrolled loop or a large "
		              "constant\n");
	out_field(out, "compilations", json_integer(answer->n_compilations));
	out_field(out, "remarks", remarks);
	out_field(out, "skipped", skipped);
}
