/* Writing HLO text. */
#ifndef HLOSH_IR_TEXT_PRINT_H
#define HLOSH_IR_TEXT_PRINT_H

#include "ir/graph/module.h"

/* The module's source, with only what was edited formatted anew, in the source's style. Followed by a NUL. */
GBytes *hlo_module_text(const HloModule *module);

/* All of it formatted from the IR, as today's XLA reads it. Followed by a NUL. */
GBytes *hlo_module_modern_text(const HloModule *module);

typedef enum {
	HLO_PRINT_FULL,  /* all that `--modern` writes */
	HLO_PRINT_BRIEF, /* for reading: no metadata, origin, statistics or backend config; long constants
	                    elided */
} HloPrintDetail;

/* One instruction in modern spelling, with `ROOT` if it is one, and without indent or line end. */
void hlo_instr_append(GString *out, const HloInstr *instr, HloPrintDetail detail);

/* The `HloModule` line, without its end. */
void hlo_module_append_header(GString *out, const HloModule *module);

/* "ENTRY %main (x: f32[]) -> f32[]" */
void hlo_computation_append_heading(GString *out, const HloComputation *computation);

/* In double quotes, with XLA's escapes. */
void hlo_string_append(GString *out, HloText string);

#endif
