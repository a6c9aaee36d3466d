#include "repl/views/device/xla.h"

#include "repl/model/words.h"

static const char *
words_compiler(Output *out, const XlaProgram *program)
{
	out_field(out, "jaxlib", json_of_text(program->jaxlib));
	out_field(out, "platform", json_of_text(program->platform));
	if (!program->jaxlib)
		return "XLA";
	g_autofree char *device = g_ascii_strup(program->platform, -1);
	return hlo_intern_printf("jaxlib %s for the %s", program->jaxlib, device);
}

/* The end of the latest earlier compilation of the same program, or NULL. */
static const Revision *
other_end(const Revision *end)
{
	for (int64_t number = revision_origin(end)->number - 1; number > 1; number--) {
		const Revision *other = history_revision(end->module, number);
		if (other->kind == REVISION_DUMP)
			return other;
	}
	return NULL;
}

void
out_xla_compiled(Output *out, const XlaProgram *program, bool is_complete)
{
	const Revision *end = workspace_current(program->workspace), *first = revision_origin(end),
	               *other = other_end(end);
	out_text(out, "%s revision %" PRId64,
	         is_complete ? "compiled" : "kept the snapshots of a failed compilation of",
	         program->revision->number);
	if (program->n_pins)
		out_text(out, ", with %s,", words_count(program->n_pins, "pin").text);
	if (program->n_donated)
		out_text(out, "%s with %s donated as assumed,", program->n_pins ? "" : ",",
		         words_count(program->n_donated, "array").text);
	out_text(out, " by %s: revisions %" PRId64 " to %" PRId64 "\n", words_compiler(out, program),
	         first->number, end->number);
	if (is_complete && other)
		out_styled(out, STYLE_FAINT, ":diff %" PRId64 " compares it with the compilation before\n",
		           other->number);
	out_field(out, "source", json_integer(program->revision->number));
	out_field(out, "first", json_integer(first->number));
	out_field(out, "revision", json_integer(end->number));
}

void
out_xla_check(Output *out, const XlaProgram *program, const HloCheck *check, bool given)
{
	const char *compiler = words_compiler(out, program);
	out_field(out, "verdict", json_string(hlo_verdict_name(check->verdict)));
	out_field(out, "source", json_integer(program->revision->number));
	out_field(out, "trials", json_integer((json_int_t)check->n_trials));
	if (check->verdict != HLO_SAME)
		return;
	out_styled(out, STYLE_ADDED, "same");
	out_text(out, ": revision %" PRId64 ", compiled by %s, agrees with hlosh's evaluator %s on %s\n",
	         program->revision->number, compiler, check->rounded ? "within rounding" : "exactly",
	         given ? "these arguments"
	               : hlo_intern_printf("%s of random arguments",
	                                   words_count((int64_t)check->n_trials, "set").text));
}

static const char *
add_passes(Output *out, const char *key, const GPtrArray *passes)
{
	json_t *list = json_array();
	g_autoptr(GString) text = g_string_new(NULL);
	for (guint i = 0; i < passes->len; i++) {
		json_array_append_new(list, json_of_text(passes->pdata[i]));
		g_string_append_printf(text, "%s%s", i ? ", " : "", (char *)passes->pdata[i]);
	}
	out_field(out, key, list);
	return hlo_intern_string(hlo_text(text->str));
}

void
out_xla_culprit(Output *out, const XlaCulprit *answer)
{
	const char *menders = add_passes(out, "passes", answer->menders),
	           *required = add_passes(out, "required", answer->required);
	out_field(out, "tried", json_integer(answer->n_tried));
	out_field(out, "first_wrong",
	          answer->first_wrong ? json_integer(answer->first_wrong->number) : json_null());
	out_field(out, "end_is_right", json_boolean(answer->end_is_right));
	if (answer->menders->len) {
		out_styled(out, STYLE_CHANGED, "the result is right without %s%s\n",
		           answer->menders->len > 1 ? "any one of " : "", menders);
		out_text(out, "to avoid the fault, set XLA_FLAGS=--xla_disable_hlo_passes=%s\n",
		         (char *)answer->menders->pdata[answer->menders->len - 1]);
	} else {
		out_text(out, "leaving out any one of %s does not mend it\n",
		         words_count(answer->n_tried, "pass").text);
	}
	if (answer->first_wrong)
		out_styled(out, STYLE_CHANGED,
		           "the first snapshot that computes another result is revision %" PRId64
		           " (%s); :diff %" PRId64 " %" PRId64 " shows what changed\n",
		           answer->first_wrong->number, answer->first_wrong->pass,
		           answer->first_wrong->parent->number, answer->first_wrong->number);
	else if (answer->end_is_right)
		out_text(out, "the last snapshot still means the right thing, so the fault is in its buffers "
		              "or its machine code\n");
	else
		out_text(out, "hlosh cannot tell which snapshot is the first to go wrong\n");
	if (answer->required->len)
		out_styled(out, STYLE_FAINT, "not judged, since XLA needs them: %s\n", required);
}
