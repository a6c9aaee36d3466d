/* Which line of one run is which of another, where an edit has moved or changed them. */
#ifndef HLOSH_REPL_MODEL_SOURCE_LINE_MATCH_H
#define HLOSH_REPL_MODEL_SOURCE_LINE_MATCH_H

#include "ir/source/frames.h"

typedef struct MatchedLine MatchedLine;
struct MatchedLine {
	const HloFrame *frame; /* any of those on the line */
	GHashTable *features;  /* a set of hashes of what it does */
	MatchedLine *other;    /* what match_lines found, or NULL */
};

/* Each holds the lines of one run, and is reordered. */
void match_lines(GPtrArray *before, GPtrArray *after);

#endif
