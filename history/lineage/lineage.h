/* Where instructions come from and what becomes of them, along one branch of the history.
 *
 * Each revision stores links, by name, for the instructions that it did not leave as they were: exact ones
 * from the journal of a pass of ours, and otherwise those that the matcher infers. Following an instruction
 * is then one look-up of its name in each revision, and no module needs to be read. */
#ifndef HLOSH_HISTORY_LINEAGE_LINEAGE_H
#define HLOSH_HISTORY_LINEAGE_LINEAGE_H

#include "history/lineage/links.h"

typedef struct Lineage Lineage;

/* From the first revision to `last` at its cursor. All their links must be stored. */
Lineage *lineage_open(History *history, Revision *last, GError **error);
void lineage_free(Lineage *lineage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lineage, lineage_free)

/* Its names last as long as the lineage and the name that was asked about. */
typedef struct {
	const Revision *revision;
	Link link;    /* never LINK_KEPT */
	bool certain; /* neither inferred nor just after a gap */
} LineageEvent;

static inline const LineageEvent *
lineage_event(const GArray *events, guint i)
{
	return &g_array_index(events, LineageEvent, i);
}

/* What happened to an instruction of `revision`, which is on the branch, oldest first. The first event
 * created it; for an instruction of the input that is in revision 1. Elements are LineageEvent. */
GArray *lineage_past(const Lineage *lineage, const Revision *revision, InstrName name);

/* What an instruction of the last revision, or what it is a clone of, was called in `then`; NULLs if it is
 * younger. */
InstrName lineage_name_at(const Lineage *lineage, InstrName name, const Revision *then);

/* What happened to an instruction of `revision` afterwards, and all that descends from it or took its place.
 * Adds the names that those have in the last revision to `survivors`, an array of InstrName. */
GArray *lineage_future(const Lineage *lineage, const Revision *revision, InstrName name, GArray *survivors);

/* The latest revision that had an instruction called `instruction` which is gone by the last, or NULL. */
const Revision *lineage_last_seen(const Lineage *lineage, const char *instruction, InstrName *name);

/* The cursor that revision `i` of an ancestry stands at on the way to its last. */
int64_t ancestry_cursor(const GPtrArray *ancestry, guint i);

#endif
