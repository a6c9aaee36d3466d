/* What the replication commands share: their options, the states that users type, and the lines above an
 * answer. */
#ifndef HLOSH_REPL_COMMANDS_REPLICATION_QUESTION_H
#define HLOSH_REPL_COMMANDS_REPLICATION_QUESTION_H

#include "repl/leaves.h"
#include "repl/replication.h"

#define ACROSS_OPTION                                                                                        \
	{                                                                                                    \
		"--across", "replicas|partitions", "the axis; by default partitions if there are several"    \
	}
#define WITHIN_OPTION                                                                                        \
	{                                                                                                    \
		"--within", "GROUPS", "ask whether none of these groups is split"                            \
	}
#define SAME_TRIPS_OPTION                                                                                    \
	{                                                                                                    \
		"--same-trips", "%x", "take these loops, between commas, to run equally often everywhere"    \
	}

typedef struct {
	Replication *analysis; /* the shell's */
	HloAxis axis;
	const Agreement *within; /* NULL without --within */
	const char *within_text;
	LeafChoice leaves; /* all zero without an argument */
} Question;

/* Analyses the current module under the call's options. A first argument is `%x` or `%x{1}`, which the
 * analysis must cover. */
bool question_from_call(Shell *shell, const Call *call, Question *question, GError **error);

/* "replicated", "unique", "partial", or groups in any form of `replica_groups`. */
typedef struct {
	ReplicationKind kind;
	const HloGroups *groups; /* these two are NULL for a bare word */
	const Agreement *state;
} TypedState;

bool parse_state(const Question *question, const char *word, TypedState *typed, GError **error);

/* The axis, the count and its origin, and a warning if the module is not partitioned; as text and as fields.
 */
void out_question(Output *out, const Question *question);

/* "%x{1}". The caller frees it. */
char *words_leaf_name(const HloInstr *instr, size_t leaf);

/* " (assumed)" or "". */
const char *assumed_mark(const Question *question, const HloInstr *instr, size_t leaf);

#endif
