/* A process that a test talks to, through pipes or a pseudo-terminal. It runs as tests/shell/run.h says. */
#ifndef HLOSH_TESTS_SHELL_DIALOGUE_H
#define HLOSH_TESTS_SHELL_DIALOGUE_H

#include "tests/shell/run.h"

typedef struct {
	GPid pid;       /* 0 while there is none */
	int to, from;   /* its standard input; its standard output and error */
	GString *heard; /* and not yet taken */
} Dialogue;

/* Both take a line for sh. The terminal has 24 rows of 100 columns. */
Dialogue dialogue_on_pipes(const char *line);
Dialogue dialogue_on_terminal(const char *line);

void dialogue_say(Dialogue *dialogue, const char *text);

/* What it says up to and including `text`. NULL if it ends first, or is silent for a minute and so is
 * killed. The caller frees it. */
char *dialogue_hear(Dialogue *dialogue, const char *text);

/* Closes a pipe's input, and waits for the end. Appends what was not yet taken to `rest`, which may be NULL,
 * and gives the exit status. */
int dialogue_end(Dialogue *dialogue, GString *rest);

#endif
