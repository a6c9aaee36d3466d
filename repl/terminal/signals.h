/* Signals only set flags, so that a job stops between its steps and the history stays whole. */
#ifndef HLOSH_REPL_TERMINAL_SIGNALS_H
#define HLOSH_REPL_TERMINAL_SIGNALS_H

#include <stdbool.h>

/* Ctrl-C then shows in hlo_interrupted, and a closed pipe or a file size limit in the write that meets it. */
void signals_install(void);

/* The terminal hung up, or the process was asked to end. */
bool signals_want_exit(void);

#endif
