/* The report's sheets: the answers of the commands of the same names, through the same views. */
#include "repl/views/answers/layout.h"
#include "repl/views/answers/looking.h"
#include "repl/views/report/revision.h"

static bool
copies_sheet(Output *out, RevisionView *view, GError **error)
{
	g_auto(CopiesAnswer) answer = { 0 };
	if (!ask_copies(view, (Groups){ 0 }, &answer, error))
		return false;
	out_copies(out, &answer);
	return true;
}

static bool
collectives_sheet(Output *out, RevisionView *view, GError **error)
{
	ReplicationQuestion question;
	g_auto(CollectivesAnswer) answer = { 0 };
	if (!replication_question(view, NULL, NULL, &question, error) ||
	    !ask_collectives(view, &question, (Groups){ 0 }, &answer, error))
		return false;
	out_collectives(out, &answer, true);
	return true;
}

static bool
cost_sheet(Output *out, RevisionView *view, GError **error)
{
	g_auto(CostAnswer) answer = { 0 };
	if (!ask_cost(view, (CostQuestion){ 0 }, &answer, error))
		return false;
	out_cost(out, &answer);
	return true;
}

static bool
memory_sheet(Output *out, RevisionView *view, GError **error)
{
	g_auto(MemoryAnswer) answer = { 0 };
	if (!ask_memory(view, (Groups){ 0 }, &answer, error))
		return false;
	out_memory(out, &answer);
	return true;
}

static const struct {
	const char *title;
	bool (*write)(Output *out, RevisionView *view, GError **error);
} sheets[] = {
	{ "Copies", copies_sheet },
	{ "Collectives", collectives_sheet },
	{ "Cost", cost_sheet },
	{ "Memory", memory_sheet },
};

json_t *
report_sheets(RevisionReport *report)
{
	json_t *all = json_object();
	for (size_t i = 0; i < G_N_ELEMENTS(sheets); i++) {
		PageSheet sheet = { json_array(), report_number, report };
		g_autoptr(GString) text = g_string_new(NULL);
		g_autoptr(Output) out = out_new(text, (OutputMode){ .sheet = &sheet, .silent = true });
		g_autoptr(GError) error = NULL;
		if (!sheets[i].write(out, report->views[SIDE_AFTER], &error))
			out_text(out, "not known: %s\n", error->message);
		json_object_set_new(all, sheets[i].title, out_sheet(out)->blocks);
	}
	return all;
}
