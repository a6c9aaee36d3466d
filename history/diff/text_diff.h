/* A unified diff of two texts, as `patch` reads it. */
#ifndef HLOSH_HISTORY_DIFF_TEXT_DIFF_H
#define HLOSH_HISTORY_DIFF_TEXT_DIFF_H

#include "ir/base/arena.h"

/* Sets of line numbers, counted from 1 and held with GUINT_TO_POINTER. */
typedef struct {
	GHashTable *before, *after;
} WantedLines;

/* Appends the hunks, without the two lines that name the files. With `wanted`, only the hunks that remove or
 * add one of those lines. */
void text_diff_append(GString *out, GBytes *before, GBytes *after, const WantedLines *wanted);

#endif
