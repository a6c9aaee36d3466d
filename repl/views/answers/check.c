/* The verdicts of :check. */
#include "repl/views/answers/running.h"

static void
out_verdict(Output *out, RevisionView *view, json_t *fields, const HloCheck *check)
{
	json_object_set_new(fields, "verdict", json_string(hlo_verdict_name(check->verdict)));
	json_object_set_new(fields, "culprit", json_of_instr(check->culprit));
	if (check->verdict == HLO_SAME)
		out_styled(out, STYLE_ADDED, "same");
	if (!check->culprit)
		return;
	const char *source = words_source(view_provenance(view, check->culprit));
	out_instr(out, STYLE_CHANGED, "", check->culprit);
	if (source)
		out_styled(out, STYLE_FAINT, "  from %s\n", source);
}

void
out_check(Output *out, RevisionView *view, json_t *fields, const HloCheck *check, const ModulePair *pair,
          bool given)
{
	json_object_set_new(fields, "trials", json_integer((json_int_t)check->n_trials));
	json_object_set_new(fields, "unchecked", json_of_instr(check->unchecked));
	out_verdict(out, view, fields, check);
	if (check->border) {
		g_autoptr(RevisionView) whole =
		    view_new(view->workspace, pair->before, pair->before_revision);
		HloProvenance provenance = view_provenance(whole, check->border);
		json_t *border = json_of_instr(check->border);
		json_add_source(border, provenance);
		json_object_set_new(fields, "shard_map", border);
		out_styled(out, STYLE_CHANGED, "the partitions disagree at the end of the shard_map at %s\n",
		           words_source(provenance) ? words_source(provenance)
		                                    : hlo_instr_label(check->border));
	}
	if (check->verdict != HLO_SAME)
		return;
	out_text(out, ": %s and %s agree %s on ", pair->before_label, pair->after_label,
	         check->rounded ? "within rounding" : "exactly");
	if (given)
		out_text(out, "these arguments%s",
		         check->n_trials > 1 ? ", and on random ones for what these leave out" : "");
	else
		out_text(out, "%s of random arguments", words_count((int64_t)check->n_trials, "set").text);
	if (check->assumed_devices)
		out_text(out, ", on 1 and on %zu devices, since nothing gives the count",
		         check->assumed_devices);
	out_text(out, "\n");
}

void
out_claims_check(Output *out, RevisionView *view, json_t *fields, const HloCheck *check, size_t n_devices,
                 size_t n_compared)
{
	json_object_set_new(fields, "compared", json_integer((json_int_t)n_compared));
	out_verdict(out, view, fields, check);
	if (check->verdict == HLO_SAME)
		out_text(out, ": every claim held on %s with different data, in %s\n",
		         words_count((int64_t)n_devices, "device").text,
		         words_count((int64_t)n_compared, "comparison").text);
}
