#include "ir/text/print.h"
#include "repl/model/questions/passes.h"

const Trace *
stepped_trace(Workspace *ws)
{
	return workspace_is_stepping(ws) ? workspace_trace(ws, NULL) : NULL;
}

HloInstr *
step_subject_in(const Trace *trace, const HloModule *module)
{
	const HloInstr *subject = trace && trace->cursor ? trace_step(trace, trace->cursor)->subject : NULL;
	return subject ? instr_name_find(module, instr_name(subject)) : NULL;
}

char *
step_reason(const Trace *trace, const TraceStep *step)
{
	GString *reason = g_string_new(NULL);
	trace_append_reason(trace, step, reason);
	return g_string_free(reason, FALSE);
}

Table *
ask_rule_counts(const TraceStep *steps, size_t count)
{
	static const Column rule[] = { { .type = COLUMN_TEXT } };
	static const GroupColumn groups[] = {
		[RULE_GROUP_NAME] = { { .type = COLUMN_TEXT }, GROUP_KEY },
		[RULE_GROUP_SIZE] = { { .type = COLUMN_COUNT }, GROUP_SIZE },
	};
	g_autoptr(Table) rows = TABLE_OF(rule);
	for (size_t i = 0; i < count; i++)
		*table_add(rows, steps[i].subject) = cell_text(steps[i].rule);
	return TABLE_GROUP(rows, rows->columns, groups);
}

static int
subject_first(const void *a, const void *b, void *subject)
{
	return (((const HloChange *)b)->instr == subject) - (((const HloChange *)a)->instr == subject);
}

/* The first changes in brief, after `cursor` steps. */
static GPtrArray *
brief_lines(Trace *trace, StepNumber cursor, const GArray *changes, size_t most)
{
	GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
	for (guint i = 0; i < MIN(changes->len, most); i++) {
		trace_seek(trace, cursor);
		const HloInstr *instr = g_array_index(changes, HloChange, i).instr;
		GString *line = g_string_new(NULL);
		if (!instr)
			hlo_module_append_header(line, trace->module);
		else if (hlo_instr_is_live(instr))
			hlo_instr_append(line, instr, HLO_PRINT_BRIEF);
		g_ptr_array_add(lines, g_string_free(line, FALSE));
	}
	return lines;
}

StepAnswer
ask_step(Trace *trace, StepNumber number, size_t n_lines)
{
	trace_seek(trace, number);
	GArray *changes =
	    hlo_journal_changes(trace->module, trace_mark(trace, number - 1), trace_mark(trace, number));
	g_array_sort_with_data(changes, subject_first, trace_step(trace, number)->subject);
	GPtrArray *before = brief_lines(trace, number - 1, changes, n_lines);
	GPtrArray *after = brief_lines(trace, number, changes, n_lines);
	for (guint i = 0; i < before->len; i++) {
		if (!g_str_equal(before->pdata[i], after->pdata[i]))
			continue;
		g_free(before->pdata[i]);
		g_free(after->pdata[i]);
		before->pdata[i] = g_strdup(g_array_index(changes, HloChange, i).before);
		after->pdata[i] = g_strdup(g_array_index(changes, HloChange, i).after);
	}
	return (StepAnswer){ number, changes, before, after };
}

void
step_answer_clear(StepAnswer *answer)
{
	g_array_unref(answer->changes);
	g_ptr_array_unref(answer->before);
	g_ptr_array_unref(answer->after);
}

PassRunAnswer
ask_pass_run(const Workspace *ws, Trace *trace)
{
	const HloModule *module = trace->module;
	trace_seek(trace, 0);
	uint32_t before = module->n_instrs;
	trace_seek(trace, trace->n_steps);

	PassRunAnswer run = { trace, workspace_current(ws)->number, .left = module->n_instrs,
		              .changed = trace_mark(trace, trace->n_steps) > 0 };
	for (uint32_t id = before; id < hlo_module_instr_ids(module); id++)
		run.added += hlo_instr_is_live(hlo_module_instr(module, id));
	run.removed = before + run.added - run.left;
	return run;
}
