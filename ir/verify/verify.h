/* The verifier. An error is a definite fault. A warning marks what is unknown to hlosh, or only suspect. */
#ifndef HLOSH_IR_VERIFY_VERIFY_H
#define HLOSH_IR_VERIFY_VERIFY_H

#include "ir/graph/module.h"

typedef struct {
	bool is_error;
	const HloInstr *instr; /* NULL for the module's header */
	char *message;         /* "SUBJECT: expected THIS, found THAT" */
} HloFault;

typedef enum {
	HLO_VERIFY_BASICS,
	HLO_VERIFY_LAYOUTS, /* also what must hold once layouts are assigned */
} HloVerifyScope;

/* Every HloFault, the header's first and then in list order. NULL on Ctrl-C. */
GArray *hlo_verify(const HloModule *module, HloVerifyScope scope, GError **error);

size_t hlo_count_errors(const GArray *faults);

/* "FILE:LINE:COLUMN", or less where it has no text there. The caller frees it. */
char *hlo_fault_place(const HloModule *module, const HloFault *fault);

/* "%x: MESSAGE". The caller frees it. */
char *hlo_fault_text(const HloFault *fault);

/* Fails if the module has errors, quoting the first. `refused` is what cannot be done then: "run dce". */
bool hlo_require_valid(const HloModule *module, const char *refused, GError **error);

/* Fails, quoting the first error, if the edits since the journal mark `from` broke what they touched. */
bool hlo_verify_edits(const HloModule *module, size_t from, GError **error);

#endif
