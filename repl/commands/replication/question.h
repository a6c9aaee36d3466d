/* What the replication commands share: their options, and the states that users type. */
#ifndef HLOSH_REPL_COMMANDS_REPLICATION_QUESTION_H
#define HLOSH_REPL_COMMANDS_REPLICATION_QUESTION_H

#include "repl/shell/command.h"
#include "repl/views/answers/replication.h"

#define ACROSS_OPTION                                                                                        \
	{                                                                                                    \
		"--across", "replicas|partitions", "the axis; by default partitions if there are several"    \
	}
#define SAME_TRIPS_OPTION                                                                                    \
	{                                                                                                    \
		"--same-trips", "%x", "take these loops, between commas, to run equally often everywhere"    \
	}

/* Analyses the current module under the call's options. A first argument is `%x` or `%x{1}`, which the
 * analysis must cover. */
bool question_from_call(const Call *call, ReplicationQuestion *question, GError **error);

/* "replicated", "unique", "partial", or groups in any form of `replica_groups`. */
typedef struct {
	ReplicationKind kind;
	const HloGroups *groups; /* these two are NULL for a bare word */
	const Agreement *state;
} TypedState;

bool parse_state(const ReplicationQuestion *question, const char *word, TypedState *typed, GError **error);

#endif
