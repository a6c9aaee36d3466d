#include "repl/views/answers/history.h"
#include "repl/views/lineage.h"

static const char *const relations[] = {
	[HLO_FROM_CONTENTS] = "holds", [HLO_FROM_REPLACED] = "replaces", [HLO_FROM_USER] = "feeds",
	[HLO_FROM_OPERAND] = "reads",  [HLO_FROM_CALLER] = "called",
};

/* Prints it, and gives its fields. */
static json_t *
report_blame(Output *out, const Blame *blame, const char *indent)
{
	HloProvenance source = blame->source;
	const char *line = hlo_provenance_line(source),
	           *own_line = hlo_provenance_is_inferred(source) ? NULL : line;
	for (guint i = 0; i < blame->events->len; i++)
		out_event(out, indent, lineage_event(blame->events, i), i == 0 ? own_line : NULL);
	json_t *fields = json_of_name(instr_name(blame->instr));
	json_object_set_new(fields, "created_by",
	                    json_of_text(lineage_event(blame->events, 0)->revision->pass));
	json_object_set_new(fields, "source", json_of_text(own_line));
	json_object_set_new(fields, "lineage", json_of_events(blame->events));
	if (own_line || !line)
		return fields;
	out_text(out, "%sit has no source line; %s is inferred %s\n", indent, line, words_inference(source));
	json_object_set_new(fields, "nearest",
	                    json_pack("{ss so so}", "relation", relations[source.basis], "instruction",
	                              json_of_text(source.donor), "source", json_of_text(line)));
	return fields;
}

void
out_blame(Output *out, const BlameAnswer *answer)
{
	out_fields(out, report_blame(out, &answer->asked, ""));
	if (!answer->fused_root.instr)
		return;
	out_text(out, "it holds %%%s:\n", answer->fused_root.instr->name);
	out_field(out, "holds", report_blame(out, &answer->fused_root, "  "));
}

void
out_creators(Output *out, const CreatorsAnswer *answer)
{
	if (out_is_json(out))
		out_table(out, "instructions", answer->instrs, rows_for(out));
	out_table(out, "passes", answer->passes, rows_for(out));
	if (answer->passes->rows->len == 0)
		out_text(out, "no instruction matches\n");
}
