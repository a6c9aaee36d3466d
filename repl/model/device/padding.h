/* What tiles waste. */
#ifndef HLOSH_REPL_MODEL_DEVICE_PADDING_H
#define HLOSH_REPL_MODEL_DEVICE_PADDING_H

#include "repl/model/source/groups.h"

enum { PADDING_WASTED, PADDING_LAID_OUT, PADDING_DATA, PADDING_LABEL, PADDING_SHAPE, PADDING_BLAME };

typedef struct {
	Table *rows; /* a value each, the worst first */
	Groups groups;
	int64_t count;
	bool has_tiles;
	int64_t peak, wasted_at_peak;
} PaddingAnswer;

/* Clear the answer in any case. */
bool ask_padding(RevisionView *view, Groups groups, PaddingAnswer *answer, GError **error);
void padding_answer_clear(PaddingAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PaddingAnswer, padding_answer_clear)

#endif
