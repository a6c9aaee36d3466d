/* The answers about shardings and the collectives that they cause. */
#ifndef HLOSH_REPL_VIEWS_ANSWERS_SHARDING_H
#define HLOSH_REPL_VIEWS_ANSWERS_SHARDING_H

#include "repl/model/sharding/collective_why.h"
#include "repl/model/sharding/sharding.h"
#include "repl/views/output.h"

/* Names the mesh, or says how to. */
void out_mesh(Output *out, RevisionView *view);

/* Prints it, and gives its fields. */
json_t *out_value_sharding(Output *out, RevisionView *view, const ValueSharding *sharding);

void out_shardings(Output *out, const ShardingSummary *summary);

/* Unless `whole`, text explains only the largest few operands. */
void out_collective_answer(Output *out, RevisionView *view, const CollectiveAnswer *answer, bool whole);

#endif
