/* An instruction's layouts, as `:layout`, `:show` and `:list` give them. With `under_way`, a half-played
 * run of layout assignment on its module, they are what that has decided so far. */
#ifndef HLOSH_REPL_COMMANDS_LAYOUT_H
#define HLOSH_REPL_COMMANDS_LAYOUT_H

#include "repl/command.h"

/* A line for each of the first `most` leaves. `lead` starts the first, and as many blanks the others. */
void out_layouts(Output *out, const char *lead, const Trace *under_way, const HloInstr *instr, size_t most);

/* One short phrase for all its leaves; empty if none has more than one dimension. The caller frees it. */
char *layout_brief(const Trace *under_way, const HloInstr *instr);

/* A list with an object for each leaf. */
json_t *json_of_layouts(const Trace *under_way, const HloInstr *instr);

#endif
