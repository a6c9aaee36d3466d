#include "repl/views/answers/passes.h"

enum {
	MOST_STEPS = 20,
	STEPS_OF_MANY = 5,
	MOST_CHANGES = 8,
	USUAL_WIDTH = 140,
	LEAST_WIDTH = 60,
	CONTEXT = 20, /* bytes kept before the first difference between two long lines */
};

void
out_step_reason(Output *out, const Trace *trace, const TraceStep *step)
{
	g_autofree char *reason = step_reason(trace, step);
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

static json_t *
json_of_step(const Trace *trace, const TraceStep *step)
{
	g_autofree char *reason = step_reason(trace, step);
	return json_pack("{s:s, s:o, s:o, s:o}", "rule", step->rule, "computation",
	                 json_of_text(step->computation ? step->computation->name : NULL), "instruction",
	                 json_of_text(step->subject ? step->subject->name : NULL), "reason",
	                 json_of_text(reason));
}

/* "900 unused, 90 uncalled" */
static void
print_rule_counts(Output *out, const TraceStep *steps, size_t count)
{
	g_autoptr(Table) rules = ask_rule_counts(steps, count);
	for (guint i = 0; i < rules->rows->len; i++) {
		const Cell *cells = table_row(rules, i)->cells;
		out_styled(out, STYLE_FAINT, "%s%s %s", i ? ", " : "",
		           words_figure(cells[RULE_GROUP_SIZE].figure).text, cells[RULE_GROUP_NAME].text);
	}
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
json_of_taken_step(const Trace *trace, const StepAnswer *answer)
{
	const TraceStep *step = trace_step(trace, answer->number);
	json_t *item = json_of_step(trace, step);
	json_object_set_new(item, "step", json_integer(answer->number));
	json_object_set_new(item, "cause", step->cause ? json_integer(step->cause) : json_null());
	json_object_set_new(item, "changes", json_of_changes(answer->changes));
	return item;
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
print_step(Output *out, const Trace *trace, const StepAnswer *answer, int digits)
{
	out_styled(out, STYLE_HEADING, "%*" PRIu32 "  ", digits, answer->number);
	out_step_reason(out, trace, trace_step(trace, answer->number));
	for (guint i = 0; i < answer->before->len; i++)
		print_change(out, digits + 2, answer->before->pdata[i], answer->after->pdata[i]);
	if (answer->changes->len > answer->before->len)
		out_styled(out, STYLE_FAINT, "%*s... and %s; :diff lists them\n", digits + 2, "",
		           words_count(answer->changes->len - answer->before->len, "more change").text);
}

void
out_steps(Output *out, Trace *trace, StepNumber from, StepNumber to)
{
	bool json = out_is_json(out);
	if (!json && to - from > MOST_STEPS) {
		out_styled(out, STYLE_FAINT, "steps %" PRIu32 " to %" PRIu32 " not shown: ", from + 1,
		           to - STEPS_OF_MANY);
		print_rule_counts(out, trace_step(trace, from + 1), to - STEPS_OF_MANY - from);
		out_text(out, "\n");
		from = to - STEPS_OF_MANY;
	}
	StepNumber cursor = trace->cursor;
	for (StepNumber number = from + 1; number <= to; number++) {
		g_auto(StepAnswer) answer = ask_step(trace, number, json ? 0 : MOST_CHANGES);
		if (json)
			json_array_append_new(json_object_get(out_object(out), "steps"),
			                      json_of_taken_step(trace, &answer));
		else
			print_step(out, trace, &answer, g_snprintf(NULL, 0, "%" PRIu32, to));
	}
	trace_seek(trace, cursor);
}

static char *
summary_of(const PassRunAnswer *run)
{
	const Trace *trace = run->trace;
	if (trace->summary->len)
		return g_strdup(trace->summary->str);
	if (!run->changed)
		return g_strdup("nothing changed");
	if (run->added)
		return g_strdup_printf("%s added, %s removed", words_count(run->added, "instruction").text,
		                       words_number(run->removed).text);
	if (run->removed)
		return g_strdup_printf("%s removed, %s left", words_count(run->removed, "instruction").text,
		                       words_number(run->left).text);
	return g_strdup(words_count(trace->n_steps, "rewrite").text);
}

json_t *
out_pass_run(Output *out, const PassRunAnswer *run)
{
	const char *pass = run->trace->pass->name;
	g_autofree char *summary = summary_of(run);
	out_text(out, "%s: %s (revision %" PRId64 ")\n", pass, summary, run->revision);
	json_t *fields =
	    json_pack("{s:s, s:I, s:o, s:b, s:I, s:I, s:I, s:I}", "pass", pass, "revision",
	              (json_int_t)run->revision, "summary", json_of_text(summary), "changed", run->changed,
	              "steps", (json_int_t)run->trace->n_steps, "added", (json_int_t)run->added, "removed",
	              (json_int_t)run->removed, "instructions", (json_int_t)run->left);
	json_array_append_new(json_object_get(out_object(out), "runs"), fields);
	return fields;
}

static void
out_near_misses(Output *out, const Trace *trace, const GArray *misses)
{
	json_t *list = json_array();
	for (guint i = 0; i < misses->len; i++) {
		const TraceStep *miss = &g_array_index(misses, TraceStep, i);
		if (out_is_json(out)) {
			json_array_append_new(list, json_of_step(trace, miss));
		} else if (i < MOST_STEPS) {
			out_text(out, "  ");
			out_step_reason(out, trace, miss);
		}
	}
	out_field(out, "declined", list);
	if (misses->len <= MOST_STEPS)
		return;
	out_styled(out, STYLE_FAINT, "  ... and ");
	print_rule_counts(out, &g_array_index(misses, TraceStep, MOST_STEPS), misses->len - MOST_STEPS);
	out_styled(out, STYLE_FAINT, "; name an instruction, or use --json\n");
}

void
out_why_not(Output *out, const WhyNotAnswer *answer)
{
	const Trace *trace = answer->trace;
	const char *pass = trace->pass->name, *name = answer->instr ? answer->instr->name : NULL;
	out_field(out, "pass", json_string(pass));
	out_field(out, "changes", json_boolean(answer->changes));
	if (answer->step) {
		out_text(out, "%s would change %%%s, in step %" PRIu32 ":\n  ", pass, name, answer->step);
		out_step_reason(out, trace, trace_step(trace, answer->step));
		out_field(out, "step", json_integer(answer->step));
	}
	if (!name) {
		out_text(out, "%s would %s%s%s\n", pass, answer->changes ? "take " : "change nothing",
		         answer->changes ? words_count(trace->n_steps, "step").text : "",
		         answer->near_misses->len ? "; it passes over:" : ", and has no near misses");
	} else if (answer->reason) {
		out_text(out, "%s %s %%%s: %s\n", pass, answer->step ? "goes no further with" : "leaves",
		         name, answer->reason);
		out_field(out, "reason", json_of_text(answer->reason));
	} else if (answer->near_misses->len) {
		out_text(out, "%s %s %%%s:\n", pass, answer->step ? "goes no further with" : "passes over",
		         name);
	}
	out_near_misses(out, trace, answer->near_misses);
}
