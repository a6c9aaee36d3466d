/* The verifier's checks, by file. Each looks at one instruction, passes those that do not concern it, and
 * fails with the message of an error. */
#ifndef HLOSH_IR_VERIFY_CHECKS_CHECKS_H
#define HLOSH_IR_VERIFY_CHECKS_CHECKS_H

#include "ir/verify/infer/expect.h"

typedef struct {
	const HloModule *module;
	GArray *faults;
	GHashTable *checked_groups,
	    *checked_shardings; /* sets, so that each long list of devices is read once */
	GHashTable *channels;   /* an id's attribute to the first instruction on it */
	const HloInstr *first_all_reduce;
	bool *fused; /* by computation: a fusion's body, where layouts mean nothing; NULL unless they are
	                checked */
} Verifier;

void verifier_warn(Verifier *verifier, const HloInstr *instr, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The first instruction passed here that has the same channel_id. `instr` must have one. */
const HloInstr *verifier_first_on_channel(Verifier *verifier, const HloInstr *instr);

typedef bool InstrCheck(Verifier *verifier, const HloInstr *instr, GError **error);

/* shapes.c. The other checks may count on it. */
InstrCheck check_shape;

/* attributes.c */
InstrCheck check_attributes;

/* callees.c */
InstrCheck check_callees;

/* shardings.c */
InstrCheck check_sharding;

/* groups.c */
InstrCheck check_groups;

/* pairs.c */
InstrCheck check_pairing;

/* schedule.c */
InstrCheck check_schedule;

/* layouts.c */
InstrCheck check_layouts;

/* header.c */
typedef bool HeaderCheck(Verifier *verifier, GError **error);
HeaderCheck check_entry_signature, check_entry_aliases, check_donors;

/* The part of `shape` at an index that an alias gives. */
const HloShape *aliased_part(const HloShape *shape, HloInts index, HloAttrKey key, GError **error);

#endif
