/* The chains behind layouts, copies and replication states, in one form for pictures and the report. */
#ifndef HLOSH_REPL_PICTURE_WHY_H
#define HLOSH_REPL_PICTURE_WHY_H

#include "repl/picture/sketch.h"
#include "repl/picture/survey.h"

typedef enum { WHY_COPY, WHY_LAYOUT, WHY_REPLICATION, N_WHY_TOPICS } WhyTopic;

typedef struct {
	HloInstr *instr;        /* of the survey's module; NULL if it has none for this link */
	const HloInstr *effect; /* what this link explains; may be NULL */
	char *name, *words;
} WhyLink;

const char *why_topic_name(WhyTopic topic);

/* Of WhyLink, from the instruction back to the sources. Fails, saying why, if there is no explanation. */
GArray *why_links(Survey *survey, WhyTopic topic, const HloInstr *instr, GError **error);

/* Chooses the instructions of `links`, which explain `subject`, and gives each its numbered words. */
void sketch_choose_chain(Sketch *sketch, HloInstr *subject, WhyTopic topic, const GArray *links);

#endif
