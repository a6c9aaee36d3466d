/* One value, or one computation, as a module of its own. The module that they are in must verify. */
#ifndef HLOSH_IR_CUT_EXTRACT_H
#define HLOSH_IR_CUT_EXTRACT_H

#include "ir/devices/collective.h"

typedef struct {
	const char *name;          /* of the new module */
	const HloDevices *devices; /* counts for a header that is silent, or NULL */
	int64_t height; /* what is more operands away than this becomes a parameter of the same name */
} HloExtraction;

/* The first half of an asynchronous pair is no value, so that gives the second. */
const HloInstr *hlo_extracted_value(const HloInstr *instr);

HloModule *hlo_extract_instr(const HloInstr *instr, const HloExtraction *how, GError **error);

/* All of it, unused parameters included, so `height` does not apply. */
HloModule *hlo_extract_computation(const HloComputation *computation, const HloExtraction *how,
                                   GError **error);

#endif
