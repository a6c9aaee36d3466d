/* Whether the values of a buffer can take turns in it, as the module stands or without some copies. */
#ifndef HLOSH_PASSES_BUFFERS_CLASH_H
#define HLOSH_PASSES_BUFFERS_CLASH_H

#include "passes/buffers/aliases.h"

/* In the order in which they count as a copy's cause. */
typedef enum { CLASH_NOT_DONATED, CLASH_CONSTANT, CLASH_SHARED, CLASH_READ_AFTER_WRITE } ClashCause;

/* "not-donated" */
const char *clash_cause_name(ClashCause cause);

typedef enum {
	FIRM_AFTER,     /* the read depends on the write, or is an end, so no schedule helps */
	FIRM_SAME,      /* one instruction reads and writes */
	FIRM_UNORDERED, /* nothing says which comes first */
} ClashFirmness;

const char *clash_firmness_name(ClashFirmness firmness);

typedef struct {
	ClashCause cause;
	BufferValue *value;      /* that would be lost, or is in two places */
	BufferValue *write;      /* that would take its place; NULL if it is only returned, or shared */
	const BufferRead *read;  /* of `value`; NULL if it is read-only and written, or never read */
	const BufferRead *other; /* for CLASH_SHARED, the second place */
	ClashFirmness firmness;
} Clash;

typedef struct {
	bool by_schedule;
	bool ignores_read_only;
	bool stops_at_first; /* its cause is that of the most telling clash, but it may be another */
	bool is_for_removal; /* what is decided must hold when other copies go, so their control edges do not
	                        count */
} ClashRules;

/* Of Clash, the most telling first: those in the buffers that the copies would join. There are one or two,
 * and a second is between the same buffers. */
GArray *clashes_without(AliasAnalysis *analysis, BufferValue *const *copies, size_t n_copies,
                        ClashRules rules);

/* Those of one buffer as it stands. */
GArray *clashes_in(AliasAnalysis *analysis, const SharedBuffer *buffer, ClashRules rules);

/* The first of each buffer that has any. */
GArray *clashes_of_module(AliasAnalysis *analysis, ClashRules rules);

/* The order by which its copies were decided: the schedule, if it has one and clashes without it. */
bool clash_rules_of(const HloModule *module, ClashRules *rules, GError **error);

/* The copy that takes the value back to the buffer that it was copied out of, or NULL. */
BufferValue *find_partner(const BufferValue *copy);

/* It changes neither layout nor memory space, so that only a clash can be its cause. */
bool copy_is_plain(const BufferValue *copy);

/* The value itself, or what it is a plain copy of. */
BufferValue *value_original(BufferValue *value);

/* "%new writes over %old, which %dot reads afterwards". Interned. */
const char *clash_words(const Clash *clash);

#endif
