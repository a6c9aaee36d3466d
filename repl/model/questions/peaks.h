/* The peak of memory in each revision of a module. Each takes a reading of the revision, so they are found a
 * few at a time. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_PEAKS_H
#define HLOSH_REPL_MODEL_QUESTIONS_PEAKS_H

#include "repl/model/view.h"

typedef struct Peaks Peaks;

Peaks *peaks_new(void);
void peaks_free(Peaks *peaks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Peaks, peaks_free)

/* -1 if it was not yet sought, or cannot be estimated. */
int64_t peaks_known(const Peaks *peaks, const Revision *revision);

/* Seeks more of them, spread evenly and the current one first, until it has read `most_instrs`. True once
 * none is left. */
bool peaks_seek(Peaks *peaks, Workspace *ws, const LoadedModule *module, int64_t most_instrs);

#endif
