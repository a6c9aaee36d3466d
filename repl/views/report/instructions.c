/* What a click on a node or a row shows. */
#include "ir/graph/metadata.h"
#include "ir/graph/query.h"
#include "ir/text/print.h"
#include "repl/model/questions/passes.h"
#include "repl/views/explanation.h"
#include "repl/views/lineage.h"
#include "repl/views/picture/drawing.h"
#include "repl/views/report/revision.h"
#include "viz/report.h"

enum { INSTRUCTION_CHARACTERS = 1500, MOST_FACT_LINES = 12 };

G_GNUC_PRINTF(3, 4)
static void
add_fact(json_t *entry, const char *heading, const char *format, ...)
{
	json_t *facts = json_object_get(entry, "facts"), *lines = json_object_get(facts, heading);
	if (!lines) {
		lines = json_array();
		json_object_set_new(facts, heading, lines);
	}
	if (json_array_size(lines) == MOST_FACT_LINES) {
		/* The last line is the source of a chain, or the latest event. */
		json_array_set_new(lines, MOST_FACT_LINES - 2, json_string("…"));
		json_array_remove(lines, MOST_FACT_LINES - 1);
	}
	va_list args;
	va_start(args, format);
	g_autofree char *line = g_strdup_vprintf(format, args);
	va_end(args);
	json_array_append_new(lines, report_line(line));
}

static json_t *
new_entry(RevisionView *view, const HloInstr *instr)
{
	g_autoptr(GString) text = g_string_new(NULL);
	hlo_instr_append(text, instr, HLO_PRINT_BRIEF);
	g_autofree char *shown = plain_text(text->str, INSTRUCTION_CHARACTERS);
	json_t *entry =
	    json_pack("{s:o, s:o, s:s, s:{}, s:{}}", "name", report_line(instr->name), "computation",
	              report_line(instr->computation->name), "text", shown, "facts", "overlays");
	const char *op_name = hlo_instr_metadata(instr).op_name;
	const char *source = words_source(view_provenance(view, instr));
	if (source)
		add_fact(entry, "source", "%s", source);
	if (op_name)
		add_fact(entry, "source", "%s", op_name);
	return entry;
}

static json_t *
entry_of(const RevisionReport *report, json_t *entries, const HloInstr *instr)
{
	size_t number = GPOINTER_TO_UINT(g_hash_table_lookup(report->numbers, instr));
	return number ? json_array_get(entries, number - 1) : NULL;
}

static void
add_overlay(RevisionReport *report, json_t *entries, const char *name, GPtrArray *const instrs[SIDE_COUNT])
{
	g_autoptr(Overlay) overlay = overlay_new();
	for (SceneSide side = 0; side < SIDE_COUNT; side++)
		overlay_fill(overlay, name, report->views[side], instrs[side], NULL);
	/* These two have facts of their own, which say more. */
	bool is_fact = !g_str_equal(name, "source") && !g_str_equal(name, "pass");
	for (size_t i = 0; i < report->instrs->len; i++) {
		OverlayValue value = overlay_find(overlay, report->instrs->pdata[i]);
		if (!value.category)
			continue;
		json_t *entry = json_array_get(entries, i);
		json_object_set_new(json_object_get(entry, "overlays"), name,
		                    json_pack("{s:i, s:o, s:o}", "tint", value.tint, "category",
		                              report_line(value.category), "text", report_line(value.text)));
		if (is_fact)
			add_fact(entry, name, "%s", value.text);
	}
}

static void
add_step_reasons(RevisionReport *report, json_t *entries)
{
	const RevisionView *view = report->views[SIDE_AFTER];
	g_autoptr(Trace) trace = workspace_rerun(view->workspace, view->revision, NULL);
	for (StepNumber number = 1; trace && number <= view->revision->cursor; number++) {
		const TraceStep *step = trace_step(trace, number);
		for (SceneSide side = 0; step->subject && side < SIDE_COUNT; side++) {
			json_t *entry =
			    entry_of(report, entries,
			             instr_name_find(report->views[side]->module, instr_name(step->subject)));
			if (!entry)
				continue;
			g_autofree char *reason = step_reason(trace, step);
			add_fact(entry, "steps", "%" PRIu32 ", %s: %s", number, step->rule, reason);
		}
	}
}

static void
add_explanations(json_t *entry, RevisionView *view, const HloInstr *instr)
{
	for (WhyTopic topic = 0; topic < N_WHY_TOPICS; topic++) {
		/* A copy's chains hold that of its layout. */
		if (topic == (hlo_instr_is_copy(instr) ? WHY_LAYOUT : WHY_COPY))
			continue;
		const Revision *as_of;
		g_autoptr(Explanation) why = why_instr(view, topic, instr, &as_of, NULL);
		g_autofree char *heading = g_strconcat("why this ", why_topic_name(topic), NULL);
		if (why && topic == WHY_COPY)
			add_fact(entry, heading, "%s", why->headline);
		for (guint i = 0; why && i < why->chains->len; i++) {
			g_autoptr(GArray) lines = chain_lines(&g_array_index(why->chains, Chain, i), false);
			for (guint at = 0; at < lines->len; at++) {
				const char *text = g_array_index(lines, ChainLine, at).text;
				add_fact(entry, heading, "%s", text ? text : "…");
			}
		}
	}
}

static void
add_blame(json_t *entry, const RevisionView *view, const HloInstr *instr)
{
	g_autoptr(GArray) events = lineage_past(view->shared_lineage, view->revision, instr_name(instr));
	for (guint i = 0; i < events->len; i++) {
		g_autoptr(GString) line = g_string_new(NULL);
		event_append(line, lineage_event(events, i), NULL);
		add_fact(entry, "blame", "%s", line->str);
	}
}

json_t *
report_instructions(RevisionReport *report)
{
	json_t *entries = json_array();
	g_autoptr(GPtrArray) before = g_ptr_array_new(), after = g_ptr_array_new();
	GPtrArray *const instrs[SIDE_COUNT] = { before, after };
	for (size_t i = 0; i < report->instrs->len; i++) {
		HloInstr *instr = report->instrs->pdata[i];
		SceneSide side = instr->computation->module == report->views[SIDE_AFTER]->module
		                     ? SIDE_AFTER
		                     : SIDE_BEFORE;
		json_array_append_new(entries, new_entry(report->views[side], instr));
		g_ptr_array_add(instrs[side], instr);
	}

	g_auto(GStrv) names = g_strsplit(OVERLAY_NAMES, "|", -1);
	for (char **name = names; *name; name++)
		add_overlay(report, entries, *name, instrs);
	add_step_reasons(report, entries);
	for (SceneSide side = 0; side < SIDE_COUNT; side++) {
		for (size_t i = 0; i < instrs[side]->len && !hlo_interrupted(NULL); i++) {
			HloInstr *instr = instrs[side]->pdata[i];
			add_blame(entry_of(report, entries, instr), report->views[side], instr);
			add_explanations(entry_of(report, entries, instr), report->views[side], instr);
		}
	}
	return entries;
}
