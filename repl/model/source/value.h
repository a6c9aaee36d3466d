/* What one value is in the user's program. */
#ifndef HLOSH_REPL_MODEL_SOURCE_VALUE_H
#define HLOSH_REPL_MODEL_SOURCE_VALUE_H

#include "repl/model/resolve.h"
#include "repl/model/view.h"

typedef struct {
	HloProvenance provenance; /* of its instruction */
	size_t n_places;          /* from which its computation is called */
	HloArgument argument;
	const HloInstr *maker; /* what computes an element of a tuple, or NULL */
	HloProvenance made;    /* of that */
	const char *view_of;   /* what a bitcast does to its operand, in words; or NULL */
} ValueOrigin;

ValueOrigin ask_value_origin(RevisionView *view, LeafChoice leaves);

#endif
