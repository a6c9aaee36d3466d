#include "repl/views/source/groups.h"

void
out_grouping(Output *out, const Groups *groups)
{
	if (groups->asked != BY_INSTRUCTION)
		out_field(out, "by", json_string(grouping_name(groups->by)));
	if (groups->is_first_without_metadata)
		out_note(out, "this module has no metadata, so answers go by instruction; " METADATA_ADVICE);
	else if (groups->asked == BY_SOURCE && groups->by == BY_SCOPE)
		out_styled(out, STYLE_FAINT,
		           "the module names no line of your own code, so this is by scope\n");
	else if (groups->asked == BY_SCOPE && groups->by == BY_SOURCE)
		out_styled(out, STYLE_FAINT,
		           "the module names no scope, so this is by line; jax.named_scope gives names\n");
	else if (groups->by == BY_SCOPE && groups->scopes_are_functions && !groups->open)
		out_styled(
		    out, STYLE_FAINT,
		    "the module names no scope, so this is by function; jax.named_scope gives names\n");
}

bool
out_groups(Output *out, const Groups *groups, UsualLength usual)
{
	out_grouping(out, groups);
	if (!groups->rows || (groups->by == BY_INSTRUCTION && !out_is_json(out)))
		return false;
	out_table(out, "rows", groups->rows, usual);
	return !out_is_json(out);
}
