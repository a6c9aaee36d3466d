/* A module's faults. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_VERIFY_H
#define HLOSH_REPL_MODEL_QUESTIONS_VERIFY_H

#include "ir/verify/verify.h"
#include "repl/model/table.h"

enum { FAULT_SEVERITY, FAULT_MESSAGE, FAULT_PLACE, FAULT_POSITION };

typedef struct {
	int64_t n_instrs, n_errors, n_warnings;
	Table *faults; /* the header's come first, and have no instruction */
} VerifyAnswer;

/* Fails only on Ctrl-C. The caller frees the table. */
bool ask_verify(const RevisionView *view, HloVerifyScope scope, VerifyAnswer *answer, GError **error);

#endif
