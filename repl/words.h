/* Numbers and instructions as the shell words them. */
#ifndef HLOSH_REPL_WORDS_H
#define HLOSH_REPL_WORDS_H

#include "repl/output.h"

/* Returned by value, so that `words_number(n).text` can stand among a call's arguments. */
typedef struct {
	char text[96];
} Words;

Words words_number(int64_t number);                 /* 41,881 */
Words words_count(int64_t count, const char *noun); /* 1 copy, 1,248 instructions */
Words words_bytes(int64_t bytes);                   /* 8 KiB */

/* Like the first two, for whole numbers that may be past 64 bits. */
Words words_figure(double figure);
Words words_amount(double amount, const char *noun);

/* "%x", or "computation:%x" if the name alone would not pick it. The caller frees it. */
char *words_instr_name(const HloInstr *instr);

/* "train.py:41", or NULL if its metadata does not say. The caller frees it. */
char *words_source_line(const HloInstr *instr);

/* Prints `lead`, the instruction in brief, and a line end. A very long one loses its middle. */
void out_instr(Output *out, Style style, const char *lead, const HloInstr *instr);

#endif
