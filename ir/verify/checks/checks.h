/* The verifier's checks. Each looks at one instruction, passes those that do not concern it, and
 * fails with the message of an error. */
#ifndef HLOSH_IR_VERIFY_CHECKS_CHECKS_H
#define HLOSH_IR_VERIFY_CHECKS_CHECKS_H

#include "ir/verify/infer/expect.h"

typedef struct {
	const HloModule *module;
	GArray *faults;
	GHashTable *checked;  /* groups and shardings, so that each long list of devices is read once */
	GHashTable *channels; /* an id's attribute to the first instruction on it */
	const HloInstr *first_all_reduce;
	GError *error; /* of the check that is running */
	bool *fused;   /* by computation: a fusion's body, where layouts mean nothing; NULL unless they are
	                  checked */
} Verifier;

void verifier_warn(Verifier *verifier, const HloInstr *instr, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The first instruction passed here that has the same channel_id. `instr` must have one. */
const HloInstr *verifier_first_on_channel(Verifier *verifier, const HloInstr *instr);

typedef bool InstrCheck(Verifier *verifier, const HloInstr *instr, GError **error);

/* The others may count on this one. */
bool check_shape(const HloInstr *instr, GError **error);
bool check_schedule(const HloInstr *instr, GError **error);
InstrCheck check_attributes, check_callees, check_sharding, check_groups, check_pairing, check_layouts;

/* header.c */
bool check_entry_signature(const HloModule *module, GError **error);
bool check_entry_aliases(Verifier *verifier, GError **error);
bool check_donors(const HloModule *module, GError **error);

/* The part of `shape` at an index that an alias gives. */
const HloShape *aliased_part(const HloShape *shape, HloInts index, HloAttrKey key, GError **error);

#endif
