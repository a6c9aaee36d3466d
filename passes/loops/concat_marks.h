/* Remembers the groups of concat motion in its trace, so that pictures can show them at any step. */
#ifndef HLOSH_PASSES_LOOPS_CONCAT_MARKS_H
#define HLOSH_PASSES_LOOPS_CONCAT_MARKS_H

#include "passes/loops/concat_groups.h"

/* The group formed in the trace's last step; or was given up in it. */
void concat_mark_formed(Trace *trace, const Group *group);
void concat_mark_dropped(Trace *trace, const Group *group);

/* For Pass.mark. */
bool concat_mark(const Trace *trace, const HloInstr *instr, GString *group, GString *text);

#endif
