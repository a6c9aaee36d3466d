/* What the page shows around any answer. */
#include "repl/model/questions/passes.h"
#include "repl/model/time/profiles.h"
#include "repl/server/questions.h"
#include "repl/views/picture/drawing.h"

static json_t *
json_of_choices(const char *value)
{
	json_t *list = json_array();
	g_auto(GStrv) choices = choices_split(value);
	for (char **choice = choices; choice && *choice; choice++)
		json_array_append_new(list, json_string(*choice));
	return list;
}

static json_t *
json_of_questions(PagePlace place)
{
	json_t *list = json_array();
	for (const Command *const *each = command_all(); *each; each++) {
		const Command *command = *each;
		if (command->page.place != place)
			continue;
		const CommandOption *by = command->options ? option_find(command->options, "--by") : NULL;
		json_array_append_new(list, json_pack("{s:s, s:s, s:o}", "name", command->name, "title",
		                                      command->page.title, "groupings",
		                                      json_of_choices(by ? by->value : NULL)));
	}
	return list;
}

static json_t *
json_of_revision(const Revision *revision)
{
	g_autoptr(GString) note = g_string_new(revision->pipeline);
	if (revision->gap)
		g_string_append_printf(note, " after a gap: %s", revision->gap);
	if (revision_is_half_played(revision))
		g_string_append_printf(note, "at step %" PRId64 " of %" PRId64, revision->cursor,
		                       revision->steps);
	for (guint i = 0; i < revision->module->tags->len; i++) {
		const Tag *tag = revision->module->tags->pdata[i];
		if (tag->revision == revision->number)
			g_string_append_printf(note, " tagged %s", tag->name);
	}
	InstrCounts counts = revision->counts;
	return json_pack("{s:I, s:I, s:o, s:o, s:I, s:I, s:I}", "number", (json_int_t)revision->number,
	                 "parent", (json_int_t)(revision->parent ? revision->parent->number : 0), "pass",
	                 sheet_string(revision->pass), "note", sheet_string(note->str), "instructions",
	                 (json_int_t)counts.instructions, "copies", (json_int_t)counts.copies, "collectives",
	                 (json_int_t)counts.collectives);
}

static json_t *
json_of_step(Workspace *ws)
{
	const Trace *trace = stepped_trace(ws);
	if (!trace)
		return json_null();
	g_autofree char *reason = trace->cursor ? step_reason(trace, trace_step(trace, trace->cursor)) : NULL;
	return json_pack("{s:I, s:I, s:o}", "cursor", (json_int_t)trace->cursor, "total",
	                 (json_int_t)trace->n_steps, "reason", sheet_string(reason));
}

json_t *
page_state(Shell *shell, bool is_live)
{
	Workspace *ws = shell->workspace;
	const Revision *current = workspace_current(ws);
	json_t *revisions = json_array(), *modules = json_array(), *passes = json_array();
	for (guint i = 0; current && i < current->module->revisions->len; i++)
		json_array_append_new(revisions, json_of_revision(current->module->revisions->pdata[i]));
	g_autoptr(GPtrArray) names = workspace_module_names(ws);
	for (guint i = 0; is_live && i < names->len; i++)
		json_array_append_new(modules, sheet_string(names->pdata[i]));
	for (const Pass *const *pass = pass_all(); is_live && *pass; pass++)
		json_array_append_new(passes, json_string((*pass)->name));
	json_t *overlays = json_of_choices(OVERLAY_NAMES);
	/* The last is the time. */
	if (!current || !timed_revision(ws, current->module))
		json_array_remove(overlays, json_array_size(overlays) - 1);
	return json_pack("{s:I, s:o, s:I, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "version",
	                 (json_int_t)shell->n_changes, "module",
	                 sheet_string(current ? current->module->name : NULL), "current",
	                 (json_int_t)(current ? current->number : 0), "step", json_of_step(ws), "revisions",
	                 revisions, "modules", modules, "passes", passes, "overlays", overlays, "tabs",
	                 json_of_questions(PAGE_TAB), "panels", json_of_questions(PAGE_PANEL));
}

json_t *
page_peaks(const Shell *shell, const Peaks *peaks)
{
	json_t *list = json_array();
	const GPtrArray *revisions = workspace_current(shell->workspace)->module->revisions;
	for (guint i = 0; i < revisions->len; i++) {
		int64_t bytes = peaks_known(peaks, revisions->pdata[i]);
		json_array_append_new(list, bytes < 0 ? json_null()
		                                      : json_pack("{s:I, s:s}", "bytes", (json_int_t)bytes,
		                                                  "text", words_bytes(bytes).text));
	}
	return list;
}
