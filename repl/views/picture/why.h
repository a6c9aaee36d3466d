/* An explanation as a picture. */
#ifndef HLOSH_REPL_VIEWS_PICTURE_WHY_H
#define HLOSH_REPL_VIEWS_PICTURE_WHY_H

#include "repl/model/questions/why.h"
#include "repl/views/picture/drawing.h"

/* Chooses the instructions of the facts, and gives each its numbered words. */
void drawing_choose_explanation(Drawing *drawing, const Explanation *why, WhyTopic topic);

#endif
