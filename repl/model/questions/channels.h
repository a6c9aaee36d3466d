/* The channels of a module: what each carries, who uses it, and who decided its layout. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_CHANNELS_H
#define HLOSH_REPL_MODEL_QUESTIONS_CHANNELS_H

#include "repl/model/table.h"

typedef struct {
	Table *rows;  /* by id */
	bool is_spmd; /* so all-reduces that share an id need not agree */
	bool decided; /* by a run of layout assignment */
} ChannelsAnswer;

bool ask_channels(RevisionView *view, ChannelsAnswer *answer, GError **error);
void channels_answer_clear(ChannelsAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ChannelsAnswer, channels_answer_clear)

#endif
