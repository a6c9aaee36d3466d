#include "repl/views/lineage.h"

#include "history/diff/diff.h"
#include "history/dump/dump.h"

json_t *
json_of_how(unsigned how)
{
	json_t *names = json_array();
	for (unsigned flag = 1; flag <= how; flag <<= 1)
		if (how & flag)
			json_array_append_new(names, json_string(diff_how_name(flag)));
	return names;
}

json_t *
json_of_name(InstrName name)
{
	if (!name.instruction)
		return json_null();
	return json_pack("{so so}", "computation", json_of_text(name.computation), "instruction",
	                 json_of_text(name.instruction));
}

json_t *
json_of_events(const GArray *events)
{
	json_t *list = json_array();
	for (guint i = 0; i < events->len; i++) {
		const LineageEvent *event = lineage_event(events, i);
		const Link *link = &event->link;
		bool removed = link->change == LINK_REMOVED;
		json_t *entry = json_pack("{sI so}", "revision", (json_int_t)event->revision->number, "pass",
		                          json_of_text(event->revision->pass));
		json_object_update_new(entry, json_of_name(removed ? link->from : link->to));
		json_object_set_new(entry, "change", json_string(link_change_name(link->change)));
		json_object_set_new(entry, "how", json_of_how(link->how));
		json_object_set_new(entry, "certain", json_boolean(event->certain));
		json_object_set_new(entry, removed ? "successor" : "from",
		                    json_of_name(removed ? link->to : link->from));
		json_array_append_new(list, entry);
	}
	return list;
}

static void
append_outcome(GString *line, const Link *link)
{
	switch (link->change) {
	case LINK_CREATED:
		g_string_append_printf(line, " as %%%s", link->to.instruction);
		if (link->from.instruction)
			g_string_append_printf(line, ", in place of %%%s", link->from.instruction);
		break;
	case LINK_REMOVED:
		if (link->to.instruction)
			g_string_append_printf(line, "; %%%s takes its place", link->to.instruction);
		break;
	case LINK_RENAMED: g_string_append_printf(line, " to %%%s", link->to.instruction); break;
	case LINK_KEPT:
	case LINK_CHANGED: break;
	default:
		g_string_append_printf(line, " into %%%s as %%%s", link->to.computation,
		                       link->to.instruction);
	}
	if (link->how) {
		g_string_append(line, ": ");
		diff_how_append(line, link->how);
	}
}

void
event_append(GString *line, const LineageEvent *event, const char *source)
{
	const Revision *revision = event->revision;
	if (revision->parent)
		g_string_append_printf(line, "%s by %s", link_change_name(event->link.change),
		                       revision->pass);
	else
		g_string_append_printf(line, "in the input");
	g_string_append_printf(line, " (revision %" PRId64 ")", revision->number);
	append_outcome(line, &event->link);
	if (source)
		g_string_append_printf(line, ", from %s", source);
	if (event->certain)
		return;
	if (revision->gap)
		g_string_append(line, " [or in the gap before]");
	else if (event->link.change == LINK_CREATED && revision_includes_copy_insertion(revision))
		g_string_append(line, " [or by copy-insertion itself]");
	else
		g_string_append(line, " [inferred]");
}

void
out_event(Output *out, const char *indent, const LineageEvent *event, const char *source)
{
	g_autoptr(GString) line = g_string_new(indent);
	event_append(line, event, source);
	if (out_sheet(out) && event->revision->parent)
		json_object_set_new(sheet_line(out_sheet(out)), "change",
		                    json_integer(event->revision->number));
	out_text(out, "%s\n", line->str);
}
