/* Replacing a piece of a module's text, for edits that a person types. The modules given must be freshly
 * read. */
#ifndef HLOSH_IR_TEXT_SPLICE_H
#define HLOSH_IR_TEXT_SPLICE_H

#include "ir/graph/module.h"

/* An instruction, or else a computation, or else the whole module. */
typedef struct {
	HloModule *module;
	HloComputation *computation;
	HloInstr *instr;
} HloPiece;

/* Its text as it stands in the source. Fails if sugar stands for it, so that it has none. */
bool hlo_piece_text(HloPiece piece, HloText *text, GError **error);

/* The module with `typed` in the piece's place, in an order that XLA reads. Where an instruction gets another
 * shape, the text that repeats that shape follows. `path` is for messages. Edits `piece.module`. */
HloModule *hlo_splice(HloPiece piece, HloText typed, const char *path, GError **error);

#endif
