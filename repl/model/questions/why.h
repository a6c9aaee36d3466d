/* The explanation that a picture or the page shows for an instruction, where the user named no leaf. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_WHY_H
#define HLOSH_REPL_MODEL_QUESTIONS_WHY_H

#include "repl/model/questions/layout_why.h"

/* `named` is a copy, either half of an asynchronous one, or a fusion that holds one. */
Explanation *why_copy(RevisionView *view, const HloInstr *named, bool with_remedies, LayoutOrigin *origin,
                      GError **error);

typedef enum { WHY_COPY, WHY_LAYOUT, WHY_REPLICATION, N_WHY_TOPICS } WhyTopic;

/* "copy", "layout" or "replication". */
const char *why_topic_name(WhyTopic topic);

/* Fails, saying why, if there is none. `as_of` gets the revision whose instructions they name. */
Explanation *why_instr(RevisionView *view, WhyTopic topic, const HloInstr *instr, const Revision **as_of,
                       GError **error);

#endif
