/* What XLA said about the pairs that it did not fuse, from the side files of a dump. */
#ifndef HLOSH_HISTORY_DUMP_FUSION_NOTES_H
#define HLOSH_HISTORY_DUMP_FUSION_NOTES_H

#include "history/dump/dump.h"
#include "history/store/history.h"

/* Attaches them as a JSON object, from a producer's name to a list of { consumer, words }, the latest last.
 * The consumer is null where the note is about all. */
void attach_fusion_notes(History *history, const Revision *revision, const DumpModule *dump);

/* The latest words about that producer and one of those consumers, or all; NULL if there are none. `any` says
 * whether the dump has notes at all. Interned. */
const char *find_fusion_note(History *history, const Revision *revision, const char *producer,
                             const GPtrArray *consumers, bool *any);

#endif
