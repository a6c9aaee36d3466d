#include "repl/views/steps.h"

#include "ir/graph/changes.h"
#include "ir/text/print.h"
#include "repl/model/words.h"

enum {
	MOST_STEPS = 20,
	STEPS_OF_MANY = 5,
	MOST_CHANGES = 8,
	USUAL_WIDTH = 140,
	LEAST_WIDTH = 60,
	CONTEXT = 20, /* bytes kept before the first difference between two long lines */
};

static char *
reason_of(const Trace *trace, const TraceStep *step)
{
	GString *reason = g_string_new(NULL);
	trace_append_reason(trace, step, reason);
	return g_string_free(reason, FALSE);
}

void
step_print_reason(Output *out, const Trace *trace, const TraceStep *step)
{
	g_autofree char *reason = reason_of(trace, step);
	out_text(out, "%s  ", step->rule);
	if (step->subject) {
		out_styled(out, STYLE_NAME, "%%%s", step->subject->name);
		if (step->computation != trace->module->entry)
			out_text(out, " in %%%s", step->computation->name);
	} else if (step->computation) {
		out_styled(out, STYLE_NAME, "%%%s", step->computation->name);
	}
	out_text(out, "%s%s", step->computation ? ": " : "", reason);
	if (step->cause)
		out_styled(out, STYLE_FAINT, " (from step %" PRIu32 ")", step->cause);
	out_text(out, "\n");
}

json_t *
json_of_step(const Trace *trace, const TraceStep *step)
{
	g_autofree char *reason = reason_of(trace, step);
	return json_pack("{s:s, s:o, s:o, s:o}", "rule", step->rule, "computation",
	                 json_of_text(step->computation ? step->computation->name : NULL), "instruction",
	                 json_of_text(step->subject ? step->subject->name : NULL), "reason",
	                 json_of_text(reason));
}

char *
step_rule_counts(const TraceStep *steps, size_t count)
{
	g_autoptr(GPtrArray) rules = g_ptr_array_new();
	g_autoptr(GArray) counts = g_array_new(FALSE, TRUE, sizeof(int64_t));
	for (size_t i = 0; i < count; i++) {
		guint at = rules->len;
		if (!g_ptr_array_find_with_equal_func(rules, steps[i].rule, g_str_equal, &at)) {
			g_ptr_array_add(rules, (char *)steps[i].rule);
			g_array_set_size(counts, rules->len);
		}
		g_array_index(counts, int64_t, at)++;
	}
	GString *text = g_string_new(NULL);
	for (guint i = 0; i < rules->len; i++)
		g_string_append_printf(text, "%s%s %s", i ? ", " : "",
		                       words_number(g_array_index(counts, int64_t, i)).text,
		                       (char *)rules->pdata[i]);
	return g_string_free(text, FALSE);
}

static int
compare_relevance(const void *a, const void *b, void *subject)
{
	return (((const HloChange *)b)->instr == subject) - (((const HloChange *)a)->instr == subject);
}

/* The subject's change comes first. Leaves the module after the step. */
static GArray *
changes_of(Trace *trace, StepNumber number)
{
	trace_seek(trace, number);
	GArray *changes =
	    hlo_journal_changes(trace->module, trace_mark(trace, number - 1), trace_mark(trace, number));
	g_array_sort_with_data(changes, compare_relevance, trace_step(trace, number)->subject);
	return changes;
}

static json_t *
json_of_changes(const GArray *changes)
{
	static const char *const kinds[] = {
		[HLO_ADDED] = "added", [HLO_REMOVED] = "removed", [HLO_CHANGED] = "changed"
	};
	json_t *list = json_array();
	for (guint i = 0; i < changes->len; i++) {
		const HloChange *change = &g_array_index(changes, HloChange, i);
		json_t *item = change->instr ? json_of_instr(change->instr) : json_object();
		json_object_set_new(item, "change", json_string(kinds[change->kind]));
		json_object_set_new(item, "before", json_of_text(change->before));
		json_object_set_new(item, "after", json_of_text(change->after));
		json_array_append_new(list, item);
	}
	return list;
}

static json_t *
json_of_numbered_step(Trace *trace, StepNumber number)
{
	const TraceStep *step = trace_step(trace, number);
	g_autoptr(GArray) changes = changes_of(trace, number);
	json_t *item = json_of_step(trace, step);
	json_object_set_new(item, "step", json_integer(number));
	json_object_set_new(item, "cause", step->cause ? json_integer(step->cause) : json_null());
	json_object_set_new(item, "changes", json_of_changes(changes));
	return item;
}

/* The first changes in brief, as the module stands; "" for what it does not hold. */
static GPtrArray *
brief_lines(const GArray *changes, const HloModule *module)
{
	GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
	for (guint i = 0; i < MIN(changes->len, MOST_CHANGES); i++) {
		const HloInstr *instr = g_array_index(changes, HloChange, i).instr;
		GString *line = g_string_new(NULL);
		if (!instr)
			hlo_module_append_header(line, module);
		else if (hlo_instr_is_live(instr))
			hlo_instr_append(line, instr, HLO_PRINT_BRIEF);
		g_ptr_array_add(lines, g_string_free(line, FALSE));
	}
	return lines;
}

/* A long line keeps its start and the part around `focus`. */
static void
print_line(Output *out, Style style, int indent, const char *line, size_t focus)
{
	if (!*line)
		return;
	int width = MAX(out_width(out) ? out_width(out) : USUAL_WIDTH, LEAST_WIDTH) - indent - 2;
	g_autoptr(GString) shown = g_string_new(line);
	size_t room = (size_t)width, start = room / 3;
	if (shown->len > room && focus + CONTEXT > room) {
		size_t cut = MIN(focus - CONTEXT - start, shown->len - room + 3);
		g_string_insert(g_string_erase(shown, (gssize)start, (gssize)cut), (gssize)start, "...");
	}
	if (shown->len > room)
		g_string_append(g_string_truncate(shown, room - 3), "...");
	out_styled(out, style, "%*s%c %s", indent, "", style == STYLE_ADDED ? '+' : '-', shown->str);
	out_text(out, "\n");
}

static void
print_change(Output *out, int indent, const char *before, const char *after)
{
	size_t focus = 0;
	while (before[focus] && before[focus] == after[focus])
		focus++;
	if (!*before || !*after) {
		/* Past a long tuple shape, to the opcode. */
		const char *line = *before ? before : after, *shape_end = strstr(line, ") ");
		focus = shape_end ? (size_t)(shape_end - line) : 0;
	}
	print_line(out, STYLE_REMOVED, indent, before, focus);
	print_line(out, STYLE_ADDED, indent, after, focus);
}

static void
print_changes(Output *out, Trace *trace, StepNumber number, int indent)
{
	g_autoptr(GArray) changes = changes_of(trace, number);
	g_autoptr(GPtrArray) after = brief_lines(changes, trace->module);
	trace_seek(trace, number - 1);
	g_autoptr(GPtrArray) before = brief_lines(changes, trace->module);
	for (guint i = 0; i < before->len; i++) {
		const HloChange *change = &g_array_index(changes, HloChange, i);
		if (strcmp(before->pdata[i], after->pdata[i]) == 0)
			print_change(out, indent, change->before, change->after);
		else
			print_change(out, indent, before->pdata[i], after->pdata[i]);
	}
	if (changes->len > before->len)
		out_styled(out, STYLE_FAINT, "%*s... and %s; :diff lists them\n", indent, "",
		           words_count(changes->len - before->len, "more change").text);
}

static void
print_steps(Output *out, Trace *trace, StepNumber from, StepNumber to)
{
	if (to - from > MOST_STEPS) {
		g_autofree char *counts =
		    step_rule_counts(trace_step(trace, from + 1), to - STEPS_OF_MANY - from);
		out_styled(out, STYLE_FAINT, "steps %" PRIu32 " to %" PRIu32 " not shown: %s\n", from + 1,
		           to - STEPS_OF_MANY, counts);
		from = to - STEPS_OF_MANY;
	}
	int digits = g_snprintf(NULL, 0, "%" PRIu32, to);
	for (StepNumber number = from + 1; number <= to; number++) {
		trace_seek(trace, number);
		out_styled(out, STYLE_HEADING, "%*" PRIu32 "  ", digits, number);
		step_print_reason(out, trace, trace_step(trace, number));
		print_changes(out, trace, number, digits + 2);
	}
}

void
step_print_range(Output *out, json_t *steps, Trace *trace, StepNumber from, StepNumber to)
{
	StepNumber cursor = trace->cursor;
	if (out_is_json(out))
		for (StepNumber number = from + 1; number <= to; number++)
			json_array_append_new(steps, json_of_numbered_step(trace, number));
	else
		print_steps(out, trace, from, to);
	trace_seek(trace, cursor);
}
