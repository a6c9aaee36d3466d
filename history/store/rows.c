/* The rows of `steps` and `changes`: what a pass did. */
#include "history/lineage/links.h"
#include "history/store/store.h"
#include "ir/graph/changes.h"

static const char *const change_names[] = {
	[HLO_ADDED] = "added",
	[HLO_REMOVED] = "removed",
	[HLO_CHANGED] = "changed",
};

static DbValue
name_of(const HloInstr *instr)
{
	return db_text(instr ? instr->name : NULL);
}

static DbValue
computation_of(const HloInstr *instr)
{
	return db_text(instr ? instr->computation->name : NULL);
}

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
		               (DbValue[]){ db_int(revision->module->id), db_int(revision->number),
		                            db_int(number), db_text(step->rule), db_text(reason->str),
		                            db_text(step->computation ? step->computation->name : NULL),
		                            name_of(step->subject) });
	}
}

static void
add_changes(Database *db, const Revision *revision, const Trace *trace, const GArray *changes)
{
	for (guint i = 0; i < changes->len; i++) {
		const HloChange *change = &g_array_index(changes, HloChange, i);
		database_write(db, "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		               (DbValue[]){ db_int(revision->module->id), db_int(revision->number),
		                            db_int(trace_step_of_edit(trace, change->last_edit)),
		                            db_text(change_names[change->kind]),
		                            computation_of(change->instr), name_of(change->instr),
		                            db_text(change->before), db_text(change->after),
		                            computation_of(change->origin), name_of(change->origin),
		                            computation_of(change->successor), name_of(change->successor) });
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
