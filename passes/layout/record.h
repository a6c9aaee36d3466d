/* What a run of layout assignment keeps beside its trace, so that it can be questioned afterwards. */
#ifndef HLOSH_PASSES_LAYOUT_RECORD_H
#define HLOSH_PASSES_LAYOUT_RECORD_H

#include "passes/core/trace.h"
#include "passes/layout/buffers.h"

typedef enum {
#define RULE(id, ...) RULE_##id,
#include "passes/layout/rules.def"
#undef RULE
	RULE_COUNT
} LayoutRule;

typedef enum {
	KIND_FIXED,   /* mandatory, so a pin cannot replace it */
	KIND_CHOSEN,  /* starts a chain, but another layout would do */
	KIND_CARRIED, /* propagates what its cause decided */
	KIND_NOTE,    /* decides nothing */
} RuleKind;

typedef struct {
	const char *name;
	RuleKind kind;
	const char *reason;
} RuleInfo;

extern const RuleInfo layout_rules[RULE_COUNT];

/* Positions that are not an operand's. The last three outlast a round. */
enum { AT_BUFFER = -1, AT_PARAMETER = -2, AT_RESULT = -3, AT_CHANNEL = -4 };

/* What a constraint is on: a leaf that `instr` creates, or one of its operand at `position`. */
typedef struct {
	HloInstr *instr;
	int32_t position;
	uint32_t leaf;
} LayoutPlace;

typedef enum {
	REQUEST_RECORDED,
	REQUEST_STRENGTHENED,
	REQUEST_REPLACED,
	REQUEST_REFUSED_OPTIONAL,
	REQUEST_REFUSED_PRIORITY,
	REQUEST_REFUSED_LOCKED,
	REQUEST_REFUSED_GUIDE,
} RequestOutcome;

/* The facts of one step, to which its `detail` points; the trace holds its instruction and its cause. */
typedef struct {
	const HloLayout *layout;
	const char *note; /* as in the request */
	int32_t position;
	uint32_t leaf;
	StepNumber previous; /* the decision that held this place before, in either round */
	uint32_t number;     /* for SPREAD, how many entries wait; for CONVERT, its first Conversion */
	uint8_t rule, outcome, round;
	int8_t priority;
	bool mandatory, lazy, demoted;
} LayoutEvent;

typedef enum { COPY_FOR_OPERAND, COPY_IN_BRANCH, COPY_FOR_RESULT, COPY_FOR_SEND, COPY_FOR_ALIAS } CopyPurpose;

/* One copy that the run added. */
typedef struct {
	HloInstr *copy;
	CopyPurpose purpose;
	LayoutPlace use;
	StepNumber step;        /* that added it */
	StepNumber has, wanted; /* that decided its two sides; 0 for a send's or an alias's */
} Conversion;

/* A channel as the run left it. `decider` is NULL if another module's layout bound it. */
typedef struct {
	int64_t id;
	bool is_transfer; /* of sends and recvs, not all-reduces */
	const HloShape *shape;
	const HloInstr *decider;
	const char *origin; /* "%x of MODULE", if it came from another module */
	StepNumber *steps;  /* for each leaf */
} Channel;

typedef struct {
	Buffers buffers;
	GArray *conversions;      /* of Conversion */
	GHashTable *conversion;   /* from a copy to its number there, from 1 */
	GHashTable *channels[2];  /* by is_transfer: from an id to its Channel */
	StepNumber *second_round; /* by computation id: the step that began it, or 0 */
	int64_t n_changed;        /* instructions whose order changed */
	bool guided;
	int64_t n_unguided; /* instructions that the guide lacks */
} LayoutRecord;

/* Makes an empty record the trace's state. */
LayoutRecord *layout_record_new(Trace *trace);

/* NULL if the trace is of another pass. */
const LayoutRecord *layout_record(const Trace *trace);

static inline const LayoutEvent *
layout_event_of(const TraceStep *step)
{
	return (const LayoutEvent *)(uintptr_t)step->detail; /* NOLINT(performance-no-int-to-ptr) */
}

/* NULL for step 0, and for a step that was worded when it was made. */
const LayoutEvent *layout_event(const Trace *trace, StepNumber number);

/* NULL if the run did not add it. */
const Conversion *layout_conversion(const LayoutRecord *record, const HloInstr *copy);

/* The entry for a channel end's channel, or NULL. */
const Channel *layout_channel(const LayoutRecord *record, const HloInstr *end);

#endif
