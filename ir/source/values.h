/* What a value is in the user's program: one of its arguments, or the work of one of its lines. Both follow
 * it through tuples, calls, fusions and loops, and take modules that do not verify. */
#ifndef HLOSH_IR_SOURCE_VALUES_H
#define HLOSH_IR_SOURCE_VALUES_H

#include "ir/graph/leaf.h"
#include "ir/source/provenance.h"

typedef enum {
	HLO_IS_ARGUMENT,
	HLO_VIEWS_ARGUMENT, /* through a bitcast */
	HLO_COPIES_ARGUMENT,
	HLO_STARTS_AS_ARGUMENT /* a loop then changes it */
} HloArgumentRelation;

typedef struct {
	HloLeaf parameter; /* of the entry; all zero if the value is none */
	HloArgumentRelation relation;
} HloArgument;

HloArgument hlo_leaf_argument(const CallGraph *calls, HloLeaf leaf);

/* "params['layer3']['w']" for a parameter of the entry, or NULL if the dump does not say. Interned. */
const char *hlo_argument_name(const HloInstr *parameter);

/* That, or else "parameter 2". A leaf of a tuple has its index. Interned. */
const char *hlo_argument_label(HloLeaf parameter);

/* The instruction that computes what a buffer holds. For the stack that a scan fills, that is the one in its
 * body whose results are stacked. */
const HloInstr *hlo_leaf_maker(const CallGraph *calls, const HloProvenances *all, HloLeaf leaf);

#endif
