/* The first steps: what is worth a look, and what a message of XLA's means. */
#ifndef HLOSH_REPL_VIEWS_SOURCE_FINDINGS_H
#define HLOSH_REPL_VIEWS_SOURCE_FINDINGS_H

#include "repl/model/findings/findings.h"
#include "repl/model/messages/messages.h"
#include "repl/views/output.h"

/* Text shows the first `most`. */
void out_findings(Output *out, const Findings *findings, size_t most);

/* Says that there is none, and which kinds could not be sought. */
void out_findings_limits(Output *out, const Findings *findings);

void out_messages(Output *out, const GPtrArray *messages, bool has_module);

#endif
