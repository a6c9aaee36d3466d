/* What each topic gives to ask_findings. */
#ifndef HLOSH_REPL_MODEL_FINDINGS_TOPICS_H
#define HLOSH_REPL_MODEL_FINDINGS_TOPICS_H

#include "repl/model/findings/findings.h"
#include "repl/model/words.h"

#define KIB 1024.0
#define MIB (1024 * KIB)

/* Those of one kind and source are merged, and judged as a whole. `instr` may be NULL; if the draft has no
 * source, it gives one. */
void findings_add(Findings *all, Finding draft, const HloInstr *instr);

/* Takes over `cause`, which may be NULL after Ctrl-C. */
void findings_pass_over(Findings *all, FindingKind first, FindingKind last, GError *cause);

/* ":why copy %x". Interned. */
const char *command_on(const char *command, const HloInstr *instr);

/* `first` is the program as it was written, and may be the view itself. */
void find_in_copies(Findings *all);
void find_in_memory(Findings *all, RevisionView *first);
void find_in_collectives(Findings *all);
void find_replicated(Findings *all);
void find_on_device(Findings *all);
void find_in_program(Findings *all, RevisionView *first);

#endif
