/* Formats single elements from the IR, for the two ways of printing a module. Private to ir/text/. */
#ifndef HLOSH_IR_TEXT_FORMAT_H
#define HLOSH_IR_TEXT_FORMAT_H

#include "ir/text/print.h"

typedef struct {
	GString *out;
	HloStyle style;
	bool brief;
	bool as_written;  /* values, names and `t#0` keep their spelling, rather than today's XLA's */
	bool for_xla;     /* what XLA prints but does not read is left out */
	bool plain_async; /* no `OP-start` sugar */
} PrintOptions;

extern const HloStyle modern_style;

void format_instr(const PrintOptions *format, const HloInstr *instr);
void format_heading(const PrintOptions *format, const HloComputation *computation);
void format_closing(const PrintOptions *format, const HloComputation *computation);
void format_header(const PrintOptions *format, const HloModule *module);

/* Whether it gets no line or body of its own, since sugar stands for it. */
bool format_hides_instr(const PrintOptions *format, const HloInstr *instr);
bool format_hides_computation(const PrintOptions *format, const HloComputation *computation);

/* Whether an edit has made some `OP-start` more than its sugar can say. */
bool format_needs_plain_async(const HloModule *module);

#endif
