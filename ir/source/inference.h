/* What the files of the provenance analysis share. Private to ir/source/. */
#ifndef HLOSH_IR_SOURCE_INFERENCE_H
#define HLOSH_IR_SOURCE_INFERENCE_H

#include "ir/source/provenance.h"

/* What is known of an instruction within its own computation. */
typedef struct {
	HloProvenance known;
	const char *head;  /* of its op_name, or of its donor's; NULL if it has no name */
	int distance;      /* from the instruction whose metadata it has */
	bool is_helper;    /* as in HloOpName */
	bool is_operation; /* it has an op_type, so a line is missing because the framework had none */
} LocalSource;

/* Gives instructions without a line that of their contents or neighbours. `all` goes by id. Without
 * `has_lines`, it is scopes that spread. */
void infer_within(const HloComputation *computation, LocalSource *all, bool has_lines);

#endif
