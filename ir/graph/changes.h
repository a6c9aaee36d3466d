/* What a stretch of the journal did, instruction by instruction: for steps, history and lineage. */
#ifndef HLOSH_IR_GRAPH_CHANGES_H
#define HLOSH_IR_GRAPH_CHANGES_H

#include "ir/graph/module.h"

typedef enum { HLO_ADDED, HLO_REMOVED, HLO_CHANGED } HloChangeKind;

typedef struct {
	HloChangeKind kind;
	HloInstr *instr;           /* NULL for the module's header */
	const HloInstr *origin;    /* added: what it was made from, if that existed before the edits */
	const HloInstr *successor; /* what took over its users, if that exists after the edits */
	size_t last_edit;          /* the journal position of the last edit that concerned it */
	char *before, *after;      /* its text on one line; NULL where it did not exist */
} HloChange;

/* The net changes between two marks, `from` <= `to`, in the order in which they began. A computation that
 * came or went counts as its instructions. Leaves the module at the mark it had. Elements are HloChange. */
GArray *hlo_journal_changes(HloModule *module, size_t from, size_t to);

/* Whether an instruction that the edits between two marks add, remove or alter passes `test`. Prints none. */
bool hlo_journal_edits_any(const HloModule *module, size_t from, size_t to,
                           bool (*test)(const HloInstr *instr, const void *data), const void *data);

/* The live instructions that the edits since `from` touched, each once: those edited or added, the users of a
 * reshaped one, and asynchronous starts whose users changed. Sets `new_signature`, by id, for the
 * computations whose root or parameters changed. */
GPtrArray *hlo_journal_touched(const HloModule *module, size_t from, bool *new_signature);

#endif
