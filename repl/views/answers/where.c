#include "repl/views/answers/history.h"
#include "repl/views/lineage.h"

enum { MOST_LINES = 40, MOST_SURVIVORS = 6 };

static void
print_events(Output *out, const GArray *events, bool all)
{
	guint shown = all ? events->len : MIN(events->len, MOST_LINES);
	const char *last_named = NULL;
	for (guint i = 0; i < shown; i++) {
		const LineageEvent *event = lineage_event(events, i);
		const char *subject = event->link.from.instruction;
		if (g_strcmp0(subject, last_named) != 0)
			out_styled(out, STYLE_NAME, "%%%s\n", subject);
		out_event(out, "  ", event, NULL);
		last_named = subject;
	}
	if (shown < events->len)
		out_styled(out, STYLE_FAINT, "and %s; --all lists them\n",
		           words_count(events->len - shown, "more event").text);
}

static void
print_survivors(Output *out, const GArray *survivors, const char *label)
{
	out_text(out, "in %s it is %s", label,
	         survivors->len ? "" : "gone, with nothing known to stand for it");
	for (guint i = 0; i < MIN(survivors->len, MOST_SURVIVORS); i++) {
		InstrName name = g_array_index(survivors, InstrName, i);
		out_text(out, "%s%s:%%%s", i ? ", " : "", name.computation, name.instruction);
	}
	if (survivors->len > MOST_SURVIVORS)
		out_text(out, " and %s more", words_number(survivors->len - MOST_SURVIVORS).text);
	out_text(out, "\n");
}

void
out_where(Output *out, const WhereAnswer *answer, const char *typed, bool all)
{
	json_t *survivors = json_array();
	for (guint i = 0; i < answer->survivors->len; i++)
		json_array_append_new(survivors,
		                      json_of_name(g_array_index(answer->survivors, InstrName, i)));
	out_field(out, "revision", json_integer(answer->last->number));
	out_field(out, "lineage", json_of_events(answer->events));
	out_field(out, "instructions", survivors);
	if (answer->first == answer->last) {
		out_text(out, "nothing comes after %s; :blame %s looks back\n", answer->last_label, typed);
		return;
	}
	print_events(out, answer->events, all);
	print_survivors(out, answer->survivors, answer->last_label);
}
