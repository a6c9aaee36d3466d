/* The chains behind layouts, copies and replication states, in one form for pictures and the report. */
#ifndef HLOSH_REPL_PICTURE_WHY_H
#define HLOSH_REPL_PICTURE_WHY_H

#include "repl/picture/sketch.h"
#include "repl/picture/survey.h"

typedef enum { WHY_COPY, WHY_LAYOUT, WHY_REPLICATION, N_WHY_TOPICS } WhyTopic;

typedef struct {
	HloInstr *instr;
	const HloInstr *effect; /* what this link explains */
	char *words;            /* a sentence that names the instruction */
} WhyLink;

/* Layouts are explained in the module as layout assignment left it, which may be an earlier one. */
typedef struct {
	WhyTopic topic;
	const Revision *revision;
	HloInstr *subject;
	GArray *links; /* of WhyLink, from the subject back to the sources */
} Why;

const char *why_topic_name(WhyTopic topic);

/* Fails, saying why, if there is no explanation. */
Why *why_new(Survey *survey, WhyTopic topic, HloInstr *instr, GError **error);
void why_free(Why *why);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Why, why_free)

/* Chooses the instructions of the links, and gives each its numbered words. */
void sketch_choose_chain(Sketch *sketch, const Why *why);

#endif
