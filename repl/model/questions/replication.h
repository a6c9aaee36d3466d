/* Which devices hold the same values, and why. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_REPLICATION_H
#define HLOSH_REPL_MODEL_QUESTIONS_REPLICATION_H

#include "passes/core/explanation.h"
#include "repl/model/resolve.h"
#include "repl/model/table.h"

typedef struct {
	Replication *analysis; /* a view's */
	HloAxis axis;
	const Agreement
	    *within; /* if not NULL, the question is whether a value splits none of these groups */
	const char *within_text;
	LeafChoice leaves; /* all zero for the whole module */
} ReplicationQuestion;

/* Along the default axis. With an instruction it is about all its leaves, and fails with a
 * HLO_ERROR_UNDECIDED unless the analysis covers it. */
bool replication_question(RevisionView *view, const char *same_trips, const HloInstr *instr,
                          ReplicationQuestion *question, GError **error);

typedef struct {
	const Agreement *state;
	const char *text;
	bool assumed, within;
} LeafReplication;

LeafReplication ask_leaf_state(const ReplicationQuestion *question, const HloInstr *instr, size_t leaf);

/* An entry of the JSON field `values`. */
json_t *leaf_state_json(const ReplicationQuestion *question, const HloInstr *instr, size_t leaf);

/* One short line for all leaves of the question's instruction: "unique", "partial [2,4]<=[8] (assumed)",
 * "2 replicated, 1 unique". The caller frees it. */
char *ask_state_in_brief(const ReplicationQuestion *question);

typedef struct {
	int64_t n_values, n_assumed, n_within, by_kind[UNIQUE + 1];
	Table *partial_states; /* the commonest first */
	GArray *sources;       /* of ReplicationSource */
} ReplicationSummary;

enum { STATES_COUNT, STATES_TEXT };

ReplicationSummary ask_replication_summary(const ReplicationQuestion *question, const HloModule *module);
void replication_summary_clear(ReplicationSummary *summary);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ReplicationSummary, replication_summary_clear)

/* Of one leaf of the question's instruction. */
Explanation *why_replication(const ReplicationQuestion *question, size_t leaf);

#endif
