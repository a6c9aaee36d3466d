/* The rows of `steps` and `changes`: what a pass did. */
#include "history/lineage/links.h"
#include "history/store/store.h"
#include "ir/graph/changes.h"

/* The values of a computation's and an instruction's column; NULLs for NULL. */
#define DB_NAME(instr) db_text(instr_name(instr).computation), db_text(instr_name(instr).instruction)

static const char *const change_names[] = {
	[HLO_ADDED] = "added",
	[HLO_REMOVED] = "removed",
	[HLO_CHANGED] = "changed",
};

static void
add_steps(Database *db, const Revision *revision, const Trace *trace)
{
	g_autoptr(GString) reason = g_string_new(NULL);
	for (StepNumber number = 1; number <= trace->n_steps; number++) {
		if (!trace_step_edits(trace, number))
			continue;
		const TraceStep *step = trace_step(trace, number);
		trace_append_reason(trace, step, g_string_truncate(reason, 0));
		database_write(db, "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?)",
		               (DbValue[]){ DB_KEY(revision), db_int(number), db_text(step->rule),
		                            db_text(reason->str),
		                            db_text(step->computation ? step->computation->name : NULL),
		                            db_text(instr_name(step->subject).instruction) });
	}
}

static void
add_changes(Database *db, const Revision *revision, const Trace *trace, const GArray *changes)
{
	for (guint i = 0; i < changes->len; i++) {
		const HloChange *change = &g_array_index(changes, HloChange, i);
		database_write(db, "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		               (DbValue[]){ DB_KEY(revision),
		                            db_int(trace_step_of_edit(trace, change->last_edit)),
		                            db_text(change_names[change->kind]), DB_NAME(change->instr),
		                            db_text(change->before), db_text(change->after),
		                            DB_NAME(change->origin), DB_NAME(change->successor) });
	}
}

void
history_add_trace(History *history, const Revision *revision, const Trace *trace)
{
	add_steps(history->db, revision, trace);
	g_autoptr(GArray) changes = hlo_journal_changes(trace->module, 0, trace_mark(trace, trace->n_steps));
	add_changes(history->db, revision, trace, changes);
	g_autoptr(Links) links = links_from_journal(trace->module, changes);
	history_add_links(history, revision, revision->steps, links);
}
