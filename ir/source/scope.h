/* What an `op_name` says, once the framework's own words are taken out of it. */
#ifndef HLOSH_IR_SOURCE_SCOPE_H
#define HLOSH_IR_SOURCE_SCOPE_H

#include "ir/graph/metadata.h"

/* The part of automatic differentiation that some work belongs to. A later one wins where names nest. */
typedef enum { HLO_PHASE_NONE, HLO_PHASE_FORWARD, HLO_PHASE_BACKWARD, HLO_PHASE_RECOMPUTED } HloPhase;

/* "forward", "backward", "recomputed", or NULL. */
const char *hlo_phase_name(HloPhase phase);

/* Its strings are interned, and NULL where the name has none. */
typedef struct {
	const char *head;      /* the first part as written, which all whole names of a program share */
	const char *scope;     /* "layer3/attention" */
	const char *primitive; /* "dot_general" */
	HloPhase phase;
	bool is_helper; /* for want of a scope, it has the name of a jitted function that may be JAX's own */
} HloOpName;

/* `user_functions` is a set of interned names. A nested `jit` of one of them is a scope, unlike those inside
 * JAX, such as `jit(_where)`. */
HloOpName hlo_op_name_read(const HloMetadata *metadata, GHashTable *user_functions);

#endif
